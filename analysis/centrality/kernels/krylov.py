"""Krylov methods on an `ArcList`: BiCGSTAB for linear systems, and Lanczos for the largest eigenvalue."""

import numpy as np
from scipy.linalg import lapack

from ...compute.jit import kernel
from ...graph import Floats, Ints
from .arc_list import ArcList, accumulate_product

_RELAXATION = 1.2  # ω, for symmetric matrices. Others can diverge with any ω but 1.
_MAX_STEPS, _MAX_RESTARTS = 60, 6  # of BiCGSTAB
_LANCZOS_RTOL = 1e-14  # the residual, relative to the eigenvalue
_STALLED_RTOL = 1e-11  # below this, stagnation is attributed to rounding
_DOT_BLOCK_SIZE = 4096
_MAX_BASIS_BYTES = 2**27  # Lanczos vectors beyond this are recomputed instead of stored


def solve_fixed_point(
    matrix: ArcList, factors: Floats, rhs: Floats, tolerance: float, floor: float = 0
) -> Floats | None:
    """The x with x = M·diag(factors)·x + rhs, or None if BiCGSTAB does not converge.

    Each entry's residual is at most `tolerance` · (x + `floor`), so that small entries are accurate too.
    """
    omega = _RELAXATION if matrix.symmetric else 1.0
    arcs = matrix.tails, matrix.heads, matrix.weights
    vector, converged = _refine_solution(*arcs, matrix.split, factors, rhs, omega, tolerance, floor)
    return vector if converged else None


@kernel
def _refine_solution(
    tails: Ints,
    heads: Ints,
    weights: Floats,
    split: int,
    factors: Floats,
    rhs: Floats,
    omega: float,
    tolerance: float,
    floor: float,
) -> tuple[Floats, bool]:
    """Restarts from the true residual, which is measured relative to the current solution.

    Each restart loosens the tolerance, since the rounding error of a high-degree row can exceed it.
    """
    lower = tails[:split], heads[:split], weights[:split]
    upper = tails[split:], heads[split:], weights[split:]
    vector, relaxed = rhs.copy(), omega * factors
    residual, scale = np.empty_like(rhs), np.empty_like(rhs)
    _solve_triangular(lower, factors, vector)
    _solve_triangular(upper, factors, vector)
    for restart in range(_MAX_RESTARTS + 1):
        for node in range(len(rhs)):
            residual[node], scale[node] = rhs[node] - vector[node], factors[node] * vector[node]
        accumulate_product(tails, heads, weights, scale, residual)
        converged, rtol = True, tolerance * 4.0 ** max(restart - 1, 0)
        for node in range(len(rhs)):
            magnitude = abs(vector[node]) + floor
            converged &= abs(residual[node]) <= rtol * magnitude < np.inf
            magnitude = max(magnitude, abs(residual[node]))
            scale[node] = 1 / magnitude if magnitude > 1e-300 else 0.0
        if converged or restart == _MAX_RESTARTS:
            break
        _run_bicgstab(lower, upper, relaxed, omega, residual, scale, tolerance / 4, vector)
    return vector, converged


Triangle = tuple[Ints, Ints, Floats]


@kernel
def _solve_triangular(triangle: Triangle, factors: Floats, vector: Floats) -> None:
    """vector ← (I − T·diag(factors))⁻¹ · vector."""
    tails, heads, weights = triangle
    if len(weights):
        for arc in range(len(tails)):
            vector[heads[arc]] += weights[arc] * factors[tails[arc]] * vector[tails[arc]]
    else:
        for arc in range(len(tails)):
            vector[heads[arc]] += factors[tails[arc]] * vector[tails[arc]]


@kernel
def _apply_ssor(
    lower: Triangle,
    upper: Triangle,
    factors: Floats,
    omega: float,
    vector: Floats,
    step: Floats,
    image: Floats,
) -> None:
    """SSOR at the cost of one product (Eisenstat, 1981). With the system I − L − U and this vector v:

    step = (I − ωU)⁻¹ v
    image = (I − ωL)⁻¹ ω(I − L − U) step = step + (I − ωL)⁻¹ (v − (2 − ω) step)
    """
    for node in range(len(vector)):
        step[node] = vector[node]
    _solve_triangular(upper, factors, step)
    for node in range(len(vector)):
        image[node] = vector[node] - (2 - omega) * step[node]
    _solve_triangular(lower, factors, image)
    for node in range(len(vector)):
        image[node] += step[node]


@kernel
def _run_bicgstab(
    lower: Triangle,
    upper: Triangle,
    factors: Floats,
    omega: float,
    r: Floats,
    scale: Floats,
    tolerance: float,
    x: Floats,
) -> None:
    """Adds to x the correction for its residual r (van der Vorst, 1992). Norms are those of r · scale."""
    r *= omega
    _solve_triangular(lower, factors, r)
    shadow, p = r * scale * scale, r.copy()
    v, t, step = np.empty_like(r), np.empty_like(r), np.empty_like(r)
    rho = np.dot(shadow, r)
    for _ in range(_MAX_STEPS):
        _apply_ssor(lower, upper, factors, omega, p, step, v)
        alpha = rho / np.dot(shadow, v)
        if not np.isfinite(alpha) or not _apply_step(alpha, step, v, x, r, scale, tolerance):
            return
        _apply_ssor(lower, upper, factors, omega, r, step, t)
        t_dot_r = t_dot_t = 0.0
        for node in range(len(r)):
            scaled = t[node] * scale[node]
            t_dot_r += scaled * (r[node] * scale[node])
            t_dot_t += scaled * scaled
        gamma = t_dot_r / t_dot_t
        if not np.isfinite(gamma) or not _apply_step(gamma, step, t, x, r, scale, tolerance):
            return
        previous_rho, rho = rho, np.dot(shadow, r)
        beta = rho / previous_rho * alpha / gamma
        for node in range(len(r)):
            p[node] = r[node] + beta * (p[node] - gamma * v[node])


@kernel
def _apply_step(
    step_size: float, step: Floats, image: Floats, x: Floats, r: Floats, scale: Floats, tolerance: float
) -> int:
    """Updates `x` and `r`. Returns the count of scaled residual entries above `tolerance`."""
    unconverged_count = 0
    for node in range(len(x)):
        x[node] += step_size * step[node]
        r[node] -= step_size * image[node]
        unconverged_count += abs(r[node] * scale[node]) > tolerance
    return unconverged_count


def run_lanczos(matrix: ArcList, max_steps: int, gram: bool = False) -> tuple[float, Floats] | None:
    """The largest eigenpair of a symmetric M, starting from all ones, or None after `max_steps`.

    M is `matrix` or, with `gram`, `matrix` times its transpose.

    β[j] q[j+1] = M q[j] − α[j] q[j] − β[j−1] q[j−1]. The q lose their orthogonality only once a Ritz pair has
    converged (Paige, 1976), so nothing is orthogonalized. The pair's residual is β · the last entry of the
    tridiagonal matrix's eigenvector.
    """
    arcs, size = (matrix.tails, matrix.heads, matrix.weights, gram), matrix.size
    stored = min(max(_MAX_BASIS_BYTES // (8 * size), 1), 64)
    basis = np.empty((stored + 3, size))
    basis[0] = size**-0.5
    alpha, beta = np.zeros(max_steps), np.zeros(max_steps)  # passed as slices, so small input stays small
    step, stride, last_residual = 0, 12, 1.0
    best = np.inf, 0.0, np.zeros(0)
    while step < max_steps:
        end = min(step + stride, max_steps)
        step = _extend_basis(*arcs, basis, alpha[:end], beta[:end], step, end, np.zeros(0), basis[0])
        value, ritz = _find_largest_ritz_pair(alpha[:step], beta[:step])
        # Steps after convergence degrade the pair, so use the prefix with the smallest residual.
        norms = np.sqrt(np.cumsum(ritz**2) + 1e-300)
        residuals = beta[:step] * np.hypot(ritz, np.append(ritz[1:], 0)) / norms
        count = int(residuals.argmin()) + 1
        residual = residuals[count - 1] / value
        best = min(best, (residual, value, ritz[:count]), key=lambda candidate: candidate[0])
        stalled = residual > last_residual / 2 and best[0] <= _STALLED_RTOL
        if residual <= _LANCZOS_RTOL or stalled or step < end:
            _, value, ritz = best
            vector = ritz[:stored] @ basis[: min(len(ritz), stored)]
            _extend_basis(*arcs, basis, alpha[:end], beta[:end], stored - 1, len(ritz) - 1, ritz, vector)
            return value, vector
        # Convergence accelerates, so take only 80% of the steps that the last rate predicts.
        remaining = stride * np.log(_LANCZOS_RTOL / residual) / min(np.log(residual / last_residual), -0.1)
        stride, last_residual = min(max(int(0.8 * remaining), 2), max(12, step // 6)), residual
    return None


def _find_largest_ritz_pair(alpha: Floats, beta: Floats) -> tuple[float, Floats]:
    count = len(alpha)
    if count == 1:
        return float(alpha[0]), np.ones(1)
    _, values, blocks, splits, _ = lapack.dstebz(alpha, beta[:-1], 2, 0, 0, count, count, 0, "B")
    return float(values[0]), lapack.dstein(alpha, beta[:-1], values[:1], blocks, splits)[0][:, 0]


@kernel
def _compute_dot(left: Floats, right: Floats) -> float:
    """Summed in blocks: the rounding error of one sum over millions of terms exceeds `_LANCZOS_RTOL`."""
    total = 0.0
    for start in range(0, len(left), _DOT_BLOCK_SIZE):
        total += np.dot(left[start : start + _DOT_BLOCK_SIZE], right[start : start + _DOT_BLOCK_SIZE])
    return total


@kernel
def _extend_basis(
    tails: Ints,
    heads: Ints,
    weights: Floats,
    gram: bool,
    basis: Floats,
    alpha: Floats,
    beta: Floats,
    start: int,
    end: int,
    ritz: Floats,
    vector: Floats,
) -> int:
    """Computes q[start + 1] to q[end], and adds ritz[j] · q[j] to `vector`. Returns the last index reached.

    The last three rows of `basis` are a ring buffer for the q that are not stored.
    """
    stored = len(basis) - 3
    for j in range(start, end):
        q_prev, q, q_next = [basis[i if i < stored else stored + i % 3] for i in (max(j - 1, 0), j, j + 1)]
        previous_beta = beta[j - 1] if j else 0.0
        for node in range(len(q_next)):
            q_next[node] = -previous_beta * q_prev[node]
        operand = np.zeros_like(q) if gram else q
        if gram:
            accumulate_product(heads, tails, weights, q, operand)
        accumulate_product(tails, heads, weights, operand, q_next)
        alpha[j] = projection = _compute_dot(q, q_next)
        for node in range(len(q_next)):
            q_next[node] -= projection * q[node]
        beta[j] = np.sqrt(_compute_dot(q_next, q_next))
        if beta[j] <= _LANCZOS_RTOL * alpha[0]:  # an invariant subspace
            return j + 1
        q_next *= 1 / beta[j]
        if len(ritz):
            for node in range(len(q_next)):
                vector[node] += ritz[j + 1] * q_next[node]
    return end
