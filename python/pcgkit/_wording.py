"""The native part's messages, with keywords in place of flags and calls in place of command lines."""

import re
import shlex
from collections.abc import Iterator

from ._declarations import COMMANDS, RUN_OPTIONS, Option, keyword_for

_OPTIONS = {option.name: option for command in COMMANDS for option in command.options + RUN_OPTIONS}
_COMMAND_WORDS = "|".join(command.name for command in COMMANDS)
_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"

_QUOTED_COMMAND = re.compile(rf"`(?:pcgkit ((?:{_COMMAND_WORDS})\b[^`]*)|((?:{_COMMAND_WORDS}) --[^`]*))`")
_COMMAND_LINE = re.compile(rf"(?<![`\w])pcgkit ((?:{_COMMAND_WORDS}) \S+ --.*?)(?= {{2}}|$)", re.MULTILINE)
_SET_FUNCTION = re.compile(r"'(<(\w+)>:[^']*)'")
_USAGE = re.compile(r"'?(--[a-z-]+) <[^>]+>'?")
_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*)(?: ('[^']*'|[^\s`;]*[^\s`;,.:)]))?(`)?")
_CORPUS_OPTION = re.compile(r"`:([a-z]+)=([^`]+)`")
_LENT_NAME = re.compile(r"(?:table:)?<([^<>\s]+)>(?:\.(?:npy|jsonl|json|csv))?")


def in_python_terms(text: str, lent_names: frozenset[str] = frozenset()) -> str:
    """`lent_names` are those of the objects that the run was given."""
    text = _QUOTED_COMMAND.sub(lambda found: f"`{_call(found[1] or found[2])}`", text)
    text = _COMMAND_LINE.sub(lambda found: _call(found[1]), text)
    text = _SET_FUNCTION.sub(lambda found: _source(found[1]) if found[2] in lent_names else found[0], text)
    text = _FLAG.sub(_keyword, _USAGE.sub(r"\1", text))
    if _has_lent_name(text, lent_names):
        text = _CORPUS_OPTION.sub(lambda found: f"`pcgkit.levels(..., {found[1]}={_literal(found[2])})`", text)
    return _LENT_NAME.sub(lambda found: found[1] if found[1] in lent_names else found[0], text)


def _has_lent_name(text: str, lent_names: frozenset[str]) -> bool:
    return any(name in lent_names for name in _LENT_NAME.findall(text))


def _literal(value: str) -> str:
    is_placeholder = value.isupper() and value.isalpha()
    return value if is_placeholder or re.fullmatch(_NUMBER, value) else repr(value)


def _keyword(found: re.Match[str]) -> str:
    flag, word, backtick = found[1], found[2], found[3] or ""
    option = _OPTIONS.get(flag)
    if option is None:
        return found[0]
    rest = f" {word}{backtick}" if word else backtick
    if option.is_switch:
        return f"{option.keyword}=True{rest}"
    # The next word may be the flag's value, or the sentence going on.
    if word and (backtick or not word.isalpha() or word.isupper()) and word[0] not in "(-":
        return f"{option.keyword}={_literal(word.strip(chr(39)))}{backtick}"
    return f"{option.keyword}={rest}"


def _call(line: str) -> str:
    try:
        words = shlex.split(line)
    except ValueError:
        return f"pcgkit {line}"
    command = max((command for command in COMMANDS if line.startswith(command.name)), key=lambda own: len(own.name))
    function = "pcgkit." + command.name.replace(" ", ".")
    if "--help" in words:
        return f"help({function})"
    options = {option.name: option for option in command.options + RUN_OPTIONS}
    sources: list[str] = []
    values: dict[str, list[str]] = {}
    rest = iter(words[len(command.name.split()) :])
    for word in rest:
        if word.startswith("--"):
            values.setdefault(keyword_for(word[2:]), []).append(_value(options.get(word[2:]), rest))
        else:
            sources.append(_source(word))
    keywords = [f"{name}={own[0] if len(own) == 1 else '[' + ', '.join(own) + ']'}" for name, own in values.items()]
    return f"{function}({', '.join(sources + keywords)})"


def _value(option: Option | None, rest: Iterator[str]) -> str:
    return "True" if option and option.is_switch else _literal(next(rest, "..."))


def _source(word: str) -> str:
    """A function is named as the user's code has it."""
    found = re.fullmatch(r"<(\w+)>(?::(.*))?", word)
    if found is None:
        return _literal(word)
    if found[2] is None:
        return found[1]
    settings = (setting.partition("=") for setting in found[2].split(","))
    return f"{found[1]}.at({', '.join(f'{name}={_literal(value)}' for name, _, value in settings)})"
