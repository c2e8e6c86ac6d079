"""`diversity` beside faiss and RapidFuzz, and `compare` beside SciPy. Each pair must find the same numbers."""

import csv
import functools
from pathlib import Path

import numpy as np

from .job import Goal, Job, Peer
from .program import OUT, command, result
from .timing import Answer, Work, in_python

CAVES = 20_000
LEVELS = 3_000
ROWS = 200


@functools.cache
def saved(generator: str, count: int, folder: Path) -> Path:
    """The samples that `diversity` makes of a generator, as files."""
    result(f"generate {generator} --samples {count} --out {folder}")
    return folder


def rows_of(folder: Path) -> list[list[str]]:
    return [path.read_text().split() for path in folder.glob("*.txt")]


def mean_nearest() -> Answer:
    with (OUT / "diversity.csv").open() as table:
        return {"nearest": float(np.mean([float(row["nearest_distance"]) for row in csv.DictReader(table)]))}


def with_faiss(folder: Path) -> Work:
    import faiss  # noqa: PLC0415

    walls = np.array([[tile == "#" for tile in "".join(rows)] for rows in rows_of(folder)])
    codes = np.packbits(walls, axis=1)
    faiss.omp_set_num_threads(2)

    def search() -> Answer:
        index = faiss.IndexBinaryFlat(8 * codes.shape[1])
        index.add(codes)
        distances, _ = index.search(codes, 2)
        return {"nearest": float(distances[:, 1].mean() / walls.shape[1])}

    return search


def with_rapidfuzz(folder: Path) -> Work:
    from rapidfuzz import process  # noqa: PLC0415
    from rapidfuzz.distance import Levenshtein  # noqa: PLC0415

    letters: dict[tuple[str, ...], str] = {}
    texts = [
        "".join(letters.setdefault(column, chr(len(letters))) for column in zip(*rows, strict=True))
        for rows in rows_of(folder)
    ]

    def search() -> Answer:
        distances = process.cdist(texts, texts, scorer=Levenshtein.normalized_distance, dtype=np.float64, workers=2)
        np.fill_diagonal(distances, np.inf)
        return {"nearest": float(distances.min(axis=1).mean())}

    return search


def tables(count: int) -> list[Path]:
    """A reference of 15 rows, and nine sources, in four metrics."""
    random = np.random.default_rng(0)
    paths = [Path(f"set-{count}-{number}.csv") for number in range(10)]
    for number, path in enumerate(paths):
        values = random.normal(number / 10, 1, (count if number else 15, 4))
        np.savetxt(path, values, delimiter=",", header="a,b,c,d", comments="")
    return paths


def with_scipy(paths: list[Path]) -> Work:
    from scipy import stats  # noqa: PLC0415

    reference, *sources = (np.loadtxt(path, delimiter=",", skiprows=1) for path in paths)

    def statistic(first: np.ndarray, second: np.ndarray, axis: int) -> np.ndarray:
        return np.asarray(stats.brunnermunzel(first, second, axis=axis).statistic)

    return lambda: [stats.permutation_test((source, reference), statistic, batch=1000) for source in sources]


JOBS = [
    Job(
        "diversity-hamming",
        "All of `diversity` for **20,000** caves",
        command(lambda scale: f"diversity cave --samples {CAVES * scale}", answer=mean_nearest),
        Peer("faiss's `IndexBinaryFlat`", lambda _: in_python(with_faiss, saved("cave", CAVES, Path("caves")))),
        goals=(Goal(ratio=2), Goal(megabytes=600, scale=10)),
    ),
    Job(
        "diversity-edit",
        "The same under `edit`, for **3,000** levels of 200 columns",
        command(lambda scale: f"diversity platformer --distance edit --samples {LEVELS * scale}", answer=mean_nearest),
        Peer("RapidFuzz's `cdist`", lambda _: in_python(with_rapidfuzz, saved("platformer", LEVELS, Path("levels")))),
        goals=(Goal(ratio=1),),
    ),
    Job(
        "compare",
        "`compare` of nine tables of **200** rows with one of 15, in four metrics",
        command(lambda scale: "compare " + " ".join(map(str, tables(ROWS * scale)))),
        Peer("SciPy's `permutation_test`", lambda _: in_python(with_scipy, tables(ROWS))),
    ),
]
