"""Errors, Ctrl-C, progress, saving, and the guide."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

import pcgkit
from pcgkit._wording import in_python_terms


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 3}, "did you mean `samples`"),
        ({"samples": -3}, "for samples="),
        ({"out": "here"}, r"report.save\(folder\)"),
        ({"source": "cave"}, "by its position"),
        ({"threads": 0}, "`threads` must be"),
        ({"metric": "densty"}, r"did you mean `density`\? \(`pcgkit.list\('cave'\)`"),
        ({"legend": "binary", "solid": "#"}, "legend=|solid="),
        ({"metric_option": {"nope": 1}}, "nope"),
    ],
)
def test_errors_name_keywords(options, message):
    with pytest.raises(pcgkit.Error, match=message) as raised:
        pcgkit.measure("cave", **options)
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    ("native", "worded"),
    [
        ("--samples is only for generators", "samples= is only for generators"),
        ("Lower --samples to 5, or add --no-title.", "Lower samples= to 5, or add no_title=True."),
        ("--where 'step == 5' takes the last", "where='step == 5' takes the last"),
        ("and `compare --by step` shows each", "and `pcgkit.compare(by='step')` shows each"),
        ("  pcgkit generate '<cave>:fill=0.2' --replay 7", "  pcgkit.generate(cave.at(fill=0.2), replay=7)"),
        ("met by '<cave>:style=b'", "met by cave.at(style='b')"),
        ("<levels>.npy: a < b > c, <other>", "levels: a < b > c, <other>"),
    ],
)
def test_wording(native, worded):
    assert in_python_terms(native, frozenset({"levels", "cave"})) == worded


@pcgkit.generator
def endless(seed):
    while True:
        pass


LEVELS = np.random.default_rng(0).integers(2, size=(60_000, 8, 30), dtype=np.uint8)
LONG_WORK = {
    "sampling": lambda: pcgkit.hunt("cave", where="connectedness < 0", samples=10**9),
    "neighbours": lambda: pcgkit.diversity(LEVELS, distance="edit"),
    "permutations": lambda: pcgkit.edistance(*np.array_split(LEVELS, 2), metric=["density", "entropy", "jaggedness"]),
    "visibility": lambda: pcgkit.syntax("cave:width=400,height=400", samples=1),
    "a hang": lambda: pcgkit.measure(endless),
    "a hang in processes": lambda: pcgkit.measure(endless.using(processes=True), timeout=3),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_ctrl_c_stops_a_run_and_the_interpreter_goes_on(work):
    # The timer needs the GIL, so it also shows that a run does not hold it.
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        LONG_WORK[work]()
    assert len(pcgkit.measure(samples=5).table) == 5
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.2)
        if time.process_time() - used < 0.02:
            return
    pytest.fail("its threads go on")


def test_long_work_shows_progress_unless_quiet(capsys, monkeypatch):
    @pcgkit.generator
    def slow(seed):
        time.sleep(0.05)
        return np.eye(3)

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    pcgkit.measure(slow, samples=30, metric="density")
    assert "\rsampling slow" in capsys.readouterr().err
    pcgkit.measure(slow, samples=30, metric="density", quiet=True)
    assert capsys.readouterr().err == ""


def test_a_report_shows_itself_and_saves_on_request():
    report = pcgkit.smoothness("cave", param="isc", metric="density", samples=20)
    page = report._repr_html_()
    assert all(part in page for part in ("of its work", "<table", "data:image/png"))
    assert list(Path().iterdir()) == []
    assert sorted(path.name for path in report.save("out", ["csv", "svg"])) == ["smoothness.csv", "smoothness.svg"]
    assert Path("out/smoothness.svg").read_bytes() == report.figure.bytes("svg")
    report.figure.save("curve.pdf")
    assert Path("curve.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(pcgkit.Error, match="no single sample"):
        report.content(0)


def test_a_saved_report_on_a_function_is_not_run_again_on_the_built_in_of_its_name():
    @pcgkit.generator
    def cave(seed):
        return np.eye(3)

    pcgkit.measure(cave, samples=3).save("out")
    with pytest.raises(pcgkit.Error, match="`cave` was an object in Python"):
        pcgkit.run("out/measure.json")


def test_the_guide_runs():
    notebook = nbformat.read(Path(__file__).parents[2] / "docs/guides/notebook.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": "."}}).execute()
    assert r"\toprule" in Path("paper/compare.tex").read_text()
    assert Path("paper/compare.pdf").read_bytes().startswith(b"%PDF")
