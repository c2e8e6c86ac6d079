"""The time and the peak memory of a process. Everything that is measured, a peer too, has a process of its own."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Work is repeated this often, unless it has taken so long already.
MOST_RUNS, ENOUGH_SECONDS = 20, 1.5

Words = Sequence[str | int | Path]
# What a piece of work found, where pcgkit and its peer must agree.
Answer = dict[str, float]
Work = Callable[[], object]


class Missing(Exception):
    """Something that a measurement needs is not installed. The message goes into the table."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None
    answer: Answer | None = None

    def times(self, factor: float) -> "Cost":
        """For work that is timed on a part of its samples."""
        return replace(self, seconds=self.seconds * factor)


def fastest(once: Callable[[], Cost]) -> Cost:
    costs = [once()]
    while len(costs) < MOST_RUNS and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
        costs.append(once())
    return min(costs, key=lambda cost: cost.seconds)


def process(command: Words, environment: Mapping[str, str] | None = None) -> Cost:
    """One run of a command, start-up included. What it prints is left in the file `stdout`."""
    # A child starts with the peak memory of its parent, so the parent is GNU time and not this script.
    launcher = shutil.which("gtime") or shutil.which("time") or sys.exit("GNU time is needed to measure memory")
    words = [str(word) for word in command]
    with open("stdout", "wb") as printed:
        start = time.perf_counter()
        done = subprocess.run(
            [launcher, "--format=%M", "--output=peak", *words],
            env={**os.environ, **(environment or {})},
            stdout=printed,
            stderr=subprocess.PIPE,
            check=False,
        )
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr.decode()}")
    return Cost(seconds, int(Path("peak").read_text()) * 1024 / 1e6)


def self_timed(command: Words, environment: Mapping[str, str] | None = None) -> Cost:
    """A process that times its own work, and prints JSON with `seconds` and any `answer`, or what is `missing`."""
    megabytes = process(command, environment).megabytes
    printed = json.loads(Path("stdout").read_text())
    if "missing" in printed:
        raise Missing(f"{printed['missing']} is not installed")
    return Cost(printed["seconds"], megabytes, printed.get("answer"))


def in_python(prepare: Callable[..., Work], *arguments: object) -> Cost:
    """The work that `prepare(*arguments)` returns, in a new Python. A dictionary that it gives is its answer."""
    Path("work").write_bytes(pickle.dumps((prepare, arguments)))
    return self_timed([sys.executable, "-m", f"{__package__}.peer", "work"], {"PYTHONPATH": str(ROOT)})
