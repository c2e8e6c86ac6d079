"""The live page in headless Chromium. The work is in `explore.mjs`."""

import os
import shutil
from dataclasses import replace

from .job import Goal, Job
from .program import pcgkit
from .timing import ROOT, Cost, Missing, Words, self_timed

SOURCES = {1: "cave", 10: "cave:width=126,height=126"}


def redraw(scale: int, threads: int) -> Cost:
    if not shutil.which(os.environ.get("CHROMIUM", "chromium")):
        raise Missing("Chromium is not installed")
    if not shutil.which("node") or not (ROOT / "src/explore/page/node_modules/playwright-core").exists():
        raise Missing("`npm ci` has not been run in src/explore/page")
    command: Words = ["node", ROOT / "benches" / "explore.mjs", SOURCES[scale], "--threads", str(threads)]
    # The peak would be the browser's.
    return replace(self_timed(command, {"PCGKIT": str(pcgkit())}), megabytes=None)


JOBS = [
    Job(
        "explore",
        "From a slider's move to twelve new caves of **40 x 40** on the screen, the median",
        redraw,
        goals=(Goal(seconds=0.1),),
    )
]
