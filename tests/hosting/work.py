"""Functions for the service to run. Workers import them by name."""

import os
import signal
import sys
import time
from pathlib import Path

import numpy as np

from eigencut.analysis.compute.progress import report_progress
from eigencut.analysis.compute.resources import require_memory
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.memo import memoize_on_graph


def log_pid(log):
    with Path(log).open("a") as file:
        file.write(f"{os.getpid()}\n")


def get_pid(graph, tag=None):
    return os.getpid()


def get_environment(graph):
    return {"nice": os.nice(0), "threads": os.environ.get("OPENBLAS_NUM_THREADS")}


def get_oom_score(graph):
    return int(Path("/proc/self/oom_score_adj").read_text())


def is_stdin_null(graph):
    return os.path.samestat(os.fstat(sys.stdin.fileno()), Path(os.devnull).stat())


def wait_for_gate(graph, directory, tag=None, megabytes=0):
    """Log the pid in `directory`/runs, and then block until `directory`/open exists."""
    array = np.ones(megabytes * 2**17)
    log_pid(Path(directory, "runs"))
    report_progress("At the gate", 0.25)
    while not Path(directory, "open").exists():
        time.sleep(0.01)
    del array
    return tag


def wait_at_barrier(graph, directory, count, tag):
    """Block until `count` calls have started."""
    log_pid(Path(directory, "met"))
    while len(Path(directory, "met").read_text().split()) < count:
        time.sleep(0.01)
    return count


@memoize_on_graph
def memoize_gate(graph, /, *, directory, tag):
    return wait_for_gate(graph, directory, tag)


def block_with_gil(graph, directory):
    log_pid(Path(directory, "runs"))
    return sum(range(10**10))


def kill_worker(graph, log, times=1, signal_number=signal.SIGTERM):
    log_pid(log)
    if len(Path(log).read_text().split()) <= times:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.kill(os.getpid(), signal_number)
    return "survived"


def request_memory(graph, megabytes):
    require_memory(megabytes * 2**20, "This", "Ask for less.")


def allocate_memory(graph, megabytes):
    array = np.ones(megabytes * 2**17)
    time.sleep(60)
    return len(array)


def make_zeros(graph, kilobytes, tag=None):
    return graph, np.zeros(kilobytes * 128)


def memoize_zeros(graph, tag):
    memoize_on_graph(lambda graph, tag: np.zeros(100 * 128))(graph, tag)


def raise_user_error(graph, log):
    log_pid(log)
    raise EigencutError("Not this one.", {"Ignore weights": {"weights": "ignore"}})


def raise_key_error(graph, word):
    raise KeyError(word)


def make_unpicklable(graph):
    return lambda: None
