"""Estimates from a sample of sources: when one is needed, and its margin of error."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..compute.arrays import Index
from ..compute.simd import LANES
from ..graph import Floats, Graph, Ints
from ..memo import memoize_on_graph
from ..notes import make_warning
from ..text.wording import format_count, format_number
from .kernels.path_graph import split_mixed_edges
from .kernels.searches import DISTANCES, Search, count_scans, estimate_seconds, get_batch_size, needs_dijkstra
from .kernels.source_sums import Sums, build_search_input, choose_fold_count, sort_by_locality
from .scores import Scores

_MAX_EXACT_SECONDS, _MAX_ESTIMATE_SECONDS = 6, 2.5  # a margin below the target of 10 s
_CORE_COUNT = 2  # fixed, so that a link gives the same numbers on every machine
_SAMPLE_SIZES = (4096, 2048, 1024, 512, 256, 128, 64, 32, 16, 8, 4)
_MIN_UNWEIGHTED_SAMPLES = 16  # fewer saves little time, as one BFS handles a whole batch
_MAX_TRIAL_SECONDS = 0.6
_TRIAL_SOURCES = LANES // 2


@memoize_on_graph
def choose_sample_size(graph: Graph, search: Search, /) -> int | None:
    """None if the exact search fits `_MAX_EXACT_SECONDS`. Uses the cost model, never a timer."""
    graph = split_mixed_edges(graph)
    graph.build_with_kernels()
    sizes, batch_size = np.bincount(graph.components), get_batch_size(graph, search)

    def is_in_budget(scans: float | None) -> bool:
        seconds = sizes @ estimate_seconds(graph, search, 0, scans) / batch_size / _CORE_COUNT
        return bool(seconds <= _MAX_EXACT_SECONDS)

    if is_in_budget(LANES) or (is_in_budget(1) and is_in_budget(_count_nearby_scans(graph, int(sizes[0])))):
        return None
    members = np.flatnonzero(graph.components == 0).astype(Index)
    scans = _count_mean_scans(graph, [np.random.default_rng(0).permutation(members)[:_TRIAL_SOURCES]])
    for samples in _SAMPLE_SIZES:
        fold_count = choose_fold_count(samples)
        fold_size = samples // fold_count
        source_count = min(fold_size, batch_size)
        batch_scans = scans and max(scans * source_count / _TRIAL_SOURCES, 1)
        per_batch = estimate_seconds(graph, search, source_count, batch_scans)
        seconds = fold_count * math.ceil(fold_size / batch_size) * per_batch.sum() / _CORE_COUNT
        if seconds <= _MAX_ESTIMATE_SECONDS or (samples == _MIN_UNWEIGHTED_SAMPLES and not graph.weighted):
            break
    return samples if samples < sizes[0] else None


def _count_nearby_scans(graph: Graph, size: int) -> float | None:
    """The mean over three batches of nearby sources from the largest component, which has `size` nodes."""
    order, starts = sort_by_locality(graph, LANES), np.linspace(0, size // LANES, 5, dtype=int)[1:-1] * LANES
    return _count_mean_scans(graph, [order[start : start + LANES] for start in starts])


def _count_mean_scans(graph: Graph, batches: list[Ints]) -> float | None:
    """Dijkstra scans per arc, which depend on the weights. None for BFS, or if the trial is too slow."""
    if (
        not needs_dijkstra(graph)
        or estimate_seconds(graph, DISTANCES, _TRIAL_SOURCES)[0] > _MAX_TRIAL_SECONDS
    ):
        return None
    matrix = build_search_input(graph, DISTANCES, False).matrix
    return float(np.mean([count_scans(matrix, sources) for sources in batches]))


def build_path_scores(
    graph: Graph,
    sums: Sums,
    score: Callable[[Floats], Floats],
    samples: int | None,
    call: str,
    formula: str,
    notes: Sequence[str] = (),
    kind: str = "node",
) -> Scores:
    """`score` turns rows of sums into values. An estimate gets its margin of error."""
    if samples is None or sums.folds is None:
        return Scores(score(sums.totals), call, tuple(notes), formula=formula)
    error = 2 * float(sums.folds.compute_standard_errors(score).max())
    scope = " in each component" if graph.component_count > 1 else ""
    estimate = (
        f"This is an estimate from {format_count(samples, 'random source')}{scope}. Its margin of error is "
        f"±{format_number(error)}: two standard errors, at the {kind} where they are widest."
    )
    return Scores(score(sums.totals), call, (make_warning(estimate), *notes), error, formula=formula)
