"""Helpers that run services, programs and jobs in the hosting tests."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import psutil

from eigencut.components.specs.service import Pending
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.service import GraphService
from eigencut.server.settings import Settings

ROOT = Path(__file__).parents[2]
KARATE = GraphSpec("karate")


def wait_until(condition):
    """Return the first truthy value of `condition()`. The timeout only stops a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Timed out after 120 s waiting for {condition}."
        time.sleep(0.02)
    return value


def wait_for_answer(request):
    return wait_until(lambda: not isinstance(answer := request(), Pending) and answer)


def make_request(service, function, client_id="ann", **parameters):
    wait_for_answer(lambda: service.request_graph(KARATE, client_id))
    return partial(service.request_result, KARATE, function, parameters, client_id)


def run_job(service, function, client_id="ann", **parameters):
    return wait_for_answer(make_request(service, function, client_id, **parameters))


def load_graph(service, id, **options):
    return wait_for_answer(lambda: service.request_graph(GraphSpec(id, tuple(options.items())), "ann"))


def read_pids(directory):
    """The process ids logged in `directory`/runs."""
    log = Path(directory, "runs")
    return [int(word) for word in log.read_text().split()] if log.exists() else []


def has_exited(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def run_service(directory, **settings):
    with closing(GraphService(Settings(data_dir=directory, **{"warm_up": False} | settings))) as service:
        service.record_request()
        yield service


@contextmanager
def run_program(*arguments, **variables):
    """Run Python with `arguments` in the checkout, and terminate it on exit."""
    environment = os.environ | {"EIGENCUT_WARM_UP": "0", "EIGENCUT_WORKERS": "1"} | variables
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def read_url(process):
    """The URL that `eigencut serve` prints."""
    return re.search(r"http://\S+(?=/ )", process.stdout.readline())[0]
