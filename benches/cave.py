"""Sampling and measuring caves: pcgkit's whole process against batched NumPy and SciPy on one core."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from timing import fastest, pcgkit

SAMPLES = 1_000_000
PEER_SAMPLES = 10_000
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


def peer(metric: Callable[[Caves], list[float]]) -> float:
    """Seconds per cave."""
    rng = np.random.default_rng(0)
    return fastest(lambda: [metric(caves(rng)) for _ in range(PEER_SAMPLES // BATCH)]) / PEER_SAMPLES


def main() -> None:
    print("| Metric | NumPy, µs per cave | pcgkit, µs per cave | Ratio | Memory, MB |\n| --- | --- | --- | --- | --- |")
    for metric in (density, connectedness):
        ours = pcgkit("measure", "cave", "--metric", metric.__name__, "--samples", str(SAMPLES))
        theirs, each = peer(metric), ours.seconds / SAMPLES
        times = f"{theirs * 1e6:.1f} | {each * 1e6:.2f} | {theirs / each:.0f}x"
        print(f"| {metric.__name__} | {times} | {ours.megabytes:.0f} |")
    main_job = pcgkit("smoothness", "--param", "isc", "--metric", "density")
    print(f"\nThe main job, with its figure: {main_job.seconds:.3f} s")


if __name__ == "__main__":
    main()
