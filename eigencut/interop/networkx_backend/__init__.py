"""Eigencut as a networkx backend: `nx.betweenness_centrality(G, backend="eigencut")`.

networkx loads this module whenever it is imported, so nothing numeric is imported before the first call.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from inspect import signature
from numbers import Integral, Number
from operator import contains
from typing import Any

from eigencut.analysis.errors import EigencutError

_FUNCTIONS = {
    "paths": (
        "average_shortest_path_length",
        "betweenness_centrality",
        "closeness_centrality",
        "diameter",
        "edge_betweenness_centrality",
        "harmonic_centrality",
    ),
    "walks": (
        "eigenvector_centrality",
        "eigenvector_centrality_numpy",
        "katz_centrality",
        "katz_centrality_numpy",
        "pagerank",
    ),
    "neighborhoods": (
        "average_clustering",
        "clustering",
        "constraint",
        "core_number",
        "degree_assortativity_coefficient",
        "transitivity",
        "triangles",
    ),
    "cuts": (
        "algebraic_connectivity",
        "edge_connectivity",
        "fiedler_vector",
        "maximum_flow_value",
        "minimum_cut",
        "minimum_cut_value",
        "spectral_bisection",
        "stoer_wagner",
    ),
    "communities": ("leiden_communities", "louvain_communities", "modularity"),
}
MODULE_BY_FUNCTION = {name: module for module, names in _FUNCTIONS.items() for name in names}
_SMALL_GRAPH_EDGE_COUNT = 1000


def get_info() -> dict[str, Any]:
    return {
        "backend_name": "eigencut",
        "project": "Eigencut",
        "package": "eigencut",
        "short_summary": "Centrality, cuts and communities in compiled code.",
        "functions": {name: {} for name in MODULE_BY_FUNCTION},
    }


class Backend:
    """Has no graph type: each call converts the networkx graph, so that no cached copy can become stale."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in MODULE_BY_FUNCTION:
            raise AttributeError(name)
        return partial(_call_function, name)

    def convert_from_nx(self, graph: Any, **_: Any) -> Any:
        return graph

    def convert_to_nx(self, result: Any, **_: Any) -> Any:
        return result

    def can_run(self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
        """True, or the reason to decline. The function itself may still decline its options or weights."""
        graph = _get_graph(args, kwargs)
        if graph.is_multigraph():
            return "multigraphs are not supported"
        adjacency = graph._adj
        if name != "leiden_communities" and any(map(contains, adjacency.values(), adjacency, strict=True)):
            return "loops are not supported"
        return True

    def should_run(self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
        """Called only if the backend is selected by `backend_priority` rather than by `backend=`."""
        return _get_graph(args, kwargs).number_of_edges() > _SMALL_GRAPH_EDGE_COUNT or "the graph is small"


def _get_graph(args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    return args[0] if args else kwargs.get("G", kwargs.get("flowG"))


def _call_function(name: str, /, *args: Any, **kwargs: Any) -> Any:
    # networkx has just cached the "converted" graph, and would warn next time that it could be stale.
    with suppress(AttributeError, KeyError, TypeError):
        del _get_graph(args, kwargs).__networkx_cache__["backends"]["eigencut"]
    function = getattr(import_module(f".{MODULE_BY_FUNCTION[name]}", __name__), name)
    args = tuple(map(_drop_zero_imaginary_part, args))
    kwargs = {key: _drop_zero_imaginary_part(value) for key, value in kwargs.items()}
    _check_arguments(function, args, kwargs)
    try:
        return function(*args, **kwargs)
    except EigencutError as error:
        raise NotImplementedError(str(error)) from error


def _drop_zero_imaginary_part(value: Any) -> Any:
    """networkx's docs derive Katz's `alpha` from `adjacency_spectrum`, whose values have a complex type."""
    return value.real if isinstance(value, complex) and not value.imag else value


def _check_arguments(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
    """Decline a parameter that `function` lacks, or a number that the kernels cannot represent.

    An unknown parameter is declined even at its default, because a new default can change the definition.
    """
    try:
        arguments = signature(function).bind(*args, **kwargs).arguments
    except TypeError as error:
        raise NotImplementedError(f"Eigencut's {function.__name__}() {error}.") from error
    for name, value in arguments.items():
        if isinstance(value, Number) and not isinstance(value, Integral | float):
            raise NotImplementedError(f"Eigencut does not support {name}={value!r}.")


backend = Backend()
