"""The `View` interface, and the `Screen` that a view builds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ...analysis.notes import Note
from ...analysis.result import Result
from ..elements import Child, Element
from ..specs.context import RequestContext
from ..specs.view_spec import Call, ViewSpec


@dataclass
class Screen:
    headline: str
    detail: str = ""
    stage: list[Element] = field(default_factory=list)  # the plots in the middle, side by side
    below: list[Element] = field(default_factory=list)
    side: list[Element] = field(default_factory=list)
    actions: list[Element] = field(default_factory=list)  # buttons under the headline
    warnings: list[Note] = field(default_factory=list)  # filled in from the notes
    results: list[Result] = field(default_factory=list)  # whose notes are shown
    columns: dict[str, pd.Series] = field(default_factory=dict)  # computed columns of the node table
    behavior: dict[str, Any] = field(default_factory=dict)  # data for the browser's click and drag handlers


@dataclass(frozen=True)
class View:
    """The parameters of a view are declared in specs/parameters.py, under its `name`."""

    name: str
    title: str
    resolve_calls: Callable[[RequestContext], dict[str, Call]]  # by role
    build_screen: Callable[[RequestContext, ViewSpec], Screen]
    # Runs after `build_screen`, even if that raised, so that it can display `context.resolved`.
    build_controls: Callable[[RequestContext], list[Child]]
    # The keyword arguments of `ec.figure` that reproduce the view's additions to the figure of its result
    build_figure_arguments: Callable[[RequestContext, ViewSpec], dict[str, Any]] = lambda context, spec: {}
