"""The time to a first answer in a new process, over the time to import pandas and SciPy's sparse algebra."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.harness import time_call

ROOT = Path(__file__).parents[1]
_RUN_COUNT = 7
_BASELINE = ["-c", "import pandas, scipy.sparse.linalg"]


def run_python(arguments: list[str], directory: str, has_cache: bool) -> None:
    """Run with default settings, and with the bytecode and any machine code in `directory`."""
    variables = {"PYTHONPYCACHEPREFIX": directory, "PYTHONDONTWRITEBYTECODE": "", "EIGENCUT_INTERPRET": ""}
    variables["NUMBA_CACHE_DIR"] = directory if has_cache else mkdtemp(dir=directory)
    command = [sys.executable, *arguments]
    subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, check=True, capture_output=True, timeout=300
    )


def print_timings() -> None:
    example = [
        "-c",
        re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[0],
    ]
    command = "eigencut centrality karate betweenness"
    works = {  # the arguments, whether earlier runs' machine code is kept, and the target ratio
        "importing pandas and scipy.sparse.linalg": (_BASELINE, True, None),
        "the README's example, first run": (example, False, 3),
        "the README's example, later runs": (example, True, 1.6),
        command: (["-m", *command.split()], True, 1.2),
    }
    times: dict[str, list[float]] = {work: [] for work in works}
    with TemporaryDirectory() as directory:
        for _ in range(1 + _RUN_COUNT):  # the first round writes the bytecode, as installing does
            for work, (arguments, has_cache, _) in works.items():
                times[work].append(time_call(partial(run_python, arguments, directory, has_cache))[0])
    minima = [min(seconds[1:]) for seconds in times.values()]
    print(f"\nA new process, the best of {_RUN_COUNT} runs:")
    for (work, (_, _, target)), seconds in zip(works.items(), minima, strict=True):
        ratio = seconds / minima[0]
        verdict = f"  at most {target}×: {'met' if ratio <= target else 'MISSED'}" if target else ""
        print(f"{work:<45} {seconds:8.3f} s {ratio:6.2f}×{verdict}")
