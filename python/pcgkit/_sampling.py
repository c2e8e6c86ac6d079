"""Calling a generator's function, and keeping what it raises."""

import itertools
import sysconfig
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._content import as_array, is_array, reply_of
from ._errors import Error
from ._generator import Generator

_MOST_TRACEBACKS = 100
_LIBRARY_FOLDERS = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib")), str(Path(__file__).parent))


class Failures:
    """The exceptions of a user's functions."""

    def __init__(self) -> None:
        self.tracebacks: dict[str, str] = {}
        self.latest: Exception | None = None

    def add(self, error: Exception) -> str:
        """Returns the message of the failed sample, with the innermost place in the user's own code."""
        self.latest = error
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith(_LIBRARY_FOLDERS)]
        if isinstance(error, Error) and not own:
            return str(error)
        message = traceback.format_exception_only(error)[0].splitlines()[0][:300]
        if own:
            message += f" ({Path(own[-1].filename).name}:{own[-1].lineno})"
        if message not in self.tracebacks and len(self.tracebacks) < _MOST_TRACEBACKS:
            from_user = error.__traceback__ and error.__traceback__.tb_next
            self.tracebacks[message] = "".join(traceback.format_exception(type(error), error, from_user))
        return message


def answer_requests(generator: Generator, requests: list[dict[str, Any]], failures: Failures) -> list[dict[str, Any]]:
    """A `reply` and its `seconds` for each request."""
    answers: list[dict[str, Any]] = []
    batch = generator._options["batch"]
    for params, group in itertools.groupby(requests, key=lambda request: request["params"]):
        seeds = [request["seed"] for request in group]
        choices = generator._choices
        values = {name: choices[name][value] if name in choices else value for name, value in params.items()}
        for start in range(0, len(seeds), batch):
            answers.extend(_answer_seeds(generator, seeds[start : start + batch], values, failures))
    return answers


def _answer_seeds(
    generator: Generator, seeds: list[int], values: dict[str, Any], failures: Failures
) -> Iterator[dict[str, Any]]:
    options = generator._options
    try:
        started = time.perf_counter()
        returned = generator._function(seeds if generator._is_batched else seeds[0], **values)
        seconds = (time.perf_counter() - started) / len(seeds)
        contents = _pieces_of(returned, len(seeds)) if generator._is_batched else [returned]
        replies = [reply_of(content, options.get("kind"), options.get("onehot")) for content in contents]
    except Exception as error:
        if len(seeds) == 1:
            yield {"reply": {"error": failures.add(error)}, "seconds": 0}
            return
    else:
        yield from ({"reply": reply, "seconds": seconds} for reply in replies)
        return
    # Only the seeds that fail by themselves have failed.
    for half in (seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]):
        yield from _answer_seeds(generator, half, values, failures)


def _pieces_of(returned: Any, count: int) -> list[Any]:
    pieces = list(as_array(returned) if is_array(returned) else returned)
    if len(pieces) != count:
        raise Error(f"a batched function must give one piece of content for each seed, not {len(pieces)} for {count}")
    return pieces
