"""GEXF 1.0 to 1.3."""

import re

from ..records import Document, Records
from .xml_events import XmlReader

_DIRECTED = {"directed": True, "undirected": False, "mutual": False, "dir": True, "sim": False, "dou": False}
_TAG_ATTRIBUTES = ("weight", "label", "kind", "start", "end", "timestamp", "pid")  # of a <node> or <edge>


class _GexfReader(XmlReader):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.domain = "node"  # of the open <attributes>
        self.title = ""  # of the open <attribute>
        self.stack: list[tuple[str, dict[str, str], dict[str, str]]] = []  # tag, attributes and values
        self.line = 0
        self.directed = False
        self.dynamic = False
        self.keywords = ""

    def open_tag(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "graph":
            self.open_graph(attributes)
        elif self.graph_count > 1:
            return
        elif tag == "edge":
            self.line = self.parser.CurrentLineNumber
            self.stack.append((tag, attributes, _select_values(attributes)))
        elif tag == "node":
            values = self.collector.copy_defaults(self.defaults["node"]) | _select_values(attributes)
            self.stack.append((tag, attributes, values))
            self.add_node(attributes, values)
        elif tag == "attvalue" and self.stack:
            domain, _, values = self.stack[-1]
            key = attributes.get("for") or self.require_attribute(attributes, "id", tag)
            values[self.titles[domain].get(key, key)] = attributes.get("value", "")
        elif tag == "position" and self.stack:
            for axis in sorted(attributes.keys() & {"x", "y"}):
                self.stack[-1][2].setdefault(axis, attributes[axis])
        elif tag == "attributes":
            self.domain = "edge" if attributes.get("class", "").lower() == "edge" else "node"
        elif tag == "attribute":
            key = self.require_attribute(attributes, "id", tag)
            title = attributes.get("title") or key
            # This attribute is the weight over time, and overrides the static one.
            is_weight = self.domain == "edge" and (
                key == "weight" or (self.dynamic and title.lower() == "weight")
            )
            self.title = self.titles[self.domain][key] = "weight" if is_weight else title
            self.register_type(self.domain, self.title, attributes.get("type"))
        elif tag in ("default", "keywords"):
            self.start_text()

    def open_graph(self, attributes: dict[str, str]) -> None:
        self.graph_count += 1
        if self.graph_count == 1:
            self.directed = _DIRECTED.get(attributes.get("defaultedgetype", "").lower(), False)
            self.dynamic = attributes.get("mode") == "dynamic"

    def close_tag(self, tag: str) -> None:
        if self.graph_count > 1:
            return
        if tag == "edge":
            _, attributes, values = self.stack.pop()
            self.add_edge(attributes, values, self.line, _DIRECTED.get(attributes.get("type", "").lower()))
        elif tag == "node":
            self.stack.pop()
        elif tag == "default":
            self.defaults[self.domain][self.title] = self.pop_text()
        elif tag == "keywords":
            self.keywords = self.pop_text()


def _select_values(attributes: dict[str, str]) -> dict[str, str]:
    return {name: attributes[name] for name in _TAG_ATTRIBUTES if name in attributes}


def read_gexf(document: Document) -> Records:
    reader = _GexfReader(document)
    reader.parse_document()
    if reader.dynamic:
        reader.collector.warn(
            "This graph changes over time. All its edges were read, with their last values."
        )
    meaning = re.search(r"weights=(\w+)", reader.keywords)
    return reader.to_records("GEXF").set_weight_meaning(meaning and meaning[1])
