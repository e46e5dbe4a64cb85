"""The lowest eigenpairs of a large component.

The block is wider than the requested count, so a repeated eigenvalue is found with its multiplicity.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csgraph

from ..compute.parallel import map_on_threads
from ..compute.progress import report_progress
from ..compute.simd import LANES
from ..graph import Floats, Ints
from .chebyshev import ChebyshevFilter
from .lanczos import solve_lanczos
from .matrices import RESIDUAL_RTOL, Operator
from .preconditioner import ApproximateInverse
from .recurrence import Singles

_MAX_FILTER_WORK = 3e10  # steps times matrix entries
_MAX_ROUND_COUNT = 100
_CHUNK_ROWS = 8192
_MAX_INITIAL_STEPS = 160  # in the first round
_VALUE_RTOL = 2e-4  # of the eigenvalue
_GAP_RTOL = 0.005  # of λ₃ − λ₂, for the Fiedler vector
_MIN_LOG_REGROWTH = 0.2  # below this, deflation cannot contain the locked vectors
_MIN_RATE = 0.008  # of ρ; below this, LOBPCG is faster
_MAX_LOG_GROWTH = 11.0  # the dynamic range available in float32


class RitzBlock:
    """Ritz pairs orthogonal to the operator's null vector. `self.count` excludes that vector."""

    def __init__(self, polynomial: ChebyshevFilter, count: int) -> None:
        self.operator, self.null = polynomial.operator, polynomial.operator.null
        self.count = count - self.null.shape[1]
        self.random = np.random.default_rng(0)
        width = LANES * (count * 3 // 2 // LANES + 1)
        starts = range(0, len(self.operator), _CHUNK_ROWS)
        matrix = self.operator.matrix
        self.chunks = {i: matrix[i : i + _CHUNK_ROWS] if len(starts) > 1 else matrix for i in starts}
        self.residuals = np.empty((len(self.operator), width))
        self.update_pairs(polynomial.smooth_noise(self.draw_noise(width)).astype(float), width)

    def draw_noise(self, width: int) -> Singles:
        return self.random.random((len(self.operator), width), np.float32) - np.float32(0.5)

    def update_pairs(self, basis: Floats, width: int) -> Floats:
        """Take the lowest Ritz pairs of the span of `basis`, overwriting it; return their coordinates."""
        overlap = self._sum_chunks(lambda rows: self.null[rows].T @ basis[rows])

        def deflate_rows(rows: slice) -> Floats:
            if overlap.size:
                basis[rows] -= self.null[rows] * overlap
            return basis[rows].T @ basis[rows]

        whitening = _compute_whitening(self._sum_chunks(deflate_rows))
        if whitening.shape[1] < width:  # rank-deficient: one eigenvector dominates several columns
            noise = self.draw_noise(width - whitening.shape[1])
            return self.update_pairs(np.hstack([basis @ whitening, noise]), width)
        images: dict[int, Floats] = {}

        def project_rows(rows: slice) -> Floats:
            images[rows.start] = self.chunks[rows.start] @ basis
            return basis[rows].T @ images[rows.start]

        values, rotation = np.linalg.eigh(whitening.T @ self._sum_chunks(project_rows) @ whitening)
        coordinates = whitening @ rotation[:, :width]
        self.values, self.residuals = values[:width], self.residuals[:, :width]
        self.vectors = basis if basis.shape[1] == width else np.empty((len(basis), width))

        def rotate_rows(rows: slice) -> Floats:
            residuals = np.matmul(images[rows.start], coordinates, out=self.residuals[rows])
            buffer = images[rows.start][:, :width]  # reused: allocation would cost more than the arithmetic
            self.vectors[rows] = np.matmul(basis[rows], coordinates, out=buffer)
            residuals -= np.multiply(buffer, self.values, out=buffer)
            return np.einsum("ij,ij->j", residuals, residuals)

        self.errors = np.sqrt(self._sum_chunks(rotate_rows))
        return coordinates

    def _sum_chunks(self, function: Callable[[slice], Floats]) -> Floats:
        """Sum `function` over row chunks in parallel. They fit the cache, and a fixed size fixes rounding."""
        return np.sum(map_on_threads(function, [slice(i, i + _CHUNK_ROWS) for i in self.chunks]), axis=0)

    @property
    def log_excess(self) -> Floats:
        """For each requested pair, log(residual / tolerance), or 0 once it has converged."""
        values = np.concatenate([np.zeros(self.null.shape[1]), self.values])
        norm = max(self.operator.diagonal.max(), abs(values[0]))
        tolerance = np.full(len(values), RESIDUAL_RTOL * norm)
        # The residual of a small eigenvalue must also be small relative to the eigenvalue spacing.
        tolerance = np.minimum(
            tolerance, _VALUE_RTOL * (np.maximum(values, values[2]) - self.operator.lower_bound)
        )
        tolerance[1] = min(
            tolerance[1], max(_GAP_RTOL * (values[2] - values[1]), 1e-6 * (values[2] - values[0]))
        )
        tolerance = np.maximum(tolerance[self.null.shape[1] :], 1e-14 * norm)
        return np.log(np.maximum(self.errors / tolerance, 1))[: self.count]


def solve_iterative(operator: Operator, count: int) -> tuple[Floats, Floats, str]:
    """`count` + 1 eigenvalues, `count` vectors, and the solver's name."""
    if pairs := solve_lanczos(operator, count):
        return *pairs, "Lanczos with a sparse factorization"
    order = _compute_ordering(operator)
    polynomial = ChebyshevFilter(operator.select_nodes(order))
    block = RitzBlock(polynomial, count)
    solver = "Chebyshev filtering"
    if not _run_chebyshev(block, polynomial):
        solver = "LOBPCG with approximate elimination"
        _run_lobpcg(block)
    vectors = np.empty((len(operator), count))
    vectors[order] = np.hstack([block.null, block.vectors[:, : block.count]])
    return np.concatenate([np.zeros(count - block.count), block.values[: block.count + 1]]), vectors, solver


def _compute_ordering(operator: Operator) -> Ints:
    """Reverse Cuthill–McKee for cache locality, with runs of equal degree for branch prediction."""
    order = csgraph.reverse_cuthill_mckee(operator.adjacency, symmetric_mode=True)
    return order[np.lexsort((np.diff(operator.adjacency.indptr)[order], np.arange(len(order)) // 2048))]


def _compute_whitening(gram: Floats) -> Floats:
    """Coordinates of an orthonormal basis, without the numerically dependent directions."""
    scale = 1 / np.sqrt(np.maximum(np.diag(gram), 1e-300))
    values, vectors = np.linalg.eigh(gram * scale * scale[:, None])
    keep_mask = values > 1e-13 * values[-1]
    return scale[:, None] * vectors[:, keep_mask] / np.sqrt(values[keep_mask])


def _run_chebyshev(block: RitzBlock, polynomial: ChebyshevFilter) -> bool:
    """Filter until the pairs converge. Returns False if filtering is too slow or unstable."""
    operator, count = block.operator, block.count
    budget, max_steps = _MAX_FILTER_WORK / operator.matrix.nnz, _MAX_INITIAL_STEPS
    initial_excess = block.log_excess.mean()
    for _ in range(_MAX_ROUND_COUNT):
        values, errors, excess = block.values, block.errors[:count], block.log_excess
        if not excess.any():
            return True
        polynomial.progress = max(0.0, 1 - excess.mean() / initial_excess)
        # If a repeated eigenvalue fills the block, `cutoff` must still lie above it.
        last, span = values[count - 1], polynomial.upper - values[count - 1]
        cutoff = min(max(values[-1], last + span * (1.5 / max_steps) ** 2), last + span / 2)
        if budget < 0 or span <= 0 or polynomial.compute_rate(operator.lower_bound, cutoff) < _MIN_RATE:
            return False
        rates = polynomial.compute_rate(values[:count], cutoff)
        degree = min(max_steps, ((excess + 1.5) / rates)[excess > 0].max())
        accurate = errors < 1e-4 * (cutoff - values[:count])
        locked = int(np.cumprod(accurate & (rates * degree > _MAX_LOG_GROWTH)).sum())
        if locked < count:  # cap the filter degree to preserve float32 precision
            rate = polynomial.compute_rate(values[locked] - errors[locked], cutoff)
            degree = min(degree, _MAX_LOG_GROWTH / rate)
        steps = int(degree) + 1
        deflated = np.hstack([block.null, block.vectors[:, :locked]])
        lowest = 0 if block.null.size else values[0]
        corrections = polynomial.compute_corrections(values, block.residuals, cutoff, steps, deflated, lowest)
        if polynomial.max_regrowth < _MIN_LOG_REGROWTH or not np.isfinite(corrections).all():
            return False
        block.vectors += corrections
        block.update_pairs(block.vectors, len(values))
        if block.values[-1] > 2 * cutoff - last and block.log_excess.sum() >= excess.sum():  # it diverged
            polynomial.max_regrowth /= 3
        budget -= steps
        max_steps = max(max_steps, 3 * steps)
    return False


def _run_lobpcg(block: RitzBlock) -> None:
    """LOBPCG (Knyazev, 2001): Ritz pairs of the block, its preconditioned residuals and its last step."""
    report_progress("Eliminating nodes")
    inverse = ApproximateInverse(block.operator)
    width = block.count + max(5, block.count // 4)
    previous = np.zeros((len(block.vectors), 0))
    for _ in range(_MAX_ROUND_COUNT):
        excess = block.log_excess
        if not excess.any():
            return
        report_progress("Refining the eigenvectors", float((excess == 0).mean()))
        active = np.append(np.flatnonzero(excess), np.arange(block.count, width))
        basis = np.hstack([block.null, block.vectors[:, :width]])
        search = np.hstack([inverse(block.residuals[:, active]), previous])
        for _ in range(2):
            search -= basis @ (basis.T @ search)
            search = search @ _compute_whitening(search.T @ search)
        coordinates = block.update_pairs(np.hstack([block.vectors[:, :width], search]), width)
        previous = search @ coordinates[width:, active]
