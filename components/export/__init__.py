"""The routes of the Export dialog. Images are rendered in the browser."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from flask import Response, abort, request
from flask.typing import ResponseReturnValue

from ...analysis.errors import EigencutError
from ..specs.context import LargeArgument, NotReady, RequestContext, build_context
from ..specs.service import Service
from ..specs.view_spec import GraphSpec
from ..views.registry import resolve_view_spec
from .files import FORMATS, export_edge_table, export_nodes, export_results
from .pdf import get_svg_limit, to_pdf
from .provenance import build_provenance

if TYPE_CHECKING:  # workers import this package for `files`
    from dash import Dash

_WAIT_TIMEOUT_SECONDS = 3  # then the response is 202, and the page repeats the request
_POLL_INTERVAL_SECONDS = 0.03
_EXCLUSIVE_LOCK = threading.Lock()


def install_export(app: Dash, service: Service) -> None:
    """The link is sent in the body, so that no graph's id reaches a log."""
    prefix = f"{app.config.routes_pathname_prefix}export"

    @app.server.post(f"{prefix}/account")
    def export_provenance() -> ResponseReturnValue:
        body = parse_body()
        options = _parse_figure_format(body)
        return wait_for_export(
            service, body, lambda context: build_provenance(context, resolve_view_spec(context), options)
        )

    @app.server.post(f"{prefix}/pdf")
    def export_pdf() -> ResponseReturnValue:
        """Once a job has the SVG, a 202 response gives the `nextRequest`, which names it by a key."""
        limit = get_svg_limit(service.capabilities)
        request.max_content_length = limit["bytes"] + 4096  # for the other fields
        if (request.content_length or 0) > request.max_content_length:
            abort(413, limit["error"])
        body, progress = parse_body(), {}
        key = secrets.token_hex(16) if "svg" in body else str(body.get("svgKey"))
        svg = LargeArgument(key, str(body.pop("svg", "")))

        def build_response(context: RequestContext) -> Response:
            context.load_graph(spec := GraphSpec("six"))  # the job ignores its graph, and this loads fastest
            progress["nextRequest"] = body | {"svgKey": key}
            return Response(context.fetch_result(to_pdf, graph=spec, svg=svg), mimetype="application/pdf")

        return wait_for_export(service, body, build_response, progress)

    @app.server.post(f"{prefix}/<any(edges, results):table>.<any(csv, xlsx):kind>")
    def export_table(table: str, kind: str) -> ResponseReturnValue:
        export = export_edge_table if table == "edges" else export_results

        def build_response(context: RequestContext) -> Response:
            return Response(export(context, kind), mimetype=FORMATS[kind])

        return wait_for_export(service, parse_body(), build_response)

    @app.server.post(f"{prefix}/<any({', '.join(FORMATS)}):kind>")
    def export_file(kind: str) -> ResponseReturnValue:
        request.max_content_length = max(service.capabilities.upload_megabytes, 16) * 2**20
        body = parse_body()

        def build_response(context: RequestContext) -> Response:
            return Response(export_nodes(context, kind, body.get("columns", [])), mimetype=FORMATS[kind])

        return wait_for_export(service, body, build_response)


def parse_body() -> dict[str, Any]:
    body = request.get_json()
    if not (isinstance(body, dict) and isinstance(body.get("link"), dict)):
        abort(400, "Send a JSON object whose “link” holds the view's parameters.")
    return body


def _parse_figure_format(body: dict[str, Any]) -> dict[str, Any]:
    """The dialog's size in pixels and its title, as keywords of `ec.figure`."""
    options = body.get("format")
    dark = {"dark": True} if body.get("dark") else {}
    if not isinstance(options, dict):
        return dark
    names = ("width", "height", "plot_area", "stretch", "title")
    return {name: options[name] for name in names if name in options} | dark


def run_exclusively[**P](handler: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
    """For a handler that processes a whole lesson. Concurrent ones would starve other requests of the GIL."""

    def run_handler(*arguments: P.args, **keywords: P.kwargs) -> ResponseReturnValue:
        if not _EXCLUSIVE_LOCK.acquire(timeout=_WAIT_TIMEOUT_SECONDS):
            return {"stage": "Waiting for another lesson", "fraction": None}, 202
        try:
            return handler(*arguments, **keywords)
        finally:
            _EXCLUSIVE_LOCK.release()

    return run_handler


def wait_for_export(
    service: Service,
    body: dict[str, Any],
    build_response: Callable[[RequestContext], ResponseReturnValue],
    progress: Mapping[str, Any] = {},
) -> ResponseReturnValue:
    """The export, 400 with the error, or 202 with the progress so far and the fields of `progress`."""
    deadline = time.monotonic() + _WAIT_TIMEOUT_SECONDS
    while True:
        context = build_context(service, body)
        try:
            return build_response(context)
        except EigencutError as error:
            return {"error": str(error)}, 400
        except NotReady:
            tickets = list({job.ticket for job in context.pending.values()})
        while jobs := service.poll_jobs(tickets, context.client_id):
            if time.monotonic() > deadline:
                return {"stage": jobs[0].stage, "fraction": jobs[0].fraction, **progress}, 202
            time.sleep(_POLL_INTERVAL_SECONDS)
