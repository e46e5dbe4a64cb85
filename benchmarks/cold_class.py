"""A class arrives together at a server that has never compiled a kernel: `benchmarks.classroom cold`."""

import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from benchmarks.serving import PageClient, start_app

STUDENT_COUNT = 60
TARGET_SECONDS = 5
GRAPHS = ("karate", "football")


def open_clusters_view(port: int, graph: str, start: float) -> tuple[float, float]:
    """The seconds from `start` to the finding and the network, and to all the plots."""
    client, link = PageClient(port), {"graph": graph, "view": "clusters"}
    client.wait_for_screen(link)
    first_seconds = time.perf_counter() - start
    if client.tickets:
        client.wait_for_screen(link, all_plots=True)
    return first_seconds, time.perf_counter() - start


def run_cold_class() -> None:
    """Each graph gets a new server, whose first requests are the students'."""
    for graph in GRAPHS:
        with (
            TemporaryDirectory() as directory,
            start_app({"NUMBA_CACHE_DIR": directory, "EIGENCUT_INTERPRET": ""}) as (port, _),
            ThreadPoolExecutor(STUDENT_COUNT) as pool,
        ):
            start = time.perf_counter()
            jobs = [pool.submit(open_clusters_view, port, graph, start) for _ in range(STUDENT_COUNT)]
            first, complete = map(max, zip(*(job.result() for job in jobs), strict=True))
        print(
            f"{graph}: the last of {STUDENT_COUNT} students had the clusters after {first:.1f} s "
            f"(target {TARGET_SECONDS}), and every plot after {complete:.1f} s"
        )
