"""The exact rule against brute force, closed forms and an integer program."""

from itertools import count
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

import eigencut as ec
from eigencut.analysis.compute.parallel import may_interpret
from eigencut.analysis.compute.progress import report_progress_to
from eigencut.analysis.cuts import branch_and_bound, exact, sweep
from tests.awkward import build_test_graph
from tests.cuts.oracles import WEIGHTS, approx_relative, find_best_score, make_random_graph

OBJECTIVES = ["ratio", "conductance"]


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_against_every_cut(weights, objective):
    for seed in range(44):
        graph = make_random_graph(seed, 2 + seed % 11, weights)
        matrix = graph.undirected.toarray()
        best = approx_relative(find_best_score(matrix, objective), 1e-8)
        result = ec.partition(graph, "exact", objective=objective)
        assert (getattr(result, objective), result.proven) == (best, True)

        masses = np.ones(len(graph)) if objective == "ratio" else matrix.sum(axis=1)
        search = branch_and_bound.BranchAndBound(graph.undirected, masses, np.arange(len(graph)) == 0, np.inf)
        assert (search.run_search(), search.score) == (True, best)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_search_agrees_with_enumeration(weights, objective, monkeypatch):
    graphs = [make_random_graph(seed, 18, weights) for seed in range(6)]
    enumerated = [getattr(ec.partition(graph, "exact", objective=objective), objective) for graph in graphs]
    monkeypatch.setattr(exact, "_MAX_ENUMERATED_NODES", 0)
    searched = [ec.partition(graph, "exact", objective=objective) for graph in graphs]
    assert all(result.proven for result in searched)
    assert [getattr(result, objective) for result in searched] == approx_relative(enumerated, 1e-8)


@pytest.mark.parametrize(
    ("network", "ratio"),
    [
        (nx.cycle_graph(101), 2 / 50),
        (nx.star_graph(40), 1),
        (nx.complete_graph(31), 16),
        (nx.hypercube_graph(6), 1),
        (nx.grid_2d_graph(8, 8), 8 / 32),
        (nx.barbell_graph(15, 0), 1 / 15),
    ],
)
def test_isoperimetric_numbers(network, ratio):
    result = ec.partition(build_test_graph(network.edges), "exact", time_limit=120)
    assert (result.ratio, result.proven) == (approx_relative(ratio), True)


@pytest.mark.parametrize("seed", range(3))
def test_an_integer_program_finds_nothing_better(seed):
    graph = make_random_graph(seed, 32)
    result = ec.partition(graph, "exact", time_limit=120)
    source, target, weight, _ = graph.edges
    difference, is_cut = np.eye(32)[source] - np.eye(32)[target], np.eye(len(weight))
    rows = np.block([[difference, -is_cut], [-difference, -is_cut], [np.ones(32), 0 * weight]])
    solved = milp(
        np.append(np.full(32, -result.ratio), weight),
        integrality=np.arange(rows.shape[1]) < 32,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(rows, ub=[0] * 2 * len(weight) + [16]),
    )
    assert result.proven
    assert solved.fun == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("limit", [0, 40])
def test_after_a_timeout_the_cut_is_unproven_but_no_worse_than_a_sweep(objective, limit, monkeypatch, capfd):
    graph = build_test_graph(nx.random_regular_graph(6, 200, seed=0).edges)
    swept = min(getattr(sweep(graph, matrix), objective).min() for matrix in ("laplacian", "normalized"))
    exact._compile_kernels()
    clock = SimpleNamespace(monotonic=count().__next__)  # each call advances one second
    monkeypatch.setattr(branch_and_bound, "time", clock)
    monkeypatch.setattr(exact, "time", clock)
    result = ec.partition(graph, "exact", objective=objective, time_limit=limit)
    assert clock.monotonic() <= limit + 4
    assert result.proven is False
    assert getattr(result, objective) <= swept
    assert "time limit" in result.notes[-1]
    assert capfd.readouterr().out == ""


def test_neither_interpreting_nor_compiling_uses_up_the_time_limit(monkeypatch):
    clock, augment_flow = SimpleNamespace(seconds=0, is_compiled=False), branch_and_bound.augment_flow
    clock.monotonic = lambda: clock.seconds

    def run_slow_flow(*arguments):
        """0.01 s for each interpreted call, and 100 s to compile."""
        if not clock.is_compiled:
            clock.is_compiled = not may_interpret.get()
            clock.seconds += 100 if clock.is_compiled else 0.01
        return augment_flow(*arguments)

    monkeypatch.setattr(branch_and_bound, "augment_flow", run_slow_flow)
    monkeypatch.setattr(branch_and_bound, "time", clock)
    monkeypatch.setattr(exact, "time", clock)
    graph = build_test_graph(nx.random_regular_graph(4, 40, seed=1).edges)
    assert ec.partition(graph, "exact", time_limit=1).proven
    assert clock.is_compiled


def test_at_the_memory_limit_the_cut_is_unproven(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "_MAX_BRANCH_BYTES", 100)
    result = ec.partition(ec.load("karate"), "exact")
    assert result.proven is False
    assert "memory limit" in result.notes[-1]


def test_the_time_limit_stops_the_eigensolver(monkeypatch):
    graph, stages = ec.load("polblogs"), []
    exact._compile_kernels()
    monkeypatch.setattr(
        exact, "time", SimpleNamespace(monotonic=lambda: 99 * ("Finding eigenvectors" in stages))
    )
    with report_progress_to(lambda stage, fraction: stages.append(stage)):
        result = ec.partition(graph, "exact", time_limit=5)
    assert stages[-1] == "Finding eigenvectors"
    assert not any("sweep" in key.function for key in graph.memo)
    assert (result.proven, sum(result.sizes)) == (False, len(graph))
