"""networkx's own tests for the functions that the backend has, run with any interpreter."""

import os
import re
import subprocess
from pathlib import Path

FILES = [
    "algorithms/assortativity/tests/test_correlation.py",
    "algorithms/centrality/tests/test_betweenness_centrality.py",
    "algorithms/centrality/tests/test_closeness_centrality.py",
    "algorithms/centrality/tests/test_eigenvector_centrality.py",
    "algorithms/centrality/tests/test_harmonic_centrality.py",
    "algorithms/centrality/tests/test_katz_centrality.py",
    "algorithms/community/tests/test_leiden.py",
    "algorithms/community/tests/test_louvain.py",
    "algorithms/community/tests/test_quality.py",
    "algorithms/connectivity/tests/test_connectivity.py",
    "algorithms/connectivity/tests/test_stoer_wagner.py",
    "algorithms/flow/tests/test_maxflow.py",
    "algorithms/link_analysis/tests/test_pagerank.py",
    "algorithms/shortest_paths/tests/test_generic.py",
    "algorithms/tests/test_cluster.py",
    "algorithms/tests/test_core.py",
    "algorithms/tests/test_distance_measures.py",
    "algorithms/tests/test_structuralholes.py",
    "linalg/tests/test_algebraic_connectivity.py",
]


def assert_networkx_tests_pass(python, directory):
    code = "import networkx; print(networkx.__path__[0])"
    package = Path(subprocess.check_output([python, "-c", code], cwd=directory, text=True).strip())
    environment = os.environ | {
        "NETWORKX_TEST_BACKEND": "eigencut",
        "NETWORKX_FALLBACK_TO_NX": "True",  # for the generators, and for the calls that are declined
        "PYTHONPATH": str(Path(__file__).parent),
    }
    options = ["-q", "--tb=short", "-p", "backend_coverage", "-p", "no:cacheprovider", f"--rootdir={package}"]
    command = [python, "-m", "pytest", *options, "-c", os.devnull, f"--confcutdir={package}"]
    command += [str(package / file) for file in FILES]
    run = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    summary = re.search(r"answered (\d+).*", run.stdout)
    print(summary[0], run.stdout.splitlines()[-1], sep="\n")
    assert int(summary[1]) > 700
    assert summary[0].endswith("functions not reached []")
