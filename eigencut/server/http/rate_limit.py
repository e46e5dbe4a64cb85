"""A rate limit that allows bursts, since a whole class may share one address."""

import threading
import time


class RateLimiter:
    """A token bucket per address, which holds `capacity` tokens and refills in `period_seconds`."""

    def __init__(self, capacity: int, period_seconds: float = 60) -> None:
        self._period_seconds, self._interval = period_seconds, period_seconds / capacity
        self._refilled_at: dict[str | None, float] = {}  # when each address's bucket is full again
        self._lock = threading.Lock()

    def is_exhausted(self, address: str | None) -> bool:
        return self._refilled_at.get(address, 0) + self._interval > time.monotonic() + self._period_seconds

    def record_request(self, address: str | None) -> None:
        now = time.monotonic()
        with self._lock:
            active = {key: until for key, until in self._refilled_at.items() if until > now}
            self._refilled_at = active | {address: active.get(address, now) + self._interval}
