"""Parses lesson files. Errors are recorded per step, so that the other steps remain usable."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl

from ...analysis.errors import EigencutError
from .links import DISPLAY_PARAMETERS, iter_link_errors
from .markup import BRACES, Markup
from .placeholders import GUESS, Placeholder, list_placeholders
from .quiz import Choice, Quiz

_BUNDLED_DIRECTORY = Path(__file__).parents[2] / "data" / "lessons"
_CHOICES = ("right-choice", "wrong-choice")
_QUIZ = ("expect-node", "expect-number", *_CHOICES, "if-wrong")
_FIELDS = ("link", "formula", "question", "answer", "reveal", *_QUIZ)
_REPEATABLE = ("formula", *_CHOICES)
_MAX_ERROR_COUNT = 20  # for each step, since every hint is a search for close matches
_NO_LINK = "It has no link. Add a line “link: ” with an address copied from Share."


class StepParts(NamedTuple):
    title: str
    text: str
    fields: list[list[str]]  # `[name, value]`, in the file's order


@dataclass(frozen=True)
class Step:
    title: str
    link: Mapping[str, str]
    text: str
    formula: str
    question: str
    answer: str
    quiz: Quiz | None
    answer_link: Mapping[str, str]  # `link` with the changes of the `reveal:` line
    source: str = ""  # what `parse_step` was given

    @property
    def errors(self) -> tuple[str, ...]:
        """Computed on demand, since validation renders the text and a request shows only one step."""
        return _validate_step(self.source)

    @property
    def is_text_only(self) -> bool:
        return not self.link


@dataclass(frozen=True)
class Lesson:
    name: str
    file: str
    title: str
    summary: str
    steps: tuple[Step, ...]
    error: str = ""  # why there are no steps
    source: str = ""

    def format_error(self, number: int, message: str) -> str:
        return f"{self.file}, step {number}: {message}"


def find_lesson_files(directory: str | None) -> dict[str, Path]:
    """Files by lesson name. A numeric prefix orders the files, and is stripped from the name."""
    roots = [_BUNDLED_DIRECTORY, *([Path(directory)] if directory else [])]
    paths = (path for root in roots for path in sorted(root.glob("[!.]*.md")))
    return {re.sub(r"^\d+-(?=.)", "", path.stem): path for path in paths}


def read_lesson(name: str, path: Path) -> Lesson:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError, UnicodeDecodeError:
        return Lesson(name, path.name, name, "", (), f"{path.name} cannot be read. Save it as UTF-8 text.")
    return parse_lesson(name, path.name, text)


def parse_lesson(name: str, file: str, source: str) -> Lesson:
    """`file` names the lesson in error messages."""
    text = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    header, *sections = re.split(r"^## +", text, flags=re.MULTILINE)
    title, _, summary = header.strip().removeprefix("# ").partition("\n")
    error = "" if sections else f"{file} has no steps. Begin each with a line such as “## Its title”."
    steps = tuple(map(parse_step, sections))
    return Lesson(
        name, file, title or file.removesuffix(".md"), " ".join(summary.split()), steps, error, source
    )


def split_step(section: str) -> StepParts:
    title, *lines = section.split("\n")
    heading = ["", title]
    fields, prose, continued = [], [], heading  # an indented line continues the title or a field
    for line in lines:
        word, colon, rest = line.partition(":")
        if continued and re.match(r"[ \t]+\S", line):
            continued[1] += f" {line.strip()}"
        elif colon and word in _FIELDS:
            fields.append(continued := [word, rest.strip()])
        else:
            prose.append(line)
            continued = []
    return StepParts(heading[1].strip(), "\n".join(prose).strip("\n"), fields)


def _group_fields(lines: list[list[str]]) -> dict[str, list[str]]:
    return {name: [value.strip() for word, value in lines if word == name] for name in _FIELDS}


@lru_cache(256)  # each request parses its whole lesson
def parse_step(section: str) -> Step:
    title, prose, lines = split_step(section)
    text = {name: "\n".join(values) for name, values in _group_fields(lines).items()}
    choices = [Choice.parse(value, word == "right-choice") for word, value in lines if word in _CHOICES]
    link = parse_link(text["link"]) or ({"view": "graph"} if text["link"] else {})
    reveal, quiz = parse_link(text["reveal"]), _build_quiz(text, choices)
    formula, question, answer = text["formula"], text["question"], text["answer"]
    return Step(title, link, prose, formula, question, answer, quiz, link | reveal, section)


@lru_cache(256)
def _validate_step(section: str) -> tuple[str, ...]:
    step, fields = parse_step(section), _group_fields(split_step(section).fields)
    errors = chain(
        _iter_misspellings(step.text.split("\n"), fields),
        _iter_field_errors(fields),
        iter_link_errors(step.link),
        iter_link_errors(parse_link("\n".join(fields["reveal"]))),
        _list_text_errors(step),
    )
    return tuple(islice(errors, _MAX_ERROR_COUNT))


def _build_quiz(text: Mapping[str, str], choices: list[Choice]) -> Quiz | None:
    if text["expect-node"]:
        return Quiz("node", text["expect-node"], text["if-wrong"])
    if text["expect-number"]:
        return Quiz("number", text["expect-number"], text["if-wrong"])
    return Quiz("choice", reason=text["if-wrong"], choices=tuple(choices)) if choices else None


def parse_link(url: str) -> dict[str, str]:
    """Parse a URL or a bare query string. The host, the path and `DISPLAY_PARAMETERS` are dropped."""
    query = re.sub(r"^(https?://|/)[^?#]*|^\?", "", url).lstrip("?").replace("#", "&")
    pairs = parse_qsl(query, keep_blank_values=True)
    return {name: value for name, value in pairs if name not in DISPLAY_PARAMETERS}


def _iter_misspellings(prose: list[str], fields: Mapping[str, list[str]]) -> Iterator[str]:
    """A capitalized near match may be prose, so it is reported only if a required field is missing."""
    required = ("question", "answer") if fields["question"] or fields["answer"] else ()
    for word, _, rest in (line.partition(":") for line in prose if re.match(r"[\w-]+:", line)):
        for field in get_close_matches(word.lower(), _FIELDS, 1, 0.8):
            is_available = not fields[field] or field in _REPEATABLE
            is_required = field in required or (field == "link" and bool(re.match(r" *\S+=", rest)))
            if is_available and (is_required or word.islower() or word.lower() == field):
                yield f"“{word}:” is not a field. Write “{field}:”."


def _iter_field_errors(fields: Mapping[str, list[str]]) -> Iterator[str]:
    present = {name for name, values in fields.items() if any(values)}
    if "expect-node" in present and "link" not in present:
        yield f"“expect-node:” needs a graph. {_NO_LINK}"
    if len(present & {"question", "answer"}) == 1:
        yield "A question and its answer come together. Add the missing “question:” or “answer:” line."
    for name in sorted(present & {"reveal", *_QUIZ}) if "question" not in present else ():
        yield f"“{name}:” belongs to a question. Add a question, or remove it."
    kind_count = len(present & {"expect-node", "expect-number"}) + bool(present & {*_CHOICES})
    if kind_count > 1 or ("if-wrong" in present and not kind_count):
        yield "A question is answered in one way. Give “expect-node:”, “expect-number:” or choices."
    if len(present & {*_CHOICES}) == 1:
        yield "Choices need both a “right-choice:” and a “wrong-choice:” line."
    for name, values in fields.items():
        if len(values) > 1 and name not in _REPEATABLE:
            yield f"It has {len(values)} “{name}:” lines. Keep one, or begin a new step with “## ”."


def _list_text_errors(step: Step) -> list[str]:
    """Renders every text of `step`, without evaluating its placeholders."""
    errors: list[str] = []
    quiz = step.quiz or Quiz("choice")

    def check_text(text: str, link: Mapping[str, str]) -> str:
        errors.extend(islice(_iter_placeholder_errors(text, link), max(_MAX_ERROR_COUNT - len(errors), 0)))
        return text

    question, answer = (
        Markup(partial(check_text, link=link), errors) for link in (step.link, step.answer_link)
    )
    question.render_blocks(step.text)
    question.render_formula(step.formula)
    for text in (step.question, *(choice.text for choice in quiz.choices)):
        question.render_inline(text)
    for text in (step.answer, quiz.reason, *(choice.reason for choice in quiz.choices)):
        answer.render_inline(text)
    check_text(quiz.expected, step.answer_link)
    return list(dict.fromkeys(errors))


def _iter_placeholder_errors(text: str, link: Mapping[str, str]) -> Iterator[str]:
    for body in list_placeholders(text):
        try:
            placeholder = Placeholder.parse(body)
            yield from iter_link_errors(placeholder.changes)
            if not (link or placeholder.name == GUESS or "graph" in placeholder.changes):
                yield f"{{{body}}} needs a graph. {_NO_LINK}"
        except EigencutError as error:
            yield f"{{{body}}} cannot be filled in. {error}"
    if re.search("[{}]", BRACES.sub("", text)):
        yield "A brace has no partner. Close it, or double it to show it as text."
