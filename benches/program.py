"""Building pcgkit and running it, as a command or as a library."""

import csv
import functools
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from .job import Ours
from .timing import ROOT, Answer, Cost, Words, fastest, process, self_timed

# The folder of a command's files, which is emptied before each run.
OUT = Path("out")
NO_FIGURES = "--format csv,json"
# Another build to measure in place of this checkout's.
OTHER_PCGKIT = Path(os.environ["PCGKIT"]).resolve() if "PCGKIT" in os.environ else None


@functools.cache
def built() -> dict[str, Path]:
    """The release builds of `pcgkit` and of `library`."""
    build = "cargo build --release --bin pcgkit --bench library --message-format json-render-diagnostics"
    lines = subprocess.run(build.split(), cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    made = (message for message in map(json.loads, lines) if message.get("executable"))
    return {message["target"]["name"]: Path(message["executable"]) for message in made}


def pcgkit() -> Path:
    return OTHER_PCGKIT or built()["pcgkit"]


def timed(line: str, threads: int) -> Cost:
    """The fastest run of a command line, as a whole process."""
    words: Words = [pcgkit(), *shlex.split(line), "--threads", str(threads), "--out", OUT]

    def once() -> Cost:
        shutil.rmtree(OUT, ignore_errors=True)
        return process(words)

    return fastest(once)


def command(line: Callable[[int], str], answer: Callable[[], Answer] | None = None) -> Ours:
    """The command line for each scale."""
    return lambda scale, threads: replace(timed(line(scale), threads), answer=answer() if answer else None)


def library(name: str) -> Ours:
    """A job of `library/main.rs`."""
    return lambda scale, threads: self_timed([built()["library"], name, scale], {"RAYON_NUM_THREADS": str(threads)})


def column(file: str, key: str, value: str) -> Answer:
    """From a table that the last command wrote."""
    with (OUT / file).open() as table:
        return {row[key]: float(row[value]) for row in csv.DictReader(table)}


def result(line: str) -> Any:  # noqa: ANN401
    """The JSON result of a command line that is not timed. A failed check or a missed target is no error."""
    done = subprocess.run([pcgkit(), *shlex.split(line), "--json", "--format", "json"], capture_output=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"pcgkit {line} failed:\n{done.stderr.decode()}")
    return json.loads(done.stdout)["result"]
