"""Every layout on every awkward graph, as tests/contract.py specifies."""

from dataclasses import replace

import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.layouts import LAYOUTS
from tests.awkward import AWKWARD
from tests.contract import UNUSABLE, check_contract, list_names
from tests.cuts.oracles import approx_relative
from tests.definitions import build_strengths, check_fiedler_vector

pytestmark = pytest.mark.filterwarnings("error")


def check_layout(graph, method, options):
    result = ec.layout(graph, method, **options)
    points = result.values[["x", "y"]].to_numpy()
    assert result.values.index.equals(graph.nodes)
    assert np.isfinite(points).all()
    if method in ("spectral", "line") and graph.edge_count:
        members = np.flatnonzero(graph.components == 0)
        usable = replace(graph, weights="ignore") if graph.name in UNUSABLE else graph
        check_fiedler_vector(
            build_strengths(usable)[members][:, members], points[members, 0] - points[members, 0].mean()
        )
    else:
        assert len(np.unique(points, axis=0)) == len(graph)
    if method == "circular":
        assert np.hypot(*points.T) == approx_relative(np.ones(len(graph)))
    return result


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", [name for name in list_names(LAYOUTS) if name != "file"])
def test_layout_contract(method, name):
    check_contract(check_layout, LAYOUTS[method], name, uses_weights=False)
