"""Self-plagiarism: pcgkit's whole process on one thread against dynamic programming over every pair in Python."""

import csv
import itertools
import subprocess
import tempfile
import time
from pathlib import Path

from timing import PCGKIT, pcgkit

PEER_LEVELS = 100


def longest_common_run(a: list[int], b: list[int]) -> int:
    longest, above = 0, [0] * len(b)
    for symbol in a:
        above = [run + 1 if symbol == other else 0 for other, run in zip(b, [0, *above], strict=False)]
        longest = max(longest, max(above))
    return longest


def peer(folder: Path) -> dict[str, int]:
    """The longest run that each level shares with another. Columns are numbered first, as in pcgkit."""
    names: dict[tuple[str, ...], int] = {}
    levels = {
        path.stem: [names.setdefault(column, len(names)) for column in zip(*path.read_text().split(), strict=True)]
        for path in folder.glob("*.txt")
    }
    longest = dict.fromkeys(levels, 0)
    for a, b in itertools.combinations(levels, 2):
        length = longest_common_run(levels[a], levels[b])
        longest[a], longest[b] = max(longest[a], length), max(longest[b], length)
    return longest


def run(*arguments: str | Path) -> None:
    subprocess.run([PCGKIT, *map(str, arguments), "--quiet"], check=True, stderr=subprocess.DEVNULL)


def corpus(root: Path, count: int) -> Path:
    folder = root / str(count)
    run("generate", "platformer", "--samples", str(count), "--format", "json", "--out", folder)
    (folder / "generate.json").unlink()
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        folders = {count: corpus(root, count) for count in (PEER_LEVELS, 1_000, 10_000)}
        start = time.process_time()
        expected = peer(folders[PEER_LEVELS])
        theirs = time.process_time() - start
        run("plagiarism", folders[PEER_LEVELS], "--out", root / "out")
        with (root / "out" / "plagiarism.csv").open() as file:
            if {row["candidate"]: int(row["length"]) for row in csv.DictReader(file)} != expected:
                raise SystemExit("pcgkit and the peer disagree")

        print("| Levels | Python, CPU s | pcgkit, CPU s | Ratio | pcgkit, s | Memory, MB |\n" + "| --- " * 6 + "|")
        for count, folder in folders.items():
            ours = pcgkit("plagiarism", str(folder), "--legend", "vglc-smb", "--threads", "1", repeats=3)
            python, ratio = (f"{theirs:.1f}", f"{theirs / ours.cpu_seconds:.0f}x") if count == PEER_LEVELS else ("", "")
            cost = f"{ours.cpu_seconds:.3f} | {ratio} | {ours.seconds:.2f} | {ours.megabytes:.0f}"
            print(f"| {count:,} | {python} | {cost} |")

    for work in ("plagiarism cave --shape rect --samples 1000", "measure platformer --samples 10000"):
        ours = pcgkit(*work.split(), "--threads", "1", repeats=3)
        print(f"\n`{work}`: {ours.seconds:.2f} s ({ours.cpu_seconds:.2f} s of CPU), {ours.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
