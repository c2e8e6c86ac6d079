"""A generator for pcgkit. Put your own in PARAMS and generate(), and leave main() as it is."""

import json
import random
import sys
from typing import Any

# A parameter may also have the type "bool", or "choice" with a list of "values".
PARAMS = [
    {"name": "fill", "type": "float", "min": 0, "max": 1, "default": 0.45, "doc": "Chance that a tile starts solid."},
    {"name": "steps", "type": "int", "min": 0, "max": 6, "default": 2, "doc": "Rounds of smoothing."},
    {"name": "size", "type": "int", "min": 4, "max": 200, "default": 24, "fixed": True, "doc": "Tiles on a side."},
]


def generate(rng: random.Random, fill: float, steps: int, size: int) -> list[str]:
    """A cave as rows of `#` for solid and `.` for open. All chance must come from `rng`."""
    solid = [[rng.random() < fill for _ in range(size)] for _ in range(size)]
    for _ in range(steps):
        # A tile joins the majority of the nine around it. The edges wrap.
        across = [[row[x - 1] + row[x] + row[(x + 1) % size] for x in range(size)] for row in solid]
        solid = [
            [across[y - 1][x] + across[y][x] + across[(y + 1) % size][x] >= 5 for x in range(size)] for y in range(size)
        ]
    return ["".join("#" if tile else "." for tile in row) for row in solid]


def send(message: dict[str, Any]) -> None:
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    send({"pcgkit": 1, "name": "caves in Python", "params": PARAMS})
    # The protocol is in UTF-8 whatever the locale, so its lines are read and written as bytes.
    for line in sys.stdin.buffer:
        request = json.loads(line)
        send({"id": request["id"], "rows": generate(random.Random(request["seed"]), **request["params"])})


if __name__ == "__main__":
    main()
