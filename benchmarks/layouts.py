"""The spring layout against Graphviz sfdp, in time and in stress."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csgraph

from benchmarks.harness import Comparison, copy_uncached, time_call
from eigencut.analysis.graph import Floats, Graph
from eigencut.analysis.layouts import layout

TASK_NAME = "spring layout"
TIMEOUT_SECONDS = 90
MAX_STRESS_RATIO = 1.15


def compute_stress(graph: Graph, positions: Floats) -> float:
    """1 − mean(r)²/mean(r²), where r is drawn distance over hop distance, from 100 random sources."""
    sources = np.random.default_rng(0).permutation(len(graph))[:100]
    hops = csgraph.dijkstra(graph.undirected, indices=sources, unweighted=True)
    points = positions @ np.array([1, 1j])
    reached = np.isfinite(hops) & (hops > 0)
    ratios = np.abs(points[sources, None] - points)[reached] / hops[reached]
    return float(1 - ratios.mean() ** 2 / (ratios**2).mean())


def run_sfdp(graph: Graph) -> Floats | None:
    """Graphviz's positions, without its overlap removal and edge routing. None on timeout."""
    lines = [str(node) for node in range(len(graph))]
    lines += [f"{source}--{target}" for source, target in zip(*graph.edges[:2], strict=True)]
    try:
        process = subprocess.run(
            ["sfdp", "-Tplain", "-Nshape=point", "-Goverlap=true", "-Gsplines=none"],
            input="graph{" + "\n".join(lines) + "}",
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        return None
    rows = process.stdout.splitlines()
    return np.array([row.split()[2:4] for row in rows if row.startswith("node ")], float)


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    if not shutil.which("sfdp"):
        print("Layouts are left out: install Graphviz to compare them.", file=sys.stderr)
        return
    for name, graph in graphs.items():
        seconds, result = time_call(partial(layout, copy_uncached(graph), "spring"))
        peer_seconds, positions = time_call(partial(run_sfdp, graph))
        stress = compute_stress(graph, result.values.to_numpy())
        peer_stress = np.inf if positions is None else compute_stress(graph, positions)
        sound = stress <= MAX_STRESS_RATIO * peer_stress
        check = f"stress {stress:.3f}" + ("" if positions is None else f" against {peer_stress:.3f}")
        check += "" if sound else ", too high"
        yield Comparison(TASK_NAME, name, seconds, "sfdp", peer_seconds, check, positions is None, sound)
