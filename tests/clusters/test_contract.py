"""Every recipe on every awkward graph, as tests/contract.py demands."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import eigencut as ec
from eigencut.analysis.clusters.recipes import SPECTRAL_RECIPES
from tests.awkward import AWKWARD
from tests.contract import EDGELESS, check_contract, list_names
from tests.definitions import build_strengths

pytestmark = pytest.mark.filterwarnings("error")


def check_clusters(graph, method, options):
    result = ec.cluster(graph, 2, recipe=method, **options)
    labels = result.labels.to_numpy()
    assert set(labels) - {-1} == {0, 1}
    assert (labels[graph.components == 0] >= 0).all()
    assert (labels[np.bincount(graph.components)[graph.components] == 1] == -1).all()
    assert (labels >= 0).all() or result.notes
    assert all(np.ptp(graph.components[labels == label]) == 0 for label in (0, 1))
    assert np.isfinite(result.embedding[labels >= 0]).all()
    if (labels >= 0).all():
        groups = [np.flatnonzero(labels == label).tolist() for label in (0, 1)]
        expected = nx.community.modularity(nx.Graph(build_strengths(graph).astype(float)), groups)
        assert result.modularity == pytest.approx(expected, abs=1e-12)
    with pytest.raises(ec.EigencutError, match="smaller k"):
        ec.cluster(graph, len(graph) + 1, recipe=method, **options)
    return result


def check_curve(graph, method, options):
    result = ec.ari_curve(graph, "group", k=2, recipe=method, dimensions=2, **options)
    assert result.values.index.tolist() == [1, 2][: len(graph) - 1]
    for dimensions, value in result.values.items():
        runs = [
            ec.cluster(graph, 2, method, dimensions=dimensions, seed=seed, **options) for seed in range(5)
        ]
        scored = runs[0].labels >= 0
        scores = [adjusted_rand_score(graph.attributes["group"][scored], run.labels[scored]) for run in runs]
        assert value == pytest.approx(np.median(scores))
    return result


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", list_names(SPECTRAL_RECIPES))
def test_clusters_contract(method, name):
    check_contract(check_clusters, SPECTRAL_RECIPES[method], name, EDGELESS)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", list_names(SPECTRAL_RECIPES))
def test_curve_contract(method, name):
    check_contract(check_curve, SPECTRAL_RECIPES[method], name, EDGELESS)
