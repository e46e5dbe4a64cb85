"""The page's `Service` without a server: it computes in the calling thread, so no status is pending."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

from eigencut.analysis.editing.edits import edit
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.graph import Graph
from eigencut.components.specs.service import Capabilities, Failed, Pending, Ready, Status
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.settings import Settings
from eigencut.server.storage.sources import Sources
from eigencut.server.storage.store import Store


class LocalService:
    def __init__(self, settings: Settings) -> None:
        self.sources = Sources(settings, Store(settings))
        lessons = str(settings.lessons) if settings.lessons else None
        self.capabilities = Capabilities(False, 0, None, self.sources.opening_graph, lessons)
        self.asked_steps: dict[str, tuple[int, int, float]] = {}
        self.read_files = self.sources.read_files
        self._statuses: dict[Hashable, Status[Any]] = {}

    def request_graph(self, spec: GraphSpec, client_id: str) -> Status[Graph]:
        if spec.edits:
            return self.request_result(spec.unedited, edit, {"edits": spec.edits}, client_id)
        return self._compute_once(spec, lambda: self.sources.make_load_work(spec).call())

    def request_result[T](
        self, spec: GraphSpec, function: Callable[..., T], parameters: Mapping[str, Any], client_id: str
    ) -> Status[T]:
        graph = self.request_graph(spec, client_id)
        if not isinstance(graph, Ready):
            return graph
        key = spec, function, repr(sorted(parameters.items()))
        return self._compute_once(key, partial(function, graph.value, **parameters))

    def poll_jobs(self, tickets: Sequence[str], client_id: str) -> list[Pending]:
        return []

    def cancel_jobs(self, tickets: Sequence[str], client_id: str) -> None:
        pass

    def _compute_once[T](self, key: Hashable, compute: Callable[[], T]) -> Status[T]:
        if key not in self._statuses:
            try:
                self._statuses[key] = Ready(compute())
            except EigencutError as error:
                self._statuses[key] = Failed(error)
        return self._statuses[key]
