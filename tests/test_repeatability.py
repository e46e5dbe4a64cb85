"""Results depend on the graph and the parameters alone: not on row order, the process or earlier requests."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigencut as ec
from eigencut.analysis.centrality import MEASURES
from eigencut.analysis.clusters import RECIPES, louvain
from eigencut.analysis.cuts import RULES
from eigencut.analysis.layouts import LAYOUTS
from eigencut.analysis.spectra import MATRICES
from tests.awkward import AWKWARD


def get_k_argument(recipe):
    return {"k": 3} if "k" in [parameter.name for parameter in recipe.parameters] else {}


REQUESTS = {
    **{f"centrality {method.name}": partial(ec.centrality, measure=method.name) for method in MEASURES},
    **{f"partition {method.name}": partial(ec.partition, rule=method.name) for method in RULES},
    **{f"spectrum {method.name}": partial(ec.spectrum, count=5, matrix=method.name) for method in MATRICES},
    **{
        f"cluster {method.name}": partial(ec.cluster, recipe=method.name, **get_k_argument(method))
        for method in RECIPES
    },
    **{
        f"layout {method.name}": partial(ec.layout, layout=method.name)
        for method in LAYOUTS
        if method.name != "file"
    },
    "long spectrum": partial(ec.spectrum, count=40),
    "sampled betweenness": partial(ec.centrality, measure="betweenness", samples=8),
    "curve": partial(ec.ari_curve, column=None, k=3, dimensions=3),
    "suggested k": ec.cluster,
    "louvain": louvain,
}


def make_planted_rows(size):
    """Three clear groups with weights that leave no ties."""
    shape = nx.random_partition_graph([size, size + 3, size + 7], 12 / size, 0.1 / size, seed=1)
    shape.add_edges_from([(0, size), (1, 2 * size + 5)])
    rows = nx.to_pandas_edgelist(shape).astype(str)
    return rows.assign(weight=np.random.default_rng(0).uniform(1, 2, len(rows)))


def load_graphs():
    """The ring is large enough for the sparse solvers, and all its eigenvalues but two are repeated."""
    return [ec.load("karate"), ec.load(nx.cycle_graph(1200)), AWKWARD["disconnected"], AWKWARD["mixed"]]


def hash_result(result):
    """A hash of every bit of `result`."""
    content = hashlib.sha256()
    for value in (getattr(result, field.name) for field in fields(result)):
        is_array = isinstance(value, np.ndarray | pd.Series | pd.DataFrame)
        content.update(repr(np.asarray(value).tolist() if is_array else value).encode())
    return content.hexdigest()


def hash_results(names, clear_memo=False):
    """Any error but the one expected for motifs fails the test."""
    hashes = {}
    for graph in load_graphs():
        has_triangles = any(nx.triangles(graph.to_networkx().to_undirected()).values())
        for name in names:
            request = partial(REQUESTS[name], replace(graph) if clear_memo else graph)
            if name == "cluster motif" and not has_triangles:
                with pytest.raises(ec.EigencutError, match="no triangles"):
                    request()
            else:
                hashes[f"{name} of {graph.summary}"] = hash_result(request())
    return hashes


@pytest.fixture(scope="module")
def isolated_hashes():
    return hash_results(REQUESTS, clear_memo=True)


def test_earlier_requests_change_nothing(isolated_hashes):
    assert hash_results(list(REQUESTS)[::-1]) == isolated_hashes


def test_a_process_with_another_hash_seed_gives_the_same_bits(isolated_hashes):
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.test_repeatability"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        timeout=600,
    )
    assert json.loads(printed) == isolated_hashes


@pytest.fixture(scope="module", params=[False, True], ids=["undirected", "directed"])
def reordered(request):
    rows = make_planted_rows(20)
    shuffled = rows.sample(frac=1, random_state=0)
    if not request.param:
        shuffled = shuffled.rename(columns={"source": "target", "target": "source"})
    return [ec.load(table, directed=request.param) for table in (rows, shuffled)]


def to_node_sets(labels):
    return {frozenset(nodes) for nodes in labels.index.groupby(labels).values()}


@pytest.mark.parametrize("measure", [method.name for method in MEASURES])
def test_row_order_keeps_centralities(reordered, measure):
    if measure == "eigenvector" and reordered[0].directed:  # the arcs form no cycle
        reordered = [ec.edit(graph, [["set_edge", 19, 0, 2]]) for graph in reordered]
    first, second = (ec.centrality(graph, measure).values for graph in reordered)
    assert not first.index.equals(second.index)
    assert second[first.index].to_numpy() == pytest.approx(first.to_numpy(), rel=1e-7, abs=1e-10)


@pytest.mark.parametrize("rule", [method.name for method in RULES])
def test_row_order_keeps_cuts(reordered, rule):
    terminals = {"st": {"source": "0", "target": "65"}, "local": {"source": "0"}}.get(rule, {})
    first, second = (ec.partition(graph, rule, **terminals) for graph in reordered)
    assert to_node_sets(first.labels) == to_node_sets(second.labels)


@pytest.mark.parametrize("matrix", [method.name for method in MATRICES])
def test_row_order_keeps_spectra(reordered, matrix):
    first, second = (ec.spectrum(graph, 6, matrix=matrix) for graph in reordered)
    moved = second.vectors[second.graph.nodes.get_indexer(first.graph.nodes)]
    assert second.values == pytest.approx(first.values)
    assert np.abs(first.vectors.T @ moved) == pytest.approx(np.eye(6), abs=1e-6)


@pytest.mark.parametrize("recipe", [method.name for method in RECIPES])
def test_row_order_keeps_clear_clusters(reordered, recipe):
    first, second = (
        ec.cluster(graph, recipe=recipe, **get_k_argument(RECIPES[recipe])) for graph in reordered
    )
    assert to_node_sets(first.labels) == to_node_sets(second.labels)


if __name__ == "__main__":
    print(json.dumps(hash_results(REQUESTS)))
