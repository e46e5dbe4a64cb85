"""A graph's merged edges, and the rows of the file that they were merged from."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .compute.arrays import Bools, Floats, Ints


class Edges(NamedTuple):
    """Edges as node indices. `weight` is in the file's unit."""

    source: Ints
    target: Ints
    weight: Floats
    two_way: Bools  # every edge of an undirected graph, and the undirected ones of a mixed file

    def take(self, selection: Ints | Bools) -> Edges:
        indices = np.flatnonzero(selection) if np.asarray(selection).dtype == bool else selection
        return Edges._make(column[indices] for column in self)  # indices are faster than a mask

    def mask_induced(self, node_mask: Bools) -> Bools:
        """True for the edges with both endpoints in `node_mask`."""
        return node_mask[self.source] & node_mask[self.target]

    def relabel_nodes(self, positions: Ints) -> Edges:
        return self._replace(source=positions[self.source], target=positions[self.target])

    @property
    def flipped(self) -> Bools:
        """True for the undirected edges with `source > target`."""
        return self.two_way & (self.source > self.target)

    def compute_keys(self) -> Ints:
        """An int64 that an edge shares with its repeats: 30 bits for each endpoint, then `two_way`."""
        source, target = self.source, self.target
        if self.two_way.all():
            source, target = np.minimum(source, target), np.maximum(source, target)
        elif (flipped := self.flipped).any():
            source, target = np.where(flipped, target, source), np.where(flipped, source, target)
        key = np.left_shift(source, 30, dtype=np.int64)
        key |= target
        key <<= 1
        key |= self.two_way
        return key

    @classmethod
    def from_matrix(cls, matrix: sparse.csr_array, directed: bool) -> Edges:
        """An arc per entry if `directed`, or else an edge per entry of the upper triangle."""
        entries = matrix.tocoo() if directed else sparse.triu(matrix, format="coo")
        return cls(entries.row, entries.col, entries.data, np.full(entries.nnz, not directed))

    @classmethod
    def from_keys(cls, key: Ints, weight: Floats) -> Edges:
        source, target = (np.right_shift(key, bits, out=np.empty(len(key), np.int32)) for bits in (31, 1))
        target &= 2**30 - 1
        return cls(source, target, weight, (key.astype(np.int8) & 1).view(bool))


class EdgeRows(NamedTuple):
    """Edges as they were written, repeats included, with their other columns.

    A row belongs to the merged edge with its endpoints, so a graph's edges can change without its rows.
    """

    written: Edges
    columns: pd.DataFrame
    adds: Bools  # whether a row's weight is summed with its repeats; otherwise the minimum is taken

    def take(self, selection: Ints | Bools, mirrored: bool = False) -> EdgeRows:
        """If `mirrored`, the two rows of an undirected edge do not add."""
        columns = self.columns.iloc[selection].reset_index(drop=True)
        for name, column in columns.select_dtypes("category").items():
            columns[name] = column.cat.remove_unused_categories()
        written = self.written.take(selection)
        return EdgeRows(written, columns, self.adds[selection] & ~(written.two_way & mirrored))

    def merge_weights(self, edge: Ints, count: int) -> Floats:
        """The weight of each of `count` edges, given each row's edge. NaN for an edge without rows."""
        weight, adds = self.written.weight, self.adds
        merged = np.full(count, np.nan)
        np.fmin.at(merged, edge[~adds], weight[~adds])
        merged[edge[adds]] = np.bincount(edge[adds], weight[adds], count)[edge[adds]]
        return merged

    def match_edges(self, edges: Edges) -> tuple[EdgeRows, Ints]:
        """The rows of `edges`, and each row's index in `edges`.

        An edge that was added since gets a blank row. The rows of a reweighted edge are scaled with it.
        """
        edge: Ints = pd.Index(edges.compute_keys()).get_indexer(pd.Index(self.written.compute_keys()))
        rows, edge = (self, edge) if (edge >= 0).all() else (self.take(edge >= 0), edge[edge >= 0])
        merged = rows.merge_weights(edge, len(edges.source))
        old, new, weight = merged[edge], edges.weight[edge], rows.written.weight
        with np.errstate(all="ignore"):
            scaled = np.where(np.isfinite(old) & (old != 0), weight / old * new, new)
        written = rows.written._replace(weight=np.where(np.isclose(old, new, atol=0), weight, scaled))
        added = np.flatnonzero(np.isnan(merged))
        if not added.size:
            return rows._replace(written=written), edge
        written = Edges._make(map(np.concatenate, zip(written, edges.take(added), strict=True)))
        columns = pad_rows(rows.columns, len(written.source))
        return EdgeRows(written, columns, np.pad(rows.adds, (0, added.size))), np.concatenate([edge, added])


def build_edge_list(
    edges: Edges, columns: pd.DataFrame, directed: bool, has_weights: bool
) -> tuple[Edges, pd.DataFrame]:
    """The edges for export, and their columns with `weight` among them.

    networkx cannot mix arcs with undirected edges, so such an edge becomes two arcs with a `direction`.
    """
    added = {}
    if directed and edges.two_way.any():
        reverse = edges._replace(source=edges.target, target=edges.source).take(edges.two_way)
        columns = pd.concat([columns, columns[edges.two_way]], ignore_index=True)
        edges = Edges._make(map(np.concatenate, zip(edges, reverse, strict=True)))
        added["direction"] = np.where(edges.two_way, "undirected", "directed")
    if has_weights:
        added["weight"] = edges.weight
    return edges, concat_columns(pd.DataFrame(added, columns.index), columns)


def pad_rows(table: pd.DataFrame, length: int) -> pd.DataFrame:
    """Append missing values up to `length` rows. Boolean columns become nullable booleans."""
    if length > len(table):
        table = table.astype(dict.fromkeys(table.select_dtypes(bool), "boolean"))
    return table.reset_index(drop=True).reindex(range(length))


def concat_columns(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Concatenate by column. A name in `right` that collides gets the suffix `_original`."""
    names = {}
    for name in left.columns.intersection(right.columns):
        names[name] = f"{name}_original"
        while names[name] in right:
            names[name] += "_original"
    return pd.concat([left, right.rename(columns=names)], axis=1)
