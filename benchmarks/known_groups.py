"""Generated graphs and tables of points whose groups are known, in the node column `group`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import datasets

import eigencut as ec


def add_groups(graph, groups) -> ec.Graph:
    return replace(graph, attributes=pd.DataFrame({"group": pd.Categorical(groups)}, index=graph.nodes))


def build_graph(source, target, groups) -> ec.Graph:
    pairs = sparse.csr_array((np.ones(len(source)), (source, target)), shape=(len(groups),) * 2)
    return add_groups(ec.load((pairs + pairs.T > 0).astype(float)), groups)


def generate_planted(sizes, degree, mixing, seed) -> ec.Graph:
    """Of each node's edges, the fraction `mixing` goes to other groups."""
    rng, sizes = np.random.default_rng(seed), np.array(sizes)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    source = rng.integers(len(groups), size=len(groups) * degree // 2)
    offset, size = (np.cumsum(sizes) - sizes)[groups[source]], sizes[groups[source]]
    outside = (offset + size + rng.integers(len(groups) - size)) % len(groups)
    target = np.where(rng.random(len(source)) < mixing, outside, offset + rng.integers(size))
    order = rng.permutation(len(groups))
    return build_graph(order[source], order[target], groups[np.argsort(order)])


def generate_lfr(size, min_size, max_size, degree, mixing, seed) -> ec.Graph:
    """Lancichinetti, Fortunato and Radicchi's graphs, with power laws of degrees and of group sizes."""
    import networkit as nk

    nk.setSeed(seed, False)
    generator = nk.generators.LFRGenerator(size)
    generator.generatePowerlawDegreeSequence(degree, min(50, max_size // 2 + 10), -2)
    generator.generatePowerlawCommunitySizeSequence(min_size, max_size, -1)
    generator.setMu(mixing)
    source, target = np.array(list(generator.generate().iterEdges())).T
    return build_graph(source, target, generator.getPartition().getVector())


def iter_grouped_graphs(seed) -> Iterator[tuple[str, ec.Graph]]:
    for sizes, degree, mixing in (
        ([500] * 2, 14, 0.15),
        ([32] * 4, 20, 0.25),
        ([600, 200, 60], 14, 0.1),
        ([1000] * 5, 12, 0.2),
        ([100] * 10, 16, 0.35),
        ([40] * 40, 14, 0.25),
        ([50] * 80, 16, 0.3),
        ([20] * 150, 14, 0.2),
    ):
        yield f"planted, {len(sizes)} groups", generate_planted(sizes, degree, mixing, seed)
    for size, min_size, max_size, degree, mixing in (
        (1000, 10, 50, 20, 0.3),
        (1000, 20, 100, 20, 0.5),
        (2000, 100, 600, 15, 0.2),
        (5000, 20, 100, 20, 0.1),
        (4000, 10, 60, 15, 0.4),
    ):
        yield f"LFR, {size} nodes, μ = {mixing}", generate_lfr(size, min_size, max_size, degree, mixing, seed)
    yield "ring of 100 cliques", add_groups(ec.load(nx.ring_of_cliques(100, 6)), np.arange(600) // 6)


def iter_random_graphs(first_seed) -> Iterator[tuple[str, ec.Graph]]:
    shapes = ((40, 6), (150, 4), (500, 16), (2000, 8), (3000, 3))
    for (size, degree), seed in product(shapes, range(first_seed, first_seed + 3)):
        name = f"{size} nodes, seed {seed}"
        yield f"uniform, {name}", ec.load(nx.gnm_random_graph(size, size * degree // 2, seed))
        yield f"preferential, {name}", ec.load(nx.barabasi_albert_graph(size, (degree + 1) // 2, seed))
        yield f"regular, {name}", ec.load(nx.random_regular_graph(degree, size, seed))


def iter_point_tables(seed) -> Iterator[tuple[str, tuple[np.ndarray, np.ndarray]]]:
    yield "moons", datasets.make_moons(600, noise=0.07, random_state=seed)
    yield "circles", datasets.make_circles(600, factor=0.5, noise=0.05, random_state=seed)
    centers = [[-9, -5.5], [-4.5, 0], [2, 0.5]]
    points, groups = datasets.make_blobs(900, centers=centers, random_state=seed)
    yield "stretched blobs", (points @ [[0.6, -0.6], [-0.4, 0.8]], groups)
    stds = [1, 2.5, 0.5]
    yield "uneven blobs", datasets.make_blobs(900, centers=centers, cluster_std=stds, random_state=seed)
    yield "unequal blobs", datasets.make_blobs([500, 100, 20], centers=centers, random_state=seed)
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield name, getattr(datasets, f"load_{name}")(return_X_y=True)
