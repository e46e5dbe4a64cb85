"""Lets the public functions take any source of a graph."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from .graph import Graph


def accept_any_source[**P, T](
    function: Callable[Concatenate[Graph, P], T],
) -> Callable[Concatenate[Any, P], T]:
    """Decorate a function so that its first argument may be anything that `load` takes."""

    @wraps(function)
    def load_and_call(graph: Any, *arguments: P.args, **keywords: P.kwargs) -> T:
        if not isinstance(graph, Graph):
            from .loading import load  # deferred, since a worker that runs a method needs no reader

            graph = load(graph)
        return function(graph, *arguments, **keywords)

    return load_and_call
