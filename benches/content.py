"""Graphs beside NetworkX, voxels beside SciPy, and height maps beside NumPy. Each pair must find the same numbers."""

import functools
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .job import Goal, Job, Peer
from .program import OUT, command
from .timing import Answer, Work, in_python

GRAPHS = 200
NODES = 100
MAPS = 40
MAP_CELLS = 324**2
VOLUMES = 200
VOXELS = 30**3


@functools.cache
def graphs(nodes: int) -> Path:
    """Random graphs with a quarter more edges than nodes, as NetworkX's node-link data."""
    import networkx as nx  # noqa: PLC0415

    path = Path(f"graphs-{nodes}.jsonl")
    made = (nx.gnm_random_graph(nodes, nodes * 5 // 4, seed=seed) for seed in range(GRAPHS))
    path.write_text("".join(json.dumps(nx.node_link_data(graph)) + "\n" for graph in made))
    return path


def with_networkx(path: Path) -> Work:
    import networkx as nx  # noqa: PLC0415

    def measure() -> Answer:
        rows = []
        for line in path.read_text().splitlines():
            graph = nx.node_link_graph(json.loads(line))
            parts = [graph.subgraph(part).copy() for part in nx.connected_components(graph)]
            leaves = sum(degree == 1 for _, degree in graph.degree)
            diameter = max(nx.diameter(part, usebounds=True) for part in parts)
            rows.append([len(parts), leaves, len(list(nx.articulation_points(graph))), diameter])
        return dict(zip(["components", "leaves", "chokepoints", "diameter"], np.mean(rows, axis=0), strict=True))

    return measure


@functools.cache
def height_maps(cells: int) -> Path:
    from scipy import ndimage  # noqa: PLC0415

    side = round(cells**0.5)
    noise = np.random.default_rng(0).normal(0, 100, (MAPS, side, side)).astype(np.float32)
    path = Path(f"heights-{side}.npy")
    np.save(path, ndimage.gaussian_filter(noise, (0, 4, 4)))
    return path


def with_numpy(path: Path) -> Work:
    from scipy import ndimage  # noqa: PLC0415

    def measure() -> Answer:
        rows = []
        for heights in np.load(path):
            land = heights > 0
            slope = np.degrees(np.arctan(np.hypot(*np.gradient(heights))[land])).mean(dtype=np.float64)
            _, islands = ndimage.label(land)
            rows.append([land.mean(), slope, islands])
        return dict(zip(["land", "slope", "islands"], np.mean(rows, axis=0), strict=True))

    return measure


@functools.cache
def volumes(cells: int) -> Path:
    from scipy import ndimage  # noqa: PLC0415

    side = round(cells ** (1 / 3))
    noise = np.random.default_rng(0).standard_normal((VOLUMES, side, side, side), dtype=np.float32)
    path = Path(f"voxels-{side}.npy")
    np.save(path, ndimage.gaussian_filter(noise, (0, 1.5, 1.5, 1.5)) > -0.05)
    return path


def with_scipy(path: Path) -> Work:
    from scipy import ndimage  # noqa: PLC0415

    def measure() -> Answer:
        rows = []
        for volume in np.load(path):
            labels, count = ndimage.label(~volume)
            sizes = np.bincount(labels.ravel())[1:]
            rows.append([volume.mean(), count, sizes.max() / sizes.sum()])
        return dict(zip(["density", "regions", "connectedness"], np.mean(rows, axis=0), strict=True))

    return measure


def job(name: str, work: str, arguments: Callable[[int], str], peer: Peer, goals: tuple[Goal, ...]) -> Job:
    def means() -> Answer:
        found = json.loads((OUT / "measure.json").read_text())["result"]["metrics"]
        return {metric["metric"]: metric["mean"] for metric in found}

    ours = command(lambda scale: f"measure {arguments(scale)} --format json", answer=means)
    return Job(name, work, ours, peer, goals)


JOBS = [
    job(
        "graphs",
        "Read and measure 200 random graphs of **100** nodes",
        lambda scale: f"{graphs(NODES * scale)} --metric components,leaves,chokepoints,diameter",
        Peer("NetworkX", lambda scale: in_python(with_networkx, graphs(NODES * scale)), scales=True),
        (Goal(ratio=10), Goal(ratio=10, scale=10)),
    ),
    job(
        "heights",
        "Read and measure 40 height maps of **324 x 324**",
        lambda scale: f"{height_maps(MAP_CELLS * scale)}:kind=heights --metric land,slope,islands",
        Peer("NumPy and SciPy", lambda scale: in_python(with_numpy, height_maps(MAP_CELLS * scale)), scales=True),
        (Goal(growth=12, scale=10),),
    ),
    job(
        "voxels",
        "Read and measure 200 volumes of **30 x 30 x 30**",
        lambda scale: f"{volumes(VOXELS * scale)}:kind=voxels",
        Peer("SciPy's `label`", lambda scale: in_python(with_scipy, volumes(VOXELS * scale)), scales=True),
        (Goal(growth=12, scale=10),),
    ),
]
