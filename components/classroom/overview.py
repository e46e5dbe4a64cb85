"""The class dialog: for the lecturer how to join and the results, and for a student their own answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from ...analysis.text.wording import format_count, format_list
from ..elements import Child, Element, build_action_button, build_row, build_table, el
from ..sharing.dialog import describe_reach, render_copy_field, render_qr_code
from .slides import CUT, Answer, Slide

_MARKS = {1.0: "✓ ", 0.0: "✗ ", None: ""}


def _format_answer(answer: Answer | None, shows_score: bool = True) -> str:
    return f"{_MARKS[answer.score] * shows_score}{answer.label}" if answer else "–"


@dataclass(frozen=True)
class Gradebook:
    questions: Mapping[int, Slide]
    names: Mapping[str, str]  # by student id, in the roster's order
    answers: Mapping[int, Mapping[str, Answer]]  # by question and student id
    withdrawn: Sequence[int] = ()  # the questions whose graph has been deleted

    def list_scores(self, student: str) -> list[int]:
        """0 for a missing answer, unless its question is withdrawn. An unjudged answer is omitted."""
        scores = []
        for number in (number for number, slide in self.questions.items() if slide.has_key):
            default = None if number in self.withdrawn else 0
            scores.append(answer.score if (answer := self.answers[number].get(student)) else default)
        return [int(score) for score in scores if score is not None]

    def to_frame(self) -> pd.DataFrame:
        """A score is missing where there is no answer, or no key to judge it by."""
        by_student = [*map(self.list_scores, self.names)]
        columns: dict[str, object] = {"total": [*map(sum, by_student)], "out of": [*map(len, by_student)]}
        for number, slide in self.questions.items():
            answers = [self.answers[number].get(student) for student in self.names]
            scores = pd.array([answer and answer.score for answer in answers], dtype="Float64")
            columns[f"{number}. {slide.title}"] = pd.array(
                [answer and answer.label for answer in answers], "str"
            )
            columns[f"{number}. {'conductance' if slide.kind == CUT else 'score'}"] = scores
        return pd.DataFrame(columns, pd.Index([*self.names.values()], dtype="str", name="student"))

    def render_questions(self, is_live: bool) -> Element:
        rows = []
        for number, slide in self.questions.items():
            scores = [answer.score for answer in self.answers[number].values()]
            right = f"{scores.count(1):,}" if slide.has_key else "–"
            if slide.has_key and None in scores:
                right += f", and {scores.count(None):,} not judged"
            button = build_action_button(slide.title, "class-show", "link", data_question=number)
            rows.append(build_row(str(number), button if is_live else slide.title, f"{len(scores):,}", right))
        return build_table(["#", "Question", "Answered", "Right"], rows, "Results by question")

    def render_students(self) -> Element:
        rows = []
        for student, name in self.names.items():
            scores = self.list_scores(student)
            cells = (_format_answer(self.answers[number].get(student)) for number in self.questions)
            rows.append(build_row(name, f"{sum(scores)} of {len(scores)}", *cells))
        return build_table(["Student", "Right", *map(str, self.questions)], rows, "Results by student")


def render_summary(
    questions: Sequence[tuple[int, Slide, Answer | None]], shows_scores: bool
) -> list[Element]:
    """One student's answers. Each of `questions` has its step's number."""
    rows = []
    for number, slide, answer in questions:
        button = build_action_button(slide.title, "class-step", "link", data_step=number)
        rows.append(build_row(str(number), button, _format_answer(answer, shows_scores)))
    answer_count = sum(answer is not None for _, _, answer in questions)
    return [
        el("h3", f"You have handed in {answer_count} of {format_count(len(questions), 'answer')}"),
        build_table(["Step", "Question", "Your answer"], rows, "Your answers"),
    ]


def _render_secret_link(url: str) -> Element:
    warning = el("p.muted", "Whoever has it controls this class. Keep a copy, and keep it off the projector.")
    field = render_copy_field("For another device", "class-secret", url, "Copy the secret link")
    return el("details", el("summary", "Your secret link"), warning, field)


def _render_reach_warning(url: str) -> Child:
    warning = describe_reach(url)
    return el("p.warning", warning) if warning else None


def render_live_overview(book: Gradebook, base_url: str, id: str, code: str, secret: str) -> list[Child]:
    url = f"{base_url}#class={id}"
    text = el(
        ".shared-text",
        el("p", "Scan the code, or open ", el("strong", f"{base_url.partition('//')[2]}join"), " and type"),
        el("p.class-code", code),
        _render_reach_warning(url),
        render_copy_field("The students’ link", "class-link", url, "Copy the link"),
        _render_secret_link(f"{url}&key={secret}"),
    )
    return [el(".shared", render_qr_code(url), text), book.render_questions(True) if book.questions else None]


def render_homework_overview(book: Gradebook, links: Mapping[str, str], secret_url: str) -> list[Child]:
    """`links` are by student name."""
    rows = (build_row(name, el("code", url)) for name, url in links.items())
    active_count = len({student for answers in book.answers.values() for student in answers})
    steps = f"step{'s' * (len(book.withdrawn) > 1)} {format_list([*map(str, book.withdrawn)])}"
    warning = f"The graph of {steps} was deleted. Answers keep their grades, and missing ones do not count."
    return [
        el("p.warning", warning) if book.withdrawn else None,
        _render_reach_warning(secret_url),
        el(
            "details",
            el("summary", "The students’ private links"),
            build_action_button("Download the links", "class-download", data_table="links"),
            build_table(["Student", "Link"], rows, "Private links"),
            open=not active_count,
        ),
        _render_secret_link(secret_url),
        el("h3", f"{active_count:,} of {format_count(len(links), 'student')} answered"),
        book.render_questions(False),
        book.render_students(),
    ]
