"""Symmetric Gauss–Seidel for x = αAx + 1. It needs no `ArcList`, so for a small α it beats BiCGSTAB."""

import numpy as np

from ...compute.arrays import as_indices
from ...compute.jit import kernel
from ...graph import Floats, Graph, Ints
from .neumann import TOLERANCE

_MAX_CONTRACTION = 0.25  # of the change from one iteration to the next
_MAX_SHORT_ROW = 4  # up to this mean length, a mispredicted branch per row costs more than a store per edge


def try_gauss_seidel(graph: Graph, alpha: float) -> Floats | None:
    """None if convergence is slow, or unless the edges are the upper triangle of A by ascending row."""
    source, target = map(as_indices, graph.edges[:2])
    if graph.directed or (source >= target).any() or (source[1:] < source[:-1]).any():
        return None
    weights, vector = alpha * graph.strengths if graph.weighted else np.zeros(0), np.ones(len(graph))
    return vector if _run_sweeps(source, target, weights, alpha, vector) else None


@kernel
def _run_sweeps(source: Ints, target: Ints, weights: Floats, alpha: float, vector: Floats) -> bool:
    """Each triangular solve adds αLx or αUx to its `rhs`, which gives the next one's (Eisenstat, 1981).

    If the backward solve changes no entry by over `TOLERANCE` · x, that also bounds each entry's residual.
    """
    forward, rhs, max_change = vector.copy(), vector.copy(), np.inf
    has_short_rows = len(source) <= _MAX_SHORT_ROW * len(vector)
    while True:
        for edge in range(len(source)):
            forward[target[edge]] += (weights[edge] if len(weights) else alpha) * forward[source[edge]]
        for node in range(len(vector)):
            vector[node] = rhs[node] = forward[node] - rhs[node] + 1
        row, total, change = np.uint32(0), vector[0], 0.0
        for step in range(len(source)):
            index = np.uint64(len(source) - 1 - step)
            if has_short_rows | (source[index] != row):
                vector[row], row = total, source[index]
                total = vector[row]
            total += (weights[index] if len(weights) else alpha) * vector[target[index]]
        vector[row] = total
        for node in range(len(vector)):
            change = max(change, abs(1 - forward[node] / vector[node]))
            forward[node] = rhs[node] = vector[node] - rhs[node] + 1
        if not TOLERANCE < change < max_change:
            return change <= TOLERANCE
        max_change = _MAX_CONTRACTION * change
