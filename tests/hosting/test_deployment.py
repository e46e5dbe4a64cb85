"""Runs the deployments that docs/hosting.md describes."""

import re
import shutil
import subprocess
from contextlib import closing
from urllib.parse import urljoin

import pytest
import requests

from tests.hosting.client import is_healthy, make_path_csv, post_graph, start_upload
from tests.hosting.tools import ROOT, find_free_port, read_url, run_program, wait_until

HOSTING = (ROOT / "docs" / "hosting.md").read_text()
NGINX = shutil.which("nginx")
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def read_documented_command(prefix, port):
    """The arguments of the command in docs/hosting.md that starts with `prefix`, with `port` for 8050."""
    line = re.search(rf"^{prefix}.*", HOSTING, re.MULTILINE)[0]
    return line.replace("8050", str(port)).split()


def build_nginx_config(directory, port, upstream):
    """The example of docs/hosting.md, with this test's ports and directory."""
    example = re.search(r"```nginx\n(.*?)```", HOSTING, re.DOTALL)[1]
    example = example.replace("listen 80;", f"listen 127.0.0.1:{port};").replace(
        "/var/log/nginx", str(directory)
    )
    paths = "".join(f"{name}_temp_path {directory / name};" for name in _TEMPORARY)
    http = paths + example.replace("http://127.0.0.1:8050", upstream)
    return f"daemon off; master_process off; pid {directory}/pid; events {{}} http {{ {http} }}"


@pytest.mark.skipif(NGINX is None, reason="nginx is not installed")
def test_behind_nginx_under_a_prefix(tmp_path):
    port = find_free_port()
    origin = f"http://127.0.0.1:{port}"
    url = f"{origin}/eigencut"
    arguments = read_documented_command("eigencut serve --url-prefix", 0)
    with run_program("-m", *arguments, EIGENCUT_PORT="0", EIGENCUT_DATA_DIR=str(tmp_path)) as process:
        upstream = read_url(process)
        configuration = tmp_path / "nginx.conf"
        configuration.write_text(build_nginx_config(tmp_path, port, upstream.removesuffix("/eigencut")))
        with subprocess.Popen([NGINX, "-c", configuration, "-e", tmp_path / "start.log"]) as nginx:
            try:
                wait_until(lambda: is_healthy(url))
                page = requests.get(url)
                links = re.findall(r'(?:src|href)="(/[^"]*)"', page.text)
                assert page.url == f"{url}/"
                assert {requests.get(urljoin(url, link)).status_code for link in links} == {200}
                assert requests.get(f"{url}/_dash-layout").json()["type"]
                graph = post_graph(url, make_path_csv(80_000), headers={"Origin": origin}).json()
                assert graph["url"] == f"/eigencut/#graph={graph['id']}"
                assert requests.get(f"{url}/api/graphs/{graph['id']}").json()["edges"] == 80_000
                assert post_graph(url, headers={"Origin": "https://elsewhere.example"}).status_code == 403
            finally:
                nginx.terminate()
    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert "POST 201" in logs
    assert graph["id"] not in logs


def test_on_gunicorn(tmp_path):
    pytest.importorskip("gunicorn")
    port = find_free_port()
    url = re.search(r"proxy_pass (.*);", HOSTING)[1].replace("8050", str(port))  # nginx's upstream
    arguments = read_documented_command("gunicorn", port)
    with run_program("-m", *arguments, "--no-control-socket", EIGENCUT_DATA_DIR=str(tmp_path)):
        wait_until(lambda: is_healthy(url))
        assert "<title>Eigencut</title>" in requests.get(url).text
        with closing(start_upload(url, make_path_csv(100_000), "")):
            wait_until(lambda: list(tmp_path.glob("incoming/*")))
        wait_until(lambda: not list(tmp_path.glob("incoming/*")))
        graph = post_graph(url, make_path_csv(20_000)).json()
        assert graph["edges"] == 20_000
        assert [path.name for path in tmp_path.glob("uploads/*")] == [graph["id"]]
