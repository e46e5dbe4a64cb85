"""A slide is a view with a lesson's step or a question. A `ClassState` is a slide for one participant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...analysis.declarations import SEED
from ..elements import Element, el
from ..lessons.files import Step, parse_step
from ..lessons.placeholders import Formatter, derive_context
from ..lessons.quiz import Choice, Quiz
from ..lessons.state import GRAPH_SEED, VIEWING_PARAMETERS, reseed_step, resolve_lesson_state
from ..specs.context import FILE_OPTIONS, RequestContext
from ..specs.link_rules import group_parameters_by_name

CUT = "cut"
_PRIVATE_PARAMETERS = ("guess", "undone", "table", "maximized")


def select_view_parameters(link: Mapping[str, str]) -> dict[str, str]:
    """Only declared parameters reach students. `lesson`, which gives access to the keys, is not one."""
    declared = group_parameters_by_name().keys() | FILE_OPTIONS
    return {
        name: value
        for name, value in link.items()
        if value and name.rpartition(".")[2] in declared and name not in _PRIVATE_PARAMETERS
    }


@dataclass(frozen=True)
class Slide:
    """Stored as JSON. It holds the keys, so it must never be sent to a student."""

    link: dict[str, str]
    caption: str = ""
    source: str = ""  # of a lesson's step
    seed: str = ""  # overrides the step's `graph_seed`
    is_revealed: bool = False
    kind: str = ""  # of the answers: a `Quiz.kind`, `CUT`, or empty if the slide takes none
    # A question that is not from a lesson. `key` is as in an `expect-` line, or a choice's number, or empty.
    prompt: str = ""
    choices: Sequence[str] = ()
    key: str = ""

    @classmethod
    def from_step(cls, step: Step, caption: str, seed: str = "") -> Slide:
        link = {} if step.is_text_only else select_view_parameters(reseed_step(step, seed).link)
        return cls(link, caption, step.source, seed, kind=step.quiz.kind if step.quiz else "")

    @classmethod
    def from_context(cls, context: RequestContext) -> Slide:
        """What the link of `context` shows."""
        if not (state := resolve_lesson_state(context)):
            return cls(select_view_parameters(context.link))
        context = state.apply_link(context)
        caption = f"{state.number}/{len(state.lesson.steps)} · {state.lesson.title}"
        slide = cls.from_step(state.step, caption, state.get_own_seed(context))
        return replace(slide, link=select_view_parameters(context.link), is_revealed=state.answered)

    @cached_property
    def step(self) -> Step | None:
        return reseed_step(parse_step(self.source), self.seed) if self.source else None

    @property
    def title(self) -> str:
        return self.step.title if self.step else self.prompt

    @property
    def answer_link(self) -> dict[str, str]:
        return select_view_parameters(self.step.answer_link) if self.step else self.link

    @property
    def sources(self) -> list[str]:
        return [link["graph"] for link in (self.link, self.answer_link) if "graph" in link]

    @cached_property
    def quiz(self) -> Quiz | None:
        if self.step or self.kind not in ("node", "number", "choice"):
            return self.step.quiz if self.step else None
        choices = (Choice(text, str(number) == self.key, "") for number, text in enumerate(self.choices, 1))
        return Quiz(self.kind, self.key, choices=tuple(choices))  # type: ignore[arg-type]

    @property
    def has_key(self) -> bool:
        return bool(self.quiz and (self.step or self.key))

    def reveal(self) -> Slide:
        return replace(self, link=self.answer_link, is_revealed=True)

    def personalize(self, student_seed: int) -> Slide:
        """The step's own seed is added, so that steps on different graphs remain so."""
        if not (self.step and self.step.answer_link):  # text alone
            return self
        seed = student_seed + SEED.parse(self.step.link.get(GRAPH_SEED) or None)
        return Slide.from_step(self.step, self.caption, str(seed % 2**31))

    def build_formatter(self, context: RequestContext, *, for_answer: bool = False) -> Formatter:
        question_link = select_view_parameters(self.step.link) if self.step else self.link
        return Formatter(derive_context(context, self.answer_link if for_answer else question_link))

    def render_choices(self, context: RequestContext) -> dict[str, Element]:
        """By the answer that selects each. Only a lesson's choices have markup."""
        render_text = self.build_formatter(context).render_inline if self.step else lambda text: [text]
        choices = enumerate(self.quiz.choices if self.quiz else (), 1)
        return {str(number): el("span", *render_text(choice.text)) for number, choice in choices}


class Answer(NamedTuple):
    value: str  # a node's id, a choice's number, a number as typed, or side B as `pack_nodes` writes it
    label: str  # `value` for display
    score: float | None = None  # a cut's conductance; otherwise 1 or 0, once it has been graded


@dataclass(frozen=True)
class ClassState:
    slide: Slide
    link: dict[str, str]  # the view that the class is on
    question: int | None = None  # the slide's number, if it has been asked
    is_open: bool = False
    is_lecturer: bool = False
    is_homework: bool = False
    answers: Sequence[Answer] | None = None  # of a live question, once it is closed

    def is_changed(self, context: RequestContext) -> bool:
        """Whether the link differs from the class's by more than a selection, a zoom or a painted cut."""
        ignored = (*VIEWING_PARAMETERS, "dismissed", *(("side",) if self.slide.kind == CUT else ()))
        differences = select_view_parameters(context.link).items() ^ self.link.items()
        return any(name not in ignored for name, _ in differences)

    def shows_only_text(self, context: RequestContext) -> bool:
        return bool(self.slide.step) and not self.link and not self.is_changed(context)

    def hides_findings(self, context: RequestContext) -> bool:
        """As in a lesson, except that nothing shows them to a student while a live question is open."""
        if not self.slide.kind or self.slide.is_revealed:
            return False
        return (self.is_open and not (self.is_lecturer or self.is_homework)) or not self.is_changed(context)
