"""The dynamic parts of the page as plain lists, `[tag, attributes, *children]`, which React renders.

Dash's own components cost ten times as much to build, send and update. Strings are always text.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

Element = list[Any]
Child = Element | str | None
Changes = Mapping[str, object]


def el(tag: str, *children: Child, **attributes: Any) -> Element:
    """`el("p.note", "Hello", data_kind="x")` is `<p class="note" data-kind="x">Hello</p>`."""
    name, _, classes = tag.partition(".")
    properties = attributes and {
        key.replace("_", "-"): value for key, value in attributes.items() if value is not None
    }
    if classes := classes and classes.replace(".", " ").strip():
        properties["className"] = classes
    return [name or "div", properties, *filter(None, children)]


def build_link_button(caption: Child, changes: Changes, style: str = "button", **attributes: Any) -> Element:
    """A button that changes the link. None removes a parameter."""
    return el(f"button.{style}", caption, type="button", data_set=json.dumps(changes), **attributes)


def build_remedy_buttons(remedies: Mapping[str, Changes]) -> list[Element]:
    return [build_link_button(caption, changes) for caption, changes in remedies.items()]


def build_action_button(caption: Child, action: str, style: str = "button", **attributes: Any) -> Element:
    """A button that runs one of the actions registered in the browser."""
    return el(f"button.{style}", caption, type="button", data_action=action, **attributes)


def encode_highlight(nodes: Iterable[int], edges: Iterable[int] = ()) -> dict[str, Any]:
    """Attributes with which hovering or selecting an element highlights `nodes` and `edges`."""
    node_list, edge_list = (" ".join(map(str, indices)) for indices in (nodes, edges))
    return {"data_nodes": node_list, "data_edges": edge_list or None, "tabIndex": 0}


def build_panel(
    title: str, *children: Child, hint: str = "", action: str = "", style: str = "", name: str | None = None
) -> Element:
    """`name` is one of the view's declared panels. `action` is a gesture hint, on screen only."""
    texts = {"span.hint": hint, "span.hint.action": action}
    hints = (el(tag, f" · {text}") for tag, text in texts.items() if text)
    heading = el("h2", title, *hints) if title else None
    return el(f"section.panel.{style}", heading, *children, data_panel=name)


def build_closable_panel(title: str, name: str, *children: Child, action: str = "") -> Element:
    """`name` is that of the panel, and of the link parameter that opens it."""
    close = build_link_button("×", {name: None}, "icon", aria_label=f"Close “{title}”")
    return build_panel(title, close, *children, action=action, style=f"grow.tall.closable.{name}", name=name)


def build_status(error: Exception) -> Element:
    """The placeholder of a result that failed, was canceled or, if `error` has no message, is pending."""
    return el("p.muted", str(error) or "Working it out…")


def iter_descendants(elements: Iterable[Child]) -> Iterator[Element]:
    """The elements and their descendants, in document order."""
    for element in elements:
        if isinstance(element, list):
            yield element
            yield from iter_descendants(element[2:])


def extract_text(elements: Iterable[Child]) -> str:
    return "".join(extract_text(item[2:]) if isinstance(item, list) else item or "" for item in elements)


def iter_named_panels(elements: Iterable[Child]) -> Iterator[tuple[str, Element]]:
    return ((name, item) for item in iter_descendants(elements) if (name := item[1].get("data-panel")))


def build_row(*cells: Child, **attributes: Any) -> Element:
    return el("tr", *(el("td", cell) for cell in cells), **attributes)


def build_table(headers: Sequence[str], rows: Iterable[Element], label: str) -> Element:
    head = el("thead", el("tr", *(el("th", text, scope="col") for text in headers)))
    body = el("table", head, el("tbody", *rows))
    return el(".scroll", body, tabIndex=0, role="group", aria_label=label)


def build_definition_list(pairs: Mapping[str, Child]) -> Element:
    return el("dl.facts", *(el("", el("dt", name), el("dd", value)) for name, value in pairs.items()))


def build_formula(text: str, style: str = "", **attributes: Any) -> Element:
    """A declared formula, in which `_(d+1)` is a subscript and `^(−1/2)` a superscript."""
    pieces = re.split(r"([_^])\(([^()]*)\)", text)
    children = _protect_from_breaks(pieces[0])
    for sign, script, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        element = el("sub" if sign == "_" else "sup", script)
        children += ["\N{WORD JOINER}", element, *_protect_from_breaks(rest)]
    return el(f"p.formula.{style}", *children, **attributes)


def _protect_from_breaks(text: str) -> list[Child]:
    """Wrap text in spans, so that no line breaks inside short parentheses or after an equals sign."""
    pieces = re.split(r"((?:= )?[^\s(]*\([^()\n]{1,18}\)|= \S{1,12}(?!\S))", text)
    return [el("span", piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def build_method_panel(definition: str, meaning: str, *children: Child) -> Element:
    content = (build_formula(definition, data_live="formula"), el("p.muted", meaning), *children)
    return build_panel("How this is computed", *content, style="method", name="method")
