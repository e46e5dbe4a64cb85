"""From delimited text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...graph import Bools, Ints
from ...text.wording import format_count
from ..numbers import is_number
from ..records import Document, format_lines, make_parse_error
from .cells import MAX_COLUMN_COUNT, NO_BREAK_SPACE, Rows, to_list_array, trim_rows
from .column_names import find_endpoints

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_COMMENT = r"^\s*(#|%|//)"
_HASHTAG = r"^\s*[#%][\pL\pN{]"
_DECORATION = r"^\s*(```.*|[-=|:+ ]{3,}|(?i:sep)=.)\s*$"  # code fences, rules, and Excel's separator line
_OPEN_QUOTE = r'(^|[,;\t| ])"([^"]|"")*$'
_REMARK = r"^\s*(//|[#%][^,;\t|]*$|[#%]+\s)"  # a comment that cannot be a row of hashtags
_IS_SPECIAL_BYTE = np.isin(np.arange(256), [*b" \t#%/`-=|:+"])
_GAP = r"[ \t]{2,}|\t"
_SAMPLE_LINES = 200


def split_rows(document: Document) -> Rows:
    """Split delimited text into cells, leaving out comments and empty rows."""
    text = document.text
    document.check_length()
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
    last_quote_line = text.count("\n", 0, text.rfind('"') + 1)  # often only the header has quotes
    quoted = _find_continuation_lines(lines[: last_quote_line + 1])
    special = np.setdiff1d(_find_special_lines(lines, text), quoted, assume_unique=True)
    decorations = _filter_lines(lines, special, _DECORATION)
    comments = _filter_lines(lines, special, _COMMENT)
    hashtags, lengths = _filter_lines(lines, comments, _HASHTAG), np.asarray(pc.binary_length(lines))
    is_data = lengths > 0
    is_data[comments], is_data[hashtags], is_data[decorations] = False, True, False
    data_lines = np.flatnonzero(is_data)
    separator = document.options["separator"] or _infer_separator(
        lines.take(np.setdiff1d(data_lines[:_SAMPLE_LINES], quoted)).to_pylist()
    )
    if len(quoted):
        is_data[quoted] = True
        data_lines = np.flatnonzero(is_data)
    delimiter = SEPARATORS[separator]
    options, notes = {"separator": separator}, []

    if len(hashtags):  # "#python,#java" is an edge, and "#written by hand" is not
        pair = r"\S\s+#\pL" if delimiter == " " else rf"\{delimiter}\S" if delimiter != "\t" else delimiter
        is_data[hashtags], hashtags = False, _filter_lines(lines, hashtags, pair)
        if len(hashtags):
            options["comments"] = str(bool(document.options["comments"])).lower()
        if len(hashtags) and not document.options["comments"]:
            is_data[hashtags], where = True, format_lines(hashtags + 1, "line")
            notes.append(
                f"A name starts with # or % on {where}, which was read as data and not as a comment."
            )
        data_lines, comments = np.flatnonzero(is_data), comments[~is_data[comments]]
    if len(comments):
        notes.append(
            f"Passed over {format_count(len(comments), 'comment')} ({format_lines(comments + 1, 'line')})."
        )
    comment_texts = tuple(lines[line].as_py() for line in comments[:50])

    is_contiguous = len(data_lines) and data_lines[-1] - data_lines[0] < len(data_lines)
    data = lines[data_lines[0] : data_lines[-1] + 1] if is_contiguous else lines.take(data_lines)
    data = _strip_suffixes(data, delimiter, text)
    if delimiter == " " and _is_aligned(data[:_SAMPLE_LINES].to_pylist()):
        data, delimiter = pc.replace_substring_regex(pc.ascii_ltrim(data, " \t"), _GAP, "\t"), "\t"
    if lengths.max() > document.limits.nodes + MAX_COLUMN_COUNT:  # bounds a row's cell count
        document.limits.check_nodes(np.max(pc.count_substring(data, delimiter), initial=0) - MAX_COLUMN_COUNT)
    if delimiter != " " and NO_BREAK_SPACE in text:
        data = pc.replace_substring(data, NO_BREAK_SPACE, " ")
    numbers: Ints = data_lines + 1
    has_spaces = not text.isascii() or (
        delimiter != " " and any(gap in text for gap in " \t" if gap != delimiter)
    )
    quote_line_count = int(np.searchsorted(data_lines, last_quote_line, "right")) * ('"' in text)
    if (cells := _split_unquoted(data, delimiter, quote_line_count)) is None:
        (cells, numbers), has_spaces = _split_quoted(data, delimiter, numbers), True
    return trim_rows(cells, numbers, has_spaces, comments=comment_texts, notes=tuple(notes), options=options)


def _find_continuation_lines(lines: pa.Array) -> Ints:
    """The lines that start inside a quoted cell, and so are never comments or empty rows."""
    unbalanced = np.flatnonzero(np.asarray(pc.count_substring(lines, '"')) % 2)
    texts, spans, index = lines.take(unbalanced), [np.zeros(0, int)], 0
    opens_quote = _match_lines(texts, _OPEN_QUOTE) & ~_match_lines(texts, _REMARK)
    while index < len(unbalanced) - 1:
        if opens_quote[index]:
            spans.append(np.arange(unbalanced[index], unbalanced[index + 1]) + 1)
        index += 2 if opens_quote[index] else 1
    return np.concatenate(spans)


def _find_special_lines(lines: pa.Array, text: str) -> Ints:
    """Lines that may be comments or rules, preselected by their first byte since a regex is slow."""
    _, offsets, content = lines.buffers()
    starts = np.frombuffer(offsets, np.int64, len(lines))
    is_special = _IS_SPECIAL_BYTE.take(np.frombuffer(content, np.uint8).take(starts, mode="clip"))
    is_special[:2] |= "sep=" in text[:1000].lower()
    return np.flatnonzero(is_special)


def _filter_lines(lines: pa.Array, indices: Ints, pattern: str) -> Ints:
    return indices[_match_lines(lines.take(indices), pattern)] if len(indices) else indices


def _match_lines(lines: pa.Array, pattern: str) -> Bools:
    return np.array(pc.match_substring_regex(lines, pattern), dtype=bool)


def _infer_separator(sample: list[str]) -> str:
    sample = [line[:5000] for line in sample if not line.isspace()]
    text, counts = "".join(sample), Counter(word for line in sample for word in line.split()[:2])
    name_pattern = r"[^\s,;]+" if any(counts[word] > 1 for word in counts if "|" in word) else r"[^\s,;|]+"
    if all(re.fullmatch(rf"[-+.\deE\s]+|(?:{name_pattern} +){{2}}[-\d,]+\s*", line) for line in sample):
        has_gaps = any(re.search(r"^\t|\t\t", line) for line in sample)
        return "tab" if has_gaps or not any(" " in line for line in sample) else "space"
    if len(present := [name for name, delimiter in SEPARATORS.items() if delimiter in text]) == 1:
        return present[0]
    split = {
        name: [_split_line(line, delimiter) for line in sample]
        for name, delimiter in SEPARATORS.items()
        if name != "space" and name in ("tab", *present)
    }
    fractions = {name: np.mean([len(row) > 1 for row in rows]) for name, rows in split.items()}
    for name in sorted(fractions, key=lambda name: -fractions[name]):
        if any(find_endpoints(row) for row in split[name][:30]):
            return name
    best = max(fractions, key=lambda name: fractions[name])
    spaced = np.mean([len(line.split()) > 1 for line in sample])
    has_dictionaries = any(re.fullmatch(r"\S+ \S+ \{.*\}", line) for line in sample)
    return best if (fractions[best] > 0.5 or fractions[best] >= spaced) and not has_dictionaries else "space"


def _split_line(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return line.split(delimiter)


def _is_aligned(sample: list[str]) -> bool:
    """Whether wide gaps make the columns, and a single space is part of a name such as New York."""
    rows = [re.split(_GAP, line.strip()) for line in sample]
    has_names = any(re.search(r"[^\W\d] [^\W\d]", cell) for row in rows[1:] for cell in row)
    return has_names and len({*map(len, rows)}) == 1 and len(rows[0]) > 1 + is_number(rows[-1][-1])


def _strip_suffixes(lines: pa.Array, delimiter: str, text: str) -> pa.Array:
    """Drop trailing comments, and reduce networkx's {'weight': 3} to the weight."""
    if delimiter == " " and "#" in text:
        lines = pc.replace_substring_regex(lines, r"[ \t]#[ \t].*", "")
    if len(lines) and re.search(r"\{('.*)?\}\s*$", lines[0].as_py()[:5000]):
        lines = pc.replace_substring_regex(lines, r"\{.*'weight': (?:np\.\w+\()?([^,)}]+).*\}\s*$", "\\1")
        lines = pc.replace_substring_regex(lines, r"\{('.*)?\}\s*$", "")
    return lines


def _split_unquoted(lines: pa.Array, delimiter: str, quote_line_count: int) -> pa.Array | None:
    """The fast path. Returns None if quotes enclose a separator, a quote or a line end.

    Only the first `quote_line_count` lines have quotes.
    """
    rows = (
        pc.ascii_split_whitespace(pc.utf8_trim_whitespace(lines))
        if delimiter == " "
        else pc.split_pattern(lines, delimiter)
    )
    if not quote_line_count:
        return rows
    head = rows[:quote_line_count].flatten()
    if not _match_lines(head.filter(pc.match_substring(head, '"')), r'^\s*"[^"]*"\s*$').all():
        return None
    cells = pa.concat_arrays([pc.ascii_trim(head, '" \t'), rows.values[len(head) :]])
    return type(rows).from_arrays(rows.offsets, cells)


def _split_quoted(lines: pa.Array, delimiter: str, numbers: Ints) -> tuple[pa.Array, Ints]:
    if delimiter == " ":
        lines = pc.replace_substring(pc.utf8_trim_whitespace(lines), "\t", " ")
    # The csv module accepts an unclosed quote at the end; then it consumes the sentinel row "end".
    reader = csv.reader(
        io.StringIO("\n".join([*lines.to_pylist(), "end"])), delimiter=delimiter, skipinitialspace=True
    )
    firsts = [0]

    def iter_rows() -> Iterable[list[str]]:
        for row in reader:
            firsts.append(reader.line_num)
            yield row

    cause = "a quotation mark opens here and never closes. Close or remove it."
    try:
        cells = to_list_array(iter_rows())
    except csv.Error:
        raise make_parse_error(int(numbers[firsts[-1]]), cause) from None
    if firsts[-2] < len(numbers):
        raise make_parse_error(int(numbers[firsts[-2]]), cause)
    return cells[:-1], numbers[firsts[:-2]]
