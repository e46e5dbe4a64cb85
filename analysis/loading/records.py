"""The input and the output of every reader."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import EigencutError, Remedies
from ..graph import Bools, Floats, Ints, Weights
from ..notes import make_warning
from ..origin import Origin
from ..report import Choice
from ..text.wording import format_count, format_list
from .limits import Limits

Options = Mapping[str, Any]
AS_TABLE = {"Read as a table": {"format": "table"}}  # the remedy for a file taken for another format
PREVIEW_ROWS = 8
MAX_CELL_COUNT = 50_000_000  # bounds sparse attributes, which are stored as dense columns
_DICT_ENTRY_BYTES = 24  # approximate


@dataclass(frozen=True)
class Document:
    """A text file, with its line ends made "\\n"."""

    name: str
    text: str
    options: Options
    limits: Limits
    raw_bytes: bytes = b""  # set only if the encoding was assumed

    def check_length(self, non_edge_count: int = 0) -> None:
        """Raise for too many lines before they are split. `non_edge_count` lines hold no edge."""
        if len(self.text) <= self.limits.edges:
            return
        limits, count = self.limits, self.text.count("\n") - non_edge_count - 1000
        limits.check_edges(count // 2 - limits.nodes)
        if count > max(limits.edges, limits.nodes):  # subtract the lines that may hold no data
            prefixes = "\n\n#%/ \t,;"  # "\n" twice, since count() skips overlapping matches
            others = sum(self.text.count("\n" + prefix) for prefix in prefixes)
            limits.check_edges(count - others)

    def split_lines(self, non_edge_count: int = 0) -> list[str]:
        self.check_length(non_edge_count)
        return self.text.split("\n")

    def find_line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


class Preview(NamedTuple):
    """A table's first rows, as text."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class TextRows(Protocol):
    """The table that some `Records` came from."""

    @property
    def has_semicolons(self) -> bool: ...

    def locate_cell(self, text: str) -> str | None: ...


@dataclass
class Records:
    """A graph as its file has it, before anything is merged or checked."""

    format: str
    source: pd.Series  # string ids, or integer indices into `nodes`
    target: pd.Series
    edge_columns: pd.DataFrame = field(default_factory=pd.DataFrame)  # text or numbers
    nodes: pd.Series = field(default_factory=lambda: to_texts([]))
    node_columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    directed: bool | None = None  # None where the file does not say
    two_way: Bools | None = None  # the undirected edges of a mixed file
    unordered: bool = False  # the order of the endpoints implies no direction
    declares_nodes: bool = False  # every edge should end at a listed node
    y_down: bool = False  # as in `Report`
    numbered: bool = False  # the ids are serial numbers, so unique labels may replace them
    weights: str | None = None  # the meaning of the weights, where the file states it
    weight_column: str | None = None  # a name or "none"; overrides the inference from column names
    edge_defaults: dict[str, str] = field(default_factory=dict)
    lines: Ints | None = None  # each edge's location, in `unit`
    unit: str = "line"
    skipped: int = 0
    mirrored: int = 0  # cells of a symmetric matrix omitted as duplicates of their transpose
    two_mode: tuple[str, str] | None = None  # what the sources and the targets are, if different kinds
    original_ids: Iterable[Any] | None = None  # the caller's own object for each of `nodes`
    points: Floats | None = None
    image_shape: tuple[int, int] | None = None
    is_neighbor_graph: bool = False
    origin: Origin | None = None
    keeps_unmatched: bool = False  # despite `declares_nodes`, a node table's other rows become nodes
    notes: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    implicit_options: dict[str, str] = field(default_factory=dict)  # see `Report.resolved_options`
    endpoint_names: tuple[str, str] = ("", "")  # the columns or keys that held the endpoints
    choices: list[Choice] = field(default_factory=list)
    node_strings: Collection[str] = ()  # the node columns whose declared type is string
    edge_strings: Collection[str] = ()
    preview: Preview | None = None  # where the file is a table
    rows: TextRows | None = None

    def set_weight_meaning(self, meaning: object) -> Records:
        """For files written by Eigencut, which state `meaning` and name the column `weight`."""
        if meaning in get_args(Weights):
            self.weights = str(meaning)
            self.weight_column = "weight" if "weight" in self.edge_columns else "none"
        return self

    def warn(self, text: str, remedies: Remedies | None = None) -> None:
        self.notes.append(make_warning(text, remedies))

    def locate_edge(self, edge: int) -> str:
        return f"edge {edge + 1:,}" if self.lines is None else f"{self.unit} {self.lines[edge]:,}"


def make_parse_error(location: int | str, cause: str, remedies: Remedies | None = None) -> EigencutError:
    """`location` is a line number, or a string such as "row 3"."""
    prefix = location.capitalize() if isinstance(location, str) else f"Line {location:,}"
    return EigencutError(f"{prefix}: {cause}", remedies)


def quote_text(text: object) -> str:
    """Quote `text` for a message, truncated to 40 characters."""
    words = " ".join(str(text)[:200].split())
    return f"“{words if len(words) <= 40 else words[:39] + '…'}”"


def format_lines(lines: Ints, unit: str) -> str:
    """Such as "line 3", or "lines 3, 4 and 9"."""
    return f"{unit}{'s' * (len(lines) > 1)} {format_list(lines.tolist())}"


def as_text(value: Any) -> str | None:
    """A Python value as a cell's text, or None for a missing one."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, (float, np.floating)):
        return str(value).removesuffix(".0") if value == value else None
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def to_texts(values: Iterable[Any]) -> pd.Series:
    if isinstance(values, pd.Series | pd.Index | np.ndarray) and (
        values.dtype == "str" or values.dtype.kind in "iuM"
    ):
        return pd.Series(values if isinstance(values, np.ndarray) else values.array, dtype="str")
    if isinstance(values, pd.Series) and isinstance(values.dtype, pd.CategoricalDtype):
        categories = to_texts(values.cat.categories).array
        return pd.Series(categories.take(values.cat.codes.to_numpy(), allow_fill=True))
    return pd.Series([value if type(value) is str else as_text(value) for value in values], dtype="str")


def make_serial_ids(count: int, first: int = 1) -> pd.Series:
    return to_texts(np.arange(first, first + count))


def is_row_counter(cells: pd.Series) -> bool:
    """Whether a column only numbers the rows, as pandas does from 0 and R from 1."""
    first = cells.head(1).tolist()
    return first in (["0"], ["1"]) and cells.equals(make_serial_ids(len(cells), int(first[0])))


class _Attributes:
    """Sparse columns, filled row by row."""

    def __init__(self) -> None:
        self.columns: dict[Any, tuple[array[int], list[Any]]] = defaultdict(lambda: (array("i"), []))

    def add_row(self, row: int, values: Mapping[Any, Any]) -> None:
        for name, value in values.items():
            rows, cells = self.columns[name]
            rows.append(row)
            cells.append(value)


class Collector:
    """Gathers nodes and edges one at a time, within the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.notes: list[str] = []
        self._ids: list[Any] = []
        self._sources: list[Any] = []
        self._targets: list[Any] = []
        self._directions: list[bool | None] = []
        self._lines = array("i")
        self._node_values, self._edge_values = _Attributes(), _Attributes()
        self._characters = 0

    def _count_bytes(self, characters: int) -> None:
        """Count each copy of a name or a default, since the file may state it only once."""
        self._characters += characters
        self.limits.check_bytes(self._characters // 2)

    def _to_texts(self, values: list[Any]) -> pd.Series:
        strings = [value for value in values if type(value) is str]
        self._count_bytes(sum(map(len, strings)))
        texts = strings if len(strings) == len(values) else [*map(as_text, values)]
        return pd.Series(pa.array(texts, pa.large_string()), dtype="str")

    def _to_frame(self, attributes: _Attributes, size: int) -> pd.DataFrame:
        columns, limit = list(attributes.columns.items()), min(1000, MAX_CELL_COUNT // max(size, 1))
        if len(columns) > limit:
            self.warn(f"Left out {format_count(len(columns) - limit, 'attribute')} past the first {limit}.")
        filled = {}
        for name, (rows, cells) in columns[:limit]:
            indices = np.full(size, -1)
            indices[np.asarray(rows)] = np.arange(len(rows))
            filled[str(name)] = self._to_texts(cells).array.take(indices, allow_fill=True)
        return pd.DataFrame(filled, index=pd.RangeIndex(size))

    def warn(self, text: str) -> None:
        self.notes.append(make_warning(text))

    def warn_if_several(self, count: int, noun: str = "graphs") -> None:
        if count > 1:
            self.warn(f"Read the first of the file's {count} {noun}.")

    def copy_defaults(self, defaults: Mapping[str, str], copies: int = 1) -> dict[str, str]:
        """A copy of the defaults, counted against the size limit."""
        if defaults:
            self._count_bytes(_DICT_ENTRY_BYTES * len(defaults) * copies)
        return dict(defaults)

    def add_node(self, name: Any, values: Mapping[Any, Any]) -> None:
        self._node_values.add_row(len(self._ids), values)
        self._ids.append(name)
        self.limits.check_nodes(len(self._ids))

    def add_edge(
        self, source: Any, target: Any, values: Mapping[Any, Any], line: int, directed: bool | None = None
    ) -> None:
        """`directed` is None for an edge that follows the graph's default."""
        row = len(self._lines)
        if row >= self.limits.edges:
            self.limits.check_edges(row + 1)
        if values:
            self._edge_values.add_row(row, values)
        self._sources.append(source)
        self._targets.append(target)
        self._directions.append(directed)
        self._lines.append(line)

    def set_edges(
        self, sources: list[Any], targets: list[Any], values: list[Any], directions: list[Any]
    ) -> None:
        """All edges at once, numbered from 1. Each run of `values` with equal keys is copied by column."""
        self._sources, self._targets, self._directions = sources, targets, directions
        for names, group in groupby(values, tuple):
            run, start = list(group), len(self._lines)
            indices = array("i", range(start, start + len(run)))
            self._lines.extend(range(start + 1, start + len(run) + 1))
            for name in names:
                rows, cells = self._edge_values.columns[name]
                rows.extend(indices)
                cells.extend(map(itemgetter(name), run))

    def list_string_columns(self) -> tuple[list[str], ...]:
        """The node and the edge columns that hold only strings, for a format that also has numbers."""
        return tuple(
            [
                str(name)
                for name, (_, cells) in values.columns.items()
                if {*map(type, cells)} <= {str, type(None)}
            ]
            for values in (self._node_values, self._edge_values)
        )

    def to_records(self, format: str, directed: bool | None, **details: Any) -> Records:
        two_way = None
        if self._directions.count(None) < len(self._directions):
            two_way = np.array([not (directed if flag is None else flag) for flag in self._directions])
            directed = not two_way.all()
        columns = self._to_frame(self._edge_values, len(self._lines))
        for name, default in details.get("edge_defaults", {}).items():
            if name not in columns and len(columns.columns) < 20:
                columns[name] = default
        return Records(
            format,
            self._to_texts(self._sources),
            self._to_texts(self._targets),
            columns,
            to_texts(self._ids),
            self._to_frame(self._node_values, len(self._ids)),
            directed,
            two_way,
            lines=np.asarray(self._lines),
            notes=self.notes,
            **details,
        )
