"""Declarations of methods and parameters, which generate the controls, links, commands and scripts."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain
from typing import Any, Literal

from .errors import EigencutError

_BOOLEAN_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KIND_PHRASES = {
    "int": "an integer",
    "float": "a number",
    "text": "a string",
    "node": "a node id",
    "column": "a column name",
    "condition": 'a condition such as {"min": 1, "max": 5} or {"in": ["a", "b"]}',
    "mapping": "a mapping of names to values",
}


@dataclass(frozen=True)
class Parameter:
    """A `default` of None means that the value is inferred from the graph."""

    name: str
    title: str
    kind: Literal["choice", "int", "float", "bool", "text", "node", "column", "condition", "mapping"]
    default: Any = None
    help: str = ""
    choices: tuple[str, ...] = ()
    low: float = -math.inf
    high: float = math.inf
    advanced: bool = False  # shown under "More options"
    keeps_nodes: bool = False  # changing it leaves the graph's nodes as they are
    is_list: bool = False  # comma-separated text, or a Python list
    scope: Literal["", "text", "columns"] = ""  # for an import option that applies to the edge file alone

    @property
    def usage(self) -> str:
        """The valid values, as a phrase for error messages."""
        if self.kind in ("choice", "bool"):
            return "one of " + ", ".join(self.choices or ("true", "false"))
        low = f" from {self.low:,.10g}" if math.isfinite(self.low) else ""
        high = f" up to {self.high:,.10g}" if math.isfinite(self.high) else ""
        return f"{_KIND_PHRASES[self.kind]}{low}{high}"

    def parse(self, value: Any) -> Any:
        """Validate a Python value, or its string form from a link or a command."""
        if value is None:
            return self.default
        if self.kind in ("int", "float"):
            return self._parse_number(value)
        if self.kind not in ("choice", "bool"):
            return str(value)
        word = str(value).strip().lower()
        if self.kind == "bool" and word in _BOOLEAN_WORDS:
            return _BOOLEAN_WORDS[word]
        if word in self.choices:
            return word
        raise self._make_error(value)

    def _parse_number(self, value: Any) -> float:
        try:
            parsed = float(value)
        except TypeError, ValueError, OverflowError:
            parsed = math.nan
        is_in_range = math.isfinite(parsed) and self.low <= parsed <= self.high
        if is_in_range and (self.kind == "float" or parsed.is_integer()):
            return int(parsed) if self.kind == "int" else parsed
        raise self._make_error(value)

    def _make_error(self, value: Any) -> EigencutError:
        return EigencutError(f"{self.name} cannot be “{value}”: it must be {self.usage}.")


def parse_arguments(
    parameters: tuple[Parameter, ...], arguments: Mapping[str, Any], owner: str
) -> dict[str, Any]:
    """Each parameter's validated value or default. An unknown name in `arguments` raises."""
    names = [parameter.name for parameter in parameters]
    for name, value in arguments.items():
        if name not in names and value is not None:
            hint = f"It takes {', '.join(names)}." if names else "It takes none."
            if matches := get_close_matches(name, names, 1):
                hint = f"Did you mean {matches[0]}?"
            raise EigencutError(f"{owner} has no parameter “{name}”. {hint}")
    return {parameter.name: parameter.parse(arguments.get(parameter.name)) for parameter in parameters}


@dataclass(frozen=True)
class Method[R]:
    """A function and its documentation. `formula` is plain Unicode text."""

    name: str
    title: str
    formula: str
    meaning: str
    function: Callable[..., R]
    parameters: tuple[Parameter, ...] = ()
    citations: tuple[str, ...] = ()

    def parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return parse_arguments(self.parameters, arguments, self.name)


class Family[R]:
    """The methods that one parameter chooses among, such as the measures.

    The first is the default, unless the choice is `automatic`: inferred from the graph.
    """

    def __init__(self, name: str, title: str, *methods: Method[R], automatic: bool = False) -> None:
        self._methods = {method.name: method for method in methods}
        default = None if automatic else methods[0].name
        self.selector = Parameter(name, title, "choice", default, choices=tuple(self._methods))

    def __getitem__(self, name: str | None) -> Method[R]:
        return self._methods[self.selector.parse(name) or self.selector.choices[0]]

    def __iter__(self) -> Iterator[Method[R]]:
        return iter(self._methods.values())

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The selector, and every parameter of any method."""
        return (self.selector, *dict.fromkeys(chain.from_iterable(method.parameters for method in self)))


@dataclass(frozen=True)
class Analysis:
    """A public function of a graph, whose `family` holds the methods that it chooses among."""

    function: Callable[..., Any]
    family: Family[Any] | None = None
    extra_parameters: tuple[Parameter, ...] = ()  # those that `family` does not declare
    citations: tuple[str, ...] = ()  # for all its methods
    # In an exported script
    variable: str = "result"
    print_template: str = "{0}"
    # In the command
    table: Callable[..., Any] | None = None  # from the result to a DataFrame
    switches: tuple[Parameter, ...] = ()  # passed to `table`
    positional: str | None = None  # an optional positional argument after the graph
    summarize: Callable[[Any], str] | None = None  # a summary to print beside `table`
    examples: tuple[str, ...] = ()
    # In the warm-up, for the methods that take them
    warmup_arguments: Mapping[str, Any] = field(default_factory=dict)

    def get_method(self, arguments: Mapping[str, Any]) -> Method[Any] | None:
        return self.family[arguments.get(self.family.selector.name)] if self.family else None

    def iter_warmup_arguments(self) -> Iterator[dict[str, Any]]:
        """The arguments of one fast call of each method."""
        if not self.family:
            yield dict(self.warmup_arguments)
            return
        for method in self.family:
            names = {parameter.name for parameter in (*self.extra_parameters, *method.parameters)}
            arguments = {name: value for name, value in self.warmup_arguments.items() if name in names}
            yield {self.family.selector.name: method.name, **arguments}


SEED = Parameter("seed", "Seed", "int", 0, "Starts the random numbers.", low=0, high=2**31 - 1, advanced=True)
