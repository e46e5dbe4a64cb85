"""`python -m benchmarks [AREA ...] [--graphs FOLDER]`: Eigencut against its fastest peers."""

import argparse
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean

import networkx as nx

import eigencut as ec
from benchmarks import methods, replies, startup
from benchmarks.graphs import generate_roads
from benchmarks.harness import Comparison, format_ratio, run_area

PEER_AREAS = (
    "centrality",
    "measures",
    "flows",
    "comparison",
    "spectra",
    "cuts",
    "clusters",
    "points",
    "layouts",
    "loading",
    "files",
    "networkx_backend",
)
# Areas without a peer, as the arguments of `python -m benchmarks.…`
SCRIPTS = {
    "page": ["page", "snapshots", "images"],
    "classroom": [
        f"classroom {run}" for run in ("lecture 30", "lecture 30 --scale 3", "lab 60", "cold", "live")
    ],
}
AREAS = (*PEER_AREAS, "methods", "replies", "startup", *SCRIPTS)
# The geometric mean and the lowest ratio to reach, by the first of these words in a work's name.
TARGETS = {
    "backend": (1, 1),
    "rank intervals": (15, 15),
    "homophily": (2, 2),
    "minimum cut": (50, 10),
    **dict.fromkeys(("PageRank", "Katz", "eigenvector", "s–t cut", "Leiden"), (2, 1)),
    **dict.fromkeys(("core number", "clustering coefficient", "constraint"), (2, 1)),
    "edge betweenness": (10, 1),
    **dict.fromkeys(("hub score", "authority score"), (2, 2)),
    **dict.fromkeys(("removal curve", "save json", "date filter"), (1, 1)),
    "load json": (0.5, 0.5),
    "load xlsx": (0.77, 0.77),
    "load csv,": (1, 0.5),
    "road networks": (4, 3),
    "ego networks": (2, 2),
    "wide table": (1 / 3, 1 / 3),
    "roads": (3, 2),
    **dict.fromkeys(("million edges", "500,000 edges", "estimator", "wide points"), (1, 1)),
    "eigenpairs": (3, 2),
    "spring layout": (3, 2),
    "weighted": (3, 2),
    "closeness": (30, 8),
    "harmonic": (30, 8),
    "betweenness": (10, 3),
}


def generate_graphs() -> dict[str, ec.Graph]:
    return {
        "grid": ec.generate("grid", rows=60, columns=80),
        "planted": ec.generate("planted", groups=10, size=400, inside=0.04, between=0.0005),
        "roads": generate_roads(20_000),
        "hubs": ec.load(nx.powerlaw_cluster_graph(6000, 3, 0.5, seed=0)),
        "small world": ec.load(nx.connected_watts_strogatz_graph(5000, 4, 0.02, seed=0)),
    }


def load_graphs(directory: Path) -> dict[str, ec.Graph]:
    """Every file in `directory` that loads as a graph, sorted by edge count."""
    graphs = {}
    for path in sorted(directory.iterdir()):
        if path.is_file() and path.suffix != ".md" and not path.name.startswith("."):
            try:
                graphs[path.name] = ec.load(path)
            except ec.EigencutError as error:
                print(f"Skipped {path.name}: {error}", file=sys.stderr)
    return dict(sorted(graphs.items(), key=lambda item: item[1].edge_count))


def format_summary(work: str, rows: list[Comparison]) -> str:
    mean, lowest = geometric_mean(row.ratio for row in rows), min(rows, key=lambda row: row.ratio)
    is_capped = any(row.capped for row in rows)
    line = f"{work:<28} {format_ratio(mean, is_capped)} {format_ratio(lowest.ratio, lowest.capped)}"
    for word, (mean_target, lowest_target) in TARGETS.items():
        if word in work:
            met = mean >= mean_target and lowest.ratio >= lowest_target and all(row.sound for row in rows)
            return f"{line}  {mean_target:.2g}× and {lowest_target:.2g}×: {'met' if met else 'MISSED'}"
    return line


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)} (default: all)")
    parser.add_argument("--graphs", type=Path, metavar="FOLDER", help="default: generated graphs")
    options = parser.parse_args()
    if unknown := set(options.areas) - set(AREAS):
        parser.error(f"there is no area {min(unknown)}; choose from {', '.join(AREAS)}")
    if options.graphs and not options.graphs.is_dir():
        parser.error(f"{options.graphs} is not a directory")
    graphs = load_graphs(options.graphs) if options.graphs else generate_graphs()
    if not graphs:
        parser.error(f"{options.graphs} holds no graph files")
    for name, graph in graphs.items():
        print(f"{name}: {graph.summary}")

    print(f"\n{'work':<28} {'graph':<16} {'Eigencut':>10}  {'fastest peer':<31} {'ratio':>10}", flush=True)
    works: dict[str, list[Comparison]] = {}
    peaks = {}
    areas = options.areas or AREAS
    for area in (area for area in areas if area in PEER_AREAS):
        # A process of its own gives each area its own peak.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rows, peaks[area] = pool.submit(run_area, area, graphs).result()
        for row in rows:
            works.setdefault(row.work, []).append(row)
    print(f"\n{'work':<28} {'geo. mean':>10} {'lowest':>10}  targets")
    print(*(format_summary(work, rows) for work, rows in works.items()), sep="\n")
    print("\nPeak memory, with the graphs and any peer that runs in the same process:")
    print(*(f"{area:<28} {peak:7,.0f} MB" for area, peak in peaks.items()), sep="\n")
    if "methods" in areas:
        methods.print_timings(graphs)
    if "replies" in areas:
        replies.print_timings()
    if "startup" in areas:
        startup.print_timings()
    failed_commands = []
    for command in (command for area in areas for command in SCRIPTS.get(area, ())):
        print(f"\n{command}", flush=True)
        if subprocess.call([sys.executable, "-m", *f"benchmarks.{command}".split()]):
            failed_commands.append(command)
    if failed_commands:
        sys.exit(f"Failed: {', '.join(failed_commands)}")


if __name__ == "__main__":
    main()
