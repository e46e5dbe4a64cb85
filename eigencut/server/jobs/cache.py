"""An LRU cache of graphs, results, memo entries and replies, bounded in bytes."""

import threading
from collections import OrderedDict
from collections.abc import Mapping
from itertools import islice
from typing import Any

from eigencut.analysis.graph import MemoKey
from eigencut.components.specs.view_spec import GraphSpec
from eigencut.server.jobs.job import CacheKey

_OVERHEAD_BYTES = 8192  # Python objects around even the smallest entry
_GRAPH_GROWTH_FACTOR = 4  # a graph builds matrices and labels as it is used
_MAX_TASK_MEMO_ENTRIES = 64


class Cache:
    """Evicts the least recently used entry first.

    Using a result also marks its graph as used, so a graph outlives its results and is counted once.
    Memo entries, which only workers read, stay pickled. A reply's key is a string, and names no graph.
    """

    def __init__(self, capacity: float) -> None:
        self.capacity = capacity
        self.used_bytes = 0
        self._entries: OrderedDict[CacheKey | str, tuple[Any, int]] = OrderedDict()
        self._memos: dict[GraphSpec, dict[MemoKey, bytes]] = {}  # the same entries, by graph
        self._lock = threading.RLock()

    def get(self, key: CacheKey | str) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._mark_used(key)
            return self._entries[key][0]

    def put(self, key: CacheKey, value: Any, packed_size: int) -> bool:
        """Store a value that pickles to `packed_size` bytes. Return False if it is too large."""
        spec, item = key
        size = packed_size * (_GRAPH_GROWTH_FACTOR if item is None else 1) + _OVERHEAD_BYTES + len(repr(key))
        if size > self.capacity / 2:
            return False
        with self._lock:
            if key not in self._entries and (item is None or CacheKey(spec) in self._entries):
                if isinstance(item, MemoKey):
                    self._memos.setdefault(spec, {})[item] = value
                self._insert_entry(key, value, size)
        return True

    def put_reply(self, key: str, value: Any, size: int) -> None:
        with self._lock:
            self.used_bytes -= self._entries.pop(key, (None, 0))[1]
            self._insert_entry(key, value, size + _OVERHEAD_BYTES)

    def get_memo(self, spec: GraphSpec) -> dict[MemoKey, bytes]:
        """The newest memo entries of the graph `spec`."""
        with self._lock:
            return dict(islice(reversed(self._memos.get(spec, {}).items()), _MAX_TASK_MEMO_ENTRIES))

    def update_memo(self, spec: GraphSpec, memo: Mapping[MemoKey, bytes]) -> None:
        for key, packed in memo.items():
            self.put(CacheKey(spec, key), packed, len(packed))

    def evict_source(self, source: str) -> None:
        """Also evict all replies, since any of them may show `source`."""
        with self._lock:
            for key in [key for key in self._entries if isinstance(key, str) or key.spec.source == source]:
                self._evict_entry(key)

    def _insert_entry(self, key: CacheKey | str, value: Any, size: int) -> None:
        self._entries[key] = value, size
        self.used_bytes += size
        self._mark_used(key)
        while self.used_bytes > self.capacity:
            self._evict_entry(next(iter(self._entries)))

    def _mark_used(self, key: CacheKey | str) -> None:
        self._entries.move_to_end(key)
        if isinstance(key, CacheKey):
            self._entries.move_to_end(CacheKey(key.spec))

    def _evict_entry(self, key: CacheKey | str) -> None:
        self.used_bytes -= self._entries.pop(key)[1]
        if isinstance(key, CacheKey) and isinstance(key.item, MemoKey):
            del self._memos[key.spec][key.item]
            if not self._memos[key.spec]:
                del self._memos[key.spec]
