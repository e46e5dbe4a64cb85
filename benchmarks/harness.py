"""Shared by all benchmarks: timing, table rows, and the runner for one area."""

import os
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from eigencut.analysis.graph import Graph
from eigencut.analysis.loading.generators import generate

os.environ.setdefault("EIGENCUT_INTERPRET", "0")  # or a small warm-up would load no machine code


@dataclass(frozen=True)
class Comparison:
    """One computation on one graph, timed against the fastest peer library.

    `check` summarizes how the results compare. `capped` marks a peer that was stopped early,
    which makes the ratio a lower bound. `sound` is False if the result is too poor for its speed to count.
    """

    work: str
    graph: str
    seconds: float
    peer: str
    peer_seconds: float
    check: str
    capped: bool = False
    sound: bool = True

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def time_call[T](call: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """Return the minimum wall time of `repeats` runs, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def copy_uncached(graph: Graph) -> Graph:
    """A copy with an empty memo, so that one run cannot reuse another's results."""
    return replace(graph)


def run_area(area: str, graphs: dict[str, Graph]) -> tuple[list[Comparison], float]:
    """Print an area's rows as they come. Return them with this process's peak memory in megabytes."""
    run = import_module(f"benchmarks.{area}").run
    if area not in ("loading", "files"):  # which write their own files, whatever graphs they are given
        list(run({"warm-up": generate("planted", size=300, inside=0.04, between=0.002)}))
    rows = []
    for row in run(graphs):
        print(
            f"{row.work:<28} {row.graph:<16} {row.seconds:8.3f} s  {row.peer:<20} {row.peer_seconds:8.3f} s "
            f"{format_ratio(row.ratio, row.capped)}  {row.check}",
            flush=True,
        )
        rows.append(row)
    return rows, get_peak_megabytes()


def get_peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def format_ratio(ratio: float, is_lower_bound: bool) -> str:
    return f"{'≥' if is_lower_bound else ''}{ratio:,.1f}×".rjust(10)
