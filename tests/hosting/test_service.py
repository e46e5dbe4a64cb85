"""The keyed call: where graphs come from, and what is cached."""

import gc
import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import eigencut as ec
from eigencut.components.specs.service import Failed, Ready
from eigencut.components.specs.view_spec import GraphSpec
from tests.hosting import work
from tests.hosting.client import TRIANGLE
from tests.hosting.tools import KARATE, read_pids, run_service, wait_for_answer, wait_until


@pytest.fixture
def service(tmp_path):
    with run_service(tmp_path / "data", cache_megabytes=1) as service:
        yield BlockingService(service)


class BlockingService:
    """A service whose answers are never pending."""

    def __init__(self, service):
        self.cache = service.jobs.cache
        self.request_result = lambda *arguments: wait_for_answer(lambda: service.request_result(*arguments))
        self.request_graph = lambda *arguments: wait_for_answer(lambda: service.request_graph(*arguments))


def test_even_tiny_work_stays_out_of_the_web_process(service):
    assert service.request_result(KARATE, work.get_pid, {}, "ann").value != os.getpid()


def test_the_key_is_the_graph_the_function_and_the_parameters(service):
    def get_result(spec=KARATE, **parameters):
        return service.request_result(spec, work.make_zeros, parameters, "ann").value

    assert get_result(kilobytes=1, tag=2) is get_result(tag=2, kilobytes=1)
    assert get_result(kilobytes=1, tag=2) is not get_result(kilobytes=1, tag=3)
    assert len(get_result(GraphSpec("dolphins"), kilobytes=1, tag=2)[0]) == 62


def test_generators_take_their_options_and_edits_leave_the_original(service):
    grid = GraphSpec("grid", (("rows", "3"), ("columns", "4")))
    edited = GraphSpec(grid.source, grid.options, '[["remove_nodes", "0"]]')
    assert [len(service.request_graph(spec, "ann").value) for spec in (edited, grid)] == [11, 12]


def test_a_link_cannot_name_a_file(service, tmp_path):
    private = tmp_path / "private.csv"
    private.write_bytes(TRIANGLE)
    for spec in (
        GraphSpec(str(private)),
        GraphSpec("../../private.csv"),
        GraphSpec("karate", (("nodes", str(private)),)),
    ):
        assert isinstance(service.request_graph(spec, "ann"), Failed)


def test_identical_requests_at_the_same_moment_are_computed_once(service, tmp_path):
    def get_result(client_id):
        return service.request_result(
            KARATE, work.wait_for_gate, {"directory": tmp_path, "tag": 7}, client_id
        )

    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(get_result, "abcdefgh")
        wait_until(lambda: read_pids(tmp_path))
        (tmp_path / "open").touch()
        assert list(answers) == [Ready(7)] * 8
    assert len(read_pids(tmp_path)) == 1


def test_an_error_is_cached_with_its_remedies(service, tmp_path):
    answers = [
        service.request_result(KARATE, work.raise_user_error, {"log": tmp_path / "runs"}, name)
        for name in "ab"
    ]
    assert [answer.error.remedies for answer in answers] == [{"Ignore weights": {"weights": "ignore"}}] * 2
    assert len(read_pids(tmp_path)) == 1


def test_a_bug_gives_a_generic_error_and_a_log_line_without_contents(service, caplog):
    answer = service.request_result(KARATE, work.raise_key_error, {"word": "Confidential"}, "ann")
    assert "went wrong" in str(answer.error)
    assert "KeyError" in caplog.text
    assert "raise_key_error" in caplog.text
    assert "Confidential" not in caplog.text + str(answer.error)


def test_the_cache_is_bounded_and_keeps_what_is_in_use(service):
    def get_result(tag):
        return service.request_result(KARATE, work.make_zeros, {"kilobytes": 100, "tag": tag}, "ann").value[1]

    reused, others = get_result("reused"), []
    for tag in range(40):
        others.append(weakref.ref(get_result(tag)))
        assert get_result("reused") is reused
    gc.collect()
    assert 5 <= sum(reference() is not None for reference in others) <= 10


def test_memo_entries_count_toward_the_bound(service):
    for tag in range(40):
        service.request_result(KARATE, work.memoize_zeros, {"tag": tag}, "ann")
    assert 5 <= len(service.cache.get_memo(KARATE)) <= 10


def test_evicting_a_graph_evicts_its_results_and_memo(service):
    graph = weakref.ref(service.request_result(KARATE, ec.spectrum, {}, "ann").value.graph)
    assert service.cache.get_memo(KARATE)
    for tag in range(20):
        service.request_result(GraphSpec("six"), work.make_zeros, {"kilobytes": 100, "tag": tag}, "ann")
    gc.collect()
    assert graph() is None
    assert not service.cache.get_memo(KARATE)


def test_a_result_larger_than_the_cache_is_refused(service):
    error = service.request_result(KARATE, work.make_zeros, {"kilobytes": 2000}, "ann").error
    assert "too large" in str(error)
