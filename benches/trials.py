"""How often tuning, the drift test and causes are right. The seeds are fixed, so any machine gives the same counts."""

import random
import shlex
import statistics
import sys

from . import noisy_worker
from .causes import causes
from .drift import drift
from .false_alarms import false_alarms
from .program import result

CASES, FEWEST_MET = 20, 19
TOLERANCE = 0.02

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


def tuning_under_noise() -> Finding:
    wanted = {"x": 0.6, "y": 0.4}
    worker = shlex.quote(f"exec:{shlex.join([sys.executable, noisy_worker.__file__])}")
    goals = ",".join(f"{metric}={mean}" for metric, mean in wanted.items())
    met = 0
    samples = []
    for seed in range(CASES):
        found = result(f"tune {worker} --target {goals} --solutions 1 --seed {seed}")
        true = noisy_worker.means(**found["params"])
        met += found["met"] and all(abs(true[metric] - mean) <= TOLERANCE * mean for metric, mean in wanted.items())
        samples.append(found["search_samples"])
    spent = f"a median of {statistics.median(samples):,.0f} samples"
    return f"Under noise, the search meets {met} of {CASES} targets, with {spent}.", met < FEWEST_MET


TRIALS = {
    "tuning": tuning,
    "noisy-tuning": tuning_under_noise,
    "drift": drift,
    "causes": causes,
    "false-alarms": false_alarms,
}
