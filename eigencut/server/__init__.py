"""The server: settings, stored uploads, workers and HTTP."""

import os

from eigencut.server.allocator import limit_arenas
from eigencut.server.processes import LIBRARY_VARIABLES


def configure_process() -> None:
    """Tune a process that only serves. The thread limits apply only if NumPy is not yet imported."""
    limit_arenas()
    os.environ.update(LIBRARY_VARIABLES | dict(os.environ))
