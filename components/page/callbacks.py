"""Installs the page on a Dash app: the shell, and the callbacks between the browser and the service."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from dash import Dash, Input, Output
from dash.fingerprint import build_fingerprint

from ..export import install_export
from ..lessons.authoring import install_authoring
from ..sharing.dialog import install_sharing
from ..specs.service import Service
from .shell import ICON, INDEX, build_node_table, build_shell
from .view_routes import install_view_routes

# The modules may load after Dash does, so each callback waits for them.
_CLIENT_CALLBACK = "data => {{ import('{main}').then(page => page.{function}(data)); }}"


def install_page(app: Dash, service: Service, handle_request: Callable[[dict[str, Any]], object]) -> None:
    main = app.get_asset_url("js/main.js")
    # Dash serves Plotly, but loads it only for its own Graph component. With a version it can be cached.
    bundle = build_fingerprint("plotly/package_data/plotly.min.js", version("plotly"), 0)
    plotly = app.get_relative_path(f"/_dash-component-suites/{bundle}")
    app.index_string = INDEX % {"main": main, "plotly": plotly, "icon": ICON}
    app.layout = build_shell(service.capabilities)
    install_export(app, service)
    install_view_routes(app, service)
    install_authoring(app)
    install_sharing(app, service.capabilities.password)

    app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)(handle_request)

    @app.callback(Output("polled", "data"), Input("poll", "data"), prevent_initial_call=True)
    def handle_poll(request: dict[str, Any]) -> dict[str, Any]:
        jobs = service.poll_jobs(request["tickets"], str(request["clientId"]))
        progress = [{"stage": job.stage, "fraction": job.fraction} for job in jobs]
        return {"serial": request["serial"], "jobs": progress}

    app.callback(Output("drawer", "children"), Input("table-wanted", "data"), prevent_initial_call=True)(
        lambda _: build_node_table()
    )
    receivers = {"settings": "startPage", "reply": "receiveReply", "polled": "receiveProgress"}
    for store, function in receivers.items():
        app.clientside_callback(
            _CLIENT_CALLBACK.format(main=main, function=function),
            Input(store, "data"),
            prevent_initial_call=store != "settings",
        )
