"""Every rule on every awkward graph, as tests/contract.py specifies."""

import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.cuts import FIEDLER_RULES, RULES, sweep
from tests.awkward import AWKWARD
from tests.contract import EDGELESS, check_contract, list_names
from tests.cuts.oracles import approx_relative, enumerate_cuts, find_best_score
from tests.definitions import build_matrix, build_strengths, check_fiedler_vector

pytestmark = pytest.mark.filterwarnings("error")

REJECTED_GRAPHS = dict.fromkeys(("st", "mincut", "balanced", "local"), ("no nodes", "one node"))


def check_partition(graph, method, options):
    result = ec.partition(graph, method, **options)
    labels, symmetric = result.labels.to_numpy(), build_strengths(graph).astype(float)
    matrix = build_strengths(graph, "out").astype(float) if method == "st" else symmetric
    sides = labels == 0, labels == 1
    volumes = [symmetric[side].sum() for side in sides]
    assert result.cut == approx_relative(matrix[sides[0]][:, sides[1]].sum())
    assert result.ratio * min(side.sum() for side in sides) == approx_relative(result.cut)
    assert result.conductance * min(volumes) == approx_relative(result.cut)

    covered = labels >= 0
    assert (covered == ((graph.components == 0) | (method in REJECTED_GRAPHS))).all()
    assert covered.all() or result.notes
    subsets, cuts = enumerate_cuts(matrix)
    if method == "st":
        source, target = (graph.position(result.parameters[end]) for end in ("source", "target"))
        assert (labels[source], labels[target]) == (0, 1)
        assert result.cut == approx_relative(cuts[subsets[:, source] & ~subsets[:, target]].min())
        return result
    if method == "local":
        assert labels[graph.position(result.parameters["source"])] == 0
        assert set(result.curve.index[: result.place]) == set(graph.nodes[labels == 0])
        assert result.curve["conductance"].iloc[result.place - 1] == approx_relative(result.conductance)
        return result
    assert labels[covered][0] == 0
    if method in FIEDLER_RULES:
        check_threshold(graph, result)
    elif method == "balanced":
        even = np.abs(2 * subsets.sum(axis=1) - len(graph)) <= 1
        assert max(result.sizes) == (len(graph) + 1) // 2
        assert result.cut == approx_relative(cuts[even].min())
    elif method == "exact":
        objective = options["objective"]
        assert getattr(result, objective) == approx_relative(
            find_best_score(matrix[covered][:, covered], objective)
        )
        assert result.proven
    else:
        assert (method, result.cut) == ("mincut", approx_relative(cuts.min()))
    return result


def check_threshold(graph, result):
    kind = result.parameters["matrix"]
    swept = sweep(graph, kind)
    entries, place, size = swept.entries, result.place, len(swept.order)
    matrix = build_strengths(graph)[swept.order][:, swept.order]
    if kind == "regularized":
        vector = entries * np.sqrt((degrees := matrix.sum(axis=1).astype(float)) + degrees.mean() / 4)
        operator = build_matrix(graph, kind)[swept.order][:, swept.order]
        assert operator @ vector == pytest.approx(np.linalg.eigvalsh(operator)[1] * vector, abs=1e-7)
    else:
        check_fiedler_vector(matrix, entries, kind)

    assert (np.diff(entries) >= 0).all()
    assert np.flatnonzero(np.diff(result.labels.to_numpy()[swept.order])).tolist() == [place - 1]
    masses = matrix.sum(axis=1) if result.method == "conductance" else np.ones(size, dtype=int)
    scores = [matrix[:k, k:].sum() / min(masses[:k].sum(), masses[k:].sum()) for k in range(1, size)]
    tolerance = 1e-9 * np.abs(entries).max()
    assert {
        "sign": entries[place - 1] <= tolerance and entries[place] >= -tolerance,
        "median": abs(2 * place - size) <= 1,
        "gap": np.diff(entries)[place - 1] == np.diff(entries).max(),
        "ratio": float(scores[place - 1]) == approx_relative(float(min(scores))),
        "conductance": float(scores[place - 1]) == approx_relative(float(min(scores))),
    }[result.method]


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", list_names(RULES))
def test_partition_contract(method, name):
    check_contract(check_partition, RULES[method], name, REJECTED_GRAPHS.get(method, EDGELESS))
