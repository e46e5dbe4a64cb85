"""The lesson step that a link selects: its parameters, the user's overrides, and its panel."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...analysis.declarations import Parameter
from ...analysis.errors import EigencutError
from ...analysis.notes import make_warning
from ...analysis.text.wording import format_list
from ..elements import Child, Element, build_action_button, el
from ..specs.context import Canceled, NotReady, RequestContext
from .authoring import LINK_PREFIX, decode_lesson
from .files import Lesson, Step, find_lesson_files, read_lesson
from .links import DISPLAY_PARAMETERS, LESSON_PARAMETERS
from .markup import Markup
from .placeholders import GUESS, Formatter, derive_context
from .quiz import CHECKING, Feedback, check_guess, render_quiz
from .withholding import withhold_keys

STEP = Parameter("step", "Step", "int", 1, low=1)
ANSWER = Parameter("answer", "Show the answer", "bool", False)
GRAPH_SEED = "graph_seed"
VIEWING_PARAMETERS = ("select", "zoom", "moved", "maximized", "table")


@dataclass(frozen=True)
class LessonState:
    lesson: Lesson
    number: int
    answered: bool

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def link(self) -> dict[str, str]:
        return _drop_empty(self.step.answer_link if self.answered else self.step.link)

    def apply_link(self, context: RequestContext) -> RequestContext:
        """Merge the step's link with the user's parameters, which override it. An empty value unsets."""
        return replace(context, link=_drop_empty({**self.link, **context.link}))

    @property
    def awaits_node(self) -> bool:
        return not self.answered and self.step.quiz is not None and self.step.quiz.kind == "node"

    def is_changed(self, context: RequestContext, ignoring: Iterable[str] = ()) -> bool:
        """Whether the user has changed the step's link, other than by answering its question."""
        ignored = {*LESSON_PARAMETERS, *DISPLAY_PARAMETERS, GUESS, *ignoring}
        if self.awaits_node:
            ignored.add("select")
        current, original = (
            {name: value for name, value in link.items() if name not in ignored}
            for link in (context.link, self.link)
        )
        return current != original

    def get_own_seed(self, context: RequestContext) -> str:
        """The user's `graph_seed` if it overrides the step's, or else an empty string."""
        seed = context.link.get(GRAPH_SEED, "")
        return "" if seed == self.link.get(GRAPH_SEED) else seed

    def shows_only_text(self, context: RequestContext) -> bool:
        return not self.link and not self.is_changed(context)

    def hides_findings(self, context: RequestContext) -> bool:
        """Findings could reveal the answer. A change of any setting but the seed shows them again."""
        is_open = self.step.quiz is not None and not self.answered
        return is_open and not self.is_changed(context, (*VIEWING_PARAMETERS, GRAPH_SEED))


def _drop_empty(link: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in link.items() if value}


def reseed_step(step: Step, seed: str) -> Step:
    """`step` on the generated graph of `seed`, if that is not empty."""
    changes = {GRAPH_SEED: seed} if seed else {}
    return replace(step, link={**step.link, **changes}, answer_link={**step.answer_link, **changes})


def _load_lesson(name: str, directory: str | None) -> Lesson:
    paths = find_lesson_files(directory)
    if name not in paths and not name.startswith(LINK_PREFIX):
        raise EigencutError(f"There is no lesson “{name}”. This server has {format_list(list(paths), 8)}.")
    lesson = read_lesson(name, paths[name]) if name in paths else decode_lesson(name)
    if lesson.error:
        raise EigencutError(lesson.error)
    return lesson


def resolve_lesson_state(context: RequestContext) -> LessonState | None:
    """None outside a lesson, and with a note if the link names one that cannot be shown."""
    name = context.link.get("lesson")
    if not name:
        return None
    try:
        lesson = _load_lesson(name, context.service.capabilities.lesson_directory)
    except EigencutError as error:
        context.notes.append(make_warning(str(error)))
        return None
    if not name.startswith(LINK_PREFIX):
        lesson = withhold_keys(context, lesson, context.link.get(GRAPH_SEED, ""))
    number = context.get_value(replace(STEP, high=len(lesson.steps)))
    return LessonState(lesson, number, context.get_value(ANSWER) and bool(lesson.steps[number - 1].question))


def _list_graph_errors(context: RequestContext) -> list[str]:
    try:
        context.load_graph(context.graph_spec)
    except NotReady, Canceled:
        pass
    except EigencutError as error:
        return [f"Its graph cannot be opened. {error}"]
    return []


def _render_navigation(state: LessonState, is_changed: bool) -> Element:
    count = len(state.lesson.steps)
    is_open = bool(state.step.question) and not state.answered
    # Not `disabled`, which would drop the keyboard's focus at either end.
    at_start, at_end = state.number == 1 and not state.answered, state.number == count and not is_open
    progress = el("span.muted", f"{state.number}/{count} · {state.lesson.title}")
    caption, exit_label = "Answer" if is_open else "Next", "Leave the lesson"
    return el(
        ".lesson-nav",
        build_action_button("←", "previous-step", aria_label="Previous", aria_disabled=at_start),
        build_action_button(caption, "next-step", "button.primary", aria_disabled=at_end),
        build_action_button("Back to the step", "restore-step") if is_changed else progress,
        build_action_button("×", "leave-lesson", "icon", aria_label=exit_label, title=exit_label),
    )


def render_step_text(step: Step, formatter: Formatter) -> list[Child]:
    """The step up to its question, without anything of the answer."""
    markup = Markup(formatter, formatter.errors)
    return [
        el("h2", step.title),
        *markup.render_blocks(step.text),
        *markup.render_formula(step.formula),
        el("p.question", *markup.render_inline(step.question)) if step.question else None,
    ]


def render_response(
    step: Step, answered: bool, guess: str, format_step: Formatter, format_answer: Formatter
) -> tuple[list[Child], Feedback | None]:
    """The elements after the question, which alone depend on `guess`."""
    feedback = check_guess(step.quiz, guess, format_answer) if step.quiz else None
    is_correct, elements = bool(feedback and feedback.is_correct), list[Child]()
    if answered:
        elements.append(el("p.answer", *format_answer.render_inline(step.answer)))
        # Not a prefix of the answer, which replies to the question and may begin with “No”.
        elements.append(el("p.right", "Your answer was right.") if is_correct else None)
    elif step.quiz:
        style = "p.answer" if is_correct else "p.feedback"
        elements.append(render_quiz(step.quiz, guess, format_step))
        elements.append(el(style, f"{feedback.verdict} ", *feedback.reason) if feedback else None)
    return [*filter(None, elements)], feedback


def render_step(context: RequestContext, state: LessonState) -> tuple[Element, dict[str, Any]]:
    """The panel and the browser's data. Placeholders use the step's link, with only the user's seed."""
    step = reseed_step(state.step, state.get_own_seed(context))
    messages, guess = list(step.errors), context.link.get(GUESS, "")
    format_step, format_answer = (
        Formatter(derive_context(context, _drop_empty(link)), messages)
        for link in (step.link, step.answer_link)
    )
    if state.link:
        messages += _list_graph_errors((format_answer if state.answered else format_step).context)
    response, feedback = render_response(step, state.answered, guess, format_step, format_answer)
    text = [*render_step_text(step, format_step), *response]
    messages = [state.lesson.format_error(state.number, message) for message in dict.fromkeys(messages)]
    errors = (el("p.error", message) for message in messages)
    body = el(
        ".lesson-text", *errors, *text, aria_live="polite", tabIndex=0, role="group", aria_label="The step"
    )
    navigation = _render_navigation(state, state.is_changed(context))
    style = ".text-only" if state.shows_only_text(context) else ""
    return el(f"section.panel.lesson{style}", navigation, body, aria_label="Lesson"), {
        "title": state.lesson.title,
        "link": state.link,
        "questions": [bool(item.question) for item in state.lesson.steps],
        "awaitsNode": state.awaits_node,
        "isChecking": feedback is CHECKING,
        "solved": bool(feedback and feedback.is_correct) and not state.answered,
    }
