"""Removal of the markup in text pasted from a chat, a slide or a program."""

import re

_MAX_PASTE_LENGTH = 200_000  # characters; longer texts are files, without markup
_MAX_LIST_OFFSET = 1000  # characters before the first list marker
_FENCES = re.compile(r"\A\s*```\w*|^```\s*\Z", re.MULTILINE)
_MARKER = re.compile(r"^[ \t]*+(?:[-*•]|(\d{1,6})[.)])[ \t]++(?!\d+\.\s|\s)", re.MULTILINE)
_MATRIX = re.compile(
    r"\s*+(?:\w++ ?= ?)?(?:(?:\w++\.)?(?:array|matrix)\()?(\[{1,2}\s*+[-.\d][-+.,;\deE\s\[\]]++)\)?;?\s*+",
    re.ASCII,
)


def strip_paste_markup(text: str) -> str:
    """The text without code fences, a list's bullets, or the brackets of a NumPy or MATLAB matrix."""
    if "```" in text[:100]:
        text = _FENCES.sub("", text)
    if len(text) > _MAX_PASTE_LENGTH:
        return text
    is_json = text.lstrip().startswith("[") and "," in text and ";" not in text
    if not is_json and (matrix := _MATRIX.fullmatch(text)):
        row_end = r"[\];\n]" if matrix[1].count("[") == 1 else r"[\];]"  # a newline only within one bracket
        rows = (re.findall(r"[^\s,\[]+", row) for row in re.split(row_end, matrix[1]))
        return "\n".join(" ".join(cell.removesuffix(".") for cell in row) for row in rows if row)
    return _MARKER.sub("", text) if _is_list(text) else text


def _is_list(text: str) -> bool:
    """Whether every line, but for a title, has a bullet or the next number."""
    if not _MARKER.search(text, 0, _MAX_LIST_OFFSET):
        return False
    lines = [line for line in text.split("\n") if line.strip()]
    markers = [_MARKER.match(line) for line in lines[bool(lines) and not _MARKER.match(lines[0]) :]]
    numbers = [marker[1] for marker in markers if marker]
    is_numbered = numbers == [str(count) for count in range(1, len(markers) + 1)]
    return len(numbers) == len(markers) > 1 and (is_numbered or not any(numbers))
