"""A table's cells as text, before anything is known about their meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...graph import Bools, Ints
from ..records import MAX_CELL_COUNT, PREVIEW_ROWS, Preview, make_parse_error
from .column_names import make_unique

NO_BREAK_SPACE = "\xa0"  # common in names copied from a web page
MAX_COLUMN_COUNT = 20_000
_TEXT = pd.StringDtype("pyarrow", np.nan)
_CELLS = pa.large_list(pa.large_string())


@dataclass(frozen=True)
class Rows:
    """Rows of any widths, none of them empty. Row i is `cells[starts[i]:][:widths[i]]`."""

    cells: pa.Array
    starts: Ints
    widths: Ints  # up to the last non-empty cell
    lines: Ints
    unit: str = "line"
    format: str = "table"
    comments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    options: dict[str, str] = field(default_factory=dict)
    is_rectangular: bool = False  # with their empty cells, all rows have the same width
    is_bare: ClassVar[bool] = False  # known to have no title or footer

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, key: slice | Bools | Ints) -> Self:
        if isinstance(key, slice) and key.indices(len(self)) == (0, len(self), 1):
            return self  # preserves the cached properties
        return replace(self, starts=self.starts[key], widths=self.widths[key], lines=self.lines[key])

    @cached_property
    def width(self) -> int:
        return int(self.widths.max(initial=0))

    @property
    def has_semicolons(self) -> bool:
        return self.options.get("separator") == "semicolon"

    def locate_row(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]:,}"

    def locate_cell(self, text: str) -> str | None:
        """The location of the first cell that equals `text`."""
        index = -1 if self.cells is None else pc.index(self.cells, text).as_py()
        return None if index < 0 else self.locate_row(int(np.searchsorted(self.starts, index, "right")) - 1)

    def get_row(self, row: int) -> list[str]:
        return list(self.cells.slice(self.starts[row], self.widths[row]).to_pylist())

    def get_head(self, count: int, width: int = 200) -> list[list[str]]:
        spans = zip(self.starts[:count].tolist(), self.widths[:count].tolist(), strict=True)
        return [self.cells.slice(start, min(length, width)).to_pylist() for start, length in spans]

    def truncate_rows(self, width: int) -> Self:
        return replace(self, widths=np.minimum(self.widths, width))

    def get_column(self, column: int) -> pd.Series:
        return as_series(self.take_columns([column]))

    def list_column(self, column: int) -> list[str]:
        return list(self.take_columns([column]).to_pylist())

    def take_columns(self, columns: list[int]) -> pa.Array:
        """The cells of `columns`, in row-major order."""
        count, is_full = len(columns), len(self) and self.widths.min() > max(columns)
        is_contiguous = is_full and self.starts[-1] - self.starts[0] == count * (len(self) - 1)
        if is_contiguous and columns == [*range(count)]:
            return self.cells.slice(self.starts[0], count * len(self))
        indices = np.empty((len(self), count), np.int64)
        for index, column in enumerate(columns):
            np.add(self.starts, column, out=indices[:, index])
        if is_full:
            return self.cells.take(indices.ravel())
        beyond = (np.array(columns) >= self.widths[:, None]).ravel()
        return self.cells.take(pa.array(indices.ravel(), mask=beyond)).fill_null("")

    def select_columns(self, columns: list[int]) -> Rows:
        starts, widths = len(columns) * np.arange(len(self)), np.full(len(self), len(columns))
        cells = self.take_columns(columns)
        return Rows(cells, starts, widths, self.lines, self.unit, self.format, options=self.options)

    def get_values(self, column: int) -> pd.Series:
        """The column in its own type, which in a file is text."""
        return self.get_column(column)

    def flatten_columns(self, columns: list[int]) -> pd.Series:
        """`take_columns`, in the cells' own type."""
        return as_series(self.take_columns(columns))

    def find_nonempty(self, first: int, blanks: Sequence[str] = ()) -> tuple[Ints, Ints, pd.Series]:
        """The row, column and text of each cell from column `first` on, unless empty or in `blanks`."""
        counts = (self.widths - first).clip(min=0)
        row = np.repeat(np.arange(len(self), dtype=np.int32), counts)
        offsets = (np.cumsum(counts) - counts).astype(np.int32)
        column = np.arange(len(row), dtype=np.int32) - np.repeat(offsets, counts)
        cells = self.cells.take(np.repeat(self.starts + first, counts) + column)
        filled = (np.asarray(pc.binary_length(cells)) > 0) & ~is_among(cells, blanks)
        if not filled.all():
            row, column, cells = row[filled], column[filled], cells.filter(filled)
        return row, column, as_series(cells)

    def check_width(self) -> None:
        limit = min(MAX_COLUMN_COUNT, 2 * MAX_CELL_COUNT // max(len(self), 1))
        if self.width > limit + 1:  # besides a column of ids
            cause = (
                f"there are {self.width:,} columns, and the limit for {len(self):,} rows is {limit:,}. "
                "Remove those that vary least, or transpose the table if each column is a node."
            )
            raise make_parse_error(self.locate_row(int(self.widths.argmax())), cause)

    def to_preview(self, width: int, header: Sequence[str] = ()) -> Preview:
        (top := self[:PREVIEW_ROWS].truncate_rows(width)).check_width()
        names = make_unique([*header[:width], *[""] * (top.width - len(header))])
        return Preview(names, [row + [""] * (len(names) - len(row)) for row in top.get_head(len(top), width)])


def as_series(cells: pa.Array) -> pd.Series:
    return pd.Series(_TEXT.__from_arrow__(cells), copy=False)  # type: ignore[attr-defined]


def as_arrow(cells: pd.Series | pd.Index) -> pa.Array:
    pieces = pa.array(cells.array, pa.large_string())
    return pieces.combine_chunks() if isinstance(pieces, pa.ChunkedArray) else pieces


def is_among(cells: pa.Array, texts: Sequence[str]) -> Bools:
    if not texts:
        return np.zeros(len(cells), bool)
    return np.array(pc.is_in(cells, pa.array(texts, pa.large_string())))


def to_rows(lists: Iterable[Sequence[str]], **details: Any) -> Rows:
    cells = to_list_array(lists)
    return trim_rows(cells, np.arange(1, len(cells) + 1), has_spaces=True, **details)


def to_list_array(lists: Iterable[Sequence[str]]) -> pa.Array:
    batches = [pa.array(batch, _CELLS) for batch in batched(lists, 10_000, strict=False)]
    return pa.chunked_array(batches, _CELLS).combine_chunks()


def trim_rows(rows: pa.Array, lines: Ints, has_spaces: bool, **details: Any) -> Rows:
    """Drop spaces around cells, empty rows, and empty columns at either side."""
    flat = rows.values[: rows.offsets[-1].as_py()]
    flat = pc.utf8_trim_whitespace(flat) if has_spaces else flat
    bounds = np.asarray(rows.offsets, dtype=np.int64)
    lengths, starts, widths = np.asarray(pc.binary_length(flat)), bounds[:-1], np.diff(bounds)
    details["is_rectangular"] = bool((widths == widths[:1]).all())
    if not (lengths.all() and widths.all()):
        nonempty = np.flatnonzero(lengths)
        before = np.searchsorted(nonempty, bounds)
        keep = np.diff(before) > 0
        starts, lines = starts[keep], lines[keep]
        starts = starts + (nonempty[before[:-1][keep]] - starts).min(initial=len(flat))
        widths = nonempty[before[1:][keep] - 1] + 1 - starts
    return Rows(flat, starts, widths, lines, **details)
