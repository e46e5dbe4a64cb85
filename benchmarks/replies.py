"""The web process's CPU time for a screen whose results are cached: `python -m benchmarks.replies`."""

import psutil

from benchmarks.serving import Link, PageClient, measure_cpu_seconds, start_app

TARGET_MS = 1.5  # for a repeated screen
REPEATED_COUNT, NEW_COUNT = 1000, 100
LINKS: dict[str, Link] = {
    "centrality": {"graph": "karate", "view": "centrality", "measure": "betweenness"},
    "partition": {"graph": "football", "view": "partition"},
    "spectrum": {"graph": "football", "view": "spectrum"},
    "clusters": {"graph": "football", "view": "clusters"},
    "lesson": {"lesson": "centrality", "step": 2},
}


def measure_request_ms(client: PageClient, server: psutil.Process, links: list[Link]) -> float:
    initial = measure_cpu_seconds(server)
    for link in links:
        client.request_screen(link)
    return 1000 * (measure_cpu_seconds(server) - initial) / len(links)


def print_timings() -> None:
    """HTTP is included. A new screen differs from the others by its zoom, and so must be rendered."""
    print(f"{'CPU ms in the web process':<28} {'new':>6} {'repeated':>9}  target")
    with start_app({"EIGENCUT_WARM_UP": "0"}) as (port, server):
        client = PageClient(port)
        for name, link in LINKS.items():
            client.wait_for_screen(link, all_plots=True)
            new_links = [link | {"zoom": f"0_0_{2 + index}"} for index in range(NEW_COUNT)]
            new_ms = measure_request_ms(client, server, new_links)
            repeated_ms = measure_request_ms(client, server, [link] * REPEATED_COUNT)
            verdict = "met" if repeated_ms < TARGET_MS else "MISSED"
            print(f"{name:<28} {new_ms:6.1f} {repeated_ms:9.2f}  {TARGET_MS} ms: {verdict}", flush=True)


if __name__ == "__main__":
    print_timings()
