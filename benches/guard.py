"""Hunts, the store and the drift test: memory, speed beside NumPy and SQLite, and false alarms."""

import json
import random
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

from cave import connectedness, peer
from timing import PCGKIT, pcgkit

HUNTED = 10_000_000
STORED = 1_000_000
DRIFT_RUNS = 1_000
MOST_MEGABYTES = 100
MOST_ALARMS = 70


def hunts(folder: Path) -> None:
    theirs = peer(connectedness)
    print("| Hunt over ten million caves | Seconds | CPU, µs per cave | Ratio to NumPy | Memory, MB |")
    print("| --- | --- | --- | --- | --- |")
    store = ["--store", str(folder / "hunt")]
    for name, condition, options in [
        ("`connectedness < 0.2`", "connectedness < 0.2", []),
        ("Every cave a hit", "connectedness > 0", []),
        ("Into a store", "connectedness < 0.2", store),
        ("From that store", "connectedness < 0.2", store),
    ]:
        ours = pcgkit("hunt", "cave", "--where", condition, "--samples", str(HUNTED), *options, repeats=1)
        each, ratio = ours.cpu_seconds / HUNTED, theirs * HUNTED / ours.seconds
        print(f"| {name} | {ours.seconds:.1f} | {each * 1e6:.2f} | {ratio:.0f}x | {ours.megabytes:.0f} |")
        if ours.megabytes >= MOST_MEGABYTES:
            raise SystemExit(f"a hunt must stay under {MOST_MEGABYTES} MB")


def sqlite_seconds(path: Path) -> tuple[float, float]:
    """CPU time for writing as many rows under the same key, in transactions of 100, and looking each up."""
    rows = [(0, seed, 0.5) for seed in random.Random(0).sample(range(1 << 31), STORED)]
    database = sqlite3.connect(path)
    database.executescript(
        "pragma journal_mode = wal; pragma synchronous = off;"
        "create table samples (point, seed, value, primary key (point, seed)) without rowid"
    )

    def write() -> None:
        for first in range(0, STORED, 100):
            with database:
                database.executemany("insert into samples values (?, ?, ?)", rows[first : first + 100])

    def read() -> None:
        for row in rows:
            database.execute("select value from samples where point = ? and seed = ?", row[:2]).fetchone()

    start = time.process_time()
    write()
    written = time.process_time()
    read()
    return written - start, time.process_time() - written


def store(folder: Path) -> None:
    command = ["measure", "cave", "--metric", "density", "--samples", str(STORED), "--format", "json"]
    plain = pcgkit(*command).cpu_seconds
    cold = min(pcgkit(*command, "--store", str(folder / f"store{run}"), repeats=1).cpu_seconds for run in range(5))
    warm = pcgkit(*command, "--store", str(folder / "store0")).cpu_seconds
    size = sum(file.stat().st_size for file in (folder / "store0").glob("*/*"))
    print("\n| Store, CPU µs per sample | pcgkit | SQLite from Python | Ratio |\n| --- | --- | --- | --- |")
    for name, ours, theirs in zip(["Write", "Read"], [cold - plain, warm], sqlite_seconds(folder / "db"), strict=True):
        # The cost of writing is a small difference of two large times, which noise can turn negative.
        own, ratio = (f"{ours / STORED * 1e6:.2f}", f"{theirs / ours:.0f}x") if ours > 0 else ("within noise", "")
        print(f"| {name} | {own} | {theirs / STORED * 1e6:.1f} | {ratio} |")
    print(f"\nA stored sample of one metric takes {size / STORED:.1f} bytes.")


def drift(folder: Path) -> None:
    def test(source: str, seed: int) -> tuple[bool, float]:
        command = [PCGKIT, "check", source, "--baseline", "baseline.csv", "--level", "0.05", "--format", "json"]
        run = subprocess.run([*command, "--seed", str(seed), "--json"], cwd=folder, capture_output=True, check=False)
        found = json.loads(run.stdout)["result"]["rules"][0]["drift"]
        return found["drifted"], found["p_value"]

    subprocess.run([PCGKIT, "check", "--baseline", "baseline.csv", "--bless", "--quiet"], cwd=folder, check=True)
    same = [test("cave", seed) for seed in range(1, DRIFT_RUNS + 1)]
    alarms, by_level = sum(drifted for drifted, _ in same), sum(p <= 0.05 for _, p in same)
    caught = sum(test("cave:isc=0.31", seed)[0] for seed in range(100))
    cost = pcgkit("check", "--baseline", str(folder / "baseline.csv"), "--seed", "1")
    print(f"\nFalse alarms on {DRIFT_RUNS:,} fresh seeds: {alarms}, and {by_level} with --min-effect 0.")
    print(f"isc 0.30 to 0.31 is caught on {caught} of 100 seeds. One check takes {cost.seconds:.2f} s.")
    if alarms > MOST_ALARMS or caught < 100:
        raise SystemExit("the drift test misses its targets")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for part in (hunts, store, drift):
            part(Path(folder))


if __name__ == "__main__":
    main()
