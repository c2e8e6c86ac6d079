"""A user's function as a generator."""

import copy
import functools
import inspect
import numbers
from collections.abc import Callable, Mapping
from typing import Any, overload

from ._content import KINDS, plain
from ._errors import Error

_DEFAULT_BATCH = 256


class Generator:
    """A function with the ranges of its parameters. It can still be called as the function could."""

    __module__ = "pcgkit"

    def __init__(self, function: Callable[..., Any], params: Mapping[str, Any], is_batched: bool) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self._name: str = getattr(function, "__name__", "generator").strip("<>")
        self._is_batched = is_batched
        # The objects of each parameter that is a choice, by what reports call them.
        self._choices: dict[str, dict[str, Any]] = {}
        self._params = [self._declare(name, values) for name, values in params.items()]
        self._settings: dict[str, Any] = {}
        self._options: dict[str, Any] = {"batch": _DEFAULT_BATCH if is_batched else 1}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **{**self._settings, **kwargs})

    def at(self, **settings: Any) -> "Generator":
        """The generator with some parameters set, as `cave:fill=0.4` is on the command line."""
        changed = copy.copy(self)
        changed._settings = {**self._settings, **settings}
        return changed

    def using(
        self,
        *,
        processes: bool | None = None,
        kind: str | None = None,
        onehot: int | None = None,
        legend: Any = None,
        game: str | None = None,
        batch: int | None = None,
        version: str | None = None,
    ) -> "Generator":
        """The generator with other ways of running it and of reading what it returns.

        Args:
            processes: Run it in a process for each thread. It then uses more cores, and a hang times out.
            kind: `grid`, `heights` or `voxels`, where its arrays leave doubt; `grid` also reads a string as rows.
            onehot: The axis of one level's array that has a channel for each tile. The greatest channel counts.
            legend: What its tiles mean: a dict from tiles to tags, a preset or a file.
            game: The game by which its levels are judged.
            batch: The most seeds that a batched function gets in one call.
            version: Lets `store=` use the samples of earlier runs. Change it whenever the output changes.
        """
        if kind is not None and kind not in KINDS:
            raise Error(f"unknown kind `{kind}`; the kinds are {', '.join(KINDS)}")
        if batch is not None and (batch < 1 or not self._is_batched):
            raise Error("`batch` is a number of at least 1, for a function under `@pcgkit.batched`")
        given = dict(processes=processes, kind=kind, onehot=onehot, legend=legend, game=game, batch=batch)
        given["version"] = version
        changed = copy.copy(self)
        changed._options = {**self._options, **{name: value for name, value in given.items() if value is not None}}
        return changed

    def _declare(self, name: str, values: Any) -> dict[str, Any]:
        """The parameter as a worker's greeting has it."""
        default = self._default_of(name)
        fields: dict[str, Any]
        if isinstance(values, Mapping):
            fields = plain(values)
        elif values is bool or (isinstance(values, list) and sorted(map(repr, values)) == ["False", "True"]):
            fields = {"type": "bool"}
        elif isinstance(values, list | range):
            self._choices[name] = {label_of(value): value for value in values}
            fields = {"type": "choice", "values": [label_of(value) for value in values]}
            default = None if default is None else label_of(default)
        elif isinstance(values, tuple) and len(values) == 2 and all(isinstance(end, numbers.Real) for end in values):
            are_whole = all(isinstance(value, numbers.Integral | None) for value in (*values, default))
            fields = {"type": "int" if are_whole else "float", "min": plain(values[0]), "max": plain(values[1])}
        else:
            raise Error(f"`{name}` of {self._name} must be a range such as (0.0, 1.0), a list of choices, or `bool`")
        return {"name": name, "default": plain(default), **fields}

    def _default_of(self, name: str) -> Any:
        parameters = inspect.signature(self._function).parameters
        if name in parameters:
            default = parameters[name].default
            return None if default is inspect.Parameter.empty else default
        if any(parameter.kind is inspect.Parameter.VAR_KEYWORD for parameter in parameters.values()):
            return None
        raise Error(f"{self._name} has no parameter `{name}`")


def label_of(choice: Any) -> str:
    """What reports call a choice, which may be a member of an enum or a function."""
    return str(getattr(choice, "name", None) or getattr(choice, "__name__", choice))


@overload
def generator(function: Callable[..., Any], /, **params: Any) -> Generator: ...
@overload
def generator(**params: Any) -> Callable[[Callable[..., Any]], Generator]: ...
def generator(function: Callable[..., Any] | None = None, /, **params: Any) -> Any:
    """Makes a generator of a function that takes a seed first, and returns one piece of content.

    That is an array, rows of text, a NetworkX graph, a text, or a dict as in a worker's reply. Each keyword names a
    parameter of the function, and gives its range as a tuple, its choices as a list, or `bool`:

        @pcgkit.generator(fill=(0.0, 1.0), steps=(0, 8), style=["cave", "keep"])
        def cave(seed, fill=0.45, steps=4, style="cave"): ...
    """
    decorate = functools.partial(Generator, params=params, is_batched=False)
    return decorate if function is None else decorate(function)


@overload
def batched(function: Callable[..., Any], /, **params: Any) -> Generator: ...
@overload
def batched(**params: Any) -> Callable[[Callable[..., Any]], Generator]: ...
def batched(function: Callable[..., Any] | None = None, /, **params: Any) -> Any:
    """As `generator`, for a function that takes a list of seeds and returns a piece of content for each.

    Each piece must depend on its own seed alone, and not on the others in the list.
    """
    decorate = functools.partial(Generator, params=params, is_batched=True)
    return decorate if function is None else decorate(function)
