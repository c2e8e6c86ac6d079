"""Loading levels and a table: pcgkit's whole process against NumPy and pandas, without their start-up."""

import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from timing import pcgkit

LEVELS = 10_000
WIDTH, HEIGHT = 200, 16
ROWS, COLUMNS = 500_000, 8
SOLID = b"XS?Q<>[]Bb"


def write_levels(folder: Path, rng: np.random.Generator) -> None:
    """Levels of Mario's size and alphabet: ground under a sky with one tile in ten scattered over it."""
    alphabet = np.frombuffer(b"-XS?QEo", dtype=np.uint8)
    for index in range(LEVELS):
        level = rng.choice(alphabet, (HEIGHT, WIDTH + 1), p=[0.9, 0.03, 0.03, 0.01, 0.01, 0.01, 0.01])
        level[-2:] = ord("X")
        level[:, -1] = ord("\n")
        (folder / f"lvl-{index}.txt").write_bytes(level.tobytes())


def densities(folder: Path) -> dict[str, float]:
    """The least that NumPy can do: no decoding and no checks, and one table look-up per tile."""
    is_solid = np.zeros(256, dtype=np.bool_)
    is_solid[list(SOLID)] = True
    found = {}
    for path in folder.iterdir():
        rows = path.read_bytes().splitlines()
        level = np.frombuffer(b"".join(rows), dtype=np.uint8).reshape(len(rows), -1)
        found[path.stem] = int(np.count_nonzero(is_solid[level])) / level.size
    return found


def compare(task: str, peer: Callable[[], object], *arguments: str) -> None:
    theirs = min(timeit.repeat(peer, timer=time.process_time, number=1))
    ours = pcgkit(*arguments)
    print(
        f"| {task} | {theirs:.2f} | {ours.cpu_seconds:.2f} | {theirs / ours.cpu_seconds:.1f}x "
        f"| {ours.seconds:.2f} | {ours.megabytes:.0f} |"
    )


def main() -> None:
    rng = np.random.default_rng(0)
    print("| Task | Peer, CPU s | pcgkit, CPU s | Ratio | pcgkit, elapsed s | Memory, MB |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        folder, table = Path(scratch) / "levels", Path(scratch) / "table.csv"
        folder.mkdir()
        write_levels(folder, rng)
        options = ("--legend", "vglc-smb", "--metric", "density", "--format", "csv")
        compare(f"Densities of {LEVELS:,} levels", lambda: densities(folder), "measure", str(folder), *options)

        pd.DataFrame(rng.random((ROWS, COLUMNS))).add_prefix("metric_").to_csv(table, index_label="id")
        compare(f"Reading {ROWS:,} rows of {COLUMNS} metrics", lambda: pd.read_csv(table), "list", str(table))


if __name__ == "__main__":
    main()
