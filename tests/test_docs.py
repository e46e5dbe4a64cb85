"""The docs' examples run, and their link targets exist."""

import doctest
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import eigencut as ec
from tests.samples import write_relation_files

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PRINT_CALL = re.compile(r"^(print\(.*\))  # (.*)$", re.MULTILINE)
MARK = "<output>"
WITH_DOCTESTS = [
    path
    for directory in ("analysis", "components", "eigencut")
    for path in sorted((ROOT / directory).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.fixture(autouse=True)
def enable_interpretation(monkeypatch):
    """The examples run with the users' default."""
    monkeypatch.delenv("EIGENCUT_INTERPRET", raising=False)


def find_code_blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def run_python(*arguments, directory):
    process = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments], cwd=directory, capture_output=True, timeout=300
    )
    assert process.returncode == 0, process.stderr.decode()
    return process.stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if find_code_blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch):
    """A comment after `print(...)` is its output, with … for anything left out."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    program = "\n".join(find_code_blocks(page, "python"))
    calls = re.findall(PRINT_CALL, program)
    marked = re.sub(PRINT_CALL, rf"print('{MARK}'); \1; print('{MARK}')", program)
    printed = run_python("-c", marked, directory=tmp_path).decode().split(MARK)[1::2]
    for (call, expected), output in zip(calls, printed, strict=True):
        pattern = ".*".join(map(re.escape, " ".join(expected.split()).split("…")))
        assert re.fullmatch(pattern, " ".join(output.split())), call


@pytest.mark.parametrize("path", WITH_DOCTESTS, ids=lambda path: path.stem)
def test_doctests_pass(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    module = import_module(".".join(["eigencut", *parts[parts[0] == "eigencut" :]]).removesuffix(".__init__"))
    outcome = doctest.testmod(module, extraglobs={"ec": ec}, optionflags=doctest.NORMALIZE_WHITESPACE)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("line", find_code_blocks(ROOT / "docs/command-line.md", "text")[0].splitlines())
def test_commands_run(line, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\n")
    write_relation_files(tmp_path)
    (tmp_path / "people.csv").write_text("id,team\na,red\nb,red\nc,blue\n")
    assert len(run_python("-m", *shlex.split(line.split(">")[0]), directory=tmp_path).splitlines()) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
