"""Writes pcgkit/__init__.pyi for the commands of the installed package: `python -I python/stubs.py`."""

import textwrap
from pathlib import Path

from pcgkit._commands import shown_options
from pcgkit._declarations import COMMANDS, Command, Option

PATH = Path(__file__).parent / "pcgkit" / "__init__.pyi"
HEAD = """# python/stubs.py writes this file.
# fmt: off
# ruff: noqa: E501

from typing import Any

from ._errors import AnalysisWarning as AnalysisWarning
from ._errors import Error as Error
from ._generator import Generator as Generator
from ._generator import batched as batched
from ._generator import generator as generator
from ._levels import Levels as Levels
from ._levels import levels as levels
from ._report import Figure as Figure
from ._report import Report as Report

__version__: str
"""
TYPES = {"N": "int", "SECONDS": "float | str", "SHARE": "float", "PT": "float", "CONDITION": "str"}


def parameter(option: Option) -> str:
    if option.is_switch:
        return f"{option.keyword}: bool = False"
    if option.value_name in TYPES and not option.is_list:
        return f"{option.keyword}: {TYPES[option.value_name]} | None = None"
    return f"{option.keyword}: Any = None"


def function(command: Command) -> str:
    parameters = [
        f"{option.keyword}: Any{'' if option.is_required else ' = None'}"
        for option in command.positionals
        if not option.is_list
    ]
    if parameters:
        parameters.append("/")
    parameters.append(next((f"*{option.keyword}: Any" for option in command.positionals if option.is_list), "*"))
    parameters += map(parameter, shown_options(command))
    name = command.name.rpartition(" ")[2]
    return f'def {name}({", ".join(parameters)}) -> Report:\n    """{command.about}."""\n'


def stub() -> str:
    parts = [HEAD]
    groups = set()
    for command in COMMANDS:
        group = command.name.rpartition(" ")[0]
        if group and group not in groups:
            groups.add(group)
            parts.append(f"class {group}:")
        parts.append(textwrap.indent("@staticmethod\n" + function(command), "    ") if group else function(command))
    return "\n".join(parts)


if __name__ == "__main__":
    PATH.write_text(stub())
