"""`diff` and `pick`. The peer of `diff` is `measure` of one side, with the same metrics."""

from .job import Goal, Job, Peer
from .program import command, timed

CAVES = 100_000


def diff_of_caves(name: str, work: str, new: str) -> Job:
    return Job(
        name,
        work,
        command(lambda scale: f"diff cave {new} --samples {CAVES * scale}"),
        Peer("`measure`", lambda scale: timed(f"measure cave --samples {CAVES * scale}", threads=2), scales=True),
        goals=(Goal(ratio=0.34), Goal(megabytes=100, scale=10)),
    )


JOBS = [
    diff_of_caves("diff-same", "`diff` of **100,000** caves, of which none changed", "cave"),
    diff_of_caves("diff-all", "The same where all **100,000** changed", "cave:isc=0.32"),
    Job("pick", "30 of **1,000** dungeons", command(lambda scale: f"pick dungeon --count 30 --samples {1000 * scale}")),
]
