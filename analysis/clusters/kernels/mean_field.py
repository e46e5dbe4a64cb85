"""One sweep of mean-field updates under a planted partition."""

import numpy as np
from numpy.typing import NDArray

from ...compute.csr import CSR
from ...compute.jit import kernel
from ...graph import Bools, Floats, Ints

_BELIEF_TOLERANCE = 0.02  # a smaller change of belief does not reactivate the neighbors
_MIN_BELIEF_RATIO = 1e-3  # relative to a node's largest belief


@kernel
def update_beliefs(
    matrix: CSR,
    degrees: Floats,
    effective_degrees: Floats,
    rate_in: float,
    rate_out: float,
    clusters: Ints,
    beliefs: NDArray[np.float32],
    volumes: Floats,
    sizes: Floats,
    internal: Floats,
    active: Bools,
) -> None:
    """Update the `active` nodes' beliefs, and the clusters' `sizes` and fractional `volumes`, in place.

    qᵢ(c) ∝ n_c · exp(eᵢ [ln(ω_in / ω_out) Σⱼ wᵢⱼ qⱼ(c) / dᵢ − (ω_in − ω_out) vol_c]), where e is
    `effective_degrees` and ω is `rate_in` or `rate_out`. `beliefs` (n, width) holds a node's largest beliefs
    in descending order, for its `clusters`. `internal` is the fraction of its degree within its cluster.
    """
    indptr, indices, data = matrix
    k, width = len(volumes), beliefs.shape[1]
    field, score, old_beliefs = np.zeros(k), np.zeros(k), np.zeros(k)
    adjacent, old_clusters = np.zeros(k + 1, np.uint32), np.zeros(width, np.uint32)
    log_ratio, volume = np.log(rate_in / rate_out), 0.0
    for degree in degrees:
        volume += degree
    for node in range(len(degrees)):
        if not active[node]:
            continue
        active[node], count, fraction = False, 0, degrees[node] / volume
        for edge in range(indptr[node], indptr[node + 1]):
            neighbor, transition = indices[edge], data[edge] / degrees[node] + 1e-100
            for rank in range(width):
                if not beliefs[neighbor, rank]:
                    break
                cluster = clusters[neighbor, rank]
                adjacent[count] = cluster
                count += field[cluster] == 0
                field[cluster] += transition * beliefs[neighbor, rank]
        for rank in range(width):
            old_clusters[rank] = clusters[node, rank]
            old_beliefs[old_clusters[rank]] += beliefs[node, rank]
        best = -np.inf
        for slot in range(count):
            cluster = adjacent[slot]
            other_volume = volumes[cluster] - fraction * old_beliefs[cluster]
            fit = effective_degrees[node] * (log_ratio * field[cluster] - (rate_in - rate_out) * other_volume)
            score[slot] = fit + np.log(max(sizes[cluster], 1e-9)) if count > 1 else 0.0
            best = max(best, score[slot])
        for rank in range(width):
            volumes[clusters[node, rank]] -= fraction * beliefs[node, rank]
            sizes[clusters[node, rank]] -= beliefs[node, rank]
            beliefs[node, rank] = 0
        total, length = 0.0, 0
        while length < min(width, count):
            argmax = 0
            for slot in range(1, count):
                if score[slot] > score[argmax]:
                    argmax = slot
            odds = np.exp(score[argmax] - best)
            if odds < _MIN_BELIEF_RATIO:
                break
            clusters[node, length], beliefs[node, length], score[argmax] = adjacent[argmax], odds, -np.inf
            total += odds
            length += 1
        internal[node], change = 0, 0.0
        for rank in range(length):
            cluster, belief = clusters[node, rank], beliefs[node, rank] / total
            beliefs[node, rank] = belief
            volumes[cluster] += fraction * belief
            sizes[cluster] += belief
            internal[node] += field[cluster] * belief
            change = max(change, belief - old_beliefs[cluster])
        for slot in range(count):
            field[adjacent[slot]] = 0
        for cluster in old_clusters:
            old_beliefs[cluster] = 0
        if change > _BELIEF_TOLERANCE:
            for edge in range(indptr[node], indptr[node + 1]):
                active[indices[edge]] = True
