"""Python's objects as the JSON of a worker's reply, and back."""

import base64
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

KINDS = ("grid", "graph", "heights", "voxels", "text")


def is_graph(value: object) -> bool:
    return all(hasattr(value, name) for name in ("nodes", "edges", "is_directed"))


def is_array(value: object) -> bool:
    return hasattr(value, "__array__") and not isinstance(value, np.generic)


def as_array(value: Any) -> NDArray[Any]:
    # A tensor that tracks gradients refuses to be an array.
    if hasattr(value, "detach"):
        value = value.detach()
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Error(f"cannot make an array of the {type(value).__name__}: {error}") from error
    return array.astype(str) if array.dtype.kind == "S" else array


def plain(value: Any) -> Any:
    """With only what JSON can hold. A number that is not finite is undefined."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in (sorted(value, key=str) if isinstance(value, set | frozenset) else value)]
    if isinstance(value, np.generic) or is_array(value):
        array = as_array(value)
        is_plain = array.dtype.kind in "biuU" or (array.dtype.kind == "f" and np.isfinite(array).all())
        return array.tolist() if is_plain else plain(array.tolist())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if is_graph(value):
        return _node_link(value)
    return value if value is None or isinstance(value, str | int) else str(value)


def _node_link(graph: Any) -> dict[str, Any]:
    nodes = [{**plain(attributes), "id": str(node)} for node, attributes in graph.nodes(data=True)]
    links = [{**plain(own), "source": str(start), "target": str(end)} for start, end, own in graph.edges(data=True)]
    return {"directed": graph.is_directed(), "multigraph": graph.is_multigraph(), "nodes": nodes, "links": links}


def reply_of(content: Any, kind: str | None = None, onehot: int | None = None) -> dict[str, Any]:
    """The reply that holds one piece of content."""
    if isinstance(content, Mapping):
        return {str(key): plain(value) for key, value in content.items()}
    if is_graph(content):
        return {"graph": _node_link(content)}
    if isinstance(content, str):
        return {"rows": content.splitlines()} if kind == "grid" else {"text": content}
    if isinstance(content, list | tuple) and content and all(isinstance(row, str) for row in content):
        return {"rows": list(content)}
    if isinstance(content, list | tuple) or is_array(content):
        return _reply_of_array(as_array(content), kind, onehot)
    raise Error(f"it gave {content!r:.60}, which is no array, rows of text, graph, text or dict")


def _reply_of_array(array: NDArray[Any], kind: str | None, onehot: int | None) -> dict[str, Any]:
    if array.dtype.kind == "U" and array.ndim in (1, 2):
        return {"rows": ["".join(row) for row in array.tolist()]}
    if array.dtype.kind not in "biuf":
        raise Error(f"it gave an array of {array.dtype}, which holds neither numbers nor rows of text")
    shape = array.shape
    if onehot is not None:
        array = array.argmax(axis=onehot)
    axes = 3 if kind == "voxels" else 2
    while array.ndim > axes and 1 in array.shape:
        array = array.squeeze(array.shape.index(1))
    if array.ndim != axes:
        raise Error(
            f"it gave an array of shape {shape}, where one piece of content has {axes} axes; "
            "name an axis of channels with `.using(onehot=AXIS)`, or say `.using(kind='voxels')`"
        )
    has_fractions = array.dtype.kind == "f" and not (np.isfinite(array).all() and (array == np.rint(array)).all())
    if kind == "heights" or (kind is None and has_fractions):
        return {"heights": plain(array.astype(float))}
    if has_fractions:
        raise Error("it gave an array with fractions or NaN, which are no tiles; round it first")
    return {kind or "grid": array.astype(np.int64).tolist()}


def content_of(fields: dict[str, Any]) -> Any:
    """An array, a graph or a text. A level with floors or entities is a dict as in a worker's reply."""
    if "floors" in fields:
        return {**fields, "floors": [_level_of(floor) for floor in fields["floors"]]}
    for key in ("rows", "grid"):
        if key in fields:
            level = _level_of(fields.pop(key))
            return {"grid": level, **fields} if "entities" in fields else level
    if "heights" in fields:
        return np.array(fields["heights"], dtype=float)
    if "voxels" in fields:
        return np.array(fields["voxels"])
    if "graph" in fields:
        return _graph_of(fields["graph"])
    return fields["text"] if "text" in fields else base64.b64decode(fields["bytes"])


def _level_of(rows: list[Any]) -> NDArray[Any]:
    if not isinstance(rows[0], str):
        return np.array(rows)
    tiles = "".join(rows)
    if tiles.isascii() and tiles.isdigit():
        return np.frombuffer(tiles.encode(), np.uint8).reshape(len(rows), -1) - np.int64(ord("0"))
    return np.frombuffer(tiles.encode("utf-32-le"), "<U1").reshape(len(rows), -1).copy()


def _graph_of(described: dict[str, Any]) -> Any:
    try:
        import networkx
    except ImportError as error:
        raise Error("a graph is given to Python as one of NetworkX; install it with `pip install networkx`") from error

    edges = [(edge["from"], edge["to"], {"tags": edge.get("tags", [])}) for edge in described["edges"]]
    simple, multiple = (networkx.Graph, networkx.MultiGraph)
    if described.get("directed"):
        simple, multiple = (networkx.DiGraph, networkx.MultiDiGraph)
    graph = simple() if simple(edges).number_of_edges() == len(edges) else multiple()
    graph.add_nodes_from((node["id"], {"tags": node.get("tags", [])}) for node in described["nodes"])
    graph.add_edges_from(edges)
    return graph
