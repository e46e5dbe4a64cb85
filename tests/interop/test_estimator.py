import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_wine, make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import eigencut as ec

RING_POINTS, RING_LABELS = make_circles(300, noise=0.04, factor=0.4, random_state=0)


@parametrize_with_checks([ec.SpectralClustering()])
def test_passes_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


def test_works_as_the_last_step_of_a_pipeline():
    wine = load_wine(as_frame=True)
    pipeline = make_pipeline(StandardScaler(), ec.SpectralClustering(3, scaling="none"))
    assert adjusted_rand_score(wine.target, pipeline.fit_predict(wine.data)) > 0.85


@pytest.mark.parametrize("seed", [2**31, np.uint32(2**32 - 1)])
def test_takes_every_seed_that_scikit_learn_takes(seed):
    labels = ec.SpectralClustering(2, random_state=seed).fit_predict(RING_POINTS)
    assert adjusted_rand_score(RING_LABELS, labels) == 1


def test_chooses_the_number_of_clusters():
    points, truth = make_blobs(400, centers=[(0, 0), (9, 0), (0, 9), (9, 9)], random_state=0)
    fitted = ec.SpectralClustering().fit(points)
    assert (fitted.n_clusters_, adjusted_rand_score(truth, fitted.labels_)) == (4, 1)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_takes_a_precomputed_affinity(convert):
    affinity = rbf_kernel(RING_POINTS, gamma=30)
    fitted = ec.SpectralClustering(2, affinity="precomputed", n_neighbors=10).fit(convert(affinity))
    assert adjusted_rand_score(RING_LABELS, fitted.labels_) == 1
    assert np.diff(fitted.affinity_matrix_.indptr).min() == 10


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"affinity": "precomputed"}, "square"),
        ({"affinity": "rbf"}, "nearest_neighbors, precomputed"),
        ({"metric": "hamming"}, "euclidean, manhattan"),
    ],
)
def test_rejects_invalid_parameters(parameters, message):
    with pytest.raises(ec.EigencutError, match=message):
        ec.SpectralClustering(**parameters).fit(abs(RING_POINTS))
