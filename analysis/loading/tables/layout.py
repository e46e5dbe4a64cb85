"""Detection of a table's title and footer."""

import re

import numpy as np

from ..numbers import MISSING, is_number
from .cells import Rows
from .column_names import is_remark, is_total

MAX_TITLE_ROWS = 30  # the rows that are searched for a header


def count_title_rows(rows: Rows) -> int:
    """How many rows at the top are unlike the table under them, in width and in content."""
    head = rows.get_head(MAX_TITLE_ROWS)
    modal_width = int(np.bincount(rows.widths[1:200].clip(max=200), minlength=1).argmax())
    for index, row in enumerate(head[:-1]):
        is_apart = rows.lines[index + 1] > rows.lines[index] + 1
        is_wordy = (
            rows.options.get("separator") == "space" and len(row) > modal_width and not is_number(row[-1])
        )
        is_sparse = sum(map(bool, row)) <= modal_width / 2 and not any(map(is_number, row))
        is_narrow = is_sparse or (len(row) < modal_width and (len(row) == 1 or is_apart))
        is_caption = row[0].endswith(":") and modal_width > 1
        if not (is_wordy or is_narrow or is_caption) or (len(row) > 1 and is_number(row[0])):
            return index
        below = {cell for later in rows[index + 1 :].get_head(200, width=2) for cell in later}
        is_typo = len(row) == 1 and not is_apart and below >= {*(split_mistyped_pair(row[0]) or row)}
        if is_typo or not below.isdisjoint(filter(None, row[:1] if is_apart else row)):
            return index
    return max(len(head) - 1, 0)


def split_mistyped_pair(cell: str) -> list[str]:
    """The two names in a cell such as "a-b" or "a b", if it has two."""
    pieces = re.split(r"\s*(?:-+>?|[,;–\s])\s*", cell)
    return pieces if len(pieces) == 2 and all(pieces) else []


def count_footer_rows(rows: Rows) -> int:
    """How many rows at the end are totals or remarks, and name nothing that another row does."""
    limit = min(MAX_TITLE_ROWS, len(rows) - 1)
    for count in range(limit):
        index = len(rows) - 1 - count
        cells = [*filter(None, rows.get_row(index))] or [""]
        is_apart = len(cells) == 1 or rows.lines[index] > rows.lines[index - 1] + 1
        names = [cell for cell in cells[:20] if not is_number(cell) and cell.lower() not in MISSING]
        is_sum = is_total(cells[0]) and all(map(is_total, names))
        is_note = is_apart and is_remark(cells[0]) and not any(map(is_remark, cells[1:]))
        is_stray = len(cells) == 1 and cells[0] in MISSING  # unless it ends the diagonal of an upper triangle
        if not (is_sum or is_note or (is_stray and rows.get_row(index - 1)[0])):
            return count
        if any(rows[1:index].get_column(column).isin(names).any() for column in range(min(rows.width, 20))):
            return count
    return max(limit, 0)
