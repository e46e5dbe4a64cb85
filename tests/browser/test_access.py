"""Accessibility: axe-core's checks, the keyboard, reduced motion and a phone."""

import os
from pathlib import Path

import pytest

AXE_PATH = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
LINKS = [
    "#select=0.31",
    "?view=centrality&measure=eigenvector#select=0",
    "?view=centrality&mode=compare&graph=barbell",
    '?view=partition&rule=st#edits=[["remove_edge","0","31"]]',
    "?view=spectrum",
    "?view=clusters&graph=football&paint=both",
]


def find_serious_violations(app):
    app.page.evaluate(AXE_PATH.read_text(encoding="utf-8"))
    violations = app.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [item for item in violations if item["impact"] in ("serious", "critical")]
    return [(item["id"], item["nodes"][0]["html"]) for item in serious]


@pytest.mark.skipif(
    not AXE_PATH.exists() and not os.environ.get("CI"), reason="Run `npm ci` to get axe-core."
)
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(make_app, theme):
    app = make_app(color_scheme=theme)
    for link in LINKS:
        assert find_serious_violations(app.open_link(link)) == [], link
    app.click_button("Table").page.wait_for_selector(".ag-row")
    assert find_serious_violations(app) == []
    for selector in ("#picker button", "header [data-dialog=upload]"):
        app.page.click(selector)
        assert find_serious_violations(app) == [], selector
        app.page.keyboard.press("Escape")


def test_keyboard_focus_survives_a_render(app):
    app.open_link("?view=centrality").page.get_by_role("button", name="Closeness").focus()
    app.page.keyboard.press("Tab")
    app.page.keyboard.press("Enter")
    assert "betweenness" in app.wait_until_idle().headline
    assert app.get_text(":focus-visible") == "Betweenness"


def test_the_theme_persists_across_a_reload(app):
    app.open_link().click_button("Theme").page.reload()
    assert app.wait_until_idle().page.get_attribute("html", "data-theme") == "dark"


@pytest.mark.parametrize(("motion", "morphs"), [("no-preference", True), ("reduce", False)])
def test_layouts_morph_unless_motion_is_reduced(make_app, motion, morphs):
    app = make_app(reduced_motion=motion).open_link().click_button("Circle")
    assert app.evaluate_plot("network-0", "plot => Boolean(plot.morph)") == morphs


def test_a_phone_needs_no_horizontal_scrolling(make_app):
    app = make_app(width=390, height=844, is_mobile=True, has_touch=True)
    for link in LINKS:
        assert app.open_link(link).page.evaluate("document.documentElement.scrollWidth") == 390, link
        assert app.evaluate_plot("network-0", "plot => Math.min(plot.width, plot.height)") > 300, link
