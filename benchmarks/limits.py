"""From upload through every view in a browser, at the default caps: `python -m benchmarks.limits [EDGES]`.

The graph has a fifth as many nodes as edges, in 40 planted groups. With `dense` for EDGES it is a weighted
3,000 × 3,000 matrix of four groups. A step ends with its finding on screen.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.graphs import generate_planted
from benchmarks.memory import track_peak_megabytes
from benchmarks.serving import HOST, start_app
from tests.browser.driver import Dashboard, open_browser

FIRST_PICTURE = "() => document.querySelector('[data-plot=network-0]')?.plot.pixels?.x.length > 100"
WAIT_FOR_FINDING = """async view => {
    const {page} = await import(new URL('core/state.js', document.querySelector('script[type=module]').src));
    while (document.body.dataset.status === 'loading' || page.reply.status === 'pending'
        || Object.entries(view).some(([name, value]) => page.reply.link[name] !== value)) {
        await new Promise(done => setTimeout(done, 30));
    }
    await new Promise(requestAnimationFrame);
}"""
UPDATE_LINK = """async changes => {
    const main = document.querySelector('script[type=module]').src;
    const {updateLink} = await import(new URL('core/link.js', main));
    updateLink(changes);
}"""
LAYOUT_DONE = "() => ['ready', 'refused'].includes(document.body.dataset.status)"
LARGEST_REPLY = "Math.max(...performance.getEntriesByType('resource').map(each => each.decodedBodySize))"
VIEWS = {
    "cut": {"view": "partition"},
    "clusters": {"view": "clusters"},
    "betweenness": {"view": "centrality", "measure": "betweenness"},
    "spectrum": {"view": "spectrum"},
    "closeness": {"view": "centrality", "measure": "closeness"},
    "statistics": {"view": "graph"},
}


def open_view(app: Dashboard, changes: dict[str, str]) -> None:
    app.page.evaluate(UPDATE_LINK, changes)
    app.page.evaluate(WAIT_FOR_FINDING, changes)


def write_planted(path: Path, edges: int) -> None:
    source, target = generate_planted(edges // 5, edges).edges[:2]
    pd.DataFrame({"source": source, "target": target}).to_csv(path, index=False)


def write_dense(path: Path, size: int = 3000) -> None:
    groups = np.arange(size) % 4
    upper = np.triu(np.random.default_rng(0).uniform(0.01, 1, (size, size)) + (groups == groups[:, None]), 1)
    np.savetxt(path, upper + upper.T, "%.4f", ",")


def run_steps(path: Path) -> None:
    with start_app() as (port, server), open_browser() as browser:
        app = Dashboard(browser, f"http://{HOST}:{port}").open_link("?view=clusters").open_link()
        app.page.evaluate("performance.setResourceTimingBufferSize(100000)")
        app.click_button("Upload")
        with track_peak_megabytes(server) as peak:
            began = time.perf_counter()

            def time_step(name: str, wait: Callable[[], object]) -> None:
                start = time.perf_counter()
                wait()
                times = f"{time.perf_counter() - start:6.1f} s, {time.perf_counter() - began:6.1f} s so far"
                print(f"{name:<14} {times} {peak():7,.0f} MB  {app.headline}", flush=True)

            app.page.set_input_files("#files", path)
            for name, condition in (("first picture", FIRST_PICTURE), ("network", LAYOUT_DONE)):
                time_step(name, partial(app.page.wait_for_function, condition, polling=100, timeout=900_000))
            for name, changes in VIEWS.items():
                time_step(name, partial(open_view, app, changes))
        print(f"The largest reply held {app.page.evaluate(LARGEST_REPLY) / 2**20:.0f} MB.")
        assert not app.errors, app.errors


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        file, size = Path(directory, "graph.csv"), sys.argv[1] if sys.argv[1:] else "1000000"
        write_dense(file) if size == "dense" else write_planted(file, int(size))
        run_steps(file)
