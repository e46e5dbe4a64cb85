"""The rules that find the two endpoint columns of an edge list."""

from collections import Counter
from itertools import combinations, permutations

from ..records import quote_text
from .column_names import (
    ENDPOINT_WORDS,
    PEOPLE,
    extract_noun,
    has_word,
    have_same_noun,
    is_generic,
    pair_names,
)
from .columns import Column
from .table import Candidate, Match, Table

Pair = tuple[Column, Column]
_MAX_ENDPOINT_COLUMNS = 20  # the columns that are compared in pairs
MAX_NUMERIC_COLUMNS = 6  # more numeric columns than this are measurements


def match_named_pair(table: Table) -> Match | None:
    """Columns named like from and to, start station and end station, or person1 and person2."""
    has_text_pair = sum(column.kind == "text" and not column.is_category for column in table.node_columns) > 1
    ranks = {}
    for (first, second), names in pair_names([column.name for column in table.columns]).items():
        source, target = pair = table.columns[first], table.columns[second]
        can_be_nodes = {*pair} <= {*table.node_columns}
        if source.is_numeric and target.is_numeric and names.is_standard:
            # Beside other nodes they are a period, as in Mentor, Mentee, From, To.
            has_other_nodes = has_text_pair or (table.keys and not can_be_nodes)
            can_be_nodes = (can_be_nodes and source.shares_values(target)) or not has_other_nodes
        elif (
            source.is_numeric and not names.is_bare
        ):  # they describe the row in Name, Exam 1, Exam 2, or t0, t1
            can_be_nodes &= not (table.has_label_key or (has_text_pair and names.words == ("0", "1")))
        can_be_nodes |= not table.node_columns and has_word(source.name, {"edge"})  # edge1, edge2
        if (can_be_nodes or names.words == ("source", "target")) and table.allows_pair(*pair):
            ranks[pair] = names
    if not ranks:
        return None
    best = min(names.rank for names in ranks.values())
    pairs = _drop_redundant([pair for pair, names in ranks.items() if names.rank == best])
    return _match_pairs(table, pairs, "" if ranks[pairs[0]].is_standard else "Their names form a pair.")


def match_edge_names(table: Table) -> Match | None:
    """A column that names each edge as Cytoscape does: "A (binds) B"."""
    for column in table.get_by_role("source") or table.free:
        if column.has_edge_names and not table.get_by_role("target"):
            options = {"source_column": (name := table.names[column.index])}
            candidate = Candidate("edges", f"Edges named in {quote_text(name)}", options, (column,))
            return Match([candidate], "" if table.roles else "Each cell names two nodes.")
    return None


def match_shared_values(table: Table) -> Match | None:
    """The only two columns that draw on the same values. Integers overlap by chance, so they need more."""
    pairs, first_pair = list_overlapping_pairs(table), tuple(table.node_columns[:2])
    if pairs and all(column.is_numeric for column in pairs[0]):
        has_rival = table.keys or sum(column.kind == "float" for column in table.columns) > 1
        named = [pair for pair in pairs if _are_named_as_ids(*pair)]
        ratings = (column for column in table.columns if column.is_relative and column.is_numeric)
        if len({*ratings}.union(*named)) > MAX_NUMERIC_COLUMNS:  # gene1, gene2, …
            return None
        pairs = (named or pairs * (pairs == [first_pair] and not has_rival)) * table.has_names
    elif table.has_label_key:  # a node table may have two similar columns
        pairs = [pair for pair in pairs if any(column.is_key for column in pair)]
    if not pairs or (first_pair in pairs and not table.has_names):
        return None
    return _match_pairs(table, pairs, "Both columns draw on the same values.")


def match_first_columns(table: Table) -> Match | None:
    """Without column names, the first two columns, unless other columns share their values instead."""
    if table.has_names or len(table.node_columns) < 2 or not table.allows_pair(*table.node_columns[:2]):
        return None
    source, target = first_pair = table.node_columns[0], table.node_columns[1]
    is_shared, numeric = source.shares_values(target), [item for item in table.columns if item.is_numeric]
    float_count = sum(column.kind == "float" for column in table.columns[: target.index])
    if float_count > is_shared or len(numeric) > (
        MAX_NUMERIC_COLUMNS if is_shared or source.holds_names else 3
    ):
        return None
    others = [
        pair for pair in list_overlapping_pairs(table) if source not in pair or source.kind != target.kind
    ]
    if others and not is_shared and (source.is_counter or target.is_category):
        return _match_pairs(table, others, "Both columns draw on the same values.")
    if others and (not is_shared or (source.is_counter and not target.is_key)):
        return _match_pairs(table, [*others, first_pair], "")
    return _match_pairs(table, [first_pair], "They are the first two columns that can hold nodes.")


def match_name_columns(table: Table) -> Match | None:
    """The only two columns of names, such as people and their clubs."""
    if len(pairs := list_likely_pairs(table)) != 1:
        return None
    source, target = pairs[0]
    has_values = len(table.columns) > 2 + table.has_row_names + ("weight" in map(str.casefold, table.header))
    is_row_per_node = source.is_key and not (target.has_lists or source.has_lists)
    required_name_count = 2 if has_values else 0 if table.shape else 1
    if (has_values and is_row_per_node) or source.holds_names + target.holds_names < required_name_count:
        return None
    return _match_pairs(table, pairs, "No other columns hold names.")


def list_overlapping_pairs(table: Table) -> list[Pair]:
    pairs = [pair for pair in _list_pairs(table, table.node_columns) if pair[0].shares_values(pair[1])]
    if len(table.columns) > 2:  # in two copies of one column, nearly every row would be a loop
        pairs = [pair for pair in pairs if pair[0].count_equal(pair[1]) < 0.8 * len(pair[0].cells)]
    return _drop_redundant(pairs)


def list_likely_pairs(table: Table) -> list[Pair]:
    """Pairs of columns with names, or else with any possible nodes."""
    names = [column for column in table.node_columns if column.holds_names]
    tiers = ([column for column in names if not column.is_category], names, table.node_columns)
    return next(filter(None, (_list_pairs(table, columns) for columns in tiers)), [])


def make_edge_candidate(table: Table, source: Column, target: Column) -> Candidate:
    if source.has_lists and not target.has_lists and not table.roles:
        source, target = target, source
    names = table.names[source.index], table.names[target.index]
    caption = f"Edges from {quote_text(names[0])} to {quote_text(names[1])}"
    options = {"source_column": names[0], "target_column": names[1]}
    return Candidate("edges", caption, options, (source, target))


def _list_pairs(table: Table, columns: list[Column]) -> list[Pair]:
    assigned = table.get_by_role("source") + table.get_by_role("target")
    columns = [*dict.fromkeys([*assigned, *columns[:_MAX_ENDPOINT_COLUMNS]])]
    pairs = permutations(columns, 2) if assigned else combinations(columns, 2)
    return [(source, target) for source, target in pairs if table.allows_pair(source, target)]


def _match_pairs(table: Table, pairs: list[Pair], reason: str) -> Match:
    candidates = [make_edge_candidate(table, *pair) for pair in pairs]
    if len(pairs) > 1:
        return Match(candidates, "More than one pair of columns could be the source and the target.", True)
    source, target = pairs[0]
    are_unique = all(column.is_key for column in pairs[0]) and source.values.isdisjoint(target.values)
    are_coordinates = {source.name, target.name} == {"x", "y"} or (are_unique and len(source.cells) >= 10)
    if reason and are_coordinates and source.is_numeric and target.is_numeric and not source.holds_names:
        return Match([], "These numbers could be coordinates, or the ids of nodes.", True)
    if reason and are_coordinates and are_unique and not table.has_names and len(table.columns) > 2:
        return Match(candidates, "No value of these two columns recurs, so no two edges would meet.", True)
    return Match(candidates, reason)


def _drop_redundant(pairs: list[Pair]) -> list[Pair]:
    """Drop pairs that only describe another pair's nodes. Then prefer names to categories and numbers."""

    def describes(pair: Pair, other: Pair) -> bool:
        cells = [item[0].cells + item[1].cells for item in (other, pair)]
        rows = {row for row in zip(*cells, strict=True) if all(row)}
        return len(rows) <= 1.05 * len({node for node, _ in rows})

    remaining = pairs[:30]
    for pair in sorted(remaining, key=lambda pair: (not pair[0].is_numeric, -pair[0].index)):
        others = (other for other in remaining if {*pair}.isdisjoint(other))
        if any(describes(pair, other) for other in others if other[0].repeats or other[1].repeats):
            remaining.remove(pair)

    def rank_pair(pair: Pair) -> tuple[bool, ...]:
        traits = ((column.is_category, not column.holds_names) for column in pair)
        return *map(any, zip(*traits, strict=True)), pair[0].is_numeric and pair[1].is_numeric

    return [pair for pair in remaining if rank_pair(pair) == min(map(rank_pair, remaining))]


def _are_named_as_ids(source: Column, target: Column) -> bool:
    if source.is_key:
        return target.is_relative
    if source.is_category and not source.holds_names:  # answers on a scale, as in Q1, Q2
        return False
    return (source.holds_names and target.holds_names) or have_same_noun(source.name, target.name)


def match_node_kinds(table: Table, source: Column, target: Column) -> tuple[bool, str, bool] | None:
    """Whether 3 in one column is another node than 3 in the other, the reason, and whether that is open."""
    names, nouns = (source.name, target.name), (extract_noun(source.name), extract_noun(target.name))
    can_collide = source.kind == target.kind == "integer" and not source.values.isdisjoint(target.values)
    is_one_kind = pair_names(names) or have_same_noun(*names) or source.is_relative or target.is_relative
    is_one_kind = is_one_kind or not ENDPOINT_WORDS.isdisjoint(nouns)
    if not can_collide or is_one_kind or min(map(len, nouns)) < 3 or table.options["two_mode"] is not None:
        return None
    if all(map(is_generic, nouns)) and not all(has_word(name, PEOPLE) for name in nouns):
        return True, "The columns are named after different kinds of thing.", False
    counts, loop_count = Counter(target.cells), source.count_equal(target)
    expected_loop_count = sum(counts[cell] for cell in source.cells if cell) / len(source.cells)
    is_evident = expected_loop_count >= 3 or len(source.cells) < 8 or table.options["target_column"]
    if is_evident and not loop_count:  # two kinds would give loops by chance
        return None
    return loop_count > 0, "Both columns use the same numbers, perhaps for different things.", True
