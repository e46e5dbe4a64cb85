"""Adjacency matrices, whichever file holds them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from ..edge_merging import SYMMETRY_RTOL
from ..graph import Floats, Ints
from .numbers import parse_numbers, require_numbers
from .records import Records, make_parse_error, to_texts

Cells = tuple[Ints, Ints, Floats]  # a matrix in coordinate form: row, column and value


def is_symmetric(row: Ints, column: Ints, value: Floats) -> bool:
    return _symmetrize_matrix(row, column, value) is not None


def _symmetrize_matrix(row: Ints, column: Ints, value: Floats) -> sparse.csr_array | None:
    """The symmetric matrix, or None unless each cell is within `SYMMETRY_RTOL` of its transpose.

    The tolerance of a small cell is relative to the median magnitude.
    """
    size = int(max(row.max(initial=0), column.max(initial=0))) + 1
    matrix = sparse.csr_array((value, (row, column)), shape=(size, size))
    transpose = matrix.T.tocsr()
    has_same_indptr = np.array_equal(matrix.indptr, transpose.indptr)
    if not (has_same_indptr and np.array_equal(matrix.indices, transpose.indices)):
        return None
    differs = np.flatnonzero(matrix.data != transpose.data)
    if differs.size:
        one, other = matrix.data[differs], transpose.data[differs]
        typical = min(np.median(abs(value[:: len(value) // 100_000 + 1])), 1)
        tolerance = SYMMETRY_RTOL * np.maximum(np.minimum(abs(one), abs(other)), typical)
        if not (abs(one - other) <= tolerance).all():
            return None
        matrix.data[differs] = np.minimum(one, other)
    return matrix


def read_cells(
    format: str, nodes: pd.Series, cells: Cells, keep_zeros: bool = False, directed: bool | None = None
) -> Records:
    """Each cell but NaN and zero is an edge. If `directed` is None, a symmetric matrix is undirected."""
    row, column, value = cells
    if not (filled := ~np.isnan(value) & (keep_zeros | (value != 0))).all():
        row, column, value = row[filled], column[filled], value[filled]
    symmetric, count = None if directed is not None else _symmetrize_matrix(row, column, value), len(value)
    if symmetric is not None and symmetric.nnz == count:  # without duplicate cells, one triangle suffices
        half = sparse.triu(symmetric)
        row, column, value = half.row, half.col, half.data
    weights = pd.DataFrame({"value": value} if (value != 1).any() else {}, copy=False)
    records = Records(format, pd.Series(row, copy=False), pd.Series(column, copy=False), weights, nodes)
    records.directed = symmetric is None if directed is None else directed
    records.unordered, records.declares_nodes = not records.directed, True
    records.mirrored = count - len(value)
    return records


def read_two_mode(format: str, column_labels: list[str], row_labels: list[str], cells: Cells) -> Records:
    """A matrix whose rows and columns are different things, such as people and events."""
    if set(column_labels) & set(row_labels):
        column_labels = [f"column {name}" for name in column_labels]
        row_labels = [f"row {name}" for name in row_labels]
    nodes = to_texts([*row_labels, *column_labels])
    row, column, value = cells
    records = read_cells(format, nodes, (row, column + len(row_labels), value), directed=False)
    modes = np.repeat(["row", "column"], [len(row_labels), len(column_labels)])
    records.node_columns = pd.DataFrame({"mode": pd.Categorical(modes, ["row", "column"])})
    records.notes.append("The rows and the columns are different nodes, so this is a two-mode network.")
    return replace(records, unordered=False)


def parse_grid(cells: list[tuple[int, str]], expected: int, line: int) -> Floats:
    """The values of a matrix from a flat sequence of (line number, token)."""
    if len(cells) != expected:
        raise make_parse_error(
            cells[min(expected, len(cells) - 1)][0] if cells else line,
            f"the matrix has {len(cells):,} cells where its size calls for {expected:,}. "
            "Correct the size, or check that the file was saved completely.",
        )
    words = to_texts(word for _, word in cells)
    numbers = parse_numbers(words, "point")
    require_numbers(numbers, words, lambda cell: f"line {cells[cell][0]:,}", ignorable=False)
    return np.nan_to_num(numbers.values)
