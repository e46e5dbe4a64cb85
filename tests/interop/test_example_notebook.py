"""The example notebook runs in a real kernel, and its outputs match its text."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
EXPECTED_OUTPUTS = [
    "'closeness': '0', 'betweenness': '0', 'eigenvector': '33'",
    "Equal to networkx: True",
    "Misplaced: ['8']",
    "1.0, 3.0, 3.0, 4.0, 5.0]\nw₂ᵀLw₂: 1.0",
    "0.066 ≤ 0.132 ≤ 0.514",
    "Best at d = 6: ARI 0.87",
    "SpectralClustering: ARI 1.00",
]


def test_the_lectures_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs/lectures.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    stdout = "".join(output["text"] for output in outputs if output.get("name") == "stdout")
    assert [expected for expected in EXPECTED_OUTPUTS if expected not in stdout] == [], stdout
    assert sum("application/vnd.plotly.v1+json" in output.get("data", {}) for output in outputs) == 6
