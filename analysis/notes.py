"""Notes: sentences for the reader, with fields for the code."""

from collections.abc import Iterable
from typing import Literal, Self

from .errors import Remedies

Level = Literal["warning", "routine"]


class Note(str):
    """A sentence with a `level`, and with `remedies` like those of an `EigencutError`.

    A warning says that a result could be wrong. Any other fact is routine.
    """

    level: Level
    remedies: Remedies

    def __new__(cls, text: str, level: Level = "routine", remedies: Remedies | None = None) -> Self:
        note = super().__new__(cls, text)
        note.level, note.remedies = level, dict(remedies or {})
        return note


def make_warning(text: str, remedies: Remedies | None = None) -> Note:
    return Note(text, "warning", remedies)


def as_notes(sentences: Iterable[str]) -> tuple[Note, ...]:
    """Deduplicate, and sort the warnings first. A plain string is routine."""
    notes = (text if isinstance(text, Note) else Note(text) for text in dict.fromkeys(sentences))
    return tuple(sorted(notes, key=lambda note: note.level != "warning"))
