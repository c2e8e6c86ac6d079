"""Hunts, whose memory must not grow, and the store beside SQLite."""

import random
import sqlite3
from pathlib import Path

from .job import Goal, Job, Peer
from .program import OUT, command, result
from .timing import Work, in_python

SAMPLES = 1_000_000
STORED = 200_000
SMALL_HUNT = (Goal(megabytes=100, scale=10),)

Row = tuple[int, int, float]


def rows() -> list[Row]:
    return [(0, seed, 0.5) for seed in random.Random(0).sample(range(1 << 31), STORED)]


def database(rows: list[Row]) -> sqlite3.Connection:
    """A new one, with the store's key, filled in transactions of 100."""
    for file in Path().glob("samples.db*"):
        file.unlink()
    connection = sqlite3.connect("samples.db")
    connection.executescript(
        "pragma journal_mode = wal; pragma synchronous = off;"
        "create table samples (point, seed, value, primary key (point, seed)) without rowid"
    )
    for first in range(0, len(rows), 100):
        with connection:
            connection.executemany("insert into samples values (?, ?, ?)", rows[first : first + 100])
    return connection


def inserting() -> Work:
    made = rows()
    return lambda: database(made).close()


def selecting() -> Work:
    made, query = rows(), "select value from samples where point = ? and seed = ?"
    connection = database(made)
    return lambda: [connection.execute(query, row[:2]).fetchone() for row in made]


def measure(scale: int, store: Path) -> str:
    return f"measure cave --metric density --samples {STORED * scale} --store {store}"


def measure_again(scale: int) -> str:
    line = measure(scale, Path(f"store-{scale}"))
    result(line)
    return f"{line} --format json"


JOBS = [
    Job(
        "hunt",
        "Among **a million** caves, for `connectedness < 0.2`",
        command(lambda scale: f"hunt cave --where 'connectedness < 0.2' --samples {SAMPLES * scale}"),
        goals=SMALL_HUNT,
    ),
    Job(
        "hunt-all",
        "Among **a million** caves that are all hits, into a store",
        command(lambda scale: f"hunt cave --where 'density > 0' --samples {SAMPLES * scale} --store {OUT}/store"),
        goals=SMALL_HUNT,
    ),
    Job(
        "store-write",
        "Make **200,000** caves and store their density",
        command(lambda scale: f"{measure(scale, OUT / 'store')} --format json"),
        Peer("SQLite from Python, inserts alone", lambda _: in_python(inserting)),
    ),
    Job(
        "store-read",
        "Find **200,000** samples in a store",
        command(measure_again),
        Peer("SQLite from Python", lambda _: in_python(selecting)),
    ),
]
