"""All-pairs repulsion in about linear time, by a tree code with cell–cell interactions.

After Dehnen, "A Hierarchical O(N) Force Calculation Algorithm" (2002).
"""

import numpy as np

from ..compute.jit import kernel
from ..graph import Floats, Ints
from .geometry import Points

_MAX_LEAF_NODES = 8
_OPENING_ANGLE = 0.8  # cells interact by expansion if their summed radii over their distance is below this
_SOFTENING = 1e-12


def compute_repulsion(points: Points, mass: Floats) -> Points:
    """Σⱼ mᵢmⱼ (pᵢ − pⱼ) / |pᵢ − pⱼ|³ for every i, to within a few percent."""
    order = np.arange(len(points))
    points, mass = points.copy(), mass.copy()
    cells, center, weight, radius = _build_tree(points, mass, order)
    force = np.empty_like(points)
    force[order] = mass * _compute_field(points, mass, cells, center, weight, radius)
    return force


@kernel
def _build_tree(points: Points, mass: Floats, order: Ints) -> tuple[Ints, Points, Floats, Floats]:
    """Sort the three arrays in place into cells, halving each across its longer side.

    A row of `cells` is (start, stop, first child or 0); the second child follows the first.
    """
    capacity = 2 * len(points)
    cells = np.empty((capacity, 3), np.int64)
    center, weight, radius = np.empty(capacity, np.complex128), np.empty(capacity), np.empty(capacity)
    cells[0, 0], cells[0, 1] = 0, len(points)
    cell, count = 0, 1
    while cell < count:
        start, stop = cells[cell, 0], cells[cell, 1]
        total, moment = 0.0, 0j
        for i in range(start, stop):
            total += mass[i]
            moment += mass[i] * points[i]
        centroid = moment * (1 / total)
        max_square = elongation = 0.0
        for i in range(start, stop):
            x, y = points[i].real - centroid.real, points[i].imag - centroid.imag
            max_square = max(max_square, x * x + y * y)
            elongation += x * x - y * y
        center[cell], weight[cell], radius[cell], cells[cell, 2] = centroid, total, np.sqrt(max_square), 0
        if stop - start > _MAX_LEAF_NODES:
            split = start
            for i in range(start, stop):
                lower = points[i].real < centroid.real if elongation > 0 else points[i].imag < centroid.imag
                points[i], points[split] = points[split], points[i]
                mass[i], mass[split] = mass[split], mass[i]
                order[i], order[split] = order[split], order[i]
                split += lower
            if split in (start, stop):  # the nodes coincide
                split = (start + stop) // 2
            cells[cell, 2] = count
            cells[count, 0], cells[count, 1] = start, split
            cells[count + 1, 0], cells[count + 1, 1] = split, stop
            count += 2
        cell += 1
    return cells[:count], center, weight, radius


@kernel
def _compute_field(
    points: Points, mass: Floats, cells: Ints, center: Points, weight: Floats, radius: Floats
) -> Points:
    """The force on a unit mass at each point. At z from a cell's center, the far field is a + b·z + c·z̄."""
    field = np.zeros(len(points), np.complex128)
    far = np.zeros((len(cells), 3), np.complex128)
    pending = [(0, 0)]
    while pending:
        a, b = pending.pop()
        offset = center[a] - center[b]
        square = offset.real**2 + offset.imag**2
        if (radius[a] + radius[b]) ** 2 < _OPENING_ANGLE**2 * square:
            falloff = 1 / (square * np.sqrt(square))
            shear = offset * offset * (-1.5 * falloff / square)
            for cell, other, sign in ((a, b, 1), (b, a, -1)):
                far[cell, 0] += weight[other] * sign * falloff * offset
                far[cell, 1] -= weight[other] * falloff / 2
                far[cell, 2] += weight[other] * shear
        elif cells[a, 2] == 0 and cells[b, 2] == 0:
            for i in range(cells[a, 0], cells[a, 1]):
                for j in range(i + 1 if a == b else cells[b, 0], cells[b, 1]):
                    offset = points[i] - points[j]
                    square = offset.real**2 + offset.imag**2 + _SOFTENING
                    force = offset * (1 / (square * np.sqrt(square)))
                    field[i] += mass[j] * force
                    field[j] -= mass[i] * force
        elif a == b:
            child = cells[a, 2]
            pending.append((child, child))
            pending.append((child, child + 1))
            pending.append((child + 1, child + 1))
        else:
            if cells[a, 2] == 0 or (cells[b, 2] > 0 and radius[b] > radius[a]):
                a, b = b, a
            pending.append((cells[a, 2], b))
            pending.append((cells[a, 2] + 1, b))
    for cell in range(len(cells)):
        value, slope, shear, child = far[cell, 0], far[cell, 1], far[cell, 2], cells[cell, 2]
        if child:
            for inner in range(child, child + 2):
                offset = center[inner] - center[cell]
                far[inner, 0] += value + slope * offset + shear * offset.conjugate()
                far[inner, 1] += slope
                far[inner, 2] += shear
        else:
            for i in range(cells[cell, 0], cells[cell, 1]):
                offset = points[i] - center[cell]
                field[i] += value + slope * offset + shear * offset.conjugate()
    return field
