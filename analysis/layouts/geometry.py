"""Rotation and packing of drawings. A point is the complex number x + iy."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ..graph import Floats, Ints

Points = NDArray[np.complexfloating[Any, Any]]
ASPECT_RATIO = 1.4  # width over height of the panel that a drawing should fill
_MAX_SPREAD_STEPS = 80
_ROTATIONS = np.exp(1j * np.radians(np.arange(-45, 46)))


class Drawing(NamedTuple):
    points: Points
    notes: tuple[str, ...] = ()


def sample_disk(shape: int | tuple[int, ...], random: np.random.Generator) -> Points:
    """Uniform random points in the unit disk."""
    return np.sqrt(random.random(shape)) * np.exp(2j * np.pi * random.random(shape))


def compute_frame_height(width: float, height: float) -> float:
    """The height of the smallest panel of `ASPECT_RATIO` that contains a `width` by `height` box."""
    return max(width / ASPECT_RATIO, height)


def rotate_to_main_axis(points: Points) -> Points:
    """Center each row of `points` and rotate its direction of greatest variance to the x axis."""
    points = points - points.mean(-1, keepdims=True)
    return points * np.exp(-0.5j * np.angle((points**2).sum(-1, keepdims=True)))


def rotate_to_min_height(points: Points) -> Points:
    """Rotate each row of `points` to minimize its height, with its first node on the left."""
    points = rotate_to_main_axis(points)
    sample = points[:, :: 1 + points.shape[-1] // 2000]
    heights = np.array([np.ptp((sample * rotation).imag, axis=-1) for rotation in _ROTATIONS])
    # The penalty on the angle lets a square grid align with the axes, but keeps one outlier from rotating it.
    points = points * _ROTATIONS[(heights.T * (1 + 0.4 * np.abs(np.angle(_ROTATIONS)))).argmin(-1), None]
    return np.where(points[:, :1].real > 0, -points, points)


def remove_overlaps(points: Points) -> Points:
    """Push apart the nodes that would overlap when the drawing fills a panel."""
    points = points.copy()
    for _ in range(_MAX_SPREAD_STEPS):
        frame = compute_frame_height(float(np.ptp(points.real)), float(np.ptp(points.imag)))
        spacing = min(0.56 * frame / np.sqrt(len(points)), 0.8)  # the cap keeps long cycles from folding
        if not push_apart(points, spacing):
            break
    return points


def push_apart(points: Points, spacing: float) -> bool:
    """Move pairs closer than `spacing` one step apart, in place. Returns whether there were any."""
    first, second = KDTree(points[:, None].view(float)).query_pairs(spacing, output_type="ndarray").T
    offset = points[first] - points[second]
    move = np.exp(1j * np.angle(offset)) * (spacing - np.abs(offset)) / 2
    if np.abs(move).max(initial=0) < spacing / 100:
        return False
    np.add.at(points, first, move)
    np.subtract.at(points, second, move)
    return True


def pack_components(points: Points, component: Ints, gap: float) -> Points:
    """Pack the components' bounding boxes in rows or columns, `gap` apart. Component 0 does not move."""
    if not component.any():
        return points
    order = np.argsort(component, kind="stable")
    starts = np.flatnonzero(np.diff(component[order], prepend=-1))
    positions = np.column_stack([points.real, points.imag])[order]
    low, high = np.minimum.reduceat(positions, starts), np.maximum.reduceat(positions, starts)
    width, height = (high - low + gap).T
    side = np.sqrt((width * height).sum())
    packings = []
    for stretch in np.geomspace(0.6, 1.8, 12):
        x, y = _pack_shelves(width, height, stretch * side)
        packings.append((x, y))
        y, x = _pack_shelves(height, width, stretch * side)
        packings.append((x, y))
    x, y = min(
        packings, key=lambda xy: compute_frame_height((xy[0] + width / 2).max(), (xy[1] + height / 2).max())
    )
    moves = x - 1j * y - (low + high) / 2 @ np.array([1, 1j])
    return points + (moves - moves[0])[component]


def _pack_shelves(length: Floats, depth: Floats, limit: float) -> tuple[Floats, Floats]:
    """Next-fit shelf packing with shelves of length `limit`: the box centers along and across the shelves."""
    limit = max(limit, length.max())
    ends = np.cumsum(length)
    along, across = ends - length / 2, np.empty_like(depth)
    start, used = 0, 0.0
    while start < len(ends):
        origin = ends[start] - length[start]
        stop = max(start + 1, int(np.searchsorted(ends, origin + limit, "right")))
        thickness = depth[start:stop].max()
        along[start:stop] -= origin
        across[start:stop] = used + thickness / 2
        start, used = stop, used + thickness
    return along, across
