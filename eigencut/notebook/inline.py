"""The dashboard in a notebook's cell, from one loopback server that lives as long as the kernel."""

import atexit
import html
import secrets
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode, urlsplit

from eigencut.analysis.loading import load
from eigencut.notebook.proxies import find_colab_origin, find_configured_proxy, find_jupyter_proxy
from eigencut.server.http.serving import Server
from eigencut.server.settings import Settings


@dataclass(frozen=True)
class Dashboard:
    """Displays as a frame. `url` opens the same dashboard in a tab of its own."""

    address: str
    frame_address: str
    fragment: str
    height: int

    @property
    def url(self) -> str:
        return f"{self.address}/#{self.fragment}"

    def __repr__(self) -> str:
        return f"<Dashboard at {self.url}>"

    def _repr_html_(self) -> str:
        source = html.escape(f"{self.frame_address}/?embed=1#{self.fragment}")
        size = f"width: 100%; height: {self.height}px; border: 0"
        return f'<iframe src="{source}" title="Eigencut" style="{size}"></iframe>'


def show(graph: Any, *, height: int = 760, proxy: str | None = None, **link: Any) -> Dashboard:
    """Open the dashboard on a graph, or on anything that `load` takes.

    `link` holds a link's parameters, such as `view="partition", rule="ratio"`. The server listens on
    127.0.0.1, under a secret path. On a hosted notebook the browser reaches it through a proxy, which is
    detected wherever Dash would detect it. Otherwise give its address, as in
    `proxy="https://example.org/proxy/{port}"`.
    """
    loaded = load(graph)
    proxy_url = proxy or find_configured_proxy()
    route = urlsplit(proxy_url or find_jupyter_proxy() or "")
    server = _start_server(route.path.rstrip("/"))
    proxy_origin = route._replace(path="").geturl().replace("{port}", str(server.port))
    origin = find_colab_origin(server.port) or proxy_origin
    frame_url = origin + server.prefix if origin or route.path else server.url
    fragment = urlencode(link | {"graph": server.service.sources.register_graph(loaded)})
    return Dashboard(frame_url if proxy_url or origin else server.url, frame_url, fragment, int(height))


@cache
def _start_server(proxy_path: str) -> Server:
    directory = TemporaryDirectory(prefix="eigencut-")
    atexit.register(directory.cleanup)
    # Built from the defaults alone: EIGENCUT_* variables are meant for some other server.
    # Allow any host name: the secret path already excludes other sites and other local users.
    data_dir = Path(directory.name)
    settings = Settings.model_construct(port=0, data_dir=data_dir, uploads=False, allowed_hosts="*")
    server = Server(settings, f"{proxy_path}/{secrets.token_hex(16)}")
    atexit.register(server.close)
    return server
