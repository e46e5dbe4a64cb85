"""A figure that the browser drew as SVG, as a vector PDF with embedded fonts."""

import re
import unicodedata
from typing import Any
from xml.etree import ElementTree

from ...analysis.compute.progress import report_progress
from ...analysis.errors import EigencutError
from ...analysis.graph import Graph
from ..specs.context import LargeArgument
from ..specs.service import Capabilities

_SVG = "{http://www.w3.org/2000/svg}"
# Excludes <image>, <use> and entities, which can reference files or expand recursively
_SHAPES = {"svg", "g", "defs", "path", "rect", "line", "circle", "polygon", "polyline", "text", "tspan"}
_ALLOWED = {f"{_SVG}{name}" for name in (*_SHAPES, "clipPath", "linearGradient", "stop", "title")}
_POINTS_PER_MM = 72 / 25.4
_SUBSCRIPTS = re.compile("([₀-₉]+)")


def get_svg_limit(capabilities: Capabilities) -> dict[str, Any]:
    """The browser checks it too, since it reads no response to a body that waitress refuses."""
    megabytes = min(16 + capabilities.upload_megabytes, 64)
    error = f"A PDF takes at most {megabytes} MB of SVG, and this figure has more."
    return {"bytes": megabytes * 2**20, "error": f"{error} Export it as SVG or PNG, or filter out edges."}


def to_pdf(_: Graph, svg: LargeArgument[str]) -> bytes:
    import vl_convert

    if not svg.value:
        raise EigencutError("The server no longer has this figure. Export it again.")
    report_progress("Writing the PDF")
    try:
        root = _parse_svg(svg.value)
        for name in ("width", "height"):  # the converter makes each unit a point
            root.set(name, str(float(root.attrib[name].removesuffix("mm")) * _POINTS_PER_MM))
        for element in [*root.iter(f"{_SVG}text"), *root.iter(f"{_SVG}tspan")]:
            _replace_subscripts(element)
        return vl_convert.svg_to_pdf(ElementTree.tostring(root, encoding="unicode"))
    except ElementTree.ParseError, KeyError, ValueError, RecursionError:
        raise EigencutError("This figure cannot be made a PDF. Export it as SVG instead.") from None


def _parse_svg(text: str) -> ElementTree.Element:
    if "<!" in text:
        raise ValueError
    root = ElementTree.fromstring(text)
    if any(element.tag not in _ALLOWED for element in root.iter()):
        raise ValueError
    return root


def _replace_subscripts(element: ElementTree.Element) -> None:
    """Arial has no ₂, and a server may have no font that does."""
    element.text, *pieces = _SUBSCRIPTS.split(element.text or "")
    for index, (digits, rest) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        lowered = ElementTree.Element(f"{_SVG}tspan", {"baseline-shift": "-20%", "font-size": "70%"})
        lowered.text, lowered.tail = unicodedata.normalize("NFKC", digits), rest
        element.insert(index, lowered)
