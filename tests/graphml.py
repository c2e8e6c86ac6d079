"""Checks `populate` against NetworkX: the GraphML holds the CSV files' graph, and the graph metrics agree.

Usage: python3 tests/graphml.py PATH_TO_PCGKIT
"""

import csv
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx

AWKWARD_NAME = '<Æ> & "Sons" \'ere'


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def check(pcgkit: str, world: str, folder: Path) -> None:
    command = [pcgkit, "populate", world, "--edit", f"0.name={AWKWARD_NAME}", "--format", "csv", "--json", "--out"]
    result = json.loads(subprocess.check_output([*command, str(folder)]))["result"]

    graph = nx.read_graphml(folder / "populate-social.graphml")
    assert graph.is_directed() and not graph.is_multigraph()
    assert graph.nodes["0"]["settlement_name"] == AWKWARD_NAME
    homes = {row["id"]: (int(row["settlement"]), row["district"]) for row in rows(folder / "populate-characters.csv")}
    assert {node: (data["settlement"], data["district"]) for node, data in graph.nodes(data=True)} == homes
    reasons = {(row["from"], row["to"]): row["reason"] for row in rows(folder / "populate-relations.csv")}
    assert nx.get_edge_attributes(graph, "reason") == reasons
    assert (len(homes), len(reasons)) == (result["characters"], result["character_relations"])

    towns = nx.DiGraph((row["from"], row["to"]) for row in rows(folder / "populate-settlement-relations.csv"))
    towns.add_nodes_from(row["id"] for row in rows(folder / "populate-settlements.csv"))
    expected = {
        "relation_density": nx.density(towns),
        "isolated": nx.number_of_isolates(towns),
        "clustering": nx.average_clustering(towns.to_undirected()),
        "acquaintances": len(reasons) / len(homes),
        "enmity": sum(attitude == "hostile" for *_, attitude in graph.edges(data="attitude")) / len(reasons),
    }
    for name, value in expected.items():
        assert math.isclose(result["metrics"][name], value), (world, name, value)
    print(f"{world}: {graph}")


def main() -> None:
    for world in ("medieval", "zombie"):
        with tempfile.TemporaryDirectory() as folder:
            check(sys.argv[1], world, Path(folder))


if __name__ == "__main__":
    main()
