"""The replies to students' polls. A live class's screen is rendered and compressed once for all of them."""

import time
from collections.abc import Collection
from typing import Any

from plotly.io.json import to_json_plotly

from eigencut.components.classroom.panel import build_panel_data
from eigencut.components.specs.context import build_context, hash_values
from eigencut.server.classroom.participants import Participant
from eigencut.server.reply_cache import Reply, ReplyCache

_VOLATILE_SECONDS = 10  # so that a failed job is not retried at every poll


def fetch_screen(
    replies: ReplyCache, participant: Participant, dark: bool, cached_parts: Collection[str]
) -> Reply:
    """Its `tag` hashes the content, so that a browser receives each screen once, also across restarts."""
    record, student = participant.record, participant.student
    assert student
    client_id = student.id if record.deadline else record.id
    homework_key = (participant.step, participant.read_state(), record.deadline) if record.deadline else None
    key = hash_values(record.id, record.revision, client_id, homework_key, dark)
    if cached := replies.find_reply(key, cached_parts, client_id):
        return cached
    state = participant.read_state()
    assert state
    context = build_context(replies.service, {"link": state.link, "clientId": client_id, "dark": dark})

    def add_panel(reply: dict[str, Any]) -> dict[str, Any]:
        content = {
            "panel": build_panel_data(context, state),
            "reply": reply,
            "isPending": bool(context.pending),
        }
        if record.deadline:
            step_count = participant.database.count_slides(record.id)
            content["homework"] = {"name": student.name, "deadline": record.deadline, "stepCount": step_count}
        return content | {"tag": hash_values(to_json_plotly(content))}

    return replies.fetch_reply(key, cached_parts, context, (None, state), add_panel, _VOLATILE_SECONDS)


class Attendance:
    """When each student of a live class last polled. It is kept in memory only."""

    TIMEOUT_SECONDS = 10

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._seen: dict[str, float] = {}

    def record_poll(self, student_id: str) -> None:
        if student_id in self._seen or len(self._seen) < self._capacity:
            self._seen[student_id] = time.monotonic()

    def count_students(self) -> int:
        cutoff = time.monotonic() - self.TIMEOUT_SECONDS
        self._seen = {id: seen for id, seen in self._seen.copy().items() if seen > cutoff}
        return len(self._seen)
