"""A real server on a free loopback port, for tests and benchmarks."""

from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from eigencut.server.http.serving import Server
from eigencut.server.settings import Settings


@contextmanager
def run_server(**settings):
    """Yields the address, with any prefix and no closing slash. Uploads go to a temporary directory."""
    with TemporaryDirectory() as directory:
        defaults = {"host": "127.0.0.1", "port": 0, "data_dir": directory, "warm_up": False}
        with closing(Server(Settings(**defaults | settings))) as server:
            yield server.url
