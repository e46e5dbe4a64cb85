"""Runs independent blocks of work on threads or on a cluster."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, Literal

from .dask import ClusterError, connect_cluster
from .progress import report_progress, report_progress_to
from .resources import count_cores

_PENDING_BLOCKS_PER_THREAD = 4  # keeps threads busy behind a slow block, and bounds memory
_TRIAL_SECONDS = 1.0  # of local execution, from which the remaining time is extrapolated
_MIN_OFFLOAD_SECONDS = 3.0  # the remaining time that amortizes sending the graph to a cluster
_OFFLOAD_TIMEOUT_SECONDS = 2.0
_offload_address: ContextVar[str | None] = ContextVar("offload_address", default=None)
_is_serial: ContextVar[bool] = ContextVar("is_serial", default=False)
may_interpret: ContextVar[bool] = ContextVar("may_interpret", default=True)  # read by the kernels


def map_blocks[S, B, R](
    function: Callable[[S, B], R],
    shared: S,
    blocks: Sequence[B],
    stage: str,
    scheduler: str | Literal[False] | None = False,
) -> Iterator[R]:
    """Yield `function(shared, block)` for each block, in order, and report progress as `stage`.

    `scheduler` is a Dask address, False for local threads, or None to follow `enable_offloading`. Unless it
    is False, `function` must be defined at module level and must not mutate `shared`. A running block cannot
    be cancelled, so keep blocks short; pending blocks are cancelled when the iterator closes or raises.
    """
    report_progress(stage, 0.0)
    if isinstance(scheduler, str):
        results = _map_on_cluster(function, shared, blocks, scheduler)
    elif scheduler is None and (address := _offload_address.get()):
        results = _map_with_offloading(function, shared, blocks, address)
    else:
        results = _map_locally(function, shared, blocks)
    with closing(results):
        for done_count, result in enumerate(results, 1):
            report_progress(stage, done_count / len(blocks))
            yield result


def map_on_threads[B, R](function: Callable[[B], R], blocks: Sequence[B]) -> list[R]:
    """Like `map_blocks` on local threads, without progress reports."""
    with report_progress_to(lambda stage, fraction: None):
        return list(map_blocks(lambda _, block: function(block), None, blocks, ""))


@contextmanager
def enable_offloading(address: str | None) -> Iterator[None]:
    """Let long `map_blocks` calls continue at `address`, with a local fallback on `ClusterError`."""
    with _offload_address.set(address):
        yield


@contextmanager
def run_serially() -> Iterator[None]:
    """For the body of a block: a nested `map_blocks` starts no threads and reports no progress."""
    with _is_serial.set(True), enable_offloading(None), report_progress_to(lambda stage, fraction: None):
        yield


def _map_locally[S, B, R](function: Callable[[S, B], R], shared: S, blocks: Sequence[B]) -> Generator[R]:
    thread_count = 1 if _is_serial.get() else min(len(blocks), count_cores())
    if thread_count <= 1:
        yield from (function(shared, block) for block in blocks)
        return
    pool = ThreadPoolExecutor(thread_count, initializer=may_interpret.set, initargs=(may_interpret.get(),))
    try:
        yield from _map_in_order(
            lambda block: pool.submit(function, shared, block), Future.result, blocks, thread_count
        )
    finally:
        pool.shutdown(cancel_futures=True)


def _map_on_cluster[S, B, R](
    function: Callable[[S, B], R], shared: S, blocks: Sequence[B], address: str, timeout: float | None = None
) -> Generator[R]:
    with connect_cluster(address, function, shared, timeout) as cluster:
        yield from _map_in_order(cluster.submit_block, cluster.wait_for_result, blocks, cluster.thread_count)


def _map_with_offloading[S, B, R](
    function: Callable[[S, B], R], shared: S, blocks: Sequence[B], address: str
) -> Generator[R]:
    start_time, done = time.monotonic(), 0
    with closing(_map_locally(function, shared, blocks)) as results:
        for done, result in enumerate(results, 1):
            yield result
            elapsed = time.monotonic() - start_time
            if elapsed > _TRIAL_SECONDS and elapsed / done * (len(blocks) - done) > _MIN_OFFLOAD_SECONDS:
                break
        else:
            return
    try:
        for result in _map_on_cluster(function, shared, blocks[done:], address, _OFFLOAD_TIMEOUT_SECONDS):
            done += 1
            yield result
    except ClusterError as error:
        logging.getLogger("eigencut").warning("Working locally. %s", error)
        yield from _map_locally(function, shared, blocks[done:])


def _map_in_order[B, R](
    submit: Callable[[B], Any], wait: Callable[[Any], R], blocks: Sequence[B], thread_count: int
) -> Iterator[R]:
    futures = map(submit, blocks)
    pending = deque(islice(futures, _PENDING_BLOCKS_PER_THREAD * max(thread_count, 1)))
    while pending:
        yield wait(pending.popleft())
        pending.extend(islice(futures, 1))
