"""Self-plagiarism, beside dynamic programming over every pair in Python."""

import itertools
from pathlib import Path

from .job import Goal, Job, Ours, Peer
from .program import column, command, result
from .timing import Answer, Work, in_python


def corpus(count: int) -> Path:
    folder = Path(f"levels-{count}")
    if not folder.exists():
        result(f"generate platformer --samples {count} --out {folder}")
        (folder / "generate.json").unlink()
    return folder


def longest_common_run(a: list[int], b: list[int]) -> int:
    longest, above = 0, [0] * len(b)
    for symbol in a:
        above = [run + 1 if symbol == other else 0 for other, run in zip(b, [0, *above], strict=False)]
        longest = max(longest, max(above))
    return longest


def longest_runs(folder: Path) -> Answer:
    """The longest run that each level shares with another. Columns are numbered first, as in pcgkit."""
    names: dict[tuple[str, ...], int] = {}
    levels = {
        path.stem: [names.setdefault(column, len(names)) for column in zip(*path.read_text().split(), strict=True)]
        for path in folder.glob("*.txt")
    }
    longest = dict.fromkeys(levels, 0.0)
    for a, b in itertools.combinations(levels, 2):
        length = longest_common_run(levels[a], levels[b])
        longest[a], longest[b] = max(longest[a], length), max(longest[b], length)
    return longest


def comparing(folder: Path) -> Work:
    return lambda: longest_runs(folder)


def plagiarism(count: int) -> Ours:
    return command(
        lambda scale: f"plagiarism {corpus(count * scale)} --legend vglc-smb",
        answer=lambda: column("plagiarism.csv", "candidate", "length"),
    )


JOBS = [
    Job(
        "plagiarism-small",
        "Among **100** text files of 200 x 14 tiles",
        plagiarism(100),
        Peer("Dynamic programming in Python", lambda _: in_python(comparing, corpus(100))),
    ),
    Job("plagiarism-large", "Among **1,000**", plagiarism(1000), goals=(Goal(seconds=5, megabytes=1000, scale=10),)),
    Job(
        "plagiarism-rect",
        "`--shape rect` among **200** caves",
        command(lambda scale: f"plagiarism cave --shape rect --samples {200 * scale}"),
    ),
]
