"""Usage: expect.py FILE.csv CONDITION. Fails unless the file has rows, and the condition holds in each."""

import csv
import sys


def number_or_text(cell: str) -> float | str:
    try:
        return float(cell)
    except ValueError:
        return cell


path, condition = sys.argv[1:]
with open(path, newline="") as file:
    rows = [{name: number_or_text(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
wrong = [row for row in rows if not eval(condition, {**row, "row": row})]
if wrong or not rows:
    sys.exit(f"{path}: `{condition}` fails for {wrong or 'want of rows'}")
