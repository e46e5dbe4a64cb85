"""The scheduling policy: least attained service, shared fairly among clients.

Costs are measured, never predicted. The client with the least recent run time goes first, and no long
job blocks a short one. The other jobs wait, paused if they have started.
"""

from collections.abc import Collection, Container, Hashable

from eigencut.server.jobs.job import Job

_HALF_LIFE_SECONDS = 15
_SLOW_PENALTY_SECONDS = 1  # added to the usage of a long job's client
_MIN_SLOW_SECONDS = 0.2  # a kind of job that averages this long gets the full penalty
_QUICK_BONUS_SECONDS = 5  # subtracted from the usage of a quick job's client
_MAX_QUICK_SECONDS = 0.04  # a kind of job that averages less is quick
_MAX_KIND_COUNT = 1000
_MIN_USAGE_SECONDS = 0.01


class Usage:
    """Exponentially decaying run time per client. Without it, a stream of short jobs would cost nothing."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._by_kind: dict[Hashable, float] = {}  # the latest last

    def record_time(self, running: Collection[Job], elapsed: float) -> None:
        decay = 0.5 ** (elapsed / _HALF_LIFE_SECONDS)
        waiting = {client_id for job in running for client_id in job.waiters}
        self._seconds = {
            client_id: decay * seconds
            for client_id, seconds in self._seconds.items()
            if seconds > _MIN_USAGE_SECONDS or client_id in waiting
        }
        for job in running:
            for client_id in job.waiters:
                self._seconds[client_id] = self._seconds.get(client_id, 0) + elapsed / len(job.waiters)

    def record_end(self, job: Job) -> None:
        if seconds := job.cpu_seconds or job.seconds:
            self._by_kind[job.kind] = (self._by_kind.pop(job.kind, seconds) + seconds) / 2
        if len(self._by_kind) > _MAX_KIND_COUNT:
            del self._by_kind[next(iter(self._by_kind))]

    def get_kind_seconds(self, job: Job) -> float:
        """The moving average of the CPU time of the same function on graphs of this size."""
        return self._by_kind.get(job.kind, 0.0)

    def get_client_seconds(self, job: Job) -> float:
        """The minimum usage among the clients that wait for `job`."""
        return min((self._seconds.get(client_id, 0.0) for client_id in job.waiters), default=0.0)


def sort_by_priority(jobs: Collection[Job], started: Container[Job], usage: Usage) -> list[Job]:
    """Ties keep the order of arrival. A short job that has started is never overtaken."""

    def get_sort_key(job: Job) -> tuple[float, ...]:
        # A job's run time counts only once it is heavy: if many jobs alternated, each would hold a process.
        credit = 0 if job.is_heavy else job.seconds
        kind_seconds = usage.get_kind_seconds(job)
        slowness = 1 if job.is_long else min(kind_seconds / _MIN_SLOW_SECONDS, 1)
        cost = usage.get_client_seconds(job) - credit + _SLOW_PENALTY_SECONDS * slowness
        cost -= _QUICK_BONUS_SECONDS * (not job.is_long and 0 < kind_seconds < _MAX_QUICK_SECONDS)
        return job.is_long or job not in started, cost, -credit

    return sorted(jobs, key=get_sort_key)


def can_run(job: Job, running: Collection[Job], workers: int) -> bool:
    """Up to `workers` long jobs run, and one more job of any kind, so long work cannot block short work."""
    return len(running) <= workers and (not job.is_long or sum(other.is_long for other in running) < workers)


def should_demote(job: Job, jobs: Collection[Job]) -> bool:
    """Whether to lower the OS priority of `job`: it is heavy, and other clients have jobs too."""
    others = (other for other in jobs if other.waiters and other.waiters.keys().isdisjoint(job.waiters))
    return job.is_heavy and any(others)


def choose_victim(jobs: Collection[Job]) -> Job:
    """The job to requeue: the one with the least run time, of the client with the most jobs."""

    def count_client_jobs(job: Job) -> int:
        return sum(not job.waiters.keys().isdisjoint(other.waiters) for other in jobs)

    return min(jobs, key=lambda job: (-count_client_jobs(job), job.seconds))
