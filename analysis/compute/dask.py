"""Runs blocks on an existing Dask cluster. Dask is imported only on connection."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import EigencutError

TIMEOUT_SECONDS = 10.0  # for the scheduler, or for a first or replacement worker
_LOCAL_REMEDY = "or omit `scheduler` to run on this machine."


class ClusterError(EigencutError):
    """A failure of the cluster itself, as opposed to an exception in the submitted function."""


class Cluster:
    """Runs `function(shared, block)` on the workers, each of which receives `shared` once."""

    def __init__(self, client: Any, function: Callable[[Any, Any], Any], shared: Any, timeout: float) -> None:
        self._client, self._function, self._timeout = client, function, timeout
        self._require_worker()
        # A task, unlike scattered data, is run again if the workers that hold its result die.
        self._shared = client.submit(_PickledValue, pickle.dumps(shared), pure=False)
        self.thread_count = sum(client.nthreads().values())

    def submit_block(self, block: Any) -> Any:
        return self._client.submit(_run_block, self._function, self._shared, block, pure=False)

    def wait_for_result(self, future: Any) -> Any:
        """Retry after each timeout while the cluster has a worker."""
        while True:
            try:
                return future.result(timeout=self._timeout)
            except TimeoutError:
                if future.status == "error":
                    raise
                self._require_worker()

    def _require_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=self._timeout)
        except TimeoutError as error:
            raise ClusterError(
                f"The Dask cluster has no workers after {self._timeout:g} s. "
                f"Start some with `dask worker ADDRESS`, {_LOCAL_REMEDY}"
            ) from error


class _PickledValue:
    """Sent as bytes: Dask would deserialize arrays as read-only, for which numba would recompile."""

    def __init__(self, payload: bytes) -> None:
        self._payload, self.value = payload, pickle.loads(payload)

    def __reduce__(self) -> tuple[Any, ...]:
        return _PickledValue, (self._payload,)


def _run_block(function: Callable[[Any, Any], Any], shared: _PickledValue, block: Any) -> Any:
    return function(shared.value, block)


@contextmanager
def connect_cluster(
    address: str, function: Callable[[Any, Any], Any], shared: Any, timeout: float | None
) -> Iterator[Cluster]:
    """Exiting the context cancels the blocks that have not started."""
    timeout = timeout or TIMEOUT_SECONDS
    try:
        import dask
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise ClusterError(
            f'`scheduler` requires Dask. Install it with `pip install "eigencut[cluster]"`, {_LOCAL_REMEDY}'
        ) from error
    try:
        if not address.strip():  # Dask would start a local cluster
            raise ValueError(address)
        client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at “{address}”. Check the address (tcp://HOST:PORT), {_LOCAL_REMEDY}"
        ) from error
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            cluster = Cluster(client, function, shared, timeout)
        yield cluster
    except (KilledWorker, FutureCancelledError, OSError) as error:
        raise ClusterError(
            f"The Dask cluster at “{address}” lost this work: its scheduler disconnected or its workers "
            f"crashed. Check that they all have this version of Eigencut and enough memory, {_LOCAL_REMEDY}"
        ) from error
    finally:
        client.close()
