"""The Makefile's choice of an interpreter, on a copy of the files that decide it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
VERSION = (ROOT / ".python-version").read_text().strip()


@pytest.fixture
def directory(tmp_path):
    for name in ("Makefile", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def make_venv(directory):
    directories = Path(sys.executable).parent, Path(sys.executable).resolve().parent  # of uv and of Python
    search_path = os.pathsep.join([*map(str, directories), os.defpath])
    environment = {"PATH": search_path, "HOME": str(directory), "UV_PYTHON_DOWNLOADS": "never"}
    command = ["make", ".venv/pyvenv.cfg"]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, timeout=60)


def write_venv_of_another_python(directory):
    interpreter = directory / ".venv/bin/python"
    interpreter.parent.mkdir(parents=True)
    interpreter.write_text("#!/bin/sh\necho 3.11\n")
    interpreter.chmod(0o755)
    (directory / ".venv/pyvenv.cfg").write_text("version = 3.11.2\n")
    (directory / ".venv/requirements.installed").touch()


def test_a_venv_of_another_python_is_replaced_and_the_right_one_is_kept(directory):
    write_venv_of_another_python(directory)
    stamp = directory / ".venv/requirements.installed"
    assert make_venv(directory).returncode == 0
    assert VERSION in subprocess.check_output([directory / ".venv/bin/python", "-V"], text=True)
    assert not stamp.exists()
    stamp.touch()
    assert make_venv(directory).returncode == 0
    assert stamp.exists()


def test_without_the_interpreter_it_says_how_to_get_one_and_deletes_nothing(directory):
    write_venv_of_another_python(directory)
    (directory / ".python-version").write_text("3.99\n")
    run = make_venv(directory)
    assert run.returncode != 0
    assert "Eigencut needs Python 3.99: install it from" in run.stderr
    assert (directory / ".venv/requirements.installed").exists()
