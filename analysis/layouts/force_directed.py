"""Force-directed layouts. Each component's size selects its method, and the components are then packed."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..compute.block_diagonal import extract_diagonal_blocks
from ..graph import Graph
from .geometry import Drawing, Points, pack_components, remove_overlaps, rotate_to_min_height
from .multilevel import draw_multilevel
from .neighbor_embedding import draw_tsne
from .pivot_mds import draw_pivot_mds
from .stress import minimize_stress, scale_by_jaccard

DrawLarge = Callable[[sparse.csr_array, np.random.Generator], Points]
MAX_STRESS_NODES = 400  # per component
_MIN_TSNE_NODES = 100  # per component
COMPONENT_GAP = 1.5  # in units of a typical edge length
_MAX_SPREAD_NODES = 2000  # above this, nodes are drawn as dots and may overlap
_MAX_BATCH_ENTRIES = 250_000  # per batch of matrices, to fit the CPU cache
_MAX_STRESS_WORK = 10_000_000  # pairs of nodes × steps × starts


def draw_spring(graph: Graph, seed: int = 0) -> Drawing:
    """Stress majorization for small components, the spring-electrical model for large ones."""
    points = pack_components(draw_components(graph, seed), graph.components, COMPONENT_GAP)
    return Drawing(remove_overlaps(points) if 1 < len(points) <= _MAX_SPREAD_NODES else points)


def draw_clustered(graph: Graph, seed: int = 0) -> Drawing:
    """t-SNE for large components. Stress majorization separates the groups of small ones well enough."""
    if not (graph.components == 0).sum() > _MIN_TSNE_NODES:
        return draw_spring(graph, seed)
    points = draw_components(graph, seed, draw_tsne, _MIN_TSNE_NODES)
    return Drawing(pack_components(points, graph.components, COMPONENT_GAP))


def draw_preview(graph: Graph) -> Drawing:
    """Pivot MDS for large components."""
    points = draw_components(graph, 0, draw_pivot_mds)
    return Drawing(pack_components(points, graph.components, COMPONENT_GAP))


def draw_components(
    graph: Graph, seed: int = 0, draw_large: DrawLarge = draw_multilevel, max_size: int = MAX_STRESS_NODES
) -> Points:
    """Draw each component centered on the origin: by stress up to `max_size` nodes, else by `draw_large`."""
    random = np.random.default_rng(seed)
    order = np.argsort(graph.components, kind="stable")  # by descending size, so equal sizes are adjacent
    lengths = _compute_edge_lengths(graph)
    if graph.component_count > 1:
        lengths = lengths[order][:, order]
    sizes = np.bincount(graph.components)
    budget = _MAX_STRESS_WORK // max(1, int((sizes[sizes <= max_size] ** 2).sum()))
    points = np.zeros(len(graph), dtype=complex)
    for size in np.unique(sizes[sizes > 1]).tolist():
        start, stop = sizes[sizes > size].sum(), sizes[sizes >= size].sum()
        batch = size if size > max_size else size * max(1, _MAX_BATCH_ENTRIES // size**2)
        for first in range(start, stop, batch):
            part = slice(first, min(first + batch, stop))
            block = lengths[part, part]
            if size > max_size:
                drawn = rotate_to_min_height(draw_large(block, random)[None])
            else:
                drawn = rotate_to_min_height(_draw_by_stress(block, size, budget, random))
            # Scale a dense component up to an area proportional to `size`, to match the other components.
            growth = np.maximum(0.35 * np.sqrt(size) / drawn.std(-1, keepdims=True), 1)
            points[order[part]] = (growth * drawn).ravel()
    return points


def _draw_by_stress(lengths: sparse.csr_array, size: int, budget: int, random: np.random.Generator) -> Points:
    """One row of points for each component of `size` nodes along the diagonal of `lengths`."""
    stack = extract_diagonal_blocks(lengths, size).astype(np.float32)
    steps, starts = min(max(budget, 50), 120), min(max(budget // 120, 1), 8)
    return minimize_stress(scale_by_jaccard(stack), steps, starts, random)


def _compute_edge_lengths(graph: Graph) -> sparse.csr_array:
    """Lengths clipped to [1/2, 2]: weights that span many orders of magnitude would make nodes overlap."""
    lengths = graph.undirected.copy()
    if graph.weighted and lengths.nnz:
        logs = np.log(lengths.data)
        lengths.data = np.exp((np.median(logs) - logs) / 3).clip(0.5, 2)
    return lengths
