"""Keeps the keys of a class or an assignment out of the lessons that the server lists for everyone."""

from contextlib import suppress
from dataclasses import replace

from ...analysis.declarations import SEED
from ...analysis.errors import EigencutError
from ..specs.context import RequestContext
from .files import Lesson, Step, find_lesson_files, parse_step, read_lesson, split_step

STUDENT_SEEDS = range(2_000_000_000, 2_100_000_000)  # leaves a margin below 2**31 for a step's own seed


def _remove_key(step: Step) -> Step:
    """From the source too, which a class would copy."""
    title, text, fields = split_step(step.source)
    lines = (f"{name}: {value}" for name, value in fields if name in ("link", "formula", "question"))
    answer = "answer: This answer is withheld while students work on the question."
    return parse_step("\n".join([title, *lines, answer, "", text]))


def withhold_keys(context: RequestContext, lesson: Lesson, seed: str) -> Lesson:
    """`lesson` without the keys that a live class is asking for, or without any if `seed` is a student's."""
    withheld = context.withheld_steps
    with suppress(EigencutError):  # an invalid seed is not used
        if SEED.parse(seed or None) >= STUDENT_SEEDS.start:
            withheld = frozenset(hash(step.source) for step in lesson.steps if step.quiz)
    steps = (_remove_key(step) if hash(step.source) in withheld else step for step in lesson.steps)
    return replace(lesson, steps=tuple(steps))


def check_unlisted(lesson: Lesson, directory: str | None) -> None:
    """Raise if a file in `directory` publishes a key of `lesson`. A bundled key is public in any case."""

    def list_questions(*lessons: Lesson) -> list[object]:
        steps = (step for item in lessons for step in item.steps)
        return [(step.question, step.answer, step.link) for step in steps if step.quiz]

    bundled = list_questions(*(read_lesson(*item) for item in find_lesson_files(None).items()))
    private = [question for question in list_questions(lesson) if question not in bundled]
    for name, path in find_lesson_files(directory).items():
        if any(question in private for question in list_questions(read_lesson(name, path))):
            raise EigencutError(
                f"Anyone can read these answers on the Lessons tab. Move {path.name} out of the server's "
                "--lessons directory, open it with “Write or upload a lesson”, and set that as homework."
            )
