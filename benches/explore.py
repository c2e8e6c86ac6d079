"""The live page in headless Chromium. The work is in `explore.mjs` and `edit.mjs`."""

import os
import shutil
from dataclasses import replace

from .job import Goal, Job
from .program import pcgkit
from .timing import ROOT, Cost, Missing, Words, self_timed

SOURCES = {1: "cave", 10: "cave:width=126,height=126"}
STARTER_SIZE = 24


def in_chromium(script: str, *words: str) -> Cost:
    if not shutil.which(os.environ.get("CHROMIUM", "chromium")):
        raise Missing("Chromium is not installed")
    if not shutil.which("node") or not (ROOT / "src/explore/page/node_modules/playwright-core").exists():
        raise Missing("`npm ci` has not been run in src/explore/page")
    command: Words = ["node", ROOT / "benches" / script, *words]
    # The peak would be the browser's.
    return replace(self_timed(command, {"PCGKIT": str(pcgkit())}), megabytes=None)


def redraw(scale: int, threads: int) -> Cost:
    return in_chromium("explore.mjs", SOURCES[scale], "--threads", str(threads))


def reload(scale: int, threads: int) -> Cost:
    return in_chromium("edit.mjs", f"mine:size={round(STARTER_SIZE * scale**0.5)}", "--threads", str(threads))


JOBS = [
    Job(
        "explore",
        "From a slider's move to twelve new caves of **40 x 40** on the screen, the median",
        redraw,
        goals=(Goal(seconds=0.1),),
    ),
    Job(
        "explore-edit",
        "From saving the Python starter to twelve new levels of **24 x 24** on the screen, the median",
        reload,
        goals=(Goal(seconds=1),),
    ),
]
