"""Sums of distances, from many sources at once."""

import numpy as np
from numpy.typing import NDArray

from ...compute.arrays import Index
from ...compute.csr import CSR
from ...compute.jit import kernel
from ...compute.prefetch import MAX_CACHED_NODES, prefetch
from ...compute.simd import (
    BITS,
    LANES,
    allocate_vectors,
    broadcast,
    less_than,
    load,
    popcount,
    reduce_add,
    reduce_min,
    select,
    store,
)
from ...graph import Floats, Ints
from .path_graph import PathGraph

Words = NDArray[np.uint64]
_LABEL_CORRECTING_SCANS = 4
_PREFETCH_DISTANCE = 16  # nodes


def sum_distances(graph: PathGraph, sources: Ints) -> Floats:
    """Shape (n, 3): for each node, the count of other `sources` that reach it, their Σ d and Σ 1/d."""
    matrix = graph.matrix
    if not matrix.weighted:
        return _sum_hops(matrix, sources)[0]
    sums, search = np.zeros((matrix.node_count, 3)), MultiSourceDijkstra(matrix)
    for start in range(0, len(sources), LANES):
        _add_lengths(search.compute_distances(sources[start : start + LANES]), search.distance, sums)
    return sums


def summarize_hops(matrix: CSR, sources: Ints) -> tuple[float, float, int]:
    """The (count, total hops, maximum hops) of the shortest paths from `sources`."""
    sums, max_hops = _sum_hops(matrix, sources)
    return sums[:, 0].sum(), sums[:, 1].sum(), max_hops


def _sum_hops(matrix: CSR, sources: Ints) -> tuple[Floats, int]:
    size = matrix.node_count
    seen, visit, visit_next = (allocate_vectors(size + 1, dtype=np.uint64) for _ in range(3))
    sums, buffers = np.zeros((size, 3)), np.zeros((4, size + 1), Index)
    return sums, _run_multi_source_bfs(matrix, sources, seen, visit, visit_next, buffers, sums)


@kernel
def _run_multi_source_bfs(
    matrix: CSR, sources: Ints, seen: Words, visit: Words, visit_next: Words, buffers: Ints, sums: Floats
) -> int:
    """Breadth-first search with one bit per source (Then and others, "The More the Merrier", 2014).

    At each level, visit_next[v] = OR of visit[u] over the arcs (u, v), and then
    visit[v] = visit_next[v] AND NOT seen[v]: its bits are the sources at this distance from v.
    Appends are branchless (always write, conditionally increment) to avoid mispredictions.
    Returns the maximum distance.
    """
    indptr, indices, _ = matrix
    frontier, touched, is_touched, reached = buffers[0], buffers[1], buffers[2], buffers[3]
    zero, max_hops = load(seen, 0), 0
    lookahead = _PREFETCH_DISTANCE if len(sums) > MAX_CACHED_NODES else len(sums)
    for start in range(0, len(sources), BITS):
        touched_count = min(BITS, len(sources) - start)
        for bit in range(touched_count):
            touched[bit] = sources[start + bit]
            visit_next[touched[bit], bit >> 6] = 1 << (bit & 63)
        hops = reached_count = 0
        while touched_count:
            frontier_count = 0
            increment, inverse = (1.0, 1 / hops) if hops else (0.0, 0.0)
            for index in range(touched_count):
                if index + lookahead < touched_count:
                    prefetch(seen, touched[index + lookahead])
                    prefetch(visit_next, touched[index + lookahead])
                    prefetch(sums, touched[index + lookahead])
                node = touched[index]
                old_bits = load(seen, node)
                all_bits = old_bits | load(visit_next, node)
                store(seen, node, all_bits)
                store(visit_next, node, zero)
                store(visit, frontier_count, all_bits ^ old_bits)
                is_touched[node] = 0
                new_count = popcount(all_bits ^ old_bits)
                sums[node, 0] += new_count * increment
                sums[node, 1] += new_count * hops
                sums[node, 2] += new_count * inverse
                frontier[frontier_count] = reached[reached_count] = node
                frontier_count += new_count > 0
                reached_count += popcount(old_bits) == 0
            touched_count = 0
            for index in range(frontier_count):
                if index + lookahead < frontier_count:
                    prefetch(indptr, frontier[index + lookahead])
                    prefetch(indices, indptr[frontier[index + lookahead // 2]])
                    for arc in range(indptr[frontier[index + 2]], indptr[frontier[index + 2] + 1]):
                        prefetch(visit_next, indices[arc])
                node, source_bits = frontier[index], load(visit, index)
                for arc in range(indptr[node], indptr[node + 1]):
                    head = indices[arc]
                    store(visit_next, head, load(visit_next, head) | source_bits)
                    touched[touched_count] = head
                    touched_count += is_touched[head] == 0
                    is_touched[head] = 1
            max_hops = max(max_hops, hops) if frontier_count else max_hops
            hops += 1
        for index in range(reached_count):
            store(seen, reached[index], zero)
    return max_hops


@kernel
def _add_lengths(reached: Ints, distance: Floats, sums: Floats) -> None:
    zero, one = broadcast(0.0), broadcast(1.0)
    for node in reached:
        length = load(distance, node)
        mask = less_than(zero, length) & less_than(length, broadcast(np.inf))
        sums[node, 0] += reduce_add(select(mask, one, zero))
        sums[node, 1] += reduce_add(select(mask, length, zero))
        sums[node, 2] += reduce_add(select(mask, one / length, zero))


class MultiSourceDijkstra:
    """Weighted distances from up to `LANES` sources, with buffers reused across calls."""

    def __init__(self, matrix: CSR) -> None:
        size = matrix.node_count
        self.distance = allocate_vectors(size, np.inf)
        self._matrix = matrix
        self._keys, self._buffers = np.empty(size + 1), np.zeros((4, size + 1), Index)
        self.scans = self._buffers[3]  # the scan count of each node in the last call
        self._reached_count = 0

    def compute_distances(self, sources: Ints) -> Ints:
        """Fill `distance`, one column per source, and return the nodes reached, nearest first."""
        self._reached_count = _run_dijkstra(
            self._matrix, sources, self.distance, self._keys, self._buffers, self._reached_count
        )
        return self._buffers[0, : self._reached_count]


@kernel
def _run_dijkstra(
    matrix: CSR, sources: Ints, distance: Floats, keys: Floats, buffers: Ints, last_reached_count: int
) -> int:
    """Relaxes d[v] ← min(d[v], d[u] + length(u, v)) for all sources at once, one lane each (Yanagisawa, "A
    multi-source label-correcting algorithm", 2010).

    A node's key is first the minimum of all its lanes, so that lagging lanes merge and share later scans.
    After `_LABEL_CORRECTING_SCANS` scans it is the minimum of the improved lanes, as in Dijkstra's algorithm:
    each further scan then finalizes a lane, which bounds the scan count.
    `heap_slot` is a node's index in the heap, whose root is at 1. Returns the count of nodes reached.
    """
    indptr, indices, lengths = matrix
    reached, heap, heap_slot, scans = buffers[0], buffers[1], buffers[2], buffers[3]
    for index in range(last_reached_count):
        store(distance, reached[index], broadcast(np.inf))
        scans[reached[index]] = 0
    size, reached_count = len(sources), 0
    for lane in range(size):
        node = heap[lane + 1] = sources[lane]
        distance[node, lane] = keys[lane + 1] = 0.0
        heap_slot[node] = lane + 1
    while size:
        node = heap[1]
        size -= 1
        key, last, slot = keys[size + 1], heap[size + 1], 1
        while 2 * slot <= size:
            child = 2 * slot + (keys[2 * slot + 1] < keys[2 * slot])
            if key <= keys[child]:
                break
            keys[slot], heap[slot], heap_slot[heap[child]] = keys[child], heap[child], slot
            slot = child
        keys[slot], heap[slot], heap_slot[last] = key, last, slot
        heap_slot[node] = 0
        if not scans[node]:
            reached[reached_count] = node
            reached_count += 1
        scans[node] += 1
        d_tail = load(distance, node)
        for arc in range(indptr[node], indptr[node + 1]):
            head = indices[arc]
            candidate, current = d_tail + broadcast(lengths[arc]), load(distance, head)
            improved = less_than(candidate, current)
            if not improved:
                continue
            store(distance, head, select(improved, candidate, current))
            fallback = current if scans[head] < _LABEL_CORRECTING_SCANS else broadcast(np.inf)
            key, slot = reduce_min(select(improved, candidate, fallback)), heap_slot[head]
            if not slot:
                slot = size = size + 1
            elif keys[slot] <= key:
                continue
            while slot > 1 and key < keys[slot >> 1]:
                parent = slot >> 1
                keys[slot], heap[slot], heap_slot[heap[parent]] = keys[parent], heap[parent], slot
                slot = parent
            keys[slot], heap[slot], heap_slot[head] = key, head, slot
    return reached_count
