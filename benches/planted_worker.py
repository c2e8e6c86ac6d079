"""A worker that fails where a condition holds. Usage: planted_worker.py CONDITION CHANCE_THERE CHANCE_ELSEWHERE"""

import json
import random
import sys
from typing import Any

Settings = dict[str, Any]

PARAMS: list[Settings] = [
    {"name": "size", "type": "int", "min": 8, "max": 64, "default": 20},
    {"name": "rooms", "type": "int", "min": 1, "max": 30, "default": 6},
    {"name": "fill", "type": "float", "min": 0, "max": 1, "default": 0.45},
    {"name": "noise", "type": "float", "min": 0, "max": 5, "default": 1},
    {"name": "wrap", "type": "bool", "default": False},
    {"name": "mirror", "type": "bool", "default": False},
    {"name": "style", "type": "choice", "values": ["cave", "keep", "maze"]},
]


def main() -> None:
    condition = compile(sys.argv[1], "condition", "eval")
    there, elsewhere = float(sys.argv[2]), float(sys.argv[3])
    print(json.dumps({"pcgkit": 1, "params": PARAMS}), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        chance = there if eval(condition, {}, request["params"]) else elsewhere
        reply = {"error": "planted"} if random.Random(request["seed"]).random() < chance else {"metrics": {"x": 0}}
        print(json.dumps({"id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
