"""Small graphs with the traits that break methods. Every declared method and every view meets all of them."""

from dataclasses import replace
from itertools import combinations, pairwise

import pandas as pd

from eigencut.analysis.transforms.merging import build_graph


def build_test_graph(rows, nodes=(), **options):
    """A graph from rows (source, target) or (source, target, weight). `nodes` come first in the order."""
    rows = list(rows)
    ids = list(dict.fromkeys(str(node) for node in [*nodes, *(end for row in rows for end in row[:2])]))
    position = {node: index for index, node in enumerate(ids)}
    source, target = ([position[str(row[end])] for row in rows] for end in (0, 1))
    weight = [row[2] for row in rows] if rows and len(rows[0]) == 3 else None
    return build_graph(ids, source, target, weight, **options)


def _add_weights(pairs, weights):
    return [(*pair, weight) for pair, weight in zip(pairs, weights, strict=True)]


_TRIANGLES = ["ab", "bc", "ca", "cd", "de", "ef", "fd"]
_NAMES = ["007", "7", "NA", "<b>bold</b>", "$x$ 100%", 'a.b, "c"', "Zürich 東京", "=1+1"]
_TWINS = ["ab", "bc", "ca", "xy", "yz", "zx"]

_GRAPHS = {
    "no nodes": ([], {}),
    "one node": ([], {"nodes": "a"}),
    "no edges": ([], {"nodes": "abcd"}),
    "two nodes": (["ab"], {}),
    "star": ([("hub", leaf) for leaf in "abcdef"], {}),
    "complete": (combinations("abcdef", 2), {}),
    "path": (["ab", "bc", "cd", "de"], {}),
    "disconnected": (["xy", *_TRIANGLES], {"nodes": ["alone"]}),
    "tied components": (_TWINS, {}),
    "directed": (_add_weights([*_TRIANGLES, "dc", "fg"], [1, 2, 3, 1, 2, 2, 4, 0.5, 1]), {"directed": True}),
    "DAG": (["ab", "ac", "bd", "cd", "de"], {"directed": True}),
    "mixed": (
        _add_weights(["ab", "bc", "cd", "da", "cb", "de"], [2, 5, 1, 3, 1, 2]),
        {"directed": True, "two_way": [False, True, True, False, False, True]},
    ),
    "distances": (_add_weights(_TRIANGLES, [0.1, 0.7, 0.8, 5, 0.3, 0.5, 2]), {"weights": "distance"}),
    "extreme weights": (_add_weights([*_TRIANGLES, "fg"], [1e9, 1e6, 1e3, 1e-9, 1, 1e-3, 1e9, 1e-6]), {}),
    "negative weight": (_add_weights(_TRIANGLES, [1, 2, 1, -1, 3, 1, 2]), {}),
    "zero distance": (_add_weights(_TRIANGLES, [1, 2, 1, 0, 3, 1, 2]), {"weights": "distance"}),
    "odd names": (
        [*pairwise(_NAMES), (_NAMES[0], _NAMES[2]), (_NAMES[4], _NAMES[7])],
        {},
    ),
}


def _add_groups(graph):
    """Adds the column `group`, which splits the nodes into halves in file order."""
    halves = ["first" if 2 * index < len(graph) else "second" for index in range(len(graph))]
    return replace(graph, attributes=graph.attributes.assign(group=pd.Categorical(halves)))


AWKWARD = {
    name: _add_groups(build_test_graph(rows, name=name, **options))
    for name, (rows, options) in _GRAPHS.items()
}
