"""`python -m benchmarks.layout_quality [FOLDER]`: how well the layouts keep neighbors and groups together.

FOLDER holds pairs of NAME.edges.csv and NAME.nodes.csv with a column `group`; by default, bundled graphs.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

import eigencut as ec
from benchmarks.harness import copy_uncached, time_call
from eigencut.analysis.graph import Floats, Graph, Ints


def compute_recall(graph: Graph, positions: Floats) -> float:
    """The mean fraction of a node's d neighbors among the d nodes drawn nearest to it."""
    tree, adjacency = KDTree(positions), graph.undirected
    fractions = [
        np.isin(neighbors, tree.query(positions[node], len(neighbors) + 1)[1]).mean()
        for node, neighbors in enumerate(np.split(adjacency.indices, adjacency.indptr[1:-1]))
        if len(neighbors)
    ]
    return float(np.mean(fractions))


def compute_purity(groups: Ints, positions: Floats) -> float:
    """The mean fraction of a node's ten nearest nodes that are in its true group."""
    return float((groups[KDTree(positions).query(positions, 11)[1][:, 1:]] == groups[:, None]).mean())


def load_labelled_graphs(directory: str | None) -> dict[str, tuple[Graph, str]]:
    if directory is None:
        return {name: (graph := ec.load(name), graph.categories[0]) for name in ("football", "polblogs")}
    return {
        path.name.split(".")[0]: (ec.load(path, str(path).replace(".edges.", ".nodes.")), "group")
        for path in sorted(Path(directory).glob("*.edges.csv"))
    }


def main() -> None:
    for name, (graph, column) in load_labelled_graphs(next(iter(sys.argv[1:]), None)).items():
        for method in ("spring", "clustered"):
            seconds, result = time_call(partial(ec.layout, copy_uncached(graph), method), repeats=2)
            positions, groups = result.values.to_numpy(), pd.factorize(graph.attributes[column])[0]
            recall, purity = compute_recall(graph, positions), compute_purity(groups, positions)
            print(f"{name:<10} {method:<10} recall {recall:.2f}  purity {purity:.2f}  {seconds:.2f} s")


if __name__ == "__main__":
    main()
