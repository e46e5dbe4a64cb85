"""What a sample of a column shows about it."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ..dates import DATE
from ..numbers import MISSING, NUMBER, strip_fraction
from .cells import Rows
from .column_names import ATTRIBUTES, EDGE_WORDS, RELATIVES, has_word, is_generic, is_id, match_weight_name
from .name_lists import are_lists, find_delimiter, split_names

MAX_PROFILED_COLUMNS = 300
EDGE_NAME = re.compile(r"^(.+?) \([^()]+\) (.+)$")  # "A (binds) B", as Cytoscape names edges
_KINDS = {
    "integer": re.compile(r"[-+]?\d+"),
    "float": re.compile(rf"[$€£¥]?(?:{NUMBER.pattern}|-?inf) ?[%€]?", re.IGNORECASE),
    "date": DATE,
    "boolean": re.compile("true|false|yes|no", re.IGNORECASE),
}
_FRACTION = re.compile(r"-?\d*[.,]\d+(?:[eE][-+]?\d+)?")
_SAMPLE_CELLS = 60_000
_KEY_ROWS = (2000, 10_000, 50_000)  # growing prefixes, to reject most non-keys early


class Column:
    """`kind` is integer, float, date, boolean, text or empty. `cells` has "" for what is missing."""

    def __init__(
        self, rows: Rows, sample: Rows, index: int, name: str, missing: Sequence[str], kind: str | None
    ) -> None:
        self.rows, self.index, self.name, self._sample, self._missing = rows, index, name, sample, missing
        self.sample_fraction = len(sample) / max(len(rows), 1)
        self.kind = kind or _infer_kind([cell for cell in dict.fromkeys(self._texts) if cell])
        self.is_numeric = self.kind in ("integer", "float")

    @cached_property
    def _texts(self) -> list[str]:
        cells = self._sample.list_column(self.index)
        absent = {cell for cell in {*cells} if cell.lower() in MISSING}.union(self._missing)
        return ["" if cell in absent else cell for cell in cells] if absent else cells

    @cached_property
    def cells(self) -> list[str]:
        has_fractions = self.kind == "integer" and "." in "".join(self._texts)
        return [*map(strip_fraction, self._texts)] if has_fractions else self._texts

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def filled(self) -> float:
        return 1 - self.cells.count("") / max(len(self.cells), 1)

    @property
    def repeats(self) -> float:
        return 1 - len(self.values) / max(self.filled * len(self.cells), 1)

    @cached_property
    def is_relative(self) -> bool:
        return has_word(self.name, RELATIVES)

    @property
    def is_binary(self) -> bool:
        return self.kind == "boolean" or (len(self.cells) > 2 and self.values == {"0", "1"})

    def can_hold(self, cell: str) -> bool:
        return _KINDS[self.kind].fullmatch(cell) is not None

    @cached_property
    def is_key(self) -> bool:
        """Whether nearly all values are present and unique."""
        if self.kind not in ("integer", "text") or self.filled < 0.9 or self.repeats > 0.1:
            return False
        prefixes = (self.rows[:count].take_columns([self.index]) for count in _KEY_ROWS)
        return self.sample_fraction == 1 or all(len(cells.unique()) > 0.95 * len(cells) for cells in prefixes)

    @cached_property
    def numbers(self) -> list[int]:
        return [int(cell) for cell in self.cells if len(cell) < 20 and cell.removeprefix("-").isdecimal()]

    @cached_property
    def is_counter(self) -> bool:
        """Whether the values are unique and ascending, as row numbers are."""
        return self.kind == "integer" and len(self.values) > 4 and self.numbers == sorted({*self.numbers})

    @property
    def is_category(self) -> bool:
        """Whether a few values repeat, as those of a type or a status do."""
        return (len(self.values) <= 5 and self.repeats > 0.7) or has_word(self.name, ATTRIBUTES)

    @property
    def is_code(self) -> bool:
        """Whether the values are 0, 1, 2, … or 1, 2, 3, …, and repeat as class codes do."""
        is_consecutive = self.kind == "integer" and any(
            self.values == {*map(str, range(first, first + len(self.values)))} for first in (0, 1)
        )
        return is_consecutive and len(self.values) <= min(20, len(self.cells) / 3)

    @cached_property
    def can_be_nodes(self) -> bool:
        if self.kind == "integer":
            is_years = self.name and 1800 <= self.span[0] <= self.span[1] <= 2100
            if self.span[0] > 9e8 and self.span[1] < 2e9 and self.numbers == sorted(self.numbers):
                return self.holds_names  # otherwise Unix times
            is_value = match_weight_name(self.name) or has_word(self.name, ATTRIBUTES | {"goal", "score"})
            return self.holds_names or not (is_years or is_value)
        is_program_code = all(cell.count("(") != cell.count(")") for cell in self.cells[:20])
        return self.kind == "text" and not is_program_code

    @cached_property
    def holds_names(self) -> bool:
        """Whether the values are text, or numbers in a column that is named after what they identify."""
        return self.kind == "text" or is_id(self.name) or is_generic(self.name)

    @cached_property
    def span(self) -> tuple[int, int]:
        """The range of the integers, without the extremes, which may be sentinels such as -1 or 999."""
        ordered = sorted(set(self.numbers)) or [0]
        return (ordered[1], ordered[-2]) if len(ordered) > 5 else (ordered[0], ordered[-1])

    @cached_property
    def names(self) -> set[str]:
        """The values, with those of cells such as "Bo; Cy" one by one."""
        cells = [cell[:2000] for cell in self.cells[:200]] if self.kind == "text" else []
        mark = find_delimiter(cells)
        return self.values.union(*(split_names(cell, mark) for cell in cells)) - {""} if mark else self.values

    @cached_property
    def has_lists(self) -> bool:
        return self.kind == "text" and are_lists(self.values)

    @cached_property
    def has_edge_names(self) -> bool:
        return bool(self.cells) and all(EDGE_NAME.fullmatch(cell[:500]) for cell in self.cells)

    def count_equal(self, other: Column) -> int:
        return sum(one == two != "" for one, two in zip(self.cells, other.cells, strict=True))

    def shares_values(self, other: Column) -> bool:
        """Whether a fifth of the fewer values are shared. Integers must also have similar ranges."""
        shared = len(self.names & other.values) + len((other.names - other.values) & self.values)
        fraction = min(1, shared / max(min(len(self.values), len(other.values)), 1) / self.sample_fraction)
        if self.kind == other.kind == "integer" and not (self.is_relative or other.is_relative):
            lows, highs = zip(self.span, other.span, strict=True)
            fraction *= (max(min(highs) - max(lows), 0) + 1) / (max(highs) - min(lows) + 1)
        return fraction >= 0.2

    def is_reference_to(self, key: Column) -> bool:
        """Whether this is a foreign key to `key`. Grades match ids by chance, but have few values."""
        is_copy = self.count_equal(key) > len(key.cells) / 2
        if not key.is_key or is_copy or has_word(key.name, EDGE_WORDS) or not self.shares_values(key):
            return False
        is_within = len(self.values - key.values) <= 1 + len(self.values) * (1 - self.sample_fraction)
        has_many_values = len(self.values) > max(10, len(key.values) / 4)
        return (
            self.kind == "text"
            or (self.is_relative and not self.is_category)
            or (is_within and has_many_values)
        )


def _infer_kind(cells: list[str]) -> str:
    if not (cells := [*map(strip_fraction, cells[:: len(cells) // 30 + 1])]):
        return "empty"
    kinds = [*_KINDS][any(map(_FRACTION.fullmatch, cells)) :]  # a single fraction rules out "integer"
    minimum = min(0.85 * len(cells), max(len(cells) - 1, 3))  # allows one bad cell among four
    fitting = (kind for kind in kinds if sum(map(bool, map(_KINDS[kind].fullmatch, cells))) >= minimum)
    return next(fitting, "text")


def profile_columns(
    rows: Rows, header: Sequence[str], missing: Sequence[str] = (), kinds: Mapping[int, str] | None = None
) -> list[Column]:
    """The first `MAX_PROFILED_COLUMNS`, or all if the known `kinds` are given.

    The sample is half from the top, and half from all over.
    """
    width = max(rows.width, len(header), 1)
    width, kinds = (min(width, MAX_PROFILED_COLUMNS), {}) if kinds is None else (width, kinds)
    half = max(min(1000 if width > 3 else 200 + len(rows) // 2000, 2000, _SAMPLE_CELLS // width) // 2, 20)
    spread = half + np.arange(half) * (len(rows) - 1 - half) // (half - 1)
    sample = rows if len(rows) <= 2 * half else rows[np.concatenate([np.arange(half), spread])]
    names = [*header, *[""] * width]
    return [Column(rows, sample, index, names[index], missing, kinds.get(index)) for index in range(width)]
