"""Stacks equal-sized components into one dense array, for batched NumPy calls."""

import numpy as np
from scipy import sparse

from .arrays import Floats


def extract_diagonal_blocks(matrix: sparse.csr_array, size: int) -> Floats:
    """The blocks of `size` rows along the diagonal: shape (blocks, size, size)."""
    entries = matrix.tocoo()
    in_block = entries.row // size == entries.col // size
    blocks = np.zeros((matrix.shape[0], size))
    blocks[entries.row[in_block], entries.col[in_block] % size] = entries.data[in_block]
    return blocks.reshape(-1, size, size)
