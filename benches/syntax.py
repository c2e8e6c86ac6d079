"""Space Syntax: pcgkit's whole process, without figures, against depthmapX's command line.

Set DEPTHMAPX to the path of `depthmapXcli`. Without it, only pcgkit is timed. depthmapX is run once, for the
analysis alone: importing the walls and exporting the tables are not counted against it. On the cave
it does the axial steps only, while pcgkit analyses the visibility graph too.
"""

import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ROOT, Cost, pcgkit, run_once

MAPS = ROOT / "tests" / "data" / "syntax"
PEER = os.environ.get("DEPTHMAPX")
NO_FIGURES = ("--format", "csv,json")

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


def peer_cost(peer: str, level: Path, axial: bool) -> Cost:
    rows = level.read_text().split()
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
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "walls.csv"), *(Path(folder, f"{stage}.graph") for stage in range(len(steps) + 1))]
        files[0].write_text("x1,y1,x2,y2\n" + "".join(",".join(str(n + shift) for n in wall) + "\n" for wall in walls))
        costs = [
            run_once([peer, "-f", str(before), "-o", str(after), "-m", *step.split()])
            for step, (before, after) in zip(["IMPORT -it drawing", *steps], itertools.pairwise(files), strict=True)
        ]
    timed = costs[1:]
    return Cost(sum(c.seconds for c in timed), sum(c.cpu_seconds for c in timed), max(c.megabytes for c in timed))


def main() -> None:
    peer = PEER and shutil.which(PEER)
    if PEER and not peer:
        raise SystemExit(f"DEPTHMAPX names `{PEER}`, which is no program")
    print("| Job | Clock | depthmapX, s | pcgkit, ms | Ratio |\n| --- | --- | --- | --- | --- |")
    for name, options in [("bsp_200", "--lines none"), ("cave_a", "--lines minimal")]:
        level = MAPS / f"{name}.txt"
        ours = pcgkit("syntax", str(level), *options.split(), *NO_FIGURES, repeats=20)
        theirs = peer_cost(os.path.abspath(peer), level, "minimal" in options) if peer else None
        for clock, own, other in [
            ("wall", ours.seconds, theirs.seconds if theirs else None),
            ("CPU", ours.cpu_seconds, theirs.cpu_seconds if theirs else None),
        ]:
            seconds, ratio = (f"{other:.1f}", f"{other / own:,.0f}x") if other else ("-", "-")
            print(f"| `{name}.txt {options}` | {clock} | {seconds} | {own * 1e3:.1f} | {ratio} |", flush=True)

    print("\n| Job | Seconds | CPU seconds | Memory, MB |\n| --- | --- | --- | --- |")
    for job in [
        "smoothness bsp --param max_room=15..35 --metric axial_depth",
        "measure bsp --metric visual_integration --samples 1000",
        "syntax bsp:width=640,height=640 --samples 1",
        "syntax cave:width=310,height=310 --samples 1",
        "syntax cave:width=246,height=246,isc=0.004,itr=0 --samples 1",
    ]:
        cost = pcgkit(*job.split(), *NO_FIGURES, repeats=1)
        print(f"| `{job}` | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
