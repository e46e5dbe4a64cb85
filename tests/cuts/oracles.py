"""Brute-force reference implementations, and random graphs to test on."""

import numpy as np
import pytest

from eigencut.analysis.transforms.merging import build_graph

WEIGHTS = {
    "unweighted": lambda random, count: None,
    "tenths": lambda random, count: random.integers(1, 4, count) / 10,
    "real": lambda random, count: random.uniform(0.01, 1, count),
    "spread": lambda random, count: 10 ** random.uniform(-9, 9, count),
    "three scales": lambda random, count: random.choice([1e-9, 1, 1e9], count),
}


def make_random_graph(seed, size, weights="real", directed=False):
    """A random tree with up to three more edges per node."""
    random = np.random.default_rng(seed)
    extra = random.integers(size, size=(2, random.integers(3 * size)))
    source = np.append(np.arange(1, size), extra[0])
    target = np.append(random.integers(np.arange(1, size)), extra[1])
    weight = WEIGHTS[weights](random, len(source))
    return build_graph([str(node) for node in range(size)], source, target, weight, directed=directed)


def enumerate_cuts(matrix):
    """Each proper subset as a boolean row, and the weight that leaves it in the dense `matrix`."""
    size = len(matrix)
    sides = (np.arange(1, 2**size - 1)[:, None] >> np.arange(size)) & 1 == 1
    return sides, ((sides @ matrix) * ~sides).sum(axis=1)


def find_best_score(matrix, objective):
    sides, cuts = enumerate_cuts(matrix)
    masses = np.ones(len(matrix)) if objective == "ratio" else matrix.sum(axis=1)
    return (cuts / np.minimum(sides @ masses, ~sides @ masses)).min()


def approx_relative(value, rel=1e-9):
    """Relative tolerance only: pytest's default absolute tolerance would pass any tiny number."""
    return pytest.approx(value, rel=rel, abs=0)
