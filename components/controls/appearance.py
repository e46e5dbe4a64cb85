"""The panel that sets the network's appearance."""

from ...analysis.centrality import MEASURES
from ...analysis.graph import Graph
from ..elements import Element, build_action_button, build_link_button, el
from ..figures.channels import COMPONENT, EDGE_COUNT, STRONG_COMPONENT, WEIGHT, is_numeric
from ..figures.network import Fixed
from ..specs.columns import NO_COLUMN
from ..specs.context import RequestContext
from ..specs.network import CHANNELS, CLUSTER, EDGE_BETWEENNESS, FIEDLER, SIDE, has_backbone
from ..specs.parameters import APPEARANCE, BACKBONE, EDGES, LABEL_COUNT, LABELS, MOVED
from .form import render_control, render_field, render_options


def count_changes(context: RequestContext) -> int:
    return len(context.get_overrides(APPEARANCE))


def _render_menu(
    context: RequestContext, role: str, first: dict[str, str], *groups: tuple[str, dict[str, str]]
) -> Element:
    parameter = CHANNELS[role]
    grouped = (el("optgroup", *render_options(items), label=title) for title, items in groups if items)
    value = context.get_value(parameter) or ""
    field = el("select", *render_options(first), *grouped, name=parameter.name, value=value)
    return render_field(parameter.title, field)


def _render_node_menus(context: RequestContext, graph: Graph) -> list[Element]:
    columns = {str(name): str(name) for name in graph.listed_attributes if name != "label"}
    numeric = {name: name for name in columns if is_numeric(graph.attributes[name])}
    selected = (str(context.get_value(parameter))[1:-1] for parameter in CHANNELS.values())
    measures = {
        f"({item.name})": item.get_title(graph) for item in MEASURES.list_applicable(graph, *selected)
    }
    measures |= {EDGE_COUNT: "Number of edges"} if graph.weighted or graph.directed else {}
    others = {CLUSTER: "Cluster", SIDE: "Side of the cut", FIEDLER: "Fiedler vector", COMPONENT: "Component"}
    others |= {STRONG_COMPONENT: "Strong component"} if graph.directed else {}
    defaults = {"": "Automatic", NO_COLUMN: "Nothing"}
    names = {"": "Id", "label": "Name"} if graph.prefers_ids else {"": "Name"}
    return [
        _render_menu(context, "color", defaults, ("Columns", columns), ("Computed", others | measures)),
        _render_menu(context, "size", defaults, ("Columns", numeric), ("Computed", measures)),
        _render_menu(context, "label", names, ("Columns", columns), ("Computed", others | measures)),
    ]


def _render_edge_menus(context: RequestContext, graph: Graph) -> list[Element]:
    table = graph.edge_rows.columns
    weight = {WEIGHT: "Weight"} if graph.has_weights else {}
    numeric = weight | {str(name): str(name) for name in table if is_numeric(table[name])}
    defaults, computed = {"": "Automatic", NO_COLUMN: "Nothing"}, {EDGE_BETWEENNESS: "Edge betweenness"}
    columns = weight | {str(name): str(name) for name in table}
    ends = {Fixed.ENDS.value: "Group of its ends"}
    return [
        _render_menu(context, "edge_color", defaults, ("Columns", columns), ("Computed", ends | computed)),
        _render_menu(context, "edge_width", defaults, ("Columns", numeric), ("Computed", computed)),
    ]


def render_toolbar_panel(name: str, title: str, *content: Element | None) -> Element:
    """A panel that the network's toolbar opens."""
    close = build_action_button("×", "close-network-panel", "icon", aria_label=f"Close {title}")
    header = el(".card-head", el("h2", title), close)
    return el(f"section.network-panel.{name}", header, *content, aria_label=title, key=name)


def render_appearance_panel(context: RequestContext) -> Element:
    graph = context.graph
    restore = build_link_button("Put moved nodes back", {MOVED.name: None})
    resets = dict.fromkeys(parameter.name for parameter in APPEARANCE)
    reset = build_link_button("Reset", resets) if count_changes(context) else None
    return render_toolbar_panel(
        "appearance",
        "Appearance",
        *_render_node_menus(context, graph),
        el(".pair", render_control(context, LABELS), render_control(context, LABEL_COUNT)),
        *_render_edge_menus(context, graph),
        render_control(context, EDGES),
        render_control(context, BACKBONE) if has_backbone(context) else None,
        el("p.small.muted", "Drag a node to move it. In a crowd, or by touch, select it first."),
        el(".buttons", reset, restore if context.get_value(MOVED) else None),
    )
