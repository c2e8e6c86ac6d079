"""Runs a generator in a process of its own, as any worker does: `python -m pcgkit._worker FOLDER`."""

import io
import json
import linecache
import marshal
import os
import pickle
import shlex
import sys
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from ._errors import Error
from ._generator import Generator
from ._sampling import Failures, answer_requests


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Keeps the file and the text of all code, which a traceback needs. A notebook's cell is in no file."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.sources: dict[str, list[str]] = {}

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, CodeType):
            return super().reducer_override(value)
        self.sources[value.co_filename] = linecache.getlines(value.co_filename)
        return marshal.loads, (marshal.dumps(value),)


def leave_for_workers(generator: Generator, greeting: dict[str, Any], folder: Path) -> str:
    """Returns the command that starts a worker."""
    pickled = io.BytesIO()
    pickler = _Pickler(pickled)
    try:
        pickler.dump(generator)
    except Exception as error:
        raise Error(f"{generator._name} cannot be sent to other processes: {error}") from error
    (folder / "generator").write_bytes(pickled.getvalue())
    (folder / "start").write_text(json.dumps({"path": sys.path, "greeting": greeting, "sources": pickler.sources}))
    return shlex.join([sys.executable, "-m", "pcgkit._worker", str(folder)])


def tracebacks_in(folder: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    for file in sorted(folder.glob("*.tracebacks")):
        found.update(json.loads(file.read_text()))
    return found


def main() -> None:
    folder = Path(sys.argv[1])
    # What the function prints must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    start = json.loads((folder / "start").read_text())
    sys.path[:] = start["path"]
    for name, lines in start["sources"].items():
        linecache.cache[name] = (0, None, lines, name)
    generator = pickle.loads((folder / "generator").read_bytes())
    print(json.dumps(start["greeting"]), file=replies, flush=True)

    failures = Failures()
    for line in sys.stdin:
        request = json.loads(line)
        known = len(failures.tracebacks)
        [answer] = answer_requests(generator, [request], failures)
        if len(failures.tracebacks) > known:
            draft = folder / f"{os.getpid()}.draft"
            draft.write_text(json.dumps(failures.tracebacks))
            draft.replace(draft.with_suffix(".tracebacks"))
        print(json.dumps({**answer["reply"], "id": request["id"]}), file=replies, flush=True)


if __name__ == "__main__":
    main()
