"""Software prefetching. Kernels are bound by memory latency once their arrays exceed the CPU cache."""

from .arrays import Floats, Ints
from .jit import kernel
from .simd import prefetch

MAX_CACHED_NODES = 100_000  # the node count up to which per-node arrays fit in the CPU cache


@kernel
def prefetch_rows(
    indptr: Ints, indices: Ints, data: Floats, labels: Ints, sums: Floats, order: Ints, step: int
) -> None:
    """Prefetch the reads of `sums[labels[neighbor]]` for the nodes after `order[step]`.

    Each read depends on the one before it, so a nearer node is prefetched further along that chain.
    """
    if step + 8 >= len(order):
        return
    prefetch(indptr, order[step + 8])
    start = indptr[order[step + 4]]
    prefetch(indices, start)
    prefetch(data, start)
    prefetch(data, start + 8)
    for entry in range(indptr[order[step + 2]], indptr[order[step + 2] + 1]):
        prefetch(labels, indices[entry])
    for entry in range(indptr[order[step + 1]], indptr[order[step + 1] + 1]):
        prefetch(sums, labels[indices[entry]])
