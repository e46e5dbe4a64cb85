"""Approximate personalized PageRank by local pushes (Andersen, Chung and Lang, 2006).

The estimate p and the residual r keep p + PageRank(r) = PageRank(source). A push at u moves the fraction α
of r(u) to p(u), and distributes the rest over u's neighbors by weight. Pushes continue while any
r(u) > ε·d(u), which visits a volume of at most 1/(αε), independent of the size of the graph.
"""

import numpy as np

from ...compute.jit import kernel
from ...graph import Floats, Ints


@kernel
def push_pagerank(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    degrees: Floats,
    source: int,
    teleport: float,
    tolerance: float,
    max_arcs: int,
) -> tuple[Ints, Floats, int]:
    """The nodes with p > 0, their p, and the arcs scanned. Stops after the round that reaches `max_arcs`."""
    # np.zeros maps pages on first access, so the cost does not depend on n.
    estimate, residual = np.zeros(len(degrees)), np.zeros(len(degrees))
    residual[source] = 1
    support, queue, scanned = [source][:0], [source], 0
    while queue and scanned < max_arcs:
        current, queue = queue, queue[:0]
        for node in current:
            if not estimate[node]:
                support.append(node)
            estimate[node] += teleport * residual[node]
            spread, residual[node] = (1 - teleport) * residual[node] / degrees[node], 0
            scanned += indptr[node + 1] - indptr[node]
            for arc in range(indptr[node], indptr[node + 1]):
                head = indices[arc]
                previous = residual[head]
                residual[head] += spread * data[arc]
                if previous <= tolerance * degrees[head] < residual[head]:
                    queue.append(head)
    nodes = np.array(support)
    return nodes, estimate[nodes], scanned
