"""Interpreted kernels give the same bits as their machine code."""

import ast
import inspect
from dataclasses import fields, is_dataclass, replace
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eigencut as ec
from eigencut.analysis.centrality.kernels import brandes
from eigencut.analysis.clusters.spectral.kmeans import run_kmeans
from eigencut.analysis.compute.interpreter import run_interpreted
from eigencut.analysis.compute.jit import Kernel, kernel
from eigencut.analysis.compute.parallel import may_interpret
from eigencut.analysis.registry import ENTRIES, get_analysis
from eigencut.analysis.spectra.cholesky import factorize_laplacian
from tests.awkward import AWKWARD

FAST_ARGUMENTS = {"replicates": 20, "time_limit": 60, "by": "period"}
EXACT_NUMPY_NAMES = (
    "arange array bincount bool_ cumsum dot empty empty_like exp flatnonzero float32 float64 floor full "
    "inf int32 int64 intp isfinite isnan log log10 logaddexp maximum minimum nan ones sqrt square sum "
    "uint8 uint32 uint64 where zeros zeros_like "
)
INTEGER_SUM_KERNELS = {"move_nodes"}
EXACT_POWER_KERNELS = {
    "_eliminate_nodes",
    "_encode_lengths",
    "_fold_leaves",
    "_refine_solution",
    "_to_decimal",
}


def make_random_graph(directed):
    """Irrational weights, so that any change of summation order shows, and a column of each kind."""
    rng = np.random.default_rng(0)
    shape = nx.random_partition_graph([8, 7, 7], 0.3 if directed else 0.55, 0.06, seed=2, directed=directed)
    rows = nx.to_pandas_edgelist(shape).astype(str)
    rows = rows.assign(weight=rng.uniform(0.1, 3, len(rows)), period=rng.choice(["a", "b"], len(rows)))
    graph = ec.load(rows, directed=directed)
    columns = {"group": pd.Categorical(rng.choice(list("xyz"), len(graph))), "age": rng.random(len(graph))}
    return replace(graph, attributes=graph.attributes.assign(**columns))


def list_requests(name, graph):
    """A call of each method of the analysis `name`, or of one if it only repeats another's methods."""
    analysis = get_analysis(name)
    overrides = FAST_ARGUMENTS | {"other": graph}
    if len(graph):
        overrides |= {"node": graph.nodes[0], "source": graph.nodes[0], "target": graph.nodes[-1]}
    requests = []
    for arguments in analysis.iter_warmup_arguments():
        method = analysis.get_method(arguments)
        declared = (*analysis.extra_parameters, *(method.parameters if method else ()))
        names = {*arguments, *(parameter.name for parameter in declared)}
        requests.append(
            partial(analysis.function, **arguments | {k: overrides[k] for k in names & {*overrides}})
        )
    return requests[:1] if name == "assess" or ENTRIES[name].package == "comparison" else requests


def serialize_value(value):
    """Nested lists of exact representations, which include the types."""
    if isinstance(value, ec.Graph):
        return serialize_value(tuple(value.edges))
    if is_dataclass(value):
        return [serialize_value(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, tuple | list):
        return [serialize_value(item) for item in value]
    if sparse.issparse(value):
        return serialize_value(value.toarray())
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        return [str(np.asarray(value).dtype), repr(np.asarray(value).tolist())]
    return repr(value)


def run_request(request, graph):
    try:
        return serialize_value(request(replace(graph)))  # with an empty memo
    except ec.EigencutError as error:
        return str(error)


@pytest.fixture
def compare_modes(monkeypatch):
    """Asserts that `request(graph)` is the same both ways, and returns the interpreted kernels' names."""
    monkeypatch.delenv("EIGENCUT_INTERPRET", raising=False)

    def compare(request, graph):
        names = set()

        def interpret(kernel, *arguments):
            if not kernel._can_interpret(arguments):
                return kernel.dispatcher(*arguments)
            names.add(kernel.__name__)
            return run_interpreted(kernel._interpreted_function, arguments)

        with may_interpret.set(False):
            expected = run_request(request, graph)
        with monkeypatch.context() as patch:
            patch.setattr(Kernel, "__call__", interpret)
            assert run_request(request, graph) == expected, (request, graph.summary)
        return names

    return compare


@pytest.mark.parametrize("name", ENTRIES)
def test_every_method_gives_the_same_bits(name, compare_modes):
    for graph in (make_random_graph(False), make_random_graph(True)):
        for request in list_requests(name, graph):
            compare_modes(request, graph)


@pytest.mark.parametrize("name", ["centrality", "edge_centrality", "statistics", "partition", "cluster"])
def test_awkward_graphs_give_the_same_bits(name, compare_modes):
    interpreted = set()
    for graph in (ec.load("karate"), *AWKWARD.values()):
        for request in list_requests(name, graph):
            interpreted |= compare_modes(request, graph)
    assert interpreted


def run_backend_louvain(graph):
    return [
        sorted(nodes)
        for nodes in nx.community.louvain_communities(graph.to_networkx(), seed=0, backend="eigencut")
    ]


@pytest.mark.parametrize(
    ("kernel_name", "request_result", "source"),
    [
        ("compute_numeric_assortativity", partial(ec.measure_homophily, column="age", replicates=99), None),
        ("_sum_weighted_triangles", partial(ec.centrality, measure="clustering"), "lesmis"),
        ("propagate_labels", partial(ec.partition, rule="balanced"), "dolphins"),
        ("_eliminate_nodes", lambda graph: factorize_laplacian(graph.undirected).pivots, "lesmis"),
        ("_move_nodes", run_backend_louvain, "lesmis"),
    ],
)
def test_rarer_kernels_give_the_same_bits(kernel_name, request_result, source, compare_modes):
    assert kernel_name in compare_modes(
        request_result, ec.load(source) if source else make_random_graph(False)
    )


@pytest.mark.parametrize(("k", "is_interpreted"), [(3, True), (40, False)])
def test_kmeans_with_many_clusters_is_not_interpreted(k, is_interpreted, compare_modes):
    points = np.random.default_rng(0).random((100, k))
    names = compare_modes(lambda graph: run_kmeans(points, k, seed=0), ec.load("six"))
    assert names == ({"_init_centers", "_run_lloyd"} if is_interpreted else set())


def test_path_counts_in_log_space_give_the_same_bits(compare_modes, monkeypatch):
    monkeypatch.setattr(brandes, "_add_dependencies", lambda *arguments: False)
    assert "_add_in_log_space" in compare_modes(
        partial(ec.centrality, measure="betweenness"), ec.load("karate")
    )


@kernel
def compute_quotient(numerator, denominator):
    quotient = numerator / denominator
    return quotient, np.log(quotient), np.exp(quotient), np.log10(quotient), quotient > 0


def test_special_values_match_and_raise_nothing():
    for pair in product([0.0, -1.0, 0.3, 1e3, np.inf, np.nan], repeat=2):
        result = run_interpreted(compute_quotient._interpreted_function, pair)
        assert repr(result) == repr(compute_quotient.dispatcher(*pair))


def iter_interpretable_kernels():
    """Those of the layouts take complex arrays."""
    for path in Path(ec.__file__).parent.glob("[ai]*/**/*.py", recurse_symlinks=True):
        if "@kernel" in path.read_text() and "layouts" not in path.parts:
            parts = path.relative_to(Path(ec.__file__).parents[1]).with_suffix("").parts
            values = vars(import_module(".".join(parts))).values()
            yield from (
                value for value in values if isinstance(value, Kernel) and value._interpreted_function
            )


def test_kernels_use_only_operations_that_the_interpreter_reproduces():
    """A comparison can miss a rare difference: `x ** 2` differs from `x * x` once in 1,000."""
    kernels = set(iter_interpretable_kernels())
    assert len(kernels) > 50
    for function in kernels:
        for node in ast.walk(ast.parse(inspect.getsource(function))):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "np":
                assert node.attr in EXACT_NUMPY_NAMES.split(), function.__name__
            elif isinstance(node, ast.Attribute) and node.attr in ("sum", "mean", "dot"):
                assert function.__name__ in INTEGER_SUM_KERNELS
            elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow | ast.MatMult):
                assert function.__name__ in EXACT_POWER_KERNELS
