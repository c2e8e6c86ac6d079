"""Space Syntax without figures, beside the command line of depthmapX, which DEPTHMAPX names."""

import itertools
import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from .job import Goal, Job, Ours, Peer
from .program import NO_FIGURES, command
from .timing import ROOT, Cost, Missing, process

MAPS = ROOT / "tests" / "data" / "syntax"
DEPTHMAPX = shutil.which(os.environ.get("DEPTHMAPX", ""))
PEER = Path(DEPTHMAPX).resolve() if DEPTHMAPX else None
FITS = Goal(megabytes=2000, scale=10)

Wall = tuple[int, int, int, int]


def level_walls(rows: list[str]) -> Iterator[Wall]:
    """The horizontal edges between solid and open tiles, merged. The map has a solid border."""
    for y, (above, below) in enumerate(itertools.pairwise(rows), start=1):
        x = 0
        for (upper, lower), stretch in itertools.groupby(zip(above, below, strict=True)):
            length = len(list(stretch))
            if upper != lower:
                yield x, y, x + length, y
            x += length


def depthmapx(name: str, axial: bool) -> Cost:
    """The analysis alone: importing the walls and exporting the tables are not counted."""
    if PEER is None:
        raise Missing("DEPTHMAPX names no program")
    rows = (MAPS / name).read_text().split()
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    walls = [*level_walls(rows), *((x1, y1, x2, y2) for y1, x1, y2, x2 in level_walls(columns))]
    x, y = next((row.index("."), y) for y, row in enumerate(rows) if "." in row)
    # Its grid points have whole coordinates, so for them the walls move by half a tile.
    shift = 0 if axial else -0.5
    steps = (
        [f"AXIAL -xl {x + 0.5},{y + 0.5} -xf -xa n"]
        if axial
        else [f"VISPREP -pg 1 -pp {x},{y} -pm", "VGA -vm visibility -vg -vr n"]
    )
    files = ["walls.csv", *(f"{stage}.graph" for stage in range(len(steps) + 1))]
    lines = (",".join(str(end + shift) for end in wall) + "\n" for wall in walls)
    Path(files[0]).write_text("x1,y1,x2,y2\n" + "".join(lines))
    _, *costs = (
        process([PEER, "-f", before, "-o", after, "-m", *step.split()])
        for step, (before, after) in zip(["IMPORT -it drawing", *steps], itertools.pairwise(files), strict=True)
    )
    return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes or 0 for cost in costs))


def syntax(small: str | Path, large: str, options: str = "") -> Ours:
    """The large level has ten times the area."""
    sources = {1: shlex.quote(str(small)), 10: large}
    return command(lambda scale: f"syntax {sources[scale]} --samples 1 {options} {NO_FIGURES}")


JOBS = [
    Job(
        "syntax-visibility",
        "The visibility graph of a dungeon of **5,956** open tiles",
        syntax(MAPS / "bsp_200.txt", "bsp:width=640,height=640", "--lines none"),
        Peer("depthmapX", lambda _: depthmapx("bsp_200.txt", axial=False)),
        (Goal(ratio=1000), FITS),
    ),
    Job(
        "syntax-axial",
        "Both analyses with `--lines minimal`, of a cave of **40 x 40** tiles",
        syntax(MAPS / "cave_a.txt", "cave:width=126,height=126", "--lines minimal"),
        Peer("depthmapX, the lines alone", lambda _: depthmapx("cave_a.txt", axial=True)),
        (Goal(ratio=1000),),
    ),
    Job(
        "syntax-cave",
        "Both analyses of a cave of about **6,000** open tiles",
        syntax("cave:width=98,height=98", "cave:width=310,height=310"),
        goals=(FITS,),
    ),
    Job(
        "syntax-pivots",
        "The visibility graph of a cave of about **6,000** open tiles, with `--pivots 256`",
        syntax("cave:width=98,height=98", "cave:width=310,height=310", "--lines none --pivots 256"),
        goals=(Goal(growth=20, scale=10),),
    ),
    Job(
        "syntax-pivots-axial",
        "The axial map of a cave of about **6,000** open tiles, with `--pivots 256`",
        syntax("cave:width=98,height=98", "cave:width=310,height=310", "--no-vga --pivots 256"),
    ),
    Job(
        "syntax-field",
        "Of as large a field, with 0.4% pillars",
        syntax("cave:width=78,height=78,isc=0.004,itr=0", "cave:width=246,height=246,isc=0.004,itr=0"),
        goals=(FITS,),
    ),
    Job(
        "syntax-metrics",
        "`measure` the axial depth and visual integration of **50** `bsp` levels",
        command(lambda scale: f"measure bsp --metric axial_depth,visual_integration --samples {50 * scale}"),
    ),
]
