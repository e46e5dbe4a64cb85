"""Notes that say which part or view of a graph a method used."""

import numpy as np

from .graph import Graph
from .notes import make_warning
from .text.wording import format_count


def make_direction_notes(graph: Graph) -> list[str]:
    """For a method that uses the undirected view."""
    if not graph.directed:
        return []
    return ["Direction is ignored here" + (": opposite arcs’ strengths add." if graph.weighted else ".")]


def make_component_notes(graph: Graph) -> list[str]:
    """For a method that uses the largest component alone."""
    sizes = np.bincount(graph.components)
    if len(sizes) < 2:
        return []
    tied = int((sizes == sizes[0]).sum())
    used = "the largest" if tied == 1 else f"the first of the {tied:,} that tie for largest"
    omitted = format_count(len(graph) - sizes[0], "node")
    text = f"The graph has {len(sizes):,} components. Only {used} is used, which leaves out {omitted}."
    return [make_warning(text)]
