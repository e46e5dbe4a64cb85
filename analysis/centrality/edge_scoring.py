"""Runs a measure of edges on a graph."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from ..coercion import accept_any_source
from ..errors import EigencutError
from ..graph import Floats, Graph, Ints
from ..result import Result
from .explanation import Explanation, build_explanation
from .kernels.path_graph import split_mixed_edges
from .measures import EDGE_MEASURES
from .scoring import parse_settings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EdgeCentrality(Result):
    """`values` by (source, target). The other fields are those of a `Centrality`.

    The values follow `graph.edges`, except that an undirected edge among arcs is scored as two arcs.
    """

    values: pd.Series
    formula: str
    networkx: str
    samples: int | None = None
    error: float | None = None

    def __repr__(self) -> str:
        return f"<EdgeCentrality {self.method!r} of {self.graph!r}>"

    @property
    def title(self) -> str:
        return EDGE_MEASURES[self.method].title + " (estimate)" * bool(self.samples)

    @property
    def endpoints(self) -> tuple[Ints, Ints]:
        """The node indices of each value's source and target."""
        source, target = cast(pd.MultiIndex, self.values.index).codes
        return np.asarray(source), np.asarray(target)

    @property
    def by_edge(self) -> Floats:
        """One value for each of `graph.edges`: the sum over its arcs."""
        source, target, _, two_way = self.graph.edges
        if not (self.graph.directed and two_way.any()):
            return self.values.to_numpy()
        arcs = self.graph.adjacency
        arcs.data = self.values.to_numpy()
        return arcs[source, target] + two_way * arcs[target, source]

    def _build_table(self) -> pd.DataFrame:
        return self.values.sort_values(ascending=False, kind="stable").to_frame()


@accept_any_source
def edge_centrality(
    graph: Graph, measure: str = "betweenness", *, scheduler: str | None = None, **parameters: Any
) -> EdgeCentrality:
    """Score every edge: exactly, unless `samples` asks for an estimate.

    >>> import eigencut as ec
    >>> round(float(ec.edge_centrality(ec.load("karate"), "betweenness").values["0", "31"]), 6)
    0.12726
    """
    method = EDGE_MEASURES[measure]
    settings = parse_settings(graph, method, parameters)
    scores = method.function(graph, **settings, scheduler=scheduler)
    levels: Any = [graph.nodes, graph.nodes]
    codes: Any = split_mixed_edges(graph).edges[:2]
    index = pd.MultiIndex(levels, codes, names=["source", "target"], verify_integrity=False)
    return EdgeCentrality(
        graph=graph,
        method=method.name,
        parameters=settings,
        notes=scores.notes,
        values=pd.Series(scores.values, index, name=method.name),
        formula=scores.formula or method.formula,
        networkx=scores.networkx,
        samples=None if scores.error is None else settings["samples"],
        error=scores.error,
    )


@accept_any_source
def explain_edge(
    graph: Graph, measure: str, source: object, target: object, **parameters: Any
) -> Explanation:
    """Explain the score of the edge between two nodes, given the same parameters as `edge_centrality`.

    >>> import eigencut as ec
    >>> ec.explain_edge(ec.load("six"), "betweenness", "3", "4", scale="raw").total
    4.5
    """
    method = EDGE_MEASURES[measure]
    settings = parse_settings(graph, method, parameters)
    tail, head = graph.position(source), graph.position(target)
    tails, heads, _, two_way = split_mixed_edges(graph).edges
    matches = np.flatnonzero((tails == tail) & (heads == head) | two_way & (tails == head) & (heads == tail))
    if not len(matches):
        raise EigencutError(
            f"No edge leads from “{graph.label(tail)}” to “{graph.label(head)}”. Choose two linked nodes."
        )
    return build_explanation(graph, method, int(matches[0]), tail, settings)
