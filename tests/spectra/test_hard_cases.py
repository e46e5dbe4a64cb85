"""Low-degree nodes, a repeated last eigenvalue, and the solver for road-like graphs."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import eigencut as ec
from benchmarks.graphs import generate_roads
from eigencut.analysis.spectra import compute_fiedler, matrix_of
from eigencut.analysis.spectra.cholesky import factorize_laplacian
from eigencut.analysis.spectra.decomposition import compute_eigenpairs

CASES = Path(__file__).parents[1] / "cases"
pytestmark = pytest.mark.filterwarnings("error")


def load_shuffled(name, seed):
    adjacency = ec.load(CASES / name).undirected
    order = np.random.default_rng(seed).permutation(adjacency.shape[0]) if seed else slice(None)
    return ec.load(adjacency[order][:, order])


@pytest.mark.parametrize("seed", range(8))
def test_the_index_of_a_low_degree_node_does_not_change_the_result(seed):
    graph = load_shuffled("faint-node-last.csv", seed)
    cut = ec.partition(graph, "conductance")
    assert sorted(cut.sizes) == [4, 5]
    assert cut.conductance == pytest.approx(8.3e-14, rel=0.01, abs=0)
    assert compute_fiedler(graph, "normalized").value == pytest.approx(1.67e-13, rel=0.01, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_an_outlier_follows_its_nearest_blob(seed):
    graph = load_shuffled("outlier-affinity-refused.csv", seed)
    assert ec.partition(graph, "conductance").conductance == pytest.approx(1.3e-12, rel=0.05, abs=0)
    strengths, vector = graph.undirected.toarray(), compute_fiedler(graph, "normalized").vector
    outlier = strengths.sum(1).argmin()
    assert vector[outlier] == pytest.approx(vector[strengths[outlier].argmax()], rel=1e-3)


def test_tiny_eigenvalues_of_very_different_sizes_are_all_found():
    """On a path of decreasing weights, each edge splits one node from the k before it: λ = w(k + 1)/k."""
    weights = 10.0 ** -np.array([0, 20, 60, 120])
    chain = sparse.diags_array([weights, weights], offsets=[1, -1]).tocsr()
    expected = (weights * np.arange(2, 6) / np.arange(1, 5))[::-1]
    assert ec.spectrum(ec.load(chain), 5).values[1:] == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("size", [200, 900], ids=["dense", "sparse"])
@pytest.mark.parametrize("count", [15, 16, 32, 64])
def test_a_tie_with_the_next_eigenvalue_is_detected(size, count):
    """A cycle's eigenvalues come in pairs after the first."""
    pairs = compute_eigenpairs(ec.generate("cycle", size=size), "laplacian", count, 1)
    assert pairs.ends_in_tie == (count % 2 == 0)


def test_a_tie_between_components_is_detected():
    graph = ec.load(nx.disjoint_union_all([nx.path_graph(40)] * 3))
    assert compute_eigenpairs(graph, "laplacian", 16, 3).ends_in_tie
    assert not compute_eigenpairs(graph, "laplacian", 15, 3).ends_in_tie


@pytest.mark.parametrize("matrix", ["laplacian", "normalized"])
def test_roads_are_solved_by_factorization(matrix):
    graph = generate_roads(900)
    result = ec.spectrum(graph, 16, matrix)
    assert "Lanczos" in result.solver
    assert result.values == pytest.approx(
        np.linalg.eigvalsh(matrix_of(graph, matrix).toarray())[:16], rel=1e-8
    )
    assert result.vectors.T @ result.vectors == pytest.approx(np.eye(16), abs=1e-8)


def test_an_eigenvalue_with_more_copies_than_the_block_is_found_every_time():
    spider = nx.Graph(
        [(0 if step == 0 else (leg, step), (leg, step + 1)) for leg in range(9) for step in range(70)]
    )
    graph = ec.load(spider)
    expected = np.linalg.eigvalsh(matrix_of(graph).toarray())[:16]
    assert ec.spectrum(graph).values == pytest.approx(expected, rel=1e-6, abs=1e-12)


def test_the_factorization_is_exact_or_none():
    graph = generate_roads(300)
    order, pivots, indptr, indices, data = factorize_laplacian(graph.undirected)
    lower = np.eye(len(graph))[order] - sparse.csr_array((data, indices, indptr), (len(graph),) * 2)
    assert lower.T @ np.diag(pivots) @ lower == pytest.approx(matrix_of(graph).toarray(), abs=1e-12)
    assert factorize_laplacian(ec.load(nx.random_regular_graph(5, 3000, seed=0)).undirected) is None


@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "regularized"])
def test_a_dense_matrix_is_solved_by_lapack(matrix):
    weights = np.triu(np.random.default_rng(0).random((520, 520)), 1)
    graph = ec.load(sparse.csr_array(weights + weights.T))
    result = ec.spectrum(graph, 16, matrix)
    assert result.solver == "dense"
    assert result.values == pytest.approx(
        np.linalg.eigvalsh(matrix_of(graph, matrix).toarray())[:16], abs=1e-10
    )
