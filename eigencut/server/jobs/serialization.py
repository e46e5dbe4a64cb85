"""Pickling between the server and its workers. A graph that both sides hold is sent by reference."""

import io
import pickle
from typing import Any

from eigencut.analysis.graph import Graph


def pack_value(value: Any, graph: Graph | None = None) -> bytes:
    buffer = io.BytesIO()
    pickler: Any = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.persistent_id = lambda item: "graph" if item is graph and item is not None else None
    pickler.dump(value)
    return buffer.getvalue()


def unpack_value(data: bytes, graph: Graph | None = None) -> Any:
    unpickler: Any = pickle.Unpickler(io.BytesIO(data))
    unpickler.persistent_load = lambda _: graph
    return unpickler.load()
