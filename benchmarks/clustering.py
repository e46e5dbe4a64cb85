"""`python -m benchmarks.clustering [DIRECTORY]`: clustering accuracy on graphs with known groups."""

import argparse
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import SpectralClustering, spectral_clustering
from sklearn.preprocessing import scale

import eigencut as ec
from benchmarks import known_groups

BUNDLED_GRAPHS = ("karate", "dolphins", "football", "polbooks", "polblogs")


def load_graphs(directory: Path | None) -> Iterator[tuple[str, ec.Graph]]:
    if directory is None:
        yield from ((name, ec.load(name)) for name in BUNDLED_GRAPHS)
        return
    for path in sorted(directory.glob("*.edges.csv")):
        name = path.name.removesuffix(".edges.csv")
        yield name, ec.load(path, nodes=directory / f"{name}.nodes.csv")


def get_true_labels(graph: ec.Graph) -> np.ndarray:
    return pd.factorize(graph.attributes["group" if "group" in graph.attributes else graph.categories[0]])[0]


def compute_ari(labels, truth) -> float:
    """Nodes labeled -1 count as one more cluster, so that every method is scored on the same nodes."""
    return ec.agreement(np.asarray(labels) + 1, truth).ari


def score_without_k(graph: ec.Graph) -> dict[str, float]:
    truth, result = get_true_labels(graph), ec.cluster(graph)
    peer = igraph.Graph(len(graph), np.column_stack(graph.edges[:2]).tolist())
    peer_runs = [peer.community_leiden("modularity") for _ in range(5)]
    runs = [ec.cluster(graph, recipe="leiden", seed=seed) for seed in range(5)]
    return {
        "groups": truth.max() + 1,
        "k": result.k,
        "default": compute_ari(result.labels, truth),
        "best level": max(compute_ari(level.labels, truth) for level in ec.cluster_levels(graph)),
        "igraph's Leiden": np.mean([compute_ari(run.membership, truth) for run in peer_runs]),
        "its modularity": np.mean([run.modularity for run in peer_runs]),
        "leiden's": np.mean([run.modularity for run in runs]),
    }


def score_with_k(graph: ec.Graph) -> dict[str, float]:
    truth = get_true_labels(graph)
    k = int(truth.max()) + 1
    recipes = ("regularized", "classic", "normalized", "bisection", "motif")
    results = {recipe: ec.cluster(graph, k, recipe).labels for recipe in recipes}
    adjacency = graph.adjacency
    adjacency.indices, adjacency.indptr = sparse.safely_cast_index_arrays(adjacency, np.int32)
    results["scikit-learn"] = spectral_clustering(
        adjacency, n_clusters=k, assign_labels="cluster_qr", random_state=0
    )
    return {title: compute_ari(labels, truth) for title, labels in results.items()}


def score_points(points: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    graph, k = ec.load(points, shape="points"), int(truth.max()) + 1
    peer = SpectralClustering(k, affinity="nearest_neighbors", random_state=0)
    return {
        "with k": compute_ari(ec.cluster(graph, k).labels, truth),
        "without": compute_ari(ec.cluster(graph).labels, truth),
        "scikit-learn, with k": compute_ari(peer.fit_predict(scale(points)), truth),
    }


def assess_graph(graph: ec.Graph) -> dict[str, float]:
    """Boolean outcomes. Leiden, and an explicit k, return clusters even for a random graph."""
    return {
        "k = 1": ec.cluster(graph).k == 1,
        "default significant": ec.assess(graph).significant,
        "Leiden significant": ec.assess(graph, recipe="leiden").significant,
        "k = 2 significant": ec.assess(graph, k=2).significant,
    }


def print_table[T](title: str, score: Callable[[T], dict], cases: Iterable[tuple[str, T]]) -> None:
    table = pd.DataFrame({name: score(case) for name, case in cases}).T.astype(float)
    table.loc["mean"] = table.mean()
    print(f"\n{title}\n{table.round(3).to_string(float_format='{:z.4g}'.format)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.clustering", description=__doc__)
    help_text = "holds NAME.edges.csv and NAME.nodes.csv with a column `group` (default: bundled graphs)"
    parser.add_argument("directory", nargs="?", type=Path, help=help_text)
    parser.add_argument("--seed", type=int, default=1, help="of the generated graphs and points")
    options = parser.parse_args()
    graphs = dict(load_graphs(options.directory))
    if not graphs:
        parser.error("the directory holds no NAME.edges.csv")
    warnings.filterwarnings("ignore", module="sklearn")
    print_table("ARI without k", score_without_k, graphs.items())
    print_table("ARI with k", score_with_k, graphs.items())
    print_table("Generated groups", score_without_k, known_groups.iter_grouped_graphs(options.seed))
    print_table("Points", lambda table: score_points(*table), known_groups.iter_point_tables(options.seed))
    print_table("Random graphs", assess_graph, known_groups.iter_random_graphs(options.seed))
    print_table("Real graphs", assess_graph, load_graphs(None))


if __name__ == "__main__":
    main()
