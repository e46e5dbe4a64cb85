import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigencut as ec
from eigencut.analysis.clusters import agreement, louvain, suggest_k
from eigencut.analysis.clusters.recipes import SPECTRAL_RECIPES
from tests.awkward import AWKWARD, build_test_graph
from tests.spectra.graphs import load_case, make_block_model, make_disjoint_union

parametrize_recipes = pytest.mark.parametrize("recipe", [recipe.name for recipe in SPECTRAL_RECIPES])


def compute_ari(clustering, truth):
    if isinstance(truth, str):
        truth = clustering.graph.attributes[truth].cat.codes
    return agreement(clustering.labels, truth).ari


def list_groups(clustering):
    labels = clustering.labels[clustering.labels >= 0]
    return sorted("".join(sorted(nodes)) for nodes in labels.groupby(labels).groups.values())


def test_the_football_curve_peaks_at_six_dimensions():
    football = ec.load("football")
    curve = ec.ari_curve(football, "conference", k=11, recipe="classic", dimensions=14)
    assert list(curve.values.index) == list(range(1, 15))
    assert curve.values.idxmax() == 6
    assert_allclose(curve.values[[1, 6]], [0.319, 0.868], atol=5e-4)
    result = ec.cluster(football, 11, "classic", dimensions=6)
    assert compute_ari(result, "conference") == pytest.approx(0.868, abs=5e-4)


@parametrize_recipes
def test_the_curve_matches_individual_runs(recipe):
    football = ec.load("football")
    curve = ec.ari_curve(replace(football), "conference", 7, recipe, 17)
    for d in (2, 17):
        results = [ec.cluster(football, 7, recipe, dimensions=d, seed=seed) for seed in range(5)]
        runs = [compute_ari(result, "conference") for result in results]
        assert_allclose([curve.low[d], curve.values[d], curve.high[d]], np.percentile(runs, [0, 50, 100]))


def test_the_curve_without_labels_shows_modularity():
    karate = ec.load("karate")
    curve = ec.ari_curve(karate, None, 2)
    assert curve.score == "modularity"
    assert "modularity" in curve.notes[0]
    assert curve.values[1] == pytest.approx(ec.cluster(karate, 2).modularity)


def test_the_curve_skips_missing_values_and_rejects_an_empty_or_absent_column():
    graph = AWKWARD["tied components"]
    columns = {"partial": pd.Categorical(["p", "p", None, "q", "q", None]), "empty": None}
    graph = replace(graph, attributes=graph.attributes.assign(**columns))
    curve = ec.ari_curve(graph, "partial")
    assert (curve.values == 1).all()
    assert "leaves out 2 nodes" in curve.notes[0]
    for column in ("empty", "absent"):
        with pytest.raises(ec.EigencutError, match=column):
            ec.ari_curve(graph, column)


def test_embeddings_follow_their_definitions():
    karate = ec.load("karate")
    pairs = ec.spectrum(karate, 4)
    classic = ec.cluster(karate, 4, "classic")
    assert classic.axes == ("λ₂w₂", "λ₃w₃", "λ₄w₄")
    assert_allclose(classic.embedding, (pairs.vectors * pairs.values)[:, 1:])
    assert_allclose(ec.cluster(karate, 4, "classic", scaled=False).embedding, pairs.vectors[:, 1:])
    for graph, matrix in ((karate, "normalized"), (ec.load("polblogs"), "regularized")):
        vectors = ec.spectrum(graph, 2, matrix).vectors
        assert_allclose(ec.cluster(graph, 2, matrix).embedding, vectors / np.hypot(*vectors.T)[:, None])


def test_the_default_recipe_works_where_the_others_collapse():
    blogs = ec.load("polblogs")
    column = blogs.categories[0]
    scores = [compute_ari(ec.cluster(blogs, 2, recipe.name), column) for recipe in SPECTRAL_RECIPES]
    assert scores[0] > 0.8
    assert max(scores[1:]) < 0.05


@pytest.mark.parametrize(
    ("sizes", "degree", "mixing", "hubs", "min_ari"),
    [
        ([400, 400], 4, 0.15, False, 0.8),
        ([200] * 4, 8, 0.3, True, 0.75),
        ([700, 80], 10, 0.15, False, 0.9),
        ([30] * 20, 14, 0.3, False, 0.95),
    ],
)
def test_the_default_recipe_recovers_block_models(sizes, degree, mixing, hubs, min_ari):
    graph, truth = make_block_model(sizes, degree, mixing, hubs=hubs)
    assert compute_ari(ec.cluster(graph, len(sizes)), truth) > min_ari
    assert suggest_k(graph) == len(sizes)


def test_refinement_improves_on_k_means_and_adds_a_note():
    graph, truth = make_block_model([200] * 4, 12, 0.5)
    refined = ec.cluster(graph, 4)
    assert compute_ari(refined, truth) > compute_ari(ec.cluster(graph, 4, "normalized"), truth) + 0.02
    assert any("moved" in note for note in refined.notes)


@parametrize_recipes
def test_small_examples(recipe):
    assert list_groups(ec.cluster(ec.load("six"), 2, recipe)) == ["123", "456"]
    result = ec.cluster(load_case("clustering-isolated-node.gml"), 2, recipe)
    assert list_groups(result) == ["abcd", "efgh"]
    assert result.labels["alone"] == -1
    assert "alone" in result.notes[0]
    assert_array_equal(np.isnan(result.embedding).any(axis=1), result.labels < 0)


@parametrize_recipes
@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_unit_of_weight_does_not_matter(recipe, scale):
    edges = nx.les_miserables_graph().edges(data="weight")
    base, scaled = (
        build_test_graph([(*pair, weight * factor) for *pair, weight in edges]) for factor in (1, scale)
    )
    assert_array_equal(ec.cluster(base, 5, recipe).labels, ec.cluster(scaled, 5, recipe).labels)


@parametrize_recipes
@pytest.mark.parametrize("dimensions", [1, 2, 8])
@pytest.mark.parametrize("k", [3, 5])
def test_no_cluster_spans_two_components(recipe, dimensions, k):
    graph = make_disjoint_union(nx.barbell_graph(8, 0), nx.path_graph(12), nx.star_graph(9))
    labels = ec.cluster(graph, k, recipe, dimensions=dimensions).labels
    assert len(set(zip(labels, graph.components, strict=True))) == labels.nunique() == k
    assert labels.min() == 0


@parametrize_recipes
@pytest.mark.parametrize("k", [2, 4])
def test_only_the_giant_component_is_clustered(recipe, k):
    result = ec.cluster(make_disjoint_union(nx.karate_club_graph(), *[nx.complete_graph(3)] * 10), k, recipe)
    assert set(result.labels[:34]) == set(range(k))
    assert set(result.labels[34:]) == {-1}
    assert "30 nodes in 10 other components" in result.notes[0]


@parametrize_recipes
@pytest.mark.parametrize("name", ["two nodes", "star", "complete", "path", "extreme weights", "directed"])
def test_every_k_up_to_n_gives_k_clusters(recipe, name):
    graph = AWKWARD[name]
    for k in range(1, len(graph) + 1):
        assert set(ec.cluster(graph, k, recipe).labels) == set(range(k))
    with pytest.raises(ec.EigencutError, match="smaller k") as error:
        ec.cluster(graph, len(graph) + 1, recipe)
    (remedy,) = error.value.remedies.values()
    assert ec.cluster(graph, recipe=recipe, **remedy).k <= len(graph)


@pytest.mark.parametrize("method", [ec.cluster, louvain, suggest_k])
@pytest.mark.parametrize("name", ["no nodes", "one node", "no edges"])
def test_a_graph_without_edges_is_rejected(method, name):
    with pytest.raises(ec.EigencutError, match="no edges"):
        method(AWKWARD[name])


@parametrize_recipes
def test_results_do_not_depend_on_earlier_calls(recipe):
    first, second = (replace(ec.load("power")) for _ in range(2))
    ec.cluster(second, 20, recipe)
    ec.cluster(second, 6, recipe).embedding[:] = 0
    result = pickle.loads(pickle.dumps(ec.cluster(second, 6, recipe)))
    assert_array_equal(ec.cluster(first, 6, recipe).labels, result.labels)


def test_suggested_k():
    assert suggest_k(ec.load("polblogs")) == 2
    assert suggest_k(AWKWARD["star"]) == 1
    assert 10 <= suggest_k(ec.load("football")) <= 12
    assert suggest_k(ec.load(nx.ring_of_cliques(20, 6))) == 20
    assert suggest_k(make_disjoint_union(*[nx.complete_graph(5)] * 7)) == 7
    assert 2 <= suggest_k(ec.generate("grid", rows=30, columns=30)) <= 12


def test_louvain_is_as_good_as_that_of_networkx():
    for network in (nx.les_miserables_graph(), nx.powerlaw_cluster_graph(500, 3, 0.5, seed=0)):
        network.add_node("alone")
        result = louvain(ec.load(network))
        expected = nx.community.modularity(network, nx.community.louvain_communities(network, seed=0))
        assert result.modularity > expected - 0.01
        assert set(result.labels) == set(range(-1, result.k))


@parametrize_recipes
def test_a_detached_pair_is_excluded_from_a_small_graph(recipe):
    result = ec.cluster(make_disjoint_union(nx.barbell_graph(4, 0), nx.path_graph(2)), 2, recipe)
    assert result.labels.tolist() == [0] * 4 + [1] * 4 + [-1] * 2


@parametrize_recipes
def test_equal_components_warn_of_arbitrary_choices(recipe):
    graph = make_disjoint_union(*[nx.barbell_graph(4, 0)] * 4)
    notes = {k: " ".join(ec.cluster(graph, k, recipe).notes) for k in (2, 4, 6, 8)}
    assert "need k = 4" in notes[2]
    assert [k for k in notes if "repeated" in notes[k]] == [6]


def test_a_collapsed_clustering_suggests_the_regularized_recipe():
    assert "all but 4 nodes. The regularized" in ec.cluster(ec.load("polblogs"), 2, "classic").notes[0]
    assert not ec.cluster(ec.load("karate"), 2, "classic").notes


@pytest.mark.parametrize(("size", "k"), [(20, 7), (30, 15)])
def test_refinement_keeps_the_clusters_of_a_path_connected(size, k):
    assert ec.cluster(ec.generate("path", size=size), k).labels.is_monotonic_increasing


def test_the_curve_reports_a_column_without_groups():
    graph = ec.generate("path", size=1001)
    graph = replace(graph, attributes=graph.attributes.assign(height=np.linspace(1, 2, 1001), same="x"))
    with pytest.raises(ec.EigencutError, match="1,001 different values"):
        ec.ari_curve(graph, "height")
    for column in ("height", "same"):
        assert "ARI says nothing" in ec.ari_curve(graph, column, 2, dimensions=1).notes[0]


def test_the_curve_includes_scores_before_refinement():
    football = ec.load("football")
    curve = ec.ari_curve(football, "conference", 12, dimensions=1)
    assert curve.kmeans[1] == pytest.approx(0.29, abs=0.03)
    assert curve.values[1] > 0.55
    assert ec.ari_curve(football, "conference", 12, "classic", 1).kmeans is None
