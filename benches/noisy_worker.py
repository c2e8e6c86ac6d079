"""A worker with two metrics that follow its two parameters almost in a straight line, under noise of sd 0.1."""

import json
import random
import sys


def means(a: float, b: float) -> dict[str, float]:
    return {"x": a + 0.2 * b + 0.1 * a * a, "y": b - 0.3 * a + 0.05 * a * b}


def main() -> None:
    params = [{"name": name, "type": "float", "min": 0, "max": 1} for name in "ab"]
    print(json.dumps({"pcgkit": 1, "params": params, "metrics": ["x", "y"]}), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        rng = random.Random(request["seed"])
        metrics = {name: rng.gauss(mean, 0.1) for name, mean in means(**request["params"]).items()}
        print(json.dumps({"id": request["id"], "metrics": metrics}), flush=True)


if __name__ == "__main__":
    main()
