"""From a call's arguments to the request for a run.

The native part takes texts, as the command line does. An object is lent to it under a name such as `<levels>`, which
can then stand wherever a source or a file can.
"""

import json
import numbers
import os
import re
import tempfile
import uuid
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._content import as_array, is_array, plain
from ._declarations import Option
from ._errors import Error
from ._functions import Functions
from ._generator import Generator, label_of
from ._levels import LentFile, Levels, file_of, is_data_frame, pack, table_file

# An option with one of these in its help names a source.
_SOURCE_VALUES = ("SOURCE", "REF")


class Request:
    def __init__(self) -> None:
        self.sources: list[str] = []
        self.options: list[tuple[str, str]] = []
        self.functions = Functions()
        self.buffers: list[bytes] = []
        self.names: set[str] = set()
        self.notes: list[str] = []
        # The names of the functions that a store cannot tell from their earlier selves.
        self.unversioned: list[str] = []
        # What the workers of functions start from. Each lasts as long as the report.
        self.folders: list[tempfile.TemporaryDirectory[str]] = []
        # The lent table of what some levels were asked for.
        self.asked: str | None = None
        self._files: dict[str, dict[str, Any]] = {}
        self._generators: list[dict[str, Any]] = []
        self._metrics: list[tuple[str, str]] = []

    def take_fields(self) -> dict[str, Any]:
        distance = self.functions.distance
        files, self._files = self._files, {}
        return {
            "sources": self.sources,
            "options": self.options,
            "files": files,
            "generators": self._generators,
            "metrics": self._metrics,
            "distance": distance and _name_of(distance),
        }

    def source_text(self, source: Any) -> str:
        if isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source):
            return str(os.fspath(source))
        if isinstance(source, Generator):
            return self._lend_generator(source)
        if callable(source):
            raise Error(f"`{_name_of(source)}` is a plain function; put `@pcgkit.generator` above it")
        return self._lend_levels(source if isinstance(source, Levels) else Levels(source))

    def add_option(self, option: Option, value: Any) -> None:
        if option.is_switch:
            if not isinstance(value, bool | np.bool_):
                raise Error(f"`{option.keyword}` must be True or False, not {value!r:.60}")
            texts = [_text(value)]
        elif option.name == "distance" and callable(value):
            self.functions.distance = value
            texts = [_name_of(value)]
        elif option.name == "legend":
            texts = [self._legend(value)]
        elif option.value_name in _SOURCE_VALUES:
            texts = [self.source_text(value)]
        else:
            texts = self._texts(option, value)
        self.options.extend((option.name, text) for text in (texts if option.is_list else [",".join(texts)]))

    def _texts(self, option: Option, value: Any) -> list[str]:
        if is_data_frame(value):
            return [self._lend(option.keyword, table_file(value))]
        if isinstance(value, Mapping):
            return [self._named_value(name, own) for name, own in value.items()]
        if callable(value):
            return [self._lend_metric(_name_of(value), value)]
        if _is_range(value) and "LOW..HIGH" in option.value_name:
            return [_text(value)]
        if isinstance(value, Iterable) and not isinstance(value, str):
            items = as_array(value).tolist() if is_array(value) else value
            return [text for item in items for text in self._texts(option, item)]
        return [_text(value)]

    def _named_value(self, name: str, value: Any) -> str:
        if callable(value) and not isinstance(value, Generator):
            return self._lend_metric(name, value)
        if value is None:
            return name
        is_content = isinstance(value, Levels | list) or is_array(value)
        return f"{name}={self.source_text(value) if is_content else _text(value)}"

    def _legend(self, legend: Any) -> str:
        if isinstance(legend, Mapping):
            return self._lend("legend", LentFile("json", json.dumps(_legend_document(legend))))
        return _text(legend)

    def _unused_name(self, wanted: str) -> str:
        wanted = re.sub(r"[^\w.+-]+", "_", wanted)
        name = wanted
        number = 1
        while name in self.names:
            number += 1
            name = f"{wanted}{number}"
        self.names.add(name)
        return f"<{name}>"

    def _lend(self, name: str, file: LentFile, runs: Any = None, steps: Any = None) -> str:
        path = f"{self._unused_name(name)}.{file.extension}"
        arrays = []
        for packed in map(pack, file.arrays):
            arrays.append({"shape": packed.shape, "element": packed.element, "buffer": len(self.buffers)})
            self.buffers.append(packed.buffer)
        self._files[path] = {"text": file.text, "arrays": arrays, "runs": _runs(runs), "steps": _steps(steps)}
        if file.note:
            self.notes.append(f"{path}: {file.note}")
        return path

    def _lend_levels(self, levels: Levels) -> str:
        content = levels._content
        options = {name: value for name, value in levels._options.items() if value is not None}
        if "legend" in options:
            options["legend"] = self._legend(options["legend"])
        has_labels = levels._run is not None or levels._step is not None
        is_path = isinstance(content, os.PathLike) or (isinstance(content, str) and "\n" not in content)
        if is_path and options.get("kind") != "text":
            if has_labels or levels._name is not None or levels._asked is not None:
                raise Error(
                    "`name`, `run`, `step` and `asked` of `pcgkit.levels` are for content in memory, not a path"
                )
            return _with_settings(str(content), options)

        file = file_of(content, options.get("kind"))
        if is_data_frame(content):
            if has_labels:
                raise Error("a DataFrame has its runs and steps in the columns `run` and `step`")
            return _with_settings("table:" + self._lend(levels._name or "table", file), options)
        if levels._asked is not None:
            self.asked = self._lend("asked", _table_of_requests(levels._asked))
        if "onehot" in options:
            file.options.clear()
        path = self._lend(levels._name or "levels", file, levels._run, levels._step)
        return _with_settings(path, {**file.options, **options})

    def _lend_generator(self, generator: Generator) -> str:
        options = generator._options
        name = self._unused_name(generator._name)
        legend = options.get("legend")
        greeting = {
            "pcgkit": 1,
            "version": self._version_of(generator._name, options.get("version")),
            "doc": (generator._function.__doc__ or "").strip().partition("\n")[0] or None,
            "params": generator._params,
            "legend": _legend_document(legend) if isinstance(legend, Mapping) else legend and _text(legend),
            "game": options.get("game"),
        }
        command = None
        if options.get("processes"):
            from ._worker import leave_for_workers

            self.folders.append(tempfile.TemporaryDirectory(prefix="pcgkit-"))
            command = leave_for_workers(generator, greeting, Path(self.folders[-1].name))
        self.functions.generators[name] = generator
        self._generators.append({"name": name, "greeting": greeting, "batch": options["batch"], "command": command})
        choices = generator._choices
        return _with_settings(
            name, {name: label_of(value) if name in choices else value for name, value in generator._settings.items()}
        )

    def _lend_metric(self, name: str, function: Callable[[Any], Any]) -> str:
        if name == "<lambda>":
            raise Error("a lambda has no name for its column; give it one, as in metric={'jumps': lambda level: ...}")
        if name not in self.functions.metrics:
            self.functions.metrics[name] = function
            self._metrics.append((name, self._version_of(name, getattr(function, "version", None))))
        elif self.functions.metrics[name] is not function:
            raise Error(f"two functions are called `{name}`; name them apart in a dict")
        return name

    def _version_of(self, name: str, version: Any) -> str:
        """A function may have been edited, or its model trained, since it last ran. Only the user can tell."""
        if version is not None:
            return str(version)
        self.unversioned.append(name)
        return uuid.uuid4().hex


def _name_of(function: Any) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__))


def _is_range(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(isinstance(end, numbers.Real) for end in value)


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if _is_range(value):
        return f"{value[0]}..{value[1]}"
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)


def _with_settings(source: str, settings: Mapping[str, Any]) -> str:
    texts = []
    for name, value in settings.items():
        text = ",".join(map(_text, value)) if isinstance(value, list) else _text(value)
        quote = "'" if '"' in text else '"'
        texts.append(f"{name}={quote}{text}{quote}" if re.search("[,'\" ]", text) else f"{name}={text}")
    return f"{source}:{','.join(texts)}" if texts else source


def _legend_document(legend: Mapping[Any, Any]) -> Any:
    """Takes a legend's whole file, or only its tiles. A lone tag needs no list."""
    whole = plain(legend if isinstance(legend.get("tiles"), Mapping) else {"tiles": legend})
    whole["tiles"] = {tile: [tags] if isinstance(tags, str) else tags for tile, tags in whole["tiles"].items()}
    return whole


def _runs(runs: Any) -> list[str]:
    return [] if runs is None else [str(run) for run in np.ravel(as_array(runs)).tolist()]


def _steps(steps: Any) -> list[float]:
    if steps is None:
        return []
    array = np.ravel(as_array(steps))
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise Error("`step` must be a number for each level, or one for all")
    return [float(step) for step in array]


def _table_of_requests(asked: Any) -> LentFile:
    import pandas

    try:
        frame = pandas.DataFrame({name: as_array(values) for name, values in asked.items()})
    except (AttributeError, ValueError) as error:
        raise Error("`asked` must be a dict with a value for each level under each parameter's name") from error
    return table_file(frame.rename_axis("id"))
