"""Block Lanczos on the pseudo-inverse T of a Laplacian, whose largest eigenvalues are 1/λ₂, 1/λ₃, …

With orthonormal blocks Q₁ … Qⱼ as the rows of Q, each step solves for TQⱼ and makes it orthogonal to Q,
which leaves R. A Ritz pair (θ, Qᵀs) of QTQᵀ then has the residual Rᵀsⱼ, where sⱼ is the last block of s.
The vector x = Qᵀs + Rᵀsⱼ/θ is one step of inverse iteration further, and has ‖Mx − x/θ‖ = ‖Rᵀsⱼ‖/θ².
"""

import numpy as np
from scipy.linalg import blas

from ..compute.progress import report_progress
from ..graph import Floats
from .cholesky import factorize_laplacian
from .matrices import RESIDUAL_RTOL, Operator
from .preconditioner import PANEL_WIDTH, solve_factored

_WIDTH = PANEL_WIDTH  # vectors per block, and so the highest multiplicity that can be found
_VALUE_RTOL = 1e-5
_REPEATED_RTOL = 1e-6
_MAX_OVERLAP = 1e-11  # of a new unit vector with the earlier ones (Simon, 1984)
_MAX_VALUE_RATIO = 1e8  # of the requested eigenvalues; above it, the higher ones lose their precision


def solve_lanczos(operator: Operator, count: int) -> tuple[Floats, Floats] | None:
    """`count` + 1 eigenvalues and `count` vectors, or None where another solver must be used."""
    capacity = min(5 * count + 60, len(operator) // 2)
    if not operator.singular or (factor := factorize_laplacian(operator.adjacency)) is None:
        return None
    order, ranks = factor.order, np.argsort(factor.order)  # number the nodes as eliminated, for the cache
    factor = factor._replace(order=np.arange(len(order)), indices=ranks[factor.indices[: factor.indptr[-1]]])
    null, norm, root = operator.null[order, 0], operator.diagonal.max(), 1 / operator.scale[order]
    basis = np.empty((capacity + _WIDTH + 1, len(operator)))
    projected = np.zeros((capacity + _WIDTH, capacity + _WIDTH))
    basis[0], padded = null, np.zeros((len(operator) + 1, _WIDTH))
    block = np.random.default_rng(0).random((_WIDTH, len(operator))) - 0.5
    block -= np.outer(block @ null, null)
    gram, probe = block @ block.T, null  # `probe` sums the basis, to detect lost orthogonality
    for end in range(_WIDTH, capacity, _WIDTH):
        report_progress("Finding eigenvectors", end / capacity)
        scales, directions = np.linalg.eigh(gram)
        if not scales[0] > 1e-10 * scales[-1]:  # repeated eigenvalues have exhausted the Krylov space
            return None
        spanned, newest = basis[: end + 1], basis[end + 1 - _WIDTH : end + 1]
        np.matmul((directions / np.sqrt(scales)).T, block, out=newest)
        np.multiply(newest, root, out=padded[:-1].T)
        solve_factored(*factor, padded)
        np.multiply(padded[:-1].T, root, out=block)
        overlap, probe = np.zeros((_WIDTH, end + 1)), probe + newest.sum(axis=0)
        for rows in (slice(1), slice(max(1, end + 1 - 2 * _WIDTH), end + 1), slice(end + 1)):
            part = block @ spanned[rows].T  # large terms first, so one full pass is enough
            blas.dgemm(-1, spanned[rows].T, part.T, 1, block.T, overwrite_c=True)
            overlap[:, rows] += part
            if rows.stop > 1:
                gram, drift = block @ block.T, block @ probe
                if drift @ drift <= _MAX_OVERLAP**2 * np.linalg.eigvalsh(gram)[0]:
                    break
        projected[end - _WIDTH : end, :end] = overlap[:, 1:]
        if end < 2.5 * count + 4 * _WIDTH:
            continue
        inverses, ritz = np.linalg.eigh(projected[:end, :end])
        inverses, ritz = inverses[: -count - 1 : -1], ritz[:, : -count - 1 : -1]
        if not inverses[-1] * _MAX_VALUE_RATIO > inverses[0]:
            return None
        tails = ritz[-_WIDTH:, :-1] / inverses[:-1]
        tolerance = np.minimum(_VALUE_RTOL, RESIDUAL_RTOL * norm * inverses[:-1])
        if ((tails * (gram @ tails)).sum(0) <= tolerance**2).all():
            if (inverses[_WIDTH - 1 :] > (1 - _REPEATED_RTOL) * inverses[: 1 - _WIDTH]).any():
                return None
            vectors = np.vstack([null, ritz[:, :-1].T @ spanned[1:] + tails.T @ block])
            return np.append(0, 1 / inverses), vectors.T[ranks]
    return None
