"""Restores the path and the client address of a request that came through a reverse proxy."""

from collections.abc import Iterable
from ipaddress import ip_address, ip_network
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import NotFound
from werkzeug.utils import redirect

from eigencut.server.settings import Settings, split_list


class ProxyMiddleware:
    """WSGI middleware. Routes have no prefix, so a proxy may forward it or strip it, even in part.

    If `private`, the prefix ends in a secret, which every request must include.
    """

    def __init__(self, app: WSGIApplication, settings: Settings, private: bool) -> None:
        self._app = app
        self._url_prefix = settings.url_prefix
        self._prefix = unquote(settings.url_prefix, "latin-1")  # WSGI's encoding of paths
        suffixes = [self._prefix[index:] for index, char in enumerate(self._prefix) if char == "/"]
        self._suffixes = suffixes if private else [*suffixes, ""]
        proxies = split_list(settings.trusted_proxies)
        self._trusts_any_peer = "*" in proxies
        self._proxies = [ip_network(proxy, strict=False) for proxy in proxies if proxy != "*"]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        suffix = next((item for item in self._suffixes if f"{path}/".startswith(f"{item}/")), None)
        if suffix is None:
            return NotFound()(environ, start_response)
        if path == suffix != "":  # relative URLs need the trailing slash
            address = f"{self._url_prefix}/?{environ.get('QUERY_STRING', '')}".removesuffix("?")
            return redirect(address, 308)(environ, start_response)
        environ["SCRIPT_NAME"], environ["PATH_INFO"] = self._prefix, path.removeprefix(suffix)
        environ["REMOTE_ADDR"] = self._get_client_address(environ.get("REMOTE_ADDR", ""), environ)
        return self._app(environ, start_response)

    def _get_client_address(self, peer: str, environ: WSGIEnvironment) -> str:
        """Each proxy appends its peer's address, so X-Forwarded-For is trusted only from the end."""
        forwarded = split_list(environ.get("HTTP_X_FORWARDED_FOR", ""))
        address = forwarded.pop() if forwarded and self._trusts_any_peer else peer
        while forwarded and self._is_proxy(address):
            address = forwarded.pop()
        return address

    def _is_proxy(self, address: str) -> bool:
        try:
            return any(ip_address(address) in network for network in self._proxies)
        except ValueError:
            return False
