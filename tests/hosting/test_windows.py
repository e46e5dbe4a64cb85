"""What Windows does differently, simulated on any system."""

import mimetypes
import multiprocessing.spawn
import os
import re
import select
import socket
import sys
from contextlib import ExitStack, closing
from urllib.parse import urljoin

import pytest
import requests

from eigencut.analysis.errors import EigencutError
from eigencut.server.http.serving import Server
from eigencut.server.settings import Settings
from tests.hosting import work
from tests.hosting.client import is_healthy
from tests.hosting.tools import has_exited, read_pids, run_job, run_service, wait_until
from tests.serving import run_server

posix_only = pytest.mark.skipif(os.name != "posix", reason="the simulation is for other systems")


def test_mime_types_ignore_the_registry():
    for extension in (".js", ".css"):
        mimetypes.add_type("text/plain", extension)
    with run_server() as url:
        links = re.findall(r'(?:src|href)="(/[^"]*)"', requests.get(url).text)
        headers = [requests.head(urljoin(url, link)).headers["Content-Type"] for link in links]
    assert {header.split(";")[0] for header in headers} == {"text/javascript", "text/css"}


@posix_only
def test_select_is_never_given_more_than_512_sockets(tmp_path, monkeypatch):
    sizes = []

    def select_sockets(readers, writers, errors, timeout):
        sizes.append(len(errors))
        # The real select() fails on high file descriptors, which this process has: it holds both ends.
        events = dict(make_poller(readers, writers).poll(20))
        return (
            [fd for fd in readers if events.get(fd, 0) & ~select.POLLOUT],
            [fd for fd in writers if events.get(fd, 0) & select.POLLOUT],
            [],
        )

    def make_poller(readers, writers, poll=select.poll):
        poller = poll()
        for fd in {*readers, *writers}:
            poller.register(fd, select.POLLIN * (fd in readers) | select.POLLOUT * (fd in writers))
        return poller

    windows_select = type("select", (), {"select": staticmethod(select_sockets)})
    for module in ("waitress.wasyncore", "eigencut.server.http.serving"):
        monkeypatch.setattr(f"{module}.select", windows_select)
    monkeypatch.setitem(sys.modules["eigencut.server.http.serving"]._WITHOUT_POLL, "channel_timeout", 1)
    with closing(Server(Settings(port=0, data_dir=tmp_path, warm_up=False))) as server, ExitStack() as idle:
        for _ in range(600):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert is_healthy(server.url)
    assert 400 < max(sizes) <= 512


@posix_only
def test_a_second_server_cannot_take_a_busy_port(monkeypatch):
    class WindowsSocket(socket.socket):
        """There, SO_REUSEADDR means what SO_REUSEPORT does here."""

        def setsockopt(self, level, option, value):
            reuse = (level, option) == (socket.SOL_SOCKET, socket.SO_REUSEADDR)
            super().setsockopt(level, socket.SO_REUSEPORT if reuse else option, value)

    monkeypatch.setattr(socket, "socket", WindowsSocket)
    monkeypatch.setattr(socket, "os", type("os", (), vars(os) | {"name": "nt"}))
    with run_server() as url, pytest.raises(EigencutError, match="--port"):
        Server(Settings(port=url.rpartition(":")[2]))


@posix_only
def test_spawned_workers_behind_a_launcher_are_capped_and_leave_standard_input_alone(tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(multiprocessing.spawn, "_python_exe", os.fsencode(launcher))
    monkeypatch.setattr("eigencut.server.processes.START_METHOD", "spawn")
    with run_service(tmp_path, job_megabytes=100, patience_seconds=120) as service:
        assert run_job(service, work.is_stdin_null).value
        answer = run_job(service, work.wait_for_gate, directory=tmp_path, megabytes=200)
        assert "more memory" in str(answer.error)
        wait_until(lambda: all(map(has_exited, read_pids(tmp_path))))
