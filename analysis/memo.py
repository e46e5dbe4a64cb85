"""Intermediate results, such as a decomposition, that the methods of one graph share."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from .graph import Graph, MemoKey


def memoize_on_graph[**P, T](
    function: Callable[Concatenate[Graph, P], T],
) -> Callable[Concatenate[Graph, P], T]:
    """Cache `function(graph, *arguments)` in `graph.memo`, for as long as the graph lives.

    Keyword arguments are not part of the key, so they must not affect the result: a scheduler is one.
    Declare them keyword-only, and the others positional-only.
    """
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def get_or_compute(graph: Graph, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        key = MemoKey(name, arguments)
        if key not in graph.memo:
            graph.memo[key] = function(graph, *arguments, **keywords)
        return graph.memo[key]

    return get_or_compute
