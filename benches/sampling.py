"""Making and measuring built-in content, beside batched NumPy and SciPy."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .job import Goal, Job, Peer
from .program import command
from .timing import Work, in_python

SAMPLES = 1_000_000
PEER_SHARE = 100
# NumPy is fastest with batches that fit the cache.
BATCH = 100

Caves = NDArray[np.bool_]


def caves(rng: np.random.Generator) -> Caves:
    """A batch of caves at the default settings."""
    solid = rng.random((BATCH, 40, 40), dtype=np.float32) < 0.3
    padded = np.ones((BATCH, 42, 42), dtype=np.uint8)
    for _ in range(4):
        padded[:, 1:-1, 1:-1] = solid
        rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
        neighbours = rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:] - solid
        solid = (neighbours >= 4) | (solid & (neighbours > 2))
    return solid


def density(batch: Caves) -> list[float]:
    return list(np.count_nonzero(batch, axis=(1, 2)) / batch[0].size)


def connectedness(batch: Caves) -> list[float]:
    sizes = (np.bincount(ndimage.label(~cave)[0].ravel())[1:] for cave in batch)
    return [size.max() / size.sum() if size.size else np.nan for size in sizes]


def measuring(metric: Callable[[Caves], list[float]]) -> Work:
    rng = np.random.default_rng(0)
    return lambda: [metric(caves(rng)) for _ in range(SAMPLES // PEER_SHARE // BATCH)]


def cave_job(metric: Callable[[Caves], list[float]], peer: str) -> Job:
    name = metric.__name__
    return Job(
        f"cave-{name}",
        f"`measure` the {name} of **a million** caves",
        command(lambda scale: f"measure cave --metric {name} --samples {SAMPLES * scale}"),
        Peer(f"{peer}, from a hundredth", lambda _: in_python(measuring, metric).times(PEER_SHARE)),
        (Goal(ratio=25, megabytes=200),),
    )


JOBS = [
    cave_job(density, "NumPy"),
    cave_job(connectedness, "NumPy and SciPy"),
    Job(
        "smoothness",
        "Of `isc` against density, **250** caves a point",
        command(lambda scale: f"smoothness --param isc --metric density --samples {250 * scale}"),
        goals=(Goal(seconds=0.5),),
    ),
    Job(
        "codependence",
        "All pairs of `cave` against three metrics, **250** caves a point",
        command(lambda scale: f"codependence cave --metric density,openness,connectedness --samples {250 * scale}"),
        goals=(Goal(seconds=3),),
    ),
    Job(
        "terrain",
        "`measure` **300** landscapes",
        command(lambda scale: f"measure terrain --samples {300 * scale}"),
    ),
    Job(
        "population",
        "`measure` **300** populations",
        command(lambda scale: f"measure population --samples {300 * scale}"),
    ),
    Job(
        "platformer",
        "`measure` **1,000** levels with the platformer metrics",
        command(lambda scale: f"measure platformer --samples {1000 * scale}"),
    ),
]
