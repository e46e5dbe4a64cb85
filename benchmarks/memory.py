"""The peak memory of a running server."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from benchmarks.serving import measure_megabytes


@contextmanager
def track_peak_megabytes(server: psutil.Process) -> Iterator[Callable[[], float]]:
    """Yields a function that gives the highest of `measure_megabytes` so far, sampled four times a second."""
    done, samples = threading.Event(), [measure_megabytes(server)]

    def sample_memory() -> None:
        while not done.wait(0.25):
            samples.append(measure_megabytes(server))

    threading.Thread(target=sample_memory, daemon=True).start()
    try:
        yield lambda: max(samples)
    finally:
        done.set()
