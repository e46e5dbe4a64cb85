"""The routes that export several views at once, as an interactive page or as a project."""

from collections.abc import Callable
from typing import Annotated, Any

from dash import Dash
from flask import Response, abort
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, ValidationError

from ...analysis.errors import EigencutError
from ..export import parse_body, run_exclusively, wait_for_export
from ..lessons.files import Lesson
from ..lessons.state import resolve_lesson_state
from ..projects.archive import write_archive
from ..projects.conversion import build_project, collect_graphs
from ..projects.saved_view import MAX_VIEW_COUNT, SavedView, compute_numbers, describe_changes
from ..specs.context import RequestContext
from ..specs.service import Service
from ..views.registry import resolve_view_spec
from .offline.document import build_page
from .offline.recording import convert_to_lesson
from .offline.redaction import list_columns


class _Request(BaseModel):
    """Without `views`, the request is for the lesson that its link points into."""

    views: Annotated[list[SavedView], Field(max_length=MAX_VIEW_COUNT)] = []
    omitted: list[str] = []
    numbers: dict[str, float] = {}

    def resolve_lesson(self, context: RequestContext) -> Lesson:
        if self.views:
            return convert_to_lesson(self.views)
        if state := resolve_lesson_state(context):
            return state.lesson
        raise EigencutError("The request has no views, and its link names no lesson.")


def _list_columns(context: RequestContext, request: _Request) -> dict[str, Any]:
    return {"columns": list_columns(context, request.resolve_lesson(context))}


@run_exclusively
def _export_page(context: RequestContext, request: _Request) -> Response:
    page = build_page(context, request.resolve_lesson(context), request.omitted)
    return Response(page, mimetype="application/octet-stream")  # to save, and not to run on this origin


def _list_files(context: RequestContext, request: _Request) -> dict[str, Any]:
    graphs = collect_graphs(context, request.views).values()
    return {"files": [file.name for graph in graphs for file in graph.dataset.files]}


def _export_project(context: RequestContext, request: _Request) -> Response:
    return Response(write_archive(build_project(context, request.views)), mimetype="application/zip")


def _check_numbers(context: RequestContext, request: _Request) -> dict[str, str]:
    return {
        "warning": describe_changes(request.numbers, compute_numbers(context, resolve_view_spec(context)))
    }


_HANDLERS: dict[str, Callable[[RequestContext, _Request], ResponseReturnValue]] = {
    "columns": _list_columns,
    "page": _export_page,
    "files": _list_files,
    "project": _export_project,
    "check": _check_numbers,
}


def install_view_routes(app: Dash, service: Service) -> None:
    @app.server.post(f"{app.config.routes_pathname_prefix}export/<any({', '.join(_HANDLERS)}):kind>")
    def export_views(kind: str) -> ResponseReturnValue:
        body = parse_body()
        try:
            request = _Request.model_validate(body)
        except ValidationError as error:
            first = error.errors()[0]
            abort(400, f"“{'.'.join(map(str, first['loc']))}” is invalid. {first['msg']}.")
        return wait_for_export(service, body, lambda context: _HANDLERS[kind](context, request))
