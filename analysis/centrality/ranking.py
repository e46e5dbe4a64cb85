"""Orders nodes by score. Scores that differ only by rounding tie, and a missing score (NaN) comes last."""

import numpy as np
import pandas as pd

from ..graph import Floats, Ints

_TIE_RTOL = 1e-10


def find_top_indices(values: Floats, count: int) -> Ints:
    """The indices of the `count` highest values, with ties in file order."""
    candidates = np.arange(len(values))
    if count < np.count_nonzero(~np.isnan(values)):
        cutoff = -np.partition(-values, count)[count]
        candidates = np.flatnonzero(values >= cutoff - _TIE_RTOL * abs(cutoff))
    return candidates[np.argsort(compute_ranks(values[candidates]), kind="stable")[:count]]


def find_maxima(values: Floats) -> Ints:
    highest = np.fmax.reduce(values, initial=-np.inf)
    return np.flatnonzero(values >= highest - _TIE_RTOL * abs(highest))


def compute_ranks(values: Floats) -> Floats:
    """1 for the highest. Ties share the best of their ranks: 1, 2, 2, 4."""
    order = np.argsort(-values)
    ordered = values[order]
    tied = np.append(False, ordered[1:] >= ordered[:-1] - _TIE_RTOL * np.abs(ordered[:-1]))[: len(values)]
    ranks = np.full(len(values), np.nan)
    ranks[order] = np.maximum.accumulate(np.where(tied, 0, np.arange(1, len(values) + 1)))
    return np.where(np.isnan(values), np.nan, ranks)


def correlate_ranks(first: Floats, second: Floats) -> float | None:
    """Spearman's ρ over the nodes that have both scores, or None if either side is constant."""
    mask = ~np.isnan(first + second)
    x, y = (pd.Series(compute_ranks(values[mask])).rank().to_numpy() for values in (first, second))
    return float(np.corrcoef(x, y)[0, 1]) if mask.any() and np.ptp(x) and np.ptp(y) else None
