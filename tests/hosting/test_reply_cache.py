"""The cache of replies, through Dash's callback route."""

import gzip
import io
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from eigencut.components.specs.context import hash_values
from eigencut.components.specs.service import Failed, Pending
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server import reply_cache
from eigencut.server.http.factory import create_app
from eigencut.server.jobs.outcomes import TransientError
from eigencut.server.settings import Settings
from tests.hosting.client import TRIANGLE
from tests.hosting.tools import wait_until

SIX = {"graph": "six", "layout": "circular", "panel": "none"}
LESSON = "# Hubs\n\n## One\nlink: /?graph=six&layout=circular\nFIRST-TEXT\n"


class Page:
    def __init__(self, app):
        self.server, self.client = app.server, app.server.test_client()
        self.service = app.server.extensions["eigencut"]

    def post_request(self, link, encoding="gzip", **fields):
        value = {"link": link, "clientId": "ann", "serial": 1} | fields
        body = {
            "output": "reply.data",
            "outputs": {"id": "reply", "property": "data"},
            "inputs": [{"id": "request", "property": "data", "value": value}],
            "changedPropIds": ["request.data"],
        }
        return self.client.post("/_dash-update-component", json=body, headers={"Accept-Encoding": encoding})

    def request_reply(self, link, **fields):
        return decode_response(self.post_request(link, **fields))["response"]["reply"]["data"]

    def wait_for_reply(self, link, **fields):
        return wait_until(lambda: not (reply := self.request_reply(link, **fields))["tickets"] and reply)

    def upload_graph(self):
        return self.client.post("/api/graphs", data={"file": (io.BytesIO(TRIANGLE), "edges.csv")}).json


def decode_response(response):
    return json.loads(gzip.decompress(response.data) if response.content_encoding else response.data)


@pytest.fixture
def open_page(tmp_path):
    with ExitStack() as stack:

        def create_page(**settings):
            page = Page(create_app(Settings(data_dir=tmp_path / "data", warm_up=False, **settings)))
            stack.enter_context(closing(page.service))
            return page

        yield create_page


@pytest.fixture
def rendered_links(monkeypatch):
    links = []

    def record_render(context, *arguments, render=reply_cache.render_page, **keywords):
        links.append(context.link)
        return render(context, *arguments, **keywords)

    monkeypatch.setattr(reply_cache, "render_page", record_render)
    return links


def test_a_repeated_screen_is_what_dash_would_send_and_is_not_rendered(open_page, rendered_links):
    page = open_page()
    expected = page.wait_for_reply(SIX) | {"serial": 7}
    rendered_links.clear()
    responses = [page.post_request(SIX, encoding, clientId="bob", serial=7) for encoding in ("gzip", "")]
    assert [response.content_encoding for response in responses] == ["gzip", None]
    assert decode_response(responses[0]) == decode_response(responses[1])
    assert decode_response(responses[0])["response"]["reply"]["data"] == expected
    assert responses[0].headers["Cache-Control"] == "no-store" and not rendered_links


def test_each_client_receives_only_the_parts_that_it_lacks(open_page, rendered_links):
    page = open_page()
    first, *others = needs = page.wait_for_reply(SIX)["needs"]
    for _ in range(2):
        rendered_links.clear()
        for cached, expected in (([], needs), ([first, "unrelated"], others), (needs, [])):
            assert list(page.request_reply(SIX, cachedParts=cached)["parts"]) == expected
    assert others and not rendered_links


@pytest.mark.parametrize("cause", ["deleted", "deleted by another server", "expired"])
def test_a_removed_upload_is_never_served(open_page, rendered_links, tmp_path, cause):
    page = open_page(retention_days=1)
    upload = page.upload_graph()
    directory = tmp_path / "data" / "uploads" / upload["id"]
    link = SIX | {"graph": upload["id"]}
    page.wait_for_reply(link)
    rendered_links.clear()
    assert '"ann"' in json.dumps(page.request_reply(link)) and not rendered_links
    if cause == "deleted":
        page.client.delete(f"/api/graphs/{upload['id']}", headers={"X-Delete-Token": upload["token"]})
        assert page.service.jobs.cache.used_bytes == 0
    elif cause == "expired":
        record = json.loads((directory / "upload.json").read_text())
        (directory / "upload.json").write_text(json.dumps(record | {"created": "2020-01-01T00:00:00+00:00"}))
    else:
        shutil.rmtree(directory)
    text = json.dumps(page.request_reply(link))
    assert "was deleted" in text and '"ann"' not in text


def test_a_lesson_does_not_quote_a_removed_upload(open_page, tmp_path):
    page = open_page(lessons=tmp_path)
    upload = page.upload_graph()
    (tmp_path / "hubs.md").write_text(f"{LESSON}It has {{edges graph={upload['id']}}} edges.\n")
    assert "was deleted" not in json.dumps(page.wait_for_reply({"lesson": "hubs"}))
    shutil.rmtree(tmp_path / "data" / "uploads" / upload["id"])
    assert "was deleted" in json.dumps(page.request_reply({"lesson": "hubs"}))


def test_a_cached_reply_needs_the_current_password(open_page):
    old, new = open_page(password="old"), open_page(password="new")
    for page, password in ((old, "old"), (new, "new")):
        page.client.post("/", data={"password": password})
        assert page.wait_for_reply(SIX)["status"] == "ready"
    new.client.set_cookie("eigencut-class", old.client.get_cookie("eigencut-class").value)
    assert new.post_request(SIX).status_code == 401
    new.client.delete_cookie("eigencut-class")
    assert new.post_request(SIX).status_code == 401


def test_a_changed_lesson_file_shows_at_once(open_page, rendered_links, tmp_path):
    page, path, link = open_page(lessons=tmp_path), tmp_path / "hubs.md", {"lesson": "hubs"}
    assert "There is no lesson" in json.dumps(page.wait_for_reply(link))
    assert "Hubs" not in json.dumps(page.wait_for_reply({"view": "lessons"}))
    path.write_text(LESSON)
    assert "Hubs" in json.dumps(page.request_reply({"view": "lessons"}))
    page.wait_for_reply(link)
    rendered_links.clear()
    assert "FIRST-TEXT" in json.dumps(page.request_reply(link)) and not rendered_links
    path.write_text(LESSON.replace("FIRST", "OTHER"))
    assert "OTHER-TEXT" in json.dumps(page.request_reply(link))
    path.unlink()
    assert "There is no lesson" in json.dumps(page.wait_for_reply(link))


def test_a_theme_and_canceled_work_are_private(open_page):
    page, link, keys = open_page(), SIX, [hash_values(GraphSpec("six"))]
    light = page.wait_for_reply(link)
    assert page.request_reply(link, dark=True)["regions"] != light["regions"]
    assert "You canceled" in json.dumps(page.request_reply(link, canceled=keys))
    assert page.request_reply(link, clientId="bob") == light


def test_an_open_question_hides_the_findings_from_its_students_only(open_page):
    page, link = open_page(), {"graph": "six", "view": "centrality", "measure": "degree"}
    public = page.wait_for_reply(link)
    lecturer = page.client.post("/api/classes/create", json={"link": link}).json
    student = lecturer | {"token": "ann"}
    assert page.wait_for_reply(link, credentials=student)["columns"] == public["columns"] != []
    command = lecturer | {"ask": {"kind": "node", "prompt": "Which is central?"}}
    assert page.client.post("/api/classes/control", json=command).status_code == 200
    assert page.wait_for_reply(link, credentials=student)["columns"] == []
    assert page.request_reply(link) == public


def test_a_transient_error_reaches_only_the_client_that_had_it(open_page, monkeypatch):
    page = open_page()

    def request_result(spec, function, parameters, client_id, request=page.service.request_result):
        if client_id == "ann":
            return Failed(TransientError("OUT-OF-MEMORY"))
        return request(spec, function, parameters, client_id)

    monkeypatch.setattr(page.service, "request_result", request_result)
    assert "OUT-OF-MEMORY" in json.dumps(page.wait_for_reply(SIX))
    assert "OUT-OF-MEMORY" not in json.dumps(page.wait_for_reply(SIX, clientId="bob"))


def test_a_pending_reply_is_shared_until_its_job_ends(open_page, rendered_links, monkeypatch):
    page, job, waiters, canceled = open_page(), Pending("ticket", "Working"), [], []
    with monkeypatch.context() as patch:
        patch.setattr(page.service, "request_graph", lambda *_: job)
        patch.setattr(page.service, "poll_jobs", lambda _, client_id: waiters.append(client_id) or [job])
        patch.setattr(page.service, "cancel_jobs", lambda tickets, _: canceled.extend(tickets))
        assert page.request_reply(SIX)["status"] == "pending"
        reply = page.request_reply(SIX, clientId="bob", pendingTickets=["ticket", "obsolete"])
    assert reply["status"] == "pending" and len(rendered_links) == 1
    assert (waiters, canceled) == (["bob"], ["obsolete"])
    assert page.wait_for_reply(SIX)["status"] == "ready"


def test_concurrent_requests_render_once(open_page, rendered_links):
    page, barrier = open_page(), threading.Barrier(8)
    page.wait_for_reply(SIX)
    rendered_links.clear()

    def request_serial(serial):
        other = Page(page)
        barrier.wait(60)
        return other.request_reply(SIX, dark=True, serial=serial)["serial"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(request_serial, range(8))) == list(range(8))
    assert len(rendered_links) == 1


def test_replies_stay_within_the_byte_limit(open_page, rendered_links):
    page = open_page(cache_megabytes=0.5)
    links = [SIX | {"select": str(index)} for index in range(40)]
    for link in links:
        page.wait_for_reply(link)
        assert page.service.jobs.cache.used_bytes <= 2**19
    rendered_links.clear()
    page.request_reply(links[-1])
    page.request_reply(links[0])
    assert rendered_links == [links[0]]
