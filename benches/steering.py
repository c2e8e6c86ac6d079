"""Codependence of all pairs, and the samples that tuning needs beside random search."""

import json
import random
import statistics
import subprocess
import tempfile
from typing import Any

from timing import PCGKIT, pcgkit

CASES = 20
TOLERANCE = 0.02


def result(*arguments: str) -> Any:  # noqa: ANN401
    with tempfile.TemporaryDirectory() as folder:
        command = [PCGKIT, *arguments, "--json", "--format", "json", "--out", folder]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["result"]


def means(source: str, samples: int) -> list[float]:
    """Density and openness, on seeds that no search uses."""
    found = result("measure", source, "--metric", "density,openness", "--samples", str(samples), "--seed", "1000")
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
    found = result("tune", "--target", goals, "--solutions", "1", "--search", search, "--seed", str(seed))
    measured = means(found["solutions"][0]["source"], 4000)
    return all(abs(a - b) <= TOLERANCE for a, b in zip(measured, wanted, strict=True)), found["search_samples"]


def main() -> None:
    cases = targets()
    print("| Search | Targets met | Samples, median | Samples, mean |\n| --- | --- | --- | --- |")
    for search in ("guided", "random"):
        met, samples = zip(*(tune(wanted, search, seed) for seed, wanted in enumerate(cases)), strict=True)
        print(
            f"| {search} | {sum(met)} of {CASES} | {statistics.median(samples):.0f} | {statistics.mean(samples):.0f} |"
        )
    cost = pcgkit("codependence", "cave", "--metric", "density,openness,connectedness", repeats=3)
    print(f"\nAll pairs of cave against three metrics, with figures: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
