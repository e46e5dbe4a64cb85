"""How jobs share the workers, and every way in which a job can be stopped."""

import os
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import psutil
import pytest

import eigencut as ec
from eigencut.components.specs.service import Pending, Ready
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.jobs.pool import WAITING
from tests.hosting import work
from tests.hosting.tools import (
    KARATE,
    has_exited,
    make_request,
    read_pids,
    run_job,
    run_program,
    run_service,
    wait_for_answer,
    wait_until,
)

GRID = GraphSpec("grid", (("rows", "20"), ("columns", "20")))


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    settings = {"workers": 2, "job_megabytes": 300, "memory_megabytes": 4000, "patience_seconds": 120}
    with run_service(tmp_path_factory.mktemp("data"), **settings) as service:
        yield service


def make_gated(service, client_id, directory, **parameters):
    return make_request(service, work.wait_for_gate, client_id, directory=directory, **parameters)


def start_gated(service, directory, client_id, tag, **parameters):
    """Start a job and wait until it `is_long`. Return its request and its worker's process."""
    directory.mkdir()
    request = make_gated(service, client_id, directory, tag=tag, **parameters)
    process = psutil.Process(wait_until(lambda: request() and read_pids(directory))[0])
    job = service.jobs._jobs[request().ticket]
    wait_until(lambda: job.is_long)
    return request, process


def is_paused(process):
    return process.status() == psutil.STATUS_STOPPED


def test_a_worker_gives_the_same_result_on_the_one_cached_graph(service):
    result = wait_for_answer(lambda: service.request_result(GRID, ec.spectrum, {"count": 3}, "ann")).value
    assert result.graph is service.request_graph(GRID, "ann").value
    np.testing.assert_allclose(result.values[1:], 2 - 2 * np.cos(np.pi / 20))


def test_a_short_job_runs_at_lower_priority_on_one_library_thread(service):
    result = run_job(service, work.get_environment).value
    assert result == {"nice": min(os.nice(0) + 5, 19), "threads": os.environ.get("OPENBLAS_NUM_THREADS", "1")}


def test_one_job_serves_two_clients_and_outlives_the_first_cancel(service, tmp_path):
    ann, bob = (make_gated(service, name, tmp_path, tag=1) for name in ("ann", "bob"))
    ticket = ann().ticket
    assert bob().ticket == ticket
    wait_until(lambda: service.poll_jobs([ticket], "bob") == [Pending(ticket, "At the gate", 0.25)])
    service.cancel_jobs([ticket], "ann")
    (tmp_path / "open").touch()
    assert wait_for_answer(bob) == Ready(1)
    assert service.poll_jobs([ticket], "bob") == []
    assert len(read_pids(tmp_path)) == 1


def test_a_memo_entry_reaches_another_worker(service, tmp_path):
    (tmp_path / "open").touch()
    first = run_job(service, work.memoize_gate, directory=tmp_path, tag="first")
    (pid,) = read_pids(tmp_path)
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: has_exited(pid))
    assert run_job(service, work.memoize_gate, directory=tmp_path, tag="second") == first
    assert read_pids(tmp_path) == [pid]
    assert not service.request_graph(KARATE, "ann").value.memo


def test_long_jobs_are_paused_and_resumed_while_short_ones_run(service, tmp_path):
    started = [start_gated(service, tmp_path / name, name, name) for name in ("ann", "bob", "cy")]
    for _, process in started:
        wait_until(partial(is_paused, process))
        wait_until(lambda process=process: not is_paused(process))
    wait_until(lambda: started[0][1].nice() > os.nice(0))
    assert run_job(service, work.get_pid, "dee", tag="short").value
    for name, (request, process) in zip(("ann", "bob", "cy"), started, strict=True):
        (tmp_path / name / "open").touch()
        assert wait_for_answer(request) == Ready(name)
        assert read_pids(tmp_path / name) == [process.pid]


def test_a_burst_of_cancels_kills_every_worker_and_the_pool_recovers(service, tmp_path):
    started = [start_gated(service, tmp_path / str(tag), "ann", tag) for tag in range(3)]
    service.cancel_jobs([request().ticket for request, _ in started], "ann")
    wait_until(lambda: all(has_exited(process.pid) for _, process in started))
    barrier = {"directory": tmp_path, "count": 2}
    requests = [make_request(service, work.wait_at_barrier, name, tag=name, **barrier) for name in "ab"]
    assert wait_until(lambda: [request() for request in requests] == [Ready(2), Ready(2)])


def test_a_small_host_keeps_a_process_for_short_work(tmp_path):
    with run_service(tmp_path / "data", memory_megabytes=512, queue_length=1) as service:
        old, _ = start_gated(service, tmp_path / "old", "ann", "old")
        wait_until(
            lambda: service.jobs._jobs[old().ticket].seconds > 4
        )  # so that the other job is the victim
        new, process = start_gated(service, tmp_path / "new", "ann", "new")
        assert run_job(service, work.get_pid, "bob").value != process.pid
        wait_until(lambda: has_exited(process.pid))
        assert new().stage == WAITING
        assert "too much work" in str(make_request(service, work.get_pid, "cy", tag=1)().error)
        for name in ("old", "new"):
            (tmp_path / name / "open").touch()
        assert [wait_for_answer(request).value for request in (old, new)] == ["old", "new"]
        assert [len(read_pids(tmp_path / name)) for name in ("old", "new")] == [1, 2]


def test_jobs_that_do_not_fit_together_run_one_after_the_other(tmp_path):
    with run_service(tmp_path / "data", memory_megabytes=512, job_megabytes=200) as service:
        old, _ = start_gated(service, tmp_path / "old", "ann", "old", megabytes=130)
        new = make_gated(service, "bob", tmp_path, tag="new", megabytes=130)
        wait_until(lambda: new().stage == WAITING)
        for directory in (tmp_path / "old", tmp_path):
            (directory / "open").touch()
        assert [wait_for_answer(request).value for request in (old, new)] == ["old", "new"]
        assert len(read_pids(tmp_path / "old")) == 1


def test_cancel_ends_even_a_call_that_holds_the_gil(service, tmp_path):
    ticket = make_request(service, work.block_with_gil, directory=tmp_path)().ticket
    (pid,) = wait_until(lambda: read_pids(tmp_path))
    service.cancel_jobs([ticket], "ann")
    wait_until(lambda: has_exited(pid))


def test_a_dying_worker_fails_only_its_job_which_can_be_tried_again(service, tmp_path):
    bystander = make_gated(service, "cy", tmp_path, tag="unharmed")
    bystander()
    wait_until(lambda: read_pids(tmp_path))
    ann, bob = (
        make_request(service, work.kill_worker, name, log=tmp_path / "log") for name in ("ann", "bob")
    )
    assert "stopped unexpectedly" in str(wait_for_answer(ann).error)
    (tmp_path / "open").touch()
    assert wait_for_answer(bystander) == Ready("unharmed")
    assert wait_for_answer(bob) == wait_for_answer(ann) == Ready("survived")


@pytest.mark.skipif(sys.platform != "linux", reason="Linux ends a process when memory runs out")
def test_a_job_restarts_twice_after_sigkill(service, tmp_path):
    assert run_job(service, work.get_oom_score) == Ready(1000)
    kill = partial(run_job, service, work.kill_worker, signal_number=signal.SIGKILL)
    assert kill(log=tmp_path / "twice", times=2) == Ready("survived")
    assert "stopped unexpectedly" in str(kill(log=tmp_path / "thrice", times=3).error)


def test_the_memory_limit_rejects_or_stops_a_job(service):
    assert "limit here is 300 MB" in str(run_job(service, work.request_memory, megabytes=400).error)
    assert "more memory" in str(run_job(service, work.allocate_memory, megabytes=400).error)


def test_an_unpicklable_result_gives_a_generic_error(service):
    assert "went wrong" in str(run_job(service, work.make_unpicklable).error)


def test_a_timeout_error_reaches_the_waiters_and_then_expires(tmp_path):
    with run_service(tmp_path, workers=1, job_seconds=2) as service:
        request = make_gated(service, "ann", tmp_path)
        ticket = request().ticket
        wait_until(lambda: not service.poll_jobs([ticket], "ann"))
        assert "longer than" in str(request().error)
        assert "longer than" in str(request().error)
        wait_until(lambda: isinstance(request(), Pending))


def test_abandoned_work_stops(tmp_path):
    with run_service(tmp_path, workers=1, patience_seconds=0.5) as service:
        request = make_gated(service, "ann", tmp_path)
        pid = wait_until(lambda: request() and read_pids(tmp_path))[0]
        wait_until(lambda: has_exited(pid))


def test_the_warm_up_runs_without_a_failure(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("eigencut.server.service._WARM_UP_DELAY_SECONDS", 0)
    with run_service(tmp_path, workers=1, warm_up=True) as service:
        assert service.warmed_up.wait(1200)
        assert service.jobs.cache.used_bytes
    assert not caplog.records


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker ends when the call returns")
def test_a_script_runs_once_and_its_busy_worker_ends_with_it(tmp_path):
    script = tmp_path / "without_a_main_guard.py"
    script.write_text(f"""
import time
from tests.hosting import tools, work
work.log_pid({str(tmp_path / "starts")!r})
with tools.run_service({str(tmp_path)!r}, patience_seconds=600) as service:
    tools.make_request(service, work.block_with_gil, directory={str(tmp_path)!r})()
    time.sleep(600)
""")
    with run_program(script, PYTHONPATH=".") as server:
        (pid,) = wait_until(lambda: read_pids(tmp_path))
        children = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        wait_until(lambda: all(has_exited(child.pid) for child in children))
    assert pid in [child.pid for child in children]
    assert (tmp_path / "starts").read_text().split() == [str(server.pid)]


def test_a_graph_arrives_with_what_the_web_process_would_need_numba_for(tmp_path):
    with run_service(tmp_path) as service:
        graph = wait_for_answer(lambda: service.request_graph(GRID, "ann")).value
    assert {"components", "digest"} <= vars(graph).keys()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks its workers.")
def test_a_forked_worker_starts_with_the_cached_kernels():
    ec.centrality("karate", "core")  # the tests compile, which fills the cache
    program = """
import os, eigencut.server.jobs.preload
from eigencut.analysis.compute.jit import _kernels
count_loaded = lambda: sum(bool(item.dispatcher.signatures) for item in _kernels)
before = count_loaded()
if os.fork():
    os.wait()
else:
    print(before, count_loaded() > 0)
"""
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "0 True\n"
    )
