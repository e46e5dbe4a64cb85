"""The definitions as written, for graphs of a few nodes, in fractions so that no weight is lost."""

from fractions import Fraction

import numpy as np

from tests.cuts.oracles import approx_relative


def build_strengths(graph, direction="undirected"):
    """Fractions from row to column: along the arcs ("out"), against them ("in"), or either way."""
    matrix = np.full((len(graph), len(graph)), Fraction(0))
    for source, target, weight, two_way in zip(*graph.edges, strict=True):
        strength = Fraction(str(weight)) ** {"strength": 1, "distance": -1, "ignore": 0}[graph.weights]
        matrix[source, target] += strength
        if two_way or direction == "undirected":
            matrix[target, source] += strength
    if not graph.weighted:
        matrix = np.minimum(matrix, Fraction(1))
    return matrix.T if direction == "in" else matrix


def build_matrix(graph, kind):
    adjacency = build_strengths(graph).astype(float)
    degrees = adjacency.sum(axis=1)
    if kind in ("adjacency", "laplacian"):
        return adjacency if kind == "adjacency" else np.diag(degrees) - adjacency
    if kind == "regularized":
        degrees = degrees + (degrees[graph.components == 0].mean() / 4 or 1)
    scale = np.divide(1, np.sqrt(degrees), out=np.zeros(len(graph)), where=degrees > 0)
    return np.diag(degrees > 0) - adjacency * np.outer(scale, scale)


def compute_lambda2(matrix, masses):
    """The smallest positive λ with Lx = λ·diag(masses)·x on a connected graph, from the inverse of L."""
    laplacian = np.diag(matrix.sum(axis=1)) - matrix
    inverse = solve_exactly(
        laplacian + np.outer(masses, masses), np.diag(masses) - np.outer(masses, masses) / masses.sum()
    )
    root = np.sqrt(masses.astype(float))
    return 1 / np.linalg.eigvalsh(root[:, None] * inverse / root)[-1]


def solve_exactly(matrix, right):
    """Gauss–Jordan elimination, for matrices that need no pivoting."""
    rows = np.vectorize(Fraction, [object])(np.column_stack([matrix, right]).astype(object))
    for index in range(len(rows)):
        pivot = rows[index] / rows[index, index]
        rows = rows - np.outer(rows[:, index], pivot)
        rows[index] = pivot
    return rows[:, len(rows) :].astype(float)


def check_fiedler_vector(matrix, entries, kind="laplacian"):
    """`entries` is orthogonal to the masses, and its Rayleigh quotient equals λ₂."""
    masses = matrix.sum(axis=1) if kind == "normalized" else np.full(len(matrix), Fraction(1))
    squared_norm = (masses * entries**2).sum()
    quadratic_form = (matrix * np.subtract.outer(entries, entries) ** 2).sum() / 2
    assert abs(masses @ entries) <= 1e-6 * np.sqrt(squared_norm * masses.sum())
    assert quadratic_form / squared_norm == approx_relative(compute_lambda2(matrix, masses), 1e-6)
