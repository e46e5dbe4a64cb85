"""The step list that edits and filters share, as a Python list or as a link's JSON."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import EigencutError

MAX_STEP_COUNT = 200
MAX_JSON_LENGTH = 1_000_000
Step = Sequence[Any]
Steps = str | Sequence[Step]


def parse_steps(steps: Steps) -> list[Step]:
    """Each returned step is a list that starts with a string. Its arguments are not validated."""
    if isinstance(steps, str):
        if len(steps) > MAX_JSON_LENGTH:
            raise EigencutError(
                f"edits has {len(steps):,} characters; the limit is {MAX_JSON_LENGTH:,}. Edit the file."
            )
        try:
            steps = json.loads(steps or "[]")
        except ValueError, RecursionError:
            raise EigencutError("The edits are not valid JSON. Copy the whole link again.") from None
    if not isinstance(steps, list | tuple):
        raise EigencutError('The edits must be a list of steps, such as [["remove_nodes", "a"]].')
    if len(steps) > MAX_STEP_COUNT:
        raise EigencutError(
            f"edits has {len(steps):,} steps; the limit is {MAX_STEP_COUNT}. Undo some, or edit the file."
        )
    for position, step in enumerate(steps, 1):
        if not (isinstance(step, list | tuple) and step and isinstance(step[0], str)):
            raise EigencutError(
                f"Edit {position} must be a list that starts with a name, such as remove_nodes."
            )
    return list(steps)


def is_filter(step: Step) -> bool:
    return bool(step[0].startswith("filter_"))


def is_id(value: Any) -> bool:
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)  # JSON can encode a lone surrogate
    return isinstance(value, int | np.integer | tuple) and not isinstance(value, bool)


def serialize_steps(steps: Sequence[Step]) -> str:
    """The same JSON as the browser's, so that equal steps give equal cache keys."""
    return json.dumps(steps, separators=(",", ":"), ensure_ascii=False) if steps else ""


def split_steps(text: str) -> tuple[list[Step], list[Step]]:
    """A link's what-if edits, and its filters."""
    steps = parse_steps(text)
    return [step for step in steps if not is_filter(step)], [step for step in steps if is_filter(step)]


def select_analyzed_steps(text: str, with_filters: bool) -> str:
    """The steps that make a link's graph. Filters come last, so that no edit depends on them."""
    try:
        edits, filters = split_steps(text)
    except EigencutError:  # `edit` reports the error
        return text
    return serialize_steps(edits + filters if with_filters else edits) if filters else text
