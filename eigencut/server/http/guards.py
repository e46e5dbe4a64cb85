"""Request checks, security headers and error responses."""

import ipaddress
import socket
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from dash import Dash, ctx, no_update
from flask import Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from eigencut.server.http.password import SCRIPT_HASH
from eigencut.server.jobs.outcomes import UNEXPECTED, describe_failure, log
from eigencut.server.settings import MEGABYTE, Settings, split_list

_POLICY = (
    "default-src 'self'; script-src 'self' {hashes}; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'"
)
_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}


def install_guards(app: Dash, settings: Settings) -> None:
    """Call after `install_page`, since the Content-Security-Policy lists its inline scripts' hashes."""
    server = app.server
    policy = _POLICY.format(hashes=" ".join([*app.csp_hashes(), SCRIPT_HASH]))
    hostname = socket.gethostname().lower()
    names = {"localhost", hostname, f"{hostname}.local", settings.host.lower()}
    names |= {_parse_host_name(host) for host in split_list(settings.allowed_hosts)}
    framing = " ".join(["; frame-ancestors 'self'", *split_list(settings.frame_ancestors)])
    server.config["MAX_CONTENT_LENGTH"] = 16 * MEGABYTE  # the upload route sets its own

    @server.before_request
    def check_request() -> None:
        if request.endpoint != "health" and "*" not in names:
            _check_host(names)
        if request.blueprint == "api" and request.method != "GET":  # nothing else changes what is stored
            _check_origin()

    @server.after_request
    def add_headers(response: Response) -> Response:
        embeddable = request.args.get("embed") == "1" and response.mimetype == "text/html"
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = policy + ("" if embeddable else framing)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    server.errorhandler(Exception)(_handle_error)


def _parse_host_name(address: str) -> str:
    """Strip the scheme and the port, which a proxy may or may not forward."""
    return (urlsplit(f"//{address.rpartition('//')[2]}").hostname or "").rstrip(".")


def _check_host(names: set[str]) -> None:
    """Prevent DNS rebinding. IP addresses are accepted, since they cannot be rebound."""
    try:
        name = _parse_host_name(request.host)
        if not any(fnmatchcase(name, pattern) for pattern in names):
            ipaddress.ip_address(name)
    except ValueError:
        abort(
            400, "This server does not answer to that host name. Its operator can add it to --allowed-hosts."
        )


def _check_origin() -> None:
    """Reject cross-site requests. Clients such as curl send neither header, and are accepted."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_allowed = site in ("same-origin", "none")
    else:
        is_allowed = request.origin is None or request.origin.partition("://")[2] == request.host
    if not is_allowed:
        abort(403, "Other sites cannot send requests to this server. Open its own page instead.")


def handle_callback_error(error: Exception) -> object:
    """Return the failure as a reply. Dash does not report it, so the page would wait forever."""
    log.error(describe_failure(error))
    value = ctx.triggered[0]["value"]
    return {"failure": UNEXPECTED, "serial": value.get("serial")} if isinstance(value, dict) else no_update


def _handle_error(error: Exception) -> ResponseReturnValue:
    """Replaces Flask's handler, which logs the path and with it an upload's id."""
    if isinstance(error, HTTPException):
        return {"error": error.description, "remedies": {}}, error.code or 500
    log.error(describe_failure(error))
    return {"error": UNEXPECTED, "remedies": {}}, 500
