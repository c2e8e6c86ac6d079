"""How often the drift test notices a change. The seeds are fixed, so any machine gives the same counts."""

import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .program import result

RUNS = 100
UNCHANGED_RUNS = 400
LEVEL = 0.05
# A test that keeps its level exceeds this in under 1 of 200 trials.
MOST_ALARMS = 32
ROWS = 1000
METRICS = 12

# One seed's metrics in a table, or None if the sample fails.
Row = Callable[[int], list[float] | None]
# Makes the source for a run's seeds, and gives the words that name it.
Source = Callable[[int], str]


@dataclass(frozen=True)
class Case:
    name: str
    before: Source
    after: Source
    # The metric that must be named for the change to count as caught.
    culprit: str | None = None


def cave(isc: float) -> Source:
    return lambda run: f"cave:isc={isc} --seed {run}"


def table(row: Row) -> Source:
    def write(run: int) -> str:
        lines = ["seed,status," + ",".join(f"m{metric}" for metric in range(METRICS))]
        for seed in range(run * ROWS, (run + 1) * ROWS):
            values = row(seed)
            lines.append(f"{seed},ok,{','.join(map(str, values))}" if values else f"{seed},error" + "," * METRICS)
        path = Path(f"table-{run}.csv")
        path.write_text("\n".join(lines) + "\n")
        return str(path)

    return write


def normal(seed: int) -> list[float]:
    rng = random.Random(seed)
    return [rng.gauss(0, 1) for _ in range(METRICS)]


def wider(seed: int) -> list[float]:
    first, *rest = normal(seed)
    return [1.5 * first, *rest]


def failing(seed: int) -> list[float] | None:
    return None if random.Random(f"fails {seed}").random() < 0.03 else normal(seed)


def redrawn(seed: int) -> list[float]:
    return normal(seed + 10**9)


def redrawn_and_shifted(seed: int) -> list[float]:
    first, *rest = redrawn(seed)
    return [first + 0.25, *rest]


CHANGES = [
    *(Case(f"isc from 0.3 to {isc}", cave(0.3), cave(isc)) for isc in (0.3001, 0.3003, 0.301, 0.302, 0.305, 0.31)),
    Case("one sd of twelve times 1.5", table(normal), table(wider), "m0"),
    Case("failures from 0 to 3%", table(normal), table(failing), "failed"),
    Case("other random numbers, and one mean up 0.25 sd", table(normal), table(redrawn_and_shifted), "m0"),
]
NO_CHANGES = [
    Case("cave as it was", cave(0.3), cave(0.3)),
    Case("other random numbers", table(normal), table(redrawn)),
]


def trial(case: Case, run: int) -> tuple[bool, bool]:
    """Whether the check fails on the baseline's seeds, and on fresh ones."""
    options = f"--baseline baseline-{run}.csv --level {LEVEL} --threads 1 --out out-{run}"
    result(f"check {case.before(run)} {options} --bless")

    def fails(seeds: int) -> bool:
        found = result(f"check {case.after(seeds)} {options}")["rules"][0]["drift"]
        moved = [shift["metric"] for shift in found["metrics"] if shift["moved"]]
        return bool(found["drifted"]) and (case.culprit is None or case.culprit in moved)

    verdicts = fails(run), fails(run + UNCHANGED_RUNS)
    for name in (f"baseline-{run}.csv", f"table-{run}.csv", f"table-{run + UNCHANGED_RUNS}.csv"):
        Path(name).unlink(missing_ok=True)
    return verdicts


def count(case: Case, runs: int) -> tuple[int, int]:
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(lambda run: trial(case, run), range(runs)))
    return sum(shared for shared, _ in verdicts), sum(fresh for _, fresh in verdicts)


def drift() -> tuple[str, bool]:
    """The counts as a table, and whether shared seeds are ever the weaker or the level is broken."""
    lines = ["| Change | Runs | Failed on shared seeds | Failed on fresh seeds |", "| --- | --- | --- | --- |"]
    is_missed = False
    for case in CHANGES:
        shared, fresh = count(case, RUNS)
        lines.append(f"| {case.name} | {RUNS} | {shared} | {fresh} |")
        is_missed |= shared < fresh
    for case in NO_CHANGES:
        shared, fresh = count(case, UNCHANGED_RUNS)
        lines.append(f"| {case.name} | {UNCHANGED_RUNS:,} | {shared} | {fresh} |")
        is_missed |= max(shared, fresh) > MOST_ALARMS
    return "\n".join(lines), is_missed
