"""Graphviz's DOT language."""

import re
from collections import ChainMap
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from ...errors import EigencutError
from ..records import Collector, Document, Records, make_parse_error, quote_text

_TOKEN = re.compile(
    r"""(?:\s++|//[^\n]*+|\#[^\n]*+|/\*.*?(?:\*/|\Z))*+
    (?:(?P<mark>->|--|[][{};,=:+])|(?P<word>-?(?:[\d.]++[eE][-+]\d++|[\w.\x80-\U0010ffff]++))
    |"(?P<text>(?:[^"\\]++|\\.)*+)"|(?P<other>.)|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_STRINGS_AND_COMMENTS = re.compile(
    r'"(?:[^"\\]++|\\.?)*+"?|(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z)|<[^<>]*+>', re.DOTALL
)
_ANGLE = re.compile("[<>]")
_POSITION = re.compile(r"\s*([^,]+),([^,!]+)")
_COMPUTED = re.compile(r"_\w+_|x?lp|head_lp|tail_lp|rects|vertices")  # attributes that a layout writes
_KEYWORDS = {"strict", "graph", "digraph", "subgraph", "node", "edge"}
_ID, _END = "id", "the end of the file"
Values = dict[str, str]


class _Token(NamedTuple):
    kind: str  # punctuation, a keyword, _ID or _END
    text: str
    line: int


class _Scope(NamedTuple):
    """A graph or a subgraph. Its defaults override its parent's, and persist when it is reopened."""

    node: ChainMap[str, str]
    edge: ChainMap[str, str]
    members: dict[str, None]
    subgraphs: dict[str, _Scope]

    def get_child(self, name: str) -> _Scope:
        scope = _Scope(self.node.new_child(), self.edge.new_child(), {}, {})
        return self.subgraphs.setdefault(name, scope) if name else scope


def _iter_tokens(text: str) -> Iterator[_Token]:
    offset, line, counted_to = 0, 1, 0
    while (match := _TOKEN.match(text, offset)) and (kind := match.lastgroup):
        line += text.count("\n", counted_to, counted_to := match.start(kind))
        word, offset = match[kind], match.end()
        if kind == "text":
            yield _Token(_ID, word.replace("\\\n", "").replace('\\"', '"'), line)
        elif kind == "word":
            yield _Token(word.lower() if word.lower() in _KEYWORDS else _ID, word, line)
        elif word == "<":
            offset = _skip_html(text, offset, line)
            yield _Token(
                _ID, " ".join(re.sub(r"<[^<>]*>", " ", text[match.end() : offset - 1]).split()), line
            )
        else:
            yield _Token(word, word, line)
    while True:
        yield _Token(_END, "", line)


def _skip_html(text: str, offset: int, line: int) -> int:
    depth = 1
    for angle in _ANGLE.finditer(text, offset):
        depth += 1 if angle[0] == "<" else -1
        if not depth:
            return angle.end()
    raise make_parse_error(line, "“<” opens an HTML label that never closes. Close it with “>”.")


class _Parser:
    def __init__(self, document: Document) -> None:
        self.limits = document.limits
        self.collector = Collector(document.limits)
        self.tokens = _iter_tokens(document.text)
        self.next = next(self.tokens)
        self.nodes: dict[str, Values] = {}
        self.strict = self.directed = False
        self.named_edges: dict[tuple[str, ...], tuple[str, str, Values, int]] = {}

    def match_token(self, *kinds: str) -> _Token | None:
        if self.next.kind not in kinds:
            return None
        token, self.next = self.next, next(self.tokens)
        return token

    def require_token(self, *kinds: str) -> _Token:
        if token := self.match_token(*kinds):
            return token
        expected = " or ".join("a name" if kind == _ID else quote_text(kind) for kind in kinds)
        actual = _END if self.next.kind == _END else quote_text(self.next.text)
        raise make_parse_error(
            self.next.line,
            f"expected {expected} but found {actual}. "
            "Put quotes around names with other characters than letters and digits, and close every bracket.",
        )

    def parse_id(self) -> str:
        parts = [self.require_token(_ID).text]
        while self.match_token("+"):
            parts.append(self.require_token(_ID).text)
        return "".join(parts)

    def parse_graph(self) -> None:
        self.strict = bool(self.match_token("strict"))
        self.directed = self.require_token("graph", "digraph").kind == "digraph"
        if self.next.kind == _ID:
            self.parse_id()
        self.parse_block(_Scope(ChainMap(), ChainMap(), {}, {}))

    def parse_block(self, scope: _Scope) -> None:
        self.limits.check_depth(len(scope.node.maps))
        self.require_token("{")
        while not self.match_token("}"):
            if self.next.kind == _END:
                self.require_token("}")
            if keyword := self.match_token("graph", "node", "edge"):
                values = self.parse_attributes()
                if keyword.kind != "graph":
                    getattr(scope, keyword.kind).update(values)
            elif not self.match_token(";"):
                self.parse_statement(scope)

    def parse_statement(self, scope: _Scope) -> None:
        line, first = self.next.line, self.parse_id() if self.next.kind == _ID else None
        if first is not None and self.match_token("="):
            self.parse_id()
            return
        groups = [self.parse_endpoint(scope, first)]
        while self.match_token("->", "--"):
            groups.append(self.parse_endpoint(scope, self.parse_id() if self.next.kind == _ID else None))
        values = self.parse_attributes()
        if len(groups) == 1 and first is not None:
            for name in groups[0]:
                self.nodes[name].update(values)
        key, _spline = values.pop("key", None), values.pop("pos", None)
        for sources, targets in pairwise(groups):
            self.limits.check_edges(count := len(sources) * len(targets))
            defaults = self.collector.copy_defaults(scope.edge, count)
            values = self.collector.copy_defaults(values, count)
            for source, target in product(sources, targets):
                self.add_edge(source, target, key, defaults, values, line)

    def add_edge(
        self, source: str, target: str, key: str | None, defaults: Values, explicit: Values, line: int
    ) -> None:
        """In a strict graph, or under the same key, a repeat only sets its attributes on the first."""
        values = defaults | explicit
        if not self.strict and key is None:
            self.collector.add_edge(source, target, values, line)
            return
        endpoints = (source, target) if self.directed else sorted((source, target))
        name = (*endpoints, "" if self.strict else str(key))
        self.named_edges.setdefault(name, (source, target, values, line))[2].update(explicit)
        self.limits.check_edges(len(self.named_edges))

    def parse_endpoint(self, scope: _Scope, first: str | None) -> list[str]:
        """A list of nodes that starts with `first`, or else a subgraph's nodes."""
        names = self.parse_subgraph(scope) if first is None else [first]
        while first is not None and (mark := self.match_token(":", ",")):
            name = self.parse_id()
            if mark.kind == ",":  # ":" introduces a port
                names.append(name)
        for name in names:
            scope.members[name] = None
            if name not in self.nodes:
                self.nodes[name] = self.collector.copy_defaults(scope.node)
                self.limits.check_nodes(len(self.nodes))
        return names

    def parse_subgraph(self, scope: _Scope) -> list[str]:
        if self.next.kind not in ("subgraph", "{"):
            self.require_token(_ID)
        name = self.parse_id() if self.match_token("subgraph") and self.next.kind == _ID else ""
        inner = scope.get_child(name)
        if self.next.kind == "{" or not name:
            self.parse_block(inner)
        if name.startswith("cluster"):
            for member in inner.members:
                self.nodes[member].setdefault("cluster", name)
        return list(inner.members)

    def parse_attributes(self) -> Values:
        values = {}
        while self.match_token("["):
            while not self.match_token("]"):
                key = self.parse_id()
                values[key] = self.parse_id() if self.match_token("=") else "true"
                self.match_token(",", ";")
        return {key: value for key, value in values.items() if not _COMPUTED.fullmatch(key)}


def read_dot(document: Document) -> Records:
    if len(document.text) > 3 * document.limits.edges:  # counting is much faster than parsing
        bare = _STRINGS_AND_COMMENTS.sub("", document.text)
        document.limits.check_edges(bare.count("--") + bare.count("->"))
    parser = _Parser(document)
    try:
        parser.parse_graph()
    except RecursionError:
        raise EigencutError("This DOT file is nested too deeply to read. Flatten its subgraphs.") from None
    if parser.next.kind in ("strict", "graph", "digraph"):
        parser.collector.warn("Read the first of the file's graphs.")
    elif parser.next.kind not in (_END, ";"):
        raise make_parse_error(
            parser.next.line, "the graph has closed before this line. Remove the stray “}” above."
        )
    for name, values in parser.nodes.items():
        if "label" in values:
            values["label"] = re.sub(r"\\[nlr]", " ", values["label"]).replace("\\N", name)
        if position := _POSITION.match(values.pop("pos", "")):
            values["x"], values["y"] = position.groups()
        parser.collector.add_node(name, values)
    for edge in parser.named_edges.values():
        parser.collector.add_edge(*edge)
    return parser.collector.to_records("DOT", parser.directed, declares_nodes=True)
