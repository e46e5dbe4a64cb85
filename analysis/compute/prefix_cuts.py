"""The cut weight of every prefix of a node order."""

import math

import numpy as np
from scipy import sparse

from .arrays import Floats, Ints


def compute_prefix_cuts(adjacency: sparse.csr_array, order: Ints) -> Floats:
    """The weight that leaves the first 1, 2, … nodes of `order`, in time linear in their edges.

    A plain cumulative sum would round a small weight away after a large one. The weights are therefore
    split into bands of binary digits, each narrow enough for its cumulative sum to be exact.
    """
    rows, reverse_rank = adjacency[order], np.zeros(adjacency.shape[0], dtype=np.int32)
    reverse_rank[order] = np.arange(len(order), 0, -1)
    # An edge is cut from its earlier endpoint's rank to its later one's, which is len(order) if unlisted.
    starts = np.repeat(np.arange(len(order), dtype=np.int32), np.diff(rows.indptr))
    stops = len(order) - reverse_rank.take(rows.indices)
    forward = np.flatnonzero(starts < stops)
    starts, stops, remainder = starts[forward], stops[forward], rows.data[forward]
    digit_count = 52 - len(remainder).bit_length()
    cuts = np.zeros(len(order) + 1)
    while remainder.any():
        unit = max(math.ldexp(1, math.frexp(remainder.max())[1] - digit_count), math.ulp(0))
        band = np.floor(remainder / unit) * unit
        cuts += np.cumsum(np.bincount(starts, band, len(cuts)) - np.bincount(stops, band, len(cuts)))
        remainder = remainder - band
    return cuts[:-1]
