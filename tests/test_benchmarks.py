"""The benchmarks are timed elsewhere, but they must start with the declared packages."""

import pkgutil
from importlib import import_module

import pytest

import benchmarks


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(benchmarks.__path__)])
def test_each_benchmark_imports(name):
    assert import_module(f"benchmarks.{name}").__doc__
