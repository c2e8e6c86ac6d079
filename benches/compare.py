"""`edistance`, `corner` and the density estimate, beside R's energy, NumPy, corner.py and KDEpy."""

import io
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .job import Goal, Job, Ours, Peer
from .program import NO_FIGURES, column, command, library
from .timing import Cost, Missing, Work, in_python, self_timed

PERMUTATIONS = 999
R_SCRIPT = f"""
if (!requireNamespace("energy", quietly = TRUE)) {{ cat('{{"missing": "energy"}}'); quit() }}
files <- commandArgs(TRUE)
a <- read.csv(files[1]); b <- read.csv(files[2]); x <- scale(rbind(a, b))
took <- system.time(test <- energy::eqdist.etest(x, c(nrow(a), nrow(b)), R = {PERMUTATIONS}))
cat(sprintf('{{"seconds": %f, "answer": {{"%s": %.17g}}}}', took[["elapsed"]], files[2], test$statistic))
"""

Rows = NDArray[np.float64]


def table(seed: int, rows: int, metrics: int = 4) -> Path:
    """Normal values. Equal distributions are pcgkit's hardest case: most permutations are close."""
    path, header = Path(f"{seed}-{rows}.csv"), ",".join(f"m{metric}" for metric in range(metrics))
    values = np.random.default_rng(seed).normal(size=(rows, metrics))
    np.savetxt(path, values, fmt="%.8f", delimiter=",", header=header, comments="")
    return path


def read(path: Path) -> Rows:
    return np.loadtxt(path, delimiter=",", skiprows=1)


def edistance(rows: int, fixed_rows: int | None = None) -> Ours:
    def line(scale: int) -> str:
        return f"edistance {table(0, fixed_rows or rows * scale)} {table(1, rows * scale)} --splits 0 {NO_FIGURES}"

    return command(line, answer=lambda: column("edistance.csv", "candidate", "e_distance"))


def r_energy(rows: int) -> Cost:
    if shutil.which("Rscript") is None:
        raise Missing("R is not installed")
    Path("energy.R").write_text(R_SCRIPT)
    return self_timed(["Rscript", "energy.R", table(0, rows), table(1, rows)])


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


def testing(rows: int) -> Work:
    a, b = read(table(0, rows)), read(table(1, rows))
    return lambda: numpy_energy(a, b)


def estimating(rows: int) -> Work:
    from KDEpy import FFTKDE

    points = np.random.default_rng(0).normal(size=(rows, 2))
    return lambda: FFTKDE(bw=rows ** (-1 / 6)).fit(points).evaluate(256)


def drawing(path: Path) -> Work:
    import corner
    from matplotlib import pyplot

    rows = read(path)
    pyplot.switch_backend("agg")

    def draw() -> None:
        figure = corner.corner(rows)
        figure.savefig(io.BytesIO(), format="png")
        pyplot.close(figure)

    # The first figure loads fonts and more modules.
    draw()
    return draw


KDEPY = Peer("KDEpy, Scott's rule", lambda scale: in_python(estimating, 100_000 * scale), scales=True)

JOBS = [
    Job(
        "edistance-small",
        "**1,000** rows against as many, 4 metrics, 999 permutations",
        edistance(1000),
        Peer("R's energy", lambda _: r_energy(1000)),
        (Goal(ratio=100),),
    ),
    Job(
        "edistance-large",
        "**5,000** against as many",
        edistance(5000),
        Peer("NumPy, one float32 product", lambda _: in_python(testing, 5000)),
        (Goal(ratio=10, megabytes=200),),
    ),
    Job("edistance-lopsided", "30 against **10,000**", edistance(10_000, fixed_rows=30)),
    Job(
        "corner",
        "**10,000** rows of 8 metrics, to PNG",
        command(lambda scale: f"corner {table(2, 10_000 * scale, 8)}"),
        Peer("corner.py", lambda scale: in_python(drawing, table(2, 10_000 * scale, 8)), scales=True),
        (Goal(ratio=2),),
    ),
    Job(
        "kde-scott", "**100,000** points on 256 x 256 cells, in process", library("kde-scott"), KDEPY, (Goal(ratio=1),)
    ),
    Job("kde-plugin", "The same with the plug-in rule", library("kde-plugin"), KDEPY, (Goal(ratio=1),)),
]
