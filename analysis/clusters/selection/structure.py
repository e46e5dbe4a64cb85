"""Step 1: the Monte Carlo test for any structure, which `cluster` and `assess` share."""

from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ...compute.blas import limit_blas_threads
from ...graph import Graph
from ...memo import memoize_on_graph
from ...resampling.monte_carlo import MonteCarloResult, Scheduler, run_monte_carlo_test
from ...resampling.null_models import choose_null_model
from ..communities import run_leiden
from ..network import Network
from ..small_components import count_sizable_components, require_edges
from ..weighting import ALPHA, get_damped_network
from .scan import MIN_THREADED_NNZ, SWEEP_COUNT

MAX_COPY_COUNT = 19
_MIN_DEVIATION = 0.02  # of ln separation, since no null model is exact
_EPSILON = float(np.finfo(float).eps)  # the separation of a graph that Leiden does not divide
_PSEUDO_EDGE_WEIGHT = 0.25  # times the mean weight, so that a tiny component is no perfect group


class StructureTest(NamedTuple):
    result: MonteCarloResult
    null_description: str
    significant: bool


def compute_separation(adjacency: sparse.csr_array) -> float:
    """(1 − λ) / λ, for an estimate λ of the normalized Laplacian's second eigenvalue.

    The eigenvector is solved on Leiden's communities and then smoothed on the nodes. The exact one would
    often lie on a dangling tree, in a graph and in its copies alike. So could this one where degrees are
    skewed, were a community not weighted by the fraction of its edges beyond those of a dangling tree.
    """
    network, pseudo_weight = Network.from_adjacency(adjacency), _PSEUDO_EDGE_WEIGHT * adjacency.data.mean()
    # The modulus bounds the dense eigenproblem of a graph with very many components.
    labels = run_leiden(network, max_iter=SWEEP_COUNT, iteration_count=1) % isqrt(2 * adjacency.nnz)
    coarse, degrees = network.contract_nodes(labels), network.degrees
    tree_fractions = (2 * np.bincount(labels) - 1) / np.bincount(labels, np.diff(adjacency.indptr)).clip(1)
    masses = coarse.degrees * np.clip(1 - tree_fractions, 0, 1) + pseudo_weight
    weights, roots = coarse.adjacency.toarray(), np.sqrt(masses)
    laplacian = (np.diag(weights.sum(axis=1) + pseudo_weight) - weights) / np.outer(roots, roots)
    deflated = laplacian + 2 * max(laplacian.max(), 1) * np.outer(roots, roots) / (roots @ roots)
    vector = (np.linalg.eigh(deflated)[1][:, 0] / roots)[labels]
    if not np.ptp(vector[degrees > 0]):
        return _EPSILON
    for _ in range(len(network).bit_length()):  # lazy random walk, for about the diameter of a random graph
        vector += adjacency @ vector / np.maximum(degrees, np.finfo(float).tiny)
    vector -= degrees @ vector / network.volume
    inside = vector @ (adjacency @ vector) - pseudo_weight * np.ptp(vector[degrees > 0]) ** 2
    return max(float(inside / (degrees @ vector**2 - inside)), _EPSILON)


def is_significant(result: MonteCarloResult) -> bool:
    """Whether the separation is above every copy's, and above their prediction interval on a log scale."""
    null, count = np.log(result.null_distribution / result.statistic), len(result.null_distribution)
    if count < 2 or null.max() >= 0:
        return False
    deviation = max(null.std(ddof=1), _MIN_DEVIATION) * np.sqrt(1 + 1 / count)
    return bool(null.mean() < special.stdtrit(count - 1, ALPHA) * deviation)


def _is_decided(result: MonteCarloResult) -> bool:
    return is_significant(result) or bool(result.statistic <= result.null_distribution.max())


@memoize_on_graph
def run_structure_test(graph: Graph, batch_size: int, /, *, scheduler: Scheduler = False) -> StructureTest:
    """Draw batches of copies until the outcome is clear. The seed is fixed, so a graph has one outcome."""
    require_edges(graph)
    component_count = count_sizable_components(graph)
    members = np.flatnonzero(graph.components < component_count)
    with limit_blas_threads():
        model = choose_null_model(graph, members, get_damped_network(graph, component_count).adjacency)
        result = run_monte_carlo_test(
            model.observed,
            compute_separation,
            model.sample,
            MAX_COPY_COUNT,
            stage="Comparing with random copies",
            scheduler=scheduler,
            batch_size=batch_size,
            should_stop=_is_decided,
        )
    return StructureTest(result, model.description, is_significant(result))


def get_structure_test(graph: Graph) -> StructureTest:
    """The test that decides, for `cluster` and `assess` alike. It rarely needs fewer than 3 copies."""
    return run_structure_test(graph, 3 if 2 * graph.edge_count > MIN_THREADED_NNZ else 1)
