"""The cut of globally minimum ratio or conductance."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from ..compute.parallel import may_interpret
from ..compute.progress import report_progress, report_progress_to
from ..errors import EigencutError
from ..graph import Bools, Floats, Graph
from ..graph_notes import make_component_notes, make_direction_notes
from ..loading.generators import generate
from ..notes import make_warning
from .branch_and_bound import SCORE_RTOL, BranchAndBound
from .profile import ProfileSearch
from .scoring import Partition, extract_largest_component, require_cuttable, score_split
from .sweeps import sweep

_MAX_ENUMERATED_NODES = 20
_MAX_UNTIMED_EDGES = 3000  # up to this size the profile is fast, and runs before the timer starts
_MAX_STEP_SECONDS_PER_EDGE = 6e-7  # of a step that cannot be interrupted
_MIN_RELATIVE_EIGENVALUE = 1e-3  # λ₂ over the matrix norm; a smaller λ₂ is too inaccurate for a proof


def find_exact_cut(graph: Graph, objective: str, time_limit: float) -> Partition:
    """The cut that minimizes `objective` on the largest component. NP-hard.

    Enumerates all cuts up to 20 nodes. Above that, a branch and bound starts from the profile's best cut,
    and runs until it proves optimality or `time_limit` seconds have passed.
    """
    require_cuttable(graph)
    notes = make_direction_notes(graph) + make_component_notes(graph)
    if (graph.components == 0).sum() <= _MAX_ENUMERATED_NODES:
        members, adjacency = extract_largest_component(graph)
        side, limit = _enumerate_cuts(adjacency, _compute_masses(adjacency, objective)), None
    else:
        members = np.flatnonzero(graph.components == 0)
        side, limit = _search_optimum(graph, objective, time_limit)
    if limit:
        notes.append(make_warning(f"The search reached its {limit} limit, so this cut is unproven."))
    return replace(score_split(graph, members, side, notes), proven=not limit)


@cache
def _compile_kernels() -> None:
    """Compile before the timer starts: on a new installation, compilation would exceed `time_limit`."""
    with may_interpret.set(False):
        _search_optimum(generate("grid", rows=5, columns=13), "ratio", np.inf)


def _compute_masses(adjacency: sparse.csr_array, objective: str) -> Floats:
    return np.ones(adjacency.shape[0]) if objective == "ratio" else adjacency.sum(axis=1)


@contextmanager
def _stop_at_deadline(deadline: float) -> Iterator[None]:
    """Exit the block at its first progress report after `deadline`."""
    outer_context = copy_context()

    def check_deadline(stage: str, fraction: float | None) -> None:
        if time.monotonic() >= deadline:
            raise TimeoutError
        outer_context.run(report_progress, stage, fraction)

    with suppress(TimeoutError), report_progress_to(check_deadline):
        yield


def _search_optimum(graph: Graph, objective: str, time_limit: float) -> tuple[Bools, str | None]:
    """The best side found and, if it is unproven, the limit that stopped the search: "time" or "memory"."""
    if is_timed := graph.edge_count > _MAX_UNTIMED_EDGES:
        _compile_kernels()
    deadline = time.monotonic() + time_limit
    profile, eigenvalue = ProfileSearch(graph), 0.0
    margin = min(_MAX_STEP_SECONDS_PER_EDGE * graph.edge_count, time_limit / 2)
    with _stop_at_deadline(deadline - margin) if is_timed else nullcontext(), suppress(EigencutError):
        profile.collect_cuts(seed=0)
        eigenvalue = sweep(graph, "laplacian" if objective == "ratio" else "normalized").value
    initial = np.isin(profile.members, profile.get_best_side(objective))
    if not is_timed:
        deadline = time.monotonic() + time_limit
    elif time.monotonic() >= deadline:
        return initial, "time"
    masses = _compute_masses(profile.adjacency, objective)
    search = BranchAndBound(profile.adjacency, masses, initial, deadline)
    if _is_at_spectral_bound(search, eigenvalue, profile.adjacency, masses) or search.run_search():
        return search.best, None
    return search.best, "time" if time.monotonic() >= search.deadline else "memory"


def _is_at_spectral_bound(
    search: BranchAndBound, eigenvalue: float, adjacency: sparse.csr_array, masses: Floats
) -> bool:
    """Every cut scores at least λ₂·(1 − m(A)/m(V)). The bound is tight for complete graphs and hypercubes."""
    is_accurate = eigenvalue > _MIN_RELATIVE_EIGENVALUE * (adjacency.sum(axis=1) / masses).max()
    bound = eigenvalue * (1 - search.half_mass / masses.sum())
    return bool(is_accurate and search.score * (1 - SCORE_RTOL) <= bound)


def _compute_subset_sums(values: Floats) -> Floats:
    """Entry i sums the `values` selected by the bits of i. The reversed array sums the complements."""
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums, sums + value])
    return sums


def _enumerate_cuts(adjacency: sparse.csr_array, masses: Floats) -> Bools:
    """One side of the best cut. No step subtracts, so it is accurate over any range of weights."""
    cuts = np.zeros(1)
    for node, row in enumerate(adjacency.toarray()):
        to_side = _compute_subset_sums(row[:node])
        cuts = np.concatenate([cuts + to_side, cuts + to_side[::-1]])
    sums = _compute_subset_sums(masses)[1:-1]
    best = 1 + (cuts[1:-1] / np.minimum(sums, sums[::-1])).argmin()
    return (best >> np.arange(len(masses))) & 1 == 1
