"""The policy alone, on jobs that have never run."""

import eigencut as ec
from eigencut.server.jobs.job import CacheKey, Job, Work
from eigencut.server.jobs.scheduling import Usage, can_run, choose_victim, should_demote, sort_by_priority


def make_job(seconds, *client_ids, call=print):
    return Job(CacheKey("graph"), "", Work(call), dict.fromkeys(client_ids, 0), seconds)


def select_running(jobs, workers, started=(), usage=None):
    selected = []
    for job in sort_by_priority(jobs, started, usage or Usage()):
        selected += [job] * can_run(job, selected, workers)
    return selected


def test_short_work_runs_whatever_long_work_there_is():
    long_jobs, short = [make_job(5, name) for name in "abcde"], make_job(0, "f")
    assert select_running([*long_jobs, short], 2) == [short, *long_jobs[:2]]
    assert select_running(long_jobs, 2) == long_jobs[:2]


def test_many_jobs_give_a_client_no_more_time():
    jobs = [*(make_job(1, "greedy") for _ in range(9)), make_job(1, "modest")]
    usage = Usage()
    for _ in range(3000):
        selected = select_running(jobs, 1, usage=usage)
        selected[0].seconds += 0.1
        usage.record_time(selected, 0.1)
    assert jobs[-1].seconds / (sum(job.seconds for job in jobs[:-1]) - 8) > 0.9


def test_a_stream_of_short_jobs_lowers_priority_until_usage_decays():
    usage = Usage()
    for _ in range(10):
        usage.record_time([make_job(0.4, "eager")], 0.4)
    eager, other = make_job(0, "eager"), make_job(0.8, "other")
    assert sort_by_priority([eager, other], [other], usage) == [other, eager]
    usage.record_time([], 30)
    usage.record_time([other], 0.8)
    assert sort_by_priority([eager, other], [other], usage) == [eager, other]


def test_new_jobs_sort_by_client_usage_after_started_short_jobs():
    old, heavy, light, started = make_job(9, "a"), make_job(0, "a"), make_job(0, "b"), make_job(0.3, "c")
    usage = Usage()
    usage.record_time([old], 9)
    order = sort_by_priority([old, heavy, light, started], [old, started], usage)
    assert order == [started, light, heavy, old]


def test_a_kind_of_job_that_was_slow_gets_a_penalty():
    usage, slow, quick = Usage(), make_job(0, "a", call=sorted), make_job(0, "b", call=len)
    usage.record_time([quick], 0.5)
    assert sort_by_priority([slow, quick], [], usage) == [slow, quick]
    usage.record_end(make_job(0.4, "c", call=sorted))
    assert sort_by_priority([slow, quick], [], usage) == [quick, slow]


def test_a_quick_kind_goes_first_although_load_stretched_its_run_time():
    usage, finished = Usage(), make_job(0.4, "c", call=len)
    finished.cpu_seconds = 0.005
    usage.record_end(finished)
    quick, unknown = make_job(0, "a", call=len), make_job(0, "b", call=sorted)
    usage.record_time([quick], 3)
    assert sort_by_priority([unknown, quick], [], usage) == [quick, unknown]
    usage.record_time([quick], 3)
    assert sort_by_priority([quick, unknown], [], usage) == [unknown, quick]


def test_graphs_of_similar_size_share_a_kind_of_job():
    graphs = [ec.generate("grid", rows=rows, columns=10) for rows in (10, 11, 50)]
    first, similar, larger = (
        Job(CacheKey(index), "", Work(len, graph)).kind for index, graph in enumerate(graphs)
    )
    assert first == similar != larger


def test_the_victim_is_the_shortest_job_of_the_client_with_most_workers():
    jobs = [make_job(1, "a"), make_job(50, "b"), make_job(20, "b")]
    assert choose_victim(jobs) is jobs[2]


def test_a_single_client_keeps_full_priority():
    jobs = [make_job(9, "a"), make_job(0, "a")]
    assert not should_demote(jobs[0], jobs)
    assert should_demote(jobs[0], [*jobs, make_job(0, "b")])


def test_moderate_jobs_finish_one_after_another_and_before_heavy_ones():
    jobs = [make_job(3, "a"), make_job(0.6, "b"), make_job(1.5, "c")]
    assert sort_by_priority(jobs, jobs, Usage()) == jobs[::-1]
