"""Who sends a request, and what that participant is shown."""

from dataclasses import dataclass
from secrets import compare_digest

from flask import abort
from pydantic import BaseModel, Field

from eigencut.components.classroom.slides import ClassState, Slide
from eigencut.server.classroom.database import ClassDatabase, ClassRecord, Student
from eigencut.server.classroom.homework import derive_student_id
from eigencut.server.classroom.live import CURRENT_SLIDE, MAX_SLIDE_COUNT
from eigencut.server.http.rate_limit import RateLimiter
from eigencut.server.storage.store import hash_token

MAX_BROWSER_COUNT = 10_000  # in a live class


class Credentials(BaseModel):
    """`token` is the lecturer's secret, a rostered student's token, or in a live class any browser's own."""

    id: str = Field(max_length=100)
    token: str = Field(min_length=1, max_length=100)
    step: int = Field(default=1, ge=1, le=MAX_SLIDE_COUNT)  # of an assignment


@dataclass(frozen=True)
class Participant:
    database: ClassDatabase
    record: ClassRecord
    student: Student | None  # None for the lecturer
    step: int

    @classmethod
    def authenticate(cls, database: ClassDatabase, credentials: Credentials) -> Participant:
        record = database.find_class(credentials.id)
        if record is None:
            abort(404, "There is no such class here. It was deleted, or its link is cut short.")
        if compare_digest(record.secret_sha256, hash_token(credentials.token)):
            return cls(database, record, None, credentials.step)
        id = derive_student_id(record.id, credentials.token)
        student = Student(id, "", 0) if record.deadline is None else database.find_student(record.id, id)
        if student is None:
            abort(403, "This assignment opens only by your private link. Ask your lecturer for it.")
        return cls(database, record, student, credentials.step)

    def admit_student(self, limiter: RateLimiter, address: str | None) -> bool:
        """Record a live class's browser on first contact. Once recorded, no limit applies to its answers."""
        assert self.student
        id, key = self.record.id, f"{self.record.id} {address}"
        if self.database.find_student(id, self.student.id):
            return True
        with self.database.transaction():
            if limiter.is_exhausted(key) or self.database.count_students(id) >= MAX_BROWSER_COUNT:
                return False
            self.database.add_student(id, self.student)
            limiter.record_request(key)
            return True

    def read_slide(self, number: int) -> Slide:
        slide = self.database.find_slide(self.record.id, number) or abort(404, f"There is no step {number}.")
        return slide.personalize(self.student.seed) if self.student and self.record.deadline else slide

    def read_state(self) -> ClassState | None:
        """None for a lecturer whose page is not affected by a question."""
        record, is_lecturer = self.record, self.student is None
        if is_lecturer and not record.question:
            return None
        if record.deadline:
            slide, is_open = self.read_slide(self.step), record.accepts_answers(self.step)
            slide = slide if is_open else slide.reveal()
            return ClassState(slide, slide.link, self.step if slide.kind else None, is_open, is_homework=True)
        slide = self.read_slide(record.question or CURRENT_SLIDE)
        if record.is_open or not record.question:
            return ClassState(slide, slide.link, record.question, bool(record.is_open), is_lecturer)
        link, answers = (
            self.read_slide(CURRENT_SLIDE).link,
            self.database.read_answers(record.id, record.question),
        )
        slide = slide.reveal()
        return ClassState(slide, link, record.question, is_lecturer=is_lecturer, answers=[*answers.values()])
