"""Filters: steps that each keep a subset of the nodes or edges that remain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..centrality import MEASURES, centrality
from ..clusters import RECIPES, cluster
from ..cuts import RULES, partition
from ..declarations import Family, Parameter, parse_arguments
from ..edge_merging import is_mirrored
from ..errors import EigencutError
from ..graph import Bools, Floats, Graph
from ..memo import memoize_on_graph
from ..text.wording import format_count, format_list
from ..transforms.backbone import mask_disparity_backbone, mask_spanning_forest
from .conditions import Condition, Domain, compute_domain, describe_condition, is_condition, match_condition
from .steps import Step, Steps, is_id, parse_steps

DRAWN_BACKBONE = ("filter_backbone", {"connected": True})
KEEP_ISOLATED = "filter_keep_isolated"
_MAX_HOP_COUNT = 20
_MAX_INTEGER = 2**31


class Stage(NamedTuple):
    """The node and edge counts after one step, and the domain of its argument."""

    nodes: int
    edges: int
    domain: Domain | None


class Filtered(NamedTuple):
    """Masks of what remains. `rows` refers to the graph's `edge_table`."""

    nodes: Bools
    edges: Bools
    rows: Bools
    mirrored: bool = False  # whether an edge column's filter left each edge once in each direction
    stages: tuple[Stage, ...] = ()

    def build_graph(self, graph: Graph) -> Graph:
        merged = graph if self.rows.all() else graph.keep_rows(self.rows, mirrored=self.mirrored)
        return merged.subgraph(self.nodes)

    def merge_weights(self, graph: Graph) -> Floats:
        """Each edge's weight, merged from its remaining rows. NaN for an edge without any."""
        if self.rows.all():
            return graph.edges.weight
        rows = graph.edge_rows.take(self.rows, self.mirrored)
        return rows.merge_weights(graph.edge_of_row[self.rows], graph.edge_count)


def apply_filters(graph: Graph, steps: Steps, drop_isolated: bool = False) -> Filtered:
    """Columns and results refer to the full graph. Cores, components and hops use only what remains.

    With `drop_isolated`, an edge filter also removes the nodes without edges, unless a step keeps them.
    """
    steps = parse_steps(steps)
    drop_isolated &= all(step[0] != KEEP_ISOLATED for step in steps)
    state = _build_filtered(graph, np.ones(len(graph), bool), np.ones(len(graph.edge_of_row), bool))
    stages = []
    for position, step in enumerate(steps, 1):
        kind, arguments = _parse_step(position, step)
        try:
            mask, domain = kind.keep(graph, state, *arguments)
        except EigencutError as error:
            raise EigencutError(f"Filter {position} does not fit this graph. {error}") from None
        nodes, rows = (state.nodes, state.rows & mask) if kind.on_edges else (state.nodes & mask, state.rows)
        # Other filters keep or drop whole edges, so they must not change a weight.
        mirrored = step[0] == "filter_edges" and is_mirrored(graph.edge_rows.written.take(rows))
        state = _build_filtered(graph, nodes, rows)._replace(mirrored=state.mirrored or mirrored)
        if drop_isolated and kind.on_edges and step[0] != "filter_spanning_tree":  # which spans all nodes
            endpoints = np.concatenate(graph.edges.take(state.edges)[:2])
            state = state._replace(nodes=np.bincount(endpoints, minlength=len(graph)) > 0)
        stages.append(Stage(int(state.nodes.sum()), int(state.edges.sum()), domain))
    return state._replace(stages=tuple(stages))


def describe_filter(step: Step, graph: Graph | None = None) -> str:
    """With `graph`, a measure has the title that it has on that graph."""
    kind, arguments = _parse_step(1, step)
    return kind.describe(*arguments, *[graph] * (step[0] == "filter_result"))


def format_result_name(function: str, parameters: Mapping[str, Any], graph: Graph | None) -> str:
    _, family = _get_analysis(function)
    method: Any = family[parameters.get(family.selector.name)]
    if function != "centrality":
        return "Cluster" if function == "cluster" else f"Side ({method.title.lower()})"
    title = method.title if graph is None else method.get_title(graph)
    return title + " (estimate)" * bool(parameters.get("samples"))


def _get_analysis(name: str) -> tuple[Callable[..., Any], Family[Any]]:
    if name == "centrality":
        return centrality, MEASURES
    return (cluster, RECIPES) if name == "cluster" else (partition, RULES)


def _build_filtered(graph: Graph, nodes: Bools, rows: Bools) -> Filtered:
    edges = np.zeros(graph.edge_count, dtype=bool)
    edges[graph.edge_of_row[rows]] = True
    return Filtered(nodes, edges & graph.edges.mask_induced(nodes), rows)


_Match = tuple[Bools, Domain | None]


@memoize_on_graph
def _get_domain(graph: Graph, key: tuple[str, ...], /, *, values: pd.Series) -> Domain:
    """`key` identifies `values` within `graph`."""
    return compute_domain(values)


@memoize_on_graph
def _compute_result_values(
    graph: Graph, function: str, parameters_key: str, /, *, parameters: Mapping[str, Any]
) -> pd.Series:
    """`parameters_key` identifies `parameters`, which are not hashable."""
    result = _get_analysis(function)[0](graph, **parameters)
    if function == "centrality":
        return result.values.rename(result.title)
    names = ["A", "B"] if function == "partition" else map(str, range(result.labels.max() + 1))
    return pd.Series(pd.Categorical.from_codes(result.labels, pd.Index(names)), name=function)


def _match_values(graph: Graph, values: pd.Series, condition: Condition, *key: str) -> _Match:
    return match_condition(values, condition), _get_domain(graph, key, values=values)


def _get_column(table: pd.DataFrame, name: str, owner: str) -> pd.Series:
    if name not in table:
        raise EigencutError(f"There is no {owner} column “{name}”. Check its spelling and letter case.")
    return table[name]


def _match_node_column(graph: Graph, _: Filtered, name: str, condition: Condition) -> _Match:
    return _match_values(graph, _get_column(graph.attributes, name, "node"), condition, "node", name)


def _match_edge_column(graph: Graph, _: Filtered, name: str, condition: Condition) -> _Match:
    return _match_values(graph, _get_column(graph.edge_rows.columns, name, "edge"), condition, "edge", name)


def _match_result(
    graph: Graph, _: Filtered, function: str, parameters: Mapping[str, Any], condition: Condition
) -> _Match:
    key = repr(sorted(parameters.items()))
    values = _compute_result_values(graph, function, key, parameters=parameters)
    return _match_values(graph, values, condition, function, key)


def _match_backbone(graph: Graph, state: Filtered, *arguments: Any, select: Callable[..., Bools]) -> _Match:
    """`select` gives a mask of the edges of the graph that remains."""
    edges = graph.edges._replace(weight=state.merge_weights(graph)).take(state.edges)
    mask = state.edges.copy()
    mask[state.edges] = select(replace(graph, edges=edges, rows=None), *arguments)
    return mask[graph.edge_of_row], None


def _match_weight(graph: Graph, state: Filtered, condition: Condition) -> _Match:
    weights = state.merge_weights(graph)
    domain = _get_domain(graph, ("weight",), values=pd.Series(graph.edges.weight, copy=False))
    return match_condition(pd.Series(weights, name="weight"), condition)[graph.edge_of_row], domain


def _drop_filtered_edges(graph: Graph, state: Filtered) -> Graph:
    return graph if state.edges.all() else replace(graph, edges=graph.edges.take(state.edges), rows=None)


def _match_core(graph: Graph, state: Filtered, k: int) -> _Match:
    cores = centrality(replace(_drop_filtered_edges(graph, state), weights="ignore"), "core").values
    return cores.to_numpy() >= k, Domain("number", list(range(int(cores.max()) + 1)), {})


def _match_component(graph: Graph, state: Filtered, rank: int, strong: bool = False) -> _Match:
    remaining = _drop_filtered_edges(graph, state)
    components = remaining.strong_components if strong else remaining.components
    ranks = np.cumsum(np.bincount(components, state.nodes) > 0)  # skips components with no remaining node
    return ranks[components] == rank, None


def _match_neighborhood(graph: Graph, state: Filtered, node: object, hops: int) -> _Match:
    source, target = graph.edges.source[state.edges], graph.edges.target[state.edges]
    reached = np.arange(len(graph)) == graph.position(node)
    for _ in range(hops):
        frontier = np.flatnonzero(reached[source] != reached[target])
        reached[source[frontier]] = reached[target[frontier]] = True
    return reached, None


class Filter(NamedTuple):
    """The declaration of the step `[name, *arguments]`, which has one argument for each of `parameters`.

    With `has_keywords` the step is `[name, {parameter: value}]`, in which any value may be left out.
    """

    title: str
    parameters: tuple[Parameter, ...]
    keep: Callable[..., _Match]
    describe: Callable[..., str]
    on_edges: bool = False
    has_keywords: bool = False


def _describe_column(name: str, condition: Condition) -> str:
    return f"{name}: {describe_condition(condition)}"


def _describe_rank(noun: str, rank: int) -> str:
    return f"largest {noun}" if rank == 1 else f"{noun} {rank:,} by size"


_COLUMN = Parameter("column", "Column", "column")
_CONDITION = Parameter("condition", "Condition", "condition")
_RANK = Parameter("rank", "Rank by size", "int", 1, low=1, high=_MAX_INTEGER)
_ALPHA = Parameter("alpha", "Significance level α", "float", 0.05, low=0, high=1)
FILTERS: Mapping[str, Filter] = {
    "filter_nodes": Filter("Node column", (_COLUMN, _CONDITION), _match_node_column, _describe_column),
    "filter_result": Filter(
        "Result",
        (
            Parameter("function", "Function", "choice", choices=("centrality", "cluster", "partition")),
            Parameter("parameters", "Parameters", "mapping"),
            _CONDITION,
        ),
        _match_result,
        lambda function, parameters, condition, graph: _describe_column(
            format_result_name(function, parameters, graph), condition
        ),
    ),
    "filter_core": Filter(
        "k-core", (Parameter("k", "k", "int", 2, low=0, high=_MAX_INTEGER),), _match_core, "{}-core".format
    ),
    "filter_component": Filter("Component", (_RANK,), _match_component, partial(_describe_rank, "component")),
    "filter_strong_component": Filter(
        "Strong component",
        (_RANK,),
        partial(_match_component, strong=True),
        partial(_describe_rank, "strong component"),
    ),
    "filter_neighborhood": Filter(
        "Neighborhood",
        (Parameter("id", "Node", "node"), Parameter("steps", "Steps", "int", 1, low=0, high=_MAX_HOP_COUNT)),
        _match_neighborhood,
        lambda node, hops: f"within {format_count(hops, 'step')} of {node}",
    ),
    "filter_weight": Filter(
        "Weight", (_CONDITION,), _match_weight, partial(_describe_column, "weight"), on_edges=True
    ),
    "filter_edges": Filter(
        "Edge column", (_COLUMN, _CONDITION), _match_edge_column, _describe_column, on_edges=True
    ),
    "filter_backbone": Filter(
        "Disparity backbone",
        (_ALPHA, Parameter("connected", "Add the spanning forest", "bool", False)),
        partial(_match_backbone, select=mask_disparity_backbone),
        lambda alpha, connected: f"{'connected ' * connected}backbone at α = {alpha:g}",
        on_edges=True,
        has_keywords=True,
    ),
    "filter_spanning_tree": Filter(
        "Maximum spanning forest",
        (),
        partial(_match_backbone, select=mask_spanning_forest),
        lambda: "maximum spanning forest",
        on_edges=True,
    ),
    KEEP_ISOLATED: Filter(
        "Keep nodes without edges",
        (),
        lambda _, state: (state.nodes, None),
        lambda: "nodes without edges kept",
    ),
}


def _is_valid(parameter: Parameter, value: Any) -> bool:
    """Stricter than `Parameter.parse`: steps are typed JSON, so "3" and 3.0 are not integers."""
    match parameter.kind:
        case "int":
            is_integer = isinstance(value, int | np.integer) and not isinstance(value, bool)
            return is_integer and parameter.low <= int(value) <= parameter.high
        case "choice":
            return value in parameter.choices
        case "node":
            return is_id(value)
        case "condition":
            return is_condition(value)
        case "mapping":
            return isinstance(value, Mapping)
    return isinstance(value, str) and is_id(value)


def _parse_step(position: int, step: Step) -> tuple[Filter, Sequence[Any]]:
    name, *arguments = step
    if name not in FILTERS:
        raise EigencutError(f"Filter {position} must start with one of {', '.join(FILTERS)}.")
    parameters, prefix = FILTERS[name].parameters, f"Filter {position} is malformed:"
    usage = format_list([f"{parameter.name} ({parameter.usage})" for parameter in parameters]) or "nothing"
    if FILTERS[name].has_keywords:
        keywords, *extra = arguments or [{}]
        if extra or not isinstance(keywords, Mapping):
            raise EigencutError(f"{prefix} {name} takes a mapping with {usage}.")
        return FILTERS[name], [*parse_arguments(parameters, keywords, name).values()]
    if len(arguments) != len(parameters) or not all(map(_is_valid, parameters, arguments, strict=True)):
        raise EigencutError(f"{prefix} {name} takes {usage}.")
    if name == "filter_result":  # a link must not be able to name a scheduler
        _, family = _get_analysis(arguments[0])
        allowed = {parameter.name for parameter in family.parameters} - {"scheduler"}
        if unknown := [f"“{key}”" for key in arguments[1] if key not in allowed]:
            raise EigencutError(f"{prefix} {name} cannot pass {format_list(unknown)} to {arguments[0]}.")
    return FILTERS[name], arguments
