"""A table of 60 rows and 20,000 columns, against pandas reading it."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import eigencut as ec
from benchmarks.harness import Comparison, time_call

ROW_COUNT, COLUMN_COUNT = 60, 20_000


def compare_wide_tables() -> Iterator[Comparison]:
    rng, shape = np.random.default_rng(0), (ROW_COUNT, COLUMN_COUNT)
    ids = pd.Index([f"sample {row}" for row in range(ROW_COUNT)], name="id")
    ring = ec.load([*zip(ids, np.roll(ids, 1), strict=True)])
    tables = {"fractions": rng.normal(size=shape).round(4), "counts": rng.poisson(40, shape)}
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        for name, values in tables.items():
            pd.DataFrame(values, ids).add_prefix("gene").to_csv(path)
            peer_seconds, _ = time_call(partial(pd.read_csv, path), 3)
            seconds, graph = time_call(partial(ec.load, ring, path), 3)
            results = {"wide table, as nodes": (seconds, graph.attributes.loc[ids])}
            seconds, graph = time_call(partial(ec.load, path, scaling="none"), 3)
            results["wide table, as points"] = seconds, graph.points
            for work, (seconds, actual) in results.items():
                is_same = np.array_equal(actual, values)
                check = f"{'same' if is_same else 'different'} values"
                yield Comparison(work, name, seconds, "pandas", peer_seconds, check, sound=is_same)
