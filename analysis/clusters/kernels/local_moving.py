"""Leiden's local moving and refinement, on a matrix without a diagonal. Louvain uses only the first.

Moving node i into community c changes modularity in proportion to w(i, c) − penalty · dᵢ · vol(c),
where penalty = resolution / vol(G). Indices are unsigned, so numba omits the negative-index check.
"""

import numpy as np

from ...compute.csr import CSR
from ...compute.jit import kernel
from ...compute.prefetch import MAX_CACHED_NODES, prefetch_rows
from ...graph import Floats, Ints

_MIN_GAIN_FRACTION = 1e-12  # of a node's degree; a smaller gain is rounding error


@kernel
def move_nodes(
    matrix: CSR, degrees: Floats, penalty: float, order: Ints, labels: Ints, max_iter: int
) -> None:
    """Move each node to its best community, or to an empty one. Updates `labels` (n,), which stay below n.

    After the first of at most `max_iter` sweeps, only the neighbors of moved nodes are visited.
    """
    indptr, indices, data = matrix
    n = len(labels)
    sums = np.zeros((n, 2))
    volumes, weight_to = sums[:, 0], sums[:, 1]
    sizes, adjacent, empty = np.zeros(n, np.uint32), np.zeros(n + 1, np.uint32), np.zeros(n, np.uint32)
    inactive = np.zeros(n, np.uint32)
    for node in range(n):
        volumes[labels[node]] += degrees[node]
        sizes[labels[node]] += 1
    empty_count = 0
    for label in range(n):
        empty[empty_count] = label
        empty_count += sizes[label] == 0
    for _ in range(max_iter):
        move_count = 0
        for position, node in enumerate(order):
            if inactive[node]:
                continue
            if n > MAX_CACHED_NODES:
                prefetch_rows(indptr, indices, data, labels, sums, order, position)
            inactive[node] = 1
            count = np.uint64(0)
            for edge in range(indptr[node], indptr[node + 1]):
                label = labels[indices[edge]]
                adjacent[count] = label
                count += np.uint64(weight_to[label] == 0)
                weight_to[label] += data[edge]
            old, degree = labels[node], degrees[node]
            cost = penalty * degree
            new, best = old, weight_to[old] - cost * (volumes[old] - degree) + _MIN_GAIN_FRACTION * degree
            for slot in range(count):
                label = adjacent[slot]
                gain = weight_to[label] - cost * volumes[label]
                weight_to[label] = 0
                if gain > best:
                    new, best = label, gain
            if best < 0 and sizes[old] > 1:
                empty_count -= 1
                new = empty[empty_count]
            if new == old:
                continue
            move_count += 1
            labels[node] = new
            volumes[old] -= degree
            volumes[new] += degree
            sizes[old] -= 1
            sizes[new] += 1
            if not sizes[old]:
                volumes[old], empty[empty_count] = 0, old
                empty_count += 1
            for edge in range(indptr[node], indptr[node + 1]):
                neighbor = indices[edge]
                inactive[neighbor] &= labels[neighbor] == new
        if not move_count:
            break


@kernel
def refine_communities(matrix: CSR, degrees: Floats, penalty: float, order: Ints, labels: Ints) -> Ints:
    """Leiden's refinement into connected parts: each singleton joins the best adjacent part of its label."""
    indptr, indices, data = matrix
    n = len(labels)
    parts, adjacent, joined = np.zeros(n, np.uint32), np.zeros(n + 1, np.uint32), np.zeros(n, np.uint32)
    sums = np.zeros((n, 2))
    volumes, weight_to = sums[:, 0], sums[:, 1]
    for node in range(n):
        parts[node], volumes[node] = node, degrees[node]
    for position, node in enumerate(order):
        if joined[node]:
            continue
        if n > MAX_CACHED_NODES:
            prefetch_rows(indptr, indices, data, parts, sums, order, position)
        count, community = np.uint64(0), labels[node]
        for edge in range(indptr[node], indptr[node + 1]):
            neighbor = indices[edge]
            part, inside = parts[neighbor], labels[neighbor] == community
            adjacent[count] = part
            count += np.uint64(inside & (weight_to[part] == 0))
            weight_to[part] += data[edge] * inside
        new, best, cost = node, 0.0, penalty * degrees[node]
        for slot in range(count):
            part = adjacent[slot]
            gain = weight_to[part] - cost * volumes[part]
            weight_to[part] = 0
            if gain > best:
                new, best = part, gain
        if new != node:
            parts[node], joined[new] = new, 1
            volumes[new] += degrees[node]
    return parts


@kernel
def renumber_labels(labels: Ints) -> int:
    """Renumber `labels` (n,), all below n, in place from 0 by first appearance. Return the label count."""
    new_labels, count = np.zeros(len(labels), np.uint32), 0
    for node in range(len(labels)):
        if not new_labels[labels[node]]:
            count += 1
            new_labels[labels[node]] = count
        labels[node] = new_labels[labels[node]] - 1
    return count


@kernel
def sum_cut_weights(matrix: CSR, labels: Ints) -> Floats:
    """For each node, the weight of its edges to other labels."""
    indptr, indices, data = matrix
    cut_weights = np.zeros(len(labels))
    for node in range(len(labels)):
        label, total = labels[node], 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            total += data[edge] * (labels[indices[edge]] != label)
        cut_weights[node] = total
    return cut_weights


@kernel
def find_component_roots(matrix: CSR, labels: Ints) -> Ints:
    """For each node, the lowest node of its connected component within its cluster (union-find)."""
    indptr, indices, _ = matrix
    roots = np.zeros(len(labels), np.uint32)
    for node in range(len(labels)):
        roots[node] = root = np.uint32(node)
        for edge in range(indptr[node], indptr[node + 1]):
            neighbor = indices[edge]
            if neighbor > node or labels[neighbor] != labels[node]:
                continue
            while roots[neighbor] != neighbor:
                roots[neighbor] = roots[roots[neighbor]]
                neighbor = roots[neighbor]
            roots[max(root, neighbor)] = min(root, neighbor)
            root = min(root, neighbor)
    for node in range(len(labels)):
        roots[node] = roots[roots[node]]
    return roots
