import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import eigencut as ec
from eigencut.analysis.spectra import MATRICES, compute_fiedler, iterative, matrix_of, solver
from eigencut.analysis.spectra.decomposition import compute_eigenpairs
from tests.awkward import AWKWARD, build_test_graph
from tests.spectra.graphs import add_random_weights, load_case, make_block_model, make_disjoint_union

MATRIX_NAMES = [matrix.name for matrix in MATRICES]
GRAPHS = {
    "expander": lambda: ec.load(nx.random_regular_graph(4, 300, seed=0)),
    "hubs": lambda: ec.load(nx.barabasi_albert_graph(400, 2, seed=0)),
    "communities": lambda: make_block_model([80] * 5, 12, 0.05)[0],
    "torus": lambda: ec.load(nx.convert_node_labels_to_integers(nx.grid_2d_graph(18, 18, periodic=True))),
    "binary tree": lambda: ec.load(nx.balanced_tree(2, 7)),
    "star": lambda: ec.load(nx.star_graph(300)),
    "wheel": lambda: ec.load(nx.wheel_graph(300)),
    "complete": lambda: ec.load(nx.complete_graph(170)),
    "bipartite": lambda: ec.load(nx.complete_bipartite_graph(80, 100)),
    "lollipop": lambda: ec.load(nx.lollipop_graph(60, 200)),
    "weighted": lambda: add_random_weights(nx.gnm_random_graph(300, 900, seed=0), 3),
    "equal components": lambda: make_disjoint_union(
        nx.cycle_graph(200), nx.cycle_graph(200), nx.empty_graph(2)
    ),
    "small components": lambda: ec.load(nx.gnm_random_graph(600, 280, seed=0)),
}


def assert_matches_dense(graph, count, matrix):
    dense = matrix_of(graph, matrix).toarray()
    exact = np.linalg.eigvalsh(dense)
    norm = np.abs(exact).max()
    result = ec.spectrum(graph, count, matrix)
    expected = (exact[::-1] if matrix == "adjacency" else exact)[:count]
    assert_allclose(result.values, expected, atol=1e-9 * norm)
    assert_allclose(result.vectors.T @ result.vectors, np.eye(len(expected)), atol=1e-7)
    residuals = np.linalg.norm(dense @ result.vectors - result.vectors * result.values, axis=0)
    assert residuals.max() <= 1e-7 * norm
    return result


@pytest.fixture
def sparse_solvers(monkeypatch):
    monkeypatch.setattr(solver, "MAX_DENSE_NODES", 0)
    monkeypatch.setattr(iterative, "solve_lanczos", lambda operator, count: None)


@pytest.mark.parametrize("matrix", MATRIX_NAMES)
@pytest.mark.parametrize("name", GRAPHS)
def test_filtering_matches_dense_eigh(name, matrix, sparse_solvers):
    assert_matches_dense(GRAPHS[name](), 16, matrix)


@pytest.mark.parametrize("matrix", MATRIX_NAMES)
@pytest.mark.parametrize("name", ["torus", "binary tree", "weighted", "star"])
def test_elimination_matches_dense_eigh(name, matrix, sparse_solvers, monkeypatch):
    monkeypatch.setattr(iterative, "_run_chebyshev", lambda block, polynomial: False)
    assert "LOBPCG" in assert_matches_dense(GRAPHS[name](), 16, matrix).solver


@pytest.mark.parametrize("count", [17, 64])
def test_larger_requests(count):
    result = assert_matches_dense(make_block_model([30] * 24, 10, 0.1, hubs=True)[0], count, "normalized")
    assert result.solver == "Chebyshev filtering"


@pytest.mark.parametrize("matrix", MATRIX_NAMES)
@pytest.mark.parametrize("name", sorted(set(AWKWARD) - {"no nodes", "negative weight", "zero distance"}))
def test_awkward_graphs_match_dense_eigh(name, matrix):
    assert "there can be only" in " ".join(assert_matches_dense(AWKWARD[name], 16, matrix).notes)


@pytest.mark.parametrize(("name", "cause"), [("no nodes", "no nodes"), ("negative weight", "c–d")])
def test_errors_name_the_cause(name, cause):
    with pytest.raises(ec.EigencutError, match=cause):
        ec.spectrum(AWKWARD[name])


def test_reference_values():
    six = ec.spectrum(ec.load("six"), 6)
    assert_allclose(six.values, [0, 1, 3, 3, 4, 5], atol=1e-12)
    assert_allclose(six.vectors[:, 1], np.array([-1, -2, -1, 1, 1, 2]) / np.sqrt(12))
    assert six.gap == 2
    for weights, expected in {"ignore": (0.468525, 0.132272), "strength": (1.187107, 0.110074)}.items():
        karate = ec.load("karate", weights=weights)
        assert_allclose(
            [compute_fiedler(karate).value, compute_fiedler(karate, "normalized").value], expected, atol=1e-6
        )
    assert compute_fiedler(ec.load("football")).value == pytest.approx(1.459001, abs=1e-6)


def test_matrices_match_networkx():
    network = nx.les_miserables_graph()
    network.add_node("alone")
    graph = ec.load(network)
    laplacian, incidence = nx.laplacian_matrix(network).toarray(), matrix_of(graph, "incidence")
    assert_allclose(matrix_of(graph, "laplacian").toarray(), laplacian)
    assert_allclose((matrix_of(graph, "degree") - matrix_of(graph, "adjacency")).toarray(), laplacian)
    assert_allclose((incidence.T @ incidence).toarray(), laplacian)
    assert incidence.shape == (graph.edge_count, len(graph))
    assert_allclose(
        matrix_of(graph, "normalized").toarray(), nx.normalized_laplacian_matrix(network).toarray()
    )
    degrees = np.diag(laplacian)
    scale = (degrees + degrees[:-1].mean() / 4) ** -0.5
    regularized = np.eye(len(graph)) - scale[:, None] * nx.to_numpy_array(network) * scale
    assert_allclose(matrix_of(graph, "regularized").toarray(), regularized)


def test_a_repeated_eigenvalue_is_found_every_time_and_reported():
    cube = ec.load(nx.convert_node_labels_to_integers(nx.hypercube_graph(10)))
    assert_allclose(ec.spectrum(cube).values, [0] + [2] * 10 + [4] * 5, atol=1e-9)
    small = load_case("spectrum-repeated-eigenvalues.csv")
    assert_allclose(ec.spectrum(small, 9).values, [0] + [2] * 7 + [4], atol=1e-12)
    assert all("not unique" in compute_fiedler(graph).notes[0] for graph in (cube, small))


def test_nearly_repeated_eigenvalues_are_reported():
    graph = load_case("fiedler-near-repeated.csv")
    assert_allclose(ec.spectrum(graph, 3).values[1:], [1.0000031, 1.0000139], atol=1e-7)
    assert "nearly coincide" in compute_fiedler(graph).notes[0]
    assert not compute_fiedler(ec.load("karate")).notes


@pytest.mark.parametrize("size", [10_000, 30_000])
def test_a_long_path_is_resolved(size):
    result = compute_fiedler(ec.load(nx.path_graph(size)))
    assert result.value == pytest.approx(4 * np.sin(np.pi / 2 / size) ** 2, rel=1e-6)
    assert_allclose(
        result.vector, -np.cos((np.arange(size) + 0.5) * np.pi / size) * (2 / size) ** 0.5, atol=1e-6
    )
    assert not result.notes


def test_eigenvalues_far_below_rounding_are_right():
    # The heavy edges contract three pairs, which then form a path with weights w and node masses 2.
    chain = build_test_graph([(node, node + 1, 1e-9 if node % 2 else 1e9) for node in range(5)])
    result = ec.spectrum(chain, 3)
    assert_allclose(result.values, [0, 0.5e-9, 1.5e-9], rtol=1e-9)
    assert_allclose(result.vectors[:, 1], [-0.5, -0.5, 0, 0, 0.5, 0.5], atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_dissimilar_subgraphs_joined_by_tiny_weights(seed):
    random = np.random.default_rng(seed)
    parts = [nx.wheel_graph(150), nx.star_graph(150), nx.path_graph(120), nx.complete_graph(40)] * 2
    rows = []
    for i, part in enumerate(parts):
        weight = 10 ** random.uniform(-3, 3)
        rows += [((i, one), (i, other), weight) for one, other in part.edges]
        rows.append(((i, 0), "center", 10 ** random.uniform(-9, 0)))
    assert_matches_dense(build_test_graph(rows), 16, "laplacian")


def test_an_unresolved_vector_is_reported():
    graph = add_random_weights(nx.path_graph(1000), 9)
    assert "unresolved" in compute_fiedler(graph).notes[0]
    assert "too small" in ec.spectrum(graph).notes[0]


def test_a_solver_that_does_not_converge_raises(monkeypatch):
    monkeypatch.setattr(iterative, "_MAX_ROUND_COUNT", 0)
    monkeypatch.setattr(iterative, "solve_lanczos", lambda operator, count: None)
    with pytest.raises(ec.EigencutError, match="did not converge"):
        ec.spectrum(ec.load("power"))


def test_a_localized_vector_is_reported_unless_regularized():
    blogs = ec.load("polblogs")
    assert "regularized" in compute_fiedler(blogs, "normalized").notes[0]
    assert not compute_fiedler(blogs, "regularized").notes


def test_the_fiedler_vector_covers_only_the_largest_component():
    graph = AWKWARD["disconnected"]
    result = compute_fiedler(graph, "normalized")
    assert sorted(graph.nodes[result.members]) == list("abcdef")
    assert "leaves out 3 nodes" in result.notes[0]
    laplacian = matrix_of(graph).toarray()[np.ix_(result.members, result.members)]
    assert_allclose(laplacian @ result.vector, result.value * np.diag(laplacian) * result.vector)
    assert compute_eigenpairs(graph, "normalized", 2, components=1).values[1] == result.value
    assert_array_equal(ec.spectrum(graph, 4).values == 0, [True, True, True, False])


def test_results_do_not_depend_on_earlier_calls():
    first, second = ec.load("power"), replace(ec.load("power"))
    ec.spectrum(second, 40)
    ec.spectrum(second, 5).vectors[:] = 0
    assert_array_equal(ec.spectrum(first, 5).vectors, ec.spectrum(second, 12).vectors[:, :5])


def test_row_order_changes_no_eigenvalue():
    network = nx.barabasi_albert_graph(700, 3, seed=1)
    graphs = build_test_graph(network.edges), build_test_graph(reversed(list(network.edges)))
    assert_allclose(*(ec.spectrum(graph).values for graph in graphs), atol=1e-8)


def test_rounding_does_not_choose_among_repeated_eigenvectors():
    edges = nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8)).edges
    graphs = (build_test_graph([(*edge, weight) for edge in edges]) for weight in (0.1, 7.3))
    assert_allclose(*(compute_fiedler(graph).vector for graph in graphs), atol=1e-9)


def test_concurrent_solves_agree_and_restore_the_blas_thread_count():
    power = ec.load("power")
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: ec.spectrum(replace(power)).vectors, range(3))
        blas = [library for library in threadpool_info() if library["user_api"] == "blas"]
        assert {library["num_threads"] for library in blas} == {2}
    assert all(np.array_equal(first, other) for other in others)


def test_small_graphs_need_no_compiled_solver():
    script = "import sys, eigencut as ec; ec.spectrum(ec.load('football'));sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "adjacency"])
def test_even_a_small_first_entry_is_negative(matrix):
    vectors = ec.spectrum(ec.load("football"), 115, matrix).vectors
    assert (vectors[(np.abs(vectors) > 1e-7).argmax(axis=0), range(115)] < 0).all()


@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "regularized"])
@pytest.mark.parametrize(("rows", "columns"), [(1, 1001), (3, 301), (51, 99)])
def test_the_middle_of_a_large_grid_joins_the_negative_side(matrix, rows, columns):
    labels = ec.partition(ec.load(nx.grid_2d_graph(rows, columns)), "sign", matrix=matrix).labels
    assert (labels.to_numpy().reshape(rows, columns) == (np.arange(columns) > columns // 2)).all()


def test_the_first_vector_keeps_one_sign_when_rounding_ties_it_with_the_second():
    graph = ec.load(nx.barbell_graph(10, 30))
    assert ec.spectrum(graph, 2, "adjacency").vectors[:, 0].max() < 1e-12
    assert min(ec.partition(graph, "sign", matrix="regularized").sizes) >= 10


def test_a_tie_for_the_largest_component_is_noted():
    for rule in ("sign", "exact"):
        assert "first of the 2 that tie" in " ".join(ec.partition(AWKWARD["tied components"], rule).notes)


def test_the_spectral_layout_says_when_its_second_axis_is_arbitrary():
    assert "λ₃ is repeated" in ec.layout(ec.load("six"), "spectral").notes[0]
    assert not ec.layout(ec.load("karate"), "spectral").notes
