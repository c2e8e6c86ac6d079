"""What a command gives."""

import base64
import html
import os
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._content import content_of
from ._errors import Error
from ._session import Output, Session

if TYPE_CHECKING:
    import pandas


class Report:
    """A command's finding, tables, JSON and figures. Nothing is written until `save`.

    A table or a figure is named by what follows `COMMAND-` in the name of its file, so the main ones are named `""`.
    """

    __module__ = "pcgkit"

    def __init__(self, session: Session, outline: dict[str, Any], section: list[str]) -> None:
        self._session = session
        self._outline = outline
        self._section = section

    @property
    def summary(self) -> str:
        """What the command line prints: a small table, and the finding in a sentence."""
        return self._session.worded(self._outline["summary"])

    @property
    def warnings(self) -> list[str]:
        """Reasons to doubt the result."""
        return [self._session.worded(warning) for warning in self._outline["warnings"]]

    @property
    def notes(self) -> list[str]:
        """What was assumed or noticed on the way, such as which legend was taken."""
        return list(self._session.notes)

    @property
    def passed(self) -> bool:
        """False if a check failed or a target was missed."""
        return bool(self._outline["passed"])

    @property
    def tracebacks(self) -> dict[str, str]:
        """The traceback of each exception in your functions, by the message of its failed samples."""
        return self._session.tracebacks()

    @cached_property
    def result(self) -> Any:
        """The `result` of the command's JSON file."""
        return self._part("json").parsed()["result"]

    @cached_property
    def table(self) -> "pandas.DataFrame":
        """The command's main CSV file."""
        return self._table("")

    @cached_property
    def tables(self) -> "dict[str, pandas.DataFrame]":
        """All its CSV files, by name."""
        return {name: self._table(name) if name else self.table for name in self._outline["tables"]}

    @property
    def figure(self) -> "Figure":
        """The main figure."""
        if "" not in self._outline["figures"]:
            others = ", ".join(map(repr, self.figures))
            raise Error("this report has no main figure" + (f"; `figures` has {others}" if others else ""))
        return self.figures[""]

    @property
    def figures(self) -> "dict[str, Figure]":
        """All its figures, by name."""
        return {name: Figure(self, name) for name in self._outline["figures"]}

    @cached_property
    def files(self) -> dict[str, bytes]:
        """What else `save` writes, such as a table in LaTeX, by the names of the files."""
        output = self._part("files")
        return dict(zip(output.parsed(), output.buffers, strict=True))

    @cached_property
    def sections(self) -> "dict[str, Report]":
        """The analyses of a study, by the names of their folders."""
        inner = self._outline["sections"].items()
        return {name: Report(self._session, outline, [*self._section, name]) for name, outline in inner}

    def content(self, row: Any, source: int | None = None) -> Any:
        """The level behind a row: an array, a NetworkX graph or a text. A generator makes it again.

        Args:
            row: A row of any of the tables, or its label in `table`.
            source: The place of its source from 0, if there are several and the row does not name one.
        """
        if isinstance(row, int | np.integer):
            if row not in self.table.index:
                raise Error(f"the table has no row {row}; it has {len(self.table)} rows")
            row = {column: self.table.at[row, column] for column in self.table.columns}
        elif hasattr(row, "_asdict"):
            raise Error("`itertuples` renames columns; give the row's `Index`, or take rows from `iterrows`")
        elif hasattr(row, "columns"):
            if len(row) != 1:
                raise Error(f"`content` takes one row, not {len(row)}")
            row = row.iloc[0]
        return content_of(self._part({"content": {"cells": _cells_of(row), "source": source}}).parsed())

    def save(self, folder: str | os.PathLike[str], format: str | Sequence[str] = ("csv", "json", "png")) -> list[Path]:
        """Writes what the command line would with `--out` and `--format`, and returns the paths.

        The formats are csv, json, png, svg, pdf and html.
        """
        formats = format.split(",") if isinstance(format, str) else list(format)
        return [Path(path) for path in self._part({"save": {"folder": os.fspath(folder), "formats": formats}}).parsed()]

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        parts = [_html_of(block, self._session) for block in self._outline["blocks"]]
        if not parts:
            parts.append(f"<pre>{html.escape(self.summary)}</pre>")
        if "" in self._outline["tables"]:
            table = self.table.to_html(max_rows=10, border=0, na_rep="")
            parts.append(f"<details><summary>table: {len(self.table)} rows</summary>{table}</details>")
        for figure in list(self.figures.values())[:1]:
            png = base64.b64encode(figure.bytes()).decode()
            parts.append(f'<img alt="figure" style="max-width: min(100%, 760px)" src="data:image/png;base64,{png}">')
        return "\n".join(parts)

    def _part(self, part: Any) -> Output:
        return self._session.do({"part": {"section": self._section, "part": part}})

    def _table(self, name: str) -> "pandas.DataFrame":
        import pandas

        output = self._part({"table": name})
        buffers = iter(output.buffers)
        columns = {}
        for column in output.parsed():
            is_numeric = "type" in column
            columns[column["name"]] = np.frombuffer(next(buffers), column["type"]) if is_numeric else column["values"]
        return pandas.DataFrame(columns)


class Figure:
    """One of a report's figures. It is drawn when it is asked for."""

    __module__ = "pcgkit"

    def __init__(self, report: Report, name: str) -> None:
        self._report = report
        self._name = name

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it in the format that the path's extension names: .png, .svg or .pdf."""
        Path(path).write_bytes(self.bytes(Path(path).suffix.lstrip(".").lower()))

    def _repr_png_(self) -> bytes:
        return self.bytes()

    def bytes(self, format: str = "png") -> bytes:
        """Its file in png, svg or pdf."""
        return self._report._part({"figure": {"name": self._name, "format": format}}).buffers[0]


def _cells_of(row: Mapping[str, Any]) -> dict[str, str]:
    """As its CSV file has them. pandas may have made floats of whole numbers."""
    cells = {}
    for column, value in row.items():
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool | np.bool_):
            value = str(value).lower()
        if value is not None and value == value:
            cells[str(column)] = str(value)
    return cells


def _html_of(block: str | list[list[str]], session: Session) -> str:
    """A paragraph, or a table whose first row is its header."""
    if isinstance(block, str):
        text = html.escape(session.worded(block))
        if block.startswith(" "):
            return f"<pre>{text}</pre>"
        return "<p>" + re.sub("`([^`]*)`", r"<code>\1</code>", text) + "</p>"
    lines = []
    for number, row in enumerate(block):
        tag = "td" if number else "th"
        lines.append("".join(f"<{tag}>{html.escape(session.worded(cell))}</{tag}>" for cell in row))
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
