"""The static layout of the page."""

from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import dash_ag_grid
from dash import dcc, html
from dash.development.base_component import Component

from ...analysis.loading.bundled import BUNDLED
from ...analysis.loading.generators import GENERATORS
from ..controls.graph_source import render_catalog
from ..export.pdf import get_svg_limit
from ..figures.geometry import GEOMETRY
from ..specs.link_rules import build_link_rules
from ..specs.service import Capabilities

# Inlined, since a browser fetches a linked icon again whenever the URL changes.
ICON = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M8 22 24 10" stroke="#667085"/>'
    '<circle cx="8" cy="22" r="7" fill="#2b6cb0"/><circle cx="24" cy="10" r="7" fill="#c9560d"/></svg>'
)
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>
{%%metas%%}
<title>{%%title%%}</title>
<link rel="icon" href="%(icon)s">
{%%css%%}
</head>
<body>
{%%app_entry%%}
{%%config%%}
{%%scripts%%}
{%%renderer%%}
<script type="module" src="%(main)s" data-plotly="%(plotly)s"></script>
</body>
</html>"""


def _build_button(caption: str, action: str, style: str = "", **attributes: str) -> html.Button:
    data = {f"data-{name}": value for name, value in attributes.items()} | {"data-action": action}
    return html.Button(caption, className=f"button {style}", disable_n_clicks=True, **data)  # type: ignore[arg-type]


def _build_region(name: str, kind: type[Component] = html.Div, **attributes: str) -> Component:
    """An empty element that the browser fills."""
    return kind(id=name, disable_n_clicks=True, **attributes)


def _build_dialog(name: str, title: str, *regions: str) -> html.Dialog:
    heading = html.Div([html.H2(title), _build_button("Close", "close")], className="dialog-head")
    label: dict[str, Any] = {"aria-label": title}
    children = [heading, *map(_build_region, regions)]
    return html.Dialog(children, id=f"{name}-dialog", disable_n_clicks=True, **label)


def build_shell(capabilities: Capabilities) -> html.Div:
    tools = [
        _build_button("Share", "share", "sharing"),
        _build_button("Views", "views", "only-with-views"),
        _build_button("Export", "open", "exporting", dialog="export"),
        _build_button("Present", "present", "presenting"),
        _build_button("Theme", "theme", "theming"),
        _build_button("Controls", "controls", "only-presenting"),
        _build_button("Exit", "present", "only-presenting"),
        _build_button("Print", "print", "only-offline"),
        _build_button("Open in full", "open-in-full", "only-embedded"),
    ]
    header = html.Header(
        [
            html.Span("Eigencut", className="brand"),
            _build_region("picker"),
            _build_button("Upload", "open", "uploading", dialog="upload") if capabilities.uploads else None,
            _build_region("tabs", html.Nav),
            html.Div(tools, className="tools"),
        ]
    )
    sidebar = html.Aside([*map(_build_region, ("finder", "controls", "card"))], className="panel sidebar")
    public = {name: value for name, value in asdict(capabilities).items() if name != "lesson_directory"}
    built_in = [*BUNDLED, *GENERATORS.selector.choices]
    settings = public | {"catalog": render_catalog(), "builtIn": built_in, "link_rules": build_link_rules()}
    settings |= {"geometry": GEOMETRY, "svgLimit": get_svg_limit(capabilities)}
    return html.Div(
        [
            header,
            _build_region("class-bar"),
            _build_region("notice"),
            html.Div([_build_region("lesson"), sidebar, _build_region("work", html.Main)], className="body"),
            _build_region("drawer", html.Section, **{"aria-label": "Node table"}),
            _build_region("progress"),
            _build_dialog("graphs", "Choose a graph", "my-graphs", "catalog"),
            _build_dialog("upload", "Upload a graph", "upload"),
            _build_dialog("import", "How the file is read", "import-options"),
            _build_dialog("export", "Export", "export"),
            _build_dialog("views", "Saved views", "views"),
            _build_dialog("editor", "Write a lesson", "editor"),
            _build_dialog("publish", "Send your work", "publish"),
            _build_dialog("share", "Share this view", "share-options", "share"),
            _build_dialog("class", "Class", "class"),
            dcc.Store(id="settings", data=settings),
            *(dcc.Store(id=name) for name in ("request", "reply", "poll", "polled", "table-wanted")),
        ],
        className="page",
    )


def build_node_table() -> dash_ag_grid.AgGrid:
    """The grid, empty: the browser fills it from the graph that it already holds."""
    return dash_ag_grid.AgGrid(
        id="node-table",
        getRowId="'' + params.data.node",  # without ids, Dash compares every selected row with every row
        defaultColDef={"sortable": True, "filter": True, "floatingFilter": True, "flex": 1, "minWidth": 130},
        dashGridOptions={
            "rowSelection": {"mode": "multiRow", "enableClickSelection": True, "selectAll": "filtered"},
            "rowHeight": 28,
            "headerHeight": 32,
            "animateRows": False,
        },
        style={"height": "100%"},
    )
