"""The numeric columns of a wide table, as one array. One by one, pandas takes milliseconds for each."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..numbers import MISSING, parse_numbers
from ..records import to_texts
from .cells import Rows
from .column_names import GROUPS, split_words

MIN_BLOCK_WIDTH = 300
_CHUNK_CELLS = 1_000_000  # bounds the memory of the copied text
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?")  # 007 is a code
_RESERVED_WORDS = GROUPS | {"date", "id", "key", "label", "name", "node", "vertex"}


def parse_block(rows: Rows, missing: Sequence[str] = (), decimal: str | None = None) -> pd.DataFrame:
    """The columns that have only numbers, labeled by index. A narrow table has no block."""
    rows.check_width()
    cells = enumerate(rows.get_row(0) if len(rows) else ())
    indices = [index for index, cell in cells if _PLAIN_NUMBER.fullmatch(cell) or cell.lower() in MISSING]
    if len(indices) <= MIN_BLOCK_WIDTH:
        return pd.DataFrame(np.empty((len(rows), 0)))
    values, is_valid = np.empty((len(rows), len(indices))), np.ones(len(indices), bool)
    for start in range(0, len(rows), step := _CHUNK_CELLS // len(indices)):
        chunk = rows[start : start + step].flatten_columns(indices)
        if missing or chunk.dtype == "str":  # without these, the fast path of `parse_numbers` applies
            chunk = chunk.mask(to_texts(chunk).isin(["", "NA", *missing]))
        numbers = parse_numbers(chunk, decimal, rows.has_semicolons)
        values[start : start + step] = numbers.values.reshape(-1, len(indices))
        is_valid &= ~numbers.invalid.reshape(-1, len(indices)).any(axis=0) & (numbers.ambiguous is None)
    block = pd.DataFrame(values, columns=indices, copy=False)
    return block if is_valid.all() else block.loc[:, is_valid]


def mask_integer_columns(numbers: pd.DataFrame) -> pd.Series:
    values = numbers.to_numpy(float, na_value=np.nan)
    return pd.Series(~(np.abs(values - values.round()) > 0).any(axis=0), numbers.columns)


def select_measurements(numbers: pd.DataFrame) -> pd.DataFrame:
    """The columns that are no ids or class codes, since there are hundreds of their kind."""
    if numbers.shape[1] <= MIN_BLOCK_WIDTH:
        return numbers[[]]
    is_integer = mask_integer_columns(numbers)
    is_common = is_integer.map(is_integer.value_counts()) > MIN_BLOCK_WIDTH
    is_plain = [
        name[-1:].isdigit() or _RESERVED_WORDS.isdisjoint(split_words(name))
        for name in numbers.columns.tolist()
    ]
    return numbers.loc[:, is_common.to_numpy() & is_plain]
