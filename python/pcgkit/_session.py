"""Waiting for the native part's jobs, and meanwhile running the user's functions for it."""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._errors import Error
from ._request import Request
from ._wording import in_python_terms

# Python handles Ctrl-C only between two waits.
_WAIT_SECONDS = 0.05
_LOOK_SECONDS = 0.2
_FIRST_LINE_SECONDS = 1.0
_FIRST_LOG_SECONDS = 5.0


@dataclass(frozen=True)
class Output:
    text: str
    buffers: list[bytes]

    def parsed(self) -> Any:
        return json.loads(self.text)


class Session:
    """One run, and later its report."""

    def __init__(self, request: Request, is_quiet: bool) -> None:
        self.notes: list[str] = []
        self._request = request
        self._is_quiet = is_quiet
        self._native = _native.Session()

    def worded(self, text: str) -> str:
        return in_python_terms(text, frozenset(self._request.names))

    def note(self, text: str, is_urgent: bool = False) -> None:
        self.notes.append(self.worded(text))
        if is_urgent or not self._is_quiet:
            print(f"note: {self.notes[-1]}", file=sys.stderr)

    def tracebacks(self) -> dict[str, str]:
        found = dict(self._request.functions.failures.tracebacks)
        for folder in self._request.folders:
            from ._worker import tracebacks_in

            found.update(tracebacks_in(Path(folder.name)))
        return found

    def do(self, job: dict[str, Any], buffers: list[bytes] | None = None) -> Output:
        functions = self._request.functions
        functions.failures.latest = None
        line = _ProgressLine(self)
        if problem := self._native.start(json.dumps(job), buffers or []):
            raise Error(problem)
        try:
            while True:
                kind, text, returned = self._native.next(_WAIT_SECONDS)
                if kind == "done":
                    return Output(text, returned)
                if kind == "error":
                    raise self._error(text)
                if kind == "call":
                    self._native.answer(json.dumps(functions.answer(json.loads(text))))
                elif kind != "nothing":
                    line.clear()
                    self.note(text, is_urgent=kind == "urgent")
                if not self._is_quiet:
                    line.update()
        except BaseException:
            self._native.stop()
            raise
        finally:
            line.clear()

    def _error(self, text: str) -> Error:
        error = Error(self.worded(text))
        if any(message in text for message in self.tracebacks()):
            error.__cause__ = self._request.functions.failures.latest
        return error


class _ProgressLine:
    """It is redrawn on a terminal and in a notebook. A log gets a new line now and then."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._can_redraw = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._started = time.monotonic()
        self._next_look = _LOOK_SECONDS
        self._next_line = _FIRST_LINE_SECONDS if self._can_redraw else _FIRST_LOG_SECONDS
        self._width = 0

    def update(self) -> None:
        elapsed = time.monotonic() - self._started
        if elapsed < self._next_look:
            return
        self._next_look = elapsed + _LOOK_SECONDS
        # The estimate rests on all looks, also those that are not shown.
        outlook = self._session._native.outlook()
        if outlook is None or elapsed < self._next_line:
            return
        text = self._session.worded(outlook)
        if self._can_redraw:
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)
        else:
            print(f"progress: {text}", file=sys.stderr)
            self._next_line = elapsed + min(max(elapsed / 2, _FIRST_LOG_SECONDS), 60)

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
