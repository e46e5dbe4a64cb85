"""How a browser on another machine reaches a port that the kernel has opened."""

import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import psutil
from dash._jupyter import _jupyter_config


def find_configured_proxy() -> str | None:
    """An absolute or root-relative URL template with `{port}`, from Dash's or JupyterHub's settings."""
    if "base_subpath" in _jupyter_config:  # after jupyter_dash.infer_jupyter_proxy_config()
        return _append_proxy_path(_jupyter_config["server_url"].rstrip("/") + _jupyter_config["base_subpath"])
    if prefix := os.environ.get("DASH_REQUESTS_PATHNAME_PREFIX"):
        domain = os.environ.get("DASH_DOMAIN_BASE")
        return f"https://{domain}{prefix}" if domain else prefix
    if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        return _append_proxy_path(prefix)
    return None


def find_jupyter_proxy() -> str | None:
    """Such a template, if the Jupyter server that started this kernel has jupyter-server-proxy."""
    with suppress(KeyError, OSError, ImportError, psutil.Error):
        server = psutil.Process(int(os.environ["JPY_PARENT_PID"]))
        if Path(server.cmdline()[0]).is_relative_to(sys.prefix) and find_spec("jupyter_server_proxy"):
            runtime = Path(import_module("jupyter_core.paths").jupyter_runtime_dir())
            info = json.loads((runtime / f"jpserver-{server.pid}.json").read_bytes())
            return _append_proxy_path(info["base_url"])
    return None


def find_colab_origin(port: int) -> str | None:
    if "google.colab" not in sys.modules:
        return None
    return import_module("google.colab.output").eval_js(f"google.colab.kernel.proxyPort({port})").rstrip("/")


def _append_proxy_path(base: str) -> str:
    return base.rstrip("/") + "/proxy/{port}"
