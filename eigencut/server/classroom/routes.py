"""The HTTP routes of classes. Ids and tokens travel in the body, so that none reaches a log.

Students poll, since a waiting request would hold one of the server's few threads. For the same reason a
student's request that needs a pending result gets 202 at once.
"""

import re
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Literal

import pandas as pd
from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, FiniteFloat, ValidationError
from werkzeug.exceptions import HTTPException

from eigencut.analysis.errors import EigencutError
from eigencut.analysis.writers.tables import to_csv
from eigencut.components.classroom.answers import describe_answer, grade_answer, parse_answer
from eigencut.components.classroom.overview import (
    render_homework_overview,
    render_live_overview,
    render_summary,
)
from eigencut.components.classroom.slides import ClassState, Slide
from eigencut.components.export import run_exclusively, wait_for_export
from eigencut.components.lessons.files import Lesson
from eigencut.components.lessons.state import resolve_lesson_state
from eigencut.components.lessons.withholding import check_unlisted
from eigencut.components.specs.context import NotReady, RequestContext, build_context
from eigencut.server.classroom import homework
from eigencut.server.classroom.database import ClassRecord
from eigencut.server.classroom.live import LiveClass, Question, render_bar
from eigencut.server.classroom.participants import Credentials, Participant
from eigencut.server.classroom.screens import Attendance, fetch_screen
from eigencut.server.http.compression import Segment, build_gzip_response
from eigencut.server.http.rate_limit import RateLimiter
from eigencut.server.reply_cache import ReplyCache
from eigencut.server.service import GraphService
from eigencut.server.settings import MEGABYTE, Settings
from eigencut.server.storage.store import DAY_SECONDS, StorageError

_MAX_WRONG_CODES_PER_MINUTE = 1200
_MAX_NEW_BROWSERS_PER_HOUR = 1000  # of one class, from one address
_MAX_WITHHOLDING_SECONDS = 600  # since anyone can open a question and leave it open
_WITHDRAWN = "This step’s graph was deleted, so it takes no answers. A missing answer does not count."
_MAX_CACHED_CLASS_COUNT = 100


class _Creation(BaseModel):
    link: dict[str, str]
    deadline: FiniteFloat | None = None  # of an assignment, in seconds since 1970
    roster: str = ""


class _Join(BaseModel):
    code: str = Field(max_length=100)


class _Poll(Credentials):
    tag: str = ""
    dark: bool = False
    cached_parts: list[str] = Field([], alias="cachedParts")


class _Submission(Credentials):
    question: int = Field(ge=1, le=homework.MAX_SLIDE_COUNT)
    value: str | None = Field(None, max_length=1000)  # None only reads the stored answer


class _Command(Credentials):
    """The fields are applied in this order. With none, the command only reads the status."""

    link: dict[str, str] | None = None
    ask: Question | None = None
    close: bool = False
    show: int | None = Field(None, ge=0, le=homework.MAX_SLIDE_COUNT)  # a question's result, or 0 for none
    deadline: FiniteFloat | None = Field(None, gt=0)


class _Report(Credentials):
    address: str = Field("", max_length=1000)  # of the page, for the links
    table: Literal["overview", "grades", "links"] = "overview"


def _parse_body[T: BaseModel](model: type[T]) -> T:
    request.max_content_length = MEGABYTE
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        abort(400, f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}.")


class ClassApi:
    def __init__(self, settings: Settings, service: GraphService) -> None:
        self._settings, self._service, self._database = settings, service, service.classes
        self._creations = RateLimiter(settings.uploads_per_minute)
        self._wrong_codes = RateLimiter(_MAX_WRONG_CODES_PER_MINUTE)
        self._admissions = RateLimiter(_MAX_NEW_BROWSERS_PER_HOUR, 3600)
        self._replies = ReplyCache(service)
        self._get_attendance = lru_cache(_MAX_CACHED_CLASS_COUNT)(
            lambda id: Attendance(homework.MAX_STUDENT_COUNT)
        )

    def register_routes(self, routes: Blueprint) -> None:
        routes.post("/classes/create")(self.create_class)
        routes.post("/classes/join")(self.resolve_code)
        routes.post("/classes/poll")(self.poll_class)
        routes.post("/classes/answer")(self.submit_answer)
        routes.post("/classes/summary")(self.summarize_answers)
        routes.post("/classes/control")(self.control_class)
        routes.post("/classes/results")(self.report_results)
        routes.post("/classes/delete")(self.delete_class)

    def find_state(self, credentials: object) -> tuple[bool, ClassState | None]:
        """Whether a page's `credentials` are valid, and its state. If not, it is served as anyone's is."""
        try:
            participant = Participant.authenticate(self._database, Credentials.model_validate(credentials))
            return True, participant.read_state()
        except ValidationError, HTTPException, EigencutError:
            return False, None

    def _make_context(self, client_id: str, link: dict[str, str]) -> RequestContext:
        context = build_context(self._service, {"link": link, "clientId": client_id})
        return replace(context, withheld_steps=frozenset())

    def _authenticate_lecturer(self, credentials: Credentials) -> Participant:
        participant = Participant.authenticate(self._database, credentials)
        return (
            abort(403, "Only the lecturer's secret link can do this.") if participant.student else participant
        )

    def create_class(self) -> ResponseReturnValue:
        if not self._settings.uploads:
            abort(403, "Uploads are turned off on this server, and with them new classes and assignments.")
        if self._creations.is_exhausted(request.remote_addr):
            abort(429, "Too many classes have come from your address. Try again in a minute.")
        body, secret = _parse_body(_Creation), secrets.token_urlsafe(24)
        self._service.store.check_quota(len(request.get_data()))
        context = self._make_context("", body.link)
        state = resolve_lesson_state(context)
        if body.deadline is not None:
            if not state:
                abort(400, "An assignment is made from a lesson. Open one first.")
            return self._create_assignment(state.lesson, body.roster, body.deadline, secret)
        self._creations.record_request(request.remote_addr)
        with self._database.transaction():
            id = self._database.create_class(state.lesson.title if state else "Live class", secret, None)
            record = Participant.authenticate(self._database, Credentials(id=id, token=secret)).record
            LiveClass(self._database, record, context).show_link(body.link)
        return {"id": id, "token": secret}

    def _create_assignment(
        self, lesson: Lesson, roster: str, deadline: float, secret: str
    ) -> ResponseReturnValue:
        names = homework.parse_roster(roster)
        if deadline <= time.time():
            abort(400, "The deadline has passed. Choose a later one.")
        check_unlisted(lesson, self._service.capabilities.lesson_directory)

        @run_exclusively
        def build_response(context: RequestContext) -> ResponseReturnValue:
            slides = homework.build_slides(lesson)
            self._check_deadline(deadline, time.time(), slides)
            homework.check_keys(context, slides)
            self._creations.record_request(request.remote_addr)
            id = homework.create_assignment(self._database, lesson.title, slides, names, deadline, secret)
            return {"id": id, "token": secret}

        return wait_for_export(self._service, {"link": {}, "clientId": "assignments"}, build_response)

    def _check_deadline(self, deadline: float, created: float, slides: Sequence[Slide]) -> None:
        homework.check_deadline(deadline, created, slides, self._service.store, self._settings.retention_days)

    def resolve_code(self) -> ResponseReturnValue:
        """Only wrong codes count. Past the limit no code is looked up, and the page repeats its request."""
        if self._wrong_codes.is_exhausted(request.remote_addr):
            return {}, 202
        code = re.sub(r"[\W_]", "", _parse_body(_Join).code).upper()
        record = self._database.find_class(re.sub(r"^(.{4})(.{4})$", r"\1-\2", code), "code")
        if record is None:
            self._wrong_codes.record_request(request.remote_addr)
            abort(404, "No class has that code. Check it against the lecturer's screen.")
        return {"id": record.id}

    def poll_class(self) -> ResponseReturnValue:
        body = _parse_body(_Poll)
        participant = Participant.authenticate(self._database, body)
        record, student = participant.record, participant.student
        if student is None:
            return {"isLecturer": True}
        with suppress(StorageError):  # a student who cannot be recorded still follows the class
            if record.code and (body.tag or participant.admit_student(self._admissions, request.remote_addr)):
                self._get_attendance(record.id).record_poll(student.id)
        screen = fetch_screen(self._replies, participant, body.dark, body.cached_parts)
        return {} if screen.tag == body.tag else build_gzip_response([*screen.segments, Segment(b"}")])

    def submit_answer(self) -> ResponseReturnValue:
        """Homework is graded as it is stored, since its graph may be deleted later.

        `isPending` means that it is stored while its key is being computed, and must be sent again.
        """
        body = _parse_body(_Submission)
        participant = Participant.authenticate(
            self._database, body.model_copy(update={"step": body.question})
        )
        student = participant.student or abort(403, "The lecturer's link cannot answer.")
        context, key = self._make_context(student.id, {}), (body.id, body.question, student.id)
        state = participant.read_state()
        if not state or state.question != body.question or (body.value is not None and not state.is_open):
            if body.value is None:  # the lecturer has moved on since the student's last poll
                return {"value": "", "text": ""}
            abort(409, "This question is closed.")
        is_withdrawn = state.is_homework and not self._service.sources.has_all(state.slide.sources)
        if body.value is not None and is_withdrawn:
            abort(409, _WITHDRAWN)
        if body.value is not None and not participant.admit_student(self._admissions, request.remote_addr):
            abort(409, "Too many new browsers have joined this class. Send your answer again in a moment.")
        try:
            if body.value is None:
                answer = self._database.find_answer(*key)
            else:
                answer = parse_answer(context, state.slide, body.value.strip())
                if answer and state.is_homework:
                    answer = grade_answer(context, state.slide, answer)
                with self._database.transaction():  # so that none is stored after its question has closed
                    record = self._database.find_class(body.id)
                    if not (record and record.accepts_answers(body.question)):
                        abort(409, "This question is closed.")
                    self._database.save_answer(*key, answer)
            text = describe_answer(context, state, answer)
            text = f"{text} {_WITHDRAWN}".strip() if is_withdrawn and state.is_open else text
        except NotReady:
            return {}, 202
        if context.pending:
            return {"isPending": True}
        return {"value": answer.value if answer else "", "text": text}

    def summarize_answers(self) -> ResponseReturnValue:
        participant = Participant.authenticate(self._database, _parse_body(Credentials))
        record, student = participant.record, participant.student
        if not (student and record.deadline):
            abort(403, "Only a student of an assignment has a summary.")
        rows = [
            (number, slide, self._database.find_answer(record.id, number, student.id))
            for number, slide in enumerate(self._database.list_slides(record.id), 1)
            if slide.kind
        ]
        return render_summary(rows, shows_scores=time.time() >= record.deadline)

    def control_class(self) -> ResponseReturnValue:
        body = _parse_body(_Command)
        record = self._authenticate_lecturer(body).record
        if record.deadline:
            if body.deadline:
                self._check_deadline(body.deadline, record.created, self._database.list_slides(record.id))
                self._database.update_class(record.id, deadline=body.deadline)
            days = self._settings.retention_days
            expiry = days and record.created + days * DAY_SECONDS
            return {"title": record.title, "deadline": body.deadline or record.deadline, "expiry": expiry}
        if body.ask:
            self._service.store.check_quota(0)
        page_request = {"link": {}, "clientId": record.id}
        return wait_for_export(self._service, page_request, partial(self._run_command, body))

    def _record_asked_step(self, record: ClassRecord) -> None:
        """On each of the lecturer's polls, which restores the entry after a restart."""
        steps, number = self._service.asked_steps, record.question
        if not (number and record.is_open):
            steps.pop(record.id, None)
        elif record.id not in steps or steps[record.id][0] != number:
            source = (self._database.find_slide(record.id, number) or Slide({})).source
            steps[record.id] = number, hash(source), time.monotonic() + _MAX_WITHHOLDING_SECONDS

    def _run_command(self, body: _Command, context: RequestContext) -> dict[str, Any]:
        context.withheld_steps = frozenset()

        def load_class() -> LiveClass:
            return LiveClass(self._database, self._authenticate_lecturer(body).record, context)

        with self._database.transaction():
            if body.link is not None:
                load_class().show_link(body.link)
            if body.ask:
                load_class().open_question(body.ask)
            if body.close:
                load_class().close_question()
            if body.show is not None:
                load_class().show_result(body.show)
            record, link = (
                self._authenticate_lecturer(body).record,
                self._database.read_lecturer_link(body.id),
            )
            self._record_asked_step(record)
        bar = render_bar(self._database, record, self._get_attendance(record.id).count_students())
        return {
            "title": record.title,
            "link": link,
            "question": [record.question, record.is_open],
            "bar": bar,
        }

    def report_results(self) -> ResponseReturnValue:
        body = _parse_body(_Report)
        record = self._authenticate_lecturer(body).record
        prefix = f"{body.address}#class={record.id}&key="
        links = {
            student.name: prefix + homework.derive_student_token(body.token, index)
            for index, student in enumerate(self._database.list_students(record.id))
        }
        if body.table == "links":
            return Response(
                to_csv(pd.Series(links, name="link").rename_axis("student").to_frame()), mimetype="text/csv"
            )

        def build_response(context: RequestContext) -> ResponseReturnValue:
            book = homework.build_gradebook(self._database, self._service.sources, record, context)
            if body.table == "grades":
                return Response(to_csv(book.to_frame()), mimetype="text/csv")
            if record.code:
                return render_live_overview(book, body.address, record.id, record.code, body.token)
            return render_homework_overview(book, links, prefix + body.token)

        return wait_for_export(self._service, {"link": {}, "clientId": record.id}, build_response)

    def delete_class(self) -> ResponseReturnValue:
        id = self._authenticate_lecturer(_parse_body(Credentials)).record.id
        self._database.delete_class(id)
        self._service.asked_steps.pop(id, None)
        return {}
