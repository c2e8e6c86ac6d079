"""Finished content in memory, and the file that a run reads it as."""

import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._content import as_array, is_array, is_graph, reply_of
from ._errors import Error

# So many values stay in the cache while they are narrowed and checked.
_CHUNK = 1 << 18
_MOST_THREADS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Levels:
    """Content with its name, its labels and the options for reading it. `pcgkit.levels` makes one."""

    __module__ = "pcgkit"

    _content: Any
    _name: str | None = None
    _run: Any = None
    _step: Any = None
    _asked: Any = None
    _options: Mapping[str, Any] = field(default_factory=dict)


def levels(
    content: Any, *, name: str | None = None, run: Any = None, step: Any = None, asked: Any = None, **options: Any
) -> Levels:
    """Says more about some content than a bare array can.

    Args:
        content: An array, a list of arrays, rows of text, graphs, texts, dicts as in a worker's reply, or a DataFrame.
        name: What reports call it.
        run: The training run of each level, or of all. Runs are then the unit of intervals and tests.
        step: The checkpoint of each level, or of all, for `compare(by="step")`.
        asked: For `control`, a dict or a DataFrame with what each level was asked for, by the parameter's name.
        options: Those of a corpus, such as `kind`, `onehot`, `legend`, `game`, `limit`, `window` and `stride`.
    """
    return Levels(content, name, run, step, asked, options)


@dataclass
class LentFile:
    extension: str
    text: str = ""
    arrays: list[NDArray[Any]] = field(default_factory=list)
    # What the form of the content says about reading it, unless the user says otherwise.
    options: dict[str, str] = field(default_factory=dict)
    note: str | None = None


def is_data_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_csv")


def table_file(frame: Any) -> LentFile:
    has_named_index = any(name is not None and name not in frame.columns for name in frame.index.names)
    return LentFile("csv", frame.to_csv(index=has_named_index, lineterminator="\n"))


def file_of(content: Any, kind: str | None) -> LentFile:
    if is_data_frame(content):
        return table_file(content)
    if isinstance(content, str | Mapping) or is_graph(content):
        return _file_of_list([content], kind)
    if is_array(content):
        array = as_array(content)
        if array.dtype.kind == "O" or (array.dtype.kind in "UT" and array.ndim == 1):
            return _file_of_list(array.tolist(), kind)
        return LentFile("npy", arrays=[array])
    try:
        items = list(content)
    except TypeError:
        raise Error(
            f"{content!r:.60} is no source; give a SOURCE's text, content, a DataFrame or a generator"
        ) from None
    return _file_of_list(items, kind)


def _file_of_list(items: list[Any], kind: str | None) -> LentFile:
    if not items:
        raise Error("the list of levels is empty")
    if all(isinstance(item, str) for item in items):
        return _file_of_strings(items, kind)
    if any(isinstance(item, str | Mapping) or is_graph(item) or _are_rows(item) for item in items):
        return _file_of_replies([reply_of(item, kind or "grid") for item in items])

    arrays = [as_array(item) for item in items]
    if all(array.ndim == 1 for array in arrays) and len({array.shape for array in arrays}) > 1:
        raise Error("the rows of the level differ in length")
    if len({array.shape for array in arrays}) > 1:
        return LentFile("npy", arrays=arrays)
    file = LentFile("npy", arrays=[np.stack(arrays)])
    # A list leaves no doubt that its first axis counts levels.
    if arrays[0].ndim == 2 and not isinstance(items[0], list) and kind is None and arrays[0].dtype.kind in "biu":
        file.options = {"kind": "grid", "onehot": "none"}
    return file


def _are_rows(item: object) -> bool:
    return isinstance(item, list | tuple) and all(isinstance(row, str) and len(row) != 1 for row in item)


def _file_of_strings(strings: list[str], kind: str | None) -> LentFile:
    if kind == "text":
        return _file_of_replies([{"text": text} for text in strings])
    if any("\n" in string for string in strings):
        file = _file_of_replies([{"rows": level.strip("\r\n").splitlines()} for level in strings])
        file.note = "each string is read as the rows of a level; `pcgkit.levels(..., kind='text')` reads texts"
        return file
    file = _file_of_replies([{"rows": strings}])
    if len({len(row) for row in strings}) > 1:
        file.note = "its strings are read as the rows of one level; `pcgkit.levels(..., kind='text')` reads texts"
    return file


def _file_of_replies(replies: list[dict[str, Any]]) -> LentFile:
    return LentFile("jsonl", "".join(json.dumps(reply) + "\n" for reply in replies))


@dataclass(frozen=True)
class Packed:
    """An array in one of the three forms that the native part reads."""

    shape: tuple[int, ...]
    element: str
    buffer: bytes


def pack(array: NDArray[Any]) -> Packed:
    if array.size == 0 or array.ndim == 0:
        raise Error(f"an array of shape {array.shape} holds no level")
    if array.dtype.kind == "U":
        length = array.dtype.itemsize // 4
        shape = array.shape if length == 1 else (*array.shape, length)
        return Packed(shape, "character", array.astype(f"<U{length}", copy=False).tobytes())
    if array.dtype.kind not in "biuf":
        raise Error(f"an array of {array.dtype} holds neither numbers nor characters")
    if array.dtype in (np.uint8, np.bool_):
        return Packed(array.shape, "byte", array.tobytes())
    if narrowed := _as_bytes(array):
        return Packed(array.shape, "byte", narrowed)
    return Packed(array.shape, "float", array.astype("<f4", copy=False).tobytes())


def _as_bytes(array: NDArray[Any]) -> bytes | None:
    """None unless every value is a byte's. Reading a wide array takes as long as measuring it, so threads share it."""
    values = array.reshape(-1)
    narrowed = np.empty(values.size, np.uint8)

    def narrow_chunk(start: int) -> bool:
        wide, narrow = values[start : start + _CHUNK], narrowed[start : start + _CHUNK]
        with np.errstate(invalid="ignore"):
            narrow[:] = wide
        return bool((narrow == wide).all() if array.dtype.kind == "f" else 0 <= np.bitwise_or.reduce(wide) <= 255)

    if not narrow_chunk(0):
        return None
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        fit = list(threads.map(narrow_chunk, range(_CHUNK, values.size, _CHUNK)))
    return narrowed.tobytes() if all(fit) else None
