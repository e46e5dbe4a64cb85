"""The shortest-path DAGs of up to `LANES` sources, as one list of arcs.

An entry (u, v, mask, arc) says that the arc is tight, d(s, u) + length(u, v) = d(s, v), for each source s in
the mask. For each source the list is in topological order: arcs into a node precede the arcs out of it.
"""

from functools import cached_property

import numpy as np

from ...compute.arrays import Index
from ...compute.csr import CSR
from ...compute.jit import kernel
from ...compute.prefetch import MAX_CACHED_NODES, prefetch
from ...compute.simd import allocate_vectors, broadcast, less_than, load, select, store
from ...graph import Floats, Ints
from .distance_sums import MultiSourceDijkstra
from .exact_arithmetic import ExactSearch
from .path_graph import PathGraph

MIN_LENGTH_RATIO = 1e-11  # of an arc to a path; below this, the tie tolerance could hide the arc
_BUFFER_FULL = -1
_PREFETCH_DISTANCE = 16  # nodes


class DagSearch:
    """Builds the DAGs, with buffers reused across calls."""

    def __init__(self, graph: PathGraph) -> None:
        self._matrix, self._tolerance = graph.matrix, graph.tolerance
        self._allocate_buffers(2 * graph.matrix.nnz + 1)

    def build_dags(self, sources: Ints) -> tuple[Ints, Ints]:
        """The nodes that `sources` reach, and the DAG entries. Both are valid until the next call."""
        matrix = self._matrix
        if not matrix.weighted:
            reached_count, count = _build_bfs_dags(matrix, sources, self._buffers, self._dag)
            reached = self._buffers[0][:reached_count]
        else:
            reached = self._dijkstra.compute_distances(sources)
            if not _mark_tight_arcs(matrix, self._tolerance, reached, self._dijkstra.distance, *self._marks):
                self._allocate_buffers(len(self._dag))
                return reached, self._exact.build_dags(sources)
            count = _sort_topologically(matrix, sources, reached, *self._marks, self._buffers, self._dag)
        if count == _BUFFER_FULL:
            self._allocate_buffers(3 * len(self._dag))  # at most twice: an arc has at most `LANES` entries
            return self.build_dags(sources)
        return reached, self._dag[:count]

    def _allocate_buffers(self, capacity: int) -> None:
        """Allocate new buffers, since only a completed search resets them."""
        count, arc_count = self._matrix.node_count, self._matrix.nnz
        self._dag = np.empty((capacity, 4), Index)
        self._buffers: Ints = np.zeros((5, count + 1), Index)
        if self._matrix.weighted:
            self._marks = np.empty((arc_count, 2), Index), np.empty(count, Index), allocate_vectors(count)

    @cached_property
    def _dijkstra(self) -> MultiSourceDijkstra:
        return MultiSourceDijkstra(self._matrix)

    @cached_property
    def _exact(self) -> ExactSearch:
        return ExactSearch(self._matrix)


@kernel
def _build_bfs_dags(matrix: CSR, sources: Ints, buffers: Ints, dag: Ints) -> tuple[int, int]:
    """Breadth-first search with one bit per source. Returns the counts of nodes reached and of entries."""
    indptr, indices, _ = matrix
    reached, frontier, visit, visit_next, seen = buffers[0], buffers[1], buffers[2], buffers[3], buffers[4]
    frontier_count = len(sources)
    lookahead = _PREFETCH_DISTANCE if len(indptr) > MAX_CACHED_NODES else len(indptr)
    for lane in range(frontier_count):
        frontier[lane], visit_next[sources[lane]] = sources[lane], 1 << lane
    reached_count = count = 0
    while frontier_count:
        for index in range(frontier_count):
            node = reached[reached_count] = frontier[index]
            reached_count += seen[node] == 0
            seen[node] |= visit_next[node]
            visit[index], visit_next[node] = visit_next[node], 0
        level_start = count
        for index in range(frontier_count):
            if index + lookahead < frontier_count:
                prefetch(indptr, frontier[index + lookahead])
                prefetch(indices, indptr[frontier[index + lookahead // 2]])
            node, source_bits = frontier[index], visit[index]
            if count + indptr[node + 1] >= len(dag) + indptr[node]:
                return 0, _BUFFER_FULL
            for arc in range(indptr[node], indptr[node + 1]):
                head = indices[arc]
                mask = source_bits & ~seen[head]
                entry = np.uint64(count)
                dag[entry, 0], dag[entry, 1], dag[entry, 2], dag[entry, 3] = node, head, mask, arc
                count += mask != 0
        frontier_count = 0
        for index in range(level_start, count):
            head = frontier[frontier_count] = dag[index, 1]
            frontier_count += visit_next[head] == 0
            visit_next[head] |= dag[index, 2]
    for index in range(reached_count):
        seen[reached[index]] = 0
    return reached_count, count


@kernel
def _mark_tight_arcs(
    matrix: CSR, rtol: float, reached: Ints, distance: Floats, tight: Ints, stops: Ints, in_degree: Floats
) -> bool:
    """Store (arc, mask) of the tight arcs in `tight[indptr[u]:stops[u]]`, and each node's in-degree per lane.
    Returns whether the shortest tight arc is at least `MIN_LENGTH_RATIO` of the longest path."""
    indptr, indices, lengths = matrix
    shortest, farthest = broadcast(np.inf), broadcast(0.0)
    for node in reached:
        d_tail, end = load(distance, node), np.uint64(indptr[node])
        for arc in range(indptr[node], indptr[node + 1]):
            head, length = indices[arc], broadcast(lengths[arc])
            mask = less_than((d_tail + length) * broadcast(1 - rtol), load(distance, head))
            shortest = select(mask & less_than(length, shortest), length, shortest)
            tight[end, 0], tight[end, 1] = arc, mask
            end += np.uint64(mask != 0)
        stops[node] = end
        is_farther = less_than(farthest, d_tail) & less_than(d_tail, broadcast(np.inf))
        farthest = select(is_farther, d_tail, farthest)
        for entry in range(indptr[node], stops[node]):
            head, ones = indices[tight[entry, 0]], select(tight[entry, 1], broadcast(1.0), broadcast(0.0))
            store(in_degree, head, load(in_degree, head) + ones)
    return not less_than(shortest, farthest * broadcast(MIN_LENGTH_RATIO))


@kernel
def _sort_topologically(
    matrix: CSR,
    sources: Ints,
    reached: Ints,
    tight: Ints,
    stops: Ints,
    in_degree: Floats,
    buffers: Ints,
    dag: Ints,
) -> int:
    """Kahn's topological sort in all lanes at once. Returns the count of entries.

    One sweep visits `reached` in order. A swept node is queued again when more of its lanes become ready.
    """
    indptr, indices, _ = matrix
    queue, ready, is_swept = buffers[0], buffers[1], buffers[2]
    for lane in range(len(sources)):
        ready[sources[lane]] = 1 << lane
    count = 0
    for sweep_node in reached:
        queue[0], is_swept[sweep_node], front, back = sweep_node, 1, 0, 1
        while front != back:
            node = queue[front]
            front = front + 1 if front + 1 < len(queue) else 0
            source_bits, ready[node] = ready[node], 0
            if count + stops[node] >= len(dag) + indptr[node]:
                return _BUFFER_FULL
            for entry in range(indptr[node], stops[node]):
                arc, mask = tight[entry, 0], tight[entry, 1] & source_bits
                if not mask:
                    continue
                head = indices[arc]
                dag[count, 0], dag[count, 1], dag[count, 2], dag[count, 3] = node, head, mask, arc
                count += 1
                remaining = load(in_degree, head) - select(mask, broadcast(1.0), broadcast(0.0))
                store(in_degree, head, remaining)
                ready_mask = mask & less_than(remaining, broadcast(0.5))
                queue[back] = head
                back += (ready_mask != 0) & (ready[head] == 0) & (is_swept[head] != 0)
                back = back if back < len(queue) else 0
                ready[head] |= ready_mask
    for node in reached:
        is_swept[node] = 0
    return count
