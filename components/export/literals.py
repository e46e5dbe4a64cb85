"""Values as Python source. Users' text enters a script only through `format_literal`."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

_MAX_LINE_LENGTH = 100


def format_literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(format_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(format_literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(': '.join(map(format_literal, item)) for item in value.items())}}}"
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not np.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value)


def format_call(function: str, first: str, keywords: Mapping[str, Any]) -> str:
    arguments = [first, *(f"{name}={format_literal(value)}" for name, value in keywords.items())]
    return f"{function}({', '.join(arguments)})"


def wrap_items(sources: Iterable[str], opening: str = "[", closing: str = "]") -> str:
    """Comma-separated `sources` between `opening` and `closing`, wrapped onto as few lines as possible."""
    lines = [""]
    for source in sources:
        if lines[-1] and len(lines[-1]) + len(source) > _MAX_LINE_LENGTH:
            lines.append("")
        lines[-1] += f" {source},"
    if len(lines) == 1:
        return f"{opening}{lines[0][1:-1]}{closing}"
    return "\n".join([opening, *(f"   {line}" for line in lines), closing])


def wrap_literal(value: Any) -> str:
    """Like `format_literal`, with a long list or dictionary on several lines."""
    if isinstance(value, dict):
        pairs = (f"{format_literal(key)}: {wrap_literal(item)}" for key, item in value.items())
        return wrap_items((pair.replace("\n", "\n    ") for pair in pairs), "{", "}")
    return wrap_items(map(format_literal, value)) if isinstance(value, list) else format_literal(value)
