"""Load test of a class on one server: `python -m benchmarks.classroom [SCENARIO] [SECONDS] [--scale N]`.

It uses only loopback, and runs for at most `MAX_SECONDS`. Heavy clients keep long jobs running throughout.
"""

import argparse
import json
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks.cold_class import run_cold_class
from benchmarks.graphs import draw_planted_edges
from benchmarks.live_class import run_live_class
from benchmarks.serving import Link, PageClient, measure_cpu_seconds, measure_megabytes, start_app

MAX_SECONDS = 600
SCALED_TARGET_MS = 1000
BUNDLED = {"karate": 34, "football": 115}
MEASURES = ["closeness", "betweenness", "eigenvector", "degree", "harmonic", "pagerank", "katz"]
RULES = ["sign", "median", "ratio", "gap", "conductance", "st", "mincut"]
RECIPES = ["regularized", "classic", "normalized"]


class Scenario(NamedTuple):
    student_count: int
    pause_seconds: float  # between a student's clicks
    uploads: bool  # each student uploads a graph and waits for all plots; otherwise only for the main plot
    heavy_count: int
    target_ms: int  # at the 95th percentile
    settings: dict[str, str]


SCENARIOS = {
    "lecture": Scenario(100, 1, False, 1, 250, {}),
    "lab": Scenario(60, 10, True, 5, 1000, {}),
    "small": Scenario(20, 10, True, 1, 2000, {"EIGENCUT_MEMORY_MEGABYTES": "512"}),
}


def make_edge_list(nodes: int, edges: int, groups: int, seed: int) -> bytes:
    source, target = draw_planted_edges(nodes, edges, groups, 0.9, seed)
    return "\n".join(f"{a} {b}" for a, b in zip(source.tolist(), target.tolist(), strict=True)).encode()


def sample_link(rng: random.Random, size: int, uncached: bool) -> Link:
    measure = rng.choice(MEASURES)
    clusters = {
        "recipe": rng.choice(RECIPES),
        "k": rng.randrange(2, 13),
        "dimensions": rng.randrange(1, 15),
    }
    links: list[Link] = [
        {"view": "graph", "layout": rng.choice(["spring", "spectral", "circular"])},
        {"view": "centrality", "measure": measure, "scale": rng.choice(["standard", "raw"])},
        {"view": "centrality", "measure": measure, "select": rng.randrange(size)},
        {"view": "centrality", "mode": "compare", "left": measure},
        {"view": "partition", "rule": rng.choice(RULES)},
        {"view": "partition", "place": rng.randrange(1, size)},
        {
            "view": "spectrum",
            "vector": rng.randrange(1, 17),
            "matrix": rng.choice(["laplacian", "adjacency"]),
        },
        {"view": "clusters", **clusters},
    ]
    if uncached:
        links += [
            {"view": "clusters", **clusters, "seed": rng.randrange(10**6)},
            {"view": "centrality", "measure": "pagerank", "damping": round(rng.uniform(0.5, 0.95), 6)},
        ]
    return rng.choice(links)


def simulate_student(port: int, scenario: Scenario, start: float, seconds: int, seed: int) -> list[float]:
    """Latencies in milliseconds from each click's scheduled time, so that they include any backlog."""
    client, rng, latencies = PageClient(port), random.Random(seed), []
    graphs, pause = {} if scenario.uploads else BUNDLED, scenario.pause_seconds
    for due in np.arange(start + pause * rng.random(), start + seconds, pause):
        if time.perf_counter() > start + seconds + 30:
            raise TimeoutError("The server is more than 30 s behind schedule.")
        time.sleep(max(0, due - time.perf_counter()))
        if not graphs:
            nodes = rng.randrange(60, 400)
            graphs = {
                client.upload_graph(f"{seed}.txt", make_edge_list(nodes, 5 * nodes, 4, seed)): nodes // 2
            }
        graph, size = rng.choice(list(graphs.items()))
        client.wait_for_screen({"graph": graph} | sample_link(rng, size, scenario.uploads), scenario.uploads)
        latencies.append(1000 * (time.perf_counter() - due))
    return latencies


def make_heavy_links(client: PageClient, scenario: Scenario) -> list[Link]:
    scale = 10 if scenario.settings else 1  # within a small host's limits
    exact = {"view": "centrality", "measure": "betweenness", "exact": "true"}
    workloads: list[tuple[int, int, Link]] = [
        (150_000 // scale, 600_000 // scale, exact),
        (500, 3000, {"view": "partition", "optimum": "true", "time_limit": 120}),
        *[(3000, 15_000, {"view": "clusters", "k": 500})] * 3,
    ]
    return [
        {"graph": client.upload_graph("large.txt", make_edge_list(nodes, edges, 1, seed))} | link
        for seed, (nodes, edges, link) in enumerate(workloads[: scenario.heavy_count])
    ]


def simulate_heavy_client(port: int, link: Link, stop: threading.Event) -> int:
    """Request `link` on a newly edited graph until `stop` is set. Return the number of completed screens."""
    client, finished = PageClient(port), 0
    while not stop.is_set():
        edits = json.dumps([["add_node", f"new {finished}"]])
        while client.request_screen(link | {"edits": edits}) and client.tickets:
            while client.is_waiting():
                if stop.wait(0.25):
                    return finished
        finished += 1
    return finished


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.classroom", description=__doc__)
    parser.add_argument("scenario", nargs="?", choices=[*SCENARIOS, "live", "cold"], default="lab")
    parser.add_argument("seconds", nargs="?", type=int, help="default: 30 for live, and otherwise 120")
    parser.add_argument("--scale", type=int, choices=range(1, 6), default=1, help="multiplies the students")
    options = parser.parse_args()
    if options.scenario == "cold":
        return run_cold_class()
    if options.scenario == "live":
        sys.exit(not run_live_class(min(options.seconds or 30, MAX_SECONDS)))
    scenario, seconds = SCENARIOS[options.scenario], min(options.seconds or 120, MAX_SECONDS)
    count = options.scale * scenario.student_count
    target = scenario.target_ms if options.scale == 1 else max(scenario.target_ms, SCALED_TARGET_MS)
    with start_app(scenario.settings) as (port, server), ThreadPoolExecutor(count + 5) as pool:
        lecturer, rng = PageClient(port), random.Random(-1)
        for graph, size in list(BUNDLED.items()) * 20:  # warm the cache, as a lecturer's demonstration would
            lecturer.wait_for_screen({"graph": graph} | sample_link(rng, size, False), all_plots=True)
        links = make_heavy_links(lecturer, scenario)
        stop, start = threading.Event(), time.perf_counter() + 1
        heavy = [pool.submit(simulate_heavy_client, port, link, stop) for link in links]
        jobs = [pool.submit(simulate_student, port, scenario, start, seconds, seed) for seed in range(count)]
        memory, initial_cpu = [], (measure_cpu_seconds(server), time.process_time())
        while time.perf_counter() < start + seconds:
            memory.append(measure_megabytes(server))
            time.sleep(1)
        errors = [error for job in jobs if (error := job.exception())]
        server_cpu, own_cpu = (
            measure_cpu_seconds(server) - initial_cpu[0],
            time.process_time() - initial_cpu[1],
        )
        stop.set()
        errors += [error for job in heavy if (error := job.exception())]
        latencies = [value for job in jobs if not job.exception() for value in job.result()]
    median, p95, p99 = np.percentile(latencies or [np.nan], [50, 95, 99])
    print(f"{len(latencies):,} interactions in {seconds} s, {len(errors)} errors", *errors[:3])
    print(f"latency: median {median:.0f} ms, p95 {p95:.0f} ms (target {target}), p99 {p99:.0f} ms")
    print(f"CPU time: web process {server_cpu:.1f} s, load generator {own_cpu:.1f} s")
    print(f"heavy screens finished: {[job.result() for job in heavy if not job.exception()]}")
    print(f"memory of the server and workers: median {np.median(memory):.0f} MB, peak {max(memory):.0f} MB")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
