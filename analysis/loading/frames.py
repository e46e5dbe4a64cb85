"""Data frames, which take the same path as a file with their cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import EigencutError
from ..graph import Floats, Ints
from ..node_ids import format_id, to_node_index
from .adjacency_matrix import Cells
from .limits import Limits
from .records import Options, Records, as_text, quote_text, to_texts
from .tables.cells import Rows, as_arrow, to_rows
from .tables.column_names import find_endpoints
from .tables.shapes import choose_candidate, read_candidate
from .tables.table import Table


def as_frame(source: Any) -> pd.DataFrame | None:
    """A table from pandas, polars, Arrow or another library that narwhals knows."""
    if isinstance(source, pd.DataFrame | pd.Series):
        return pd.DataFrame(source)
    import narwhals

    frame = narwhals.from_native(source, pass_through=True)
    frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
    return frame.to_pandas() if isinstance(frame, narwhals.DataFrame) else None


def read_frame(frame: pd.DataFrame, format: str, options: Options, limits: Limits) -> Records:
    if frame.empty:
        raise EigencutError(f"This {format} has no rows of data.")
    limits.check_edges(len(frame))
    index, labels, is_named = frame.index, frame.columns, not isinstance(frame.columns, pd.RangeIndex)
    names = [re.sub(r"^Unnamed: \d+$", "", _format_cell(name)).strip() for name in labels] * is_named
    is_crosstab = index.name is not None and labels.name is not None and not find_endpoints(names)
    is_square = len(index) == len(labels) > 3 * (not is_named) and {*map(str, index)} == {*map(str, labels)}
    if (is_crosstab or is_square) and _is_numeric(frame) and format == "DataFrame":
        options = {**options, "shape": options["shape"] or "matrix"}
    # An unnamed integer index results from filtering or sorting, and holds no ids.
    has_index = index.name is not None or index.dtype.kind not in "iu" or (is_named and is_square)
    if has_index:
        index_names = [_format_cell(name) * (not is_crosstab) for name in index.names]
        names = [*index_names, *(names or map(str, labels))]
        frame = frame.reset_index(allow_duplicates=True)
    header = bool(names) if options["header"] is None or names else options["header"]
    table = Table(_FrameRows.from_frame(frame, names, format), {**options, "header": header})
    candidate = choose_candidate(table)
    records = read_candidate(table, candidate, limits)

    indices = [column.index for column in candidate.columns or table.get_by_role("source")]
    if candidate.shape == "points" and not (indices or ":source" in records.options["roles"]):
        ids = index if index.is_unique and not has_index else pd.RangeIndex(len(frame))
        records.original_ids = ids[records.nodes.to_numpy(int)]
        records.nodes = to_texts(records.original_ids)
    else:
        indices = indices or [0] * (
            candidate.options.get("row_labels") == "true" or candidate.shape != "matrix"
        )
        id_columns = [frame.iloc[:, position] for position in indices]
        id_columns += [labels.to_series()] * (candidate.shape == "matrix")
        records.original_ids = _recover_ids(records.nodes, id_columns)
    return records


def to_coordinates(values: Floats) -> Cells:
    """Each cell's row, column and value. Below a density of 0.6, zeros are no distances and are omitted."""
    if np.count_nonzero(values) < 0.6 * values.size:
        row, column = np.nonzero(values)
        return row, column, values[row, column]
    indices = np.indices(values.shape, dtype=np.int32).reshape(2, -1)
    return indices[0], indices[1], values.ravel()


def _is_numeric(frame: pd.DataFrame) -> bool:
    return all(dtype.kind in "biuf" for dtype in frame.dtypes)


def _recover_ids(nodes: pd.Series, id_columns: list[pd.Series]) -> pd.Index | None:
    """The original object for each string in `nodes`. pandas turns integers beside a NaN into floats."""
    if all(cells.dtype == "str" for cells in id_columns):
        return None
    if all(cells.dtype.kind in "iuf" for cells in id_columns) and nodes.str.fullmatch(r"-?\d{1,18}").all():
        return pd.Index(nodes.astype("int64[pyarrow]"), dtype="int64")
    by_text: dict[str, object] = {}
    for cells in id_columns:
        for value in _join_lists(cells).dropna().unique().tolist():
            if by_text.setdefault(_format_cell(value), value) != value and cells.dtype == object:
                raise EigencutError(f"Two nodes are both written {quote_text(value)}. Rename one.")
    return to_node_index([by_text.get(node, node) for node in nodes])


def _format_cell(value: object) -> str:
    return format_id(value) if isinstance(value, tuple) else (as_text(value) or "")


def _join_lists(cells: pd.Series) -> pd.Series:
    """Join each list in `cells` with semicolons."""

    def join_cell(cell: Any) -> Any:
        is_list = isinstance(cell, list | set | dict | np.ndarray)
        return "; ".join(map(_format_cell, cell)) if is_list else cell

    return cells.map(join_cell) if cells.dtype == object else cells


@dataclass(frozen=True)
class _FrameRows(Rows):
    """A frame's rows, converted to strings lazily. `starts` is -1 for the header."""

    source: pd.DataFrame = field(default_factory=pd.DataFrame)
    header: Sequence[str] = ()
    is_bare = True

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, header: list[str], format: str) -> _FrameRows:
        starts = np.arange(-bool(header), len(frame))
        widths = np.full(len(starts), frame.shape[1])
        return cls(None, starts, widths, starts + 1, "row", format, source=frame, header=header)

    def get_row(self, row: int) -> list[str]:
        return self[row : row + 1].get_head(1, self.widths[row])[0]

    def get_head(self, count: int, width: int = 200) -> list[list[str]]:
        starts, width = self.starts[:count], min(width, self.width)
        rows = self.source.iloc[starts[starts >= 0], :width].to_numpy(object)
        header = [[*self.header[:width]]] * int((starts < 0).sum())
        return header + [[*map(_format_cell, row)] for row in rows]

    def get_values(self, column: int) -> pd.Series:
        return _join_lists(self.source.iloc[self.starts, column]).reset_index(drop=True)

    def get_column(self, column: int) -> pd.Series:
        cells = self.get_values(column) if column < self.source.shape[1] else to_texts([""] * len(self))
        if cells.dtype == "str" or cells.dtype.kind in "iu":
            cells = to_texts(cells).fillna("")
        else:
            codes, distinct = pd.factorize(cells)
            cells = to_texts(to_texts([*map(_format_cell, distinct.tolist()), ""]).iloc[codes])
        return cells.mask(self.starts < 0, self.header[column]) if -1 in self.starts[:1] else cells

    def take_columns(self, columns: list[int]) -> pa.Array:
        cells = pa.concat_arrays([as_arrow(self.get_column(column)) for column in columns])
        return cells.take(np.arange(len(cells)).reshape(len(columns), -1).T.ravel())

    def flatten_columns(self, columns: list[int]) -> pd.Series:
        if not _is_numeric(block := self.source.iloc[self.starts, columns]):
            return super().flatten_columns(columns)
        return pd.Series(block.to_numpy(float, na_value=np.nan).ravel(), copy=False)

    def find_nonempty(self, first: int, blanks: Sequence[str] = ()) -> tuple[Ints, Ints, pd.Series]:
        block = self.source.iloc[self.starts, first : self.width]
        if not _is_numeric(block):  # a leading "|" stops empty rows and columns from being trimmed
            rows = to_rows(["|", *row[first:]] for row in self.get_head(len(self), self.width))
            return rows.find_nonempty(1, blanks)
        row, column, value = to_coordinates(block.to_numpy(float, na_value=np.nan))
        codes = pd.to_numeric(pd.Series([*blanks]), errors="coerce").dropna()
        filled = ~(np.isnan(value) | np.isin(value, codes))
        return row[filled], column[filled], pd.Series(value[filled], copy=False)
