"""Saving and loading JSON and workbooks, and filtering by date, against pandas."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

import eigencut as ec
from benchmarks.harness import Comparison, copy_uncached, time_call
from eigencut.analysis.graph import Graph

JSON_ROW_COUNT, WORKBOOK_ROW_COUNT, FILTER_ROW_COUNT = 200_000, 40_000, 1_000_000
FIRST_DAY, LAST_DAY = "2021-03-01", "2022-06-30"


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as directory:
        yield from _compare_json(Path(directory))
        yield _compare_workbook(Path(directory, "edges.xlsx"))
    yield from _compare_date_filters()


def make_edge_table(row_count: int) -> pd.DataFrame:
    rng, node_count = np.random.default_rng(0), row_count // 10
    source = rng.integers(node_count, size=row_count)
    target = (source + rng.integers(1, node_count, row_count)) % node_count
    return pd.DataFrame(
        {
            "source": "n" + pd.Series(source).astype("str"),
            "target": "n" + pd.Series(target).astype("str"),
            "weight": rng.integers(1, 40, row_count) / 4,
            "channel": rng.choice(["mail", "phone", "visit"], row_count),
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(1500, size=row_count), "D"),
        }
    )


def _sum_weights(table: pd.DataFrame) -> pd.Series:
    return table.groupby(["source", "target"])["weight"].sum()


def _build_comparison(
    work: str, row_count: int, ours: tuple[float, Graph], peer: str, theirs: tuple[float, pd.DataFrame]
) -> Comparison:
    is_same = _sum_weights(ours[1].edge_table).equals(_sum_weights(theirs[1]))
    check = f"{'same' if is_same else 'different'} edges and weights"
    return Comparison(work, f"{row_count:,} rows", ours[0], peer, theirs[0], check, sound=is_same)


def _read_json_with_pandas(path: Path) -> pd.DataFrame:
    content = orjson.loads(path.read_bytes())
    return [pd.DataFrame(content[name]) for name in ("nodes", "edges")][1]


def _compare_json(directory: Path) -> Iterator[Comparison]:
    graph = ec.load(make_edge_table(JSON_ROW_COUNT), directed=True)
    paths = json_path, graphml_path = directory / "graph.json", directory / "graph.graphml"
    json_seconds, graphml_seconds = (time_call(partial(ec.save, graph, path), 3)[0] for path in paths)
    ours = time_call(partial(ec.load, json_path), 3)
    theirs = graphml_seconds, ec.load(graphml_path).edge_table
    yield _build_comparison("save json", JSON_ROW_COUNT, (json_seconds, ours[1]), "our GraphML", theirs)
    theirs = time_call(partial(_read_json_with_pandas, json_path), 3)
    yield _build_comparison("load json", JSON_ROW_COUNT, ours, "orjson and pandas", theirs)


def _compare_workbook(path: Path) -> Comparison:
    make_edge_table(WORKBOOK_ROW_COUNT).to_excel(path, index=False, engine="xlsxwriter")
    ours = time_call(partial(ec.load, path, directed=True), 3)
    theirs = time_call(partial(pd.read_excel, path, engine="calamine"), 3)
    return _build_comparison("load xlsx", WORKBOOK_ROW_COUNT, ours, "pandas and calamine", theirs)


def _compare_date_filters() -> Iterator[Comparison]:
    """Both select rows and merge them into edges. A graph's first filter also matches rows to edges."""
    graph = ec.load(table := make_edge_table(FILTER_ROW_COUNT), directed=True)
    steps = [["filter_edges", "date", {"min": FIRST_DAY, "max": LAST_DAY}]]
    theirs = time_call(
        lambda: _sum_weights(table[table["date"].between(FIRST_DAY, LAST_DAY)]).reset_index(), 3
    )
    first = time_call(lambda: ec.edit(copy_uncached(graph), steps), 3)
    yield _build_comparison("date filter, first", FILTER_ROW_COUNT, first, "pandas", theirs)
    repeated = time_call(partial(ec.edit, graph, steps), 3)
    yield _build_comparison("date filter, repeated", FILTER_ROW_COUNT, repeated, "pandas", theirs)
