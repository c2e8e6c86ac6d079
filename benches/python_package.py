"""The Python package on an array, beside a loop over SciPy's `label`."""

import numpy as np

from .job import Goal, Job, Peer
from .timing import Answer, Work, in_python

CAVES = 10_000


def caves(count: int, element: str) -> np.ndarray:
    """By the usual automaton: a tile becomes rock if five of the nine around it are, four times over."""
    rock = (np.random.default_rng(0).random((CAVES, 40, 40), dtype=np.float32) < 0.45).astype(np.uint8)
    for _ in range(4):
        padded = np.pad(rock, ((0, 0), (1, 1), (1, 1)), constant_values=1)
        around = np.sum([padded[:, y : y + 40, x : x + 40] for y, x in np.ndindex(3, 3)], axis=0, dtype=np.uint8)
        rock = np.asarray(around >= 5, dtype=np.uint8)
    return np.tile(rock, (count // CAVES, 1, 1)).astype(element)


def with_pcgkit(count: int, element: str, threads: int) -> Work:
    import pcgkit  # noqa: PLC0415

    levels = caves(count, element)

    def measure() -> Answer:
        table = pcgkit.measure(levels, metric="connectedness", threads=threads, quiet=True).table
        return {"connectedness": table.connectedness.mean()}

    return measure


def with_scipy(count: int, element: str) -> Work:
    from scipy import ndimage  # noqa: PLC0415

    levels = caves(count, element)

    def measure() -> Answer:
        shares = []
        for level in levels:
            sizes = np.bincount(ndimage.label(level == 0)[0].ravel())[1:]
            shares.append(sizes.max() / sizes.sum())
        return {"connectedness": float(np.mean(shares))}

    return measure


def job(name: str, element: str) -> Job:
    return Job(
        name,
        f"`pcgkit.measure` the connectedness of **10,000** caves, from an array of `{element}` to a DataFrame",
        lambda scale, threads: in_python(with_pcgkit, CAVES * scale, element, threads),
        Peer("SciPy's `label`", lambda scale: in_python(with_scipy, CAVES * scale, element)),
        (Goal(ratio=8),),
    )


JOBS = [job("python-bytes", "uint8"), job("python-integers", "int64")]
