"""The cut rules and the filters on the page, without a browser."""

import json

import pytest

from eigencut.analysis.editing.filters import apply_filters
from eigencut.components.controls.filters import render_filter_panel
from eigencut.components.specs.context import RequestContext
from tests.export.test_script import assert_same, run_link
from tests.page.direct import DirectService, render_text

CORE = ["filter_core", 3]


def list_options(tree):
    if isinstance(tree, str):
        return []
    values = [tree[1]["value"]] if tree[0] == "option" and tree[1]["value"] else []
    return values + [value for child in tree[2:] for value in list_options(child)]


@pytest.mark.parametrize("link", [{"view": "clusters", "level": "1"}, {"view": "centrality", "scale": "raw"}])
def test_every_filter_in_the_menu_applies(link):
    context = RequestContext(DirectService(), {"graph": "dolphins", **link})
    steps = [json.loads(value) for value in list_options(render_filter_panel(context))]
    assert len(steps) > 12
    assert all(apply_filters(context.graph, [step]).nodes.any() for step in steps)


@pytest.mark.parametrize(
    "link",
    [
        {"rule": "profile", "place": 5},
        {"rule": "local", "source": "5", "place": 3},
        {"rule": "st", "filters": "analyze", "edits": json.dumps([CORE, ["remove_nodes", "2"]])},
        {"rule": "ratio", "edits": json.dumps([CORE, ["remove_nodes", "0"]])},
    ],
)
def test_the_script_reproduces_the_cut_on_screen(link):
    screen, variables = run_link(view="partition", **link)
    assert_same(variables["cut"], screen.results[0])


def test_a_disconnected_graph_claims_no_best_cut():
    text = render_text(DirectService(), graph="planted", between=0, view="partition", rule="exact")
    assert "best possible" not in text and "a cut between the graph’s components costs 0" in text
