"""How a notebook displays graphs and results."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from .wording import format_count

_MAX_ROWS, _MAX_COLUMNS = 10, 12


def render_card(title: str, lines: Sequence[str], table: pd.DataFrame | None, notes: Sequence[str]) -> str:
    """HTML with the first rows of a table. All text is escaped, and kept from MathJax."""
    heading = "<br>".join([f"<strong>{escape(title)}</strong>", *map(escape, filter(None, lines))])
    rows = ""
    if table is not None and table.size:
        rows = table.head(_MAX_ROWS).to_html(max_cols=_MAX_COLUMNS, float_format="{:.6g}".format, border=0)
        if len(table) > _MAX_ROWS:
            rows += f"<p>and {format_count(len(table) - _MAX_ROWS, 'more row')}</p>"
    remarks = f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul>" if notes else ""
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{heading}</p>{rows}{remarks}</div>'
