"""Durability, the schema's version, retention, and the server's guards."""

import re
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import requests

from eigencut.server.classroom import participants, routes
from tests.classroom.client import Client
from tests.hosting.client import make_path_csv, post_graph
from tests.hosting.tools import read_url, run_program, wait_until
from tests.page.direct import get_text
from tests.serving import run_server

QUESTION = {"kind": "choice", "prompt": "UNIQUE-PROMPT", "choices": ["a", "b"]}


def run_sql(directory, sql):
    with closing(sqlite3.connect(directory / "classes.sqlite3", autocommit=True)) as connection:
        return connection.execute(sql).fetchall()


def test_an_acknowledged_answer_survives_a_kill(tmp_path):
    with run_program(
        "-m", "eigencut", "serve", "--host", "127.0.0.1", "--port", 0, "--data-dir", tmp_path
    ) as process:
        lecturer = Client(read_url(process)).create_class({})
        lecturer.call("control", ask=QUESTION)
        lecturer.add_student("ann").call("answer", question=1, value="2")
        for target in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            target.kill()
    with run_server(data_dir=tmp_path, uploads=False) as lecturer.url:
        assert lecturer.add_student("ann").call("answer", question=1)["text"] == "Your answer: b."
        assert lecturer.post("create", link={}).status_code == 403

        lecturer.call("delete")
        assert not any(b"UNIQUE-PROMPT" in path.read_bytes() for path in tmp_path.glob("classes.*"))
    assert run_sql(tmp_path, "SELECT count(*) FROM answers") == [(0,)]


def test_retention_deletes_a_class_and_a_later_schema_is_refused(tmp_path):
    with run_server(data_dir=tmp_path, retention_days=2) as url:
        old, new = Client(url).create_class({}), Client(url).create_class({})
        run_sql(tmp_path, f"UPDATE classes SET created = 0.5 WHERE id = '{old.credentials['id']}'")
        assert (old.post("control").status_code, new.post("control").status_code) == (404, 200)
        response = new.post(
            "create", link={"lesson": "cuts"}, deadline=time.time() + 3 * 86_400, roster="Ann"
        )
        assert "when this server deletes it" in response.json()["error"]
    with run_server(data_dir=tmp_path, retention_days=2):
        wait_until(lambda: run_sql(tmp_path, "SELECT count(*) FROM slides") == [(1,)])
    assert run_sql(tmp_path, "PRAGMA user_version") == [(1,)]
    run_sql(tmp_path, "PRAGMA user_version = 2")
    with run_server(data_dir=tmp_path) as new.url:
        assert "later release" in new.post("control").json()["error"]


def test_records_of_schema_1_open_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "classes.sqlite3")) as connection:
        connection.executescript(Path(__file__).with_name("schema_1.sql").read_text("utf-8"))
    with run_server(data_dir=tmp_path) as url:
        live = Client(url, "L2po_DeiI2qCNq8rqX1Lag", "jMwmINNVprDFnea496auLNs2VqCafYdu")
        assert Client(url).call("join", code="3K5UYP") == {"id": live.credentials["id"]}
        assert live.add_student("ann").call("answer", question=2)["text"].endswith("0.250. Rank 1 of 1.")
        [row] = live.download_table("grades")
        assert [row["1. Which?"], row["1. score"], row["2. conductance"]] == ["b", "1", "0.25"]

        assignment = Client(url, "WsxKdPB55FH7WDo6SSAxoA", "CL2tytHnNRbYS-HHRFId3fDM8RwhifOz")
        rows = assignment.download_table("grades")
        assert [(row["student"], row["total"]) for row in rows] == [("Zoe", "1"), ("Ann", "0")]
        zoe = assignment.list_students()["Zoe"]
        assert zoe.call("answer", question=2)["value"] == "731"
        assert zoe.wait_for_screen()["panel"]["link"]["graph_seed"] == "91136"


def test_wrong_codes_are_limited_and_only_delay_the_room(monkeypatch):
    monkeypatch.setattr(routes, "_MAX_WRONG_CODES_PER_MINUTE", 120)
    with run_server() as url, ThreadPoolExecutor(1) as pool:
        lecturer, statuses, stop = Client(url).create_class({}), [], threading.Event()
        code = get_text(lecturer.call("control")["bar"]).split()[1]
        assert re.fullmatch(r"\w{4}-\w{4}", code)

        def send_wrong_codes():
            while len(statuses) < 2000 and not stop.is_set():
                statuses.append(requests.post(f"{url}/api/classes/join", json={"code": "0"}).status_code)

        start, job = time.monotonic(), pool.submit(send_wrong_codes)
        wait_until(lambda: 202 in statuses)
        assert lecturer.add_student("scanned the QR code").post("poll").ok
        assert Client(url).call("join", code=f" {code.lower()}") == {"id": lecturer.credentials["id"]}
        stop.set()
        job.result()
        assert 120 <= statuses.count(404) <= 120 + 2 * (time.monotonic() - start)


def test_the_password_the_origin_check_and_the_quota_apply(tmp_path):
    with run_server(password="fiedler") as url:
        assert {Client(url).post(route).status_code for route in ("create", "join", "poll", "answer")} == {
            401
        }
        assert "Class password" in requests.get(f"{url}/join").text
    with run_server(data_dir=tmp_path, quota_megabytes=0.5) as url:
        headers = {"Sec-Fetch-Site": "cross-site"}
        assert (
            requests.post(f"{url}/api/classes/create", json={"link": {}}, headers=headers).status_code == 403
        )
        assert Client(url).post("create", link={"edits": "x" * 600_000}).status_code == 413
        Client(url).create_class({"names": "x" * 100_000})
        assert post_graph(url, make_path_csv(30_000)).status_code == 413  # 0.4 MB


def test_invented_tokens_do_not_shut_out_those_who_have_joined(monkeypatch, tmp_path):
    monkeypatch.setattr(routes, "_MAX_NEW_BROWSERS_PER_HOUR", 3)
    with run_server(data_dir=tmp_path) as url:
        lecturer, other = Client(url).create_class({}), Client(url).create_class({})
        for client in (lecturer, other):
            client.call("control", ask=QUESTION)
        lecturer.add_student("ann").call("poll")
        responses = [lecturer.add_student(name).post("answer", question=1, value="1") for name in "wxyz"]
        assert [response.status_code for response in responses] == [200, 200, 409, 409]
        assert lecturer.add_student("late").wait_for_screen()["panel"]["isOpen"]
        assert lecturer.add_student("ann").post("answer", question=1, value="2").ok
        assert other.add_student("bob").post("answer", question=1, value="2").ok
    monkeypatch.setattr(participants, "MAX_BROWSER_COUNT", 3)
    with run_server(data_dir=tmp_path) as lecturer.url:
        responses = [
            lecturer.add_student(name).post("answer", question=1, value="1") for name in ("y", "ann")
        ]
        assert [response.status_code for response in responses] == [409, 200]
        lecturer.call("control", close=True)
        assert [row["student"] for row in lecturer.download_table("grades")] == [
            f"anonymous {number}" for number in (1, 2, 3)
        ]
