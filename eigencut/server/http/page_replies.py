"""Answers the page's callback through the reply cache."""

from collections.abc import Callable
from typing import Any

import flask
import orjson

from eigencut.components.classroom.slides import ClassState
from eigencut.components.lessons.state import resolve_lesson_state
from eigencut.components.specs.context import RequestContext, build_context, hash_values
from eigencut.server.http.compression import Segment, build_gzip_response
from eigencut.server.reply_cache import Reply, ReplyCache, States
from eigencut.server.service import GraphService

# What Dash writes around the callback's return value
_DASH_START, _DASH_END = Segment(b'{"multi":true,"response":{"reply":{"data":'), Segment(b"}}}")


class PageReplies:
    def __init__(
        self, service: GraphService, find_class_state: Callable[[object], tuple[bool, ClassState | None]]
    ) -> None:
        self._service, self._find_class_state = service, find_class_state
        self._replies = ReplyCache(service)

    def handle_request(self, request: dict[str, Any]) -> orjson.Fragment:
        """The Dash callback."""
        context = build_context(self._service, request)
        key, states = self._resolve_key(context, request)

        def add_tickets(page: dict[str, Any]) -> dict[str, Any]:
            return page | {"tickets": {name: job.ticket for name, job in context.pending.items()}}

        reply = self._replies.fetch_reply(key, request.get("cachedParts", ()), context, states, add_tickets)
        return orjson.Fragment(b"".join(segment.content for segment in self._finish_reply(reply, request)))

    def serve_cached_reply(self) -> flask.Response | None:
        """A `before_request` hook, since Dash's dispatch and compression cost more than all the rest.

        Register it last, so that the host and the password have been checked.
        """
        if flask.request.endpoint != "/_dash-update-component" or not flask.request.accept_encodings["gzip"]:
            return None
        match flask.request.get_json():
            case {"output": "reply.data", "inputs": [{"value": {"link": dict()} as request}]}:
                context = build_context(self._service, request)
                key, _ = self._resolve_key(context, request)
                if reply := self._replies.find_reply(key, request.get("cachedParts", ()), context.client_id):
                    return build_gzip_response([_DASH_START, *self._finish_reply(reply, request), _DASH_END])
        return None

    def _resolve_key(self, context: RequestContext, request: dict[str, Any]) -> tuple[str, States]:
        """The link stands for its `ViewSpec`, which is a function of it and slow to resolve."""
        credentials = request.get("credentials")
        is_in_class, class_state = self._find_class_state(credentials) if credentials else (False, None)
        if is_in_class:
            context.withheld_steps = frozenset()
        state = resolve_lesson_state(context)  # or a note says why there is none
        steps = state and hash(tuple(step.source for step in state.lesson.steps))
        lesson = state and (state.lesson.file, state.lesson.title, steps)
        inputs = sorted(context.link.items()), bool(request.get("dark")), sorted(context.canceled)
        return hash_values(inputs, lesson, context.notes, class_state), (state, class_state)

    def _finish_reply(self, reply: Reply, request: dict[str, Any]) -> list[Segment]:
        """Cancel the jobs of the client's previous screen, and add the request's `serial`."""
        obsolete = [ticket for ticket in request.get("pendingTickets", ()) if ticket not in reply.tickets]
        self._service.cancel_jobs(obsolete, str(request.get("clientId")))
        return [*reply.segments, Segment(b',"serial":%b}' % orjson.dumps(request.get("serial")))]
