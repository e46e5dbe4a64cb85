"""The backend's results match networkx's, on graphs that networkx's tests do not cover."""

import subprocess
import sys
from fractions import Fraction
from inspect import signature

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from eigencut.interop.networkx_backend import MODULE_BY_FUNCTION, backend

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore::RuntimeWarning")

WEIGHTS = {
    "integer": lambda rng: int(rng.integers(1, 5)),
    "tenths": lambda rng: int(rng.integers(1, 9)) / 10,  # rounding decides whether their sums tie
    "real": lambda rng: rng.uniform(0.1, 3),
}
CALLS = [
    ("betweenness_centrality", {}),
    ("betweenness_centrality", {"weight": "w", "normalized": False}),
    ("betweenness_centrality", {"weight": "w", "endpoints": True}),
    ("betweenness_centrality", {"k": 9, "seed": 3, "weight": "w"}),
    ("edge_betweenness_centrality", {"weight": "w"}),
    ("edge_betweenness_centrality", {"k": 20, "seed": 1, "normalized": False}),
    ("closeness_centrality", {"distance": "w"}),
    ("closeness_centrality", {"wf_improved": False}),
    ("harmonic_centrality", {"distance": "w"}),
    ("average_shortest_path_length", {"weight": "w"}),
    ("diameter", {}),
    ("pagerank", {"weight": "w"}),
    ("pagerank", {"personalization": {("n", 1): 2, ("n", 5): 1}, "dangling": {("n", 2): 1}, "alpha": 0.7}),
    ("pagerank", {"max_iter": 2}),
    ("eigenvector_centrality", {"weight": "w"}),
    ("eigenvector_centrality_numpy", {"weight": "w"}),
    ("katz_centrality", {"alpha": 0.02, "weight": "w", "normalized": False}),
    ("katz_centrality", {"alpha": 0.9, "max_iter": 50}),
    ("katz_centrality_numpy", {"alpha": 0.02, "beta": 2, "weight": "w"}),
    ("core_number", {}),
    ("clustering", {"weight": "w"}),
    ("average_clustering", {}),
    ("triangles", {}),
    ("constraint", {"weight": "w"}),
    ("degree_assortativity_coefficient", {}),
    ("algebraic_connectivity", {"weight": "w"}),
    ("maximum_flow_value", {"_s": ("n", 0), "_t": ("n", 7), "capacity": "w"}),
    ("edge_connectivity", {"s": ("n", 0), "t": ("n", 7)}),
    ("louvain_communities", {"seed": 4}),
    ("louvain_communities", {"seed": 5, "weight": "w", "resolution": 1.7}),
    ("louvain_communities", {"seed": 6, "max_level": 1}),
]


def make_graph(directed=False, mean_degree=7, weights="integer", size=45):
    """With tuples for nodes, added out of order, and an edge without a weight."""
    rng, graph = np.random.default_rng(size), nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(("n", int(node)) for node in rng.permutation(size))
    pairs = [(u, v) for u, v in rng.integers(size, size=(size * mean_degree // 2, 2)).tolist() if u != v]
    graph.add_edges_from((("n", u), ("n", v), {"w": WEIGHTS[weights](rng)}) for u, v in pairs[1:])
    graph.add_edge(("n", pairs[0][0]), ("n", pairs[0][1]))
    return graph


def call_or_catch(name, graph, backend, options):
    try:
        return (getattr(nx, name, None) or getattr(nx.community, name))(graph, backend=backend, **options)
    except nx.NetworkXException as error:
        return type(error)


def call_backends(name, graph, options):
    return (call_or_catch(name, graph, backend, options) for backend in ("eigencut", "networkx"))


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("mean_degree", [2, 12])
@pytest.mark.parametrize("directed", [False, True])
def test_values_and_errors_are_networkxs(directed, mean_degree, weights):
    graph = make_graph(directed, mean_degree, weights)
    for name, options in CALLS:
        actual, expected = call_backends(name, graph, options)
        if isinstance(expected, type | list):
            assert actual == expected, name
        else:
            assert actual == approx(expected, rel=1e-7, abs=1e-12, nan_ok=True), name


@pytest.mark.parametrize("directed", [False, True])
def test_louvain_over_many_levels_and_modularity(directed):
    graph = make_graph(directed, 3, size=700)
    for seed in range(3):
        communities = nx.community.louvain_communities(graph, "w", seed=seed, backend="eigencut")
        assert communities == nx.community.louvain_communities(graph, "w", seed=seed)
    actual = nx.community.modularity(graph, iter(communities), "w", 0.8, backend="eigencut")
    assert actual == approx(nx.community.modularity(graph, communities, "w", 0.8))


def test_leiden_covers_every_node_with_connected_communities():
    graph = make_graph(mean_degree=2, size=200)
    communities = nx.community.leiden_communities(graph, seed=1, metric="modularity", backend="eigencut")
    assert nx.community.is_partition(graph, communities)
    assert all(nx.is_connected(graph.subgraph(group)) for group in communities)


def test_leiden_counts_a_loop_in_the_degree_of_its_node():
    graph = nx.ring_of_cliques(4, 5)
    graph.add_edge(2, 2, weight=200)
    communities = nx.community.leiden_communities(graph, metric="modularity", seed=0, backend="eigencut")
    reference = nx.community.louvain_communities(graph, seed=0)
    assert {2} in communities
    assert nx.community.modularity(graph, communities) >= nx.community.modularity(graph, reference) - 1e-12


@pytest.mark.parametrize("options", [{}, {"metric": "cpm"}, {"metric": "modularity", "theta": 1.0}])
def test_leiden_declines_other_objectives_and_refinements(options):
    with pytest.raises(NotImplementedError):
        nx.community.leiden_communities(make_graph(), backend="eigencut", **options)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("directed", [False, True])
def test_louvain_breaks_ties_as_networkx_does(directed, weights):
    for size in range(30, 50):
        options = {"weight": "w", "seed": size, "resolution": 1 + size % 3 / 10}
        graph = make_graph(directed, 4, weights, size)
        actual = nx.community.louvain_communities(graph, backend="eigencut", **options)
        assert actual == nx.community.louvain_communities(graph, **options)


@pytest.mark.parametrize("choices", [[0.1], [0.1, 0.2, 0.3], [1 / 3, 2 / 3]])
@pytest.mark.parametrize("directed", [False, True])
def test_louvain_rounds_fractional_weights_as_networkx_does(directed, choices):
    for seed in range(40):
        graph, rng = nx.gnm_random_graph(40, 120, seed, directed), np.random.default_rng(seed)
        nx.set_edge_attributes(graph, {edge: float(rng.choice(choices)) for edge in graph.edges}, "weight")
        actual = nx.community.louvain_communities(graph, seed=seed, backend="eigencut")
        assert actual == nx.community.louvain_communities(graph, seed=seed)


@pytest.mark.parametrize("name", MODULE_BY_FUNCTION)
def test_a_parameter_of_a_later_networkx_is_declined(name):
    function = getattr(nx, name, None) or getattr(nx.community, name)
    required = {"_s": 0, "_t": 1, "communities": [{0, 1, 2}]}
    arguments = {key: value for key, value in required.items() if key in signature(function).parameters}
    with pytest.raises(NotImplementedError, match="future_option"):
        getattr(backend, name)(nx.path_graph(3), **arguments, future_option=None)


@pytest.mark.parametrize("name", ["katz_centrality", "katz_centrality_numpy"])
def test_katz_takes_a_real_alpha_of_complex_type_and_declines_an_imaginary_one(name):
    graph, function = nx.path_graph(6), getattr(nx, name)
    alpha = 0.5 / max(nx.adjacency_spectrum(graph))
    assert isinstance(alpha, complex)
    assert function(graph, alpha, backend="eigencut") == approx(function(graph, alpha.real))
    with pytest.raises(NotImplementedError):
        function(graph, alpha + 0.1j, backend="eigencut")


def test_an_undirected_view_is_declined_only_if_opposite_arcs_differ():
    graph = nx.DiGraph([(0, 1, {"weight": 2}), (1, 0, {"weight": 2}), (1, 2, {"weight": 5})])
    view = graph.to_undirected(as_view=True)
    assert nx.pagerank(view, backend="eigencut") == approx(nx.pagerank(view))
    graph.edges[1, 0]["weight"] = 9
    with pytest.raises(NotImplementedError):
        nx.pagerank(view, backend="eigencut")


@pytest.mark.parametrize("directed", [False, True])
def test_minimum_cut_has_networkxs_sides(directed):
    graph = make_graph(directed, 5)
    for target in range(1, 12):
        options = {"_s": ("n", 0), "_t": ("n", target), "capacity": "w"}
        actual, expected = call_backends("minimum_cut", graph, options)
        assert actual == expected


@pytest.mark.parametrize("normalized", [False, True])
def test_the_fiedler_vector_and_the_global_cut(normalized):
    graph = make_graph(mean_degree=10)
    actual, expected = (
        nx.fiedler_vector(graph, "w", normalized, 1e-11, backend=name) for name in ("eigencut", "networkx")
    )
    assert actual == approx(expected * np.sign(actual @ expected), abs=1e-6)
    cost, (side, _) = nx.stoer_wagner(graph, "w", backend="eigencut")
    assert cost == nx.stoer_wagner(graph, "w")[0] == nx.cut_size(graph, side, weight="w")


def test_graph_views_match_networkx():
    graph = make_graph(directed=True)
    for view in (
        graph.reverse(copy=False),
        graph.subgraph(list(graph)[30:5:-1]),
        graph.subgraph(list(graph)[:9]),
    ):
        for name in ("edge_betweenness_centrality", "core_number", "pagerank"):
            actual, expected = call_backends(name, view, {})
            assert actual == approx(expected)


@pytest.mark.parametrize(
    ("graph", "options"),
    [
        (nx.Graph([(0, 1), (1, 1)]), {}),
        (nx.MultiGraph([(0, 1), (0, 1)]), {}),
        (nx.Graph([(0, 1, {"w": 0})]), {"distance": "w"}),
        (nx.Graph([(0, 1, {"w": -1})]), {"distance": "w"}),
        (nx.Graph([(0, 1, {"w": Fraction(1, 3)})]), {"distance": "w"}),
        (nx.Graph([(0, 1, {"w": "2"})]), {"distance": "w"}),
        (nx.path_graph(3), {"distance": lambda u, v, edge: 1}),
        (nx.path_graph(3), {"u": 1}),
        (nx.path_graph(3), {"sp": dict(nx.shortest_path_length(nx.path_graph(3)))}),
    ],
)
def test_unsupported_input_is_declined(graph, options):
    with pytest.raises(NotImplementedError):
        nx.closeness_centrality(graph, backend="eigencut", **options)


def test_a_preferred_backend_falls_back_when_it_declines():
    graph = nx.gnm_random_graph(200, 1500, seed=0)
    with nx.config(backend_priority=["eigencut"]):
        preferred = nx.closeness_centrality(graph, u=0), nx.closeness_centrality(graph)[0]
    assert preferred == approx((nx.closeness_centrality(graph, u=0),) * 2)


def test_a_mutated_weight_is_not_cached():
    graph = make_graph()
    nx.pagerank(graph, weight="w", backend="eigencut")
    next(iter(graph.edges.values()))["w"] = 1000
    assert nx.pagerank(graph, weight="w", backend="eigencut") == approx(nx.pagerank(graph, weight="w"))


def test_importing_networkx_imports_nothing_heavy():
    heavy = "{'numba', 'dash', 'pandas', 'scipy'} & set(sys.modules)"
    code = f"import sys, networkx; assert 'eigencut' in networkx.pagerank.backends and not {heavy}"
    subprocess.run([sys.executable, "-c", code], check=True)
