"""Containers, platforms and proxies."""

import re
from contextlib import contextmanager

import pytest
import requests
from pydantic import ValidationError

from eigencut.analysis.compute import resources
from eigencut.server.http.factory import create_app
from eigencut.server.settings import Settings
from tests.hosting.client import post_graph
from tests.serving import run_server


@contextmanager
def open_client(tmp_path, **settings):
    app = create_app(Settings(data_dir=tmp_path, warm_up=False, **settings))
    try:
        yield app.server.test_client()
    finally:
        app.server.extensions["eigencut"].close()


@pytest.mark.parametrize(
    ("variables", "port"),
    [
        ({}, 8050),
        ({"PORT": "10000"}, 10000),
        ({"PORT": "10000", "EIGENCUT_PORT": "81"}, 81),
        ({"EIGENCUT_PORT": "tcp://10.0.0.7:80", "EIGENCUT_PORT_80_TCP": "tcp://10.0.0.7:80"}, 8050),
        ({"EIGENCUT_PORT": "tcp://10.0.0.7:80", "PORT": "8080"}, 8080),
    ],
)
def test_the_port(monkeypatch, variables, port):
    monkeypatch.delenv("PORT", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert Settings().port == port


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/a/b", {"a/memory.max": "536870912", "a/b/memory.max": "max", "cpu.max": "50000 100000"}),
        (
            "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1",
            {
                "memory/memory.limit_in_bytes": "536870912",
                "cpu/cpu.cfs_quota_us": "100000",
                "cpu/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_a_container_s_limits_are_read(tmp_path, monkeypatch, membership, files):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(resources, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(resources, "_CGROUP_MEMBERSHIP", tmp_path / "membership")
    assert (resources.get_memory_limit.__wrapped__(), resources.count_cores.__wrapped__()) == (2**29, 1)


def test_the_defaults_grow_with_the_memory():
    small, medium, large = (Settings(memory_megabytes=size) for size in (512, 1536, 16_384))
    assert (small.workers, small.max_processes) == (1, 2)
    assert small.cache_megabytes + small.all_jobs_megabytes < 512 - 330
    assert small.max_edges < 200_000 < 1_000_000 < medium.max_edges
    assert (large.max_nodes, large.max_edges, large.upload_megabytes) == (2_000_000, 10_000_000, 200)
    assert Settings(memory_megabytes=512, cache_megabytes=7).cache_megabytes == 7


def test_allowed_hosts_take_ports_and_wildcards(tmp_path):
    with open_client(tmp_path, allowed_hosts="Lab.example.edu:8443, *.example.com") as client:
        hosts = [
            "lab.example.edu:8443",
            "a.b.example.com",
            "example.com",
            "badexample.com",
            "a.example.com.org",
        ]
        statuses = [client.get("/api/status", headers={"Host": host}).status_code for host in hosts]
    assert statuses == [200, 200, 400, 400, 400]


@pytest.mark.parametrize("prefix", ["/user/ann@example.edu/graphs", "/user/z%C3%B6e/graphs"])
def test_a_proxy_may_pass_the_prefix_on_or_strip_it(tmp_path, prefix):
    with open_client(tmp_path, url_prefix=prefix, password="p") as client:
        assert client.get(prefix).location.endswith(f"{prefix}/")
        signed_in = client.post("/", data={"password": "p"})
        assert (signed_in.location, f"Path={prefix}/" in signed_in.headers["Set-Cookie"]) == (
            f"{prefix}/",
            True,
        )
        links = re.findall(r'(?:src|href)="(/[^"]*)"', client.get("/", auth=("", "p")).text)
        assert links and all(link.startswith(f"{prefix}/") for link in links)
        for path in (links[0], links[0].removeprefix(prefix)):
            assert client.get(path, auth=("", "p")).mimetype == "text/css"


@pytest.mark.parametrize(
    ("trusted", "other"), [("", 429), ("10.0.0.0/8", 429), ("127.0.0.0/8", 201), ("*", 201)]
)
def test_only_a_trusted_proxy_makes_the_upload_limit_per_client(trusted, other):
    with run_server(uploads_per_minute=1, trusted_proxies=trusted) as url:
        senders = ["192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"]  # the second is spoofed
        statuses = [post_graph(url, headers={"X-Forwarded-For": sender}).status_code for sender in senders]
    assert statuses == [201, 429, other]


def test_listed_sites_may_frame_the_whole_page():
    with run_server(frame_ancestors="https://lms.example.edu,https://*.example.org") as url:
        policy = requests.get(url).headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors 'self' https://lms.example.edu https://*.example.org")


@pytest.mark.parametrize("settings", [{"frame_ancestors": "a; script-src *"}, {"trusted_proxies": "nginx"}])
def test_a_malformed_setting_is_refused(settings):
    with pytest.raises(ValidationError):
        Settings(**settings)
