"""The differences from an earlier reader that no import option expresses, as texts for a warning."""

import re

import numpy as np
import pyarrow.compute as pc

from eigencut.analysis.loading.numbers import MISSING
from eigencut.analysis.loading.sheets import Part
from eigencut.analysis.report import Report
from eigencut.server.storage.legacy.format2 import has_known_pair

UNVERIFIED = "It did not record how it read the file, so the nodes, edges or weights may differ from before."
_QUOTED_COMMENTS = (
    "It took lines inside quoted cells for comments, and could lose the rows after them. All are read now."
)
_ROUNDING = "It let a column that is constant up to rounding separate the points, so the edges have changed."
_CORRECTED = "It misread a part of this file format, so the nodes, edges or weights may have changed."
# The syntax that the parsers of format 1 misread, by file format
_FORMAT_1_SYNTAX = {
    "dot": r"(?i)\b(strict|key|subgraph)\b",
    "gexf": r'mode="(dynamic|slice)"',
    "dl": r"(?i)nodelist1b",
    "json": r'"from"|"weights"',
    "sif": r"\A\s*\d+ +\S+ +\d",
    "typed": r"(?m)^\w+ \w+$",
}
_FORMAT_2_SYNTAX = {"typed": r"(?m)^\s*\([^(),]*\)|\S - \S+, ?\D"}  # and that format 2 also misread
_CHANGED_CELL = re.compile(r"^\[|[;|]|^\d+\.0+(e\S+)?$|(?![0-9])\d")  # lists, 7.0 and non-ASCII digits


def describe_differences(part: Part, report: Report, version: int) -> str | None:
    """`report` is on today's reading of `part`. Return None if the reader of `version` is known to agree."""
    if part.format != "table":
        patterns = [syntax.get(part.format) for syntax in (_FORMAT_1_SYNTAX, _FORMAT_2_SYNTAX)[version - 1 :]]
        return _CORRECTED if any(re.search(item, part.document.text) for item in patterns if item) else None
    table, shape = part.table, report.options.get("shape")
    if (
        "separator" in report.options
        and pc.match_substring_regex(part.rows.cells, r"\n\s*(#|%|//)").true_count
    ):
        return _QUOTED_COMMENTS
    if shape == "points" and any(_is_nearly_constant(column.values) for column in table.all_columns):
        return _ROUNDING
    has_text_header = (table.named is None or not has_known_pair(table)) and table.has_header
    has_text_header &= shape != "matrix"
    has_text_header &= not any(column.is_numeric for column in table.columns)
    is_open = any(
        choice.state == "open" for choice in report.choices if choice.name not in ("direction", "weight")
    )
    sources = [column for column in table.columns if column.name == report.options.get("source_column")]
    has_one_source = table.named is None and any(len(column.values) == 1 for column in sources)
    is_open |= table.subheader_count > 0 and MISSING.issuperset(table.all_rows.get_row(table.start + 1))
    if is_open or has_text_header or has_one_source or (table.header and not table.has_header):
        return UNVERIFIED
    return UNVERIFIED if version == 1 and not _is_plain(part, report) else None


def _is_nearly_constant(cells: set[str]) -> bool:
    if len(cells) < 2 or not all(re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", cell) for cell in cells):
        return False
    values = np.array([*cells], float)
    return bool(0 < np.ptp(values) <= 1e-12 * abs(values).max())


def _is_plain(part: Part, report: Report) -> bool:
    """Whether a lone text file has a matrix of integers, or plain endpoints in its first two columns."""
    table, used = part.table, report.options
    if "separator" not in used or "key_column" in used or table.subheader_count:
        return False
    rows = table.body.get_head(200)
    if used["shape"] == "matrix":
        has_same_labels = not table.has_header or table.header[-1] in [row[0] for row in rows]
        return has_same_labels and all(cell.isdecimal() for row in rows for cell in row[1:])
    has_changed_cells = any(_CHANGED_CELL.search(cell) for row in rows for cell in row[:2])
    if has_changed_cells or re.search("'[-+=@]", part.document.text):
        return False
    endpoints = [used.get("source_column"), used.get("target_column")]
    return endpoints == table.names[:2] and (table.named is not None or len(table.names) <= 3)
