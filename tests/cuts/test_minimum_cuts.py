"""Both minimum cuts against brute force, closed forms, igraph and networkx."""

from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.transforms.merging import build_graph
from tests.awkward import AWKWARD, build_test_graph
from tests.cuts.oracles import WEIGHTS, approx_relative, enumerate_cuts, make_random_graph


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("directed", [False, True])
def test_against_every_cut(weights, directed):
    for seed in range(44):
        graph = make_random_graph(seed, 2 + seed % 11, weights, directed)
        assert ec.partition(graph, "mincut").cut == approx_relative(
            enumerate_cuts(graph.undirected.toarray())[1].min()
        )

        sides, cuts = enumerate_cuts(graph.adjacency.toarray())
        separating = sides[:, -1] & ~sides[:, 0]
        result = ec.partition(graph, "st", source=len(graph) - 1, target=0)
        assert result.cut == approx_relative(cuts[separating].min())
        if weights in ("unweighted", "tenths", "real"):  # at wider ranges the oracle's own sums tie
            minimal = sides[separating & (cuts <= result.cut * (1 + 1e-12))]
            assert (result.labels == 0).tolist() == minimal.any(axis=0).tolist()
            assert result.undecided == tuple(graph.nodes[minimal.any(axis=0) & ~minimal.all(axis=0)])


@pytest.mark.parametrize("seed", range(12))
def test_planted_bottlenecks_against_peers(seed):
    random = np.random.default_rng(seed)
    network = nx.connected_watts_strogatz_graph(120, 6, seed / 200, seed=seed)
    # Low weights between four segments of the ring: the minimum cut is not a single node.
    rows = [(a, b, random.uniform(1, 2) * (1 if a // 30 == b // 30 else 0.2)) for a, b in network.edges]
    graph = build_test_graph(rows, nodes=random.permutation(120))
    network.add_weighted_edges_from(rows)
    assert ec.partition(graph, "mincut").cut == approx_relative(
        igraph.Graph.from_networkx(network).mincut_value(capacity="weight")
    )
    expected = nx.maximum_flow_value(network, 5, 70, capacity="weight")
    assert ec.partition(graph, "st", source=5, target=70).cut == approx_relative(expected)


@pytest.mark.parametrize(
    ("network", "connectivity"),
    [
        (nx.cycle_graph(3000), 2),
        (nx.circular_ladder_graph(1000), 3),
        (nx.grid_2d_graph(40, 40, periodic=True), 4),
        (nx.hypercube_graph(8), 8),
        (nx.complete_graph(60), 59),
        (nx.ring_of_cliques(30, 6), 2),
    ],
)
def test_edge_connectivity(network, connectivity):
    assert ec.partition(build_test_graph(network.edges), "mincut").cut == connectivity


def test_a_tiny_cut_among_heavy_edges():
    random = np.random.default_rng(0)
    halves = [(a + shift, b + shift) for shift in (0, 9) for a, b in combinations(range(9), 2)]
    rows = [(*pair, random.uniform(1e8, 1e9)) for pair in halves] + [(a, a + 9, 1e-9) for a in range(9)]
    for rule, terminals in (("mincut", {}), ("st", {"source": 0, "target": 17})):
        result = ec.partition(build_test_graph(rows), rule, **terminals)
        assert (result.cut, result.sizes) == (approx_relative(9e-9), (9, 9))


def test_a_weak_edge_still_decides_a_side():
    result = ec.partition(build_test_graph([("s", "t", 1e9), ("t", "x", 1e-9)]), "st", source="s", target="t")
    assert (result.labels.tolist(), result.undecided) == ([0, 1, 1], ())


def test_decimal_ties_are_ties():
    rows = [("s", "m", 0.3), ("m", "t", 0.1), ("m", "x", 0.2), ("x", "t", 5)]
    assert ec.partition(build_test_graph(rows), "st", source="s", target="t").undecided == ("m",)


def test_the_cut_is_zero_without_a_path():
    result = ec.partition(AWKWARD["DAG"], "st", source="e", target="a")
    assert (result.cut, result.labels.tolist()) == (0, [1, 0, 0, 0, 0])
    assert "No path leads from e to a" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("arguments", "terminals"),
    [({}, "cd"), ({"source": "c"}, "cd"), ({"target": "c"}, "dc"), ({"source": "y"}, "yx")],
)
def test_default_terminals_come_from_the_same_component(arguments, terminals):
    assert "".join(ec.partition(AWKWARD["disconnected"], "st", **arguments).parameters.values()) == terminals


@pytest.mark.parametrize("graph_type", [nx.Graph, nx.DiGraph])
def test_an_infinite_capacity_is_never_cut(graph_type):
    network = graph_type()
    network.add_weighted_edges_from(
        [("s", "a", np.inf), ("s", "b", np.inf), ("a", "t", 4), ("b", "t", 5)], "capacity"
    )
    result = ec.partition(network, "st", source="s", target="t")
    assert (result.cut, result.sizes, result.conductance) == (9, (3, 1), 1)
    assert ec.partition(network, "mincut").cut == ec.score_cut(network, result.labels).cut == 9
    with pytest.raises(ec.EigencutError, match="infinite capacity"):
        ec.partition(network, "st", source="s", target="a")
    with pytest.raises(ec.EigencutError, match="infinite capacity"):
        ec.partition(network, "ratio")


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_wide_cut_and_its_ties_match_igraph(weights, directed):
    """Many long paths, so that push-relabel finishes the flow unless the capacity range prevents it."""
    rows, length = 12, 25
    count, random = rows * length, np.random.default_rng(0)
    mesh = np.array(igraph.Graph.Lattice([rows, length], circular=False).get_edgelist())
    source_edges = [(count, row) for row in range(rows)]
    target_edges = [(count - 1 - row, count + 1) for row in range(rows)]
    source, target = np.concatenate([mesh, source_edges, target_edges]).T
    weight = WEIGHTS[weights](random, len(source))
    graph = build_graph([str(node) for node in range(count + 2)], source, target, weight, directed=directed)
    peer = igraph.Graph(len(graph), np.column_stack(graph.edges[:2]), directed=directed)
    result = ec.partition(graph, "st", source=count, target=count + 1)
    assert result.cut == approx_relative(
        peer.maxflow_value(count, count + 1, graph.edges.weight.tolist()), rel=1e-5
    )
    if weights in ("unweighted", "tenths"):  # with integer capacities, igraph's largest sides are exact
        integers = (10 * graph.edges.weight).round().tolist()
        transposed = igraph.Graph(len(graph), np.column_stack(graph.edges[1::-1]), directed=directed)
        with_source = set(peer.maxflow(count, count + 1, integers).partition[0])
        with_target = set(transposed.maxflow(count + 1, count, integers).partition[0])
        assert set(np.flatnonzero(result.labels == 0)) == with_source
        assert set(map(int, result.undecided)) == with_source & with_target
