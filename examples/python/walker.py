"""An external metric: an agent that looks for the shortest walk from the left edge of a level to the right."""

import json
import sys
from collections import deque

METRICS = [
    {"name": "crossed", "min": 0, "max": 1, "doc": "Whether there is a way across."},
    {"name": "steps", "min": 0, "doc": "The length of the shortest way across."},
]


def steps_across(rows: list[str]) -> int | None:
    open_tiles = {(x, y) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile != "#"}
    steps = {tile: 0 for tile in open_tiles if tile[0] == 0}
    queue = deque(steps)
    while queue:
        x, y = queue.popleft()
        if x == len(rows[0]) - 1:
            return steps[x, y]
        for tile in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if tile in open_tiles and tile not in steps:
                steps[tile] = steps[x, y] + 1
                queue.append(tile)
    return None


def main() -> None:
    print(json.dumps({"pcgkit": 1, "metrics": METRICS}), flush=True)
    # Requests are in UTF-8 whatever the locale, so they are read as bytes.
    for line in sys.stdin.buffer:
        request = json.loads(line)
        steps = steps_across(request["rows"])
        print(json.dumps({"id": request["id"], "metrics": {"crossed": steps is not None, "steps": steps}}), flush=True)


if __name__ == "__main__":
    main()
