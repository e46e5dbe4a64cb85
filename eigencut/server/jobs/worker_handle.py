"""The server's side of one worker process.

Each worker is a pebble pool of one, since the workers of a larger pool share pipes and locks: there,
pausing one could stop them all, and a task could not be sent to the one that holds its graph.
"""

import math
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress

import pebble
import psutil

from eigencut.analysis.graph import Graph, MemoKey
from eigencut.server.jobs import worker
from eigencut.server.jobs.job import Work
from eigencut.server.jobs.outcomes import TransientError, log
from eigencut.server.jobs.serialization import pack_value
from eigencut.server.processes import WorkerContext
from eigencut.server.settings import MEGABYTE, Settings

_CRASHED = "The worker that ran this stopped unexpectedly, perhaps for lack of memory. Try again."
_NICENESS = 19
_SIGKILL_EXIT_CODE = -9


class WorkerHandle:
    def __init__(self, settings: Settings) -> None:
        context = WorkerContext()
        self.paused = False
        self.low_priority = False
        self.was_killed = False  # by SIGKILL, as from the OOM killer
        self.idle_since = time.monotonic()
        self._scheduler = settings.scheduler
        self._status = context.RawValue(worker.Status)
        read_end, self._server_pipe = context.Pipe(duplex=False)
        arguments = (self._status, settings.job_megabytes * MEGABYTE, read_end)
        self._pool = pebble.ProcessPool(1, 0, worker.initialize_worker, arguments, context)
        self._process: psutil.Process | None = None
        self._future: pebble.ProcessFuture | None = None
        self._graph: Callable[[], Graph | None] = lambda: None
        self._memo_keys: set[MemoKey] = set()
        self._closed = False
        threading.Thread(target=self._start_process, name="eigencut-start", daemon=True).start()

    @property
    def started(self) -> bool:
        return self._status.pid != 0

    @property
    def died(self) -> bool:
        with self._get_process() as process:
            return process.status() == psutil.STATUS_ZOMBIE if process else self.started
        return True

    @property
    def memory(self) -> int:
        """The growth of its private memory since startup, in bytes."""
        with self._get_process() as process:
            return worker.measure_private_memory(process) - self._status.initial_memory if process else 0
        return 0

    @property
    def progress(self) -> tuple[str, float | None]:
        fraction = self._status.fraction
        return self._status.stage.decode(errors="ignore"), None if math.isnan(fraction) else fraction

    def has_graph(self, graph: Graph | None) -> bool:
        return graph is not None and graph is self._graph()

    def reset_progress(self, work: Work) -> None:
        self._status.stage, self._status.fraction = work.stage.encode(), math.nan

    def run_work(self, work: Work, memo: Mapping[MemoKey, bytes]) -> worker.Reply:
        """Block until the worker replies, dies or is closed."""
        task = self._build_task(work, memo)
        try:
            self._future = self._pool.schedule(worker.run_task, [task])
            if self._closed:
                raise CancelledError
            reply: worker.Reply = self._future.result()
        except (pebble.ProcessExpired, CancelledError, RuntimeError, OSError) as error:
            raise self._report_failure(error) from None
        finally:
            self._future = None
        self._memo_keys = {*memo, *reply.memo}
        return reply

    def set_paused(self, paused: bool) -> None:
        if paused != self.paused:
            with self._get_process() as process:
                if process:
                    process.suspend() if paused else process.resume()
                    self.paused = paused

    def lower_priority(self) -> None:
        """Irreversible: only root can raise a priority."""
        self.low_priority = True
        with self._get_process() as process:
            if process and sys.platform == "linux":  # where niceness is per thread
                for thread in process.threads():
                    os.setpriority(os.PRIO_PROCESS, thread.id, _NICENESS)
            elif process:
                process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))

    def close(self) -> threading.Thread:
        """Kill the process, even inside a C call. Return the thread that does the cleanup."""
        self._closed = True
        if future := self._future:
            future.cancel()
        thread = threading.Thread(target=self._stop_process, name="eigencut-stop", daemon=True)
        thread.start()
        return thread

    def _start_process(self) -> None:
        with suppress(BrokenProcessPool, OSError):  # the first task tries again, and reports it
            _ = self._pool.active

    def _stop_process(self) -> None:
        self._pool.stop()  # first, or pebble would replace the process
        with self._get_process() as process:
            if process:
                process.kill()  # pebble sends SIGTERM first, which a paused process cannot handle
        self._pool.join()

    def _build_task(self, work: Work, memo: Mapping[MemoKey, bytes]) -> worker.Task:
        packed = None
        if not self.has_graph(work.graph):
            packed = None if work.graph is None else pack_value(work.graph)
            self._graph = (lambda: None) if work.graph is None else weakref.ref(work.graph)
            self._memo_keys = set()
        missing = {key: None if key in self._memo_keys else data for key, data in memo.items()}
        return worker.Task(work.call, work.graph is not None, packed, missing, self._scheduler)

    def _report_failure(self, error: BaseException) -> TransientError:
        cause = getattr(error.__cause__ or error, "strerror", None)
        message = f"The server could not start a worker ({cause}). Tell whoever runs it."
        if self.started or not cause:
            message = _CRASHED
        if not self._closed:
            code = getattr(error, "exitcode", None)
            self.was_killed = code == _SIGKILL_EXIT_CODE
            log.error("%s (%s, exit code %s)", message, type(error).__name__, code)
        return TransientError(message)

    @contextmanager
    def _get_process(self) -> Iterator[psutil.Process | None]:
        """Yield the process, or None before it has started. Suppress errors from one that has exited."""
        if self._process is None and self.started:
            with suppress(psutil.Error):
                self._process = psutil.Process(self._status.pid)
        with suppress(psutil.Error, OSError):
            yield self._process
