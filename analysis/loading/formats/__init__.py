"""One small reader for each file format. Each yields the same plain `Records`."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from ...errors import EigencutError
from ..records import AS_TABLE, Document, Records
from .dot import read_dot
from .freeform import is_freeform, read_freeform
from .gexf import read_gexf
from .gml import read_gml
from .graphml import read_graphml
from .matrix_market import read_matrix_market
from .metis import has_metis_header, is_metis, read_metis
from .node_link import read_json
from .pajek import read_pajek
from .sif import is_sif, read_sif
from .ucinet import read_dl

READERS: dict[str, Callable[[Document], Records]] = {
    "gml": read_gml,
    "graphml": read_graphml,
    "gexf": read_gexf,
    "pajek": read_pajek,
    "mtx": read_matrix_market,
    "json": read_json,
    "dot": read_dot,
    "dl": read_dl,
    "sif": read_sif,
    "metis": read_metis,
    "typed": read_freeform,
}
_GAP = r"(?:\s*+(?:(?:#|//)[^\n]*+|/\*(?s:.*?)\*/))*+\s*+"
_COMMENTS = r"\A" + _GAP
_SIGNATURES = {
    "graphml": r"\A\s*+(?=<)(?s:.*?)<(?:\w+:)?graphml\b",
    "gexf": r"\A\s*+(?=<)(?s:.*?)<(?:\w+:)?gexf\b",
    "mtx": r"\A\s*+%+\s*matrixmarket",
    "json": _COMMENTS + r"""(?:\{\s*+["'}]|\[\s*+[\[\]]|\[\s*+\{\s*+")""",
    "dot": _COMMENTS + rf'(?:strict\s++)?(?:di)?graph\b{_GAP}(?:"[^"]*+"|[\w.]++)?{_GAP}\{{',
    "gml": r"(?:^|\"|\d )[ \t]*+graph\s*+\[\s*+(?:[\w#]++\s*+[^=\s]|\])",
    "pajek": r"^[ \t]*+\*vertices\s++\d",
    "dl": r"\A\s*+dl[\s,:]++(?:n|nr|nc|nm|format)\b",
}
# These formats would parse as an edge list and give a wrong graph.
_UNSUPPORTED_SIGNATURES = {
    "DIMACS": r"\A(?:c\b.*\n|\n)*+p [a-z]+ +\d+ +\d+ *\n",
    "LEDA": r"\A(?:#.*\n|\s)*+LEDA\.GRAPH$",
    "graph6": r"\A>>(?:graph|sparse)6<<",
    "GDF": r"^nodedef>",
    "VNA": r"^\*(?:node|tie) data",
    "TGF": r"\A(?:\d+(?: .*)?\n)++#\n\d+ \d+",
    "LGL": r"\A(?:# \S+\n(?:[^\s#,;]+(?: [-+.\de]+)?\n)++){3}",
    "multiline adjacency": r"\A(?:#.*\n)*+(?:\S+ 0\n)*+\S+ \d+\n\S+ \{",
}
# These signatures are unanchored, so a fast substring test precedes the regular expression.
_REQUIRED_CHARACTERS = {"gml": "[", "pajek": "*", "GDF": ">", "VNA": "*"}
_SUFFIXES = {f".{name}": name for name in READERS} | {".gv": "dot", ".paj": "pajek", ".cyjs": "json"}


def detect_format(document: Document) -> str:
    """The format's name, or "table". The content takes precedence over the file name."""
    head = document.text[:20_000]
    if name := _match_signature(head, _SIGNATURES):
        return name
    suffix = PurePosixPath(document.name).suffix.lower()
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    if suffix == ".graph" and has_metis_header(document):  # edge lists use this suffix too
        return "metis"
    if re.match(r"\s*<(\?xml|!doctype|html)", head, re.IGNORECASE):
        raise EigencutError(
            "This is a web page or another kind of XML than GraphML and GEXF. If it was downloaded, "
            "get the raw file; otherwise export the graph as GraphML, GEXF or CSV."
        )
    if name := _match_signature(head, _UNSUPPORTED_SIGNATURES):
        raise EigencutError(
            f"This looks like the {name} format, which Eigencut does not read. "
            "Save the graph as GraphML, GML or CSV.",
            AS_TABLE,
        )
    if is_freeform(head):
        return "typed"
    if suffix in (".csv", ".tsv"):
        return "table"
    return "sif" if is_sif(head) else "metis" if is_metis(document) else "table"


def _match_signature(head: str, signatures: dict[str, str]) -> str | None:
    for name, signature in signatures.items():
        if _REQUIRED_CHARACTERS.get(name, "") in head and re.search(signature, head, re.I | re.M):
            return name
    return None
