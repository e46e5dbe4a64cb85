"""Assembly of a reader's `Records` into a graph and its report."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...edges import concat_columns
from ...graph import Bools, Floats, Graph, Weights
from ...report import ChoiceNote, Report
from ...text.wording import format_count
from ...transforms.merging import MIRRORED_NOTE, build_graph
from ...transforms.pixels import PIXEL_COLUMNS
from ..column_types import ColumnTyper, MissingCategory, convert_node_columns
from ..libraries import from_graph
from ..limits import Limits
from ..list_options import split_list
from ..options import IMPORT_OPTIONS
from ..records import PREVIEW_ROWS, Options, Preview, Records, quote_text, to_texts
from ..tables.cells import Rows
from .direction import pop_direction_column, resolve_direction
from .node_table import join_node_table
from .numbering import IndexedNodes, add_endpoint_labels, index_nodes, promote_labels, restore_ids
from .sparsification import sparsify_graph
from .spellings import describe_near_duplicates, resolve_spellings
from .two_mode import apply_projection, split_modes
from .weights import read_weights

_MAX_PREVIEW_LENGTH = 200


def assemble_graph(
    records: Records, table: Rows | pd.DataFrame | None, name: str, options: Options, limits: Limits
) -> Graph:
    """Each step adds what it assumed to the notes and the options of `records`."""
    limits.check_edges(len(records.source))
    pop_direction_column(records)
    weight, meaning, others = read_weights(records, options)
    ids, columns, source, target = nodes = _build_nodes(records, table, options, limits)
    typed = _convert_edge_columns(records, others, options)
    directed, two_way = resolve_direction(records, nodes, weight, meaning, typed, name, options["directed"])
    records.notes += _check_categories([*columns, *typed], options)
    weight, typed, keep = _handle_negative(records, weight, meaning, typed, options.get("negative"))
    graph = build_graph(
        restore_ids(ids, records),
        source[keep],
        target[keep],
        None if weight is None else weight[keep],
        directed=directed,
        weights=meaning,
        two_way=None if two_way is None else two_way[keep],
        attributes=columns,
        edge_columns=typed[keep] if typed.size else None,
        name=name,
        count_repeats=options["repeats"] == "count",
    )
    if graph.has_weights or graph.report.skipped:
        records.options["weights"] = meaning
    if weight is None and (graph.report.merged or options["repeats"]):
        records.options["repeats"] = options["repeats"] or "once"
    graph = replace(
        graph,
        report=_build_report(graph.report, records, records.preview or _build_preview(records, nodes)),
        points=records.points,
        image_shape=records.image_shape,
        declares_nodes=records.declares_nodes and not records.keeps_unmatched,
        is_neighbor_graph=records.is_neighbor_graph,
        origin=records.origin,
        is_derived=records.is_neighbor_graph
        or records.options.get("negative", "keep") != "keep"
        or records.directed not in (None, directed),
    )
    return sparsify_graph(apply_projection(graph, options, limits), options)


def add_node_table(graph: Graph, table: Rows | pd.DataFrame, options: Options, limits: Limits) -> Graph:
    """Join `table` as `assemble_graph` does. The edges stay, and the report is on the table alone."""
    records = from_graph(replace(graph, edges=graph.edges.take(np.arange(0)), rows=None))
    records.options |= table.options if isinstance(table, Rows) else {}
    ids, columns, _, _ = _build_nodes(records, table, options, limits)
    records.notes += _check_categories([*columns, *(graph.rows.columns if graph.rows else ())], options)
    nodes = restore_ids(ids, records)
    report = Report(notes=tuple(records.notes), options=records.options, y_down=records.y_down)
    graph = replace(graph, nodes=nodes, attributes=columns.set_axis(nodes), report=report)
    return replace(graph, points=records.points, image_shape=records.image_shape)


def _check_categories(columns: list[Hashable], options: Options) -> list[str]:
    names = {str(name).casefold() for name in columns}
    return [
        MissingCategory(f"There is no node column {quote_text(name)} to make a category.", "warning")
        for name in split_list(options["categories"])
        if name.casefold() not in names
    ]


def _build_nodes(
    records: Records, table: Rows | pd.DataFrame | None, options: Options, limits: Limits
) -> IndexedNodes:
    """The nodes with their typed columns, from the file itself and from its node table."""
    nodes = resolve_spellings(index_nodes(records, limits), records, options["spellings"])
    nodes = add_endpoint_labels(nodes, records)
    edge_ids, own_columns = nodes.ids, nodes.columns
    if table is not None:
        nodes = join_node_table(nodes, table, records, options)
        limits.check_nodes(len(nodes.ids))
        if not nodes.ids.equals(edge_ids):
            records.points = None
    nodes = nodes._replace(columns=_convert_node_columns(records, nodes, own_columns, table, options))
    if records.y_down and table is not None:  # a y that the table replaces is no longer the format's
        records.y_down = _collect_y_values(own_columns) <= _collect_y_values(nodes.columns)
    if records.image_shape and not np.array_equal(nodes.columns[PIXEL_COLUMNS], own_columns[PIXEL_COLUMNS]):
        records.image_shape = None  # the table added nodes, or replaced the pixels' positions or colors
    nodes = promote_labels(nodes, records.numbered)
    if nodes.ids is not edge_ids and "spellings" not in records.options:  # changed by labels or the table
        records.notes += describe_near_duplicates(nodes.ids, "nodes")
    for name, cells in nodes.columns.select_dtypes("category").items():
        groups = cells.cat.categories.astype("str")
        records.notes += describe_near_duplicates(groups, f"groups in {quote_text(name)}")
    if options.get("two_mode") is not None or records.two_mode:
        is_two_mode = options.get("two_mode") is not False
        records.options["two_mode"] = str(is_two_mode).lower()
        nodes = split_modes(nodes, records) if is_two_mode else nodes
    return nodes


def _collect_y_values(columns: pd.DataFrame) -> set[float]:
    return (
        {*pd.to_numeric(columns["y"].astype(object), errors="coerce").dropna()} if "y" in columns else set()
    )


def _convert_node_columns(
    records: Records,
    nodes: IndexedNodes,
    own_columns: pd.DataFrame,
    table: Rows | pd.DataFrame | None,
    options: Options,
) -> pd.DataFrame:
    """`own_columns` are the node columns that the graph had before `table` was joined."""
    rows = table if isinstance(table, Rows) else records.rows

    def locate_cell(name: str, node: int) -> str:
        location = rows and rows.locate_cell(nodes.columns[name].iloc[node])
        return (
            f"{location}{' of the node table' * (rows is table)}"
            if location
            else f"node {quote_text(nodes.ids[node])}"
        )

    typer = ColumnTyper(
        "point" if rows is None else options["decimal"],
        rows is not None and rows.has_semicolons,
        options["dates"],
        options["categories"],
        [
            name
            for name in records.node_strings
            if table is None or _has_same_values(own_columns, nodes.columns, name)
        ],
        locate_cell,
        records.notes,
    )
    return convert_node_columns(nodes.columns, typer)


def _has_same_values(before: pd.DataFrame, after: pd.DataFrame, name: str) -> bool:
    return name in before and name in after and {*before[name].dropna()} == {*after[name].dropna()}


def _convert_edge_columns(records: Records, columns: dict[str, pd.Series], options: Options) -> pd.DataFrame:
    return ColumnTyper(
        options["decimal"],
        records.options.get("separator") == "semicolon",
        options["dates"],
        options["categories"],
        records.edge_strings,
        lambda _, edge: records.locate_edge(edge),
        records.notes,
    ).convert_table(columns)


def _handle_negative(
    records: Records, weight: Floats | None, meaning: Weights, columns: pd.DataFrame, treatment: str | None
) -> tuple[Floats | None, pd.DataFrame, Bools | slice]:
    """The weights, the edges' other columns, and which rows to keep."""
    if weight is None or not (count := int(np.count_nonzero(negative := weight < 0))):
        return weight, columns, slice(None)
    records.options["negative"] = treatment or "keep"
    if treatment == "drop":
        records.skipped += count
        records.notes.append(f"Left out {format_count(count, 'edge')} of negative weight.")
        return weight, columns, ~negative
    if treatment == "absolute":
        records.notes.append(
            f"Took {format_count(count, 'negative weight')} by size; the column “sign” marks them."
        )
        signs = pd.DataFrame({"sign": np.where(negative, np.int8(-1), np.int8(1))})
        return abs(weight), concat_columns(signs, columns), slice(None)
    return weight, columns, slice(None)


def _build_report(merging: Report, records: Records, preview: Preview) -> Report:
    inferences = [
        ChoiceNote(f"{choice.value}. {choice.reason}", remedies=choice.alternatives)
        for choice in records.choices
        if choice.state == "inferred"
    ]
    return replace(
        merging,
        format=records.format,
        y_down=records.y_down,
        records=merging.records + records.skipped + records.mirrored,
        merged=merging.merged + records.mirrored,
        skipped=merging.skipped + records.skipped,
        choices=tuple(records.choices),
        implicit_options=records.implicit_options,
        notes=(*inferences, *records.notes, *[MIRRORED_NOTE] * bool(records.mirrored), *merging.notes),
        columns=tuple(preview.columns),
        preview=tuple(tuple(cell[:_MAX_PREVIEW_LENGTH] for cell in row) for row in preview.rows),
        options={
            item.name: records.options[item.name] for item in IMPORT_OPTIONS if item.name in records.options
        },
    )


def _build_preview(records: Records, nodes: IndexedNodes) -> Preview:
    endpoints = {end: nodes.ids[getattr(nodes, end)[:PREVIEW_ROWS]] for end in ("source", "target")}
    others = records.edge_columns.head(PREVIEW_ROWS).drop(columns=[*endpoints], errors="ignore")
    columns = [*endpoints.values(), *(others[name] for name in others)]
    texts = (to_texts(cells).fillna("").tolist() for cells in columns)
    return Preview([*endpoints, *map(str, others)], [*zip(*texts, strict=True)])
