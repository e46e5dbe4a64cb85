"""Progress reports from long computations to the current context's listener."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report_progress(stage: str, fraction: float | None = None) -> None:
    """Report the current `stage` and, if known, its completed `fraction`."""
    if listener := _listener.get():
        listener(stage, fraction)


@contextmanager
def report_progress_to(listener: Listener) -> Iterator[None]:
    with _listener.set(listener):
        yield
