"""Edges as people type them: "a-b", "a -> b 3", "a-b, b-c", "(1, 2), (2, 3)", "a: b, c" or "a -> b, c"."""

import re

from ...errors import EigencutError, Remedies
from ..numbers import is_number
from ..records import AS_TABLE, Collector, Document, Records, make_parse_error, quote_text

_ARROW = re.compile(r"(<-{1,2}>|↔|-{1,2}>|=>|→|<-{1,2}|←|--|[–—]| - )")
_HYPHENATED = re.compile(r"([^\s,;-]+)(-)([^\s,;-]+)")
_NUMBER = r"(-?\d[\d.,]*(?:[eE][-+]?\d+)?)[)\]]?$"
_WEIGHT, _MARKED_WEIGHT = re.compile(rf"(?:[:=(\[,] *| ){_NUMBER}"), re.compile(rf"[:=(\[,] *{_NUMBER}")
_NUMBERED_NAME = re.compile(rf"[^\s,;] \d+ ?{_ARROW.pattern}")  # "Room 1 -> Room 2" has no weight
_BETWEEN_EDGES = re.compile(r"[;,](?! ?-?[\d.]+ ?(?:$|[;,]))")
_CELL = r"""( ?'[^']{1,200}'| ?"[^"]{1,200}"|[^(){},]++)"""
_PAIR = re.compile(rf"[({{]{_CELL},{_CELL}(?:,{_CELL})?[)}}]")
_ATTRIBUTES = re.compile(r", \{(?:[^{}]*?'weight': ([^,{}]++))?[^{}]*+\}\)")
_AROUND_PAIRS = re.compile(r"(?:\w+ ?=|\w+\.add_\w+\(?)?[\s,;\[\]{})]*")
_NEIGHBORS = re.compile(r"([^:,;{\t]+): ([^:\t]+)")
_LIST_START, _LIST_ITEM = r"([^\s,;<>→-]++)\s*+(-{1,2}>|→|(?<= )- )\s*+", r"(?![-–—#])[^\s,;:=()<>→]++"
_ARROW_LISTS = [re.compile(rf"{_LIST_START}((?:{_LIST_ITEM}\s*+{end})++)") for end in (r"(?:[,;]\s*|$)", "")]
_WEIGHTED_NAME = re.compile(r"(.+?)(?:\((\d[\d.]*)\))?")

Edge = tuple[str, str, str | None, bool | None]  # the endpoints, the weight, and whether it is an arc


def is_freeform(head: str) -> bool:
    if not re.search(r"[-–—>→↔←:({]", head := "\n".join(head.split("\n", 50)[:50])):
        return False
    lines = [line.strip() for line in head.split("\n") if _has_content(line.strip())]
    if _is_labeled_matrix(lines):
        return False
    if _find_list_pattern(lines):
        return True
    parsed = [_parse_line(line, _WEIGHT) for line in lines]
    edges = [edge for line in parsed for edge in line]
    if sum(map(bool, parsed)) <= len(lines) / 2:
        return False
    # A line that does not parse is a typo, unless all lines form a rectangular table.
    widths = ({len(re.split(gap, line)) for line in lines} for gap in ("[,;]", " +"))
    is_rectangular = any(len(counts) == 1 and counts != {1} for counts in widths)
    if not parsed[0] and all(re.search(r"[,;\t]", line) for line in lines[:3]):
        return False
    if any(re.search(r"[>→↔←]|^[\[({]|^\w+ ?=|\.add_", line) for line in lines):
        return True
    if any("\t" in line for line in lines) or (is_rectangular and not all(parsed)):
        return False
    if len(lines) == 1 or any(": " in line for line in lines):
        return True
    # Rows such as "n-1,n-2" or "n-1 5" are a table whose names have hyphens.
    sources, targets = {edge[0] for edge in edges}, {edge[1] for edge in edges}
    if all(len(line) == 2 for line in parsed):
        return len(set(edges)) == len(edges) and not sources.isdisjoint(targets)
    return len(sources) > 1 or not all(edge[2] for edge in edges)


def _is_labeled_matrix(lines: list[str]) -> bool:
    """Whether lines such as "1: 0 1 1 0" are equally long and repeat a number, unlike lists of neighbors."""
    rows = [re.split(r"[\s,]+", line)[1:] for line in lines if re.fullmatch(r"\S+:[-.,\d\s]+", line)]
    is_rectangular = len(rows) >= len(lines) - 1 and len({*map(len, rows)}) == 1
    return is_rectangular and any(len({*row}) < len(row) for row in rows)


def read_freeform(document: Document) -> Records:
    collector = Collector(document.limits)
    weight_pattern = _MARKED_WEIGHT if _NUMBERED_NAME.search(document.text) else _WEIGHT
    has_lists = _ARROW.search(document.text) is None and re.search(r": [^\n]", document.text) is not None
    lone_names: dict[str, int] = {}
    lines = [line.strip() for line in document.split_lines()]
    list_pattern = None if document.options["list_separator"] == "none" else _find_list_pattern(lines[:1000])
    for number, line in enumerate(lines, 1):
        if not _has_content(line):
            continue
        if edges := _parse_arrow_list(line, list_pattern) or _parse_line(line, weight_pattern):
            for source, target, weight, directed in edges:
                collector.add_edge(source, target, {"weight": weight} if weight else {}, number, directed)
        elif (line.endswith(":") and not has_lists) or (number == 1 and _is_title(line, document.text)):
            collector.notes.append(f"Passed over the title on line {number:,}.")
        elif not re.search(r"[-\s,;<>]", line):
            collector.add_node(line.removesuffix(":"), {})
            lone_names[line] = number
        else:
            raise _make_typo_error(number, line, AS_TABLE)
    records = collector.to_records("typed list", None, options={"format": "typed"})
    records.implicit_options["list_separator"] = "" if list_pattern else "none"
    linked = {*records.source, *records.target} if lone_names and not document.options["format"] else set()
    for name, number in lone_names.items():  # c_d is a mistyped edge if c and d are nodes
        if name not in linked and len(pieces := re.split(r"[\W_]+", name)) == 2 and linked.issuperset(pieces):
            raise _make_typo_error(number, name, {"It is one node": {"format": "typed"}})
    return records


def _parse_arrow_list(line: str, pattern: re.Pattern[str] | None) -> list[Edge]:
    if not (match := pattern and pattern.fullmatch(line)):
        return []
    return [(match[1], name, None, match[2] != "- ") for name in re.findall(r"[^\s,;]+", match[3])]


def _find_list_pattern(lines: list[str]) -> re.Pattern[str] | None:
    """The pattern by which a line such as "a -> b, c" names only sources, and is no edge with a weight."""
    for pattern in _ARROW_LISTS:
        lists = [edges for line in lines if (edges := _parse_arrow_list(line, pattern))]
        sources = {_ARROW.split(line)[0].strip() for line in lines if _ARROW.search(line)}
        long_lists = (edges for edges in lists if len(edges) > 1 + is_number(edges[-1][1]))
        has_unique_sources = len({edges[0][0] for edges in lists}) == len(lists)
        if has_unique_sources and any(sources.issuperset(edge[1] for edge in edges) for edges in long_lists):
            return pattern
    return None


def _make_typo_error(number: int, line: str, remedies: Remedies) -> EigencutError:
    return make_parse_error(
        number,
        f"{quote_text(line)} is not written like the other edges. Write it as “a - b” or “a -> b”, "
        "or read the text in the table format.",
        remedies,
    )


def _is_title(line: str, text: str) -> bool:
    """Several words, none of which names a node below."""
    words = re.findall(r"\w+", line)
    return len(words) > 1 and set(re.findall(r"\w+", text[len(line) : 20_000])).isdisjoint(words)


def _has_content(line: str) -> bool:
    return not line.startswith(("#", "%", "//")) and not _AROUND_PAIRS.fullmatch(line)


def _parse_line(line: str, weight_pattern: re.Pattern[str]) -> list[Edge]:
    """The line's edges, or none if any part of it is something else."""
    line = " ".join(line.split())
    if "}" in line:  # as networkx prints edges
        line = _ATTRIBUTES.sub(lambda match: f", {match[1]})" if match[1] else ")", line)
    if _PAIR.search(line) and _AROUND_PAIRS.fullmatch(_PAIR.sub("", line)):
        pairs = [
            [cell.strip().removeprefix("weight=").strip("'\"") for cell in pair]
            for pair in _PAIR.findall(line)
        ]
        return [(source, target, weight or None, None) for source, target, weight in pairs]
    items = line.split()
    if not all(map(_HYPHENATED.fullmatch, items)):
        items = [item.strip() for item in _BETWEEN_EDGES.split(line) if item.strip()]
    chains = [_parse_chain(item, weight_pattern) for item in items]
    if all(chains):
        return [edge for chain in chains for edge in chain]
    if (listing := _NEIGHBORS.fullmatch(line)) and not _ARROW.search(line):
        neighbors = re.sub(r" (?=\(\d)", "", listing[2]).split("," if "," in listing[2] else None)
        named = (_WEIGHTED_NAME.fullmatch(name.strip()) for name in neighbors)
        return [(listing[1].strip(), match[1], match[2], None) for match in named if match]
    return []


def _parse_chain(item: str, weight_pattern: re.Pattern[str]) -> list[Edge]:
    """Steps such as "a -> b -> c", with one weight for all."""
    item = re.sub(r"^\(([^()]*)\)$", r"\1", item).strip()
    weight = weight_pattern.search(item, max(len(item) - 40, 0))
    weighted = weight and _parse_steps(item[: weight.start()].strip(), weight[1])
    return weighted or _parse_steps(item, None)


def _parse_steps(item: str, weight: str | None) -> list[Edge]:
    parts = _ARROW.split(item)
    if len(parts) == 1 and (hyphenated := _HYPHENATED.fullmatch(item)):
        parts = list(hyphenated.groups())
    names = [name.strip().strip('"') for name in parts[::2]]
    if not all(names) or any("," in name or ";" in name for name in names):
        return []
    edges: list[Edge] = []
    for left, arrow, right in zip(names, parts[1::2], names[1:], strict=False):
        forward, backward = arrow[-1] in ">→", arrow[0] in "<←"
        ends = (right, left) if backward and not forward else (left, right)
        edges.append((*ends, weight, forward != backward))
    return edges
