"""How often `hunt` names the cause of planted faults. The seeds are fixed, so any machine gives the same counts."""

import random
import re
import shlex
import sys
from typing import Any

from . import planted_worker
from .planted_worker import PARAMS, Settings
from .program import result

RUNS = 20
CHANCE_RUNS = 100
# A named condition is the true one if it has the same parameters, and they disagree on no more than this share of the
# settings at which either holds.
MOST_DISAGREEMENT = 0.1
# Each condition in Python, with the chance of a failure where it holds, and elsewhere.
FAULTS = [
    ("size > 41 and wrap", 0.7, 0.002),
    ("fill > 0.8", 1.0, 0.0),
    ("rooms > size", 0.9, 0.0),
    ("0.3 < fill <= 0.4", 0.8, 0.01),
    ("style == 'maze' and noise <= 1.5", 0.5, 0.02),
    ("size > 50 and rooms <= 10 and mirror", 0.9, 0.0),
    ("fill > 0.6 and not wrap", 0.2, 0.0),
]


def causes_of(condition: str, there: float, elsewhere: float, seed: int) -> Any:  # noqa: ANN401
    command = shlex.join([sys.executable, planted_worker.__file__, condition, str(there), str(elsewhere)])
    return result(f"hunt {shlex.quote('exec:' + command)} --where failed --randomize --seed {seed}")["causes"]


def draw(rng: random.Random) -> Settings:
    def value(param: Settings) -> object:
        if param["type"] == "int":
            return rng.randint(param["min"], param["max"])
        if param["type"] == "float":
            return rng.uniform(param["min"], param["max"])
        return rng.choice(param.get("values", [False, True]))

    return {param["name"]: value(param) for param in PARAMS}


def is_true(named: str, planted: str, settings: list[Settings]) -> bool:
    in_python = re.sub(r"param\.(\w+):(\w+)", r"(\1 == '\2')", named).replace("param.", "")
    found, wanted = compile(in_python, "named", "eval"), compile(planted, "planted", "eval")
    pairs = [(bool(eval(found, {}, one)), bool(eval(wanted, {}, one))) for one in settings]
    disagreement = sum(a != b for a, b in pairs) / sum(a or b for a, b in pairs)
    return set(found.co_names) == set(wanted.co_names) and disagreement <= MOST_DISAGREEMENT


def causes() -> tuple[str, bool]:
    rng = random.Random(0)
    settings = [draw(rng) for _ in range(20_000)]
    lines = []
    is_missed = False
    for condition, there, elsewhere in FAULTS:
        runs = [causes_of(condition, there, elsewhere, seed) for seed in range(RUNS)]
        right = sum(bool(found) and is_true(found[0]["condition"], condition, settings) for found in runs)
        further = sum(len(found) > 1 for found in runs)
        lines.append(f"| `{condition}` | {there:.0%} | {elsewhere:.1%} | {right} of {RUNS} | {further} |")
        is_missed |= right < 0.9 * RUNS
    alarms = sum(bool(causes_of("False", 0, [0.02, 0.1, 0.5][seed % 3], seed)) for seed in range(CHANCE_RUNS))
    lines.append(f"Where failures are pure chance, {alarms} of {CHANCE_RUNS} hunts name a cause.")
    return "\n".join(lines), is_missed or alarms > CHANCE_RUNS / 20
