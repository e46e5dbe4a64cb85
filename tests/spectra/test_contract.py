"""Every matrix on every awkward graph, as tests/contract.py specifies."""

import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.spectra import MATRICES
from tests.awkward import AWKWARD
from tests.contract import check_contract, list_names
from tests.definitions import build_matrix

pytestmark = pytest.mark.filterwarnings("error")


def check_spectrum(graph, method, options):
    result = ec.spectrum(graph, 16, matrix=method)
    matrix = build_matrix(graph, method)
    expected = np.linalg.eigvalsh(matrix)[:: -1 if method == "adjacency" else 1]
    tolerance = 1e-10 * np.abs(expected).max()
    assert result.values == pytest.approx(expected, abs=tolerance)
    assert matrix @ result.vectors == pytest.approx(result.vectors * result.values, abs=1e3 * tolerance)
    assert result.vectors.T @ result.vectors == pytest.approx(np.eye(len(graph)), abs=1e-8)
    if method in ("laplacian", "normalized"):
        assert (result.values >= 0).all()
        assert (result.values[: graph.component_count] == 0).all()
    return result


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", list_names(MATRICES))
def test_spectrum_contract(method, name):
    check_contract(check_spectrum, MATRICES[method], name)
