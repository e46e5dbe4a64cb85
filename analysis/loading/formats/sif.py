"""Cytoscape's SIF: a node, a kind of interaction, and the nodes it interacts with."""

import re

from ..numbers import is_number
from ..records import AS_TABLE, Collector, Document, Records, make_parse_error

_INTERACTION_TYPES = re.compile(r"pp|pd|pr|rc|cr|gl|pm|mp|interacts.*", re.IGNORECASE)


def _split_cells(line: str, has_tabs: bool) -> list[str]:
    """Names may hold spaces in a file that has any tab."""
    return [cell.strip() for cell in line.split("\t" if has_tabs else None) if cell.strip()]


def is_sif(head: str) -> bool:
    rows = [_split_cells(line, "\t" in head) for line in head.split("\n")[:50]]
    rows = [row for row in rows if len(row) > 2]
    is_weighted_edge = len(rows) == 1 and is_number(rows[0][2]) and not is_number(rows[0][0])
    return bool(rows) and not is_weighted_edge and all(_INTERACTION_TYPES.fullmatch(row[1]) for row in rows)


def read_sif(document: Document) -> Records:
    collector = Collector(document.limits)
    has_tabs = "\t" in document.text
    names: dict[str, None] = {}
    for number, line in enumerate(document.split_lines(), 1):
        cells = _split_cells(line, has_tabs)
        if len(cells) == 2:
            raise make_parse_error(
                number,
                "a SIF line has a node, an interaction and another node, but this has two cells. "
                "Add the third, or read the file in the table format.",
                AS_TABLE,
            )
        names.update(dict.fromkeys(cells[:1] + cells[2:]))
        for target in cells[2:]:
            collector.add_edge(cells[0], target, {"interaction": cells[1]}, number)
    for name in names:
        collector.add_node(name, {})
    return collector.to_records("SIF", None, declares_nodes=True)
