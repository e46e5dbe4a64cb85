import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import eigencut as ec
from eigencut.analysis.compute.adjacency import MAX_SCIPY_EDGE_COUNT, label_components, to_csr
from eigencut.analysis.compute.contraction import contract_nodes
from eigencut.analysis.compute.csr import CSR


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("edge_count", [0, 25, 400])
def test_both_implementations_match_a_dense_matrix(edge_count, weighted, compiled):
    rng = np.random.default_rng(0)
    source, target = rng.integers(40, size=(2, edge_count))
    weight, two_way = rng.integers(1, 9, edge_count).astype(float), rng.random(edge_count) < 0.5
    expected = np.zeros((40, 40))
    np.add.at(expected, (source, target), weight)
    np.add.at(expected, (target[two_way], source[two_way]), weight[two_way])
    matrix = to_csr(40, source, target, weight if weighted else None, two_way, compiled)
    assert_array_equal(matrix.toarray(), expected if weighted else expected > 0)
    assert (matrix.dtype, matrix.indices.dtype, matrix.has_canonical_format) == (float, np.int32, True)
    is_reachable = np.linalg.matrix_power((expected + expected.T + np.eye(40)) > 0, 40)
    expected_labels = np.unique(is_reachable.argmax(axis=1), return_inverse=True)[1]
    assert_array_equal(label_components(40, source, target, compiled), expected_labels)


@pytest.mark.parametrize("imports_numba", [False, True])
def test_only_the_edge_count_selects_the_kernels(imports_numba):
    program = f"""
import sys{", numba" * imports_numba}
import numpy as np
from eigencut.analysis.compute.adjacency import label_components, merge_components, scatter_edges, to_csr
for count in ({MAX_SCIPY_EDGE_COUNT}, {MAX_SCIPY_EDGE_COUNT + 1}):
    source = np.arange(count)
    to_csr(count + 1, source, source + 1, None, source >= 0)
    label_components(count + 1, source, source + 1)
    print(any("dispatcher" in vars(kernel) for kernel in (merge_components, scatter_edges)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "True"]


def test_a_graph_built_with_kernels_has_the_same_matrix_and_components():
    expected = ec.load([(0, 1, 2.0), (2, 3, 0.5), (4, 3, 1.0)])
    graph = replace(expected)
    graph.build_with_kernels()
    assert_array_equal(vars(graph)["undirected"].toarray(), expected.undirected.toarray())
    assert_array_equal(vars(graph)["components"], expected.components)


@pytest.mark.parametrize("descending", [False, True])
def test_contraction_sums_the_weights_between_labels(descending):
    rng = np.random.default_rng(0)
    source, target = np.triu_indices(30, 1)
    weight, labels = rng.integers(3, size=len(source)).astype(float), np.arange(30) % 4  # some weights are 0
    matrix = to_csr(30, source, target, weight, source >= 0)
    membership = np.eye(4)[labels]
    expected = membership.T @ matrix @ membership * (1 - np.eye(4))
    result = contract_nodes(CSR.from_scipy(matrix), labels, 4, descending)
    assert result.nnz == 12
    assert_array_equal(result.to_scipy().toarray(), expected)
