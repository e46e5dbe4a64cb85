"""One quick call of every declared method, so that no request waits for numba's compiler."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from eigencut.analysis.compute.parallel import may_interpret
from eigencut.analysis.errors import EigencutError
from eigencut.analysis.loading import load
from eigencut.analysis.registry import get_analysis, list_analyses
from eigencut.server.jobs.job import Work


def iter_warm_up_work() -> Iterator[Work]:
    graphs = {
        "karate": list_analyses(),
        "lesmis": [get_analysis("centrality")],  # weighted
        "polblogs": [get_analysis("layout"), get_analysis("spectrum")],  # large graphs use other kernels
    }
    for source, selected in graphs.items():
        for analysis in selected:
            for arguments in analysis.iter_warmup_arguments():
                yield Work(partial(_run_trial, analysis.function, source, arguments), may_compile=True)


def _run_trial(function: Callable[..., Any], source: str, arguments: dict[str, Any]) -> None:
    with may_interpret.set(False), suppress(EigencutError):  # not every method suits every graph
        function(load(source), **arguments)
