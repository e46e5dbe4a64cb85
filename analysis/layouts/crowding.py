"""Expansion of the dense regions of a large drawing, so that nodes do not overlap."""

import numpy as np
from scipy import fft

from ..graph import Floats
from .geometry import Points, compute_frame_height, push_apart, sample_disk
from .particle_mesh import Mesh, compute_offsets

_SPACING_FRACTION = 0.5  # node spacing, as a fraction of the frame's height over √n
_FLOW_STEPS, _FLOW_RATE = 40, 0.5
_MAX_SEPARATED_NODES = 50_000  # above this, nodes are drawn as single pixels
_SEPARATION_STEPS = 12


def expand_dense_regions(points: Points, degrees: Floats, random: np.random.Generator) -> Points:
    """Advect the nodes by a potential flow out of dense regions, which preserves neighborhoods.

    Where the density is c times its limit, a source of strength 2(√c − 1) grows a disk by the factor √c.
    Hubs are drawn larger, so they take up more area.
    """
    frame = compute_frame_height(float(np.ptp(points.real)), float(np.ptp(points.imag)))
    spacing = _SPACING_FRACTION * max(frame, 1) / np.sqrt(len(points))  # a clique's `frame` is 0
    area = (spacing**2 * (1 + np.sqrt(degrees / degrees.mean())) / 2).astype(np.float32)
    # Nodes with the same neighbors start at the same point.
    points, kernels = (points + spacing / 5 * sample_disk(len(points), random)).astype(np.complex64), {}
    for _ in range(_FLOW_STEPS):
        mesh = Mesh(points, 1.5 * spacing, max_side=256)
        if mesh.side not in kernels:
            cells = compute_offsets(mesh.side, 1)
            kernels[mesh.side] = fft.fft2(cells / (2 * np.pi * np.maximum(np.abs(cells) ** 2, 1)))
        sources = 2 * (np.sqrt(mesh.accumulate_mass(area) / mesh.spacing**2) - 1).clip(0)
        velocity = mesh.sample_field(mesh.transform_grid(sources) * kernels[mesh.side])
        points += _FLOW_RATE * mesh.spacing * velocity
    points = points.astype(complex)
    for _ in range(_SEPARATION_STEPS * (len(points) <= _MAX_SEPARATED_NODES)):
        push_apart(points, spacing)
    return points
