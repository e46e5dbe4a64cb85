"""The plots beside the network."""

import numpy as np

from ....analysis.clusters import Agreement, Clustering
from ....analysis.errors import EigencutError
from ....analysis.graph import Floats
from ....analysis.text.wording import format_number
from ...elements import Element, build_link_button, build_panel, el
from ...figures.base import build_plot, build_plot_panel
from ...figures.charts import plot_confusion_matrix
from ...figures.cluster_charts import plot_dendrogram, plot_score_curve
from ...figures.clusters import Clusters, Reference
from ...figures.scene import MAX_GROUP_COUNT, Groups, build_group_traces, plot_scatter
from ...specs.clusters import resolve_curve_call
from ...specs.columns import resolve_truth_column
from ...specs.context import NotReady, RequestContext
from ...specs.parameters import CURVE
from ...specs.view_spec import Call, ViewSpec
from ..network_panel import get_node_size

_MAX_AUTO_CURVE_WORK = 2e7  # (edges + nodes) × k², the cost of clustering at every dimension


def resolve_curve_calls(context: RequestContext, result: Clustering) -> dict[str, Call]:
    """Empty without an embedding, or if the curve is slow and the link does not request it."""
    work = (context.graph.edge_count + len(context.graph)) * max(result.k, 8) ** 2
    has_curve = result.embedding is not None and result.k > 1
    if has_curve and (work <= _MAX_AUTO_CURVE_WORK or context.get_value(CURVE)):
        return {"curve": resolve_curve_call(context, result.k)}
    return {}


def render_plots(
    context: RequestContext, spec: ViewSpec, clusters: Clusters, groups: Groups
) -> list[Element]:
    result, panels = clusters.result, []
    if result.embedding is not None and result.k > 1:
        panels.append(_render_curve(context, spec.get_call("curve"), result))
        panels.append(_render_embedding(context, result, result.embedding, groups))
    if result.tree is not None and result.k > 1:
        colors = clusters.groups.get_palette(context.style)
        figure = plot_dendrogram(context.style, result.tree, clusters.groups.names, colors)
        summary = f"The tree of splits that leads to {result.k:,} clusters."
        style = "grow.tall" if result.k > 6 else "grow"
        hint = "lowest conductance first"
        panels.append(build_plot_panel("tree", "The splits", figure, summary, style, hint))
    if clusters.reference and clusters.scores and result.k > 1:
        panels.append(_render_confusion(context, clusters.reference, clusters.scores))
    return panels


def _render_curve(context: RequestContext, call: Call | None, result: Clustering) -> Element:
    column = resolve_truth_column(context)
    title = "ARI by dimension" if column else "Modularity by dimension"
    if call is None:
        notice = el("p.small.muted", "This clusters the graph dozens of times, which takes a while here.")
        return build_panel(title, notice, build_link_button(CURVE.title, {CURVE.name: "true"}), name="curve")
    try:
        curve = context.evaluate(call)
    except (NotReady, EigencutError) as error:
        status = el("p.muted", str(error) or "Clustering at every dimension…")
        return build_panel(title, status, style="grow.roomy", name="curve")
    values = curve.values
    summary = f"The best median {curve.score} is {format_number(values.max())}, at d = {values.idxmax()}."
    note = None if column else el("p.small.muted", "ARI needs true groups, so this is modularity.")
    chart = build_plot("curve", title, plot_score_curve(context.style, curve, result.dimensions), summary)
    return build_panel(
        title, note, chart, hint="band: 5 seeds", action="click a point", style="grow.roomy", name="curve"
    )


def _render_embedding(context: RequestContext, result: Clustering, points: Floats, groups: Groups) -> Element:
    names = list(result.axes)
    if points.shape[1] == 1:
        ranks = np.argsort(np.argsort(points[:, 0])) + 1.0
        points, names = np.column_stack([points[:, 0], ranks]), [names[0], "rank"]
    # Skip the first eigenvector, if the embedding includes it: it barely separates the groups.
    first = 1 if points.shape[1] > max(2, result.dimensions or 0) else 0
    axes = names[first : first + 2]
    traces = build_group_traces(context.style, groups, min(8, get_node_size(context)))
    figure = plot_scatter(context.style, points[:, first], points[:, first + 1], axes, traces)
    summary = f"Each {context.noun} placed by {axes[0]} and {axes[1]}, colored by its group."
    hint = f"2 of k-means' {points.shape[1]} axes" if points.shape[1] > 2 else "as k-means sees it"
    return build_plot_panel("embedding", "The embedding", figure, summary, "grow.roomy", hint)


def _render_confusion(context: RequestContext, reference: Reference, scores: Agreement) -> Element:
    names = reference.groups.names
    order = np.argsort(np.where(scores.match >= 0, scores.match, len(names)), kind="stable")
    columns = np.where(scores.clusters >= 0, np.argsort(order)[scores.clusters], -1)
    figure = plot_confusion_matrix(context.style, scores.groups, columns, names, [*map(str, order)])
    title = f"{reference.title} against clusters"
    summary = f"{scores.scored - int(scores.misplaced.sum()):,} of {scores.scored:,} lie on the diagonal."
    hint = f"the first {MAX_GROUP_COUNT}" if max(len(names), len(order)) > MAX_GROUP_COUNT else ""
    style = "grow.tall" if len(names) > 6 else "grow"
    return build_plot_panel("confusion", title, figure, summary, style, hint)
