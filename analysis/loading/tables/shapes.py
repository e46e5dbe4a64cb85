"""Reading a table: the first rule that matches decides its shape, or else asks."""

from ...errors import EigencutError
from ...notes import Note
from ...report import Choice
from ...text.wording import format_list
from ..limits import Limits
from ..questions import NodeTableAlone, make_choice
from ..records import Options, Records, format_lines, make_parse_error, quote_text
from . import endpoints, node_rows
from .cells import Rows
from .columns import MAX_PROFILED_COLUMNS
from .edge_list import read_edges
from .matrix import read_matrix
from .matrix_layout import match_matrix
from .points import read_points
from .table import Candidate, Match, Table

_RULES = (
    ("matrix", match_matrix),
    ("nominations", node_rows.match_nominations),
    ("edges", endpoints.match_named_pair),
    ("adjacency", node_rows.match_adjacency),
    ("edges", endpoints.match_edge_names),
    ("edges", endpoints.match_shared_values),
    ("edges", endpoints.match_first_columns),
)
# These rest on the absence of other evidence, so they do not apply to a node table.
_FALLBACK_RULES = (("points", node_rows.match_points), ("edges", endpoints.match_name_columns))
_READERS = {"matrix": read_matrix, "points": read_points}


def read_table(rows: Rows, options: Options, limits: Limits) -> Records:
    table = Table(rows, options)
    return read_candidate(table, choose_candidate(table), limits)


def match_shape(table: Table, use_fallbacks: bool = True) -> Match | None:
    """The outcome of the first rule that the options allow and that matches."""
    sources, targets = table.get_by_role("source"), table.get_by_role("target")
    if table.shape == "edges" and sources and targets:
        return Match([endpoints.make_edge_candidate(table, sources[0], targets[0])], "")
    is_excluded = {
        "edges": False,
        "matrix": table.roles,
        "nominations": table.named is not None or table.options["two_mode"],
        "adjacency": sources or table.options["two_mode"],
        "points": sources or table.options["two_mode"],
    }
    shapes = {table.shape} if table.shape else {shape for shape in is_excluded if not is_excluded[shape]}
    for shape, rule in _RULES:
        if shape in shapes and (match := rule(table)):
            return match
    if not use_fallbacks or (not table.shape and not sources and node_rows.is_node_table(table)):
        return None
    return next(filter(None, (rule(table) for shape, rule in _FALLBACK_RULES if shape in shapes)), None)


def choose_candidate(table: Table) -> Candidate:
    """The reading of `table`, whose choices are added to it. Raises a `Question` if one is open."""
    if not len(table.body) and table.shape != "matrix":
        cause = "This file has a header but no edges. Check that it was saved completely."
        raise EigencutError(cause, {"That row is data": {"header": "false"}})
    if table.rows.width < 2 and not table.shape:
        raise EigencutError(
            "This file has one column, and an edge needs two: a source and a target. "
            "Write each edge on its own line, as in “a,b”, or choose the separator."
        )
    match = match_shape(table)
    candidates, reason, is_open = match or Match([], "Nothing shows how this table is a graph.", True)
    if not candidates or candidates[0].shape != "matrix":
        table.choices.append(_choose_header(table))
    if table.get_by_role("nomination") and table.get_by_role("source"):
        reason = ""
    if is_open or (reason and candidates[0].shape != "matrix"):
        candidates = candidates + _list_alternatives(table)
    readings = {candidate.caption: {"shape": candidate.shape} | candidate.options for candidate in candidates}
    if not match and not table.shape and node_rows.is_node_table(table):
        cause = "This looks like a table of nodes: it has ids but no source and target columns."
        raise NodeTableAlone(f"{cause} Add the file of edges to it.", readings)
    if not readings:
        raise EigencutError(
            f"The columns ({format_list(table.names, 8)}) do not seem to include both a source and a target. "
            "Add what is missing, or choose the source column and the target column."
        )
    best = candidates[0]
    is_edge_list = best.shape == "edges"
    table.choices.append(make_choice("endpoints" if is_edge_list else "shape", readings, reason, is_open))
    if is_edge_list and best.columns[1:] and (kinds := endpoints.match_node_kinds(table, *best.columns)):
        readings = {"Two kinds of node": {"two_mode": "true"}, "One kind of node": {"two_mode": "false"}}
        table.choices.append(make_choice("two_mode", readings, *kinds[1:], is_reversed=not kinds[0]))
        return best._replace(options=best.options | {"two_mode": "true"})
    return best


def _list_alternatives(table: Table) -> list[Candidate]:
    """The other plausible readings, the most likely first."""
    pairs = dict.fromkeys(endpoints.list_overlapping_pairs(table) + endpoints.list_likely_pairs(table))
    named = endpoints.match_named_pair(table)
    edges = [endpoints.make_edge_candidate(table, *pair) for pair in [*pairs][:4]]
    measurement_count = len(node_rows.list_varying_measurements(table))
    points = [node_rows.POINTS] * (measurement_count > 1 and not table.get_by_role("source"))
    has_names = any(all(column.holds_names and not column.is_key for column in pair) for pair in pairs)
    candidates = (named.candidates if named else []) + (edges + points if has_names else points + edges)
    return [candidate for candidate in candidates if table.shape in (None, candidate.shape)]


def _choose_header(table: Table) -> Choice:
    has_header, reason, is_open = table.header_evidence
    readings = {"The first row is a header": {"header": "true"}, "The first row is data": {"header": "false"}}
    row = f"{table.rows.locate_row(0).capitalize()}, {quote_text(', '.join(table.rows.get_head(1)[0]))},"
    return make_choice("header", readings, reason and f"{row} {reason}.", is_open, is_reversed=not has_header)


def read_candidate(table: Table, candidate: Candidate, limits: Limits) -> Records:
    rows, has_columns = table.all_rows, candidate.shape not in ("matrix", "adjacency")
    if has_columns:
        _require_equal_widths(table)
    records = _READERS.get(candidate.shape, read_edges)(table, candidate, limits)
    if has_columns:
        width = len(table.names) if candidate.shape == "edges" else MAX_PROFILED_COLUMNS
        records.preview = table.body.to_preview(width, table.header)
    else:
        records.preview = table.rows.to_preview(12)
    records.notes[:0] = rows.notes
    for part, lines in {
        "title": rows.lines[: table.start * (candidate.shape != "adjacency")],
        "subheader": rows.lines[table.start + 1 :][: table.subheader_count],
        "footer": rows.lines[table.stop :],
    }.items():
        records.implicit_options[f"{part}_rows"] = str(len(lines))
        if len(lines):
            note = f"Passed over the {part} on {format_lines(lines, rows.unit)}."
            records.notes.append(Note(note, remedies={"Read it as data": {f"{part}_rows": "0"}}))
    records.choices[:0], records.rows = table.choices, rows
    defaults = {"shape": candidate.shape, "header": str(table.has_header).lower()}
    records.options = defaults | candidate.options | records.options | rows.options
    return records


def _require_equal_widths(table: Table) -> None:
    """Refuse a row with cells to spare, since a stray separator may have shifted them all."""
    rows, first, last = table.body, table.columns[0], table.columns[-1]
    is_padded = rows.is_rectangular and last.is_numeric and not (first.is_numeric and first.is_key)
    if table.has_header and rows.width > len(table.header) > 1:
        could_shift = "separator" in rows.options and any(rows.list_column(len(table.header)))
        if could_shift and (rows.widths.min() < rows.width or last.kind == "integer"):
            row = int((rows.widths > len(table.header)).argmax())
            raise make_parse_error(
                rows.locate_row(row),
                f"this row has {rows.widths[row]} cells and the header has {len(table.header)}. "
                "Put quotes around any name or number that holds the separator, or name the extra column.",
            )
    elif (
        not (table.header or table.shape or is_padded)
        and (minimum := rows.widths.min(where=rows.widths > 1, initial=rows.width)) < rows.width
    ):
        is_optional = (rows.width == 3 and last.is_numeric) or (
            last.filled > 0.8 and (last.is_numeric or minimum > 3)
        )
        if not is_optional:
            raise make_parse_error(
                rows.locate_row(int(rows.widths.argmax())),
                f"this row has {rows.width} cells and others have {minimum}. Put quotes around names that "
                "hold the separator, or say that each row is a node and its neighbors, or one edge.",
                {"A node and its neighbors": {"shape": "adjacency"}, "One edge a row": {"shape": "edges"}},
            )
