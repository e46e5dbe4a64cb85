import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

import eigencut as ec
from eigencut.analysis.clusters import agreement, modularity
from eigencut.analysis.clusters.spectral.kmeans import run_kmeans


@pytest.mark.parametrize("seed", range(40))
def test_agreement_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels, truth = (rng.integers(-1, rng.integers(1, 7), 40) for _ in range(2))
    result, scored = agreement(labels, truth), (labels >= 0) & (truth >= 0)
    assert result.scored == result.table.sum() == scored.sum()
    assert result.ari == pytest.approx(metrics.adjusted_rand_score(truth[scored], labels[scored]))
    assert result.nmi == pytest.approx(metrics.normalized_mutual_info_score(truth[scored], labels[scored]))
    best = result.table[linear_sum_assignment(result.table, maximize=True)].sum()
    assert result.misplaced.sum() == result.scored - best
    assert not result.misplaced[~scored].any()
    matched = result.match[result.match >= 0]
    assert len(set(matched)) == len(matched)


def test_agreement_edge_cases():
    assert agreement([-1, 0], [0, -1]).ari is None
    assert agreement([], []).nmi is None
    singletons = agreement(np.arange(3000), np.arange(3000)[::-1])
    assert (singletons.ari, singletons.nmi, singletons.misplaced.any()) == (1, 1, False)
    halves = np.arange(400_000) % 2
    assert agreement(halves, np.sort(halves)).ari == pytest.approx(0, abs=1e-5)


def test_modularity_matches_networkx():
    network = nx.les_miserables_graph()
    labels = np.random.default_rng(0).integers(-1, 4, len(network))
    nodes = np.array(network)
    parts = [set(nodes[labels == label]) for label in range(4)] + [{node} for node in nodes[labels < 0]]
    assert modularity(ec.load(network), labels) == pytest.approx(nx.community.modularity(network, parts))


@pytest.mark.parametrize(("size", "dimensions", "k"), [(200, 1, 4), (300, 6, 11), (25_000, 3, 5)])
def test_k_means_inertia_matches_scikit_learn(size, dimensions, k):
    points, _ = make_blobs(size, dimensions, centers=k, cluster_std=2.5, random_state=0)
    labels = run_kmeans(points, k, seed=0)
    centers = np.array([points[labels == label].mean(axis=0) for label in range(k)])
    squares = ((points[:, None] - centers) ** 2).sum(axis=2)
    assert (squares.argmin(axis=1) == labels).all()
    assert squares.min(axis=1).sum() <= 1.005 * KMeans(k, n_init=10, random_state=0).fit(points).inertia_


def test_agreement_accepts_results_as_labels():
    karate = ec.load("karate")
    result, cut = ec.cluster(karate, 2), ec.partition(karate)
    assert ec.agreement(result, cut).ari == ec.agreement(result.labels, cut.labels).ari > 0.7
