"""Generated graphs of types that `ec.generate` does not offer."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import Delaunay

import eigencut as ec
from eigencut.analysis.graph import Graph, Ints


def _load_largest_component(source: Ints, target: Ints, size: int) -> Graph:
    matrix = sparse.coo_array((np.ones(len(source), bool), (source, target)), shape=(size, size)).tocsr()
    labels = csgraph.connected_components(matrix, directed=False)[1]
    mask = labels == np.bincount(labels).argmax()
    return ec.load((matrix + matrix.T)[mask][:, mask].astype(float))


def generate_roads(count: int, seed: int = 0) -> Graph:
    """A planar network of mean degree 2.6: a spanning tree of random points, plus some short edges."""
    rng = np.random.default_rng(seed)
    points = rng.random((count, 2))
    indptr, indices = Delaunay(points).vertex_neighbor_vertices
    edges = sparse.triu(sparse.csr_array((np.ones(len(indices)), indices, indptr)), format="coo")
    edges.data = np.linalg.norm(points[edges.row] - points[edges.col], axis=1)
    tree = csgraph.minimum_spanning_tree(edges).tocoo()
    extra = (rng.random(edges.nnz) < 0.2) & (edges.data < np.quantile(edges.data, 0.85))
    source, target = np.r_[tree.row, edges.row[extra]], np.r_[tree.col, edges.col[extra]]
    return _load_largest_component(source, target, count)


def generate_planted(count: int, edges: int, groups: int = 40, seed: int = 0) -> Graph:
    """Four edges in five lie within a group."""
    return _load_largest_component(*draw_planted_edges(count, edges, groups, 0.8, seed), count)


def draw_planted_edges(count: int, edges: int, groups: int, inside: float, seed: int) -> tuple[Ints, Ints]:
    """Random pairs, of which the fraction `inside` is drawn from within one group."""
    rng = np.random.default_rng(seed)
    source, any_target = rng.integers(count, size=(2, edges))
    group_target = any_target % (count // groups) * groups + source % groups
    return source, np.where(rng.random(edges) < inside, group_target, any_target)


def generate_power_law(count: int, edges: int, groups: int = 1, inside: float = 0.75, seed: int = 0) -> Graph:
    """Degrees with exponent 2.5. The fraction `inside` of the pairs is drawn from within one group."""
    rng = np.random.default_rng(seed)
    weights = rng.permutation(np.arange(1, count + 1) ** (-2 / 3)).reshape(groups, -1)
    cumulative, bounds = np.cumsum(weights), np.append(0, np.cumsum(weights.sum(axis=1)))
    source, any_target = rng.uniform(0, bounds[-1], (2, edges))
    group = np.searchsorted(bounds, source) - 1
    target = np.where(rng.random(edges) < inside, rng.uniform(bounds[group], bounds[group + 1]), any_target)
    source, target = np.searchsorted(cumulative[:-1], [source, target])
    return _load_largest_component(source, target, count)


def generate_ego_networks(seed: int = 0) -> Graph:
    """Like SNAP's facebook graph: ten hubs, each joined to dense circles of friends and to a few leaves."""
    rng, circle_size = np.random.default_rng(seed), 80
    friends = np.arange(10, 4010)
    circles = (friends - friends[0]) // circle_size
    hubs = np.sort(rng.integers(10, size=circles.max() + 1))[circles]
    activity = rng.exponential(size=len(friends)) * (rng.random(len(friends)) > 0.02)
    rates = np.where(circles == circles[:, None], 0.9, 0.02 * (hubs == hubs[:, None]) + 2e-5)
    rows, columns = np.nonzero(np.triu(rng.random(rates.shape) < rates * np.outer(activity, activity), 1))
    return _load_largest_component(
        np.r_[hubs, friends[rows]], np.r_[friends, friends[columns]], friends[-1] + 1
    )
