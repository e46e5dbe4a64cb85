"""Vectorized XML and JSON output, which is many times faster than writing an element at a time."""

import json

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..loading.records import to_texts

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_FORBIDDEN = "[\x01-\x08\x0b\x0c\x0e-\x1f\\x00\ufffe\uffff]"  # XML cannot hold these even escaped
_TEXT = pa.large_string()


def get_xml_type(column: pd.Series) -> str:
    """The column's type, by the name that GraphML and GEXF both give it."""
    kind = column.cat.categories.dtype if isinstance(column.dtype, pd.CategoricalDtype) else column.dtype
    return {"i": "long", "u": "long", "f": "double", "b": "boolean"}.get(kind.kind, "string")


def format_values(column: pd.Series) -> pa.Array:
    """Each value as XML text, or null where it is missing."""
    if get_xml_type(column) != "string":
        return pc.replace_substring(_as_text_array(column), "inf", "INF")
    text = to_texts(column).str.replace(_FORBIDDEN, "\ufffd", regex=True)
    for character, escape in _ESCAPES.items():
        text = text.str.replace(character, escape, regex=False)
    return _as_text_array(text)


def format_json(column: pd.Series) -> pa.Array:
    """Each value as JSON, or null where it is missing. Infinity is a string, since JSON has none."""
    is_object = column.dtype == object  # `factorize` rejects lists and equates 1 with True
    codes, cells = (np.arange(len(column)), column) if is_object else column.factorize()
    dump = json.dumps if is_object else orjson.dumps  # orjson rejects integers of over 64 bits
    values = (to_texts(cells) if cells.dtype.kind == "M" else cells).tolist()
    texts = [dump(str(x) if isinstance(x, float) and abs(x) == np.inf else x, default=str) for x in values]
    return pa.array(texts, _TEXT).take(pa.array(codes, mask=column.isna().to_numpy()))


def escape_text(text: str) -> str:
    return str(format_values(pd.Series([text], dtype="str"))[0].as_py())


def concat_rows(*pieces: str | pa.Array) -> pa.Array:
    """Concatenate `pieces` in each row, or give an empty string where one is null."""
    typed = [pa.scalar(piece, _TEXT) if isinstance(piece, str) else piece for piece in (*pieces, "")]
    return pc.binary_join_element_wise(*typed).fill_null("")


def to_bytes(*blocks: str | pa.Array) -> bytes:
    """One text after another, with an array's rows in order."""
    return b"".join(block.encode() if isinstance(block, str) else _join_rows(block) for block in blocks)


def _join_rows(block: pa.Array) -> bytes:
    nested = pa.LargeListArray.from_arrays([0, len(block)], block)
    return bytes(pc.binary_join(nested, pa.scalar("", _TEXT))[0].as_buffer())


def _as_text_array(column: pd.Series) -> pa.Array:
    return pa.table({"values": column})["values"].cast(_TEXT).combine_chunks()
