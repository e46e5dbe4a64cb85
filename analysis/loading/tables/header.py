"""Detection of a table's header and subheaders."""

import re
from itertools import batched, pairwise, takewhile

import numpy as np
import pyarrow.compute as pc

from ..numbers import MISSING, is_number
from .cells import Rows, as_series
from .column_names import (
    ENDPOINT_WORDS,
    RELATIVES,
    extract_noun,
    find_endpoints,
    has_word,
    is_generic,
    is_id,
    match_weight_name,
    pair_names,
)
from .columns import Column, profile_columns
from .layout import MAX_TITLE_ROWS

_SAMPLE_ROWS = 2000
_MAX_HEADER_ROWS = 3
# Ways in which the names in one column tend to be written alike.
_TRAITS = [re.compile(form) for form in (r"\d", r"\S \S", r"^[A-Z]", r"[a-z]", r"\B[A-Z]", r"[^\w ]")]


def find_named_header(rows: Rows) -> int | None:
    """The row that names the source and target columns, if one does."""
    for index, row in enumerate(rows.get_head(MAX_TITLE_ROWS)):
        endpoints = find_endpoints(row)
        if (
            endpoints
            and (index == 0 or len(row[endpoints[0]]) > 1)
            and not _is_repeated(rows[index:_SAMPLE_ROWS], endpoints)
        ):
            return index
    return None


def count_subheaders(rows: Rows) -> int:
    """The number of rows that continue the header: units, survey questions, or a second level."""
    head = rows.get_head(_MAX_HEADER_ROWS + 1)
    if len(head) < 3 or len(head[0]) < 2 or any(map(is_number, head[0])):
        return 0
    if _has_units(*head[1:3]):
        return 1 + count_subheaders(rows[np.r_[0, 2 : min(len(rows), 200)]])
    if len(rows) < 8 or any(map(is_number, head[1])) or _is_repeated(rows[1:200], (0, 1)):
        return 0
    columns = profile_columns(rows[_MAX_HEADER_ROWS:200], [])
    has_gaps = len(head[0]) < len(columns) or not all(head[0])  # as under a name that spans columns

    def is_subheader(row: list[str]) -> bool:
        is_question = any(cell.endswith("?") for cell in row)
        is_new = not any(cell in column.values for cell, column in zip(row, columns, strict=False))
        return is_new and (
            is_question or sum(map(_is_word_over_values, row, columns, strict=False)) > 1 - has_gaps
        )

    is_header = any(map(_is_word_over_values, head[0], columns, strict=False)) or find_endpoints(head[0])
    return len([*takewhile(is_subheader, head[1:-1])]) if is_header else 0


def _has_units(row: list[str], below: list[str]) -> bool:
    """Whether a row is like ",,km", ",-,-" or "(name),(name),(km)", above a row with numbers."""
    is_nameless = len({*row[:2]}) == 1 or all(cell[:1] in "([" for cell in row[:2])
    over_numbers = (cell for cell, under in zip(row, below, strict=False) if is_number(under))
    has_unit = any(cell.lower() not in MISSING for cell in over_numbers)
    is_over_numbers = len(row) > 2 and all(map(is_number, below[:3]))
    is_unitless = not row[0] and MISSING.issuperset(row) and any(map(is_number, below))
    return is_unitless or ((is_nameless or is_over_numbers) and has_unit and not any(map(is_number, row)))


def infer_header(rows: Rows) -> tuple[bool, str, bool]:
    """Whether the first row names the columns, the reason, and whether that is open."""
    first, rest = rows.get_head(1)[0], rows[1:]
    if len(first) < 2 or not len(rest):  # by themselves, three words are no edge
        return (
            len(first) > 4 or (len(first) > 2 and not is_number(first[2])),
            "is the only one of its kind",
            False,
        )
    if (not first[0] and len(first) > 2) or is_header_short(rows):
        return True, "has no name above the row numbers, as pandas and R write it", False
    if all(cell.isdecimal() and len(cell) < 12 for cell in first):
        return _infer_numeric_header(rows)
    cells = [*zip(first, profile_columns(rest[:200], []), strict=False)]
    if _is_repeated(rows[:_SAMPLE_ROWS], (0, 1)):
        if cells[2:] and first[2].isalpha() and cells[2][1].is_numeric and _is_word_over_values(*cells[2]):
            return True, "has a word above numbers, but also a name that recurs below", True
        return False, "has a name that recurs below", False
    if any(_is_word_over_values(*cell) for cell in cells) or _is_series_header(first, rest.get_row(0)):
        return True, "has names above numbers or dates", False
    known_count = _count_column_words(first, rest)
    if not is_id(first[0]) and any(column.kind != "text" and is_number(cell) for cell, column in cells):
        return known_count > 0 and is_generic(first[0]), "has numbers", False
    if known_count > 1 or is_id(first[0]):
        return True, "has the usual names of columns", False
    unlike_count, is_isolated = sum(_is_unlike_column(*cell) for cell in cells), _is_isolated_edge(rows)
    is_uppercase = "".join(first).isupper()  # as acronyms are, so it is weak evidence
    if unlike_count and unlike_count + known_count + is_isolated > 1 and not is_uppercase:
        return True, "is written unlike every row below", False
    if (known_count or unlike_count or is_isolated) and not _is_repeated(rows, (0, 1)):
        return True, "could be a header or data", True
    return False, "is written like the rows below", False


def _is_word_over_values(cell: str, column: Column) -> bool:
    is_word = not is_number(cell) and cell.lower() not in MISSING
    return is_word and column.kind not in ("text", "empty") and not column.can_hold(cell)


def _is_unlike_column(cell: str, column: Column) -> bool:
    """Whether `cell` lacks a trait of every value below, or is none of a category's few values."""
    if column.kind != "text" or cell in column.values:
        return False
    traits = (trait for trait in _TRAITS if len(column.values) > 4 and not trait.search(cell))
    is_category = column.index > 1 and len(column.cells) >= 10 and column.is_category
    return is_category or any(all(map(trait.search, column.values)) for trait in traits)


def _count_column_words(row: list[str], rest: Rows) -> int:
    stem = re.sub(r"(\d+|.)$", "", row[1])  # person1 and person2, unless the rows continue with person3
    is_series = len(row) > 3 and extract_noun(row[1]) == extract_noun(row[2]) != row[1].casefold()
    is_pair = is_series or pair_names(row) or any(has_word(name, RELATIVES) for name in row[1:])
    if is_pair and not any(cell.startswith(stem) for cell in rest.get_row(0)[:2]):
        return 2
    if _are_roles(row) and not any(map(_are_roles, rest.get_head(20))):
        return 2
    count = sum(is_generic(cell) or cell.casefold() in ENDPOINT_WORDS for cell in row)
    return count + 2 * any(map(match_weight_name, row[2:]))


def _are_roles(row: list[str]) -> bool:
    """Whether the first two cells are like mentor and mentee, or lender and borrower."""
    pair = [cell.casefold() for cell in row[:2] if cell.isalpha()]
    is_agent = [re.search(r"...(er|or|ee|ed)$", cell) is not None for cell in pair]
    return len({*pair}) == 2 and all(is_agent) and (pair[0][:4] == pair[1][:4] or row[0].islower())


def _is_series_header(row: list[str], below: list[str]) -> bool:
    """Whether the row ends in whole numbers that count up evenly, above fractions."""
    last = [int(cell) for cell in row[-5:] if cell.isdecimal() and len(cell) < 10]
    is_even = len(last) == 5 and len({two - one for one, two in pairwise(last)}) == 1 and last[0] < last[1]
    return is_even and any(is_number(cell) and not cell.isdecimal() for cell in below[-5:])


def _is_isolated_edge(rows: Rows) -> bool:
    """Whether two words would form an edge that touches no other, where nearly all the others do."""
    is_shared = as_series(rows[1:_SAMPLE_ROWS].take_columns([0, 1])).duplicated(keep=False).to_numpy()
    are_words = all(re.fullmatch(r"\D{3,}", cell) for cell in rows.get_row(0)[:2])
    return are_words and bool(is_shared.reshape(-1, 2).any(axis=1).mean() >= 0.8)


def _infer_numeric_header(rows: Rows) -> tuple[bool, str, bool]:
    """pandas calls unnamed columns 0, 1, 2, and "34 78" may count the nodes and the edges below."""
    first, rest, is_header = [*map(int, rows.get_head(1)[0])], rows[1:], False
    if first == [*range(len(first))]:
        is_rectangular = len(first) > 4 and bool((rest.widths == len(first)).all())
        is_header = is_rectangular or not (rest.get_row(0)[0].isdecimal() or _is_repeated(rows, (0, 1)))
    elif first[1:] == [len(rest)]:
        node_count, is_repeated = len({*rest.get_column(0), *rest.get_column(1)}), _is_repeated(rows, (0, 1))
        lacks_weight = bool(rest.widths.min() > 2) and first[0] >= node_count
        if is_repeated and not lacks_weight and first[0] == node_count and first[1] > 3:
            return True, "could be an edge, or count the nodes and edges", True
        is_header = lacks_weight or (first[0] < first[1] and not is_repeated)
    return is_header, "counts the columns or the rows" if is_header else "holds only numbers", False


def _is_repeated(rows: Rows, columns: tuple[int, int]) -> bool:
    """Whether a cell of the first row recurs as an endpoint, other than in a copy of that row."""
    cells = rows.take_columns([*columns])
    names = cells[:2].filter(pc.not_equal(cells[:2], ""))
    matches = cells.take(
        np.flatnonzero(np.asarray(pc.is_in(cells, names)).reshape(-1, 2).any(axis=1).repeat(2))[:200]
    )
    return len({*batched(matches.to_pylist(), 2, strict=True)}) > 1


def is_header_short(rows: Rows) -> bool:
    """Whether the header is a cell short, since R writes no name above its row numbers."""
    if len(rows) < 3:
        return False
    first, last = rows.get_row(1)[0], rows.get_row(1)[-1]
    if rows.options.get("separator") == "comma" and first not in ("0", "1") and last.isdecimal():
        return False  # perhaps a decimal comma
    if not (rows.widths[1:] == rows.widths[0] + 1).all() or is_number(rows.get_row(0)[0]):
        return False
    numbers = rows[1:_SAMPLE_ROWS].get_column(0)
    return bool(numbers.str.isdecimal().all()) and numbers.is_unique


def find_comment_header(rows: Rows, titles: Rows) -> list[str]:
    """The names in a comment such as "# source target length", or in a title with another separator."""
    lines = [*rows.comments, *(" ".join(row) for row in titles.get_head(MAX_TITLE_ROWS))]
    names = (re.split(r"[\s,;|]+", line.strip("#%/ \t")) for line in reversed(lines))
    return next((row for row in names if len(row) == rows.width and pair_names(row)), [])
