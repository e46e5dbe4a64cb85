"""Graphs for the tests of spectra and clusters."""

from pathlib import Path

import networkx as nx
import numpy as np

import eigencut as ec
from tests.awkward import build_test_graph

CASES = Path(__file__).parent.parent / "cases"


def load_case(name):
    return ec.load(CASES / name)


def make_disjoint_union(*parts):
    return ec.load(nx.disjoint_union_all([nx.Graph(part.edges) if part.edges else part for part in parts]))


def add_random_weights(network, decades, seed=0):
    weights = 10 ** np.random.default_rng(seed).uniform(-decades, decades, network.number_of_edges())
    return build_test_graph(
        [(*edge, weight) for edge, weight in zip(network.edges, weights, strict=True)], network
    )


def make_block_model(sizes, degree, mixing, seed=0, hubs=False):
    """A block model, with heavy-tailed degrees if `hubs`, and each node's true group."""
    random = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    theta = random.pareto(1.8, len(truth)).clip(max=30) + 1 if hubs else np.ones(len(truth))
    affinity = np.where(truth[:, None] == truth, (1 - mixing) / np.bincount(truth, theta)[truth], 0)
    rates = degree * np.outer(theta, theta) / theta.mean() * (affinity + mixing / theta.sum())
    edges = np.argwhere(np.triu(random.random(rates.shape) < rates, 1))
    return build_test_graph(edges.tolist(), range(len(truth))), truth
