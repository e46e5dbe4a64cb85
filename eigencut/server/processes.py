"""How worker processes are started.

On Linux they are forked from a forkserver that has imported the analysis, which takes milliseconds
and shares its memory. Elsewhere forking is missing or unsafe, and each is a new interpreter.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.machinery import ModuleSpec
from multiprocessing.context import BaseContext
from multiprocessing.process import BaseProcess
from typing import Any

# Requests and jobs already run concurrently, so a library's own threads would oversubscribe the cores.
LIBRARY_VARIABLES = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
LIBRARY_VARIABLES["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # Arrow's own allocator retains freed memory
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_start_lock = threading.Lock()


class _Process(multiprocessing.Process):
    @staticmethod
    def _Popen(process: BaseProcess) -> Any:
        """The hook through which a `multiprocessing` context starts its processes."""
        start_forkserver()
        environment = _set_worker_environment() if START_METHOD == "spawn" else nullcontext()
        with _start_lock, _hide_main_module(), environment:
            return multiprocessing.get_context(START_METHOD).Process._Popen(process)  # type: ignore[attr-defined]


class WorkerContext(BaseContext):
    _name = "spawn"  # so that locks have names, as both methods need
    Process = _Process


def start_forkserver() -> None:
    """Does not block. Call it early, so that the forkserver and the server import concurrently."""
    if START_METHOD == "forkserver":
        from multiprocessing import forkserver

        with _start_lock, _set_worker_environment():
            forkserver.set_forkserver_preload(["eigencut.server.jobs.worker", "eigencut.server.jobs.preload"])
            forkserver.ensure_running()


@contextmanager
def _set_worker_environment() -> Iterator[None]:
    """`multiprocessing` has no `env` argument. Workers get `sys.path`, without the working directory."""
    overrides = {name: value for name, value in LIBRARY_VARIABLES.items() if name not in os.environ}
    overrides |= {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    previous = {name: os.environ[name] for name in overrides if name in os.environ}
    os.environ.update(overrides)
    try:
        yield
    finally:
        for name in overrides:
            del os.environ[name]
        os.environ.update(previous)


@contextmanager
def _hide_main_module() -> Iterator[None]:
    """A child re-runs the user's script, `ec.show` included, unless its spec is named `__main__`."""
    main = sys.modules["__main__"]
    spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec
