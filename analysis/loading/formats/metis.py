"""METIS: a line of counts, then each vertex's neighbors on a line of its own."""

import re
from collections import Counter

from ...errors import EigencutError
from ..numbers import parse_integer
from ..records import AS_TABLE, Collector, Document, Records, make_parse_error

_HEADER = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+(\d{1,12}) +\d+(?: +[01]{1,3}(?: +\d+)?)? *\n", re.ASCII)


def has_metis_header(document: Document) -> bool:
    return _HEADER.match(document.text[:100_000].replace("\t", " ") + "\n") is not None


def is_metis(document: Document) -> bool:
    """METIS lines resemble an edge list, so the entire file must be consistent."""
    header = _HEADER.match(document.text)
    if not header or int(header[1]) < 3:
        return False
    lines = document.text.count("\n", header.end()) - document.text.count("\n%", header.end() - 1)
    if not -1 <= lines - int(header[1]) <= 3:
        return False
    try:
        return not read_metis(document).notes
    except EigencutError:
        return False


def read_metis(document: Document) -> Records:
    lines = enumerate(document.split_lines(), 1)
    rows = [(line, text) for line, text in lines if not text.lstrip().startswith("%")]
    start = next((index for index, (_, text) in enumerate(rows) if text.strip()), None)
    if start is None or len(header := rows[start][1].split()) < 2:
        raise make_parse_error(
            1, "a METIS file starts with its numbers of vertices and edges. Add them.", AS_TABLE
        )
    first_line, rows = rows[start][0], rows[start + 1 :]
    header = [*header, *["0", "1"][len(header) - 2 :]][:4]
    size, edge_count, code, vertex_weights = (
        parse_integer(word, first_line, "each count") for word in header
    )
    document.limits.check_nodes(size)
    document.limits.check_edges(edge_count)
    if any(text.strip() for _, text in rows[size:]):
        raise make_parse_error(
            first_line, f"more than the {size:,} declared vertices follow. Correct the count.", AS_TABLE
        )
    has_size, has_weights, step = code // 100 % 2, code // 10 % 2, 1 + code % 2
    prefix_length = has_size + has_weights * max(vertex_weights, 1)

    collector = Collector(document.limits)
    imbalance: Counter[tuple[int, int]] = Counter()
    written = 0
    for vertex, (line, text) in enumerate((rows + [(first_line, "")] * (size - len(rows)))[:size], 1):
        words = text.split()
        if len(words) < prefix_length or (len(words) - prefix_length) % step:
            raise make_parse_error(line, "a weight that the header calls for is missing. Add it.", AS_TABLE)
        names = ["size"] * has_size + [
            f"weight {index + 1}" if index else "weight" for index in range(prefix_length - has_size)
        ]
        collector.add_node(vertex, dict(zip(names, words, strict=False)))
        for index in range(prefix_length, len(words), step):
            other = parse_integer(words[index], line, "a neighbor")
            if not 1 <= other <= size:
                raise make_parse_error(
                    line, f"there is no vertex {other}: they run from 1 to {size:,}. Correct it.", AS_TABLE
                )
            if vertex <= other:  # each edge is listed at both endpoints
                collector.add_edge(vertex, other, {"weight": words[index + 1]} if step == 2 else {}, line)
                written += 1
            imbalance[min(vertex, other), max(vertex, other)] += (vertex < other) - (vertex > other)
    if one_sided := next((pair for pair, count in imbalance.items() if count), None):
        low, high = one_sided
        cause = f"the edge {low}–{high} is listed at only one of its ends. Check that the file is complete."
        raise make_parse_error(rows[one_sided[0] - 1][0], cause, AS_TABLE)
    if edge_count not in (written, 2 * written):
        collector.warn(f"The header declares {edge_count:,} edges, but the file lists {written:,}.")
    return collector.to_records("METIS", False, declares_nodes=True, unordered=True)
