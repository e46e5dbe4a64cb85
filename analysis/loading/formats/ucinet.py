"""UCINET's DL: matrices, edge lists and node lists, with one mode or two."""

import re

import numpy as np

from ..adjacency_matrix import Cells, is_symmetric, parse_grid
from ..numbers import parse_integer
from ..records import Collector, Document, Records, make_parse_error, quote_text

_WORD = re.compile(r'"([^"\n]*)"|([^\s,]+)')
_DATA = re.compile(r"\bdata\s*+:", re.IGNORECASE)
_LABELS = re.compile(
    r"\b(?:(row|col|column|matrix|level)\s++)?labels?\s*+(?:(embedded)\s*+:?|:)", re.IGNORECASE
)
_SETTING = re.compile(r"\b(n|nr|nc|nm|format|diagonal)\b[\s=,]*+(\w+)", re.IGNORECASE)
_LATE_SETTING = re.compile(r"^[ \t]*+(?:n|nr|nc|nm|format|diagonal)\s*+=.*", re.IGNORECASE | re.MULTILINE)
_FORMAT_ALIASES = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf"}
_FORMAT_ALIASES |= {"el1": "edgelist1", "el2": "edgelist2"}
_FORMAT_ALIASES |= {"nl1": "nodelist1", "nl2": "nodelist2", "edgelist": "edgelist1", "nodelist": "nodelist1"}
Row = tuple[int, list[str]]


class _Axis:
    """The rows or the columns. `offset` is the node index of the first."""

    def __init__(self, size: int, offset: int, labels: list[str]) -> None:
        if len(labels) > size:
            cause = f"there are {len(labels):,} labels for {size:,} nodes."
            raise make_parse_error(1, f"{cause} Put quotes around labels with spaces.")
        self.size, self.offset, self.labels = size, offset, list(labels)
        self.index_by_label = {label.casefold(): index for index, label in enumerate(labels)}

    def find_node(self, word: str, line: int, by_label: bool) -> int:
        if by_label:
            if word.casefold() not in self.index_by_label:
                self.index_by_label[word.casefold()] = len(self.labels)
                self.labels.append(word)
            index = self.index_by_label[word.casefold()]
        else:
            index = parse_integer(word, line, "without “labels embedded”, a node") - 1
        if not 0 <= index < self.size:
            cause = f"{quote_text(word)} is not among the {self.size:,} nodes that the header declares."
            raise make_parse_error(line, f"{cause} Correct either.")
        return self.offset + index


class _Reader:
    def __init__(self, document: Document, header: str) -> None:
        self.collector = Collector(document.limits)
        settings, *blocks = _LABELS.split(header)
        texts: dict[str, str] = {}
        self.embedded: set[str] = set()
        for which, embedded, text in zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True):
            sides = [which[:3].lower()] if which else ["row", "col"]
            if embedded:
                self.embedded.update(sides)
                settings += " " + text
            else:
                settings += " ".join(["", *_LATE_SETTING.findall(text)])
                texts |= dict.fromkeys(sides, _LATE_SETTING.sub("", text))
        self.settings = {name.lower(): value.lower() for name, value in _SETTING.findall(settings)}
        self.layout = _FORMAT_ALIASES.get(layout := self.settings.get("format", "fullmatrix"), layout)
        self.layers = parse_integer(self.settings.get("nm", "1"), 1, "NM")
        self.relations = _split_labels(texts.get("mat") or texts.get("lev", ""), self.layers)
        height, width = (
            parse_integer(self.settings.get(name, self.settings.get("n", "")), 1, "the size N")
            for name in ("nr", "nc")
        )
        labels = {
            side: _split_labels(text, height if side == "row" else width) for side, text in texts.items()
        }
        differ = "row" in labels and "col" in labels and set(labels["row"]).isdisjoint(labels["col"])
        self.two_mode = height != width or self.layout.endswith("2") or differ
        document.limits.check_nodes(height + width * self.two_mode)
        column_labels = labels.get("col", [])
        self.rows = _Axis(height, 0, labels.get("row") or ([] if self.two_mode else column_labels))
        self.columns = _Axis(width, height, column_labels) if self.two_mode else self.rows
        self.column_labels = [] if self.two_mode or column_labels == self.rows.labels else column_labels

    def get_relation(self, layer: int) -> dict[str, str]:
        name = self.relations[layer] if layer < len(self.relations) else str(layer + 1)
        return {"relation": name} if self.layers > 1 else {}

    def read_lists(self, data: list[Row]) -> None:
        layer = row = 0
        for line, words in data:
            if words == ["!"]:  # between two relations
                layer, row = layer + 1, 0
                continue
            if self.layout == "nodelist1b":  # a row for each node in turn, which starts with a count
                layer, row = (layer + 1, 1) if row == self.rows.size else (layer, row + 1)
                words = [str(row), *words[1:]]
            source = self.rows.find_node(words[0], line, "row" in self.embedded)
            is_edge = self.layout.startswith("edge")
            values = self.get_relation(layer) | ({"weight": words[2]} if is_edge and len(words) > 2 else {})
            for word in words[1:2] if is_edge else words[1:]:
                target = self.columns.find_node(word, line, "col" in self.embedded)
                self.collector.add_edge(source, target, values, line)

    def read_matrices(self, data: list[Row], first_line: int) -> bool:
        """Returns whether the matrices are symmetric."""
        words = [(line, word) for line, row in data for word in row if word != "!"]
        size, count = self.rows.size * self.columns.size, len(words) // max(self.layers, 1)
        if size > 3 * count + 3 or not count or len(words) % max(self.layers, 1):
            parse_grid(words, max(size * self.layers, len(words) + 1), first_line)
        symmetric = True
        for start in range(0, len(words), count):
            row, column, value = self._parse_matrix(words[start : start + count], first_line)
            symmetric &= is_symmetric(row, column, value)
            for source, target, weight in zip(row.tolist(), column.tolist(), value.tolist(), strict=True):
                values = self.get_relation(start // count) | {"weight": weight}
                self.collector.add_edge(source, target, values, first_line)
        return symmetric or self.layout != "fullmatrix"

    def _parse_matrix(self, words: list[tuple[int, str]], line: int) -> Cells:
        height, width = self.rows.size, self.columns.size
        written = np.ones((height, width), dtype=bool)
        written = {"upperhalf": np.triu, "lowerhalf": np.tril}.get(self.layout, np.asarray)(written)
        if self.settings.get("diagonal", "").startswith("a"):
            np.fill_diagonal(written, False)
        rows, columns = np.arange(height), np.arange(width) + self.columns.offset
        header = [(line, label) for label in self.column_labels]
        if "col" in self.embedded:
            header, words = words[:width], words[width:]
        if len(header) == width:
            columns = np.array([self.columns.find_node(word, at, True) for at, word in header], dtype=int)
        if "row" in self.embedded:
            label_indices = (written.sum(axis=1).cumsum() - written.sum(axis=1) + rows).tolist()
            if len(words) == written.sum() + height:
                labels = (words[index] for index in label_indices)
                rows = np.array([self.rows.find_node(word, at, True) for at, word in labels], dtype=int)
            taken = set(label_indices)
            words = [word for index, word in enumerate(words) if index not in taken]
        value = parse_grid(words, int(written.sum()), line)
        row, column = np.nonzero(written)
        return rows[row][value != 0], columns[column][value != 0], value[value != 0]


def read_dl(document: Document) -> Records:
    start = _DATA.search(document.text)
    if not start:
        raise make_parse_error(
            1, "this DL file has no “data:” after its header. Add it, or check that it was saved completely."
        )
    reader = _Reader(document, document.text[: start.start()])
    first_line = document.find_line(start.end())
    lines = document.split_lines(min(first_line, 2 * document.limits.nodes))[first_line - 1 :]
    lines[0] = _DATA.split(lines[0], maxsplit=1)[-1]
    data = [(line, words) for line, text in enumerate(lines, first_line) if (words := _split_words(text))]
    if reader.layout in ("fullmatrix", "upperhalf", "lowerhalf"):
        symmetric = reader.read_matrices(data, first_line)
    elif reader.layout in ("edgelist1", "edgelist2", "nodelist1", "nodelist2", "nodelist1b"):
        reader.read_lists(data)
        symmetric = False
    else:
        cause = f"the DL format {quote_text(reader.layout)} is not supported."
        raise make_parse_error(1, f"{cause} Save it as fullmatrix or edgelist1.")

    sides = {"row": reader.rows, "column": reader.columns} if reader.two_mode else {"": reader.rows}
    for mode, side in sides.items():
        for index in range(side.size):
            label = side.labels[index] if index < len(side.labels) else f"{mode} {index + 1}".strip()
            reader.collector.add_node(
                side.offset + index + 1, {"label": label} | ({"mode": mode} if mode else {})
            )
    if reader.layers > 1:
        reader.collector.warn(f"Read the file's {reader.layers} relations together as one graph.")
    directed = not (symmetric or reader.two_mode)
    records = reader.collector.to_records(
        "UCINET DL", directed, declares_nodes=True, numbered=True, unordered=symmetric
    )
    records.source, records.target = records.source.astype(int), records.target.astype(int)
    return records


def _split_labels(text: str, size: int) -> list[str]:
    """Labels with spaces should be quoted, but one on each line is clear too."""
    words, lines = _split_words(text), [line.strip() for line in text.split("\n") if line.strip()]
    return [line.strip('"') for line in lines] if len(lines) == size < len(words) else words


def _split_words(text: str) -> list[str]:
    return [bare or label for label, bare in _WORD.findall(text)]
