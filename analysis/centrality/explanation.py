"""The derivation of one node's score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..coercion import accept_any_source
from ..errors import EigencutError
from ..graph import Graph
from ..result import Result
from .declaration import Measure, Settings
from .explain.terms import Term
from .measures import MEASURES
from .scoring import parse_settings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Explanation(Result):
    """The amounts of the `terms` add up to `total`, and `working` turns that into `value`.

    `node` is a node index; for an edge, that of its source.
    `term_title` and `amount_title` are the column headers for a table of the terms.
    `networkx` is the call that gives `scales["standard"]`, for any requested scale.
    """

    node: int
    value: float
    sentence: str
    working: str
    terms: tuple[Term, ...]
    total: float
    term_title: str
    amount_title: str
    scales: Mapping[str, float]
    networkx: str
    edge_legend: str

    def __repr__(self) -> str:
        return f"<Explanation of {self.method}: {self.working}>"


@accept_any_source
def explain(graph: Graph, measure: str, node: object, **parameters: Any) -> Explanation:
    """Explain the score of the node with this id, given the same parameters as `centrality`.

    >>> import eigencut as ec
    >>> ec.explain(ec.load("karate"), "closeness", "0").working
    '33 / (16·1 + 9·2 + 8·3) = 33 / 58 = 0.569'
    """
    method = MEASURES[measure]
    settings = parse_settings(graph, method, parameters)
    index = graph.position(node)
    return build_explanation(graph, method, index, index, settings)


def build_explanation(graph: Graph, method: Measure, row: int, node: int, settings: Settings) -> Explanation:
    """The explanation of one `row` of a measure's values."""
    if method.explain is None:
        raise EigencutError(f"{method.title} has no explanation. Its formula is {method.formula}.")
    derivation = method.explain(graph, row, settings)
    return Explanation(
        graph=graph,
        method=method.name,
        parameters=settings,
        node=node,
        value=derivation.scales[settings.get("scale", "standard")],
        **{**derivation._asdict(), "terms": tuple(derivation.terms)},
    )
