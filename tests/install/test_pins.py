import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
RUNTIME, GROUPS = PROJECT["project"]["dependencies"], PROJECT["dependency-groups"]
DECLARED = {
    "requirements.txt": RUNTIME,
    "requirements-dev.txt": RUNTIME + GROUPS["test"] + GROUPS["lint"],
    "requirements-bench.txt": GROUPS["bench"],
}


def read_pins(name):
    return [line for line in (ROOT / name).read_text().splitlines() if "==" in line]


@pytest.mark.parametrize("name", DECLARED)
def test_pins_satisfy_the_declared_dependencies(name):
    versions = dict(line.split()[0].split("==") for line in read_pins(name))
    for requirement in map(Requirement, DECLARED[name]):
        version = versions.get(canonicalize_name(requirement.name))
        assert version and version in requirement.specifier, f"Run `make pins`: {name} lacks {requirement}."


def test_the_versions_that_users_get_are_the_ones_tested():
    runtime, tested = (
        {line.split()[0] for line in read_pins(f"requirements{suffix}.txt")} for suffix in ("", "-dev")
    )
    assert runtime <= tested


@pytest.mark.parametrize("name", [*DECLARED, "package-lock.json"])
def test_lock_files_name_no_download_address(name):
    text = (ROOT / name).read_text(encoding="utf-8")
    assert ('"resolved"' if name.endswith(".json") else "://") not in text


@pytest.mark.install
@pytest.mark.parametrize("name", ["requirements.txt", "requirements-dev.txt"])
@pytest.mark.parametrize(
    ("platform", "has_pymetis"),
    [
        ("x86_64-pc-windows-msvc", False),
        ("aarch64-apple-darwin", True),
        ("x86_64-unknown-linux-gnu", True),
        ("aarch64-unknown-linux-gnu", False),
    ],
)
def test_the_pins_resolve_from_wheels_alone(name, platform, has_pymetis):
    command = [sys.executable, "-m", "uv", "pip", "compile", name, "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--python-platform", platform]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert ("pymetis==" in run.stdout) == has_pymetis


def test_every_file_names_the_same_python():
    version = (ROOT / ".python-version").read_text().strip()
    assert PROJECT["project"]["requires-python"] == f">={version}"
    assert f"FROM python:{version}-slim" in (ROOT / "Dockerfile").read_text()
    assert f"Python {version}" in (ROOT / "README.md").read_text(encoding="utf-8")
