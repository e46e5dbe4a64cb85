"""Merges identical requests into one job, which runs while any client waits for it."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from eigencut.components.specs.service import Failed, Pending, Ready, Status
from eigencut.server.jobs.cache import Cache
from eigencut.server.jobs.job import CacheKey, Job, Work
from eigencut.server.jobs.outcomes import Outcome, TransientError, log, try_call
from eigencut.server.jobs.pool import Pool
from eigencut.server.jobs.serialization import unpack_value
from eigencut.server.jobs.worker import Reply
from eigencut.server.jobs.worker_handle import WorkerHandle
from eigencut.server.settings import MEGABYTE, Settings

_INITIAL_WAIT_SECONDS = 0.1  # waiting for a new job often saves the page a poll
_MAX_POLL_SECONDS = 75  # browsers throttle the timers of a hidden tab to once a minute
_MAX_RESTARTS = 2  # after SIGKILL, which other jobs' memory use may have caused
_RETRY_AFTER_SECONDS = 2  # this long after an error is delivered, a request starts a new job
_BUSY = "The server has too much work waiting. Try again in a minute."
_STOPPED = "The work was stopped. Try again."
_TOO_LARGE = "This is too large for the server to hold. Try a smaller graph, or run it in Python."


@dataclass
class _HeldError:
    """A transient error, held for one client that was waiting when it occurred."""

    outcome: Outcome
    expires_at: float


class JobManager:
    def __init__(self, settings: Settings) -> None:
        self.cache = Cache(settings.cache_megabytes * MEGABYTE)
        self._pool = Pool(settings, self._run_job)
        self._settings = settings
        self._secret = secrets.token_bytes(16)
        self._lock = threading.RLock()
        self._jobs: dict[str, Job] = {}  # by ticket
        self._held_errors: dict[tuple[str, str], _HeldError] = {}  # by ticket and client id
        self._closed = False

    @property
    def is_idle(self) -> bool:
        return not self._jobs

    def request_result(self, key: CacheKey, client_id: str, work: Work) -> Status[Any]:
        """Return the cached outcome of `key`, or else join or start its job."""
        ticket = hashlib.blake2b(ascii(key).encode(), key=self._secret, digest_size=12).hexdigest()
        now = time.monotonic()
        with self._lock:
            if outcome := self.cache.get(key):
                return outcome
            if held := self._held_errors.get((ticket, client_id)):
                held.expires_at = min(held.expires_at, now + _RETRY_AFTER_SECONDS)
                return held.outcome
            is_new = ticket not in self._jobs
            job = self._jobs.setdefault(ticket, Job(key, ticket, work))
            job.waiters[client_id] = now
            if is_new:
                self._submit_job(job)
            has_started = is_new and self._pool.get_worker(job)
        if has_started and self._pool.get_kind_seconds(job) < _INITIAL_WAIT_SECONDS:
            job.done.wait(_INITIAL_WAIT_SECONDS)
        with self._lock:
            if job.outcome is None:
                return self._pool.get_progress(job)
            self._held_errors.pop((ticket, client_id), None)  # the return delivers it
        return job.outcome

    def poll_jobs(self, tickets: Sequence[str], client_id: str) -> list[Pending]:
        if not tickets:
            return []
        with self._lock:
            jobs = [self._jobs[ticket] for ticket in tickets if ticket in self._jobs]
            for job in jobs:
                job.waiters[client_id] = time.monotonic()
                self.cache.get(CacheKey(job.key.spec))  # a result is cached only while its graph is
            return [self._pool.get_progress(job) for job in jobs]

    def cancel_jobs(self, tickets: Sequence[str], client_id: str) -> None:
        if not tickets:
            return
        with self._lock:
            for ticket in tickets:
                if job := self._jobs.get(ticket):
                    job.waiters.pop(client_id, None)
            self._stop_where(self._is_abandoned)

    def remove_source(self, source: str) -> None:
        """Stop the jobs and evict the cache entries of `source`."""
        with self._lock:
            self._stop_where(lambda job: job.key.spec.source == source)
            self.cache.evict_source(source)

    def enforce_limits(self) -> None:
        """Stop jobs that are abandoned or exceed a limit, and reschedule the rest."""
        memory, now = self._pool.measure_memory(), time.monotonic()
        with self._lock:
            if self._closed:
                return
            for job in self._jobs.values():
                # The timeout for a client that stops polling grows with the job's run time.
                timeout = self._settings.patience_seconds + min(job.seconds / 4, _MAX_POLL_SECONDS)
                job.waiters = {key: seen for key, seen in job.waiters.items() if now - seen < timeout}
            for job, reason in self._pool.enforce_limits(memory).items():
                self._fail_job(job, reason)
            self._stop_where(self._is_abandoned)
            self._drop_expired_errors(now)
            self._pool.ensure_idle_worker()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._pool.close()
            self._stop_where(lambda job: True)

    def _submit_job(self, job: Job) -> None:
        if self._closed or self._pool.queue_length >= self._settings.queue_length:
            self._fail_job(job, _STOPPED if self._closed else _BUSY)
        else:
            self._pool.submit_job(job)
            self._pool.dispatch_jobs()

    def _run_job(self, job: Job, worker: WorkerHandle) -> None:
        shares_memo = job.key.item is not None  # a job that builds a graph runs on another graph, or on none
        memo = self.cache.get_memo(job.key.spec) if shares_memo else {}
        response = try_call(lambda: worker.run_work(job.work, memo))
        with self._lock:
            if self._pool.get_worker(job) is not worker:  # stopped or requeued
                return
            job.kill_count += worker.was_killed
            if isinstance(response, Ready):
                job.cpu_seconds = response.value.cpu_seconds
                self._pool.release_worker(job)
            elif worker.was_killed and job.kill_count <= _MAX_RESTARTS:
                self._pool.requeue_killed(job)
            else:
                self._finish_job(job, response)
            self._pool.dispatch_jobs()
        if isinstance(response, Ready):
            reply: Reply = response.value
            for failure in reply.failures:
                log.error(failure)
            unpacked = try_call(lambda: unpack_value(reply.outcome, job.work.graph))
            outcome = unpacked.value if isinstance(unpacked, Ready) else unpacked
            with self._lock:
                if self._jobs.get(job.ticket) is job:
                    self.cache.update_memo(job.key.spec, reply.memo if shares_memo else {})
                    self._finish_job(job, outcome, len(reply.outcome))

    def _is_abandoned(self, job: Job) -> bool:
        """A short job that has started may finish, which is cheaper than replacing its worker."""
        return not job.waiters and (job.is_long or not self._pool.get_worker(job))

    def _stop_where(self, predicate: Callable[[Job], bool]) -> None:
        for job in list(filter(predicate, self._jobs.values())):
            self._fail_job(job, _STOPPED)
        self._pool.dispatch_jobs()

    def _fail_job(self, job: Job, reason: str) -> None:
        self._finish_job(job, Failed(TransientError(reason)))

    def _finish_job(self, job: Job, outcome: Outcome, packed_size: int = 0) -> None:
        self._pool.remove_job(job)
        if not _is_transient(outcome) and not self.cache.put(job.key, outcome, packed_size):
            outcome = Failed(TransientError(_TOO_LARGE))
        if _is_transient(outcome):
            expires_at = time.monotonic() + _MAX_POLL_SECONDS
            for client_id in job.waiters:
                self._held_errors[job.ticket, client_id] = _HeldError(outcome, expires_at)
        del self._jobs[job.ticket]
        job.outcome = outcome
        job.done.set()

    def _drop_expired_errors(self, now: float) -> None:
        # A page repeats its requests whenever another job ends, which must not count as a retry.
        waiting = {client_id for job in self._jobs.values() for client_id in job.waiters}
        for (ticket, client_id), held in list(self._held_errors.items()):
            if client_id in waiting:
                held.expires_at = max(held.expires_at, now + _RETRY_AFTER_SECONDS)
            elif held.expires_at < now:
                del self._held_errors[ticket, client_id]


def _is_transient(outcome: Outcome) -> bool:
    return isinstance(outcome, Failed) and isinstance(outcome.error, TransientError)
