"""The import dialog: a preview with a role menu per column, the options, and those of each further file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from ...analysis.dataset import Dataset, format_prefix
from ...analysis.graph import Graph
from ...analysis.loading import IMPORT_OPTIONS
from ...analysis.loading.list_options import join_list, split_list
from ...analysis.memo import memoize_on_graph
from ...analysis.notes import Note, as_notes
from ...analysis.report import Choice
from .. import elements as ui
from ..elements import Child, Element, el
from ..specs.context import FILE_OPTIONS, RequestContext
from .form import render_control, render_field, render_menu, render_more_options, render_options

OPTIONS = {option.name: option for option in IMPORT_OPTIONS}
_ROLES = {
    "source": "Source",
    "target": "Target",
    "weight": "Weight",
    "nomination": "Nomination",
    "edge": "Edge column",
    "node": "Node column",
    "measurement": "Measurement",
    "ignore": "Ignore",
}
_SHAPES = {
    "edges": "An edge",
    "nominations": "A node and its choices",
    "adjacency": "A node and its neighbors",
    "matrix": "A row of a matrix",
    "points": "A point",
}
_DEFAULT_ROLES = {"edges": "edge", "nominations": "node", "points": "node"}
_ADVANCED_OPTIONS = ("encoding", "separator", "decimal", "comments", "format", "key_column", "formulas")
_FILE_OPTION_NAMES = {
    "edges": ("header", "source_column", "target_column", "weight_column", "encoding"),
    "nodes": ("key_column", "missing", "unmatched", "encoding"),
}
_CUSTOM_OPTIONS = ("shape", "roles", "source_column", "target_column", "categories", "missing", "swap")
_MAX_COLUMN_COUNT, _MAX_GROUP_COUNT = 40, 200


def render_import_dialog(context: RequestContext, graph: Graph, error: Element | None = None) -> Element:
    """If the link's options were refused, `error` reports that, and `graph` is loaded without them."""
    report, roles = graph.report, _get_roles(graph)
    notes = as_notes(() if error else report.notes)
    shape = (error and context.get_value(OPTIONS["shape"])) or report.options.get("shape")
    questions = [render_choice(choice) for choice in report.choices if choice.state == "open" and not error]
    used = ({"two_mode": "false"} if report.options.get("shape") == "edges" else {}) | dict(report.options)
    controls = {
        name: render_option(context, graph, name, value)
        for name, value in used.items()
        if name not in _CUSTOM_OPTIONS and not (name == "weight_column" and "shape" in report.options)
    }
    advanced = [controls.pop(name) for name in _ADVANCED_OPTIONS if name in controls]
    has_tables = "shape" in report.options or "swap" in report.options
    missing = render_control(context, OPTIONS["missing"], used.get("missing")) if has_tables else None
    return el(
        ".import",
        el("ul.questions", *questions) if questions else None,
        error or render_counts(graph, with_size=True),
        _render_preview(graph, roles) if report.preview else None,
        el(".options", _render_shape_menu(shape), missing, *controls.values()),
        _render_categories(context, graph),
        *(_render_file_options(context, graph.dataset) if graph.dataset else ()),
        render_more_options(el(".options", *advanced)) if advanced else None,
        None if error else el(".buttons", *_render_buttons(context, graph)),
        render_assumptions(notes),
    )


def render_option(context: RequestContext, graph: Graph, name: str, used: str) -> Element:
    option = OPTIONS[name]
    if name == "weight_column":
        columns = [column for column in graph.report.columns if column not in ("source", "target")]
        captions = {value: value for value in (*columns, "none", used)}
        return render_menu(option.title, name, captions, used, option.help)
    if name == "project":
        modes = [used] if graph.modes is None else [*map(str, graph.modes.categories)]
        captions = {"": "Keep both kinds"} | {mode: mode for mode in modes}
        return render_menu(option.title, name, captions, used, option.help)
    if name in ("neighbors", "threshold") and not used:  # empty means disabled here, not automatic
        field = el("input", type="number", name=name, value="", placeholder="none", step="any")
        return render_field(option.title, field, option.help)
    return render_control(context, option, option.parse(used or None))


def render_counts(graph: Graph, with_size: bool = False) -> Element:
    report = graph.report
    size = {"Nodes": len(graph), "Arcs" if graph.directed else "Edges": graph.edge_count} if with_size else {}
    counts = {
        "Rows read": report.records,
        "Merged": report.merged,
        "Loops": report.loops,
        "Skipped": report.skipped,
    }
    if graph.points is not None:  # `report.records` counts the derived edges, not the file's rows
        counts = {"Measurements": graph.points.shape[1]}
    return ui.build_definition_list({name: f"{count:,}" for name, count in (size | counts).items()})


def render_assumptions(notes: Iterable[Note]) -> Element:
    items = []
    for note in sorted(notes, key=lambda note: (note.level != "warning", not note.remedies)):
        buttons = el(".buttons", *ui.build_remedy_buttons(note.remedies)) if note.remedies else None
        items.append(el(f"li.{note.level}", note, buttons))
    return el("ul.report.assumptions", *items, tabIndex=0, aria_label="Assumptions")


def _render_buttons(context: RequestContext, graph: Graph) -> Iterator[Element]:
    if swapped := graph.report.options.get("swap"):
        resets = dict.fromkeys((*_CUSTOM_OPTIONS, "weight_column", "header"))
        changes = resets | {"swap": str(swapped == "false").lower()}
        yield ui.build_link_button("Swap the two files’ roles", changes)
    if context.graph_spec.options:
        yield ui.build_link_button("Reset import options", dict.fromkeys(dict(context.graph_spec.options)))


def render_choice(choice: Choice) -> Element:
    """The reading that was taken, its reason or its question, and a button for each alternative."""
    value, reason = el("strong", choice.value), el("span.muted", choice.reason)
    texts = (
        (el("span", choice.reason), el("span", "Shown: ", value))
        if choice.state == "open"
        else (value, reason)
    )
    buttons = el(".buttons", el("span.muted", "or"), *ui.build_remedy_buttons(choice.alternatives))
    return el(
        f"li.{choice.state}-choice",
        *texts,
        buttons if choice.alternatives else None,
        key=f"{choice.name} {choice.value}",
    )


def _render_file_options(context: RequestContext, dataset: Dataset) -> Iterator[Element]:
    """A section for each joined table, and for each of several files of edges."""
    edge_files = dataset.find_files("edges")
    for index in [*edge_files * (len(edge_files) > 1), *dataset.joined_tables]:
        file, controls = dataset.files[index], []
        for name in _FILE_OPTION_NAMES["edges" if file.role == "edges" else "nodes"]:
            if (used := file.resolved.get(name)) or name == "missing":
                option = replace(FILE_OPTIONS[name], name=format_prefix(index) + name)
                controls.append(render_control(context, option, option.parse(used)))
        summary = el("summary", f"Options of “{file.name}”")
        yield el(
            "details.file", summary, el(".options", *controls), open=file.role != "edges" or None, key=index
        )


def _get_roles(graph: Graph) -> dict[str, str]:
    """Each column's role, if the table has a shape in which columns have one."""
    options = graph.report.options
    if (default := _DEFAULT_ROLES.get(options.get("shape", ""))) is None:
        return {}
    roles = dict(item.rpartition(":")[::2] for item in split_list(options.get("roles")))
    column_roles = ("source", "target", "weight") if default == "edge" else ("source",)
    roles |= {options[f"{role}_column"]: role for role in column_roles if f"{role}_column" in options}
    return {column: roles.get(column, default) for column in graph.report.columns}


def _render_preview(graph: Graph, roles: dict[str, str]) -> Element:
    """The menus have no name, since assets/js/features/import_dialog.js sets several options from them."""
    report = graph.report
    indices = [
        index
        for index, column in enumerate(report.columns)
        if index < _MAX_COLUMN_COUNT or roles.get(column) in ("source", "target", "weight", "nomination")
    ]
    columns = [report.columns[index] for index in indices]
    rows = [ui.build_row(*(cells[index] for index in indices)) for cells in report.preview]
    if not roles:
        return ui.build_table(columns, rows, "The first rows")

    def render_role_menu(column: str) -> Element:
        role, options, label = roles[column], render_options(_ROLES), f"Role of {column}"
        menu = el("select", *options, value=role, data_column=column, data_role=role, aria_label=label)
        return el(f"td.role-{role}", menu)

    headers = (el("th", column, scope="col") for column in columns)
    head = el("thead", el("tr", *map(render_role_menu, columns)), el("tr", *headers))
    table, is_partial = el("table", head, el("tbody", *rows)), len(report.columns) > len(indices)
    data = {"data_shape": report.options["shape"], "data_partial": "true" if is_partial else None}
    return el(".scroll.roles", table, **data, tabIndex=0, role="group", aria_label="The first rows")


def _render_shape_menu(shape: str | None) -> Child:
    menu = el("select", *render_options(_SHAPES), id="import-shape", value=shape)
    return shape and render_field("Each row is", menu)


def _can_be_category(cells: pd.Series) -> bool:
    is_discrete = cells.name != "label" if cells.dtype == "str" else bool((cells.dropna() % 1 == 0).all())
    return is_discrete and cells.nunique() <= min(_MAX_GROUP_COUNT, cells.count() - 1)


@memoize_on_graph
def _find_category_candidates(graph: Graph, /) -> set[str]:
    sample = graph.listed_attributes.head(1000).select_dtypes(["number", "str"])
    return {str(name) for name, cells in sample.items() if _can_be_category(cells)}


def _render_categories(context: RequestContext, graph: Graph) -> Child:
    """A switch for each node column that could hold groups, such as departments coded 10, 20 and 30."""
    marked = split_list(dict(context.graph_spec.options).get("categories"))
    candidates = _find_category_candidates(graph)
    names = [str(name) for name in graph.attributes if name in marked or name in candidates]
    if not names:
        return None
    switches = []
    for name in names[:_MAX_COLUMN_COUNT]:
        changes = {"categories": join_list(sorted({*marked} ^ {name})) or None}
        switches.append(ui.build_link_button(name, changes, "choice", aria_pressed=name in marked))
    group = el(".segments", *switches, role="group", aria_label="Categories")
    return el(".field.categories", el("span.caption", "Node columns that are categories"), group)
