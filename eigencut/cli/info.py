"""`eigencut info`: what was read from a file."""

from typing import Any

import pandas as pd

from eigencut.analysis.declarations import Analysis
from eigencut.analysis.graph import Graph


def _build_summary(graph: Graph) -> dict[str, Any]:
    report = graph.report
    return {
        "name": graph.name,
        "format": report.format,
        "nodes": len(graph),
        "edges": graph.edge_count,
        "directed": graph.directed,
        "weights": graph.weights if graph.has_weights else "none",
        "components": graph.component_count,
        "node_columns": [str(name) for name in graph.attributes],
        "records": report.records,
        "merged": report.merged,
        "loops": report.loops,
        "skipped": report.skipped,
    }


def _to_table(summary: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame([summary | {"node_columns": ", ".join(summary["node_columns"])}]).set_index("name")


INFO = Analysis(_build_summary, table=_to_table, examples=("karate", "edges.csv --nodes people.csv --json"))
