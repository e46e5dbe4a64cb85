"""Branch and bound for min over A of cut(A) / m(A), subject to m(A) ≤ h, where h is half of all the mass.

The mass m counts nodes for the ratio and degrees for the conductance. With α the best score so far, a
better A has cut(A) − α·m(A) < 0 (Dinkelbach, 1967). Relaxing m(A) ≤ h with the Lagrange multiplier
α − β ≥ 0 bounds that difference from below by

    L(β) = min over A of cut(A) − β·m(A) − (α − β)·h.

A branch fixes some nodes inside A and some outside. L(β) is then a minimum cut, in a network where each
free node i demands |β|·m(i): from the nodes outside if β > 0, or else from those inside. A branch is
pruned once L(β) ≥ 0 for some β. The code calls β the multiplier.
"""

import time
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..compute.parallel import may_interpret
from ..compute.progress import report_progress
from ..edges import Edges
from ..graph import Bools, Floats
from ..partitioning.flow_improvement import build_source_network
from ..partitioning.kernels.dinic import augment_flow
from ..partitioning.kernels.residual import FLOW_RTOL

SCORE_RTOL = 1e-9  # scores within this relative difference count as equal
_SUM_RTOL = 1e-12  # relative error of a sum of masses or weights
_MAX_MULTIPLIER_COUNT = 30  # per branch
_MAX_BRANCH_BYTES = 10**8  # open branches times nodes, which bounds the memory
_ARCS_PER_TIME_CHECK = 5 * 10**6  # scanned between two deadline checks
_MAX_INTERPRETED_ARCS = 10_000  # summed over the flows, which take about 0.2 s as Python


class _Side(NamedTuple):
    nodes: Bools
    cut: float
    mass: float


class _Branch(NamedTuple):
    inside: Bools
    outside: Bools
    candidate: _Side  # satisfies this branch's constraints, and had a low cost in its parent


class BranchAndBound:
    """Improves `best`, one side of a cut of a connected graph, until `time.monotonic()` is `deadline`."""

    def __init__(self, adjacency: sparse.csr_array, masses: Floats, initial: Bools, deadline: float) -> None:
        self._adjacency, self._masses, self.deadline = adjacency, masses, deadline
        self._edges, self._degrees = Edges.from_matrix(adjacency, directed=False), adjacency.sum(axis=1)
        self.half_mass = masses.sum() / 2 * (1 + _SUM_RTOL)
        if (masses == masses.round()).all():
            self.half_mass = np.floor(self.half_mass)
        # Random tie-breaking spreads the fixed nodes over a mesh, which prunes branches sooner.
        self._jitter = np.random.default_rng(0).uniform(1, 1.01, len(masses))

        self._network = build_source_network(self._edges, np.zeros(len(masses)))
        self._capacities, self._flow_count = self._network.residual.copy(), 0

        self.best, self.score = initial, np.inf
        self._score_side(initial)

    def run_search(self) -> bool:
        """True if every branch was pruned, which proves that `best` is optimal."""
        empty = np.zeros(len(self._masses), dtype=bool)
        heavier = self.best if self._masses @ self.best > self.half_mass else ~self.best
        # The best subset of the lighter side takes only a few flows to find, even in a large graph.
        branches = [_Branch(empty, outside, self._score_side(empty)) for outside in (empty, heavier)]
        report_progress("Searching for a better cut")
        with suppress(TimeoutError):
            while 0 < len(branches) * len(empty) < _MAX_BRANCH_BYTES:
                self._check_deadline()
                branches[-1:] = self._split_branch(branches[-1])
        return not branches

    def _check_deadline(self) -> None:
        if time.monotonic() >= self.deadline:
            raise TimeoutError

    def _score_side(self, nodes: Bools) -> _Side:
        """The cut and the mass of `nodes`, which becomes `best` if it lowers `score`."""
        cut = float(self._edges.weight[nodes[self._edges.source] != nodes[self._edges.target]].sum())
        mass = float(self._masses[nodes].sum())
        lighter = min(mass, float(self._masses[~nodes].sum()))
        if lighter and cut / lighter < self.score * (1 - _SUM_RTOL):
            self.best, self.score = nodes, cut / lighter
        return _Side(nodes, cut, mass)

    def _split_branch(self, branch: _Branch) -> list[_Branch]:
        """Two child branches, or none if `branch` contains no better cut.

        L is concave, and each side A gives a line above it. As in Kelley's cutting planes, the next β is
        where the lines of a light side (m ≤ h) and a heavy one cross: β = Δcut / Δm.
        """
        inside, outside, candidate = branch
        if self._masses[inside].sum() > self.half_mass:
            return []
        if candidate.mass <= self.half_mass:
            light, heavy = candidate, self._score_side(~outside)
        else:
            light, heavy = self._score_side(inside), candidate
        for _ in range(_MAX_MULTIPLIER_COUNT):
            multiplier = self.score
            if heavy.mass > self.half_mass:
                multiplier = min((heavy.cut - light.cut) / (heavy.mass - light.mass), multiplier)
                bound = min(side.cut + multiplier * (self.half_mass - side.mass) for side in (light, heavy))
                if bound < self.score * self.half_mass * (1 - SCORE_RTOL):
                    break  # no multiplier can prune this branch
            minimizer = self._minimize_lagrangian(inside, outside, multiplier)
            if minimizer is None:
                return []
            candidate = self._score_side(minimizer)
            if candidate[1:] in (light[1:], heavy[1:]):
                break
            light, heavy = (candidate, heavy) if candidate.mass <= self.half_mass else (light, candidate)

        free = ~inside & ~outside
        if not free.any():
            return []
        # Fix the node with the most edge weight to free nodes, among those on which the two sides differ.
        priority = (self._adjacency @ free + 0.01 * self._degrees) * self._jitter
        node = int(np.where(free, priority * (1e-3 + (heavy.nodes & ~light.nodes)), -1).argmax())
        fixed = np.arange(len(free)) == node
        with_node = heavy if heavy.nodes[node] else self._score_side(inside | fixed)
        without_node = self._score_side(inside) if light.nodes[node] else light
        return [_Branch(inside | fixed, outside, with_node), _Branch(inside, outside | fixed, without_node)]

    def _minimize_lagrangian(self, inside: Bools, outside: Bools, multiplier: float) -> Bools | None:
        """The side A that attains L(β), or None if the flow shows that L(β) ≥ 0."""
        network, free = self._network, ~inside & ~outside
        if self._flow_count == _MAX_INTERPRETED_ARCS // len(network.indices):
            start = time.monotonic()
            with may_interpret.set(False):  # a call with 0 phases only loads or compiles the machine code
                augment_flow(network, len(free), np.inf, 0.0, 0)
            self.deadline += time.monotonic() - start
        self._flow_count += 1
        # The free nodes are the sinks: a flow with few sources is much faster than one with many.
        sources, sinks = (outside, inside) if multiplier > 0 else (inside, outside)
        network.residual[:], network.sink_flow[:] = self._capacities, 0
        network.residual[network.indptr[-2] :] = 2 * self._degrees * sources
        network.sink_residual[:-1] = 2 * self._degrees * sinks + abs(multiplier) * self._masses * free
        max_phases = 1 + _ARCS_PER_TIME_CHECK // len(network.indices)
        while not (count := augment_flow(network, len(free), np.inf, 0.0, max_phases)[1]):
            self._check_deadline()

        # L(β) = `sent` − `required`, arranged so that no term is negative and none cancels.
        sent, unsent = network.sink_flow.sum(), 0.0
        if multiplier > 0:
            sent, unsent = network.sink_flow[:-1][inside].sum(), network.sink_residual[:-1][free].sum()
        mass = self._masses[inside].sum()
        required = self.score * mass + (self.score - multiplier) * (self.half_mass - mass) + unsent
        if sent * (1 - FLOW_RTOL) >= required - SCORE_RTOL * min(required, self.score * self.half_mass):
            return None
        reached = sources.copy()
        reached[network.reached[1:count]] = True
        return ~reached if multiplier > 0 else reached
