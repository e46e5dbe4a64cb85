"""Assigns workers to jobs in the order of `scheduling`, within the time and memory limits."""

import threading
import time
from collections.abc import Callable

from eigencut.analysis.text.wording import format_number
from eigencut.components.specs.service import Pending
from eigencut.server.jobs.job import Job
from eigencut.server.jobs.outcomes import OUT_OF_MEMORY
from eigencut.server.jobs.scheduling import Usage, can_run, choose_victim, should_demote, sort_by_priority
from eigencut.server.jobs.worker_handle import WorkerHandle
from eigencut.server.settings import MEGABYTE, Settings

WAITING = "Waiting for a free worker"
_IDLE_TIMEOUT_SECONDS = 15  # after which all idle workers but one exit
_MAX_RETAINED_BYTES = 100 * MEGABYTE  # by a worker after a job, mostly in the compiler
_MIN_LARGE_SIZE = 100_000  # nodes and edges
_MAX_GRAPH_COPIES = 2  # of a large graph, among the workers of one client's jobs
_RESTART_MARGIN = 1.5  # factor on the peak memory of a requeued job


class Pool:
    """Not thread-safe: `JobManager` calls it under its lock.

    `run(job, worker)` is called on a new thread, and ends by calling `release_worker`.
    """

    def __init__(self, settings: Settings, run: Callable[[Job, WorkerHandle], None]) -> None:
        self._settings = settings
        self._run = run
        self._jobs: list[Job] = []  # in order of arrival
        self._busy: dict[Job, WorkerHandle] = {}
        self._idle: list[WorkerHandle] = []  # the most recently used last
        self._memory: dict[WorkerHandle, int] = {}  # as last measured
        self._usage = Usage()
        self._recorded_at = time.monotonic()

    @property
    def queue_length(self) -> int:
        return len(self._jobs) - len(self._busy)

    def get_worker(self, job: Job) -> WorkerHandle | None:
        return self._busy.get(job)

    def get_kind_seconds(self, job: Job) -> float:
        return self._usage.get_kind_seconds(job)

    def get_progress(self, job: Job) -> Pending:
        worker = self._busy.get(job)
        return Pending(job.ticket, *worker.progress) if worker else Pending(job.ticket, WAITING)

    def submit_job(self, job: Job) -> None:
        self._jobs.append(job)

    def remove_job(self, job: Job) -> None:
        """Remove `job`, and close its worker if it still has one."""
        self._usage.record_end(job)
        if job in self._jobs:
            self._jobs.remove(job)
        if job in self._busy:
            self._requeue_job(job)

    def requeue_killed(self, job: Job) -> None:
        """Requeue a job whose worker the OS killed, and close the idle workers to free memory."""
        self._requeue_job(job)
        while self._idle:
            self._idle.pop().close()

    def release_worker(self, job: Job) -> None:
        """Reuse or close the worker of a completed job."""
        self._jobs.remove(job)
        worker = self._busy.pop(job)
        worker.set_paused(False)
        worker.idle_since = time.monotonic()
        if self._is_reusable(worker, job):
            self._idle.append(worker)
        else:
            worker.close()

    def dispatch_jobs(self) -> None:
        """Start, pause and resume jobs, so that those with the highest priority run."""
        self._record_time()
        running: list[Job] = []
        for job in sort_by_priority(self._jobs, self._busy, self._usage):
            if can_run(job, running, self._settings.workers) and (job in self._busy or self._try_start(job)):
                running.append(job)
        for job, worker in self._busy.items():
            worker.set_paused(job not in running)
            if not worker.low_priority and should_demote(job, self._jobs):
                worker.lower_priority()

    def ensure_idle_worker(self) -> None:
        """Keep a worker ready for the next short job, since on some systems one takes seconds to start."""
        has_capacity = len(self._workers) < self._settings.max_processes
        if has_capacity and all(worker.low_priority for worker in self._idle):
            self._idle.insert(0, WorkerHandle(self._settings))

    def measure_memory(self) -> dict[WorkerHandle, int]:
        """Call it without the lock: each read releases the GIL, which is slow to regain under load."""
        return {worker: worker.memory for worker in self._workers}

    def enforce_limits(self, memory: dict[WorkerHandle, int]) -> dict[Job, str]:
        """Reclaim memory if needed. Return an error message for each job that exceeds a limit."""
        self._memory = {worker: memory.get(worker, 0) for worker in self._workers}
        failed = {}
        for job, worker in self._busy.items():
            job.peak_memory = max(job.peak_memory, self._memory[worker])
            if self._memory[worker] > self._settings.job_megabytes * MEGABYTE:
                failed[job] = OUT_OF_MEMORY
            elif job.seconds > self._settings.job_seconds:
                failed[job] = (
                    "This took longer than the server's limit of "
                    f"{format_number(self._settings.job_seconds)} "
                    "seconds. Try a smaller graph or a quicker method, or run it in Python."
                )
        if not failed and self._free_memory < 0:
            self._reclaim_memory()
        self._close_idle_workers()
        return failed

    def close(self) -> None:
        threads = [worker.close() for worker in self._workers]
        self._jobs, self._busy, self._idle = [], {}, []
        for thread in threads:
            thread.join()

    @property
    def _workers(self) -> list[WorkerHandle]:
        return [*self._busy.values(), *self._idle]

    @property
    def _free_memory(self) -> int:
        used = sum(self._memory.get(worker, 0) for worker in self._workers)
        return self._settings.all_jobs_megabytes * MEGABYTE - used

    def _is_reusable(self, worker: WorkerHandle, job: Job) -> bool:
        if _is_large(job):  # sending the graph again is slow, but one idle copy is enough
            return not any(other.has_graph(job.work.graph) for other in self._idle)
        has_compiled = job.is_long and job.work.may_compile
        return not (worker.low_priority or worker.memory > _MAX_RETAINED_BYTES or has_compiled)

    def _record_time(self) -> None:
        now = time.monotonic()
        running = [job for job, worker in self._busy.items() if worker.started and not worker.paused]
        for job in running:
            job.seconds += now - self._recorded_at
        self._usage.record_time(running, now - self._recorded_at)
        self._recorded_at = now

    def _try_start(self, job: Job) -> bool:
        long_jobs = [other for other in self._busy if other.is_long]
        processes = self._settings.max_processes
        if job.peak_memory and long_jobs and self._free_memory < _RESTART_MARGIN * job.peak_memory:
            return False
        if _is_large(job) and sum(_is_same_screen(job, other) for other in self._busy) >= _MAX_GRAPH_COPIES:
            return False
        if job.is_heavy and len(self._busy) + 1 >= processes:  # the last process is for lighter jobs
            return False
        if len(self._busy) >= processes:
            if not (long_jobs and (victim := choose_victim(long_jobs)).is_heavy):
                return False
            self._requeue_job(victim)
        worker = self._busy[job] = self._acquire_worker(job)
        worker.reset_progress(job.work)
        threading.Thread(target=self._run, args=(job, worker), name="eigencut-job", daemon=True).start()
        return True

    def _acquire_worker(self, job: Job) -> WorkerHandle:
        """Prefer a worker that has the graph, then the last used of normal priority, then a new one."""
        graph = job.work.graph
        suitable = [worker for worker in self._idle if worker.has_graph(graph) or not worker.low_priority]
        for worker in sorted(suitable, key=lambda worker: worker.has_graph(graph))[::-1]:
            self._idle.remove(worker)
            if not worker.died:
                return worker
            worker.close()
        if self._idle and len(self._workers) >= self._settings.max_processes:
            self._idle.pop(0).close()
        return WorkerHandle(self._settings)

    def _requeue_job(self, job: Job) -> None:
        self._busy.pop(job).close()

    def _reclaim_memory(self) -> None:
        """Close the idle worker with the most memory, or else requeue one of the large jobs."""
        threshold = self._settings.all_jobs_megabytes * MEGABYTE / (4 * len(self._workers))
        large_jobs = [job for job, worker in self._busy.items() if self._memory[worker] > threshold]
        if idle := [worker for worker in self._idle if self._memory[worker] > threshold]:
            self._idle.remove(largest := max(idle, key=self._memory.__getitem__))
            largest.close()
        elif len(large_jobs) > 1:
            self._requeue_job(choose_victim(large_jobs))

    def _close_idle_workers(self) -> None:
        standby = next((worker for worker in reversed(self._idle) if not worker.low_priority), None)
        for worker in self._idle.copy():
            if worker is not standby and time.monotonic() - worker.idle_since > _IDLE_TIMEOUT_SECONDS:
                self._idle.remove(worker)
                worker.close()


def _is_large(job: Job) -> bool:
    graph = job.work.graph
    return graph is not None and len(graph) + graph.edge_count > _MIN_LARGE_SIZE


def _is_same_screen(job: Job, other: Job) -> bool:
    return other.work.graph is job.work.graph and job.waiters.keys() <= other.waiters.keys()
