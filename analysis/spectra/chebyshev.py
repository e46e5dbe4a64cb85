"""Chebyshev filtering, which damps all but the lowest eigenvectors (Zhou and Saad, 2007).

For a Ritz pair (θ, x) of M with residual r = Mx − θx, m steps give x + eₘ = p(M)x / p(θ), where p is the
Chebyshev polynomial of degree m on the unwanted interval [a, b] = [`cutoff`, `upper`]:

    eⱼ₊₁ = ωⱼ (eⱼ − γ B⁻¹((M − θ)eⱼ + r)) + (1 − ωⱼ) eⱼ₋₁,    e₀ = 0
    cosh ρ = 1 + 2(a − θ)/(b − a),    γ = 2 / ((b − a) cosh ρ)
    ω₀ = 1,    ωⱼ = 2 cosh ρ · cosh jρ / cosh (j + 1)ρ

Only the correction e is iterated, for which float32 is precise enough. The diagonal mass matrix B
is I unless there are hubs, which would raise b and with it the number of steps, which grows as √b.
Eigenvectors stay fixed points for any B, since r = 0 gives e = 0.
"""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from ..compute.csr import CSR
from ..compute.jit import kernel
from ..compute.parallel import map_on_threads
from ..compute.progress import report_progress
from ..compute.simd import LANES, allocate_vectors, load, multiply_add, store
from ..graph import Floats
from .matrices import Operator
from .recurrence import Singles, run_recurrence

_Rows = tuple[CSR, Singles, Singles]
_MAX_EXTRA_MASS = 0.2  # bounds the mean of Bᵢᵢ − 1
_MIN_HUB_RATIO = 3  # B is used only if it lowers the largest diagonal entry by this factor
_WORK_PER_REPORT = 30_000_000  # steps × matrix entries; a time limit can only act at a progress report
_FIRST_PASS_WORK = 250  # matrix entries per node
_FIRST_PASS_LOG_GROWTH = 9  # mρ of the first pass
# The log of a locked vector's allowed growth between deflations; lower with B ≠ I, which distorts it.
_MAX_LOG_REGROWTH, _MAX_HUB_LOG_REGROWTH = 7.0, 3.0


class _Panel:
    """One thread's sixteen columns of eⱼ, eⱼ₋₁ and r/b."""

    def __init__(self, coefficients: Singles, count: int) -> None:
        self.coefficients = coefficients
        self.current, self.previous, self.residual = (
            allocate_vectors(count, dtype=np.float32) for _ in range(3)
        )


class ChebyshevFilter:
    """The recurrence for one operator, whose rows are stored divided by b."""

    def __init__(self, operator: Operator) -> None:
        diagonal, off_diagonal = operator.diagonal, operator.off_diagonal
        self.operator, self.progress = operator, 0.0
        self.mass = _compute_masses(diagonal)
        self.upper = _compute_upper_bound(diagonal, off_diagonal, self.mass)
        self.max_regrowth = _MAX_HUB_LOG_REGROWTH if self.mass.max() > 1 else _MAX_LOG_REGROWTH
        self.rows = (
            CSR.from_scipy(off_diagonal, (off_diagonal.data / -self.upper).astype(np.float32)),
            (diagonal / self.upper).astype(np.float32),
            (1 / self.mass).astype(np.float32),
        )

    def compute_rate(self, value: Any, cutoff: float) -> Any:
        """ρ: each step amplifies the eigenvector of `value` by e^ρ relative to those above `cutoff`."""
        return np.arccosh(1 + 2 * np.maximum(cutoff - value, 0) / (self.upper - cutoff))

    def smooth_noise(self, noise: Singles) -> Singles:
        """The first pass, before any eigenvalue is known. Sparser matrices get more steps."""
        operator = self.operator
        steps = int(max(_FIRST_PASS_WORK / (2 + operator.adjacency.nnz / len(operator)), 10))
        span = self.upper - operator.lower_bound
        cutoff = operator.lower_bound + span * np.tanh(_FIRST_PASS_LOG_GROWTH / 2 / steps) ** 2
        coefficients = self._build_coefficients(np.full(LANES, operator.lower_bound), cutoff, steps)
        panels = []
        for part in np.hsplit(noise, noise.shape[1] // LANES):
            panels.append(_Panel(coefficients, len(noise)))
            panels[-1].current[:] = part
        return self._run_recurrence(panels, operator.null, steps)

    def compute_corrections(
        self, values: Floats, residuals: Floats, cutoff: float, steps: int, locked: Floats, lowest: float
    ) -> Singles:
        """The correction e of each vector after `steps` steps, given its Ritz value and its residual.

        The `locked` eigenvectors, with eigenvalues from `lowest` up, are projected out as they grow.
        """
        panels = []
        for i in range(0, len(values), LANES):
            coefficients = self._build_coefficients(values[i : i + LANES], cutoff, steps)
            panels.append(_Panel(coefficients, len(residuals)))
            np.multiply(residuals[:, i : i + LANES], 1 / self.upper, out=panels[-1].residual)
        period = max(int(self.max_regrowth / self.compute_rate(lowest, cutoff)), 1) if locked.size else steps
        return self._run_recurrence(panels, locked, period)

    def _run_recurrence(self, panels: list[_Panel], locked: Floats, period: int) -> Singles:
        """Every `period` steps, e ← e − B⁻¹V(VᵀB⁻¹V)⁻¹Vᵀe, for the locked vectors V."""
        dual = locked / self.mass[:, None]
        dual = dual @ np.linalg.inv(locked.T @ dual)
        singles = np.ascontiguousarray(locked, np.float32), dual.astype(np.float32)
        steps, stride = len(panels[0].coefficients), 1 + _WORK_PER_REPORT // self.rows[0].nnz
        for first, last in pairwise([*range(0, steps, stride), steps]):
            report_progress("Finding eigenvectors", self.progress)
            map_on_threads(partial(_advance_panel, self.rows, singles, period, range(first, last)), panels)
        return np.hstack([panel.current for panel in panels])

    def _build_coefficients(self, values: Floats, cutoff: float, steps: int) -> Singles:
        """Four rows per step: −θ/b, −ωⱼγb, ωⱼ and 1 − ωⱼ."""
        rate = self.compute_rate(values, cutoff)
        decay = np.exp(-2 * rate * np.arange(steps + 1)[:, None])
        omega = (1 + decay[1]) * (1 + decay[:-1]) / (1 + decay[1:])
        omega[0] = 1
        step_size = -2 * omega * self.upper / ((self.upper - cutoff) * np.cosh(rate))
        shift = np.broadcast_to(-values / self.upper, step_size.shape)
        return np.stack([shift, step_size, omega, 1 - omega], axis=1).astype(np.float32)


def _compute_masses(diagonal: Floats) -> Floats:
    """Bᵢᵢ = max(1, Mᵢᵢ/c), with the minimum c for which mean(B) ≤ 1 + `_MAX_EXTRA_MASS`."""
    ranked = np.sort(diagonal)[::-1]
    cap = max((np.cumsum(ranked) / (np.arange(len(ranked)) + 1 + _MAX_EXTRA_MASS * len(ranked))).max(), 0)
    if ranked[0] <= _MIN_HUB_RATIO * cap:
        return np.ones(len(diagonal))
    return np.maximum(diagonal / cap, 1)


def _compute_upper_bound(diagonal: Floats, off_diagonal: sparse.csr_array, mass: Floats) -> float:
    """Collatz and Wielandt: b ≤ maxᵢ (B⁻¹|M|v)ᵢ / vᵢ for any v > 0. A few power steps tighten it."""
    probe = np.ones(len(diagonal))
    bound = np.inf
    for _ in range(6):
        image = (diagonal * probe + off_diagonal @ probe) / mass
        bound = min(bound, float((image / probe).max()))
        probe = image / bound + 0.1 * probe
    return 1.01 * bound


def _advance_panel(
    rows: _Rows, deflation: tuple[Singles, Singles], period: int, steps: range, panel: _Panel
) -> None:
    for first, last in pairwise(
        [steps.start, *(step for step in steps[1:] if not step % period), steps.stop]
    ):
        if first and not first % period:
            for correction in (panel.current, panel.previous):
                _deflate_panel(correction, *deflation, np.zeros((deflation[0].shape[1], LANES), np.float32))
        coefficients = panel.coefficients[first:last].reshape(-1, LANES)
        panel.current, panel.previous = run_recurrence(
            *rows, coefficients, panel.residual, panel.current, panel.previous
        )


@kernel
def _deflate_panel(panel: Singles, locked: Singles, dual: Singles, overlap: Singles) -> None:
    """panel -= dual @ (locked.T @ panel), without BLAS, whose threads would oversubscribe the cores."""
    for node in range(len(panel)):
        row = load(panel, node)
        for column in range(len(overlap)):
            store(overlap, column, multiply_add(-locked[node, column], row, load(overlap, column)))
    for node in range(len(panel)):
        row = load(panel, node)
        for column in range(len(overlap)):
            row = multiply_add(dual[node, column], load(overlap, column), row)
        store(panel, node, row)
