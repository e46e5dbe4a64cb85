"""k-means. scikit-learn's takes seconds to import, and its OpenMP threads are not safe in a web server."""

import numpy as np

from ...compute.jit import kernel
from ...compute.parallel import may_interpret
from ...graph import Floats, Ints

_INIT_COUNT = 10
_MAX_ITERATIONS = 100
_SAMPLE_SIZE = 10_000
_FAST_SAMPLE_SIZE, _FAST_INIT_COUNT, _FAST_MAX_ITERATIONS = 600, 5, 5
_MAX_HARTIGAN_ENTRIES = 30_000  # points × dimensions × k, up to which single moves are tried
_MAX_INTERPRETED_ENTRIES = 100_000  # of the same product, above which the runs take seconds as Python


def run_kmeans(points: Floats, k: int, seed: int, fast: bool = False) -> Ints:
    """Exactly k clusters: the lowest inertia of 10 greedy k-means++ runs (Arthur and Vassilvitskii, 2007).

    With many points the runs use a sample, and the best centers are then refined on all points.
    `fast` uses a smaller sample, and fewer runs and iterations, for labels that will be refined.
    """
    rng = np.random.default_rng(seed)
    points = np.ascontiguousarray(points / (np.abs(points).max() or 1))
    sample, sample_size = points, max(_FAST_SAMPLE_SIZE if fast else _SAMPLE_SIZE, 50 * k)
    if len(points) > sample_size:
        sample = points[rng.choice(len(points), sample_size, replace=False)]
    columns = np.ascontiguousarray(sample.T)
    runs = []
    with may_interpret.set(may_interpret.get() and points.size * k <= _MAX_INTERPRETED_ENTRIES):
        for draws in rng.random((_FAST_INIT_COUNT if fast else _INIT_COUNT, k, 2 + int(np.log(k)))):
            centers = sample[_init_centers(columns, draws)]
            runs.append((*_run_lloyd(sample, centers, _MAX_ITERATIONS), centers))
    labels, _, centers = min(runs, key=lambda run: run[1])
    if sample is not points:
        labels, _ = _run_lloyd(points, centers, _FAST_MAX_ITERATIONS if fast else _MAX_ITERATIONS)
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):  # fewer than k distinct points
        labels[np.flatnonzero(labels == np.bincount(labels).argmax())[-1]] = empty
    return _run_hartigan(points, labels, k) if points.size * k <= _MAX_HARTIGAN_ENTRIES else labels


def _run_hartigan(points: Floats, labels: Ints, k: int) -> Ints:
    """Move single points while that lowers the inertia, allowing for the centers' shift (Hartigan, 1975)."""
    rows = np.arange(len(points))
    for _ in range(_MAX_ITERATIONS):
        members = labels[:, None] == np.arange(k)
        sizes = members.sum(axis=0)
        squares = ((points[:, None] - members.T @ points / sizes[:, None]) ** 2).sum(axis=2)
        removal_gains = (squares * sizes / np.maximum(sizes - 1, 1))[rows, labels]
        gains = np.where(members, 0, removal_gains[:, None] - squares * sizes / (sizes + 1))
        point, cluster = np.unravel_index(gains.argmax(), gains.shape)
        if gains[point, cluster] <= 1e-9 * removal_gains[point] + 1e-28:
            break
        labels[point] = cluster
    return labels


@kernel
def _init_centers(columns: Floats, draws: Floats) -> Ints:
    """Greedy k-means++ on `columns` (d, n). `draws` (k, candidates) is uniform. Return k point indices."""
    n = columns.shape[1]
    seeds = np.zeros(len(draws), np.int64)
    nearest, trial, best = np.ones(n), np.empty(n), np.empty(n)
    total = float(n)
    for step in range(len(draws)):
        min_potential = np.inf
        for attempt in range(draws.shape[1] if step else 1):
            candidate, remaining = 0, draws[step, attempt] * total - nearest[0]
            while remaining > 0 and candidate < n - 1:
                candidate += 1
                remaining -= nearest[candidate]
            for i in range(n):
                trial[i] = 0
            for axis in range(len(columns)):
                origin = columns[axis, candidate]
                for i in range(n):
                    offset = columns[axis, i] - origin
                    trial[i] += offset * offset
            potential = 0.0
            for i in range(n):
                if step:
                    trial[i] = min(trial[i], nearest[i])
                potential += trial[i]
            if potential < min_potential:
                min_potential, seeds[step] = potential, candidate
                best, trial = trial, best
        nearest, best, total = best, nearest, min_potential
    return seeds


@kernel
def _run_lloyd(points: Floats, centers: Floats, max_iterations: int) -> tuple[Ints, float]:
    """Fit `centers` (k, d) to `points` (n, d) in place; return the labels and the inertia.

    A point's distances are recomputed only when the centers' shifts exceed its margin (Hamerly, 2010).
    """
    n, (k, d) = len(points), centers.shape
    labels, margins = np.zeros(n, np.int64), np.zeros(n)
    sums, sizes, shifts, distances = np.zeros((k, d)), np.zeros(k), np.zeros(k), np.zeros(k)
    transposed = np.zeros((d, k))
    max_shift = 0.0
    for step in range(max_iterations):
        for center in range(k):
            for axis in range(d):
                transposed[axis, center] = centers[center, axis]
        for i in range(n):
            old = labels[i]
            margins[i] -= shifts[old] + max_shift
            if margins[i] > 0:
                continue
            for center in range(k):
                distances[center] = 0
            for axis in range(d):
                position = points[i, axis]
                for center in range(k):
                    offset = position - transposed[axis, center]
                    distances[center] += offset * offset
            new, first, second = 0, np.inf, np.inf
            for center in range(k):
                second = min(second, max(first, distances[center]))
                if distances[center] < first:
                    new, first = center, distances[center]
            labels[i], margins[i] = new, np.sqrt(second) - np.sqrt(first)
            if new != old or not step:
                was_assigned = 1.0 if step else 0.0
                sizes[new] += 1
                sizes[old] -= was_assigned
                for axis in range(d):
                    sums[new, axis] += points[i, axis]
                    sums[old, axis] -= was_assigned * points[i, axis]
        max_shift = 0.0
        for center in range(k):
            shift = 0.0
            for axis in range(d if sizes[center] else 0):
                centers[center, axis] = sums[center, axis] / sizes[center]
                shift += np.square(centers[center, axis] - transposed[axis, center])
            shifts[center] = np.sqrt(shift)
            max_shift = max(max_shift, shifts[center])
        if not max_shift:
            break
    error = 0.0
    for i in range(n):
        for axis in range(d):
            error += np.square(points[i, axis] - centers[labels[i], axis])
    return labels, error
