"""`ec.show` in a real JupyterLab, whose browser reaches the kernel only through jupyter-server-proxy."""

import json
import re
import secrets
from urllib.parse import urlsplit

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.driver import TIMEOUT_MS
from tests.hosting.tools import ROOT, find_free_port, run_program, wait_until

pytest.importorskip("jupyter_server_proxy")
BASE = "/user/ann@example.edu/"
HUB = f"import os; os.environ['JUPYTERHUB_SERVICE_PREFIX'] = {BASE!r}"
CELLS = [
    "import eigencut as ec\nec.show('dolphins', view='partition', height=400)",
    f"{HUB}\nec.show('six', height=400)",
]


def is_reachable(url):
    try:
        return requests.get(url, timeout=60).ok
    except requests.ConnectionError:
        return False


@pytest.fixture
def lab(tmp_path):
    """The address and the token of a JupyterLab that holds one notebook."""
    cells = [
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}
        for source in CELLS
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (tmp_path / "a.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})
    )
    port, token = find_free_port(), secrets.token_hex(16)
    directories = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    arguments = [
        *("-m", "jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser", "--log-level=ERROR"),
        *(
            "--ip=127.0.0.1",
            f"--port={port}",
            f"--ServerApp.base_url={BASE}",
            f"--ServerApp.root_dir={tmp_path}",
        ),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with run_program(
        *arguments, JUPYTER_TOKEN=token, PYTHONPATH=str(ROOT), IPYTHONDIR=str(tmp_path), **directories
    ):
        url = f"http://127.0.0.1:{port}{BASE}"
        wait_until(lambda: is_reachable(f"{url}api"))
        yield url, token


def test_the_dashboard_works_through_the_proxy_and_only_for_its_user(browser, lab):
    url, token = lab
    with browser.new_context(viewport={"width": 1440, "height": 1200}) as context:
        page, hosts = context.new_page(), set()
        page.set_default_timeout(TIMEOUT_MS)
        page.on(
            "request",
            lambda request: request.url.startswith("http") and hosts.add(urlsplit(request.url).netloc),
        )
        page.goto(f"{url}lab/tree/a.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        frames = page.locator("iframe[title=Eigencut]")
        first, second = (frames.nth(index).content_frame for index in range(2))
        expect(second.locator("#work .finding h1")).to_contain_text("6 nodes", timeout=TIMEOUT_MS)
        expect(first.locator("#work .finding h1")).to_contain_text("edges", timeout=TIMEOUT_MS)
        assert hosts == {urlsplit(url).netloc}

        port, secret = re.fullmatch(
            rf"{BASE}proxy/(\d+)/(\w+)/\?.*", frames.first.get_attribute("src")
        ).groups()
        direct = f"http://127.0.0.1:{port}"
        assert requests.get(f"{direct}/{secret}/api/graphs/six").ok
        for path in ("/", "/api/graphs/six", "/_dash-layout", f"{BASE}proxy/{port}/"):
            assert requests.get(direct + path).status_code == 404
        assert requests.get(f"{url}proxy/{port}/{secret}/", allow_redirects=False).status_code in (302, 403)
