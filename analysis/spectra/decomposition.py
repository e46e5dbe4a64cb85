"""The memoized eigendecomposition per graph and matrix, shared by every spectral method."""

from typing import NamedTuple

import numpy as np

from ..compute.blas import limit_blas_threads
from ..compute.block_diagonal import extract_diagonal_blocks
from ..compute.resources import require_memory
from ..errors import EigencutError
from ..graph import Floats, Graph, Ints
from ..memo import memoize_on_graph
from .matrices import Operator, build_operator
from .solver import MAX_DENSE_NODES, REPEATED_RTOL, solve_lowest

_MIN_PAIR_COUNT, _MIN_LARGE_PAIR_COUNT, _LARGE_EDGE_COUNT = 16, 4, 300_000
_MAX_BATCH_ENTRIES = 2**22
_BYTES_PER_ENTRY = 56  # of the vectors, with the solver's wider block, its residuals and its copies
_MAX_RELATIVE_RESIDUAL = 1e-4


class Eigenpairs(NamedTuple):
    """Ascending eigenpairs of an `Operator`. `norm` is a lower bound on the matrix's 2-norm.

    `next_value` is the next eigenvalue, or infinite if there is none.
    """

    values: Floats
    vectors: Floats
    residuals: Floats
    norm: float
    solver: str
    next_value: float = np.inf

    def select_lowest(self, count: int) -> Eigenpairs:
        values, vectors, residuals = (part[..., :count].copy() for part in self[:3])
        next_value = self.values[count:].min(initial=self.next_value)
        return self._replace(values=values, vectors=vectors, residuals=residuals, next_value=next_value)

    @property
    def ends_in_tie(self) -> bool:
        """Whether the last eigenvalue is positive and equals the next, so that the basis is not unique."""
        return bool(self.next_value - self.values[-1] < REPEATED_RTOL * self.values[-1])


def get_min_pair_count(graph: Graph) -> int:
    """The minimum number of pairs per solve. It is lower on large graphs, where extra pairs are slow."""
    return _MIN_LARGE_PAIR_COUNT if graph.edge_count > _LARGE_EDGE_COUNT else _MIN_PAIR_COUNT


def compute_eigenpairs(graph: Graph, kind: str, count: int, components: int) -> Eigenpairs:
    """The `count` lowest eigenpairs of the graph's largest `components`, with a row for each of their nodes.

    The solve size is `count` rounded up to a power of two, so no result depends on earlier calls.
    """
    if not len(graph):
        raise EigencutError("This graph has no nodes, so it has no eigenvalues. Load a graph with edges.")
    size = max(get_min_pair_count(graph), 1 << (count - 1).bit_length())
    task = f"Finding {count:,} eigenvectors of {len(graph):,} nodes"
    require_memory(_BYTES_PER_ENTRY * min(size, len(graph)) * len(graph), task, "Ask for fewer.")
    if components == 1:
        return _solve_component(graph, kind, size, 0).select_lowest(count)
    return _merge_components(graph, kind, size, components).select_lowest(count)


@memoize_on_graph
def _solve_component(graph: Graph, kind: str, size: int, component: int, /) -> Eigenpairs:
    operator = build_operator(graph, kind)
    if graph.component_count > 1:
        operator = operator.select_nodes(np.flatnonzero(graph.components == component))
    return _verify_pairs(operator, *solve_lowest(operator, min(size, len(operator))))


@memoize_on_graph
def _merge_components(graph: Graph, kind: str, size: int, components: int, /) -> Eigenpairs:
    """Solving each component alone keeps its vectors exactly zero elsewhere, and misses no repeated value."""
    members = np.flatnonzero(graph.components < components)
    operator, labels = build_operator(graph, kind).select_nodes(members), graph.components[members]
    if operator.singular and components >= size:
        vectors = (labels[:, None] == np.arange(size)) / operator.scale[:, None]
        return _verify_pairs(operator, np.zeros(size), vectors / np.linalg.norm(vectors, axis=0), "traversal")
    candidates = _select_components(operator, labels, size)
    parts = [_solve_component(graph, kind, size, component) for component in candidates]
    entries = ((value, i, j) for i, part in enumerate(parts) for j, value in enumerate(part.values))
    lowest = sorted(entries)[: size + 1]
    values = [*(value for value, _, _ in lowest), *(part.next_value for part in parts)]
    lowest = lowest[:size]
    vectors = np.zeros((len(members), len(lowest)))
    for column, (_, i, j) in enumerate(lowest):
        vectors[labels == candidates[i], column] = parts[i].vectors[:, j]
    return _verify_pairs(operator, np.sort(values), vectors, parts[0].solver)


@limit_blas_threads()
def _select_components(operator: Operator, labels: Ints, size: int) -> list[int]:
    """The components that can have one of the `size` lowest eigenvalues. Small ones are solved in batches."""
    sizes = np.bincount(labels)
    if len(sizes) <= size:
        return list(range(len(sizes)))
    blocks = operator.select_nodes(np.argsort(labels, kind="stable")).matrix
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    lowest = np.full(len(sizes), np.inf)
    for width in np.unique(sizes[sizes <= MAX_DENSE_NODES]):
        same_size = np.flatnonzero(sizes == width)
        for batch in np.array_split(same_size, 1 + len(same_size) * width**2 // _MAX_BATCH_ENTRIES):
            part = slice(offsets[batch[0]], offsets[batch[-1] + 1])
            lowest[batch] = np.linalg.eigvalsh(extract_diagonal_blocks(blocks[part, part], width))[:, 0]
    large = np.flatnonzero(sizes > MAX_DENSE_NODES)
    return np.union1d(large, np.argsort(lowest, kind="stable")[: size + 1]).tolist()


def _verify_pairs(operator: Operator, values: Floats, vectors: Floats, solver: str) -> Eigenpairs:
    """Check the residuals and normalize the signs. `values` may have more entries than there are vectors."""
    values, next_value = values[: vectors.shape[1]], float(values[vectors.shape[1] :].min(initial=np.inf))
    errors = operator.matrix @ vectors - vectors * values
    residuals = np.sqrt(np.einsum("ij,ij->j", errors, errors))
    norm = float(max(operator.diagonal.max(), np.abs(values).max()))
    if not residuals.max() <= _MAX_RELATIVE_RESIDUAL * norm:
        raise EigencutError(
            f"The eigenvectors of the {operator.kind} matrix did not converge. "
            "Try another matrix, or ignore the weights if they span many orders of magnitude."
        )
    magnitudes = np.abs(vectors)
    threshold = np.clip(np.sqrt(residuals / (norm or 1)), 1e-8, 1e-3)  # well above the solver's error
    first_nonzero = (magnitudes > threshold * magnitudes.max(axis=0)).argmax(axis=0)
    signs = -np.sign(vectors[first_nonzero, np.arange(len(values))])
    return Eigenpairs(values, vectors * signs, residuals, norm, solver, next_value)
