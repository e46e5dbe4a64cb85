"""The rules for tables with a row per node: nominations, adjacency lists, points and node tables."""

from collections import defaultdict
from itertools import combinations, pairwise

import numpy as np

from ...text.wording import format_list
from ..records import quote_text
from .blocks import MIN_BLOCK_WIDTH
from .column_names import GROUPS, PEOPLE, extract_noun, has_word, is_id, is_label
from .columns import Column
from .endpoints import MAX_NUMERIC_COLUMNS, list_likely_pairs, list_overlapping_pairs
from .table import Candidate, Match, Table

ADJACENCY = Candidate("adjacency", "A node and its neighbors on each row", {})
POINTS = Candidate("points", "Points, with each row’s numbers as its measurements", {})


def match_nominations(table: Table) -> Match | None:
    """A key column, and at least two columns that name its values or are numbered like Member 1, 2, 3."""
    is_declared = table.shape == "nominations"
    if not is_declared and not table.header and np.ptp(table.body.widths):
        return None
    free = table.free[table.has_row_names :]
    keys = [column for column in free if column.is_key and not column.is_relative][:4]
    for key in table.get_by_role("source") or keys or table.free[:1] * is_declared:
        others = [item for item in free if item.index > key.index or item.is_relative]
        others = [item for item in others if item is not key and item.kind in (key.kind, "empty")]
        columns = table.get_by_role("nomination") or _find_nominations(key, others) or others * is_declared
        are_ratings = not is_declared and sum(column.is_code for column in columns) > 2
        if len(columns) < 2 - is_declared or are_ratings:
            continue
        names = [table.names[column.index] for column in (key, *columns)]
        roles = table.format_roles({column.index: "nomination" for column in columns})
        caption = f"{quote_text(names[0])} chooses {format_list([*map(quote_text, names[1:])], 3)}"
        options = {"source_column": names[0], "roles": roles}
        candidate = Candidate("nominations", caption, options, (key, *columns))
        # Numbers match ids by chance, as the endpoints of numbered edges and test scores do.
        is_series = table.has_names and len({extract_noun(column.name) for column in columns}) == 1
        has_collisions = any(one.count_equal(two) for one, two in combinations([key, *columns[:9]], 2))
        is_named = all(column.is_relative for column in columns) or (
            is_series and len(columns) > 2 and not has_collisions
        )
        if is_declared or is_named or key.kind == "text" or columns[-1].filled < columns[0].filled:
            return Match([candidate], "Each row has its own id, and these columns name other nodes.")
        if is_series and (len(columns) > 2 or has_word(key.name, PEOPLE)):
            return Match([candidate], "These numbers could be other rows’ ids, or something else.", True)
    return None


def _find_nominations(key: Column, others: list[Column]) -> list[Column]:
    """The foreign keys to `key` with the rest of their numbered series, or else a series of member lists."""
    references = [column for column in others if column.is_reference_to(key)]
    series = defaultdict(list)
    for column in others:
        series[extract_noun(column.name)].append(column)
    for first, second, *rest in (columns for noun, columns in series.items() if noun and columns[1:]):
        is_roster = rest and first.kind == "text" and not first.is_category
        is_roster = is_roster and any(one.shares_values(two) for one, two in pairwise([first, second, *rest]))
        if is_roster or first.is_relative or (first.shares_values(key) and not first.is_category):
            references = [column for column in references if column.is_relative or column.kind == "text"]
            return sorted({first, second, *rest, *references}, key=lambda column: column.index)
    return references


def match_adjacency(table: Table) -> Match | None:
    """Rows of many widths, each of which starts with another node and continues with known nodes."""
    if table.shape == "adjacency":
        return Match([ADJACENCY], "")
    if table.header or table.body.width < 4 or len(np.unique(table.body.widths)) < 3:
        return None
    first, second, *further = table.columns[:4]
    known = first.values | second.values
    are_known = [cell in known for column in further for cell in column.cells if cell]
    has_spaced_names = table.rows.options.get("separator") == "space" and first.kind != "integer"
    if first.is_key and not has_spaced_names and sum(are_known) > len(are_known) * first.sample_fraction / 2:
        return Match([ADJACENCY], "The rows differ in length and name the same nodes.")
    return None


def find_measurements(table: Table, columns: list[Column]) -> list[Column]:
    """The numeric columns that are no ids, row numbers, dates or classes."""

    def is_identifier(column: Column) -> bool:
        name = column.name.casefold()
        is_named = name in ("year", "month", "day") or (name in ("target", "y") and column.is_code)
        is_named = is_named or is_id(column.name) or is_label(column.name) or has_word(column.name, GROUPS)
        return is_named or (column.index == 0 and (column.is_counter or table.has_row_names))

    if assigned := table.get_by_role("measurement"):
        return assigned
    numeric = [column for column in columns if column.is_numeric and column.index not in table.roles]
    numeric = [column for column in numeric if column.kind == "float" or not is_identifier(column)]
    integers = [column for column in numeric if column.kind == "integer"]
    leading = numeric[:MIN_BLOCK_WIDTH]
    if sum(not column.is_code for column in leading) < max(len(leading) / 2, 2):
        return numeric
    # Among hundreds of counts, some are small. A class stands first or last.
    candidates = [integers[0], integers[-1]] if len(integers) > MIN_BLOCK_WIDTH else integers
    classes = {column for column in candidates if column.is_code}
    return [column for column in numeric if column not in classes]


def list_varying_measurements(table: Table) -> list[Column]:
    return [
        column
        for column in find_measurements(table, table.columns)
        if len(column.values) > 1 + column.is_binary
    ]


def match_points(table: Table) -> Match | None:
    """Two columns of fractions or many of integers, unless two other columns could be endpoints."""
    if table.shape == "points":
        return Match([POINTS], "")
    columns = list_varying_measurements(table)
    if sum(column.kind == "float" for column in columns) < 2 and len(columns) <= MAX_NUMERIC_COLUMNS:
        return None
    pairs = [pair for pair in list_likely_pairs(table) if all(column.holds_names for column in pair)]
    pairs += [pair for pair in list_overlapping_pairs(table) if pair == (*table.columns[:2],)]
    has_endpoints = any(not any(column.is_key or column.is_category for column in pair) for pair in pairs)
    if has_endpoints and len(columns) <= MAX_NUMERIC_COLUMNS:
        return Match([], "This table could list edges, or points with their measurements.", True)
    return Match([POINTS], "Several columns hold measurements, and no two hold the same nodes.")


def is_node_table(table: Table) -> bool:
    """Whether the rows have their own ids or names, and too few measurements to be points."""
    keys = [column for column in table.keys if is_id(column.name) or is_label(column.name)]
    pairs = list_likely_pairs(table)
    if len(pairs) == 1 and (pairs[0][1].has_lists or all(is_id(column.name) for column in pairs[0])):
        return False
    return bool(keys or (table.keys and not pairs)) and len(list_varying_measurements(table)) <= 2
