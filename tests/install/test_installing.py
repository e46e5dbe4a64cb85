"""The last commit, installed the ways that users install it, in an environment without the test tools."""

import json
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from urllib.request import urlopen

import pytest

from tests.hosting.client import is_healthy
from tests.hosting.tools import ROOT, find_free_port, wait_until
from tests.interop.networkx_suite import assert_networkx_tests_pass

pytestmark = pytest.mark.install
DIRECTORIES = ("analysis", "assets", "components", "data")
INTEROP_SCRIPT = """
import networkx as nx
from sklearn.datasets import make_moons
from sklearn.pipeline import make_pipeline

karate = nx.karate_club_graph()
ours, theirs = (nx.triangles(karate, backend=name) for name in ("eigencut", "networkx"))

import eigencut as ec

points, moon = make_moons(200, noise=0.05, random_state=0)
labels = make_pipeline(ec.SpectralClustering(2)).fit_predict(points)
print(ours == theirs, ec.agreement(labels, moon).ari == 1)
"""


def run_command(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True, timeout=900).stdout


def clone_repository(directory, links):
    run_command("git", "clone", "--quiet", "--config", f"core.symlinks={links}", ROOT, directory)
    return directory


def build_wheel(source):
    run_command(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
    (wheel,) = source.glob("dist/*.whl")
    return wheel


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return clone_repository(tmp_path_factory.mktemp("source"), links="true")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    directory = tmp_path_factory.mktemp("environment")
    run_command(sys.executable, "-m", "venv", directory)
    return directory / "bin"


@pytest.fixture
def scripts(environment):
    """The environment's scripts directory, with no Eigencut left from another test."""
    run_command(environment / "pip", "uninstall", "--yes", "--quiet", "eigencut")
    return environment


@contextmanager
def run_server(command, directory):
    """Start a server in `directory`, and yield a function that fetches a path from it."""
    port = find_free_port()

    def fetch_path(path):
        with urlopen(f"http://127.0.0.1:{port}{path}", timeout=60) as reply:
            return reply.read()

    options = ["--host", "127.0.0.1", "--port", str(port), "--data-dir", directory / "uploads"]
    process = subprocess.Popen([*command, *options], cwd=directory)
    try:
        wait_until(lambda: process.poll() is not None or is_healthy(f"http://127.0.0.1:{port}"))
        assert process.poll() is None, f"The server exited with code {process.returncode}."
        yield fetch_path
    finally:
        process.terminate()
        process.wait(30)


def assert_serves_everything(fetch, source):
    assets = re.search(r"/assets/\w+/", fetch("/").decode()).group()
    for name in run_command("git", "ls-files", cwd=source / "assets").splitlines():
        assert fetch(assets + name) == (source / "assets" / name).read_bytes()
    assert json.loads(fetch("/_dash-layout"))["props"]
    football = json.loads(fetch("/api/graphs/football"))
    assert (football["nodes"], football["edges"]) == (115, 613)


@pytest.mark.parametrize("links", ["true", "false"])
def test_the_wheel_holds_exactly_the_tracked_files(tmp_path, links):
    directory = clone_repository(tmp_path, links)
    run_command(sys.executable, "-m", "compileall", "-q", "analysis", "eigencut", cwd=directory)
    tracked = run_command("git", "ls-files", "eigencut", *DIRECTORIES, cwd=directory).splitlines()
    expected = {name.removeprefix("eigencut/") for name in tracked} - set(DIRECTORIES)
    with zipfile.ZipFile(build_wheel(directory)) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert shipped == {f"eigencut/{name}" for name in expected}


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_command_works_beside_an_unrelated_analysis_module(route, source, scripts, tmp_path):
    package = build_wheel(source) if route == "wheel" else f"git+{source.as_uri()}"
    run_command(scripts / "pip", "install", "--constraint", source / "requirements.txt", package)
    (tmp_path / "analysis.py").write_text("raise SystemExit('The wrong analysis was imported.')")
    with run_server([scripts / "eigencut", "serve"], tmp_path) as fetch:
        assert_serves_everything(fetch, source)
    code = "import sys, eigencut as ec; ec.partition(ec.load('karate'), 'sign'); print('dash' in sys.modules)"
    assert run_command(scripts / "python", "-c", code, cwd=tmp_path) == "False\n"


def test_the_installed_wheel_serves_networkx_and_scikit_learn(source, scripts, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # a checkout there would shadow the installed package
    run_command(scripts / "pip", "install", "--constraint", source / "requirements.txt", build_wheel(source))
    assert run_command(scripts / "python", "-c", INTEROP_SCRIPT, cwd=tmp_path) == "True True\n"
    run_command(scripts / "pip", "install", "--constraint", source / "requirements-dev.txt", "pytest")
    assert_networkx_tests_pass(scripts / "python", tmp_path)


def test_a_clone_without_links_serves_with_app_py(scripts, tmp_path):
    directory = clone_repository(tmp_path, links="false")
    assert (directory / "eigencut" / "analysis").is_file()
    run_command(scripts / "pip", "install", "-r", directory / "requirements.txt")
    with run_server([scripts / "python", "app.py"], directory) as fetch:
        assert_serves_everything(fetch, directory)
