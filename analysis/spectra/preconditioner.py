"""An approximate Cholesky factorization of a Laplacian that never fills in (Kyng and Sachdeva, 2016).

Eliminating a node with edge weights w₁ ≤ … ≤ w_d and pivot W = Σwᵢ leaves a clique on its neighbors, with
weights wᵢwⱼ/W. A random tree replaces it: neighbor i < d is joined to one j > i, drawn with
probability wⱼ/Sᵢ, by the weight wᵢSᵢ/W, where Sᵢ = wᵢ₊₁ + … + w_d. Its expectation is the clique.
The result is exact for paths and trees, and no step subtracts, so weights of any range keep their accuracy.
"""

import numpy as np
from scipy import sparse

from ..compute.jit import kernel
from ..graph import Floats, Ints
from .matrices import Operator

PANEL_WIDTH = 4  # columns per solve; a constant, so that the compiler unrolls their loops
_GOLDEN_FRACTION = (5**0.5 - 1) / 2  # its multiples modulo 1 are a low-discrepancy sequence
_STALL_RATIO = 10  # `max_degree` increases after a pass that eliminates under one node in this many


class ApproximateInverse:
    """Inverts M − `lower_bound`·I, which is the Laplacian of the graph plus one grounded node."""

    def __init__(self, operator: Operator) -> None:
        self.scale = operator.scale[:, None]
        size = len(operator)
        edges = sparse.triu(operator.adjacency, format="coo")
        excess = operator.center - operator.degrees - operator.lower_bound / operator.scale**2
        grounded = np.flatnonzero(excess > 1e-12 * operator.degrees)
        sources = np.concatenate([edges.row, grounded])
        targets = np.concatenate([edges.col, np.full(len(grounded), size)])
        weights = np.concatenate([edges.data, excess[grounded]])
        order = np.random.default_rng(0).permutation(size)
        endpoints = np.column_stack([sources, targets]).ravel().astype(np.int64)
        self.factor = _eliminate_nodes(endpoints, weights, order)

    def __call__(self, block: Floats) -> Floats:
        padded = np.pad(block / self.scale, ((0, 1), (0, -block.shape[1] % PANEL_WIDTH)))
        panels = np.array(np.hsplit(padded, padded.shape[1] // PANEL_WIDTH), order="C")
        for panel in panels:
            solve_factored(*self.factor, panel)
        return np.hstack(list(panels))[:-1, : block.shape[1]] / self.scale


@kernel
def _eliminate_nodes(
    endpoints: Ints, weights: Floats, pending: Ints
) -> tuple[Ints, Floats, Ints, Ints, Floats]:
    """Half-edge h points at `endpoints[h]`, and h ^ 1 is its twin. Returns the fields of a `Factor`.

    Nodes of low degree are eliminated first, in the order of `pending`.
    """
    size = len(pending)
    head, next_half = np.full(size + 1, -1), np.empty(len(endpoints), np.int64)
    degree, slot = np.zeros(size + 1, np.int64), np.full(size + 1, -1)
    for half in range(len(endpoints)):
        owner = endpoints[half ^ 1]
        next_half[half], head[owner] = head[owner], half
        degree[owner] += 1
    order, pivots, indptr = np.empty(size, np.int64), np.zeros(size), np.zeros(size + 1, np.int64)
    indices, data = np.empty(len(endpoints), np.int64), np.empty(len(endpoints))
    incident = np.empty(size + 1, np.int64)
    done, max_degree, uniform = 0, 2, 0.5
    while done < size:
        remaining, done_before = 0, done
        for node in pending[: size - done]:
            if degree[node] > max_degree:
                pending[remaining] = node
                remaining += 1
                continue
            count, half = 0, head[node]
            while half >= 0:
                other = endpoints[half]
                if weights[half >> 1] and slot[other] >= 0:
                    weights[slot[other] >> 1] += weights[half >> 1]
                    weights[half >> 1] = 0
                    degree[other] -= 1
                elif weights[half >> 1]:
                    slot[other] = incident[count] = half
                    count += 1
                half = next_half[half]
            halves = incident[:count]
            halves = halves[np.argsort(weights[halves >> 1])]
            strengths = weights[halves >> 1]
            cumulative, first = np.cumsum(strengths), indptr[done]
            if first + count > len(data):
                indices, data = np.concatenate((indices, indices)), np.concatenate((data, data))
            for i in range(count):
                pivots[done] = cumulative[-1]
                indices[first + i], data[first + i] = endpoints[halves[i]], strengths[i] / cumulative[-1]
                slot[endpoints[halves[i]]] = -1
            for i in range(count - 1):  # the pivot's edge to i becomes i's edge in the tree
                uniform = (uniform + _GOLDEN_FRACTION) % 1
                suffix_sum = cumulative[-1] - cumulative[i]  # Sᵢ
                pick = np.searchsorted(cumulative, cumulative[i] + uniform * suffix_sum)
                half, other = halves[i], indices[first + min(max(pick, i + 1), count - 1)]
                endpoints[half ^ 1], weights[half >> 1] = other, data[first + i] * suffix_sum
                next_half[half], head[other] = head[other], half
                degree[other] += 1
            if count:
                weights[halves[-1] >> 1] = 0
                degree[endpoints[halves[-1]]] -= 1
            order[done], indptr[done + 1] = node, first + count
            done += 1
        if _STALL_RATIO * (done - done_before) < remaining + _STALL_RATIO:
            max_degree += 1 + max_degree // 4
    return order, pivots, indptr, indices, data


@kernel
def solve_factored(
    order: Ints, pivots: Floats, indptr: Ints, indices: Ints, data: Floats, panel: Floats
) -> None:
    """Solve in place for `panel` (n + 1, `PANEL_WIDTH`), whose last row is the grounded node."""
    for step in range(len(order)):
        node = np.uint64(order[step])
        for entry in range(np.uint64(indptr[step]), np.uint64(indptr[step + 1])):
            other, weight = np.uint64(indices[entry]), data[entry]
            for column in range(PANEL_WIDTH):
                panel[other, column] += weight * panel[node, column]
    for column in range(PANEL_WIDTH):
        panel[-1, column] = 0
    for step in range(len(order) - 1, -1, -1):
        node, inverse = np.uint64(order[step]), 1 / pivots[step] if pivots[step] else 0.0
        for column in range(PANEL_WIDTH):
            panel[node, column] *= inverse
        for entry in range(np.uint64(indptr[step]), np.uint64(indptr[step + 1])):
            other, weight = np.uint64(indices[entry]), data[entry]
            for column in range(PANEL_WIDTH):
                panel[node, column] += weight * panel[other, column]
