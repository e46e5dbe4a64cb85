"""`pytest -s` prints the counts."""

import sys

from tests.interop.networkx_suite import assert_networkx_tests_pass


def test_networkx_passes_its_own_tests_on_the_backend(tmp_path):
    assert_networkx_tests_pass(sys.executable, tmp_path)
