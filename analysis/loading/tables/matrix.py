"""An adjacency or incidence matrix in a table, with or without labels."""

import numpy as np
import pandas as pd

from ...edges import concat_columns
from ...errors import EigencutError
from ...text.wording import format_list
from ..adjacency_matrix import Cells, read_two_mode
from ..limits import Limits
from ..matrix_kinds import get_leading_block, read_square
from ..numbers import MISSING, parse_numbers, require_numbers
from ..questions import Question
from ..records import Options, Records, make_parse_error, make_serial_ids, quote_text, to_texts
from .cells import Rows
from .column_names import is_total, make_unique
from .matrix_layout import TICKS, ZEROS, has_corner, is_counter, normalize_label
from .table import Candidate, Table


def read_matrix(table: Table, candidate: Candidate, limits: Limits) -> Records:
    rows, options = table.rows, table.options
    top, left = (int(candidate.options[name] == "true") for name in ("header", "row_labels"))
    rows = rows.select_columns([*candidate.matrix_columns]) if candidate.matrix_columns else rows
    body, notes = rows[top:], []
    column_ids = rows.get_row(0)[left and has_corner(rows) :] if top else []
    if top and body.width - left > len(column_ids):
        cause = "this row has more cells than there are column labels. Correct the row."
        raise make_parse_error(body.locate_row(int(body.widths.argmax())), cause)
    if left and len(body) and is_total(body.get_row(len(body) - 1)[0]):
        body = body[:-1]
        notes.append("Left out the row of totals.")
    if column_ids and is_total(column_ids[-1]):
        column_ids = column_ids[:-1]
        body = body.truncate_rows(len(column_ids) + left)
        notes.append("Left out the column of totals.")
    row_ids = body.get_column(0).str.removesuffix(":").tolist() if left else []
    is_sparse = np.mean([cell in ZEROS for row in body.get_head(30) for cell in row] or [False]) > 0.4
    row, column, cells = body.find_nonempty(left, [*table.missing, *ZEROS * bool(is_sparse)])
    numbers = parse_numbers(cells, options["decimal"], body.has_semicolons, infinite=True)
    if numbers.invalid.any() and cells.dtype == "str":  # check marks, or significance stars
        cells = cells.str.rstrip("*").mask(cells.isin(TICKS), "1").mask(cells.isin(ZEROS), "0")
        numbers = parse_numbers(cells, options["decimal"], body.has_semicolons, infinite=True)
    require_numbers(numbers, cells, lambda cell: body.locate_row(row[cell]), ignorable=False)
    limits.check_edges(int(np.count_nonzero(numbers.values > 0)))
    shape = (len(body), len(column_ids) or max(body.width - left, 0))
    is_half = _is_half_blank(body, left)
    records = _read_labeled(
        f"{rows.format} (matrix)", column_ids, row_ids, shape, (row, column, numbers.values), options, is_half
    )
    if candidate.matrix_columns:
        _add_node_columns(table, candidate.matrix_columns, len(body), records)
    if not (top or left):
        notes.append("The matrix has no labels, so its nodes are numbered from 0.")
    records.notes += notes
    records.implicit_options["two_mode"] = str("mode" in records.node_columns).lower()
    records.options |= {"decimal": "comma"} if numbers.decimal == "comma" else {}
    return records


def _add_node_columns(table: Table, columns: tuple[int, ...], row_count: int, records: Records) -> None:
    """The columns other than the matrix's `columns` become node columns. The rows are the first nodes."""
    header, body = make_unique(table.rows.get_row(0)), table.rows[1 : row_count + 1]
    others = {name: body.get_column(index) for index, name in enumerate(header) if index not in columns}
    records.node_columns = concat_columns(records.node_columns, pd.DataFrame(others))
    records.notes.append(
        f"Took {format_list([*map(quote_text, others)])} as describing the rows of the matrix."
    )


def _read_labeled(
    format: str,
    column_ids: list[str],
    row_ids: list[str],
    shape: tuple[int, int],
    cells: Cells,
    options: Options,
    is_half: bool,
) -> Records:
    """Match the columns to the rows by normalized label, or else by index."""
    by_stem = {normalize_label(label): label for label in row_ids}
    respelled = [by_stem.get(normalize_label(label), label) for label in column_ids]
    if len(by_stem) == len(row_ids) and sorted(respelled) == sorted(row_ids):
        column_ids = respelled
    for labels in (column_ids, row_ids):
        _require_distinct(labels)
    row, column, value = cells
    # A strict triangle lacks the row of the first or last node, and the column of the other.
    if len(column_ids) > 2 and column_ids[1:] == row_ids[:-1] and (column <= row).all():
        column_ids, row_ids = [*column_ids, row_ids[-1]], [column_ids[0], *row_ids]
        row, is_half = row + 1, True
    elif len(column_ids) > 2 and row_ids[1:] == column_ids[:-1] and (column >= row).all():
        column_ids, row_ids = [row_ids[0], *column_ids], [*row_ids, column_ids[-1]]
        column, is_half = column + 1, True
    requested = options["two_mode"]
    if requested or (requested is None and _is_two_mode(column_ids, row_ids, shape, cells)):
        row_ids = row_ids or make_serial_ids(shape[0], 0).tolist()
        column_ids = column_ids or make_serial_ids(shape[1], 0).tolist()
        return read_two_mode(format, column_ids, row_ids, cells)
    nodes = pd.Index(row_ids or column_ids or make_serial_ids(max(shape), 0))
    if is_matched := not set(column_ids).isdisjoint(row_ids) and column_ids != row_ids:
        nodes = pd.Index(row_ids + column_ids).unique()
        column = nodes.get_indexer(pd.Index(column_ids))[column]
    elif shape[1] > len(nodes) or shape[0] > len(nodes):
        raise EigencutError(
            f"A matrix of one kind of node is square, and this one is {shape[0]:,} by {shape[1]:,}."
        )
    records = read_square(format, to_texts(nodes), (row, column, value), options, is_half and not is_matched)
    if is_matched and (unmatched := sorted(set(column_ids) ^ set(row_ids))):
        records.warn(f"Some labels are on a row or a column but not on both ({format_list(unmatched)}).")
    return records


def _is_two_mode(column_ids: list[str], row_ids: list[str], shape: tuple[int, int], cells: Cells) -> bool:
    """Whether the rows and the columns are different things, such as people and events."""
    is_square = shape[0] == shape[1]
    if len(set(column_ids) & set(row_ids)) > min(shape) / 2:
        if is_square or not all(map(str.isdecimal, column_ids + row_ids)):
            return False
    elif not (is_square and column_ids and row_ids):
        return not is_square
    else:  # square, with labels such as r1 and c1
        block = get_leading_block(*cells, shape[0])
        is_uneven = np.ptp(block.diagonal()) and not is_counter(row_ids)
        if len(block) < 4 or np.allclose(block, block.T) or is_uneven:
            return len(block) < 4 or not np.allclose(block, block.T)
    raise Question(
        "The rows and the columns of this matrix could be the same nodes, or two kinds of node. Say which.",
        {"Two kinds of node": {"two_mode": "true"}, "The same nodes": {"two_mode": "false"}},
        "two_mode",
    )


def _require_distinct(labels: list[str]) -> None:
    index = pd.Index(labels, dtype="str")
    if index.has_duplicates or "" in index:
        repeated = index[index.duplicated()]
        cause = "A blank label" if "" in index else f"The repeated label {quote_text(repeated[0])}"
        raise EigencutError(
            f"{cause} leaves it unclear which node a row or column is. Give each its own label.",
            {"Read as edges": {"shape": "edges"}},
        )


def _is_half_blank(body: Rows, left: int) -> bool:
    """Whether one side of the diagonal has nothing, not even zeros."""
    head = [*enumerate(body.get_head(100, 100), left)]
    upper = (cell for index, row in head for cell in row[index + 1 :])
    lower = (cell for index, row in head for cell in row[left:index])
    return any(all(cell.lower() in MISSING for cell in half) for half in (upper, lower))
