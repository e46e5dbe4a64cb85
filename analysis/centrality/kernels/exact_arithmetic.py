"""Shortest paths in multiprecision integers, for lengths whose range exceeds float64 precision.

An integer is a row of limbs in base 10¹⁶, the least significant first.
"""

import numpy as np

from ...compute.arrays import Index
from ...compute.csr import CSR
from ...compute.jit import kernel
from ...graph import Floats, Ints

_LIMB_DIGITS = 16
_BASE = 10**_LIMB_DIGITS
_SIGNIFICANT_DIGITS = 14  # of an input length
_MIN_LENGTH_DIGITS = 30  # of the shortest arc, as an integer
_HEADROOM_DIGITS = 8  # for the sum over a path
_INFINITY_LIMB = 2 * _BASE  # the top limb of an infinite length


class ExactSearch:
    """About ten times slower than the SIMD kernels, so it runs only for the batches that need it."""

    def __init__(self, matrix: CSR) -> None:
        exponents = np.floor(np.log10(matrix.data[np.isfinite(matrix.data)]))
        unit = int(exponents.min()) - _MIN_LENGTH_DIGITS
        limb_count = (int(exponents.max()) - unit + _HEADROOM_DIGITS) // _LIMB_DIGITS + 1
        self._matrix, self._lengths = matrix, _encode_lengths(matrix.data, unit, limb_count)

    def build_dags(self, sources: Ints) -> Ints:
        arrays = self._matrix.indptr, self._matrix.indices, self._lengths
        return np.concatenate(
            [_build_dag(*arrays, source, 1 << lane) for lane, source in enumerate(sources.tolist())]
        )


@kernel
def _encode_lengths(lengths: Floats, unit: int, limb_count: int) -> Ints:
    """`lengths` as integers in units of 10^unit. Each is read as a decimal or as the reciprocal of one,
    whichever has fewer digits, so that 1/3 + 1/6 equals 1/2."""
    integers = np.zeros((len(lengths), limb_count), np.int64)
    for arc, length in enumerate(lengths):
        if length == np.inf:
            integers[arc, -1] = _INFINITY_LIMB
            continue
        (digits, exponent), (divisor, inverse_exponent) = _to_decimal(length), _to_decimal(1 / length)
        if digits <= divisor:
            limb, shift = divmod(exponent - unit, _LIMB_DIGITS)
            high, low = divmod(digits, 10 ** (_LIMB_DIGITS - shift))
            integers[arc, limb] = low * 10**shift
            if high:
                integers[arc, limb + 1] = high
            continue
        group, shift = divmod(-inverse_exponent - unit, 4)  # long division, four digits at a time
        remainder = 10**shift
        for index in range(group, -1, -1):
            quotient, remainder = divmod(remainder, divisor)
            remainder *= 10_000
            if quotient:
                integers[arc, index // 4] += quotient * 10_000 ** (index % 4)
    return integers


@kernel
def _to_decimal(value: float) -> tuple[int, int]:
    """The shortest (digits, exponent) with value ≈ digits · 10^exponent."""
    exponent = int(np.floor(np.log10(value))) - _SIGNIFICANT_DIGITS + 1
    digits = round(value / 10.0 ** float(exponent))
    while digits % 10 == 0:
        digits, exponent = digits // 10, exponent + 1
    return digits, exponent


@kernel
def _build_dag(indptr: Ints, indices: Ints, lengths: Ints, source: int, mask: int) -> Ints:
    """Dijkstra's algorithm, and then the tight arcs. Row n of `distance` holds the candidate distance."""
    size = len(indptr) - 1
    distance = np.zeros((size + 1, lengths.shape[1]), np.int64)
    distance[:, -1] = _INFINITY_LIMB
    distance[source] = 0
    heap, heap_slot, order = np.zeros(size + 2, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64)
    heap[1], heap_size, reached_count = source, 1, 0
    while heap_size:
        node = order[reached_count] = heap[1]
        heap_size, reached_count = heap_size - 1, reached_count + 1
        _sift_down(heap, heap_slot, distance, heap_size)
        for arc in range(indptr[node], indptr[node + 1]):
            head = indices[arc]
            _add_arc_length(distance, node, lengths, arc, 0)
            if not _is_less(distance, size, head):
                continue
            for limb in range(distance.shape[1]):
                distance[head, limb] = distance[size, limb]
            if not heap_slot[head]:
                heap_size += 1
                heap_slot[head] = heap_size
            _sift_up(heap, heap_slot, distance, head)
    dag, count = np.empty((len(indices), 4), Index), 0
    for node in order[:reached_count]:
        for arc in range(indptr[node], indptr[node + 1]):
            _add_arc_length(distance, node, lengths, arc, -2 * size)  # two paths, one unit of error per arc
            if _is_less(distance, size, indices[arc]):
                dag[count, 0], dag[count, 1], dag[count, 2], dag[count, 3] = node, indices[arc], mask, arc
                count += 1
    return dag[:count].copy()


@kernel
def _sift_down(heap: Ints, heap_slot: Ints, distance: Ints, size: int) -> None:
    """Replaces the root, at 1, by `heap[size + 1]`."""
    last, slot = heap[size + 1], 1
    while 2 * slot <= size:
        child = 2 * slot + _is_less(distance, heap[2 * slot + 1], heap[2 * slot])
        if not _is_less(distance, heap[child], last):
            break
        heap[slot], heap_slot[heap[child]] = heap[child], slot
        slot = child
    heap[slot], heap_slot[last] = last, slot


@kernel
def _sift_up(heap: Ints, heap_slot: Ints, distance: Ints, node: int) -> None:
    slot = heap_slot[node]
    while slot > 1 and _is_less(distance, node, heap[slot >> 1]):
        heap[slot], heap_slot[heap[slot >> 1]] = heap[slot >> 1], slot
        slot >>= 1
    heap[slot], heap_slot[node] = node, slot


@kernel
def _add_arc_length(distance: Ints, node: int, lengths: Ints, arc: int, carry: int) -> None:
    """distance[-1] ← distance[node] + lengths[arc] + carry."""
    for limb in range(distance.shape[1]):
        total = distance[node, limb] + lengths[arc, limb] + carry
        carry = int(total >= _BASE) - int(total < 0)
        distance[-1, limb] = total - carry * _BASE
    distance[-1, -1] += carry * _BASE


@kernel
def _is_less(distance: Ints, first: int, second: int) -> bool:
    limb = distance.shape[1] - 1
    while limb and distance[first, limb] == distance[second, limb]:
        limb -= 1
    return distance[first, limb] < distance[second, limb]
