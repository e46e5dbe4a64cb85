"""The rules that recognize a matrix and its labels."""

import re
from itertools import pairwise

import numpy as np

from ...errors import EigencutError
from ...graph import Floats
from ..numbers import MISSING, is_number
from .cells import Rows
from .column_names import ATTRIBUTES, GROUPS, RELATIVES, has_word, is_total, match_weight_name
from .table import Candidate, Match, Table


def _expand_cases(words: str) -> tuple[str, ...]:
    return tuple({spell(word): None for word in words.split() for spell in (str.lower, str.title, str.upper)})


ZEROS = ("0", "0.0", *_expand_cases("false no absent"), "N")
TICKS = (*_expand_cases("x true yes present ✓ ✔"), "Y")
_NO_EDGE = MISSING | {"inf", "infinity", "∞"}
_CAPTIONS = {  # by whether the first row and the first column hold labels
    (True, True): "A matrix with labels",
    (False, False): "A matrix without labels",
    (True, False): "A matrix with labels above",
    (False, True): "A matrix with labels at the left",
}
_COUNTS_QUESTION = "These numbers could join the rows to the columns, or be measurements."
_SAMPLE_SIZE, _MAX_LABEL_COUNT = 13, 20_000
_MAX_SEARCH_COLUMNS = 1000  # a wider matrix is not searched for node columns


def normalize_label(label: str) -> str:
    """Undo respellings above a column: R's New.York and X7, and a journal's 3 for "3. Age"."""
    label = re.sub(r"^(\d+)\. .*", r"\1", label)
    return re.sub(r"^[xv](?=\d)", "", re.sub(r"\W", ".", label.casefold()))


def match_matrix(table: Table) -> Match | None:
    """The first layout of labels that leaves a matrix. Ascending numbers may be labels or cells."""
    is_declared = table.shape == "matrix"
    if min(table.rows.width, len(table.rows)) < 3 and not is_declared:
        return None
    indices = _find_matrix_columns(table)
    rows = table.rows[: 2 * table.rows.width + 20].select_columns(indices) if indices else table.rows
    block, matches = _parse_block(rows, min(rows.width, _SAMPLE_SIZE)), []
    last_column = rows[1:].list_column(rows.width - 1) if len(rows) == rows.width > 3 else [""]
    if np.isnan(block[0, 0]) and sorted(last_column) == sorted(rows.get_row(0)[: len(rows) - 1]):
        raise EigencutError("This matrix has its row labels in the last column. Move them to the first.")
    layouts = []
    for (top, left), caption in _CAPTIONS.items():
        if table.options["header"] in (None, top) and table.options["row_labels"] in (None, left):
            options = {"header": str(top).lower(), "row_labels": str(left).lower()}
            layouts.append(Candidate("matrix", caption, options, matrix_columns=tuple(indices)))
            if evidence := _test_layout(table, rows, block, top, left):
                matches.append(Match(layouts[-1:], *evidence))
    matches = [match for match in matches if match.reason != _COUNTS_QUESTION] or matches  # the weakest
    if is_declared and not matches:  # words are labels, and the reader reports any other cell
        has_words = bool(np.isnan(block[0, 1:]).any()), bool(np.isnan(block[1:, 0]).any())
        matches = [Match([layout], "") for layout in layouts if layout.caption == _CAPTIONS[has_words]]
    if not matches or (is_declared and len(layouts) == 1):
        return Match(layouts[:1], "") if is_declared else None
    if matches[0].is_open and matches[1:]:
        candidates = [match.candidates[0] for match in matches]
        return Match(
            candidates, "This matrix can be read in more than one way, with or without labels.", True
        )
    return matches[0]._replace(is_open=matches[0].is_open and not is_declared)


def has_corner(rows: Rows) -> bool:
    """Whether the row of column labels has a cell above the row labels."""
    return bool(rows.widths[0] >= rows.width or not rows.get_row(0)[0])


def _test_layout(table: Table, rows: Rows, block: Floats, top: bool, left: bool) -> tuple[str, bool] | None:
    """The reason why these labels leave a matrix, and whether that is open."""
    first_row, first_column = (
        rows.get_row(0),
        rows[: min(2 * rows.width + 20, _MAX_LABEL_COUNT)].list_column(0),
    )
    above, beside = first_row[left and has_corner(rows) :] * top, first_column[top:] * left
    height = len(table.rows) - top - any(map(is_total, beside[-1:]))
    width = (len(above) or rows.width - left) - any(map(is_total, above[-1:]))
    cells = block[top:, left:][:height, :width]
    if not cells.size or np.isnan(cells).mean() > 0.12 or not all(map(_can_be_labels, (above, beside))):
        return None
    has_words = not all(is_number(label) or label.lower() in _NO_EDGE for label in above + beside)
    shared_count = len({*map(normalize_label, above)} & {*map(normalize_label, beside)})
    if shared_count > min(height, width) / 2 and (height == width or not all(map(str.isdecimal, beside))):
        # The first row and column of any symmetric matrix agree, whether or not they are labels.
        is_corner_a_cell = has_corner(rows) and (rows.get_row(1)[1:2] or [""]) == first_row[:1]
        if (
            has_words
            or is_counter(above)
            or not (is_corner_a_cell or (is_number(first_row[0]) and width < 4))
        ):
            return "The rows and the columns have the same labels.", False
        is_ascending = width > 3 and all(map(str.isdecimal, above)) and above == sorted(above, key=int)
        return ("The labels ascend.", table.options["header"] is None) if is_ascending else None
    are_nominations = above and (cells > 1).any() and all(has_word(name, RELATIVES) for name in above)
    if table.named is not None or are_nominations or any(map(match_weight_name, above[:5])):
        return None
    is_one_sided = top != left and height == width > 3 and not cells.diagonal().any()
    are_counters = all(map(is_counter, filter(None, (above, beside))))
    if first_row[0] and not (has_words or are_counters or is_one_sided):
        return None
    is_ragged = (
        not (top and left)
        and (np.diff(rows.widths[top:200]) < 0).any()
        and (np.diff(rows.widths[:200]) > 0).any()
    )
    if height == width > 2:
        cells = cells[: min(cells.shape), : min(cells.shape)]
        has_flat_diagonal = not np.ptp(cells.diagonal()) and cells[0, 0] in (0, 1)
        if has_flat_diagonal or (width > 3 and np.allclose(cells, cells.T, rtol=1e-4, atol=0)):
            return "It is square, and symmetric or with a constant diagonal.", False
        if not is_ragged and (width > 3 or np.allclose(cells, cells.T)):
            return "This table is square, as a matrix is.", width < 6
    if is_ragged or width < (2 if top and left and has_words else 4) or (top != left and left):
        return None
    if top and left and np.isin(cells, (0, 1)).all() and cells.any():
        return "Each row has its own label, and the cells are only ticks.", False
    are_amounts = (cells >= 0).all() and (cells == 0).any(axis=0).mean() > 0.8  # not a few flags
    if top == left and width > 3 and (cells == 0).mean() > 0.3 and (are_amounts or (cells % 1 == 0).all()):
        return _COUNTS_QUESTION, True
    return None


def _find_matrix_columns(table: Table) -> list[int]:
    """The label column and the cell columns, if other columns describe the rows, as sex or age do."""
    rows = table.rows
    header = rows.get_row(0)
    if not 5 < len(header) == rows.width <= _MAX_SEARCH_COLUMNS or table.options["header"] is False:
        return []
    stems = [*map(normalize_label, header)]
    leading = [[*map(normalize_label, rows[1 : 2 * len(header)].list_column(index))] for index in range(3)]
    match_counts = [len({*labels} & {*stems[1:]} - {""}) for labels in leading]
    is_square = max(match_counts) > max(0.8 * (len(rows) - 1), 3)
    key = match_counts.index(max(match_counts)) if is_square else 0
    labels = {*leading[key]}
    if (
        is_number(header[key])
        or len(labels) < len(leading[key])
        or (table.named is not None and not is_square)
    ):
        return []
    block, has_row = _parse_block(rows[1:], len(header)), np.array([stem in labels for stem in stems])
    is_attribute = np.isnan(block).mean(axis=0) > 0.5
    is_attribute |= [name.casefold() in ATTRIBUTES | GROUPS for name in header]
    if is_square:  # any other numeric column could be a node that has no row, unless it is far larger
        is_attribute |= np.median(np.nan_to_num(block), axis=0) > np.nan_to_num(block[:, has_row]).max()
    indices = [index for index in np.flatnonzero(has_row | ~is_attribute).tolist() if index != key]
    attribute_count = len(header) - 1 - len(indices)
    has_ticks = np.isin(block[:, indices], (0, 1)).all() and len(indices) > max(2 * attribute_count, 4)
    return [key, *indices] if attribute_count and (is_square or has_ticks) else []


def _parse_block(rows: Rows, width: int) -> Floats:
    head = rows.get_head(_SAMPLE_SIZE, width)
    return np.array([[*map(_parse_cell, row), *[0] * (width - len(row))] for row in head])


def _parse_cell(cell: str) -> float:
    """A cell's approximate value: 0 if it is missing or infinite, and NaN if no matrix would hold it."""
    if is_number(cell := cell.rstrip("*")):  # stars mark significance
        return float(re.sub(r"[,.](?=.*[,.])", "", cell).replace(",", "."))
    return 1 if cell in TICKS else 0 if cell in ZEROS or cell.lower() in _NO_EDGE else np.nan


def is_counter(labels: list[str]) -> bool:
    return (
        len(labels) > 2
        and labels[0] in ("0", "1")
        and all(two == str(int(one) + 1) for one, two in pairwise(labels))
    )


def _can_be_labels(labels: list[str]) -> bool:
    """Words, or distinct integers. The reader reports a few repeated words."""
    if np.isnan([*map(_parse_cell, labels[:200])]).any():
        return len({*labels}) > 0.6 * len(labels)
    return len({*labels}) == len(labels) and all(label.isalnum() for label in labels)
