import os
import subprocess
import sys
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import eigencut as ec
from benchmarks.layouts import compute_stress
from eigencut.analysis.layouts import LAYOUTS
from eigencut.analysis.layouts.repulsion import compute_repulsion
from eigencut.analysis.transforms.merging import build_graph

DISCONNECTED = nx.disjoint_union_all(
    [nx.path_graph(2), nx.grid_2d_graph(20, 25), nx.complete_graph(30), nx.gnm_random_graph(60, 25, seed=1)]
)
AWKWARD = {
    "no nodes": build_graph([], [], []),
    "one node": build_graph(["a"], [], []),
    "no edges": build_graph(list("abcde"), [], []),
    "two nodes": build_graph(list("ab"), [0], [1]),
    "a pair and an isolated node": build_graph(list("abc"), [1], [2]),
    "arcs": build_graph(list("abc"), [0, 1, 1], [1, 0, 2], directed=True),
    "extreme weights": build_graph(list("abcd"), [0, 1, 2], [1, 2, 3], [1e-9, 1e9, 1]),
    "star": ec.load(nx.star_graph(50)),
    "large star": ec.load(nx.star_graph(2500)),
    "complete": ec.load(nx.complete_graph(40)),
    "disconnected": ec.load(DISCONNECTED),
}


def compute_points(graph, name="spring", **parameters):
    return ec.layout(graph, name, **parameters).values.to_numpy()


def compute_pixels(graph):
    """The spring layout as it fills a panel of 680 by 480 pixels with a margin of 20."""
    points = compute_points(graph)
    return points * (np.array([640, 440]) / np.ptp(points, axis=0)).min()


@pytest.mark.parametrize(
    "method", [method for method in LAYOUTS if method.name != "file"], ids=lambda method: method.name
)
@pytest.mark.parametrize("name", AWKWARD)
def test_every_node_gets_a_position(name, method):
    graph = AWKWARD[name]
    values = ec.layout(graph, method.name).values
    assert values.index.equals(graph.nodes)
    assert list(values) == ["x", "y"]
    assert np.isfinite(values.to_numpy()).all()
    if method.name in ("spring", "circular"):
        assert not values.round(3).duplicated().any()


@pytest.mark.parametrize(("weights", "unusable"), [("strength", -1), ("distance", 0)])
def test_unusable_weights_are_ignored_with_a_note(weights, unusable):
    arguments = list("abcd"), [0, 1, 2], [1, 2, 3]
    result = ec.layout(build_graph(*arguments, [5, unusable, 1], weights=weights))
    assert "ignores the weights" in result.notes[0]
    assert result.values.equals(ec.layout(build_graph(*arguments)).values)


@pytest.mark.parametrize(("weights", "shorter"), [("strength", 0), ("distance", 1)])
def test_strong_edges_are_shorter(weights, shorter):
    points = compute_points(build_graph(list("abc"), [0, 1], [1, 2], [9, 1], weights=weights))
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert 1.2 * lengths[shorter] < lengths[1 - shorter]


@pytest.mark.parametrize(("name", "diameter"), [("karate", 36), ("football", 20), ("polblogs", 2.5)])
def test_nodes_do_not_overlap_and_the_long_axis_is_horizontal(name, diameter):
    points = compute_pixels(ec.load(name))
    assert pdist(points).min() > diameter
    assert points[:, 0].std() > points[:, 1].std()


@pytest.mark.parametrize(
    ("graph", "column", "min_purity"),
    [
        (ec.load("karate"), "club", 0.9),
        (ec.load("football"), "conference", 0.75),
        (ec.generate("planted", groups=6, size=400, inside=0.03, between=0.001), "group", 0.9),
    ],
)
def test_nearest_nodes_belong_to_the_same_community(graph, column, min_purity):
    points, group = compute_points(graph), graph.attributes[column].cat.codes.to_numpy()
    nearest = KDTree(points).query(points, 5)[1][:, 1:]
    assert (group[nearest] == group[:, None]).mean() > min_purity


@pytest.mark.parametrize("side", [10, 60])
@pytest.mark.parametrize("name", ["path", "cycle", "grid"])
def test_regular_graphs_have_low_stress(name, side):
    graph = ec.generate(name, **({"rows": side, "columns": side} if name == "grid" else {"size": side**2}))
    assert compute_stress(graph, compute_points(graph)) < 0.04


@pytest.mark.parametrize("name", ["spring", "spectral", "line"])
def test_component_bounding_boxes_are_disjoint(name):
    graph = AWKWARD["disconnected"]
    boxes = ec.layout(graph, name).values.groupby(graph.components)
    for (low, high), (other_low, other_high) in combinations(
        zip(boxes.min().to_numpy(), boxes.max().to_numpy(), strict=True), 2
    ):
        assert (high < other_low).any() or (other_high < low).any()


def test_many_components_fill_the_panel():
    width, height = np.ptp(compute_pixels(ec.load(nx.gnm_random_graph(3000, 900, seed=1))), axis=0)
    assert width > 560 and height > 380


def test_spectral_layouts_of_a_path_are_cosines_even_beside_another_component():
    graph = ec.load(nx.disjoint_union(nx.path_graph(12), nx.path_graph(3)))
    cosines = -np.cos(np.pi * np.outer(np.arange(12) + 0.5, [1, 2]) / 12) / np.sqrt(6)
    assert compute_points(graph, "spectral")[:12] == pytest.approx(cosines)
    assert compute_points(graph, "line")[:12, 0] == pytest.approx(cosines[:, 0])
    assert "not eigenvectors" in ec.layout(graph, "line").notes[-1]


@pytest.mark.parametrize("name", ["six", "karate", "football"])
def test_nodes_do_not_overlap_in_the_line_layout(name):
    graph = ec.load(name)
    points = compute_points(graph, "line")
    distances = np.linalg.norm(points - points[:, None], axis=2)[np.triu_indices(len(graph), 1)]
    assert distances.min() > np.ptp(points[:, 0]) / (4 * np.sqrt(len(graph)))
    assert points[points[:, 0].argmin(), 1] == 0


def test_circle_runs_clockwise_from_the_top():
    expected = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])
    assert compute_points(ec.generate("path", size=4), "circular") == pytest.approx(expected)


def test_repulsion_is_close_to_the_sum_over_all_pairs():
    random = np.random.default_rng(0)
    points, mass = random.normal(size=1500) + 1j * random.normal(size=1500), random.uniform(1, 5, 1500)
    offset = points[:, None] - points
    exact = mass * (mass * offset / (np.abs(offset) + np.eye(1500)) ** 3).sum(1)
    assert np.median(np.abs(compute_repulsion(points, mass) / exact - 1)) < 0.05


def test_another_seed_gives_another_layout():
    graph = ec.load("football")
    assert not np.allclose(compute_points(graph), compute_points(graph, seed=1))


def run_python(code, **environment):
    command = [sys.executable, "-c", "import sys, hashlib, eigencut as ec\n" + code]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def test_small_graphs_need_no_compiler():
    code = "ec.layout(ec.generate('planted', size=100)); print('numba' in sys.modules)"
    assert run_python(code) == "False\n"


def test_the_layout_does_not_depend_on_the_thread_count():
    code = """for graph in ec.load('football'), ec.generate('planted', size=100), ec.load('power'):
        print(hashlib.sha256(ec.layout(graph).values.to_numpy().tobytes()).hexdigest())"""
    assert run_python(code, OPENBLAS_NUM_THREADS="1") == run_python(code, OPENBLAS_NUM_THREADS="4")
