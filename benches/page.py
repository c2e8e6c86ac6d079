"""The parts of docs/performance.md that lie between markers."""

import importlib.metadata
import os
import platform
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from .job import Goal, Measured, Result, ratio
from .timing import ROOT

PAGE = ROOT / "docs" / "performance.md"
HEADERS = {
    "goals": ["Job", "Work", "Goal", "pcgkit", "Peer", "Ratio"],
    "scaling": ["Job", "One thread", "Gain from two", "pcgkit at ten times", "Growth", "Peer at ten times", "Ratio"],
}
VERDICTS = {True: "met", False: "**missed**", None: "not checked"}


def number(value: float) -> str:
    """To two digits, but with all those before the point."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def duration(seconds: float) -> str:
    return f"{number(seconds)} s" if seconds >= 0.995 else f"{number(seconds * 1e3)} ms"


def factor(value: float | None) -> str:
    return "" if value is None else f"{number(value)}x"


def cost(measured: Measured | None) -> str:
    if measured is None or isinstance(measured, str):
        return measured or ""
    return duration(measured.seconds) + (f", {measured.megabytes:,.0f} MB" if measured.megabytes else "")


def goal(result: Result, goal: Goal) -> str:
    bounds = [(goal.ratio, "x"), (goal.seconds, " s"), (goal.megabytes, " MB"), (goal.growth, "x growth")]
    text = " and ".join(f"{bound:,g}{unit}" for bound, unit in bounds if bound)
    return f"{text}{' at ten times' if goal.scale == 10 else ''}: {VERDICTS[result.meets(goal)]}"


def rows(result: Result) -> dict[str, list[str]]:
    job, ours, theirs, alone = result.job, result.ours, result.theirs, result.one_thread
    lead_alone = factor(ratio(theirs.get(1), alone))
    return {
        "goals": [
            job.work,
            "; ".join(goal(result, each) for each in job.goals),
            cost(ours[1]),
            f"{job.peer.name}: {cost(theirs[1])}" if job.peer else "",
            factor(ratio(theirs.get(1), ours[1])),
        ],
        "scaling": [
            alone if isinstance(alone, str) else duration(alone.seconds) + (lead_alone and f" ({lead_alone})"),
            factor(ratio(alone, ours[1])),
            cost(ours[10]),
            factor(ratio(ours[10], ours[1])),
            cost(theirs.get(10)),
            factor(ratio(theirs.get(10), ours[10])),
        ],
    }


def line(cells: list[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def rewrite(part: str, change: Callable[[list[str]], list[str]]) -> None:
    start, end = f"<!-- {part} -->\n", f"<!-- end of {part} -->"
    before, rest = PAGE.read_text().split(start)
    inside, after = rest.split(end)
    PAGE.write_text(before + start + "".join(f"{text}\n" for text in change(inside.splitlines())) + end + after)


def record_row(table: str, name: str, cells: list[str], order: list[str]) -> str:
    row, header = line([f"`{name}`", *cells]), HEADERS[table]

    def change(old: list[str]) -> list[str]:
        by_name = {text.split("`")[1]: text for text in [*old[2:], row]}
        return [line(header), line(["---"] * len(header)), *(by_name[name] for name in order if name in by_name)]

    rewrite(table, change)
    return row


def record(result: Result, order: list[str]) -> str:
    """Replaces the job's row in each table, and returns the new rows."""
    return "\n".join(record_row(table, result.job.name, cells, order) for table, cells in rows(result).items())


def record_machine() -> None:
    described = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    model = re.search(r"model name\s*: (.*)", described)
    processor = (model[1] if model else platform.machine()) + (" with AVX-512" if "avx512f" in described else "")
    rust = subprocess.run(["rustc", "--version"], capture_output=True, text=True, check=True).stdout.split()[1]
    installed = {package.name.lower(): package.version for package in importlib.metadata.distributions()}
    wanted = (ROOT / "benches" / "requirements.txt").read_text().split()
    packages = ", ".join(f"{name} {installed[name.lower()]}" for name in wanted if name.lower() in installed)
    machine = f"Measured on {os.cpu_count()} cores of {processor} under {platform.system()}, with Rust {rust},"
    rewrite("machine", lambda _: [machine, f"Python {platform.python_version()}, {packages}."])
