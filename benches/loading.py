"""Reading levels and a table, beside NumPy and pandas."""

from pathlib import Path

import numpy as np

from .job import Goal, Job, Peer
from .program import column, command
from .timing import Answer, Work, in_python

LEVELS = 10_000
WIDTH, HEIGHT = 200, 16
ROWS, COLUMNS = 500_000, 8
# Rows repeat after so many, since formatting numbers is slow.
DISTINCT_ROWS = 100_000
SOLID = b"XS?Q<>[]Bb"


def levels(scale: int) -> Path:
    """Levels of Mario's size and alphabet: ground under a sky with one tile in ten scattered over it."""
    folder, rng = Path(f"levels-{scale}"), np.random.default_rng(0)
    if not folder.exists():
        folder.mkdir()
        tiles = np.frombuffer(b"XXXSSS?QEo".ljust(100, b"-"), dtype=np.uint8)
        for index in range(LEVELS * scale):
            level = rng.choice(tiles, (HEIGHT, WIDTH + 1))
            level[-2:] = ord("X")
            level[:, -1] = ord("\n")
            (folder / f"lvl-{index}.txt").write_bytes(level.tobytes())
    return folder


def table(scale: int) -> Path:
    """Random fractions with all their digits."""
    path = Path(f"table-{scale}.csv")
    if not path.exists():
        rows = [",".join(map(repr, row)) for row in np.random.default_rng(0).random((DISTINCT_ROWS, COLUMNS)).tolist()]
        with path.open("w") as file:
            print("id", *(f"metric_{index}" for index in range(COLUMNS)), sep=",", file=file)
            file.writelines(f"{row},{rows[row % DISTINCT_ROWS]}\n" for row in range(ROWS * scale))
    return path


def counting(folder: Path) -> Work:
    """The least that NumPy can do: no decoding, no checks, one table look-up per tile, and no level kept."""
    is_solid = np.zeros(256, dtype=np.bool_)
    is_solid[list(SOLID)] = True

    def densities() -> Answer:
        found = {}
        for path in folder.iterdir():
            rows = path.read_bytes().splitlines()
            level = np.frombuffer(b"".join(rows), dtype=np.uint8).reshape(len(rows), -1)
            found[path.stem] = int(np.count_nonzero(is_solid[level])) / level.size
        return found

    return densities


def reading(path: Path) -> Work:
    import pandas

    return lambda: pandas.read_csv(path)


JOBS = [
    Job(
        "load-levels",
        "The density of **10,000** text files of 200 x 16 tiles",
        command(
            lambda scale: f"measure {levels(scale)} --legend vglc-smb --metric density --format csv",
            answer=lambda: column("measure.csv", "id", "density"),
        ),
        Peer("NumPy", lambda scale: in_python(counting, levels(scale)), scales=True),
        (Goal(ratio=1, seconds=1),),
    ),
    Job(
        "load-table",
        "`list` a CSV table of **500,000** rows and 8 metrics",
        command(lambda scale: f"list {table(scale)}"),
        Peer("pandas", lambda scale: in_python(reading, table(scale)), scales=True),
        (Goal(ratio=1),),
    ),
]
