"""A server subprocess, and a client that makes the page's requests without a browser."""

import gzip
import http.client
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson
import psutil

ROOT = Path(__file__).parents[1]
HOST = "127.0.0.1"
MAX_CACHED_PART_COUNT = 12  # as in assets/js/core/state.js
Link = dict[str, Any]


@contextmanager
def start_app(variables: Mapping[str, str] = {}) -> Iterator[tuple[int, psutil.Process]]:
    """`python app.py` on a free loopback port, once it accepts connections."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory() as directory:
        settings = {"EIGENCUT_HOST": HOST, "EIGENCUT_PORT": str(port), "EIGENCUT_DATA_DIR": directory}
        command = [sys.executable, "app.py"]
        with psutil.Popen(
            command, cwd=ROOT, env={**os.environ, **settings, **variables}, stdout=subprocess.PIPE
        ) as server:
            try:
                assert server.stdout.readline(), "app.py exited before it printed its URL."
                yield port, server
            finally:
                server.terminate()


def measure_cpu_seconds(process: psutil.Process) -> float:
    """Of all its threads, without its children."""
    times = process.cpu_times()
    return times.user + times.system


def measure_megabytes(server: psutil.Process) -> float:
    """The memory of a server and its workers. On Linux, what they share counts once, libraries included."""
    private, libraries = 0, 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            if sys.platform == "linux":
                rollup = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
                private += sum(1024 * int(size) for size in re.findall(r"Pss_Anon: +(\d+)", rollup))
                libraries = max(libraries, process.memory_info().shared)
            else:
                private += process.memory_info().rss
    return (private + libraries) / 2**20


class PageClient:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection(HOST, port, timeout=300)
        self.id = secrets.token_hex(8)
        self.part_keys: list[str] = []  # the most recently used last
        self.tickets: list[str] = []

    def post_body(self, path: str, body: bytes, content_type: str = "application/json") -> bytes:
        self.connection.request("POST", path, body, {"Content-Type": content_type, "Accept-Encoding": "gzip"})
        response = self.connection.getresponse()
        content = response.read()
        assert response.status < 300, (response.status, content[:200])
        return gzip.decompress(content) if response.getheader("Content-Encoding") else content

    def post_json(self, path: str, content: Any) -> Any:
        return orjson.loads(self.post_body(path, orjson.dumps(content)))

    def _run_callback(self, input_id: str, output_id: str, **content: Any) -> Any:
        callback = {
            "output": f"{output_id}.data",
            "outputs": {"id": output_id, "property": "data"},
            "inputs": [
                {"id": input_id, "property": "data", "value": content | {"clientId": self.id, "serial": 0}}
            ],
            "changedPropIds": [f"{input_id}.data"],
        }
        answer = self.post_json("/_dash-update-component", callback)
        return answer["response"][output_id]["data"]

    def upload_graph(self, name: str, content: bytes) -> str:
        head = f'--{self.id}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{self.id}--\r\n".encode()
        return orjson.loads(self.post_body("/api/graphs", body, f"multipart/form-data; boundary={self.id}"))[
            "id"
        ]

    def cache_parts(self, keys: list[str]) -> None:
        self.part_keys = [*(key for key in self.part_keys if key not in keys), *keys][-MAX_CACHED_PART_COUNT:]

    def request_screen(self, link: Link) -> str:
        """Request a screen once, and return its status."""
        reply = self._run_callback(
            "request", "reply", link=link, cachedParts=self.part_keys, pendingTickets=self.tickets
        )
        self.cache_parts(reply["needs"])
        self.tickets = list(set(reply["tickets"].values()))
        assert reply["status"] != "refused", reply["regions"]["work"]
        return reply["status"]

    def is_waiting(self) -> bool:
        return len(self._run_callback("poll", "polled", tickets=self.tickets)["jobs"]) == len(self.tickets)

    def wait_for_screen(self, link: Link, all_plots: bool = False) -> None:
        """Wait for the screen's finding and network; with `all_plots`, for its companion plots too."""
        started = time.perf_counter()
        while self.request_screen(link) == "pending" or (all_plots and self.tickets):
            while True:
                waited = time.perf_counter() - started
                assert waited < 900, f"Timed out after 900 s waiting for {link}."
                time.sleep(min(1, 0.03 + waited / 8))  # as in assets/js/core/server.js
                if not self.is_waiting():
                    break
