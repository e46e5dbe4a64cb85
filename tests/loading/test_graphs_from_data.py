"""Graphs made from points, from dense matrices and from two-mode tables."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from networkx.algorithms import bipartite
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

import eigencut as ec
from eigencut.analysis.loading import Limits
from eigencut.analysis.transforms import pair_search
from eigencut.analysis.transforms import points as point_graphs
from eigencut.analysis.transforms.points import build_neighbor_graph, scale_points
from tests.loading.samples import get_edges, has_note, read_content

RNG = np.random.default_rng(0)
WOMEN = nx.davis_southern_women_graph()
SHARED_IDS = "person_id,event_id\n1,1\n1,2\n2,2\n3,2\n3,1"


def find_nearest_pairs(distances, count):
    nearest = np.argsort(distances + np.diag(np.full(len(distances), np.inf)), axis=1)[:, :count]
    return {frozenset((row, other)) for row, others in enumerate(nearest.tolist()) for other in others}


def get_pairs(graph):
    return set(map(frozenset, np.column_stack(graph.edges[:2]).tolist()))


@pytest.mark.parametrize("shape", [(900, 2), (80, 5), (60, 40)])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "correlation"])
def test_each_point_is_joined_to_its_nearest(metric, shape):
    if metric == "correlation" and shape[1] == 2:
        shape = (900, 3)  # two columns always correlate fully
    points = np.random.default_rng(1).normal(size=shape) + 1e6 * (metric == "euclidean")
    graph = build_neighbor_graph(scale_points(points, "none", metric), 6, metric)
    assert get_pairs(graph) == find_nearest_pairs(
        cdist(points, points, metric.replace("manhattan", "cityblock")), 6
    )


HARD_POINTS = {
    "noise": lambda rng: rng.normal(size=(330, 40)),
    "tight, distant groups": lambda rng: rng.normal(size=(330, 40)) + 1e7 * rng.integers(2, size=(330, 1)),
    "an outlier": lambda rng: np.vstack([rng.normal(size=(329, 40)), np.full(40, 1e25)]),
    "ties": lambda rng: rng.integers(2, size=(330, 40)).astype(float),
    "a sorted line": lambda rng: np.outer(np.sort(rng.random(330)), rng.normal(size=40)),
}


@pytest.mark.parametrize("name", HARD_POINTS)
def test_the_float32_bounds_lose_no_neighbor(name, monkeypatch):
    monkeypatch.setattr(pair_search, "_BLOCK_ROWS", 50)
    points = HARD_POINTS[name](np.random.default_rng(0))
    points /= abs(points).max()
    nearest, distances, is_tied = pair_search.search_all_pairs(points, 6)
    expected = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    np.testing.assert_allclose(distances, np.sort(expected)[:, :6], rtol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(expected, nearest, 1), rtol=1e-12)
    assert np.diff(np.sort(nearest)).all()
    assert (is_tied == np.isclose(*np.sort(expected).T[5:7], rtol=5e-11, atol=0)).all()


@pytest.mark.parametrize("is_binary", [True, False])  # ties in most rows, or too few for the sample to find
def test_tied_neighbors_are_those_that_scikit_learn_chose_for_stored_uploads(is_binary, monkeypatch):
    points = np.random.default_rng(0).normal(size=(4200, 35))
    points[:12] = points[0] + np.eye(12, 35)
    points = (points > 0).astype(float) if is_binary else points
    actual = build_neighbor_graph(points, 5).adjacency
    monkeypatch.setattr(point_graphs, "_MAX_PAIR_NEIGHBORS", 0)
    assert abs(actual - build_neighbor_graph(points, 5).adjacency).max() < 1e-12


def test_a_large_wide_table_has_the_neighbors_of_scikit_learn():
    points = np.asfortranarray(np.random.default_rng(0).normal(size=(4200, 35)))
    original, expected = points.copy(), kneighbors_graph(points, 5)
    actual = build_neighbor_graph(points, 5).adjacency
    assert not ((actual > 0) != (expected + expected.T > 0)).nnz
    assert (points == original).all()


def test_strengths_are_scaled_locally():
    points = RNG.normal(size=(50, 3))
    distances = cdist(points, points)
    scales = np.sort(distances, axis=1)[:, 7]
    scales = np.clip(np.sqrt(scales * np.median(scales)), scales / 2, scales * 2)
    is_neighbor = (distances > 0) & (distances <= np.sort(distances, axis=1)[:, [10]])
    one_way = is_neighbor * np.exp(-(distances**2) / np.outer(scales, scales))
    np.testing.assert_allclose(
        build_neighbor_graph(points, 10).adjacency.toarray(), (one_way + one_way.T) / 2
    )


def test_one_outlier_does_not_dominate_its_columns_range():
    points = np.vstack([RNG.random((200, 2)) * [1, 1000], [[9999, 500]]])
    np.testing.assert_allclose(np.ptp(scale_points(points, "range", "euclidean")[:-1], axis=0), 1)


def test_copies_of_points_and_outliers_stay_joined_to_the_rest():
    answers = RNG.integers(3, size=(600, 2)).astype(float)
    assert build_neighbor_graph(np.vstack([answers, [[1e6, 0]]]), 5).component_count == 1
    assert build_neighbor_graph(np.ones((20, 2)), 3).component_count == 1


@pytest.mark.parametrize("name", ["moons", "rings", "blobs"])
def test_generated_points_lie_nearest_to_their_own_group(name):
    graph = ec.generate(name)
    group = graph.attributes["group"].cat.codes.to_numpy()
    assert (group[graph.edges.source] == group[graph.edges.target]).mean() > 0.97
    np.testing.assert_array_equal(graph.subgraph(group == 1).points, graph.attributes[["x", "y"]][group == 1])


def test_a_dense_matrix_is_sparsified_by_neighbors_or_threshold():
    points = RNG.normal(size=(30, 2))
    distances = cdist(points, points)
    complete = ec.load(distances, weights="distance")
    by_neighbors, by_threshold = next(
        note.remedies.values() for note in complete.report.notes if note.remedies
    )
    graph = ec.load(distances, weights="distance", **by_neighbors)
    assert graph.is_neighbor_graph
    assert (
        get_pairs(graph)
        == find_nearest_pairs(distances, 7)
        == get_pairs(ec.load(np.exp(-distances), neighbors=7))
    )
    graph = ec.load(distances, weights="distance", **by_threshold)
    assert graph.edge_count == (np.triu(distances <= float(by_threshold["threshold"]), 1)).sum()
    report = graph.report
    assert report.records == graph.edge_count + report.merged + report.loops + report.skipped


def test_a_matrix_of_distances_gives_the_graph_of_its_points():
    points = RNG.normal(size=(60, 3))
    graph, expected = ec.load(cdist(points, points), neighbors=10), build_neighbor_graph(points, 10)
    np.testing.assert_allclose(graph.adjacency.toarray(), expected.adjacency.toarray())
    assert ec.load(cdist(points, points), **graph.report.options).digest == graph.digest


def test_a_zero_distance_has_a_remedy_that_keeps_the_distances():
    points = RNG.normal(size=(30, 2))[[0, *range(30)]]
    with pytest.raises(ec.EigencutError, match="distance 0") as raised:
        ec.spectrum(cdist(points, points))
    (remedy,) = raised.value.remedies.values()
    graph = ec.load(cdist(points, points), **remedy)
    assert graph.edge_table.iloc[0].tolist() == [0, 1, 1, 0]
    assert ec.spectrum(graph).values[1] > 0


def test_single_precision_leaves_a_matrix_symmetric():
    correlations = np.corrcoef(RNG.normal(size=(20, 30)), dtype=np.float32)
    assert (correlations != correlations.T).any()
    assert ec.load(correlations).edge_count == 190
    assert ec.load(correlations + np.tri(20, k=-1) * 1e-3).directed


def test_negative_weights_are_dropped_or_made_absolute():
    text = "a b 2\nb c -3\nc d 1"
    assert get_edges(read_content(text, negative="drop")) == {"a-b": 2, "c-d": 1}
    sized = read_content(text, negative="absolute")
    assert get_edges(sized) == {"a-b": 2, "b-c": 3, "c-d": 1}
    assert sized.negative.tolist() == read_content(text).negative.tolist() == [False, True, False]
    assert sized.subgraph(["b", "c", "d"]).negative.tolist() == [True, False]


def test_correlations_are_never_offered_to_be_ignored():
    with pytest.raises(ec.EigencutError) as raised:
        ec.spectrum(np.corrcoef(RNG.normal(size=(8, 30))))
    assert list(raised.value.remedies.values()) == [{"negative": "drop"}, {"negative": "absolute"}]


def test_two_kinds_of_node_keep_their_ids_apart():
    graph = read_content(SHARED_IDS, two_mode=True, nodes="id,age\n1,30\n2,40\n3,50")
    assert list(graph.nodes) == ["person 1", "person 2", "person 3", "event 1", "event 2"]
    assert list(graph.modes) == ["person"] * 3 + ["event"] * 2
    assert graph.attributes["age"].dropna().to_dict() == {"person 1": 30, "person 2": 40, "person 3": 50}
    assert (graph.edge_count, graph.report.loops) == (5, 0)
    assert get_edges(ec.load(graph, project="event")) == {"event 1-event 2": 2}
    assert ec.load("karate").modes is None


@pytest.mark.parametrize(
    ("projection", "peer"),
    [
        ("count", bipartite.weighted_projected_graph),
        ("newman", bipartite.collaboration_weighted_projected_graph),
        ("jaccard", bipartite.overlap_weighted_projected_graph),
    ],
)
@pytest.mark.parametrize(("kind", "side"), [("0", "top"), ("1", "bottom")])
def test_projections_equal_networkx(projection, peer, kind, side):
    graph, expected = ec.load(WOMEN, project=kind, projection=projection), peer(WOMEN, WOMEN.graph[side])
    assert list(graph.nodes) == WOMEN.graph[side]
    np.testing.assert_allclose(graph.adjacency.toarray(), nx.to_numpy_array(expected, WOMEN.graph[side]))


def test_the_cosine_projection_is_the_cosine_between_rows():
    rows = bipartite.biadjacency_matrix(WOMEN, WOMEN.graph["top"]).toarray()
    expected = 1 - cdist(rows, rows, "cosine") - np.eye(len(rows))
    graph = ec.load(WOMEN, project="0", projection="cosine")
    np.testing.assert_allclose(graph.adjacency.toarray(), expected, atol=1e-12)


def test_a_projection_past_the_limit_is_refused_and_offers_the_other():
    crowd = pd.DataFrame({"source": [f"p{number}" for number in range(100_000)], "target": "fair"})
    with pytest.raises(ec.EigencutError, match="over 10,000,000 edges") as raised:
        ec.load(crowd, two_mode=True, project=1)
    assert {"project": "target"} in raised.value.remedies.values()
    with pytest.raises(ec.EigencutError, match="over 130 edges"):
        ec.load(WOMEN, project="0", limits=Limits(edges=130))  # it has 139


def test_only_two_mode_data_is_projected():
    with pytest.raises(ec.EigencutError, match="one kind of node"):
        ec.load("six", project=1)
    with pytest.raises(ec.EigencutError, match="which end is of which kind"):
        ec.load(nx.complete_graph(4), two_mode=True)
    assert has_note(read_content(SHARED_IDS, two_mode=True), "neighbors that they share")
