"""Answers the page's keyed calls from the cache, or by a job on a worker."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from eigencut.analysis.editing.edits import edit
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.graph import Graph
from eigencut.components.specs.service import Capabilities, Failed, Pending, Ready, Status
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.allocator import trim_heap
from eigencut.server.classroom.database import ClassDatabase
from eigencut.server.jobs.job import CacheKey, CallKey, Work
from eigencut.server.jobs.job_manager import JobManager
from eigencut.server.jobs.outcomes import TransientError, try_call
from eigencut.server.jobs.warmup import iter_warm_up_work
from eigencut.server.settings import Settings
from eigencut.server.storage.sources import Sources
from eigencut.server.storage.store import Store

_TICK_SECONDS = 0.1
_TRIM_SECONDS = 1
_SWEEP_SECONDS = 60
_WARM_UP_DELAY_SECONDS = 3  # so that the first page load has priority
_MIN_IDLE_SECONDS = 1


class GraphService:
    def __init__(self, settings: Settings) -> None:
        self.store = Store(settings)
        self.classes = ClassDatabase(settings)
        self.asked_steps: dict[str, tuple[int, int, float]] = {}
        self.sources = Sources(settings, self.store)
        self.jobs = JobManager(settings)
        self.capabilities = Capabilities(
            settings.uploads,
            settings.upload_megabytes,
            settings.retention_days,
            self.sources.opening_graph,
            str(settings.lessons) if settings.lessons else None,
            bool(settings.password),
            self.sources.project_views,
        )
        self.read_files = self.sources.read_files
        self.poll_jobs, self.cancel_jobs = self.jobs.poll_jobs, self.jobs.cancel_jobs
        self.warmed_up = threading.Event()
        self._settings = settings
        self._start_once = threading.Lock()
        self._closed = threading.Event()
        self._last_request = 0.0

    def request_graph(self, spec: GraphSpec, client_id: str) -> Status[Graph]:
        key = CacheKey(spec)
        try:
            self.sources.require_source(spec.source)
            if outcome := self.jobs.cache.get(key):
                return outcome
            if not spec.edits:
                return self.jobs.request_result(key, client_id, self.sources.make_load_work(spec))
        except EigencutError as error:
            return Failed(error)
        unedited = self.request_graph(replace(spec, edits=""), client_id)
        if not isinstance(unedited, Ready):
            return unedited
        work = Work(partial(edit, edits=spec.edits), unedited.value, "Applying the edits")
        return self.jobs.request_result(key, client_id, work)

    def request_result[T](
        self, spec: GraphSpec, function: Callable[..., T], parameters: Mapping[str, Any], client_id: str
    ) -> Status[T]:
        graph = self.request_graph(spec, client_id)
        if not isinstance(graph, Ready):
            return graph
        call = CallKey(f"{function.__module__}.{function.__qualname__}", repr(sorted(parameters.items())))
        key, work = CacheKey(spec, call), Work(partial(function, **parameters), graph.value)
        return self.jobs.cache.get(key) or self.jobs.request_result(key, client_id, work)

    def wait_for[T](self, request: Callable[[str], Status[T]], should_wait: Callable[[Pending], bool]) -> T:
        """Poll `request` with a new client id until it completes. Cancel if `should_wait` is false."""
        client_id = secrets.token_hex(8)
        while isinstance(answer := request(client_id), Pending):
            if not should_wait(answer):
                self.cancel_jobs([answer.ticket], client_id)
                raise TransientError("The work was canceled.")
            time.sleep(0.03)
        if isinstance(answer, Failed):
            raise copy(answer.error)  # raising the cached instance would accumulate tracebacks
        return answer.value

    def record_request(self) -> None:
        """The first call starts the background threads."""
        self._last_request = time.monotonic()
        if self._start_once.acquire(blocking=False):
            threading.Thread(target=self._run_maintenance, name="eigencut-service", daemon=True).start()
            if self._settings.warm_up:
                threading.Thread(target=self._run_warm_up, name="eigencut-service", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.jobs.close()
        self.classes.close()

    def _run_maintenance(self) -> None:
        swept_at = trimmed_at = -math.inf
        while not self._closed.is_set():
            try_call(self.jobs.enforce_limits)
            if time.monotonic() - swept_at > _SWEEP_SECONDS:
                swept_at = time.monotonic()
                try_call(self._remove_expired)
                try_call(self.classes.remove_expired)
            if self._last_request > trimmed_at and time.monotonic() - trimmed_at > _TRIM_SECONDS:
                trimmed_at = time.monotonic()
                trim_heap()
            self._closed.wait(_TICK_SECONDS)

    def _remove_expired(self) -> None:
        for expired in self.store.remove_expired():
            self.jobs.remove_source(expired)

    def _run_warm_up(self) -> None:
        """Compile each method, and then migrate the uploads of earlier formats by loading them."""
        self._closed.wait(_WARM_UP_DELAY_SECONDS)
        for index, work in enumerate(iter_warm_up_work()):
            self._run_when_idle(
                partial(self.jobs.request_result, CacheKey(GraphSpec(f"warm-up {index}")), work=work)
            )
        self.warmed_up.set()
        for id in self.store.iter_legacy_ids():
            self._run_when_idle(partial(self.request_graph, GraphSpec(id)))

    def _run_when_idle(self, request: Callable[[str], Status[Any]]) -> None:
        while not self._closed.is_set():
            if self.jobs.is_idle and time.monotonic() - self._last_request >= _MIN_IDLE_SECONDS:
                with suppress(EigencutError):  # an unexpected exception has been logged
                    self.wait_for(request, lambda _: True)
                return
            self._closed.wait(_TICK_SECONDS)
