"""The one typing of node and edge columns: booleans, numbers, dates, categories or text.

There can be ten million rows, so a sample rules a type out before the whole column is parsed.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..graph import Bools
from ..notes import Note, make_warning
from ..text.wording import format_count
from .dates import DATE_ORDERS, parse_dates
from .list_options import join_list, split_list
from .numbers import MISSING, parse_numbers
from .records import quote_text, to_texts
from .tables.blocks import select_measurements
from .tables.column_names import GROUPS, has_word, is_label, split_words

_MEASURES = set(
    split_words("""
    age amount betweenness centrality closeness count degree distance eccentricity eigenvector fiedler
    harmonic height indegree index katz length number outdegree pagerank price rank score size total
    vector weight width x y year years z
""")
)
_SERIAL_DATES = (20_000, 60_000)  # 1954 to 2064
_SAMPLE_ROWS, _MAX_CODE_COUNT = 1000, 50


class MissingCategory(Note):
    """`categories` names a column that is absent. A table that is joined later may still bring it."""


@dataclass
class ColumnTyper:
    """Converts the text columns of one table, and collects notes on the cells that do not fit."""

    decimal: str | None = None
    semicolons: bool = False
    date_order: str | None = None
    categories: str | None = None  # the columns that are categories whatever they hold
    declared_text: Collection[str] = ()  # the columns that the file declares to be strings
    locate: Callable[[str, int], str] = lambda name, row: f"row {row + 1:,}"
    notes: list[str] = field(default_factory=list)

    def is_marked(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, split_list(self.categories))

    def convert_table(self, columns: dict[str, pd.Series]) -> pd.DataFrame:
        """The typed columns, without the empty ones."""
        typed = {
            name: self.convert_column(name, cells.reset_index(drop=True)) for name, cells in columns.items()
        }
        return pd.DataFrame({name: cells for name, cells in typed.items() if cells.notna().any()}, copy=False)

    def convert_column(self, name: str, cells: pd.Series) -> pd.Series:
        """A column that is not text keeps its type."""
        if cells.dtype in (object, "str"):
            cells = to_texts(cells).str.strip().replace("", None)
            parsers = [self._parse_booleans, self._parse_numbers] * (name not in self.declared_text)
            for parse in [*parsers, self._parse_dates] if cells.notna().any() else []:
                if (typed := parse(name, cells)) is not None:
                    return self._mark_category(name, cells, typed)
            sample = cells.dropna().head(_SAMPLE_ROWS)
            has_few_values = (count := sample.nunique()) <= len(sample) / 2 or count < min(len(sample), 20)
            if has_few_values or _is_group(name):
                return cells.astype("category")
        return self._mark_category(name, cells, cells)

    def _mark_category(self, name: str, cells: pd.Series, typed: pd.Series) -> pd.Series:
        if not self.is_marked(name):
            return typed
        return _to_codes(typed) if _has_integers(typed) else cells.astype("category")

    def _parse_booleans(self, name: str, cells: pd.Series) -> pd.Series | None:
        if not cells.dropna().head(20).str.lower().isin(["true", "false"]).any():
            return None
        words = cells.str.lower()
        is_valid = words.isin(["true", "false"])
        if not self._accept_invalid(name, cells, ~is_valid.to_numpy(), "true or false"):
            return None
        return words == "true" if is_valid.all() else (words == "true").astype("boolean").where(is_valid)

    def _parse_numbers(self, name: str, cells: pd.Series) -> pd.Series | None:
        if parse_numbers(cells.dropna().head(_SAMPLE_ROWS), None, self.semicolons).invalid.mean() > 0.5:
            return None
        numbers = parse_numbers(cells, None, self.semicolons)
        if numbers.ambiguous is not None:  # only as a fallback, since `decimal` describes the weights
            numbers = parse_numbers(cells, self.decimal, self.semicolons)
        if numbers.ambiguous is not None:
            cell = quote_text(cells.iloc[numbers.ambiguous])
            text = f"Kept {quote_text(name)} as text until the decimal mark of {cell} is chosen."
            self.notes.append(
                make_warning(text, {f"Decimal {mark}": {"decimal": mark} for mark in ("point", "comma")})
            )
            return None
        is_code = cells.str.fullmatch(r"0\d+|\d{16,}").any()  # 007, or too long for a float
        if (
            is_code
            or np.isnan(numbers.values).all()
            or not self._accept_invalid(name, cells, numbers.invalid, "a number")
        ):
            return None
        values = pd.Series(numbers.values)
        if "date" in split_words(name) and values.dropna().between(*_SERIAL_DATES).all():
            self.notes.append(f"Read the numbers in {quote_text(name)} as a spreadsheet's serial dates.")
            return pd.to_datetime(values, unit="D", origin="1899-12-30").dt.round("s")
        return (
            values.astype(np.int64)
            if _has_integers(values) and cells.str.fullmatch(r"[-+]?\d+").all()
            else values
        )

    def _parse_dates(self, name: str, cells: pd.Series) -> pd.Series | None:
        if name in self.declared_text and not cells.dropna().head(1).str.match(r"\d{4}-\d\d-\d\d").all():
            return None  # formats without a date type write ISO 8601 strings
        if (dates := parse_dates(cells, self.date_order)) is None:
            return None
        if dates.is_ambiguous:
            cell = quote_text(cells.dropna().iloc[0])
            text = f"Kept {quote_text(name)} as text, since {cell} could have the day or the month first."
            remedies = {order.replace("_", " ").capitalize(): {"dates": order} for order in DATE_ORDERS}
            self.notes.append(make_warning(text, remedies))
            return None
        return dates.values if self._accept_invalid(name, cells, dates.invalid, "a date") else None

    def _accept_invalid(self, name: str, cells: pd.Series, invalid: Bools, expected: str) -> bool:
        """Whether the `invalid` cells are few enough to become missing values. Adds a note on them."""
        rows = np.flatnonzero(invalid)
        rows = rows[~cells.iloc[rows].fillna("").str.lower().isin(MISSING).to_numpy()]
        if not len(rows):
            return True
        filled_count = cells.notna().sum()
        if (
            len(rows) > filled_count / 3
            or self.is_marked(name)
            or _is_group(name)
            or name in self.declared_text
        ):
            return False
        cause = f"{quote_text(cells.iloc[rows[0]])} on {self.locate(name, int(rows[0]))} is not {expected}"
        if len(rows) > filled_count / 20 and cells.iloc[rows].nunique() > 1:
            self.notes.append(f"Kept {quote_text(name)} as text, since {cause}.")
            return False
        remedies = {
            "Keep the column as text": {"categories": join_list([*split_list(self.categories), name])}
        }
        text = f"Read {format_count(len(rows), 'cell')} of {quote_text(name)} as missing: {cause}."
        self.notes.append(make_warning(text, remedies))
        return True


def convert_node_columns(table: pd.DataFrame, typer: ColumnTyper) -> pd.DataFrame:
    """The typed columns, with display names in `label` and class codes as categories."""
    labels = [name for name in table.columns if is_label(name)]
    if "label" not in labels:
        if variant := next((name for name in labels if name.casefold() == "label"), None):
            table = table.rename(columns={variant: "label"})
        elif labels:
            table = table.assign(label=table[labels[0]])
    measurements = select_measurements(table.select_dtypes("number"))
    if typer.categories:
        measurements = measurements.drop(columns=[*filter(typer.is_marked, measurements.columns)])
    columns = {}
    for name, cells in table.drop(columns=measurements.columns).items():
        if isinstance(cells.dtype, pd.CategoricalDtype):
            columns[name] = cells
        elif is_label(str(name)):  # in machine learning a "label" is a class
            texts = to_texts(cells).str.strip().replace("", None)
            is_class = name == "label" and 1 < texts.nunique() <= texts.notna().sum() / 4
            columns[name] = texts.astype("category") if is_class else texts
        else:
            typed = typer.convert_column(str(name), cells)
            typed = typed.astype("boolean") if typed.dtype == bool and cells.dtype != bool else typed
            columns[name] = _to_codes(typed) if _has_class_codes(str(name), cells, typed) else typed
    converted = pd.concat([pd.DataFrame(columns, table.index), measurements], axis=1)
    return converted[table.columns].dropna(axis=1, how="all")


def _is_group(name: str) -> bool:
    return has_word(name, GROUPS) and _MEASURES.isdisjoint(split_words(name))


def _has_integers(values: pd.Series) -> bool:
    known = values.dropna()
    return values.dtype.kind in "iuf" and bool(((known == known.round()) & (known.abs() <= 2**53)).all())


def _has_class_codes(name: str, cells: pd.Series, values: pd.Series) -> bool:
    """Whether integers are named like a group, or are a few repeated codes that start at -1, 0 or 1."""
    if not _has_integers(values) or _is_group(name):
        return _has_integers(values)
    has_decimals = cells.str.contains(r"[.,]").any() if cells.dtype == "str" else cells.dtype.kind == "f"
    codes = np.unique(values.dropna())
    is_compact = 1 < len(codes) <= min(_MAX_CODE_COUNT, values.count() / 2) and np.ptp(codes) < 2 * len(codes)
    return bool(
        is_compact and -1 <= codes[0] <= 1 and not has_decimals and _MEASURES.isdisjoint(split_words(name))
    )


def _to_codes(values: pd.Series) -> pd.Series:
    codes, uniques = pd.factorize(values, sort=True)
    return pd.Series(pd.Categorical.from_codes(codes, uniques.astype("int64")), values.index)
