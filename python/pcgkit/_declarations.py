"""The commands and their options, as the native part declares them."""

import json
import keyword
from dataclasses import dataclass

from . import _native


@dataclass(frozen=True)
class Option:
    name: str
    value_name: str
    help: str
    default: str
    is_switch: bool
    is_list: bool
    is_required: bool
    is_hidden: bool

    @property
    def keyword(self) -> str:
        return keyword_for(self.name)


@dataclass(frozen=True)
class Command:
    name: str
    about: str
    positionals: list[Option]
    options: list[Option]


def keyword_for(flag: str) -> str:
    word = flag.replace("-", "_")
    return word + "_" if keyword.iskeyword(word) else word


def _run_option(name: str, value_name: str, text: str) -> Option:
    return Option(name, value_name, text, "", not value_name, is_list=False, is_required=False, is_hidden=False)


# These hold for the whole run, and change no result.
RUN_OPTIONS = [
    _run_option("threads", "N", "Threads to use [default: one per core]"),
    _run_option("store", "DIR", "Keep finished samples in this folder, and use those that it holds"),
    _run_option("quiet", "", "Print no notes and no progress; warnings remain"),
]

COMMANDS = [
    Command(
        command["name"],
        command["about"],
        [Option(**option) for option in command["positionals"]],
        [Option(**option) for option in command["options"]],
    )
    for command in json.loads(_native.commands())
]
