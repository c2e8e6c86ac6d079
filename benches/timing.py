"""Timing the release binary and its peers, for the benchmark scripts."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PCGKIT = os.environ.get("PCGKIT", str(ROOT / "target" / "release" / "pcgkit"))


@dataclass(frozen=True, order=True)
class Cost:
    """What one whole process took."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def run_once(command: list[str]) -> Cost:
    """Run a command in an empty folder. The peak memory is at least this script's own, which the child starts with."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def pcgkit(*arguments: str, repeats: int = 5) -> Cost:
    """The fastest of several runs of pcgkit, start-up and files included."""
    return min(run_once([PCGKIT, *arguments]) for _ in range(repeats))


def fastest(work: Callable[[], object], repeats: int = 5) -> float:
    """The seconds that the fastest of several calls takes."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))
