"""Run the benchmarks and write their rows into docs/performance.md. The exit status is 1 if a goal is missed."""

import argparse
import contextlib
import sys
import tempfile
import time

from . import (
    adjectives,
    compare,
    content,
    diff,
    evaluate,
    explore,
    games,
    loading,
    page,
    plagiarism,
    python_package,
    sampling,
    store,
    syntax,
    workers,
    world,
)
from .trials import TRIALS

AREAS = (
    sampling,
    diff,
    store,
    workers,
    loading,
    compare,
    evaluate,
    content,
    python_package,
    plagiarism,
    games,
    syntax,
    adjectives,
    world,
    explore,
)
JOBS = {job.name: job for area in AREAS for job in area.JOBS}


def main() -> None:
    known = [*JOBS, *TRIALS]
    parser = argparse.ArgumentParser("python -m benches", description=__doc__, epilog="Names: " + ", ".join(known))
    parser.add_argument("names", nargs="*", metavar="NAME", help="only the jobs whose names start with this")
    wanted = tuple(parser.parse_args().names)
    for start in wanted:
        if not any(name.startswith(start) for name in known):
            parser.error(f"no name starts with `{start}`; --help lists them")

    missed = []
    for name in (name for name in known if not wanted or name.startswith(wanted)):
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            if name in JOBS:
                result = JOBS[name].run()
                report, is_missed = page.record(result, order=list(JOBS)), result.is_missed()
            else:
                report, is_missed = TRIALS[name]()
        print(f"{name}, in {time.monotonic() - started:.0f} s\n{report}\n", flush=True)
        missed += [name] if is_missed else []
    if not wanted:
        page.record_machine()
    if missed:
        sys.exit("Goals are missed by " + ", ".join(missed))


main()
