"""Folds the pendant trees of an undirected graph into their roots (Baglioni and others, 2012).

Paths in a tree are unique for any weights, so betweenness needs no search there.
"""

import numpy as np

from ...compute.jit import kernel
from ...graph import Bools, Floats, Graph, Ints


def fold_trees(graph: Graph) -> tuple[Bools, Floats, Floats]:
    """The mask of the 2-core, each node's multiplicity (itself and the nodes folded into it), and the count
    of the ordered pairs that it separates and that have an endpoint folded into it."""
    matrix = graph.undirected
    degree = np.diff(matrix.indptr).astype(np.int64)
    multiplicity, branch_squares = np.ones(len(graph)), np.zeros(len(graph))
    _fold_leaves(
        matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), degree, multiplicity, branch_squares
    )
    sizes = np.bincount(graph.components)[graph.components]
    # All pairs of other nodes, minus those within one branch and those outside every branch.
    pair_counts = (sizes - 1) ** 2 - branch_squares - (sizes - multiplicity) ** 2
    return degree > 0, multiplicity, pair_counts


@kernel
def _fold_leaves(
    indptr: Ints, indices: Ints, degree: Ints, multiplicity: Floats, branch_squares: Floats
) -> None:
    for start in range(len(degree)):
        leaf = start
        while degree[leaf] == 1:
            arc = indptr[leaf]
            while degree[indices[arc]] == 0:
                arc += 1
            root = indices[arc]
            degree[leaf] = 0
            degree[root] -= 1
            multiplicity[root] += multiplicity[leaf]
            branch_squares[root] += multiplicity[leaf] ** 2
            leaf = root
