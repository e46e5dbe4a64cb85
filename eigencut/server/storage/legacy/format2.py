"""How the reader of format 2 chose between points and pairs of endpoints: by the highest score."""

import re
from collections import Counter
from itertools import combinations

from eigencut.analysis.loading.tables.column_names import (
    ATTRIBUTES,
    GROUPS,
    has_word,
    is_id,
    is_label,
    match_weight_name,
    pair_names,
    split_words,
)
from eigencut.analysis.loading.tables.columns import Column
from eigencut.analysis.loading.tables.table import Table

_KIND_SCORES = {"empty": -20, "date": -7, "float": -5, "boolean": -4}
_LATER_SOURCE_WORDS = {"0", "de", "debtor", "desde", "lender", "mentor", "payer", "seller", "van", "who"}
_MAX_ENDPOINT_COLUMNS, _MAX_NUMERIC_COLUMNS = 12, 6


def choose_layout(table: Table, used: dict[str, str]) -> dict[str, str]:
    """`used` has the options of today's reading. Where the header names the endpoints, the readers agree."""
    endpoints = [used.get("source_column", ""), used.get("target_column", "")]
    if any(pair.words == ("head", "tail") for pair in pair_names(endpoints).values()):
        return {"source_column": endpoints[1], "target_column": endpoints[0]}
    if has_known_pair(table) or any(column.has_lists or column.has_edge_names for column in table.columns):
        return _replace_ids_by_names(table, used)
    scores = {column: _score_column(table, column) for column in table.columns}
    candidates = sorted(scores, key=lambda column: -scores[column])[:_MAX_ENDPOINT_COLUMNS]
    likely = [column for column in scores if scores[column] > -2]
    pair_scores = {
        pair: scores[pair[0]] + scores[pair[1]] + _score_pair(table, *pair, likely)
        for pair in combinations([column for column in scores if column in candidates], 2)
    }
    source, target = best = max(pair_scores, key=pair_scores.__getitem__)
    measurements = [column for column in table.all_columns if _is_measurement(table, column)]
    varying = [column for column in measurements if len(column.values) > 1 and not column.is_binary]
    float_count = sum(column.kind == "float" for column in varying)
    points_score = min((float_count - 1 if float_count > 1 else -1) + max(len(varying) - 3, 0), 5)
    if table.shape == "points" or (not table.shape and len(varying) > 1 and points_score > pair_scores[best]):
        roles = table.format_roles({column.index: "measurement" for column in measurements})
        return {"shape": "points", "roles": roles}
    return {
        "shape": "edges",
        "source_column": table.names[source.index],
        "target_column": table.names[target.index],
    }


def has_known_pair(table: Table) -> bool:
    return any(pair.words[0] not in _LATER_SOURCE_WORDS for pair in pair_names(table.header).values())


def _replace_ids_by_names(table: Table, used: dict[str, str]) -> dict[str, str]:
    """Names came before numbers like row numbers or station ids."""
    columns = dict(zip(map(str.casefold, table.names), table.columns, strict=False))
    ids = {option: used.get(option, "").casefold() for option in ("source_column", "target_column")}
    names = {option: re.sub("id$", "name", name) for option, name in ids.items()}
    if names == ids or not {*names.values(), ids["source_column"]} <= columns.keys():
        return {}
    column = columns[ids["source_column"]]
    is_row_number = column.index == 0 and _score_row_numbers(table)
    return names if column.is_numeric and (len(split_words(column.name)) > 2 or is_row_number) else {}


def _is_measurement(table: Table, column: Column) -> bool:
    name = column.name.casefold()
    is_class = name in ("target", "y") and len(column.values) <= 20 and column.repeats > 0.8
    is_named = (
        is_id(column.name) or is_label(name) or has_word(name, GROUPS) or name in ("year", "month", "day")
    )
    is_identifier = is_class or is_named or column.index == 0 < _score_row_numbers(table)
    return column.is_numeric and not (column.kind == "integer" and is_identifier)


def _is_rising(column: Column) -> bool:
    return column.kind == "integer" and len(column.values) > 2 and column.numbers == sorted(column.numbers)


def _score_row_numbers(table: Table) -> float:
    first, second = table.columns[:2]
    is_path = second.kind == "integer" and (len(first.cells) < 5 or second.is_key)
    is_counter = len(table.columns) > 2 and first.is_key and _is_rising(first) and not is_path
    return 9 if table.has_row_names else 1.5 * is_counter


def _score_column(table: Table, column: Column) -> float:
    is_year = column.kind == "integer" and 1800 <= column.span[0] <= column.span[1] <= 2100
    penalty = 5.5 * (is_year and bool(column.name)) + 2 * has_word(column.name, ATTRIBUTES)
    penalty += 2 * column.is_binary + (len(column.values) == 1 < len(column.cells))
    penalty += _score_row_numbers(table) * (column.index == 0)
    is_weight = column.kind != "text" and match_weight_name(column.name) is not None
    return _KIND_SCORES.get(column.kind, 0) - 4 * is_weight - penalty * (len(table.columns) > 2)


def _measure_overlap(first: Column, second: Column) -> float:
    """From 0 to 1. Integers are shared by chance, so their ranges count too."""
    minimum_count = max(min(len(first.values), len(second.values)), 1)
    fraction = min(1, len(first.values & second.values) / minimum_count / first.sample_fraction)
    if not first.kind == second.kind == "integer":
        return min(1, 2 * fraction)
    lows, highs = zip(first.span, second.span, strict=True)
    return float((fraction * (max(min(highs) - max(lows), 0) + 1) / (max(highs) - min(lows) + 1)) ** 0.5)


def _is_reference(column: Column, key: Column) -> bool:
    is_named = column.kind == "text" or column.is_relative
    return column.is_reference_to(key) and (is_named or _measure_overlap(key, column) > 0.7)


def _score_pair(table: Table, source: Column, target: Column, likely: list[Column]) -> float:
    overlap, size, columns = _measure_overlap(source, target), len(source.cells), table.columns
    kinds = Counter(column.kind for column in columns if len(column.values) > 1)
    is_wide = source.is_numeric and kinds["integer"] + kinds["float"] > _MAX_NUMERIC_COLUMNS
    is_among_numbers = is_wide and (kinds["integer"] > _MAX_NUMERIC_COLUMNS or not overlap)
    is_first = [source, target] == likely[:2] and not is_among_numbers
    has_row_numbers = _score_row_numbers(table) > 0
    is_leading = is_first or (has_row_numbers and [source, target] == likely[1:3])
    is_reference = [column for column in columns if _is_reference(column, source)] == [target]
    are_disjoint_keys = source.is_numeric and not overlap and size >= 10 and source.is_key and target.is_key
    score = overlap * (5 if source.kind == "text" else 3) + 4 * is_reference - 5 * are_disjoint_keys
    score += (is_id(source.name) and is_id(target.name)) - 1.5 * (source.kind != target.kind and not overlap)
    score += is_leading * (1 if source.name else 2 + 2 * is_first) + 0.5 * (target.index - source.index == 1)
    score += any(column.is_numeric and match_weight_name(column.name) for column in columns)
    score -= 2 * (not source.name and target.index == 2 and target.is_numeric and not has_row_numbers)
    if len(columns) == 2:
        return score
    pair_count = len({pair for pair in zip(source.cells, target.cells, strict=True) if all(pair)})
    is_function = pair_count == len(source.values) and len(target.values) > 1
    is_attribute = is_function and (target.repeats > 0 or source.kind != target.kind)
    has_category = any(1 < len(column.values) <= 5 and column.repeats > 0.9 for column in (source, target))
    score -= (8 * source.count_equal(target) + 2 * (size - pair_count)) / size
    score -= 2 * ((is_attribute or has_category) and not overlap)
    score -= 2 * overlap * (has_row_numbers and source.index == 0 and not is_reference)
    return score - 3.5 * (size > 7 and _is_rising(source) and target.kind == "integer" and overlap < 0.3)
