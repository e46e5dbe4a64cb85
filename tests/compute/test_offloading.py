"""Offloading sends only long work to a cluster, and falls back to local threads when it fails."""

import os
import socket

import pytest

from eigencut.analysis.compute import parallel
from eigencut.analysis.compute.parallel import enable_offloading, map_blocks
from tests.compute.test_dask import get_pid_slowly, start_cluster

LOCAL_PID = os.getpid()


def get_block_and_pid(_, block):
    return block, get_pid_slowly()


@pytest.fixture
def low_thresholds(monkeypatch):
    monkeypatch.setattr(parallel, "_TRIAL_SECONDS", 0.02)
    monkeypatch.setattr(parallel, "_MIN_OFFLOAD_SECONDS", 0.1)


def test_long_work_is_offloaded_and_falls_back_when_the_cluster_closes(low_thresholds, monkeypatch):
    monkeypatch.setattr(parallel, "_OFFLOAD_TIMEOUT_SECONDS", 20)
    with start_cluster(1) as cluster, enable_offloading(cluster.scheduler_address):
        assert {pid for _, pid in map_blocks(get_block_and_pid, None, range(2), "", None)} == {LOCAL_PID}
        results = map_blocks(get_block_and_pid, None, range(30), "")  # scheduler=False forbids offloading
        assert {pid for _, pid in results} == {LOCAL_PID}
        monkeypatch.setattr(parallel, "_MIN_OFFLOAD_SECONDS", 0)
        results, seen = map_blocks(get_block_and_pid, None, range(40), "", None), []
        while not seen or seen[-1][1] == LOCAL_PID:
            seen.append(next(results))
    seen += results
    assert [block for block, _ in seen] == list(range(40))
    assert seen[0][1] == seen[-1][1] == LOCAL_PID


def test_work_runs_locally_when_the_scheduler_is_unreachable(low_thresholds, monkeypatch, caplog):
    monkeypatch.setattr(parallel, "_OFFLOAD_TIMEOUT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with enable_offloading(f"tcp://127.0.0.1:{closed.getsockname()[1]}"):
            results = list(map_blocks(get_block_and_pid, None, range(40), "", None))
    assert results == [(block, LOCAL_PID) for block in range(40)]
    assert "Working locally" in caplog.text
