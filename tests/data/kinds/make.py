"""Writes the files beside it: arrays as NumPy saves them, and values from NetworkX and SciPy."""

import csv
import json
import random
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from scipy import ndimage

HERE = Path(__file__).parent


def write_table(name: str, rows: list[dict[str, Any]]) -> None:
    with (HERE / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def graphs() -> None:
    rng = random.Random(1)
    lines = []
    rows = []
    for number in range(40):
        count = rng.randint(1, 30)
        graph = nx.MultiDiGraph() if number % 2 else nx.MultiGraph()
        graph.add_nodes_from(range(count))
        graph.add_edges_from((rng.randrange(count), rng.randrange(count)) for _ in range(rng.randint(0, 2 * count)))
        lines.append(json.dumps(nx.node_link_data(graph), separators=(",", ":")))
        simple = nx.Graph(graph)
        simple.remove_edges_from(list(nx.selfloop_edges(simple)))
        parts = [simple.subgraph(part) for part in nx.connected_components(simple)]
        rows.append(
            {
                "nodes": len(simple),
                "edges": simple.number_of_edges(),
                "components": len(parts),
                "cycles": len(nx.cycle_basis(simple)),
                "leaves": sum(degree == 1 for _, degree in simple.degree),
                "chokepoints": len(list(nx.articulation_points(simple))),
                "diameter": max(nx.diameter(part) for part in parts),
            }
        )
    (HERE / "graphs.jsonl").write_text("\n".join(lines) + "\n")
    write_table("graphs.csv", rows)


def voxels() -> None:
    rng = np.random.default_rng(1)
    volumes = (rng.random((20, 5, 6, 7)) < np.linspace(0.3, 0.85, 20)[:, None, None, None]).astype(np.uint8)
    np.savez_compressed(HERE / "voxels.npz", volumes)
    rows = []
    for volume in volumes:
        labels, count = ndimage.label(volume == 0)
        sizes = np.bincount(labels.ravel())[1:]
        _, pieces = ndimage.label(volume)
        rows.append(
            {"density": volume.mean(), "regions": count, "connectedness": sizes.max() / sizes.sum(), "pieces": pieces}
        )
    write_table("voxels.csv", rows)


def arrays() -> None:
    level = np.array([[1, 1, 0, 2, 1], [0, 2, 0, 0, 1], [1, 1, 1, 0, 0]])
    one_hot = np.eye(3, dtype=bool)[level]
    np.savez(
        HERE / "arrays.npz",
        same_int64=level,
        same_big_endian=level.astype(">u2"),
        same_fortran=np.asfortranarray(level.astype(np.float32)),
        same_channel=level[None, None].astype(np.int8),
        same_one_hot=one_hot,
        same_softmax=(0.7 * one_hot + 0.1).transpose(2, 0, 1)[None].astype(np.float16),
        same_characters=level.astype("U1"),
        same_strings=np.array(["".join(map(str, row)) for row in level], dtype="S"),
        logits=(5.0 * one_hot - 2.5).transpose(2, 0, 1),
        batch=np.stack([level, level // 2]),
        cube=np.arange(27).reshape(3, 3, 3) % 2,
        heights=level - 0.5,
        ragged=np.array([level, level[:2]], dtype=object),
    )


if __name__ == "__main__":
    graphs()
    voxels()
    arrays()
