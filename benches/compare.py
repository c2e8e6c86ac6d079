"""edistance, kde and corner against R's energy, NumPy, KDEpy and corner.py.

The peers get one core and are timed in process, with their data in memory. pcgkit is timed as a whole process
that reads CSV files, except for the KDE.
The R row needs Rscript with the package `energy` (Debian: r-cran-energy).
"""

import io
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

# This must be said before NumPy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray
from timing import ROOT, Cost, fastest, pcgkit

PERMUTATIONS = 999
R_SCRIPT = """
files <- commandArgs(TRUE)
a <- read.csv(files[1]); b <- read.csv(files[2]); x <- scale(rbind(a, b))
once <- function() system.time(energy::eqdist.etest(x, c(nrow(a), nrow(b)), R = 999))[["elapsed"]]
cat(min(once(), once()))
"""

Rows = NDArray[np.float64]


def table(folder: str, seed: int, rows: int, metrics: int) -> str:
    """Write a table of normal values. Equal distributions are pcgkit's hardest case: most permutations are close."""
    path = Path(folder) / f"{seed}-{rows}.csv"
    header = ",".join(f"m{metric}" for metric in range(metrics))
    values = np.random.default_rng(seed).normal(size=(rows, metrics))
    np.savetxt(path, values, fmt="%.8f", delimiter=",", header=header, comments="")
    return str(path)


def read(path: str) -> Rows:
    return np.loadtxt(path, delimiter=",", skiprows=1)


def ours(*arguments: str) -> tuple[Cost, Cost]:
    """On one thread, and on all."""
    return pcgkit(*arguments, "--threads", "1"), pcgkit(*arguments)


def r_energy(files: list[str]) -> float | None:
    if shutil.which("Rscript") is None:
        return None
    done = subprocess.run(
        ["Rscript", "-e", R_SCRIPT.strip().replace("\n", ";"), *files], capture_output=True, text=True, check=False
    )
    return float(done.stdout) if done.returncode == 0 else None


def numpy_energy(a: Rows, b: Rows) -> float:
    """The p-value from one float32 product of all labellings with the distance matrix."""
    pooled = np.vstack([a, b])
    x = ((pooled - pooled.mean(axis=0)) / pooled.std(axis=0, ddof=1)).astype(np.float32)
    squares = (x * x).sum(axis=1)
    distances = x @ (-2 * x.T)
    distances += squares
    distances += squares[:, None]
    np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
    observed = np.repeat([1 / len(a), -1 / len(b)], [len(a), len(b)]).astype(np.float32)
    shuffled = np.random.default_rng(0).permuted(np.tile(observed, (PERMUTATIONS, 1)), axis=1)
    weights = np.vstack([observed, shuffled])
    energies = -((weights @ distances) * weights).sum(axis=1)
    return float((energies >= energies[0]).mean())


def kdepy() -> float:
    from KDEpy import FFTKDE

    points = np.random.default_rng(0).normal(size=(100_000, 2))
    return fastest(lambda: FFTKDE(bw=100_000 ** (-1 / 6)).fit(points).evaluate(256), repeats=30)


def corner_py(rows: Rows) -> float:
    import corner
    from matplotlib import pyplot

    def draw() -> None:
        figure = corner.corner(rows)
        figure.savefig(io.BytesIO(), format="png")
        pyplot.close(figure)

    pyplot.switch_backend("agg")
    return fastest(draw, repeats=3)


def our_kde() -> dict[str, float]:
    command = ["cargo", "bench", "--quiet", "--package", "pcgkit-stats", "--bench", "kde"]
    lines = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return {rule: float(seconds) for rule, seconds in map(str.split, lines)}


def show(work: str, peer: str, theirs: float | None, costs: tuple[Cost, Cost]) -> None:
    times = [f"{cost.seconds:.3f} s" + (f" ({theirs / cost.seconds:.1f}x)" if theirs else "") for cost in costs]
    peer = f"{peer} {theirs:.2f} s" if theirs else peer
    print(f"| {work} | {peer} | {times[0]} | {times[1]} | {costs[1].megabytes:.0f} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sizes = [(1000, 1000), (5000, 5000), (30, 100_000)]
        pairs = [[table(folder, seed, rows, 4) for seed, rows in enumerate(size)] for size in sizes]
        wide = table(folder, 2, 10_000, 8)
        # pcgkit goes first, since a child's peak memory is at least that of this script.
        small, large, lopsided = (ours("edistance", *pair, "--splits", "0", "--format", "csv,json") for pair in pairs)
        plot = ours("corner", wide)

        print("| Work | Peer | pcgkit, one thread | pcgkit, all | Memory, MB |\n| --- | --- | --- | --- | --- |")
        in_r = r_energy(pairs[0])
        show("e-distance, 1,000 against 1,000", "R energy" if in_r else "R energy is not installed", in_r, small)
        in_numpy = fastest(partial(numpy_energy, *map(read, pairs[1])), repeats=3)
        show("e-distance, 5,000 against 5,000", "NumPy", in_numpy, large)
        show("e-distance, 30 against 100,000", "", None, lopsided)
        show("Corner plot, 10,000 x 8, to PNG", "corner.py", corner_py(read(wide)), plot)
    theirs = kdepy()
    for rule, seconds in our_kde().items():
        times = f"KDEpy {theirs * 1e3:.1f} ms | {seconds * 1e3:.1f} ms ({theirs / seconds:.1f}x)"
        print(f"| KDE, 100,000 points, 256 x 256, {rule} | {times} | | |")


if __name__ == "__main__":
    main()
