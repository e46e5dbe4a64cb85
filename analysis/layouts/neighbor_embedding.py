"""t-SNE on the edges of one connected graph (van der Maaten and Hinton, 2008).

The affinities are Pᵢⱼ = (Aᵢⱼ/dᵢ + Aᵢⱼ/dⱼ)/2, and the attraction on node i is ρ Σⱼ Pᵢⱼ qᵢⱼ (pⱼ − pᵢ).
A high exaggeration ρ contracts the groups; lowering it lets them separate and expand.
"""

from functools import lru_cache

import numpy as np
from scipy import fft, sparse

from ..compute.csr import CSR
from ..compute.jit import kernel
from ..compute.parallel import map_on_threads
from ..compute.progress import report_progress
from ..graph import Floats, Ints
from .crowding import expand_dense_regions
from .geometry import Points
from .particle_mesh import Grid, Mesh, compute_offsets
from .pivot_mds import draw_pivot_mds

_FIRST_EXAGGERATION, _LAST_EXAGGERATION = 8.0, 1.2
_MAX_STD = 10.0  # of the positions; above it, groups fragment into uniformly spread small clusters
_MOMENTUM, _RATE = 0.85, 0.8
_MAX_STEPS, _MIN_STEPS = 400, 150
_MAX_WORK = 5e8  # steps times matrix entries
_MAX_MOVE = 2.0
_MESH_SPACING = 0.7  # q is 1/2 at distance 1
_BLOCK_ENTRIES = 500_000


def draw_tsne(lengths: sparse.csr_array, random: np.random.Generator) -> Points:
    """Lay out one connected graph, given each edge's target length."""
    strengths = lengths.power(-3)
    scale = 0.5 / strengths.sum(1)
    affinity = strengths.data * (np.repeat(scale, np.diff(strengths.indptr)) + scale[strengths.indices])
    rows = CSR.from_scipy(strengths, affinity.astype(np.float32))
    bounds = np.searchsorted(strengths.indptr, np.arange(0, strengths.nnz, _BLOCK_ENTRIES))
    blocks = list(zip(bounds, [*bounds[1:], len(scale)], strict=True))
    points = draw_pivot_mds(strengths, random).astype(np.complex64)
    velocity = np.zeros_like(points)
    steps = int(np.clip(_MAX_WORK / strengths.nnz, _MIN_STEPS, _MAX_STEPS))
    exaggeration, cooling = _FIRST_EXAGGERATION, (_LAST_EXAGGERATION / _FIRST_EXAGGERATION) ** (1.3 / steps)
    for step in range(steps):
        report_progress("Placing the nodes", step / steps)
        if points[:: 1 + len(points) // 1000].std() < _MAX_STD or exaggeration > _FIRST_EXAGGERATION / 3:
            exaggeration = max(exaggeration * cooling, _LAST_EXAGGERATION)
        force = _compute_repulsion(points) / np.float32(exaggeration)
        map_on_threads(lambda block: _update_velocity(*rows, points, force, velocity, *block), blocks)  # noqa: B023
        points += velocity
    return expand_dense_regions(points, np.diff(lengths.indptr).astype(float), random)


def _compute_repulsion(points: Points) -> Points:
    """n Σⱼ qᵢⱼ² (pᵢ − pⱼ) / Z for every i, where qᵢⱼ = 1 / (1 + |pᵢ − pⱼ|²) and Z is the sum of all qᵢⱼ."""
    count = len(points)
    mesh = Mesh(points, _MESH_SPACING, max_side=max(64, 1.3 * count**0.5))
    force, similarity = _transform_kernels(mesh.side, mesh.spacing)
    density = mesh.transform_grid(mesh.accumulate_mass(np.ones(count, np.float32)))
    total = float((similarity * (density.real**2 + density.imag**2)).sum()) / density.size  # by Parseval
    return mesh.sample_field(density * force) * np.float32(count / max(total - count, count))


@lru_cache(2)
def _transform_kernels(side: int, spacing: float) -> tuple[Grid, Grid]:
    offset = compute_offsets(side, spacing)
    similarity = 1 / (1 + offset.real**2 + offset.imag**2)
    return fft.fft2(offset * similarity**2), fft.fft2(similarity).real


@kernel
def _update_velocity(
    indptr: Ints,
    indices: Ints,
    affinity: Floats,
    points: Points,
    force: Points,
    velocity: Points,
    start: int,
    stop: int,
) -> None:
    """Add each node's force, divided by the stiffness Σⱼ Pᵢⱼ qᵢⱼ of its edges, to `velocity`."""
    one = np.float32(1)
    for node in range(start, stop):
        point, x, y, stiffness = points[node], force[node].real, force[node].imag, np.float32(1e-12)
        for entry in range(indptr[node], indptr[node + 1]):
            offset = points[indices[entry]] - point
            tension = affinity[entry] / (one + offset.real * offset.real + offset.imag * offset.imag)
            x += tension * offset.real
            y += tension * offset.imag
            stiffness += tension
        move = _MOMENTUM * velocity[node] + complex(x, y) * (_RATE / stiffness)
        velocity[node] = move * min(1.0, _MAX_MOVE / np.sqrt(move.real**2 + move.imag**2 + 1e-30))
