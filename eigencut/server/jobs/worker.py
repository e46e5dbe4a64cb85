"""The worker process: runs tasks sequentially until the server exits."""

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from eigencut.analysis.compute.parallel import enable_offloading
from eigencut.analysis.compute.progress import report_progress_to
from eigencut.analysis.compute.resources import set_memory_budget
from eigencut.analysis.graph import Graph, MemoKey
from eigencut.components.specs.service import Ready
from eigencut.server.allocator import limit_arenas, trim_heap
from eigencut.server.jobs.outcomes import try_call
from eigencut.server.jobs.serialization import pack_value, unpack_value

_STAGE_BYTES = 200
_NICENESS, _OOM_SCORE = 5, 1000


class Status(ctypes.Structure):
    """Written by the worker and read by the server, without a lock, which a killed worker could hold."""

    _fields_ = (
        ("pid", ctypes.c_int64),  # from the worker itself, since on Windows the child is only a launcher
        ("initial_memory", ctypes.c_int64),
        ("fraction", ctypes.c_double),  # NaN if unknown
        ("stage", ctypes.c_char * _STAGE_BYTES),
    )


@dataclass
class Task:
    """`graph` and the values of `memo` are pickled, or None where the worker already has them."""

    call: Callable[..., Any]
    takes_graph: bool
    graph: bytes | None
    memo: dict[MemoKey, bytes | None]
    scheduler: str | None


@dataclass
class Reply:
    """The pickled outcome, the call's new memo entries, and lines for the server's log."""

    outcome: bytes = b""
    memo: dict[MemoKey, bytes] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    cpu_seconds: float = 0.0


_status = Status()
_graph: Graph | None = None  # the last task's, with the matrices that it has built


def initialize_worker(status: Status, max_bytes: int, server_pipe: Connection) -> None:
    global _status
    _lower_priority()
    _exit_with_server(server_pipe)
    limit_arenas()
    import_module("eigencut.server.jobs.preload")
    set_memory_budget(max_bytes)
    _status = status
    status.initial_memory, status.pid = measure_private_memory(psutil.Process()), os.getpid()


def run_task(task: Task) -> Reply:
    graph, reply = _receive_graph(task), Reply()
    call = task.call if graph is None else partial(task.call, graph)
    start = time.process_time()
    with report_progress_to(_report_progress), enable_offloading(task.scheduler):
        outcome = try_call(call, reply.failures.append)
    reply.cpu_seconds = time.process_time() - start
    if isinstance(outcome, Ready) and isinstance(outcome.value, Graph):
        _ = outcome.value.components, outcome.value.digest  # or the web process would load numba for them
    trim_heap()
    packed = try_call(lambda: pack_value(outcome, graph), reply.failures.append)
    reply.outcome = packed.value if isinstance(packed, Ready) else pack_value(packed)
    for key, value in graph.memo.items() if graph is not None else ():
        if key not in task.memo:
            with suppress(Exception):  # an unpicklable entry is recomputed where it is needed
                reply.memo[key] = pack_value(value, graph)
    return reply


def measure_private_memory(process: psutil.Process) -> int:
    """Resident bytes, excluding shared pages where the OS reports them."""
    used = process.memory_info()
    return used.rss - getattr(used, "shared", 0)


def _receive_graph(task: Task) -> Graph | None:
    """Return the task's graph with `task.memo` as its memo, and release the pickled copies."""
    global _graph
    if task.graph is not None or not task.takes_graph:
        _graph = None
    if task.graph is not None:
        _graph, task.graph = unpack_value(task.graph), None
    if _graph is not None:
        for key in _graph.memo.keys() - task.memo.keys():
            del _graph.memo[key]
        for key, packed in task.memo.items():
            if packed is not None:
                _graph.memo[key], task.memo[key] = unpack_value(packed, _graph), None
    return _graph


def _report_progress(stage: str, fraction: float | None) -> None:
    _status.stage = stage.encode()[:_STAGE_BYTES]
    _status.fraction = math.nan if fraction is None else fraction


def _lower_priority() -> None:
    """Lower the CPU priority: a web thread that is preempted while it holds the GIL stalls every client.

    Also make the Linux OOM killer choose a worker, whose job can restart, instead of the server.
    """
    with suppress(OSError):
        if sys.platform != "win32":
            os.nice(_NICENESS)
        if sys.platform == "linux":  # or a worker would preempt the thread that wakes it
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text(str(_OOM_SCORE))


def _exit_with_server(server_pipe: Connection) -> None:
    """Only the server holds the write end of `server_pipe`. A write would kill this process too."""
    server = multiprocessing.parent_process()
    assert server is not None
    if sys.platform == "linux":
        import fcntl

        # The kernel sends the signal when the pipe closes, even to a paused or blocked worker.
        fcntl.fcntl(server_pipe, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(server_pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(server_pipe, fcntl.F_SETFL, os.O_ASYNC)

    def wait_and_exit() -> None:
        server.join()
        os._exit(0)

    threading.Thread(target=wait_and_exit, daemon=True).start()
