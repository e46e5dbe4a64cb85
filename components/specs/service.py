"""The page's interface to the server: keyed requests whose status is ready, pending or failed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ...analysis.dataset import Dataset
from ...analysis.errors import EigencutError
from ...analysis.graph import Graph
from .view_spec import GraphSpec


class NoSuchGraph(EigencutError):
    """The link names a graph that was deleted, or never existed."""


@dataclass(frozen=True)
class Ready[T]:
    value: T


@dataclass(frozen=True)
class Pending:
    """`ticket` is the same for every identical request, and reveals nothing about the graph."""

    ticket: str
    stage: str
    fraction: float | None = None


@dataclass(frozen=True)
class Failed:
    error: EigencutError


type Status[T] = Ready[T] | Pending | Failed


@dataclass(frozen=True)
class Capabilities:
    """The server settings that the page depends on."""

    uploads: bool
    upload_megabytes: int
    retention_days: float | None
    opening_graph: str  # what a link without a graph shows
    lesson_directory: str | None  # a lecturer's own lessons
    password: bool = False
    project_views: Sequence[Mapping[str, Any]] = ()  # of the project file that is served


class Service(Protocol):
    """`client_id` is a random id per open page. Requesting or polling a job marks the client as waiting."""

    capabilities: Capabilities
    # By live class: its open question's number, the `hash` of that step's source, and a monotonic expiry time
    asked_steps: dict[str, tuple[int, int, float]]

    def request_graph(self, spec: GraphSpec, client_id: str) -> Status[Graph]: ...

    def read_files(self, source: str) -> tuple[Dataset, list[bytes]]:
        """An upload's stored dataset, and the contents of its files."""

    def request_result[T](
        self, spec: GraphSpec, function: Callable[..., T], parameters: Mapping[str, Any], client_id: str
    ) -> Status[T]:
        """The status of `function(graph, **parameters)`."""

    def poll_jobs(self, tickets: Sequence[str], client_id: str) -> list[Pending]:
        """The status of those `tickets` that are still pending."""

    def cancel_jobs(self, tickets: Sequence[str], client_id: str) -> None:
        """Stop waiting for `tickets`. A job is canceled unless another client waits for it."""
