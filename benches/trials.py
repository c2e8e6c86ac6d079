"""How often tuning and the drift test are right. The seeds are fixed, so any machine gives the same counts."""

import random
import statistics
from concurrent.futures import ThreadPoolExecutor

from .program import result

CASES, FEWEST_MET = 20, 19
TOLERANCE = 0.02
UNCHANGED_RUNS, MOST_ALARMS = 1000, 70
CHANGED_RUNS = 100
LEVEL = 0.05

# What was found, and whether it misses the goal.
Finding = tuple[str, bool]


def means(source: str, samples: int) -> list[float]:
    """Density and openness, on seeds that no search uses."""
    found = result(f"measure {source} --metric density,openness --samples {samples} --seed 1000")
    return [metric["mean"] or 0.0 for metric in found["metrics"]]


def targets() -> list[list[float]]:
    """The means of random settings at which both lie between 0.1 and 0.9."""
    rng = random.Random(0)
    found: list[list[float]] = []
    while len(found) < CASES:
        source = f"cave:isc={rng.random()},itr={rng.randint(0, 10)},dl={rng.randint(0, 8)},bl={rng.randint(0, 8)}"
        both = means(source, 1000)
        if all(0.1 <= mean <= 0.9 for mean in both):
            found.append(both)
    return found


def tune(wanted: list[float], search: str, seed: int) -> tuple[bool, int]:
    """Whether an independent measurement finds the targets met, and the samples that the search made."""
    goals = f"density={wanted[0]},openness={wanted[1]}"
    found = result(f"tune --target {goals} --solutions 1 --search {search} --seed {seed}")
    measured = means(found["solutions"][0]["source"], 4000)
    return all(abs(a - b) <= TOLERANCE for a, b in zip(measured, wanted, strict=True)), found["search_samples"]


def tuning() -> Finding:
    cases, lines, met, median = targets(), [], {}, {}
    for search in ("guided", "random"):
        verdicts, samples = zip(*(tune(wanted, search, seed) for seed, wanted in enumerate(cases)), strict=True)
        met[search], median[search] = sum(verdicts), statistics.median(samples)
        spent = f"a median of {median[search]:,.0f} samples and a mean of {statistics.mean(samples):,.0f}"
        lines.append(f"The {search} search meets {met[search]} of {CASES} targets, with {spent}.")
    return "\n".join(lines), met["guided"] < FEWEST_MET or median["guided"] >= median["random"]


def check(source: str, seed: int) -> tuple[bool, float]:
    """Whether the source has drifted, and the p-value."""
    line = f"check {source} --baseline baseline.csv --level {LEVEL} --seed {seed} --threads 1 --out {seed}"
    found = result(line)["rules"][0]["drift"]
    return found["drifted"], found["p_value"]


def drift() -> Finding:
    result("check --baseline baseline.csv --bless")
    with ThreadPoolExecutor(2) as pool:
        same = list(pool.map(lambda seed: check("cave", seed), range(1, UNCHANGED_RUNS + 1)))
        caught = sum(pool.map(lambda seed: check("cave:isc=0.31", seed)[0], range(CHANGED_RUNS)))
    alarms, by_level = sum(drifted for drifted, _ in same), sum(p_value <= LEVEL for _, p_value in same)
    report = (
        f"{UNCHANGED_RUNS:,} fresh seeds raise {alarms} false alarms, and {by_level} with --min-effect 0.\n"
        f"A change of isc from 0.30 to 0.31 is caught on {caught} of {CHANGED_RUNS} seeds."
    )
    return report, alarms > MOST_ALARMS or caught < CHANGED_RUNS


TRIALS = {"tuning": tuning, "drift": drift}
