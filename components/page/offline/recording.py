"""Records the replies to a lesson's steps and guesses. Saved views become a lesson without questions."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from ....analysis.errors import EigencutError
from ....analysis.text.wording import format_list
from ...elements import Child, el
from ...lessons.authoring import LINK_PREFIX
from ...lessons.files import Lesson, Step
from ...lessons.links import LESSON_PARAMETERS
from ...lessons.markup import escape_markup
from ...lessons.placeholders import Formatter, derive_context
from ...lessons.quiz import evaluate_nodes, evaluate_number
from ...lessons.state import LessonState, render_response
from ...projects.saved_view import SavedView
from ...specs.context import NotReady, RequestContext
from ...specs.filters import list_filter_steps
from ...specs.service import Service
from ...theme import LIGHT
from ..render import render_page
from .redaction import RedactingService, analyzes_column, redact_link

_BROWSER_PARAMETERS = ("view", "zoom", "select", "table", "maximized")  # no other value of a link is recorded
_MAX_GUESSED_NODE_COUNT = 300  # on a larger graph, all wrong nodes get the same feedback
_MAX_CPU_SECONDS = 30  # of a browser's request. The command has no client id, and no limit.
# Each stands for a class of guesses. The browser classifies a guess: see assets/js/offline/guesses.js.
_LOW, _HIGH, _INVALID = "-1e300", "2e300", "1e999"


def convert_to_lesson(views: Sequence[SavedView]) -> Lesson:
    def build_step(view: SavedView) -> Step:
        text = "\n\n".join(escape_markup(view.note).splitlines())
        return Step(view.name, view.link, text, "", "", "", None, view.link)

    return Lesson("views", "", "Saved views", "", tuple(map(build_step, views)))


def record_lesson(context: RequestContext, lesson: Lesson, omitted: Collection[str]) -> dict[str, Any]:
    """Raises NotReady until every job has finished, after it has requested all that it can."""
    deadline = time.thread_time() + _MAX_CPU_SECONDS
    if lesson.name.startswith(LINK_PREFIX):  # such a name holds the lesson's links, with the ids of uploads
        lesson = replace(lesson, name="lesson")
    context = replace(context, style=LIGHT, canceled=frozenset())
    redacted = replace(context, service=cast(Service, RedactingService(context.service, omitted)), memo={})
    screens, parts = [], dict[str, Any]()
    for number, step in enumerate(lesson.steps, 1):
        if context.client_id and time.thread_time() > deadline:
            raise EigencutError(f"Step {number} is past the limit of {_MAX_CPU_SECONDS} s. Split the lesson.")
        with suppress(NotReady):
            if omitted:
                if any(analyzes_column(context, item, omitted) for item in (step.link, step.answer_link)):
                    raise _make_omission_error(step, omitted)
                link, answer_link = (
                    redact_link(context, redacted, item, omitted) for item in (step.link, step.answer_link)
                )
                step = replace(step, link=link, answer_link=answer_link)
            steps = (*lesson.steps[: number - 1], step, *lesson.steps[number:])
            for is_answered in (False, True) if step.question else (False,):
                state = LessonState(replace(lesson, steps=steps), number, is_answered)
                screens.append(_record_screen(redacted, state, parts, omitted))
    if context.pending:
        raise NotReady
    titles = [step.title for step in lesson.steps]
    return {"lesson": lesson.name, "titles": titles, "screens": screens, "parts": parts}


def _make_omission_error(step: Step, omitted: Collection[str]) -> EigencutError:
    subject = f"“{step.title}”" if step.title else "This view"
    return EigencutError(f"{subject} cannot be shown without {format_list([*omitted])}.")


def _record_screen(
    context: RequestContext, state: LessonState, parts: dict[str, Any], omitted: Collection[str]
) -> dict[str, Any]:
    """Adds the reply's parts to `parts`."""
    position = dict(
        zip(LESSON_PARAMETERS, (state.lesson.name, str(state.number), "1" * state.answered), strict=True)
    )
    context, reply = state.apply_link(derive_context(context, position)), dict[str, Any]()
    try:
        if state.link:
            context.load_graph(context.graph_spec)
    except EigencutError as error:
        raise EigencutError(f"The graph of “{state.step.title}” cannot be opened. {error}") from None
    while "regions" not in reply:  # the parts of a huge graph come one at a time
        reply = render_page(derive_context(context, context.link), frozenset(parts), state)
        parts |= reply.pop("parts")
    if omitted and reply["status"] == "refused":
        raise _make_omission_error(state.step, omitted)
    link = {name: value for name, value in state.link.items() if name in _BROWSER_PARAMETERS}
    is_filter_private = any(name in step for step in list_filter_steps(context) for name in omitted)
    regions = reply["regions"]
    reply["regions"] = {
        "picker": el("span", el("strong", reply["graphName"]), " ", el("span.muted", reply.get("summary"))),
        "lesson": regions["lesson"] if state.step.title else None,
        "work": _remove_controls(
            regions["work"], {"network-panel", "button", *["whatif"] * is_filter_private}
        ),
    }
    reply["behavior"] = {
        name: value for name, value in reply["behavior"].items() if name in ("sweep", "explains")
    }
    reply["link"] = link | position | {"graph": reply.get("graph", "")}
    reply["lesson"]["link"] = link
    return {"reply": reply, **_record_guesses(context, state)}


def _remove_controls(tree: Child, classes: Collection[str]) -> Child:
    """Without the controls that need a server, and without the elements that have one of `classes`."""
    if not isinstance(tree, list):
        return tree
    tag, attributes, *children = tree
    class_names = attributes.get("className", "").split()
    if tag == "button" and "plain" in class_names:  # a table cell's text
        return el("span", *children)
    if "action" in class_names and "drag" not in children[0]:  # a hint to click for another result
        return None
    if tag in ("button", "input", "select", "label") or any(name in classes for name in class_names):
        return None
    retained = {name: value for name, value in attributes.items() if name != "data-set"}
    return [tag, retained, *filter(None, (_remove_controls(child, classes) for child in children))]


def _record_guesses(context: RequestContext, state: LessonState) -> dict[str, Any]:
    """What follows the question after each guess, as `[guess, elements, is_solved]`."""
    if context.pending or not (quiz := state.step.quiz):  # with a pending job, the recording is discarded
        return {}
    answer_context, classes = (
        derive_context(context, replace(state, answered=True).link),
        dict[str, Any](invalid=_INVALID),
    )
    guesses = [str(number) for number, _ in enumerate(quiz.choices, 1)]
    with suppress(EigencutError):  # the panel reports it
        if quiz.kind == "number":
            value, tolerance = evaluate_number(quiz, answer_context)
            guesses = [_LOW, _HIGH, str(value)]
            classes |= {"low": _LOW, "high": _HIGH, "right": str(value), "tolerance": tolerance}
        elif quiz.kind == "node":
            ids = answer_context.graph.ids
            guesses = list(
                ids
                if len(ids) <= _MAX_GUESSED_NODE_COUNT
                else ids[sorted(evaluate_nodes(quiz, answer_context))]
            )
    responses, formatters = [], (Formatter(context), Formatter(answer_context))
    for guess in (*guesses, _INVALID):
        elements, feedback = render_response(state.step, state.answered, guess, *formatters)
        responses.append([guess, elements, bool(feedback and feedback.is_correct) and not state.answered])
    return {"guesses": responses, "classes": classes}
