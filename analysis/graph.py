"""The one graph type."""

import hashlib
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse import csgraph

from .compute.adjacency import MAX_SCIPY_EDGE_COUNT, label_components, to_csr
from .dataset import Dataset
from .edge_merging import is_mirrored, merge_edges
from .edges import Bools, EdgeRows, Edges, Floats, Ints, build_edge_list, concat_columns, pad_rows
from .errors import EigencutError
from .node_ids import format_id, format_ids, to_node_index
from .origin import Origin, PointSample
from .report import Report
from .text.html_summary import render_card
from .text.wording import format_count
from .unusable_weights import make_weight_error

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["Bools", "Edges", "Floats", "Graph", "Ints", "Weights"]

Weights = Literal["strength", "distance", "ignore"]
_MAX_CODE_LENGTH, _MAX_LABEL_LENGTH = 8, 24  # figures truncate a longer label
_MAX_LISTED_COLUMNS = 300
_MODE_COLUMNS = ("mode", "bipartite", "type")  # as Eigencut, networkx and igraph name it


class MemoKey(NamedTuple):
    """Names an entry of `Graph.memo`, the same in every process."""

    function: str  # its module and qualified name
    arguments: tuple[Hashable, ...]


def _renumber_by_size(labels: Ints) -> Ints:
    if not labels.any():
        return labels
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable")).astype(np.int32)[labels]


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An immutable graph: nodes in file order, merged edges without loops, and a node table.

    Get one from `load`, `generate` or `edit`. `nodes` are text for a file, and the caller's own objects for
    a graph made in Python. The matrices are CSR and built on first use.
    """

    nodes: pd.Index
    edges: Edges
    directed: bool
    weights: Weights
    attributes: pd.DataFrame
    name: str = "graph"
    report: Report = field(default_factory=Report)
    rows: EdgeRows | None = None  # kept only where the edges have other columns
    points: Floats | None = None  # the scaled measurements of a graph built from points
    image_shape: tuple[int, int] | None = None  # the rows and columns of the image whose pixels are the nodes
    is_neighbor_graph: bool = False  # nearest-neighbor edges, from points or from a matrix
    is_reweighted: bool = False  # a clustering method set the weights, so none damps them again
    is_derived: bool = False  # the edges differ from those in the source
    origin: Origin | None = None  # None for observed edges, and where `points` are the origin
    declares_nodes: bool = True  # False for a bare edge list, whose isolated nodes a node table supplies
    dataset: Dataset | None = None  # set by `load_dataset`
    memo: dict[MemoKey, Any] = field(default_factory=dict, init=False)  # see memo.py

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<Graph {self.name!r}: {self.summary}>"

    def _repr_html_(self) -> str:
        facts = f"{self.summary} · {format_count(self.component_count, 'component')}"
        return render_card(f"Graph: {self.name}", [facts], self.attributes, self.report.notes)

    def __getstate__(self) -> dict[str, Any]:
        # Rebuilding the matrices is faster than sending them to another process.
        names = [item.name for item in fields(self)] + [*vars(self).keys() & {"components", "digest"}]
        return {name: getattr(self, name) for name in names} | {"memo": {}}

    @property
    def edge_count(self) -> int:
        return len(self.edges.source)

    @cached_property
    def ids(self) -> pd.Index:
        """Each node as a unique string, for pages, files and links."""
        return format_ids(self.nodes)

    @cached_property
    def has_weights(self) -> bool:
        """Whether the edges carry weights, used or ignored."""
        return bool((self.edges.weight != 1).any())

    @property
    def weighted(self) -> bool:
        return self.has_weights and self.weights != "ignore"

    @property
    def is_nearly_complete(self) -> bool:
        """Whether the density exceeds 0.8, with more than 4 nodes."""
        pair_count = len(self) * (len(self) - 1) / (1 if self.directed else 2)
        return len(self) > 4 and self.edge_count > 0.8 * pair_count

    @property
    def summary(self) -> str:
        noun = "arc" if self.directed else "edge"
        parts = [format_count(len(self), "node"), format_count(self.edge_count, noun)]
        if self.has_weights:
            parts.append(f"weights as {self.weights}" if self.weighted else "weights ignored")
        return " · ".join(parts)

    @cached_property
    def digest(self) -> str:
        """A hash of the ids, the edges and their meaning."""
        hasher = hashlib.sha256(f"{self.directed} {self.weights} {len(self)}".encode())
        hasher.update("\0".join(self.ids.to_numpy(object)).encode(errors="replace"))
        for endpoints in self.edges[:2]:
            hasher.update(np.ascontiguousarray(endpoints, np.int32).data)
        hasher.update(np.packbits(self.edges.two_way).data)
        if self.has_weights:
            hasher.update(np.ascontiguousarray(self.edges.weight).data)
        return hasher.hexdigest()[:32]

    @cached_property
    def labels(self) -> list[str]:
        """Each node's display name: its `label` column if set, or else its id."""
        if not self._has_labels or "label" in self.categories:  # a categorical label is a class
            return self.ids.tolist()
        labels = self.attributes["label"].astype(object)
        return labels.where(labels.notna(), self.ids.to_numpy(object)).astype(str).tolist()

    def label(self, position: int) -> str:
        """One of `labels`, without building a long list if the labels are the ids."""
        return self.labels[position] if self._has_labels or len(self) < 1000 else str(self._keys[position])

    def get_short_label(self, position: int) -> str:
        return self.ids[position] if self.prefers_ids else self.label(position)

    @cached_property
    def prefers_ids(self) -> bool:
        """Whether many labels are too long to draw, and the ids are short codes, not serial numbers."""
        if not self._has_labels or self.ids.str.len().max() > _MAX_CODE_LENGTH:
            return False
        long_count = sum(len(label) > _MAX_LABEL_LENGTH for label in self.labels)
        return bool(long_count >= len(self) / 10 and np.sum(self.ids.str.isalpha()) > len(self) / 2)

    @cached_property
    def _has_labels(self) -> bool:
        return "label" in self.attributes

    @cached_property
    def _keys(self) -> pd.Index:
        """`ids`, or integer nodes unconverted: formatting them takes longer than a local method."""
        return self.nodes if self.nodes.dtype.kind in "iu" else self.ids

    @cached_property
    def categories(self) -> list[str]:
        """The node columns that can serve as true groups."""
        dtypes = self.attributes.dtypes
        return [str(name) for name, dtype in dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]

    @cached_property
    def listed_attributes(self) -> pd.DataFrame:
        """The node columns for menus and the page's table: the first 300, and those that are no numbers."""
        is_listed = [
            index < _MAX_LISTED_COLUMNS or dtype.kind not in "iuf"
            for index, dtype in enumerate(self.attributes.dtypes)
        ]
        return self.attributes.loc[:, is_listed]

    @cached_property
    def modes(self) -> pd.Categorical | None:
        """Each node's mode, if a node column has two values and every edge joins one to the other."""
        for name in filter(self.attributes.__contains__, _MODE_COLUMNS):
            modes = pd.Categorical(self.attributes[name])
            crossing = modes.codes[self.edges.source] + modes.codes[self.edges.target] == 1
            if len(modes.categories) == 2 and self.edge_count and crossing.all():
                return modes
        return None

    @property
    def edge_table(self) -> pd.DataFrame:
        """The edges' `source`, `target`, `weight` if they have one, and other columns.

        Where there are other columns, each repeat of an edge keeps its own row, in file order.
        """
        written, columns, _ = self.edge_rows
        table = pd.DataFrame({"source": self.nodes[written.source], "target": self.nodes[written.target]})
        if self.directed and written.two_way.any():
            table["direction"] = np.where(written.two_way, "undirected", "directed")
        if self.has_weights:
            table["weight"] = written.weight
        return concat_columns(table, columns)

    @cached_property
    def edge_attributes(self) -> pd.DataFrame:
        """The other columns of `edge_table` for each of `edges`: among repeats, the first value."""
        return self.edge_rows.columns.groupby(self.edge_of_row).first().reset_index(drop=True)

    @property
    def edge_rows(self) -> EdgeRows:
        """The rows of `edge_table`, with node indices as endpoints."""
        return self._matched_rows[0]

    @property
    def edge_of_row(self) -> Ints:
        """For each row of `edge_table`, its index in `edges`."""
        return self._matched_rows[1]

    @property
    def round_trip_rows(self) -> tuple[Edges, pd.DataFrame]:
        """The rows of `edge_table`, such that loading a file of them gives this graph.

        An edit or a filter can leave repeats that a reader would sum to another weight. Then each row gets
        its fraction of the edge's strength, and all are oriented alike, so that they are no mirrored list.
        """
        written, columns, adds = self.edge_rows
        if len(adds) == self.edge_count or not self.has_weights or self.weights == "distance":
            return written, columns
        merged, _ = merge_edges(written, adding=True, weighted=True)
        if np.allclose(merged.weight, self.edges.weight, rtol=1e-12, atol=0):
            return written, columns
        divisors = np.where(adds, 1, np.bincount(self.edge_of_row)[self.edge_of_row])
        return Edges.from_keys(written.compute_keys(), written.weight / divisors), columns

    @cached_property
    def _matched_rows(self) -> tuple[EdgeRows, Ints]:
        if self.rows is not None:
            return self.rows.match_edges(self.edges)
        blank = pd.DataFrame(index=pd.RangeIndex(self.edge_count))
        return EdgeRows(self.edges, blank, np.zeros(self.edge_count, bool)), np.arange(self.edge_count)

    @cached_property
    def negative(self) -> Bools:
        """True for the edges with a negative weight, or a negative value in the column `sign`."""
        if self.rows is None or "sign" not in self.rows.columns.select_dtypes("number"):
            return self.edges.weight < 0
        written, columns, _ = self.edge_rows
        signed = np.where(columns["sign"] < 0, -abs(written.weight), written.weight)
        return np.bincount(self.edge_of_row, signed, self.edge_count) < 0

    @cached_property
    def strengths(self) -> Floats:
        """One strength per edge; infinite for a zero distance."""
        if self.weights == "ignore":
            return np.ones(self.edge_count)
        with np.errstate(divide="ignore"):
            return 1 / self.edges.weight if self.weights == "distance" else self.edges.weight

    @property
    def adjacency(self) -> sparse.csr_array:
        """Strengths, from row to column, in a copy that the caller may change."""
        return self.arcs.copy()

    @cached_property
    def arcs(self) -> sparse.csr_array:
        """The adjacency matrix that all methods share."""
        if not self.directed:
            return self.undirected
        two_way = self.edges.two_way
        if self._parallel_edges_add:
            return self._build_matrix(two_way)
        return self._build_matrix(two_way, ~two_way).maximum(self._build_matrix(two_way, two_way)).tocsr()

    @cached_property
    def undirected(self) -> sparse.csr_array:
        """The symmetric view that cuts and spectra use: opposite arcs' strengths add."""
        two_way = self.edges.two_way
        if not self.directed:
            return self._build_matrix(two_way)
        if self._parallel_edges_add:
            arcs = self._build_matrix(np.zeros(self.edge_count, dtype=bool))
            return (arcs + arcs.T if self.weighted else arcs.maximum(arcs.T)).tocsr()
        # Of parallel distances the shorter counts, as in `arcs`, and an undirected edge counts once.
        mutual = self._build_matrix(two_way, two_way)
        excess = (self._build_matrix(two_way, ~two_way) - mutual).maximum(0)
        return (mutual + (excess + excess.T)).tocsr()

    @property
    def _parallel_edges_add(self) -> bool:
        return not (self.weighted and self.weights == "distance" and self.edges.two_way.any())

    @cached_property
    def components(self) -> Ints:
        """Each node's weakly connected component: 0 is the largest, and ties go by file order."""
        return self._label_components()

    def build_with_kernels(self) -> None:
        """Cache `undirected` and `components` by the faster numba kernels, for a method that loads numba."""
        if self.directed or self.edge_count > MAX_SCIPY_EDGE_COUNT or "undirected" in vars(self):
            return
        vars(self)["undirected"] = self._build_matrix(self.edges.two_way, compiled=True)
        vars(self)["components"] = self._label_components(compiled=True)

    def _label_components(self, compiled: bool = False) -> Ints:
        return _renumber_by_size(label_components(len(self), self.edges.source, self.edges.target, compiled))

    @cached_property
    def strong_components(self) -> Ints:
        """Each node's strongly connected component, numbered as `components` are."""
        labels = csgraph.connected_components(self.arcs, connection="strong")[1]
        return _renumber_by_size(pd.factorize(labels)[0])

    @property
    def component_count(self) -> int:
        return int(self.components.max(initial=-1)) + 1

    def position(self, node: object) -> int:
        """A node's index, given the node, its id as a string, or a unique label."""
        text = format_id(node)
        with suppress(KeyError, ValueError, OverflowError):
            key = int(text) if self._keys.dtype.kind in "iu" else text
            if str(key) == text:
                return cast(int, self._keys.get_loc(key))
        return int(self.find_positions([node])[0])

    def find_positions(self, nodes: Iterable[object]) -> Ints:
        """`position` for many nodes."""
        ids = format_ids(to_node_index(nodes))
        positions = self.ids.get_indexer(ids)
        if (is_unknown := positions < 0).any():
            by_label = pd.Series(np.arange(len(self)), self.labels)
            by_label = by_label[~by_label.index.duplicated(keep=False)]
            positions[is_unknown] = by_label.reindex(ids[is_unknown], fill_value=-1)
        if (positions < 0).any():
            id = ids[int(positions.argmin())]
            raise EigencutError(f"There is no node “{id}” in this graph. Check its spelling and letter case.")
        return positions

    def subgraph(self, nodes: Iterable[object]) -> Graph:
        """The subgraph induced by `nodes`, which are ids or a boolean mask. The node order is preserved."""
        keep = self._build_node_mask(nodes)
        new_index = (np.cumsum(keep) - 1).astype(np.int32)
        rows = self.rows and self.rows.take(self.rows.written.mask_induced(keep))
        return replace(
            self,
            nodes=self.nodes[keep],
            edges=self.edges.take(self.edges.mask_induced(keep)).relabel_nodes(new_index),
            attributes=self.attributes[keep],
            rows=rows and rows._replace(written=rows.written.relabel_nodes(new_index)),
            points=None if self.points is None else self.points[keep],
            is_derived=True,
            declares_nodes=True,
        )

    def keep_rows(self, chosen: ArrayLike, *, mirrored: bool | None = None) -> Graph:
        """The same nodes, with the edges merged again from the `edge_table` rows where `chosen` is true.

        `mirrored` says that those rows list each edge in both directions. By default that is detected.
        """
        keep = np.asarray(pd.Series(chosen).to_numpy(bool, na_value=False), dtype=bool)
        if len(keep) != len(self.edge_of_row):
            raise EigencutError(
                f"chosen has length {len(keep):,}; expected {len(self.edge_of_row):,}, as edge_table has."
            )
        mirrored = is_mirrored(self.edge_rows.written.take(keep)) if mirrored is None else mirrored
        rows = self.edge_rows.take(keep, mirrored)
        weight = rows.merge_weights(self.edge_of_row[keep], self.edge_count)
        remains = ~np.isnan(weight) & ((weight != 0) | (self.weights != "strength"))
        edges = self.edges._replace(weight=weight).take(remains)
        return replace(self, edges=edges, rows=self.rows and rows, is_derived=True)

    def append_node(self, node: object) -> Graph:
        """The graph with one more node, which has no edges, columns or measurements."""
        nodes = to_node_index([*self.nodes, node])
        attributes = pad_rows(self.attributes, len(nodes)).set_axis(nodes)
        origin = self.origin if self.points is None else PointSample(self.points)
        dropped: dict[str, Any] = {"points": None, "image_shape": None}
        return replace(self, nodes=nodes, attributes=attributes, origin=origin, is_derived=True, **dropped)

    def with_text_ids(self) -> Graph:
        """The graph with string ids, which can be pickled, unlike arbitrary objects."""
        if self.nodes.dtype == "str":
            return self
        return replace(self, nodes=self.ids, attributes=self.attributes.set_axis(self.ids))

    def to_networkx(self, multigraph: bool = False) -> "nx.Graph":  # noqa: UP037 (inspect would evaluate it)
        """A networkx graph with the node and edge columns, and `weight` in its own unit.

        A `multigraph` has an edge for each row of `edge_table`. Among arcs, an undirected edge is two arcs.
        """
        from .networkx_graph import build_networkx_graph  # deferred: networkx is slow to import

        edges, columns = self.round_trip_rows if multigraph else (self.edges, self.edge_attributes)
        edges, columns = build_edge_list(edges, columns, self.directed, self.has_weights)
        metadata = {"name": self.name, "weights": self.weights}
        return build_networkx_graph(
            self.nodes, self.attributes, edges, columns, self.directed, multigraph, metadata
        )

    def require_usable_weights(self, infinite: bool = False) -> None:
        """Raise for a negative weight, a zero distance or, unless `infinite`, an infinite capacity."""
        if not self.weighted:
            return
        weight = self.edges.weight
        unusable = (weight < 0) | (np.isinf(self.strengths) & ~(infinite & np.isinf(weight)))
        if unusable.any():
            source, target, value, two_way = (column[unusable.argmax()] for column in self.edges)
            edge = f"{self.ids[source]}{'–' if two_way else '→'}{self.ids[target]}"
            matrix_kind = self.report.options.get("matrix_kind")
            raise make_weight_error(edge, value, self.weights, self.is_nearly_complete, matrix_kind)

    def _build_node_mask(self, nodes: Iterable[object]) -> Bools:
        """`nodes` holds ids or booleans. A boolean Series is aligned by its index."""
        mask = np.zeros(len(self), dtype=bool)
        values = to_node_index(nodes if pd.api.types.is_list_like(nodes) else [nodes])
        if not pd.api.types.is_bool_dtype(values.dtype):
            mask[self.find_positions(values)] = True
        elif isinstance(nodes, pd.Series) and not nodes.index.equals(self.nodes):
            mask[self.find_positions(nodes.index[values.to_numpy(bool, na_value=False)])] = True
        elif len(values) == len(self):
            mask = values.to_numpy(bool, na_value=False)
        else:
            raise EigencutError(f"nodes is a boolean mask of length {len(values):,}; expected {len(self):,}.")
        return mask

    def _build_matrix(
        self, two_way: Bools, selection: Bools | slice = slice(None), compiled: bool = False
    ) -> sparse.csr_array:
        strengths = self.strengths[selection] if self.weighted else None
        source, target = self.edges.source[selection], self.edges.target[selection]
        return to_csr(len(self), source, target, strengths, two_way[selection], compiled)
