"""The data types and helpers of an explanation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...graph import Graph, Ints
from ...text.wording import format_number

MAX_TERMS = 10


@dataclass(frozen=True)
class Term:
    """One term of a sum, with its node indices and its indices into `graph.edges`.

    A term whose nodes are drawn as one color group has a `legend`.
    """

    label: str
    amount: float
    nodes: tuple[int, ...] = ()
    edges: tuple[int, ...] = ()
    legend: str = ""


class Derivation(NamedTuple):
    """The derivation of one score: the fields of an `Explanation`."""

    scales: Mapping[str, float]
    sentence: str
    working: str
    terms: list[Term]
    total: float
    term_title: str
    amount_title: str
    networkx: str
    edge_legend: str = "edges that count"


def as_tuple(indices: Ints) -> tuple[int, ...]:
    return tuple(indices.tolist())


def find_edges(graph: Graph, tails: Ints, heads: Ints) -> tuple[int, ...]:
    """The indices of the edges from some `tails[i]` to `heads[i]`."""
    source, target, _, two_way = graph.edges
    is_head, size = np.zeros(len(graph), dtype=bool), np.int64(len(graph))
    is_head[heads] = True
    keys, incident = tails * size + heads, np.flatnonzero(is_head[target] | is_head[source])
    forward = np.isin(source[incident] * size + target[incident], keys)
    backward = np.isin(target[incident] * size + source[incident], keys) & two_way[incident]
    return as_tuple(incident[forward | backward])


def format_sum(parts: list[str], limit: int = 6) -> str:
    """`parts` joined by " + ", truncated with an ellipsis above `limit` parts."""
    return " + ".join(parts if len(parts) <= limit else [*parts[: limit - 1], "…"]) or "0"


def format_quotient(summands: str, total: float, divisor: float, value: float) -> str:
    division = f"/ {divisor:,.0f}"
    return f"({summands}) {division} = {format_number(total)} {division} = {format_number(value)}"
