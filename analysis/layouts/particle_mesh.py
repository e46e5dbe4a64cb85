"""Sums over all pairs of nodes in linear time: nodes are spread on a grid, which is convolved by FFT.

After Linderman and others, "Fast interpolation-based t-SNE" (2019), with linear interpolation.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from ..compute.jit import kernel
from .geometry import Points

Grid = NDArray[Any]
_GRID_SIDES = (16, 24, 32, 48, 64, 96, 128, 192, 256, 384)


class Mesh:
    """A square grid over `points`, with about `spacing` unless that needs over `max_side` lines."""

    def __init__(self, points: Points, spacing: float, max_side: float = np.inf) -> None:
        self.points = points
        self.corner, extent = _compute_bounds(points)
        min_side = min(extent / spacing + 2, max_side)
        self.side = next((side for side in _GRID_SIDES if side >= min_side), _GRID_SIDES[-1])
        # Quantized, so that a kernel's cached transform can be reused.
        self.spacing = float(2 ** (np.ceil(4 * np.log2(max(extent, 1e-9) / (self.side - 1.01))) / 4))

    def accumulate_mass(self, mass: Grid) -> Grid:
        return _accumulate_mass(self.points, mass, self.corner, 1 / self.spacing, self.side)

    def transform_grid(self, grid: Grid) -> Grid:
        """Padded, so that a convolution does not wrap around."""
        return fft.fft2(grid, (2 * self.side, 2 * self.side))

    def sample_field(self, transformed: Grid) -> Points:
        """The inverse transform, at each point."""
        rows = fft.ifft(transformed, overwrite_x=True)[:, : self.side]
        grid = np.ascontiguousarray(fft.ifft(rows, axis=0, overwrite_x=True)[: self.side])
        return _interpolate_grid(self.points, self.corner, 1 / self.spacing, grid)


def compute_offsets(side: int, spacing: float) -> Points:
    """A convolution kernel's sample points: every difference of two grid points, in FFT order."""
    steps = (fft.fftfreq(2 * side, 1 / (2 * side)) * spacing).astype(np.float32)
    return steps[:, None] + 1j * steps


@kernel
def _compute_bounds(points: Points) -> tuple[complex, float]:
    left, right, bottom, top = np.inf, -np.inf, np.inf, -np.inf
    for point in points:
        left, right = min(left, point.real), max(right, point.real)
        bottom, top = min(bottom, point.imag), max(top, point.imag)
    return complex(left, bottom), max(right - left, top - bottom)


@kernel
def _locate_cell(point: complex, corner: complex, scale: float) -> tuple[int, int, float, float]:
    """The indices of the cell's lower left grid point, and the fractional offsets of `point` from it."""
    x, y = (point.real - corner.real) * scale, (point.imag - corner.imag) * scale
    return int(x), int(y), x - int(x), y - int(y)


@kernel
def _accumulate_mass(points: Points, mass: Grid, corner: complex, scale: float, side: int) -> Grid:
    grid = np.zeros((side, side), np.float32)
    for node in range(len(points)):
        i, j, u, v = _locate_cell(points[node], corner, scale)
        left, right = (1 - u) * mass[node], u * mass[node]
        grid[i, j] += left * (1 - v)
        grid[i, j + 1] += left * v
        grid[i + 1, j] += right * (1 - v)
        grid[i + 1, j + 1] += right * v
    return grid


@kernel
def _interpolate_grid(points: Points, corner: complex, scale: float, grid: Grid) -> Points:
    values = np.empty_like(points)
    for node in range(len(points)):
        i, j, u, v = _locate_cell(points[node], corner, scale)
        left = (1 - v) * grid[i, j] + v * grid[i, j + 1]
        right = (1 - v) * grid[i + 1, j] + v * grid[i + 1, j + 1]
        values[node] = (1 - u) * left + u * right
    return values
