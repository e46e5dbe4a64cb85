"""The sparse matrix type of the kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .arrays import Index, Ints


class CSR(NamedTuple):
    """The arrays of a square `scipy.sparse.csr_array`, as a tuple that numba accepts.

    `indptr` and `indices` have dtype `Index`. An empty `data` means that every entry is 1.
    """

    indptr: Ints
    indices: Ints
    data: NDArray[Any]  # float64, or float32 for the SIMD kernels

    @classmethod
    def from_scipy(cls, matrix: sparse.csr_array, data: NDArray[Any] | None = None) -> CSR:
        """A view of `matrix`, with `data` as its entries if given.

        A read-only array is copied, since numba would compile every kernel again for it.
        """
        indptr = np.require(matrix.indptr, np.int32, ["C", "W"])
        indices = np.require(matrix.indices, np.int32, ["C", "W"])
        data = np.require(matrix.data if data is None else data, requirements=["C", "W"])
        return cls(indptr.view(Index), indices.view(Index), data)

    def to_scipy(self) -> sparse.csr_array:
        data = self.data if self.weighted else np.ones(self.nnz)
        arrays = data, self.indices.view(np.int32), self.indptr.view(np.int32)
        return sparse.csr_array(arrays, shape=(self.node_count, self.node_count))

    @property
    def node_count(self) -> int:
        return len(self.indptr) - 1

    @property
    def nnz(self) -> int:
        return len(self.indices)

    @property
    def weighted(self) -> bool:
        return len(self.data) > 0
