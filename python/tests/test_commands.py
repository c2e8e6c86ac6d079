"""Each function gives what its command does. The commands come from the program's help."""

import functools
import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import pcgkit

ROOT = Path(__file__).parents[2]
PROGRAM = Path(sys.executable).with_name("pcgkit")
OLD, NEW = "cave:width=12,height=12", "cave:width=12,height=12,isc=0.4"
# Values for the arguments that a command cannot do without, or that make it quick, by their names in its help.
POSITIONALS = {
    **dict.fromkeys(["<OLD>", "<REF>", "<SOURCE>", "[SOURCE]"], OLD),
    "[NEW]": NEW,
    "<STUDY|REPORT>": "study.toml",
    "[PAPER]": "hultquist",
    "<MODEL>": "cave",
    "<DESCRIPTION>": "open",
    "[WORLD]": "island",
}
OPTIONS = {
    "ask": "isc=density",
    "tolerance": 0.1,
    "samples": 16,
    "steps": 4,
    "budget": 60,
    "generations": 1,
    "target": "density=0.4",
    "where": "density > 0",
    "require": "min(density) >= 0",
    "labels": "labels.csv",
    "no-wordnet": True,
    "seed": 7,
}
ONLY_ON_THE_COMMAND_LINE = {"help", "explore", "completions", "man"}


def run(*words):
    return subprocess.run([PROGRAM, *words], capture_output=True, text=True)


def commands_under(*words):
    text = run(*words, "--help").stdout
    if "Usage: " + " ".join(["pcgkit", *words]) + " [OPTIONS] <COMMAND>" not in text:
        return [(" ".join(words), text)]
    listed = text.partition("Usage:")[2].partition("\nOutput:")[0].partition("\nOptions:")[0].splitlines()
    names = [line.split()[0] for line in listed if line.startswith("  ") and not line.startswith("   ")]
    return [found for name in names if name not in ONLY_ON_THE_COMMAND_LINE for found in commands_under(*words, name)]


COMMANDS = dict(commands_under())


def arguments_for(text):
    usage = next(line for line in text.splitlines() if line.startswith("Usage:")).replace("...", "").split()
    flags = {line.split()[0][2:] for line in text.splitlines() if line.strip().startswith("--")}
    options = {name: value for name, value in OPTIONS.items() if name in flags}
    if usage[2] == "inspect":
        options |= {"metric": "density", "set": "itr=0,bl=4", "max-time": 600}
    if "steps" in flags:
        options |= {"metric": "density", "param": ["isc", "itr"] if "change" in flags else ["isc"]}
    return [POSITIONALS[word] for word in usage if word in POSITIONALS], options


def test_the_help_has_the_commands():
    assert {"measure", "compare", "adjectives train"} < COMMANDS.keys()


@pytest.mark.filterwarnings("ignore::pcgkit.AnalysisWarning")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_function_gives_the_numbers_of_its_command(command):
    Path("study.toml").write_text("[[analysis]]\ncommand = 'measure'\nsamples = 5\n")
    shutil.copy(ROOT / "tests/data/stored/0.1.0/labels.csv", ".")
    sources, options = arguments_for(COMMANDS[command])
    function = functools.reduce(getattr, command.split(), pcgkit)
    report = function(*sources, **{name.replace("-", "_"): value for name, value in options.items()})
    assert sorted(path.name for path in Path().iterdir()) == ["labels.csv", "study.toml"]

    flags = []
    for name, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            flags += [f"--{name}"] if item is True else [f"--{name}", str(item)]
    done = run(
        *command.split(), *sources, *flags, "--json", "--format", "csv", *(["--out", "out"] if report.tables else [])
    )
    assert done.returncode == (0 if report.passed else 1), done.stderr
    if command == "inspect":
        # Its times differ from run to run, and so may its numbers of samples.
        assert report.result["findings"][0] == json.loads(done.stdout)["result"]["findings"][0]
        return
    assert report.result == json.loads(done.stdout)["result"]
    stem = command.replace(" ", "-")
    for name, table in report.tables.items():
        written = pd.read_csv(Path("out", f"{stem}-{name}.csv" if name else f"{stem}.csv"))
        assert list(table.columns) == list(written.columns)
        numbers = written.select_dtypes("number").dropna(axis=1, how="all")
        pd.testing.assert_frame_equal(table[numbers.columns], numbers, check_dtype=False, rtol=1e-12, atol=0)


def test_the_stub_is_current():
    stubs = runpy.run_path(str(ROOT / "python/stubs.py"))
    assert stubs["PATH"].read_text() == stubs["stub"](), "run `python -I python/stubs.py`"


def test_the_program_has_its_exit_statuses():
    assert run("check", "cave", "--samples", "9", "--require", "min(density) > 1").returncode == 1
    assert run("measure", "cav").returncode == 2


def test_a_study_has_sections():
    Path("study.toml").write_text("[[analysis]]\nid = 'a'\ncommand = 'measure'\nsamples = 5\n")
    [section] = pcgkit.run("study.toml").sections.values()
    assert section.table.equals(pcgkit.measure(samples=5).table)
