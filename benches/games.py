"""Verdicts of games, beside the Zelda problem of Khalifa et al.'s PCG Benchmark and a plain search in C++."""

import csv
import itertools
import json
import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .job import Goal, Job, Ours, Peer
from .program import NO_FIGURES, OUT, column, command
from .timing import ROOT, Answer, Cost, Missing, Work, in_python, self_timed

SMALL_LEVELS = 100_000
SMALL_LEVELS_OF_PEER = 1000
# In the order of the peer's numbers: wall, floor, player, key, door, enemy.
ZELDA_TILES = "#.SkDm"
ZELDA_LEGEND = {"#": ["solid"], ".": [], "S": ["start"], "k": ["key"], "D": ["exit", "lock"], "m": ["enemy"]}


def small_levels() -> Iterator[list[str]]:
    """Levels of 11 x 7 with a quarter of walls, a player, a key, a door and three enemies."""
    rng = random.Random(0)
    while True:
        tiles = rng.choices("#...", k=77)
        for square, thing in zip(rng.sample(range(77), 6), "SkDmmm", strict=True):
            tiles[square] = thing
        yield ["".join(tiles[first : first + 11]) for first in range(0, 77, 11)]


def small_corpus(scale: int) -> str:
    path = Path(f"small-{scale}.jsonl")
    if not path.exists():
        levels = enumerate(itertools.islice(small_levels(), SMALL_LEVELS * scale))
        path.write_text("".join(json.dumps({"id": str(number), "rows": rows}) + "\n" for number, rows in levels))
        Path("zelda.json").write_text(json.dumps({"tiles": ZELDA_LEGEND, "game": "dungeon"}))
    return f"{path} --legend zelda.json"


def first_verdicts(metric: str) -> Answer:
    """Of the levels that the peer judges too. An undefined value is 0."""
    with (OUT / "measure.csv").open() as table:
        rows = itertools.islice(csv.DictReader(table), SMALL_LEVELS_OF_PEER)
        return {row["id"]: float(row[metric] or 0) for row in rows}


def judging(metric: str) -> Ours:
    return command(
        lambda scale: f"measure {small_corpus(scale)} --metric {metric} {NO_FIGURES}",
        answer=lambda: first_verdicts(metric),
    )


def zelda(metric: str) -> Work:
    import pcg_benchmark

    problem = pcg_benchmark.make("zelda-v0")
    levels = itertools.islice(small_levels(), SMALL_LEVELS_OF_PEER)
    contents = [[[ZELDA_TILES.index(tile) for tile in row] for row in rows] for rows in levels]

    def verdict(content: list[list[int]]) -> float:
        info = problem.info(content)
        if info["player_key"] <= 0 or info["key_door"] <= 0:
            return 0
        return 1 if metric == "playable" else int(info["player_key"] + info["key_door"])

    return lambda: {str(number): verdict(content) for number, content in enumerate(contents)}


def zelda_peer(metric: str) -> Peer:
    factor = SMALL_LEVELS / SMALL_LEVELS_OF_PEER
    return Peer("PCG Benchmark's Zelda, from a hundredth", lambda _: in_python(zelda, metric).times(factor))


def boxoban(scale: int) -> Path:
    """The hundred levels, repeated for a greater scale."""
    source = Path(os.environ.get("PCGKIT_TEST_LEVELS", "")) / "boxoban/hard-100.txt"
    if not source.exists():
        raise Missing("PCGKIT_TEST_LEVELS has no Boxoban levels")
    levels = [level.split("\n", 1)[1] for level in source.read_text().split(";")[1:]] * scale
    path = Path(f"boxoban-{scale}.txt")
    path.write_text("".join(f"; {number}\n{level.rstrip()}\n\n" for number, level in enumerate(levels)))
    return path


def plain_search(scale: int) -> Cost:
    levels = boxoban(scale)
    if not shutil.which("c++"):
        raise Missing("no C++ compiler is installed")
    subprocess.run(["c++", "-O2", ROOT / "benches/sokoban.cpp", "-o", "sokoban"], check=True)
    return self_timed(["./sokoban", levels])


def large_dungeons(scale: int) -> str:
    """Rooms of 9 x 9 with most walls pierced, and 12 locks in doors, 12 keys and 30 pieces of gold anywhere."""
    rng = random.Random(0)
    lines = []
    for _ in range(10 * scale):
        tiles = {(x, y): "#" if x % 10 == 9 or y % 10 == 9 else "." for y in range(100) for x in range(100)}
        floor = [place for place, tile in tiles.items() if tile == "."]
        middles = list(itertools.product(range(9, 99, 10), range(4, 99, 10)))
        doors = rng.sample(middles + [(y, x) for x, y in middles], 125)
        tiles.update(zip(doors, "L" * 12 + "." * 113, strict=True))
        tiles.update(zip(rng.sample(floor, 44), "SE" + "k" * 12 + "g" * 30, strict=True))
        lines.append(json.dumps({"rows": ["".join(tiles[x, y] for x in range(100)) for y in range(100)]}) + "\n")
    legend = {**ZELDA_LEGEND, "E": ["exit"], "L": ["lock"], "g": ["gold", "required"]}
    Path("large.jsonl").write_text("".join(lines))
    Path("large-legend.json").write_text(json.dumps({"tiles": legend, "game": "dungeon"}))
    return "large.jsonl --legend large-legend.json"


JOBS = [
    Job(
        "game-playable",
        "`playable` of **100,000** key-and-door levels of 11 x 7, from JSON Lines",
        judging("playable"),
        zelda_peer("playable"),
        goals=(Goal(ratio=200),),
    ),
    Job(
        "game-solution",
        "`solution` of the same **100,000**",
        judging("solution"),
        zelda_peer("solution"),
        goals=(Goal(ratio=200),),
    ),
    Job(
        "game-sokoban",
        "`solution` of **100** hard Boxoban levels",
        command(
            lambda scale: f"measure {boxoban(scale)} --game sokoban --metric solution {NO_FIGURES}",
            answer=lambda: column("measure.csv", "id", "solution"),
        ),
        Peer("A plain search in C++", plain_search),
        goals=(Goal(ratio=30),),
    ),
    Job(
        "game-large",
        "All five verdicts of **10** dungeons of 100 x 100 with 12 keys, 12 locks and 30 required pieces of gold",
        command(
            lambda scale: (
                f"measure {large_dungeons(scale)} {NO_FIGURES} "
                "--metric playable,solution,softlock,reachable,collectable"
            )
        ),
        goals=(Goal(seconds=1, megabytes=200),),
    ),
]
