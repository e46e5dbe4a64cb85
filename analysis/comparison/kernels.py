"""The sums over edges that each permutation repeats."""

import numpy as np

from ..compute.csr import CSR
from ..compute.jit import kernel
from ..graph import Floats, Ints


@kernel
def compute_category_assortativity(
    source: Ints, target: Ints, out_fraction: Floats, in_fraction: Floats, group_count: int, codes: Ints
) -> float:
    """The fractions are each node's part of all tails and of all heads. 0 if the edges have one category."""
    match_count = 0
    for edge in range(len(source)):
        match_count += codes[source[edge]] == codes[target[edge]]
    tails, heads = np.zeros(group_count), np.zeros(group_count)
    for node in range(len(codes)):
        tails[codes[node]] += out_fraction[node]
        heads[codes[node]] += in_fraction[node]
    expected = np.sum(tails * heads)
    return (match_count / len(source) - expected) / (1 - expected) if expected < 1 - 1e-10 else 0.0


@kernel
def compute_numeric_assortativity(
    source: Ints, target: Ints, out_fraction: Floats, in_fraction: Floats, values: Floats
) -> float:
    """Pearson's correlation over the edges, for standardized `values`. 0 if an end has no variance."""
    tails, heads = values - np.sum(values * out_fraction), values - np.sum(values * in_fraction)
    covariance = 0.0
    for edge in range(len(source)):
        covariance += tails[source[edge]] * heads[target[edge]]
    out_variance, in_variance = np.sum(tails * tails * out_fraction), np.sum(heads * heads * in_fraction)
    is_defined = min(out_variance, in_variance) > 1e-20
    return covariance / len(source) / np.sqrt(out_variance * in_variance) if is_defined else 0.0


@kernel
def sum_permuted_products(first: CSR, second: CSR, order: Ints) -> float:
    """Σ first[i, j] · second[order[i], order[j]], in O(n + m)."""
    row, total = np.zeros(len(order)), 0.0
    for node in range(len(order)):
        start, end = second.indptr[order[node]], second.indptr[order[node] + 1]
        for entry in range(start, end):
            row[second.indices[entry]] = second.data[entry]
        for entry in range(first.indptr[node], first.indptr[node + 1]):
            total += first.data[entry] * row[order[first.indices[entry]]]
        for entry in range(start, end):
            row[second.indices[entry]] = 0
    return total
