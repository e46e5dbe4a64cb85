"""Which column holds the weights: as the file or an option declares, by its name or position, or ask."""

import numpy as np
import pandas as pd

from ...graph import Floats
from ...text.wording import format_list
from ..numbers import parse_numbers
from ..questions import make_choice
from ..records import Options, Records, quote_text, to_texts
from ..tables.column_names import (
    EDGE_WORDS,
    GROUPS,
    choose_column,
    has_word,
    is_placeholder,
    match_weight_name,
    pair_names,
    split_words,
)

NO_COLUMN = "none"
BOOLEAN_WEIGHTS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_STANDARD_NAMES = {"weight", "weights", "capacity", "strength", "distance", "length", "cost"}
_QUANTITIES = set(split_words("amount flow freq nb nbr num quantity qty rating total traffic vol volume"))
_DURATIONS = set(
    split_words("""
    dauer duración duration durée heure hora hour min minute minuto sec second seconde segundo temps tempo
    tiempo time zeit
""")
)
# Only these make a distance of a compound name: cost_usd and message_length may be volumes.
_DISTANCE_WORDS = set(
    split_words("""
    dissimilarity dist distance distancia distanz edge entfernung feet ft kilometer km m meter metre mi mile
    path road route segment travel
""")
)
_TIME_WORDS = set(split_words("date day month time timestamp week year"))
# Numbers that label, order or locate a row
_INDEX_WORDS = GROUPS | set(
    split_words("""
    book chapter code date datum day end episode fecha from id index jahr key lat latitude layer lng lon long
    longitude month no order period port round row season source start status target timestamp to unnamed
    version wave week x y year zip
""")
)
_SAMPLE_ROWS, _MAX_CANDIDATES = 1000, 30
# In seconds, in milliseconds, as YYYYMMDD, and years
_TIME_RANGES = [(3e8, 4e9), (3e11, 4e12), (19_000_101, 21_001_231), (1800, 2100)]


def choose_weight_column(records: Records, options: Options) -> str | None:
    """The name of the weight column, if there is one. Adds the choice to `records`."""
    names = list(records.edge_columns.columns)
    if requested := options["weight_column"] or records.weight_column:
        if requested not in names and requested.lower() == NO_COLUMN:
            return None
        preview = records.preview if records.options.get("source_column") else None
        in_file = names if preview is None else list(preview.columns)
        return choose_column(names, choose_column(in_file, requested, "weight_column"), "weight_column")
    named = _list_named_columns(records, options["weights"] == "distance")
    if named and _is_declared(records, named[0]):
        if rivals := [name for name in named[1:] if name.casefold() in _STANDARD_NAMES]:
            titles = {f"Weights from {quote_text(name)}": {"weight_column": name} for name in named}
            records.choices.append(make_choice("weight", titles, f"It comes before {_quote_names(rivals)}."))
        return named[0]
    others = [name for name in names[:_MAX_CANDIDATES] if name not in named and _is_measure(records, name)]
    if not (candidates := named + others):
        return None
    selected, reason, is_open = _infer_column(records, named, others)
    if options["weights"] == "ignore":
        is_open = False
    elif options["weights"] and len(candidates) == 1:  # the caller expects weights
        selected, reason, is_open = candidates[0], "No other column could hold them.", False
    elif selected and not (is_open or options["weights"]) and _drops_rows(records, selected):
        reason, is_open = f"If {quote_text(selected)} holds the weights, its rows with 0 are no edges.", True
        selected = selected if match_weight_name(selected) and len(split_words(selected)) == 1 else None
    readings: dict[str, dict[str, str]] = {}
    if selected and not options["weights"] and _has_unclear_meaning(selected):
        reason, is_open = f"{quote_text(selected)} could be a distance, or measure a tie's strength.", True
        for meaning in ("distance", "strength"):
            title = f"{meaning.capitalize()}s from {quote_text(selected)}"
            readings[title] = {"weight_column": selected, "weights": meaning}
    readings |= {
        f"Weights from {quote_text(name)}" if name else "No weights": {"weight_column": name or NO_COLUMN}
        for name in (selected, *candidates[:4], None)
        if name != selected or not readings
    }
    name = selected or candidates[0]
    could_be_distance = (not named and not others[1:]) if is_open else selected and is_placeholder(name)
    if could_be_distance and not options["weights"] and not _is_flag(records.edge_columns[name]):
        readings[f"Distances from {quote_text(name)}"] = {"weight_column": name, "weights": "distance"}
    records.choices.append(make_choice("weight", readings, reason, is_open))
    return selected


def is_capacity(name: str) -> bool:
    return not {"capacity", "capacities"}.isdisjoint(split_words(name))


def sample_cells(cells: pd.Series) -> pd.Series:
    """The non-empty cells among the first `_SAMPLE_ROWS` rows, or else the first non-empty cells."""
    head = cells.head(_SAMPLE_ROWS).replace("", None).dropna()
    return head if len(head) else cells.replace("", None).dropna().head(_SAMPLE_ROWS)


def _infer_column(records: Records, named: list[str], others: list[str]) -> tuple[str | None, str, bool]:
    """The likeliest column or None, the reason or the question, and whether it is open."""
    unweighted = (
        None,
        f"{_quote_names(named + others)} may describe the rows, but no name or position marks a weight.",
        False,
    )
    following = _list_columns_after_endpoints(records)
    names = named + others
    paired = {
        names[index] for pair in pair_names(names) for index in pair if not is_placeholder(names[index])
    }
    named, others = (
        [name for name in group if name not in paired] for group in (named, others)
    )  # score1, score2
    named = [name for name in named if len(split_words(name)) == 1 or not _describes_endpoint(records, name)]
    others = [name for name in others if name == "column 3" or not _describes_endpoint(records, name)]
    if len(named) > 1 and match_weight_name(named[0]) == match_weight_name(named[1]):
        return named[0], f"{_quote_names(named)} could each be the weight.", True
    if named:
        return named[0], "The column is named like a weight.", False
    if not others or records.options.get("shape") != "edges":  # other formats have a standard attribute
        return unweighted
    name = next((name for name in following[:2] if name in others), None)
    if name and is_placeholder(name) and (name == "column 3" or [name] in (others, following)):
        values = _parse_sample(records.edge_columns[name])
        if len(np.unique(values)) >= max(8, len(values) / 2) and (np.diff(values) >= 0).all():
            return None, f"The numbers in {name} only rise, as times do.", True
        return name, "It is the first column of numbers after the endpoints.", False
    if flags := [name for name in others if _is_flag(records.edge_columns[name])]:
        return flags[0], f"{quote_text(flags[0])} may say whether a row is an edge at all.", True
    if not _has_most_pairs(records):  # a list of edges does not consist mostly of absent ones
        others = [name for name in others if (_parse_sample(records.edge_columns[name]) == 0).mean() < 0.8]
    quantities = [name for name in others if _is_quantity(name)]
    if len(quantities) == 1 and len(others) < 3:
        return quantities[0], "The column is named like a quantity.", False
    if quantities or (len(others) < 3 and not {*others}.isdisjoint(following)):
        likeliest = quantities or others * (len(others) == 1 and not has_word(others[0], _DURATIONS))
        return next(iter(likeliest), None), f"{_quote_names(others)} could hold the weights.", True
    return unweighted


def _is_named_as_distance(name: str) -> bool:
    return (match_weight_name(name) or (0, ""))[1] == "distance"


def _has_unclear_meaning(name: str) -> bool:
    return _is_named_as_distance(name) and len(split_words(name)) > 1 and not has_word(name, _DISTANCE_WORDS)


def _quote_names(names: list[str]) -> str:
    return format_list([*map(quote_text, names)], 4)


def _list_named_columns(records: Records, prefers_distance: bool) -> list[str]:
    """The numeric columns that are named like a weight, the most specific first."""
    columns = records.edge_columns

    def rank_name(name: str) -> tuple[bool, bool, int]:
        """Beside a capacity, a "weight" is the cost of a flow problem, and no strength."""
        rank, meaning = match_weight_name(name) or (0, "")
        return prefers_distance and meaning != "distance", not is_capacity(name), rank

    def is_weight_column(name: str) -> bool:
        """A column named weight or distance qualifies even without numbers, which is then an error."""
        if name.casefold() in ("weight", "distance"):
            return len(sample_cells(columns[name])) > 0
        return _has_numbers(columns[name])

    named = (
        name for name in columns.columns if match_weight_name(name) and _is_plausible_symbol(name, columns)
    )
    return sorted(filter(is_weight_column, named), key=rank_name)


def _is_declared(records: Records, name: str) -> bool:
    """`value` is the weight in GML, d3's JSON and matrices, but may be anything in a table of edges."""
    return name.casefold() in _STANDARD_NAMES or (name == "value" and "source_column" not in records.options)


def _list_columns_after_endpoints(records: Records) -> list[str]:
    if records.preview is None or records.options.get("shape") != "edges":
        return []
    names = list(records.preview.columns)
    endpoints = (records.options.get(key) for key in ("source_column", "target_column"))
    last = max(names.index(name) for name in endpoints if name)
    return [name for name in names[last + 1 :] if name in records.edge_columns]


def _is_measure(records: Records, name: str) -> bool:
    """Whether a column holds numbers that do not merely label, order or locate the rows."""
    cells = records.edge_columns[name]
    if _is_flag(cells):
        return has_word(name, EDGE_WORDS) or (
            _has_numbers(cells) and (is_placeholder(name) or _has_most_pairs(records))
        )
    words = split_words(name)
    is_total = "per" in words or (_is_quantity(name) and words[-1] not in ("nb", "nbr", "num"))
    if not (is_total or _INDEX_WORDS.isdisjoint(words)) or not _has_numbers(cells):
        return False
    values = _parse_sample(cells)
    is_constant = not is_placeholder(name) and len(values) > 1 and cells.nunique() == 1
    return _is_quantity(name) or not (_has_timestamps(values) or is_constant)


def _is_plausible_symbol(name: str, columns: pd.DataFrame) -> bool:
    """r is a correlation between -1 and 1, but a resistance beside x. And n is a count."""
    letter, others = name.casefold(), {str(other).casefold() for other in columns}
    if letter not in ("r", "n"):
        return True
    values = _parse_sample(columns[name])
    if letter == "n":
        return not (values % 1 > 0).any()
    return not (abs(values) > 1).any() and others.isdisjoint("xgbl")


def _is_quantity(name: str) -> bool:
    """Whether the name is like amount, or a plural such as passengers."""
    words = split_words(name)
    is_plural = bool(words) and len(words[-1]) > 3 and words[-1].endswith("s") and words[-1][-2] not in "sui"
    return (is_plural or has_word(name, _QUANTITIES)) and not has_word(name, _DURATIONS)


def _is_flag(cells: pd.Series) -> bool:
    words = to_texts(sample_cells(cells)).str.lower().replace(BOOLEAN_WEIGHTS)
    return {*words} == {"0", "1"}


def _has_most_pairs(records: Records) -> bool:
    return len(records.nodes) > 4 and len(records.source) >= 0.45 * len(records.nodes) * (
        len(records.nodes) - 1
    )


def is_time(name: str, cells: pd.Series) -> bool:
    """Whether a typed column dates its rows."""
    if cells.dtype.kind == "M" or has_word(name, _TIME_WORDS):
        return True
    return cells.dtype.kind in "iuf" and _has_timestamps(_parse_sample(cells))


def _has_timestamps(values: Floats) -> bool:
    ranges = _TIME_RANGES if len(values) >= 8 else _TIME_RANGES[:-1]
    return any(((low <= values) & (values <= high)).all() for low, high in ranges)


def _describes_endpoint(records: Records, name: str) -> bool:
    """Whether the value varies, but is the same in all rows of a source, or of a target."""
    step = len(records.source) // _SAMPLE_ROWS + 1
    for rows in (slice(_SAMPLE_ROWS), slice(None, None, step)):
        values, _ = pd.factorize(records.edge_columns[name].iloc[rows])
        endpoints = (pd.factorize(column.iloc[rows])[0] for column in (records.source, records.target))
        counts = [(nodes.max() + 1, len({*zip(nodes, values, strict=True)})) for nodes in endpoints]
        has_variety = values.max() >= 3 and np.bincount(values + 1).max() < len(values) / 2
        if not has_variety or not any(count == pair_count <= len(values) - 5 for count, pair_count in counts):
            return False
    return True


def _drops_rows(records: Records, name: str) -> bool:
    return not _is_named_as_distance(name) and 0 in parse_numbers(records.edge_columns[name]).values


def _parse_sample(cells: pd.Series) -> Floats:
    values = parse_numbers(sample_cells(cells)).values
    return values[np.isfinite(values)]


def _has_numbers(cells: pd.Series) -> bool:
    numbers = parse_numbers(sample_cells(cells), infinite=True)
    return bool((~np.isnan(numbers.values)).sum() >= max(numbers.invalid.sum(), 1))
