"""Rendered and compressed replies, which share the byte limit of the cache of graphs and results."""

import math
import threading
import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from plotly.io.json import to_json_plotly

from eigencut.components.classroom.slides import ClassState
from eigencut.components.lessons.state import LessonState
from eigencut.components.page.render import render_page
from eigencut.components.specs.context import RequestContext
from eigencut.components.specs.service import NoSuchGraph, Ready
from eigencut.server.http.compression import Segment
from eigencut.server.jobs.outcomes import TransientError, try_call
from eigencut.server.service import GraphService

type States = tuple[LessonState | None, ClassState | None]
_MAX_ENTRY_FRACTION = 1 / 8  # of the cache, so that a reply cannot evict the results that it shows
_PARTS_START, _COMMA, _PARTS_END = map(Segment, (b',"parts":{', b",", b"}"))


class Reply(NamedTuple):
    """Valid while its `sources` exist and its `tickets` are pending. Its parts are cached apart."""

    segments: list[Segment]  # a JSON object without its closing brace
    tag: str
    part_keys: list[str]
    sources: set[str]
    tickets: list[str]
    expires_at: float

    def add_parts(self, parts: list[Segment]) -> Reply:
        members = [segment for part in parts for segment in (_COMMA, part)][1:]
        return self._replace(segments=[*self.segments, _PARTS_START, *members, _PARTS_END])


class ReplyCache:
    def __init__(self, service: GraphService) -> None:
        self.service, self._cache = service, service.jobs.cache
        self._render_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def find_reply(self, key: str, cached_parts: Collection[str], client_id: str) -> Reply | None:
        """As rendering does, this makes `client_id` wait for the reply's pending jobs."""
        reply: Reply | None = self._cache.get(key)
        if not (reply and self._is_valid(reply, client_id)):
            return None
        parts = [self._cache.get(part) for part in reply.part_keys if part not in cached_parts]
        return reply.add_parts(parts) if all(parts) else None

    def fetch_reply(
        self,
        key: str,
        cached_parts: Collection[str],
        context: RequestContext,
        states: States,
        wrap_page: Callable[[dict[str, Any]], dict[str, Any]],
        volatile_seconds: float = 0,
    ) -> Reply:
        """The cached reply, or else the wrapped page. `key` must cover all that `Reply` does not check.

        Concurrent requests for `key` render once. A transient error, or the list of the lesson files,
        is cached for `volatile_seconds`.
        """
        with self._render_locks.setdefault(key, threading.Lock()):
            if reply := self.find_reply(key, cached_parts, context.client_id):
                return reply
            page = render_page(context, frozenset(cached_parts), *states)
            parts = {
                name: Segment(to_json_plotly({name: part})[1:-1].encode())
                for name, part in page.pop("parts").items()
            }
            content = wrap_page(page)
            body = Segment(to_json_plotly(content)[:-1].encode())
            is_transient = any(isinstance(error, TransientError | NoSuchGraph) for error in context.errors)
            is_volatile = is_transient or page.get("link", {}).get("view") == "lessons"
            expires_at = time.monotonic() + volatile_seconds if is_volatile else math.inf
            tickets = [job.ticket for job in context.pending.values()]
            reply = Reply([body], content.get("tag", ""), page["needs"], context.sources, tickets, expires_at)
            is_complete = "status" in page  # or else it has only one of a huge graph's parts
            for name, segment in ({key: body, **parts} if is_complete else parts).items():
                size = len(segment.content) + len(segment.blocks)
                if size < _MAX_ENTRY_FRACTION * self._cache.capacity:
                    self._cache.put_reply(name, reply if name == key else segment, size)
            return reply.add_parts(list(parts.values()))

    def _is_valid(self, reply: Reply, client_id: str) -> bool:
        return (
            time.monotonic() < reply.expires_at
            and try_call(lambda: self.service.sources.has_all(reply.sources)) == Ready(True)
            and len(self.service.poll_jobs(reply.tickets, client_id)) == len(reply.tickets)
        )
