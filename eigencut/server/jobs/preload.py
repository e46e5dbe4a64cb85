"""Worker initialization. On Linux the forkserver imports this once for all workers."""

import gc
import os
import sys

import eigencut.components.views.registry  # these have the functions of jobs, and take 0.35 s to import
import eigencut.server.storage.reading  # noqa: F401
from eigencut.analysis.compute.jit import import_numba, load_cached_kernels
from eigencut.analysis.registry import list_analyses

list_analyses()
import_numba().core.registry.cpu_target.target_context.refresh()  # most of the cost of loading a first kernel
if sys.platform == "linux":  # at every fork, since the warm-up may have compiled more
    os.register_at_fork(before=load_cached_kernels)
gc.freeze()  # or each worker's collector would write to the shared pages, which copies them
