"""A function for each command that the native part declares."""

import difflib
import inspect
import numbers
import os
import textwrap
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ._declarations import COMMANDS, RUN_OPTIONS, Command, Option
from ._errors import AnalysisWarning, Error
from ._report import Report
from ._request import Request
from ._session import Session
from ._wording import in_python_terms

# What stands in for the flags that only the command line has.
_ELSEWHERE = {
    "out": "`report.save(folder)` writes the files",
    "format": "`report.save(folder, format)` writes the files",
    "json": "`report.result` has the JSON",
    "strict": "`warnings.simplefilter('error', pcgkit.AnalysisWarning)` makes errors of warnings",
    "shard": "shards are for the command line",
}


def functions() -> dict[str, Any]:
    """A command of two words, such as `adjectives train`, is `adjectives.train`."""
    made: dict[str, Any] = {}
    for command in COMMANDS:
        group, _, word = command.name.rpartition(" ")
        if group:
            setattr(made.setdefault(group, SimpleNamespace()), word, _function_for(command))
        else:
            made[word] = _function_for(command)
    return made


def shown_options(command: Command) -> list[Option]:
    return [option for option in command.options + RUN_OPTIONS if not option.is_hidden]


def docstring(command: Command) -> str:
    lines = [f"{command.about}.", "", "Args:"]
    for option in command.positionals + shown_options(command):
        default = f" [default: {option.default}]" if option.default and not option.is_switch else ""
        text = f"{option.keyword}: {in_python_terms(option.help)}{default}"
        lines += textwrap.wrap(text, 110, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return "\n".join(lines)


def signature(command: Command) -> inspect.Signature:
    kinds = inspect.Parameter
    parameters = []
    for option in command.positionals:
        default = kinds.empty if option.is_required or option.is_list else None
        parameters.append(
            kinds(option.keyword, kinds.VAR_POSITIONAL if option.is_list else kinds.POSITIONAL_ONLY, default=default)
        )
    for option in shown_options(command):
        parameters.append(kinds(option.keyword, kinds.KEYWORD_ONLY, default=False if option.is_switch else None))
    return inspect.Signature(parameters)


def _function_for(command: Command) -> Callable[..., Report]:
    def function(*sources: Any, **keywords: Any) -> Report:
        report = _run(command, sources, keywords)
        for warning in report.warnings:
            warnings.warn(warning, AnalysisWarning, stacklevel=2)
        return report

    function.__name__ = command.name.rpartition(" ")[2]
    function.__qualname__ = command.name.replace(" ", ".")
    function.__module__ = "pcgkit"
    function.__doc__ = docstring(command)
    function.__dict__["__signature__"] = signature(command)
    return function


def _run(command: Command, sources: tuple[Any, ...], keywords: dict[str, Any]) -> Report:
    keywords = {name: value for name, value in keywords.items() if value is not None}
    threads = keywords.pop("threads", None)
    store = keywords.pop("store", None)
    is_quiet = bool(keywords.pop("quiet", False))
    if threads is not None and not (isinstance(threads, numbers.Integral) and 1 <= int(threads) <= 1024):
        raise Error(f"`threads` must be a whole number from 1 to 1024, not {threads!r}")
    request = _request_for(command, sources, keywords)

    session = Session(request, is_quiet)
    for note in request.notes:
        session.note(note)
    run = {"command": command.name, "threads": threads and int(threads), "store": store and os.fspath(store)}
    outline = session.do({"run": {**run, **request.take_fields()}}, request.buffers).parsed()
    request.buffers = []
    if session.tracebacks():
        session.note("`report.tracebacks` has the tracebacks of the exceptions in your functions")
    outline["warnings"] += _warnings_on_functions(request, "timeout" in keywords, store is not None)
    return Report(session, outline, [])


def _request_for(command: Command, sources: tuple[Any, ...], keywords: dict[str, Any]) -> Request:
    request = Request()
    request.sources = [request.source_text(source) for source in sources]
    options = {option.keyword: option for option in command.options}
    for name, value in keywords.items():
        if name not in options:
            raise Error(f"`{command.name}` has no option `{name}`; {_advice(command, name)}")
        request.add_option(options[name], value)
    if request.asked and "asked" in options and "asked" not in keywords:
        request.add_option(options["asked"], request.asked)
    return request


def _advice(command: Command, name: str) -> str:
    if name in _ELSEWHERE:
        return _ELSEWHERE[name]
    if any(option.keyword == name for option in command.positionals):
        return "give it by its position"
    for near in difflib.get_close_matches(name, [option.keyword for option in shown_options(command)], 1):
        return f"did you mean `{near}`?"
    return f"`help(pcgkit.{command.name.replace(' ', '.')})` shows all"


def _warnings_on_functions(request: Request, has_timeout: bool, has_store: bool) -> list[str]:
    found = []
    for generator in request.functions.generators.values():
        if has_timeout and not generator._options.get("processes"):
            name = generator._name
            found.append(f"timeout= does not hold for {name}, which runs here; `{name}.using(processes=True)` obeys it")
    if has_store and request.unversioned:
        found.append(
            f"no later run will use the stored samples, since {', '.join(request.unversioned)} may have changed by "
            "then; give a generator `.using(version=...)`, and a metric's function the attribute `version`"
        )
    return found
