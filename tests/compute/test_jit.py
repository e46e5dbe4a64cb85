"""When a kernel is interpreted or compiled, and how its machine code is cached."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="blocks Linux's cache directories")

CALLEE = "from eigencut.analysis.compute.jit import kernel\n@kernel\ndef inner():\n    return {}\n"
TYPED_CALLEE = """
from typing import NamedTuple
from eigencut.analysis.compute.jit import kernel
class {}(NamedTuple):
    size: int
@kernel
def get_size(level):
    return level.size
"""
CALLER = """
from callee import inner, kernel
@kernel
def outer():
    return inner()
print(outer(), "loaded" if outer.dispatcher.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run_caller(tmp_path):
    """Runs caller.py with no writable package or home: files at those paths block even root."""
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    root = Path(__file__).parents[2]
    environment = {"HOME": tmp_path / "home", "PYTHONPATH": root, "EIGENCUT_INTERPRET": "0"}
    command = [sys.executable, tmp_path / "caller.py"]
    return lambda **variables: subprocess.check_output(
        command, env=environment | variables, text=True, timeout=120
    ).strip()


def test_a_read_only_install_compiles_once_and_again_when_a_callee_changes(run_caller, tmp_path):
    variables = {"NUMBA_CACHE_DIR": tmp_path / "compiled"}
    assert [run_caller(**variables), run_caller(**variables)] == ["1 compiled", "1 loaded"]
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert run_caller(**variables) == "2 compiled"


def test_an_upgrade_that_renames_an_argument_class_compiles_again(run_caller, tmp_path):
    for name in ("Before", "After"):
        (tmp_path / "callee.py").write_text(TYPED_CALLEE.format(name))
        (tmp_path / "caller.py").write_text(f"import callee\nprint(callee.get_size(callee.{name}(3)))")
        assert run_caller(NUMBA_CACHE_DIR=tmp_path / "compiled") == "3"


def test_kernels_run_without_any_writable_directory(run_caller):
    assert run_caller() == "1 compiled"


POLICY_CALLEE = """
import numpy as np
from eigencut.analysis.compute import interpreter, jit, parallel
jit._IMPORT_SECONDS = jit._COMPILE_SECONDS = np.inf
@jit.kernel
def get_first(values):
    return values[0]
def print_mode(size=1, dtype=float):
    assert get_first(np.ones(size, dtype)) == 1
    if "dispatcher" in vars(get_first):
        stats = get_first.dispatcher.stats
        print(f"loaded={stats.cache_hits.total()},compiled={stats.cache_misses.total()}")
    else:
        print("interpreted")
"""


@pytest.fixture
def run_program(run_caller, tmp_path):
    """The words that a program prints, with interpretation enabled and without time limits."""
    (tmp_path / "callee.py").write_text(POLICY_CALLEE)

    def run(*lines):
        (tmp_path / "caller.py").write_text("\n".join(["from callee import *", *lines]))
        return run_caller(NUMBA_CACHE_DIR=tmp_path / "compiled", EIGENCUT_INTERPRET="1").split()

    return run


def test_small_input_is_interpreted_until_its_time_adds_up(run_program):
    lines = [
        "print_mode()",
        "jit._IMPORT_SECONDS = 0",
        "print_mode()",
        "jit._COMPILE_SECONDS = 0",
        "print_mode()",
    ]
    assert run_program(*lines) == ["interpreted", "loaded=0,compiled=0", "loaded=0,compiled=1"]
    assert run_program(*lines) == ["interpreted", "loaded=1,compiled=0", "loaded=1,compiled=0"]


def test_a_worker_compiles_only_for_large_input_and_loads_what_is_cached(run_program):
    lines = ["jit.import_numba()", "print_mode()", "print_mode(interpreter.MAX_ELEMENTS + 1)"]
    assert run_program(*lines) == ["loaded=0,compiled=0", "loaded=0,compiled=1"]
    lines = ["jit.import_numba()", "print_mode()", "print_mode(dtype=int)"]
    lines += [
        "parallel.may_interpret.set(False)",
        "parallel.map_on_threads(get_first, [np.ones(1, int)] * 2)",
        "print_mode(dtype=int)",
    ]
    assert run_program(*lines) == ["loaded=1,compiled=0", "loaded=1,compiled=0", "loaded=1,compiled=1"]


def test_class_sized_work_does_not_import_numba(run_program):
    assert run_program(
        "import sys, eigencut as ec",
        "from eigencut.analysis.centrality import MEASURES",
        "graph = ec.load('karate')",
        "for measure in MEASURES: ec.centrality(graph, measure.name)",
        "ec.cluster(graph), ec.partition(graph, 'exact'), ec.layout(graph), ec.statistics(graph)",
        "print('numba' in sys.modules)",
    ) == ["False"]
