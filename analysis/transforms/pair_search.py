"""Exact Euclidean nearest neighbors. A pair is measured only if a float32 bound does not rule it out."""

import numpy as np
from numpy.typing import NDArray

from ..compute.blas import limit_blas_threads
from ..compute.jit import kernel
from ..compute.parallel import map_on_threads
from ..compute.progress import report_progress
from ..graph import Bools, Floats, Ints

_BLOCK_ROWS = 1024
_TIE_RTOL = 1e-10  # of squared distances


@limit_blas_threads()
def search_all_pairs(points: Floats, count: int) -> tuple[Ints, Floats, Bools]:
    """Each point's `count` nearest others, their distances, and whether the last is tied. |`points`| ≤ 1."""
    (size, column_count), limits = points.shape, np.finfo(np.float32)
    nearest, squares = np.zeros((size, count + 1), np.intp), np.full((size, count + 1), np.inf)
    center = np.median(points[:: size // 100 + 1], axis=0)  # an outlier would shift the mean
    rtol, atol = 2 * (column_count + 8) * np.array([limits.eps, limits.tiny])

    def search_tile(starts: tuple[int, int]) -> None:
        """|x|² + |y|² − 2x·y as one product. The squared norms are lowered by its worst rounding error."""
        x, y = (np.subtract(points[i : i + _BLOCK_ROWS], center).astype(np.float32) for i in starts)
        a, b = (np.vecdot(block, block) * (1 - rtol) - atol for block in (x, y))
        bounds = np.column_stack([-2 * x, a, np.ones_like(a)]) @ np.column_stack([y, np.ones_like(b), b]).T
        _update_neighbors(points, *starts, bounds, nearest, squares)

    for offset in range(0, size, _BLOCK_ROWS):
        report_progress("Finding the nearest neighbors", 1 - (1 - offset / size) ** 2)
        tiles = [(start, start + offset) for start in range(0, size - offset, _BLOCK_ROWS)]
        for parity in (0, 1):  # the tiles of one parity share no point, so threads write to different rows
            map_on_threads(search_tile, [tile for tile in tiles if tile[0] // (offset or 1) % 2 == parity])
    return nearest[:, :-1], np.sqrt(squares[:, :-1]), squares[:, -1] <= (1 + _TIE_RTOL) * squares[:, -2]


@kernel
def _update_neighbors(
    points: Floats, top: int, left: int, bounds: NDArray[np.float32], nearest: Ints, squares: Floats
) -> None:
    """Visit the tile at (`top`, `left`) from the diagonal outward: sorted points meet their nearest first."""
    radii, difference = squares[left : left + bounds.shape[1], -1].copy(), np.empty(points.shape[1])
    for row in range(len(bounds) - 1, -1, -1):
        first, radius, candidate_count = top + row, squares[top + row, -1], 0
        for column in range(len(radii)):  # without a branch, so that it is vectorized
            candidate_count += bounds[row, column] < max(radius, radii[column])
        for column in range(max(first + 1 - left, 0), len(radii) if candidate_count else 0):
            if bounds[row, column] < max(radius, radii[column]):
                second = left + column
                for axis in range(len(difference)):
                    difference[axis] = points[first, axis] - points[second, axis]
                square = np.dot(difference, difference)
                for point, other in ((first, second), (second, first)):
                    rank = squares.shape[1] - 1
                    while rank >= 0 and square < squares[point, rank]:  # an insertion sort
                        if rank + 1 < squares.shape[1]:
                            nearest[point, rank + 1] = nearest[point, rank]
                            squares[point, rank + 1] = squares[point, rank]
                        nearest[point, rank], squares[point, rank], rank = other, square, rank - 1
                radius, radii[column] = squares[first, -1], squares[second, -1]
