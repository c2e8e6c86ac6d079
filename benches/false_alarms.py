"""How often `compare` calls two sets different that have one centre, and how often its interval misses 0."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from .program import result

TRIALS = 2000
LEVEL = 0.05
# The level, and three standard errors of a rate over so many trials.
MOST = 0.065


@dataclass(frozen=True)
class Model:
    levels: int
    spread: float = 1
    runs: int = 1
    run_spread: float = 0

    def write(self, path: Path, random: np.random.Generator) -> np.ndarray:
        """Each trial is a column."""
        offsets = np.repeat(random.normal(0, self.run_spread, (self.runs, TRIALS)), self.levels, axis=0)
        values = offsets + random.normal(0, self.spread, offsets.shape)
        with path.open("w") as file:
            table = csv.writer(file)
            table.writerow(["run", *(f"m{trial}" for trial in range(TRIALS))])
            table.writerows([row // self.levels, *own.round(5)] for row, own in enumerate(values))
        return values


RUNS = Model(50, runs=5, run_spread=0.5)
CASES = {
    "1,000 levels against 15 with four times their spread": (Model(1000), Model(15, spread=4)),
    "1,000 against 15 with a quarter of their spread": (Model(1000), Model(15, spread=0.25)),
    "5 runs of 50 against 5 runs": (RUNS, RUNS),
    "5 runs against 200 levels": (RUNS, Model(200)),
    "3 runs against 200 levels": (Model(50, runs=3, run_spread=0.5), Model(200)),
}


def false_alarms() -> tuple[str, bool]:
    random = np.random.default_rng(0)
    lines = ["| Case | Mann-Whitney on the levels | `compare` | Delta's interval misses 0 |", "| --- " * 4 + "|"]
    worst = 0.0
    for case, (source, reference) in CASES.items():
        values = [source.write(Path("source.csv"), random), reference.write(Path("real.csv"), random)]
        rows = result("compare real.csv source.csv --permutations 999")["rows"]
        rows = [row for row in rows if row["role"] == "source"]
        plain = np.mean(stats.mannwhitneyu(*values).pvalue <= LEVEL)
        ours = float(np.mean([row["p_value"] <= LEVEL for row in rows]))
        missed = np.mean([not row["delta_ci"]["low"] <= 0 <= row["delta_ci"]["high"] for row in rows])
        lines.append(f"| {case} | {plain:.1%} | {ours:.1%} | {missed:.1%} |")
        worst = max(worst, ours)
    return "\n".join(lines), worst > MOST
