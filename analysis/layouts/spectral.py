"""Layouts whose coordinates are eigenvectors of the Laplacian."""

from collections import deque
from heapq import heappop, heappush

import numpy as np

from ..graph import Floats, Graph
from ..notes import make_warning
from ..spectra import compute_fiedler
from ..spectra.decomposition import compute_eigenpairs
from ..spectra.solver import REPEATED_RTOL
from .force_directed import COMPONENT_GAP, draw_components, draw_spring
from .geometry import Drawing, Points, pack_components

_COLUMN_COUNT_FACTOR = 3.6  # times √n: about the number of nodes that fit the width
_MAX_HEIGHT_FRACTION = 0.65  # of the width


def _assign_heights(x: Floats) -> Floats:
    """From left to right, assign each node the free row that is nearest to y = 0."""
    spacing = np.ptp(x) / (_COLUMN_COUNT_FACTOR * np.sqrt(len(x)))
    xs, rows = x.tolist(), np.zeros(len(x), dtype=int)
    active: deque[int] = deque()  # the nodes whose rows are still occupied
    free = list(range(len(x)))
    for node in np.argsort((x / spacing).round(6), kind="stable").tolist():
        while active and xs[active[0]] <= xs[node] - spacing:
            heappush(free, int(rows[active.popleft()]))
        rows[node] = heappop(free)
        active.append(node)
    row_height = min(spacing, _MAX_HEIGHT_FRACTION * np.ptp(x) / (rows.max() + 1))
    return (rows + 1) // 2 * -((-1.0) ** rows) * row_height


def draw_eigenvectors(graph: Graph, axis_count: int) -> Drawing:
    """The largest component at (w₂, w₃) (Hall, 1970), or on one axis at w₂, stacked where nodes overlap."""
    if not graph.edge_count:
        note = "Without edges there is no w₂, so the nodes stand in rows."
        return Drawing(draw_spring(graph).points, (note,))
    result = compute_fiedler(graph)
    main: Points = result.vector.astype(complex)
    notes = result.notes
    if axis_count == 2 and len(main) > 2:
        pairs = compute_eigenpairs(graph, "laplacian", 4, components=1)
        main += 1j * pairs.vectors[:, 2]
        if (pairs.values[3:] < pairs.values[2] * (1 + REPEATED_RTOL)).any():
            notes += (make_warning("λ₃ is repeated, so the vertical axis is one choice among many."),)
    if axis_count == 1:
        main += 1j * _assign_heights(result.vector)
    points = np.zeros(len(graph), dtype=complex)
    points[result.members] = main
    if graph.component_count == 1:
        return Drawing(points, notes)
    others = graph.components > 0
    unit = max(np.ptp(main.real), np.ptp(main.imag)) / np.sqrt(len(main))
    points[others] = unit * draw_components(graph.subgraph(others))
    note = "The other components are drawn with springs, so their positions are not eigenvectors."
    return Drawing(pack_components(points, graph.components, COMPONENT_GAP * unit), (*notes, note))
