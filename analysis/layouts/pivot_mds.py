"""Pivot MDS: an initial layout of a connected graph from a few breadth-first searches."""

import numpy as np
from scipy import sparse

from ..compute.hop_counts import count_hops
from .geometry import Points, sample_disk

_PIVOT_COUNT = 12
_MAX_SAMPLE_NODES = 20_000


def draw_pivot_mds(adjacency: sparse.csr_array, random: np.random.Generator) -> Points:
    """Classical scaling of the distances to a few pivots (Brandes and Pich, 2006), with unit variance."""
    count = adjacency.shape[0]
    hops = count_hops(adjacency, random.choice(count, _PIVOT_COUNT, replace=False)).astype(np.float32)
    gram = hops**2
    gram -= gram.mean(1, keepdims=True)
    gram -= gram.mean(0)
    sample = gram[:, :: 1 + count // _MAX_SAMPLE_NODES].astype(float)
    y, x = np.linalg.eigh(sample @ sample.T).eigenvectors[:, -2:].T.astype(np.float32) @ gram
    points = (x + 1j * y).astype(complex)
    # Hop counts are integers, so without jitter many nodes would coincide.
    return points / (points.std() or 1) + sample_disk(count, random) / max(float(hops.mean()), 1)
