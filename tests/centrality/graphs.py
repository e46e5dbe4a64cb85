"""Seeded networkx graphs, and their conversion to Eigencut's."""

from pathlib import Path

import networkx as nx
import numpy as np

import eigencut as ec
from tests.awkward import build_test_graph

CASES = Path(__file__).parents[1] / "cases"


def from_networkx(network, weights="strength"):
    rows = network.edges(data="weight", default=1)
    return build_test_graph(rows, network.nodes, directed=network.is_directed(), weights=weights)


def generate_network(seed, size, mean_degree, directed=False, weight=None):
    """`weight` draws one weight from a random generator."""
    network = nx.gnp_random_graph(size, mean_degree / size, seed=seed, directed=directed)
    rng = np.random.default_rng(seed)
    for edge in network.edges.values():
        edge["weight"] = weight(rng) if weight else 1
    return network


def draw_real_weight(rng):
    return rng.uniform(0.1, 3)


def score_nodes(graph, measure, **parameters):
    return ec.centrality(graph, measure, **parameters).values.to_numpy()
