"""Spectral clustering as a scikit-learn estimator."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_non_negative, validate_data

from eigencut.analysis.clusters import cluster
from eigencut.analysis.compute.resources import require_memory
from eigencut.analysis.declarations import SEED, Parameter
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.graph import Graph
from eigencut.analysis.loading.options import parse_options
from eigencut.analysis.transforms.merging import build_graph
from eigencut.analysis.transforms.points import (
    build_neighbor_graph,
    choose_neighbor_count,
    choose_scaling,
    scale_points,
)
from eigencut.analysis.transforms.sparsify import filter_nearest

_AFFINITY = Parameter("affinity", "Affinity", "choice", choices=("nearest_neighbors", "precomputed"))


class SpectralClustering(ClusterMixin, BaseEstimator):
    """`cluster` on the nearest-neighbor graph of points, or on a precomputed affinity matrix.

    Parameters
    ----------
    n_clusters : int or None
        None chooses the number from the data, and finds 1 where there are no groups.
    affinity : "nearest_neighbors" or "precomputed"
        Whether X holds points, or the non-negative similarities of their pairs. An asymmetric matrix is
        averaged with its transpose.
    n_neighbors : int or None
        None is 10 for points (fewer among under 40), and keeps all of a precomputed matrix.
    metric : "euclidean", "manhattan", "cosine" or "correlation"
    scaling : "range", "standard", "none" or None
        What each column is divided by. None is its range, or nothing for the two metrics of angles.
    recipe : str or None
        One of the recipes of `cluster`, or None for its default.
    random_state : int, RandomState or None
        None is 0, so that results repeat.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Clusters from 0, and -1 for a sample that was set aside.
    n_clusters_ : int
    affinity_matrix_ : sparse array of shape (n_samples, n_samples)
    result_ : Clustering
        With its graph and notes, for `assess`, `cluster_table` and `figure`.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, _ = make_moons(200, noise=0.05, random_state=0)
    >>> np.bincount(SpectralClustering(2).fit_predict(X))
    array([100, 100])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        affinity: str = "nearest_neighbors",
        n_neighbors: int | None = None,
        metric: str = "euclidean",
        scaling: str | None = None,
        recipe: str | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.scaling = scaling
        self.recipe = recipe
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X. `y` is not used."""
        arguments = {"neighbors": self.n_neighbors, "metric": self.metric, "scaling": self.scaling}
        options = parse_options(arguments)
        convert = _convert_affinity if _AFFINITY.parse(self.affinity) == "precomputed" else _convert_points
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2)
        graph = convert(X, options)
        seed = self.random_state or 0
        if isinstance(seed, np.random.RandomState):
            seed = int(seed.randint(int(SEED.high)))
        elif isinstance(seed, Integral) and SEED.high < seed < 2**32:  # scikit-learn's seeds have 32 bits
            seed = int(check_random_state(seed).randint(int(SEED.high)))
        recipe: dict[str, Any] = {} if self.recipe is None else {"recipe": self.recipe}
        self.result_ = cluster(graph, self.n_clusters, seed=seed, **recipe)
        self.labels_ = self.result_.labels.to_numpy(np.int64, copy=True)
        self.n_clusters_ = self.result_.k
        self.affinity_matrix_ = graph.adjacency
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.affinity == "precomputed"
        return tags


def _convert_points(rows: Any, options: dict[str, Any]) -> Graph:
    if sparse.issparse(rows):
        remedy = "Reduce the columns first, as TruncatedSVD does."
        require_memory(5 * 8 * rows.shape[0] * rows.shape[1], "Finding neighbors among these rows", remedy)
        rows = rows.toarray()
    metric = options["metric"] or "euclidean"
    points = scale_points(rows, options["scaling"] or choose_scaling(metric), metric)
    return build_neighbor_graph(points, options["neighbors"] or choose_neighbor_count(len(points)), metric)


def _convert_affinity(matrix: Any, options: dict[str, Any]) -> Graph:
    if matrix.shape[0] != matrix.shape[1]:
        raise EigencutError(f"With affinity='precomputed', X must be square; got shape {matrix.shape}.")
    check_non_negative(matrix, "SpectralClustering")
    upper = sparse.triu(sparse.coo_array((matrix + matrix.T) / 2), 1, format="coo")
    graph = build_graph(np.arange(matrix.shape[0]), upper.row, upper.col, upper.data)
    if options["neighbors"]:
        return filter_nearest(graph, options["neighbors"])
    return replace(graph, is_neighbor_graph=True)  # an affinity is a similarity of points
