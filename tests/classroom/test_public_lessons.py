"""What the Lessons tab may show of a class's keys, and the cost of a request for a whole lesson."""

import time

import pytest
import requests

from eigencut.components import export
from eigencut.components.lessons.authoring import encode_lesson
from eigencut.components.page.offline import recording
from eigencut.server.classroom import routes
from tests.classroom.client import LESSON
from tests.hosting.tools import wait_until


def request_page(url, link, **fields):
    """The reply to the page's callback, as text."""
    request = {"id": "request", "property": "data", "value": {"link": link, "clientId": "x", **fields}}
    body = {"output": "reply.data", "outputs": {"id": "reply", "property": "data"}, "inputs": [request]}

    def send():
        response = requests.post(f"{url}/_dash-update-component", json=body, timeout=60)
        return not response.json()["response"]["reply"]["data"]["tickets"] and response.text

    return wait_until(send)


def post_export(url, link):
    return requests.post(f"{url}/export/page", json={"link": link, "clientId": "x"}, timeout=120)


def test_homework_is_refused_while_the_server_lists_its_keys(visitor, lesson_path):
    assignment = {"deadline": time.time() + 60, "roster": "Ann"}
    uploaded = {"lesson": encode_lesson(LESSON.replace("It has", "Here are")).name}
    for link in ({"lesson": "hubs"}, uploaded):
        assert "Move hubs.md out" in visitor.post("create", link=link, **assignment).json()["error"]
    lesson_path.unlink()
    assert visitor.post("create", link=uploaded, **assignment).ok


def test_a_public_lesson_has_no_key_for_a_students_graph(visitor):
    lecturer = visitor.create_class({"lesson": "groups"}, deadline=time.time() + 60, roster="Ann")
    screen = lecturer.list_students()["Ann"].wait_for_screen(4)
    link = {"lesson": "groups", "step": "4", "answer": "1"}
    withheld = request_page(visitor.url, link | {"graph_seed": screen["panel"]["link"]["graph_seed"]})
    assert "is withheld" in withheld
    assert "You can still ask" not in withheld
    assert "You can still ask" in request_page(visitor.url, link | {"graph_seed": "7"})


def test_an_open_question_withholds_its_key_from_the_public_lesson(visitor, lesson_path, monkeypatch):
    lesson_path.write_text("# T\n## A\nquestion: Sum?\nexpect-number: 731.25\nanswer: SECRET-SUM")
    link = {"lesson": "hubs", "answer": "1"}
    lecturer, other = visitor.create_class({"lesson": "hubs"}), visitor.create_class({"lesson": "hubs"})
    assert "SECRET-SUM" in request_page(visitor.url, link)
    lecturer.call("control", ask={"kind": "lesson"})
    assert "SECRET-SUM" not in request_page(visitor.url, link)
    for credentials in (None, {**other.credentials, "id": "unknown"}):
        assert "SECRET-SUM" not in request_page(visitor.url, link, credentials=credentials)
    assert "Right." not in request_page(visitor.url, {"lesson": "hubs", "guess": "731.25"})
    page = post_export(visitor.url, link).text
    assert "is withheld" in page
    assert "SECRET-SUM" not in page
    assert "SECRET-SUM" in request_page(visitor.url, link, credentials=other.credentials)
    lecturer.call("control", close=True)
    assert "SECRET-SUM" in request_page(visitor.url, link)

    monkeypatch.setattr(routes, "_MAX_WITHHOLDING_SECONDS", 0)
    assert other.call("control", ask={"kind": "lesson"})["question"] == [1, True]
    assert "SECRET-SUM" in request_page(visitor.url, link)


@pytest.mark.parametrize("route", ["export/page", "api/classes/create"])
def test_one_request_at_a_time_processes_a_whole_lesson(visitor, monkeypatch, route):
    monkeypatch.setattr(export, "_WAIT_TIMEOUT_SECONDS", 0.01)
    body = {"link": {"lesson": "cuts"}, "deadline": time.time() + 60, "roster": "Ann"}
    with export._EXCLUSIVE_LOCK:
        response = requests.post(f"{visitor.url}/{route}", json=body, timeout=60)
    assert (response.status_code, response.json()["stage"]) == (202, "Waiting for another lesson")


def test_an_export_stops_at_its_cpu_limit(visitor, monkeypatch):
    monkeypatch.setattr(recording, "_MAX_CPU_SECONDS", -1)
    assert "Step 1 is past the limit" in post_export(visitor.url, {"lesson": "hubs"}).json()["error"]
