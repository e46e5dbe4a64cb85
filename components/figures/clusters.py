"""A clustering's call with its description, names and colors, and what it is compared with."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...analysis.clusters import RECIPES, Agreement, Clustering, brokers, cluster, cluster_table
from ...analysis.editing.edits import describe_edits
from ...analysis.errors import EigencutError
from ...analysis.graph import Graph, Ints
from ...analysis.memo import memoize_on_graph
from ...analysis.text.wording import format_number
from ..specs.clusters import DEFAULT_RECIPE, report_missing_reference, should_skip_levels
from ..specs.columns import resolve_truth_column
from ..specs.context import LargeArgument, RequestContext, hash_values
from ..specs.view_spec import Call, GraphSpec, ViewSpec
from ..theme import Style, build_nested_colors
from .results import build_cluster_groups
from .scene import Groups

_MAX_BROKER_COUNT = 50


class Description(NamedTuple):
    """`keys` are hashes of each cluster's members, so that a custom name applies in any clustering."""

    table: pd.DataFrame
    brokers: pd.DataFrame
    keys: list[str]


class Reference(NamedTuple):
    """What the clusters are compared with: a node column, or another clustering."""

    title: str
    groups: Groups
    column: str | None


@dataclass(frozen=True)
class Clusters:
    call: Call
    result: Clustering
    groups: Groups
    description: Description | None
    reference: Reference | None
    scores: Agreement | None


def evaluate_clusters(context: RequestContext, spec: ViewSpec, call: Call) -> Clusters:
    result, reference = context.evaluate(call), _evaluate_reference(context, spec)
    groups, description = _name_clusters(context, spec, call)
    groups = replace(groups, colors=_choose_colors(context, call, groups, reference))
    scores = Agreement(reference.groups.codes, groups.codes) if reference else None
    scores = scores if scores and scores.scored else None
    return Clusters(call, result, groups, description, reference, scores)


def get_true_groups(context: RequestContext) -> Groups | None:
    """The groups that results are compared with. Their `title` is the column's name."""
    column = resolve_truth_column(context)
    return None if column is None else _build_column_groups(context.graph, column)


@memoize_on_graph
def _build_column_groups(graph: Graph, column: str, /) -> Groups:
    return Groups.from_column(graph.attributes[column])


def describe_clusters(graph: Graph, clusters: LargeArgument[Ints]) -> Description:
    labels = clusters.value
    table = brokers(graph, labels).head(_MAX_BROKER_COUNT)
    tokens = np.random.default_rng(0).integers(2**30, size=len(graph))
    keys = [f"{int(total) % 2**30:x}" for total in np.bincount(labels + 1, tokens)[1:]]
    table = table.set_axis(graph.nodes.get_indexer(table.index))
    return Description(cluster_table(graph, labels), table, keys)


def _name_clusters(context: RequestContext, spec: ViewSpec, call: Call) -> tuple[Groups, Description | None]:
    labels = context.evaluate(call).labels.to_numpy()
    groups = build_cluster_groups(labels)
    argument = LargeArgument(hash_values(call), labels)
    description = context.try_fetch_result(describe_clusters, graph=call.graph, clusters=argument)
    if description is None:
        return groups, None
    user_names = dict(spec.figure.cluster_names)
    automatic = description.table["name"] if len(description.keys) > 1 else [f"all {context.noun}s"]
    names = [user_names.get(key) or name for key, name in zip(description.keys, automatic, strict=True)]
    return replace(groups, names=names), description


def _evaluate_reference(context: RequestContext, spec: ViewSpec) -> Reference | None:
    """A stored clustering may cover other nodes. Nodes missing from it get the code -1."""
    try:
        if call := spec.get_call("reference"):
            result, (groups, _) = context.evaluate(call), _name_clusters(context, spec, call)
            if call.graph != spec.graph:
                indices = result.graph.ids.get_indexer(context.graph.ids)
                groups = replace(groups, codes=np.append(groups.codes, -1)[indices])
            return Reference(_format_title(result, call.graph, spec.graph), groups, None)
    except EigencutError as error:
        report_missing_reference(context, error)
    truth = get_true_groups(context)
    return Reference(f"“{truth.title}”", truth, truth.title) if truth else None


def _format_title(result: Clustering, graph: GraphSpec, current_graph: GraphSpec) -> str:
    """A title that distinguishes a clustering of `graph` from the one on screen."""
    parts = [f"k = {result.k:,}"]
    if result.dimensions not in (None, max(result.k - 1, 1)):
        parts.append(f"d = {result.dimensions}")
    if result.parameters.get("resolution", 1) != 1:
        parts.append(f"resolution {format_number(result.parameters['resolution'])}")
    if result.parameters.get("seed"):
        parts.append(f"seed {result.parameters['seed']}")
    if graph.options != current_graph.options:
        parts += [f"{name} = {value}" for name, value in graph.options] or ["default options"]
    if graph.edits != current_graph.edits:
        steps = describe_edits(graph.edits)
        parts += [step[0].lower() + step[1:] for step in steps[-2:]] or ["whole graph"]
    return f"{RECIPES[result.method].title} ({', '.join(parts)})"


def compute_default_labels(graph: Graph) -> Ints:
    return cluster(graph).labels.to_numpy()


def _choose_colors(
    context: RequestContext, call: Call, groups: Groups, reference: Reference | None
) -> list[str]:
    """Those of the reference, or else of the default clusters, so that they are stable as k changes."""
    style, is_nested = context.style, "level" in call.arguments
    if reference and not is_nested:
        return match_colors(style, groups, reference.groups)
    if call.arguments == {"recipe": DEFAULT_RECIPE} or should_skip_levels(context, call):
        return groups.get_palette(style)
    try:
        default = build_cluster_groups(context.fetch_result(compute_default_labels))
    except EigencutError:
        return groups.get_palette(style)
    if reference:
        default = replace(default, colors=match_colors(style, default, reference.groups))
    if not is_nested or len(groups.names) <= len(default.names):
        return match_colors(style, groups, default)
    parents = Agreement(default.codes, groups.codes).counts.argmax(axis=0)
    palette = default.get_palette(style)
    hues = [style.groups.index(color) if color in style.groups else -1 for color in palette]
    return build_nested_colors(style, np.array(hues)[np.ravel(parents)], groups.sizes)


def match_colors(style: Style, groups: Groups, anchor: Groups) -> list[str]:
    """Each cluster takes its match's color. The largest of the others take the unused palette colors."""
    palette = [*anchor.get_palette(style), style.other]
    colors = [palette[group] for group in Agreement(anchor.codes, groups.codes).match.tolist()]
    largest = np.argsort(-groups.sizes, kind="stable")[: len(style.groups)].tolist()
    used = {colors[code] for code in largest}
    # Prefer colors that `anchor` does not use, which cannot be confused with its groups.
    unused = iter(sorted((color for color in style.groups if color not in used), key=palette.__contains__))
    assigned = {code: next(unused) if style.is_minor(colors[code]) else colors[code] for code in largest}
    return [assigned.get(code, style.other) for code in range(len(colors))]
