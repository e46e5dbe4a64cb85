import threading

import pytest

from eigencut.analysis.compute import parallel
from eigencut.analysis.compute.parallel import map_blocks
from eigencut.analysis.compute.progress import report_progress_to


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "count_cores", lambda: 2)


def record_and_invert(started, block):
    started.append(block)
    return 1 / block


def test_results_come_in_order_with_progress():
    fractions = []
    with report_progress_to(lambda _, fraction: fractions.append(fraction)):
        assert list(map_blocks(pow, 2, range(50), "Doubling")) == [2**power for power in range(50)]
    assert fractions == [done / 50 for done in range(51)]


def test_one_block_runs_in_the_callers_thread():
    (thread,) = map_blocks(lambda *_: threading.current_thread(), None, [0], "")
    assert thread is threading.current_thread()


def test_closing_the_iterator_cancels_pending_blocks():
    started, threads = [], set(threading.enumerate())
    results = map_blocks(record_and_invert, started, range(1, 1000), "")
    next(results)
    results.close()
    assert len(started) <= 8
    assert set(threading.enumerate()) <= threads


def test_a_failing_block_cancels_pending_blocks():
    started = []
    with pytest.raises(ZeroDivisionError):
        list(map_blocks(record_and_invert, started, range(1000), ""))
    assert len(started) <= 8
