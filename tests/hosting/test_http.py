"""What every request is checked for, and what every response carries."""

import re
from unittest.mock import Mock
from urllib.parse import urljoin

import pytest
import requests
from flask_compress import flask_compress

from eigencut.analysis.errors import EigencutError
from eigencut.server.http.factory import create_app
from eigencut.server.settings import Settings
from eigencut.server.storage.store import Store
from tests.hosting.client import post_graph
from tests.serving import run_server


@pytest.fixture(scope="module")
def url():
    with run_server(allowed_hosts="graphs.example.edu") as url:
        yield url


def test_settings_come_from_the_environment(monkeypatch):
    assert Settings().host == "127.0.0.1"
    monkeypatch.setenv("EIGENCUT_URL_PREFIX", "class/graphs/")
    monkeypatch.setenv("EIGENCUT_UPLOADS", "off")
    assert (Settings().url_prefix, Settings().uploads) == ("/class/graphs", False)


def test_a_port_in_use_is_an_error(url):
    with pytest.raises(EigencutError, match="--port"), run_server(port=url.rpartition(":")[2]):
        pass


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8050", 200),
        ("[::1]:8050", 200),
        ("Graphs.example.edu", 200),
        ("elsewhere.example", 400),
        ("localhost.elsewhere.example", 400),
    ],
)
def test_the_host_check(url, host, status):
    assert requests.get(url, headers={"Host": host}).status_code == status
    assert requests.get(f"{url}/healthz", headers={"Host": host}).ok


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_upload_nor_delete(url, headers):
    assert post_graph(url, headers=headers).status_code == 403
    uploaded = post_graph(url, headers={"Origin": url}).json()
    address, token = f"{url}/api/graphs/{uploaded['id']}", {"X-Delete-Token": uploaded["token"]}
    assert requests.delete(address, headers=token | headers).status_code == 403
    assert requests.delete(address, headers=token | {"Sec-Fetch-Site": "same-origin"}).status_code == 204


def test_only_an_embedded_page_may_be_framed(url):
    plain, embedded = (requests.get(f"{url}/{query}").headers for query in ("", "?embed=1"))
    assert "frame-ancestors 'self'" in plain["Content-Security-Policy"]
    assert "frame-ancestors" not in embedded["Content-Security-Policy"]
    assert re.search(r"script-src 'self'( 'sha256-[^']+')+;", plain["Content-Security-Policy"])
    assert plain["Referrer-Policy"] == "no-referrer"


def test_bundles_are_compressed_once_and_cached_for_a_year(url, monkeypatch):
    scripts = re.findall(r'src="([^"]+component-suites[^"]+)"', requests.get(url).text)
    address = urljoin(url, next(script for script in scripts if "dash_renderer" in script))
    compress = Mock(wraps=flask_compress._compress_data)
    monkeypatch.setattr(flask_compress, "_compress_data", compress)
    first, second = (requests.get(address, headers={"Accept-Encoding": "gzip"}) for _ in range(2))
    plain = requests.get(address, headers={"Accept-Encoding": "identity"})
    assert first.content == second.content == plain.content
    assert int(second.headers["Content-Length"]) < len(plain.content) / 2
    assert "max-age=31536000" in second.headers["Cache-Control"]
    assert compress.call_count == 1


def test_an_asset_changes_its_address_with_its_content(tmp_path, monkeypatch):
    monkeypatch.setattr("eigencut.server.http.factory.ASSETS", tmp_path)
    addresses = set()
    for text in ("let a = 1;", "let a = 2;"):
        (tmp_path / "main.js").write_text(text)
        app = create_app(Settings(data_dir=tmp_path, warm_up=False, url_prefix="class"))
        client, address = app.server.test_client(), app.get_asset_url("main.js")
        client.get(address, headers={"Range": "bytes=0-1"})
        response = client.get(address)
        app.server.extensions["eigencut"].close()
        assert (response.text, response.mimetype) == (text, "text/javascript")
        assert "max-age=31536000" in response.headers["Cache-Control"]
        addresses.add(address)
    assert len(addresses) == 2


def test_a_failing_request_logs_no_id(url, caplog, monkeypatch):
    def raise_error(self, id, token):
        raise RuntimeError(id)

    id = post_graph(url).json()["id"]
    monkeypatch.setattr(Store, "delete_upload", raise_error)
    response = requests.delete(f"{url}/api/graphs/{id}")
    assert response.status_code == 500
    assert "RuntimeError" in caplog.text
    assert id not in caplog.text + response.text


def test_the_class_password():
    with run_server(password="Fiedler", url_prefix="/class") as url, requests.Session() as session:
        assert requests.get(f"{url}/healthz").ok
        assert 'type="password"' in session.get(f"{url}/").text
        for path in ("/", "/_dash-layout", "/api/graphs/karate"):
            assert session.get(url + path).status_code == 401
        assert post_graph(url).status_code == post_graph(url, auth=("", "wrong")).status_code == 401
        assert post_graph(url, auth=("", "Fiedler")).status_code == 201
        assert session.post(f"{url}/", data={"password": "wrong"}).status_code == 401
        page = session.post(
            f"{url}/?view=clusters", data={"password": "Fiedler "}, headers={"Origin": "null"}
        )
        assert (page.status_code, page.url) == (200, f"{url}/?view=clusters")
        assert post_graph(url, client=session).status_code == 201


def test_wrong_passwords_are_rate_limited_but_sessions_stay_valid(monkeypatch):
    monkeypatch.setattr("eigencut.server.http.password._MAX_FAILURES_PER_MINUTE", 2)
    with run_server(password="Fiedler") as url, requests.Session() as session:
        session.post(url, data={"password": "Fiedler"})
        statuses = [requests.post(url, data={"password": "guess"}).status_code for _ in range(3)]
        assert statuses == [401, 401, 429]
        assert session.get(url).ok
