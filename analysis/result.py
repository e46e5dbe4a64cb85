"""The base class of results."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from .graph import Graph
from .notes import as_notes
from .text.html_summary import render_card
from .text.wording import format_number


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """`method` is the declared name, `parameters` are as used, and each of `notes` is a `Note`."""

    graph: Graph
    method: str
    parameters: Mapping[str, Any]
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", as_notes(self.notes))

    def __repr__(self) -> str:
        facts = ", ".join(f"{name} {value}" for name, value in self._format_scalars().items())
        return f"<{type(self).__name__} {self.method!r} of {self.graph.name!r}{': ' * bool(facts)}{facts}>"

    def _repr_html_(self) -> str:
        arguments = {name: value for name, value in self.parameters.items() if value is not None}
        facts = " · ".join(f"{name} {value}" for name, value in (arguments | self._format_scalars()).items())
        lines = [f"{self.graph.name}: {self.graph.summary}", facts]
        return render_card(f"{type(self).__name__}: {self.method}", lines, self._build_table(), self.notes)

    def _format_scalars(self) -> dict[str, str]:
        """The scalar fields, formatted."""
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return {
            name: str(value) if isinstance(value, bool) else format_number(value)
            for name, value in values.items()
            if isinstance(value, int | float)
        }

    def _build_table(self) -> pd.DataFrame | None:
        """The size of each group, the highest scores, or else the values in their own order."""
        labels, values = getattr(self, "labels", None), getattr(self, "values", None)
        if labels is not None:
            return labels.value_counts().sort_index().to_frame("nodes")
        if isinstance(values, np.ndarray):
            return pd.DataFrame({"eigenvalue": values}, pd.RangeIndex(1, len(values) + 1))
        if isinstance(values, pd.Series) and values.index.equals(self.graph.nodes):
            values = values.sort_values(ascending=False, kind="stable")
        return None if values is None else pd.DataFrame(values)
