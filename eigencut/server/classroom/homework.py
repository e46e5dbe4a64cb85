"""Creates an assignment from a lesson and a roster, and grades the answers of any class."""

import hmac
import random
import re
from collections import Counter
from collections.abc import Sequence

from eigencut.analysis.errors import EigencutError
from eigencut.components.classroom.answers import grade_answer, judge_answer
from eigencut.components.classroom.overview import Gradebook
from eigencut.components.classroom.slides import Slide
from eigencut.components.lessons.files import Lesson
from eigencut.components.lessons.withholding import STUDENT_SEEDS
from eigencut.components.specs.context import NotReady, RequestContext
from eigencut.server.classroom.database import ClassDatabase, ClassRecord, Student
from eigencut.server.classroom.live import MAX_SLIDE_COUNT
from eigencut.server.storage.sources import Sources
from eigencut.server.storage.store import DAY_SECONDS, Store, hash_token

MAX_STUDENT_COUNT = 1000
_MAX_NAME_LENGTH = 200
_MAX_DEADLINE_DAYS = 730
_MAX_PENDING_JOB_COUNT = 8  # of one gradebook, whose graphs could otherwise fill the queue and the cache
_HEADER = re.compile(
    r"(\W*\b(students?|(sur|user)?names?|first|last|full|e-?mail|address|id|number)\b)+\W*", re.I
)


def derive_student_token(secret: str, index: int) -> str:
    """From the lecturer's secret, so that the links can be listed again without being stored."""
    return hmac.new(secret.encode(), str(index).encode(), "sha256").hexdigest()[:32]


def derive_student_id(class_id: str, token: str) -> str:
    """Differs between classes, so that the records do not link one browser's answers across them."""
    return hash_token(f"{class_id} {token}")[:32]


def parse_roster(text: str) -> list[str]:
    """A student per line. A spreadsheet's columns are joined, and its header is dropped."""
    rows = ([" ".join(cell.split()) for cell in line.split("\t")] for line in text.splitlines())
    names = [name for row in rows if (name := ", ".join(filter(None, row)))]
    names = names[1:] if names and _HEADER.fullmatch(names[0][:_MAX_NAME_LENGTH]) else names
    if not 1 <= len(names) <= MAX_STUDENT_COUNT:
        raise EigencutError(
            f"The roster has {len(names):,} students; expected 1 to {MAX_STUDENT_COUNT:,}, one per line."
        )
    for name, count in Counter(names).items():
        if len(name) > _MAX_NAME_LENGTH:
            raise EigencutError(
                f"The roster's line “{name[:30]}…” is longer than {_MAX_NAME_LENGTH} characters."
            )
        if count > 1:
            raise EigencutError(f"The roster lists “{name}” {count} times. Add an id or an address to each.")
    return names


def check_deadline(
    deadline: float, created: float, slides: Sequence[Slide], store: Store, retention_days: float | None
) -> None:
    """Raise if the assignment, or an upload that one of its `slides` shows, expires before `deadline`."""
    days = min(retention_days or _MAX_DEADLINE_DAYS, _MAX_DEADLINE_DAYS)
    if deadline >= created + days * DAY_SECONDS:
        reason = ", when this server deletes it" if days == retention_days else ""
        raise EigencutError(
            f"The deadline must be less than {days:g} days after the assignment is set{reason}."
        )
    for number, slide in enumerate(slides, 1):
        if any(store.has_upload(id) and store.is_expired(id, deadline) for id in slide.sources):
            raise EigencutError(
                f"This server deletes the uploaded graph of step {number} before that deadline. "
                "Choose an earlier one, or upload the graph again and put its new link in the lesson."
            )


def build_slides(lesson: Lesson) -> list[Slide]:
    """They hold the lesson's text, so that a later change of its file has no effect."""
    step_count = len(lesson.steps)
    if step_count > MAX_SLIDE_COUNT:
        raise EigencutError(f"This lesson has {step_count:,} steps; an assignment takes {MAX_SLIDE_COUNT}.")
    for number, step in enumerate(lesson.steps, 1):
        if step.errors:
            raise EigencutError(f"Correct the lesson first. {lesson.format_error(number, step.errors[0])}")
    if not any(step.quiz for step in lesson.steps):
        raise EigencutError("This lesson has no question that students can answer.")
    steps = enumerate(lesson.steps, 1)
    return [Slide.from_step(step, f"{number}/{step_count} · {lesson.title}") for number, step in steps]


def check_keys(context: RequestContext, slides: Sequence[Slide]) -> None:
    """Raise if a question's key cannot be computed. Raises NotReady."""
    for number, slide in enumerate(slides, 1):
        try:
            judge_answer(context, slide, "1")
        except EigencutError as error:
            raise EigencutError(f"Correct step {number} of the lesson first. {error}") from None


def create_assignment(
    database: ClassDatabase,
    title: str,
    slides: Sequence[Slide],
    names: Sequence[str],
    deadline: float,
    secret: str,
) -> str:
    """Return the new id."""
    seeds = random.SystemRandom().sample(STUDENT_SEEDS, len(names))
    with database.transaction():
        id = database.create_class(title, secret, deadline)
        for number, slide in enumerate(slides, 1):
            database.save_slide(id, number, slide)
        for index, (name, seed) in enumerate(zip(names, seeds, strict=True)):
            database.add_student(
                id, Student(derive_student_id(id, derive_student_token(secret, index)), name, seed)
            )
    return id


def build_gradebook(
    database: ClassDatabase, sources: Sources, record: ClassRecord, context: RequestContext
) -> Gradebook:
    """Grade the ungraded answers, each on its student's graph. Raises NotReady, with the progress stored.

    An open live question is omitted, since the lecturer's screen is on the projector.
    """
    slides = enumerate(database.list_slides(record.id), 1)
    hidden = record.question if record.is_open else None
    questions = {number: slide for number, slide in slides if slide.kind and number != hidden}
    answers = {number: database.read_answers(record.id, number) for number in questions}
    roster, scores = {student.id: student for student in database.list_students(record.id)}, {}
    anonymous = sorted({student for group in answers.values() for student in group} - roster.keys())
    names = {id: student.name for id, student in roster.items()}
    names |= {id: f"anonymous {number}" for number, id in enumerate(anonymous, 1)}
    for id in names:
        for number, slide in questions.items():
            answer = answers[number].get(id)
            if answer and answer.score is None and len(context.pending) < _MAX_PENDING_JOB_COUNT:
                student_slide = slide.personalize(roster[id].seed) if roster else slide
                answer = answers[number][id] = grade_answer(context, student_slide, answer)
                if answer.score is not None:
                    scores[number, id, answer.value] = answer.score
    if scores:
        database.save_scores(record.id, scores)
    if context.pending:
        raise NotReady
    withdrawn = [
        number for number, slide in questions.items() if roster and not sources.has_all(slide.sources)
    ]
    return Gradebook(questions, names, answers, withdrawn)
