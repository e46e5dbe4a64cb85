"""Builds the Dash app. Nothing starts until the first request."""

import hashlib
import mimetypes
from datetime import timedelta
from pathlib import Path

from dash import Dash
from flask import redirect, request

from eigencut import components
from eigencut.components.page.callbacks import install_page
from eigencut.server.classroom.routes import ClassApi
from eigencut.server.http.api import Api
from eigencut.server.http.compression import install_compression
from eigencut.server.http.guards import handle_callback_error, install_guards
from eigencut.server.http.page_replies import PageReplies
from eigencut.server.http.password import require_password
from eigencut.server.http.proxy import ProxyMiddleware
from eigencut.server.service import GraphService
from eigencut.server.settings import Settings

ASSETS = Path(components.__file__).parent.parent / "assets"


def create_app(settings: Settings, private: bool = False) -> Dash:
    """If `private`, the last segment of the URL prefix is a secret that every request must include."""
    # Windows takes these from its registry, where a script may be text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Dash(
        "eigencut",
        title="Eigencut",
        update_title=None,
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{settings.url_prefix}/",
        assets_folder=str(ASSETS),
        assets_url_path=f"assets/{_hash_directory(ASSETS)}",
        assets_ignore=r"\.js$",  # the page loads its own modules
        suppress_callback_exceptions=True,
        compress=False,
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
        on_error=handle_callback_error,
    )
    app.server.config["SEND_FILE_MAX_AGE_DEFAULT"] = timedelta(days=365)  # asset URLs have a content hash
    service = app.server.extensions["eigencut"] = GraphService(settings)
    classes = ClassApi(settings, service)
    replies = PageReplies(service, classes.find_state)
    install_page(app, service, replies.handle_request)
    install_guards(app, settings)
    if settings.password:
        require_password(app.server, settings.password, settings.url_prefix)
    install_compression(app.server)
    app.server.before_request(lambda: None if request.endpoint == "health" else service.record_request())
    app.server.before_request(replies.serve_cached_reply)
    routes = Api(settings, service).routes
    classes.register_routes(routes)
    app.server.register_blueprint(routes)
    app.server.add_url_rule("/join", "join", lambda: redirect(f"{settings.url_prefix}/?dialog=class"))
    app.server.add_url_rule("/healthz", "health", _get_health)
    app.server.add_url_rule("/api/status", "status", _get_health)  # behind the password, for the page
    app.server.wsgi_app = ProxyMiddleware(app.server.wsgi_app, settings, private)
    return app


def _get_health() -> dict[str, str]:
    return {"status": "ok"}


def _hash_directory(directory: Path) -> str:
    digest = hashlib.blake2b(digest_size=6)
    for path in sorted(directory.rglob("*")):
        if path.is_file():
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()
