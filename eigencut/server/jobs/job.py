"""A job: its cache key, its work, its waiting clients and its resource usage."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eigencut.analysis.graph import Graph, MemoKey
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.jobs.outcomes import Outcome

_MAX_SHORT_SECONDS = 0.5
_MIN_HEAVY_SECONDS = 2  # more than a slow import takes


class CallKey(NamedTuple):
    function: str  # module and qualified name
    parameters: str  # repr of the sorted items


class CacheKey(NamedTuple):
    spec: GraphSpec
    item: CallKey | MemoKey | None = None  # a call's result, a memo entry, or the graph itself


@dataclass(frozen=True)
class Work:
    """`call(graph)`, or `call()` without a graph. `stage` is shown until the call reports progress."""

    call: Callable[..., Any]
    graph: Graph | None = None
    stage: str = "Working"
    may_compile: bool = False  # if the job `is_long`, its worker exits to free the compiler's memory


@dataclass(eq=False)
class Job:
    key: CacheKey
    ticket: str
    work: Work
    waiters: dict[str, float] = field(default_factory=dict)  # last request time by client id
    seconds: float = 0.0  # run time, excluding time queued or paused
    cpu_seconds: float | None = None  # once it has completed; unlike `seconds`, it does not grow under load
    peak_memory: int = 0
    kill_count: int = 0
    outcome: Outcome | None = None
    done: threading.Event = field(default_factory=threading.Event)

    @property
    def kind(self) -> Hashable:
        """The function without its parameters, and the graph's size within a factor of 2."""
        graph = self.work.graph
        size = self.key.spec if graph is None else (len(graph) + graph.edge_count).bit_length()
        return size, getattr(self.work.call, "func", self.work.call)

    @property
    def is_long(self) -> bool:
        return self.seconds > _MAX_SHORT_SECONDS

    @property
    def is_heavy(self) -> bool:
        """A heavy job may lose its OS priority, or its worker, to other jobs."""
        return self.seconds > _MIN_HEAVY_SECONDS
