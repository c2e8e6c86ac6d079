"""The user's functions in one run, and the answers to the native part's calls on them."""

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from ._content import as_array, content_of, is_array
from ._errors import Error
from ._generator import Generator
from ._sampling import Failures, answer_requests


class Functions:
    def __init__(self) -> None:
        self.generators: dict[str, Generator] = {}
        self.metrics: dict[str, Callable[[Any], Any]] = {}
        self.distance: Callable[[Any, Any], Any] | None = None
        self.failures = Failures()
        # The lists of content among which distances are wanted.
        self._held: dict[int, list[Any]] = {}

    def answer(self, call: dict[str, Any]) -> Any:
        match call["call"]:
            case "generate":
                return answer_requests(self.generators[call["name"]], call["requests"], self.failures)
            case "measure":
                return self._measure(call["name"], content_of(call["content"]))
            case "hold":
                self._held[call["list"]] = [content_of(fields) for fields in call["contents"]]
            case "distances":
                contents = self._held[call["list"]]
                rows, columns = (contents[call[side]["start"] : call[side]["end"]] for side in ("rows", "columns"))
                return [
                    0.0 if first is second else self._between(first, second) for first in rows for second in columns
                ]
            case "release":
                self._held.pop(call["list"], None)
        return None

    def _measure(self, name: str, content: Any) -> float | str | None:
        """A string is the message of a failure."""
        try:
            value = self.metrics[name](content)
            number = math.nan if value is None else _number(value)
        except Exception as error:
            return self.failures.add(error)
        return number if math.isfinite(number) else None

    def _between(self, first: Any, second: Any) -> float:
        assert self.distance is not None
        try:
            distance = _number(self.distance(first, second))
        except Exception as error:
            raise Error(f"the function for `distance` failed: {self.failures.add(error)}") from error
        if not 0 <= distance < math.inf:
            raise Error(f"the function for `distance` gave {distance}; a distance is finite and not negative")
        return distance


def _number(value: Any) -> float:
    if is_array(value) and as_array(value).size == 1:
        value = as_array(value).item()
    if not isinstance(value, numbers.Real | np.bool_):
        raise Error(f"it gave {value!r:.60}, which is no number")
    return float(value)
