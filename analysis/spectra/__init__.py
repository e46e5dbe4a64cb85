"""A graph's matrices, their eigenvalues and their eigenvectors."""

from .eigenpairs import COUNT, MATRICES, Spectrum, spectrum
from .fiedler import FIEDLER_MATRIX, compute_fiedler
from .matrices import matrix_of

__all__ = ["COUNT", "FIEDLER_MATRIX", "MATRICES", "Spectrum", "compute_fiedler", "matrix_of", "spectrum"]
