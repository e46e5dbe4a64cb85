"""The CPU and memory limits of this process, including a container's cgroup limits."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from ..errors import EigencutError, Remedies

_CGROUP_ROOT, _CGROUP_MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_budget_bytes: int | None = None


@cache
def count_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [*_read_limits("", "cpu.max"), *_read_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([cores, *(math.ceil(quota / period) for quota, period in quotas)])


@cache
def get_memory_limit() -> int:
    """In bytes."""
    limits = [*_read_limits("", "memory.max"), *_read_limits("memory", "memory.limit_in_bytes")]
    return min([psutil.virtual_memory().total, *(limit for (limit,) in limits)])


def set_memory_budget(byte_count: int) -> None:
    """Set the limit that `require_memory` enforces in this process, such as a server's worker."""
    global _budget_bytes
    _budget_bytes = byte_count


def require_memory(byte_count: float, task: str, advice: str, remedies: Remedies | None = None) -> None:
    """Raise if the peak `byte_count` of `task` exceeds the limit. `advice` ends the error message."""
    limit = _budget_bytes or get_memory_limit()
    if byte_count > limit:
        raise EigencutError(
            f"{task} would take about {byte_count / 2**20:,.0f} MB of memory, and the limit here is "
            f"{limit / 2**20:,.0f} MB. {advice}",
            remedies,
        )


def _read_limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The integers in `files`, for this process's cgroup and each ancestor that sets a limit.

    cgroup v2 has a single hierarchy, whose `controller` is "".
    """
    for line in _CGROUP_MEMBERSHIP.read_text().splitlines() if _CGROUP_MEMBERSHIP.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controller not in controllers.split(","):
            continue
        leaf = Path(path.lstrip("/"))
        for group in (leaf, *leaf.parents):
            directory = _CGROUP_ROOT / controller / group
            with suppress(OSError, ValueError):  # not mounted here, or "max"
                fields = " ".join((directory / name).read_text() for name in files).split()
                if int(fields[0]) > 0:
                    yield [int(field) for field in fields]
