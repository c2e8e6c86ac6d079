"""The process in which `timing.in_python` times a peer."""

import json
import pickle
import sys
import time
from pathlib import Path

from .timing import Cost, Work, fastest


def once(work: Work) -> Cost:
    start = time.perf_counter()
    found = work()
    return Cost(time.perf_counter() - start, None, found if isinstance(found, dict) else None)


def main() -> None:
    prepare, arguments = pickle.loads(Path(sys.argv[1]).read_bytes())
    try:
        work = prepare(*arguments)
    except ModuleNotFoundError as error:
        print(json.dumps({"missing": error.name}))
        return
    cost = fastest(lambda: once(work))
    print(json.dumps({"seconds": cost.seconds, "answer": cost.answer}))


main()
