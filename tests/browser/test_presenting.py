"""Presenting mode, the header, and axe-core's checks of the teaching screens."""

import os

import pytest

from tests.browser.test_access import AXE_PATH, find_serious_violations


@pytest.fixture
def projector(make_app):
    return make_app(width=1280, height=720)


def get_font_size(app, selector):
    return app.page.locator(selector).first.evaluate("text => parseFloat(getComputedStyle(text).fontSize)")


def list_plots(app):
    return app.page.locator("[data-plot]").evaluate_all("plots => plots.map(plot => plot.dataset.plot)")


def test_presenting_enlarges_the_type_and_the_network_and_can_be_left_by_keyboard(projector):
    app = projector.open_link("?lesson=cuts&step=5")
    normal_size = get_font_size(app, ".lesson-text p")
    app.click_button("Present")
    assert get_font_size(app, ".lesson-text p") >= 22 > normal_size
    assert list_plots(app) == ["network-0"]
    assert app.page.locator(".stage").bounding_box()["width"] > 850
    assert not app.page.locator(".sidebar").is_visible()
    app.page.keyboard.press("Enter")
    assert get_font_size(app.wait_until_idle(), ".lesson-text p") == normal_size
    assert "present" not in app.page.url


def test_controls_open_on_demand_and_close_at_the_next_step(projector):
    app = projector.open_link("?lesson=cuts&step=9&present=1")
    assert list_plots(app) == ["network-0", "thresholds"]
    app.click_button("Controls").click_button("Median")
    assert "17 members from 17" in app.headline
    app.page.select_option("[name=panel]", "fiedler")
    assert list_plots(app.wait_until_idle()) == ["network-0", "fiedler"]
    app.click_button("Next")
    assert app.page.locator(".lesson-text").is_visible()
    assert not app.page.locator(".sidebar").is_visible()
    assert app.page.url.endswith("?lesson=cuts&step=10&present=1")


def test_one_click_explains_a_number_whatever_the_panel(projector):
    app = projector.open_link("?view=centrality&present=1")
    assert app.get_text(".side h2").startswith("Ranking")
    assert app.click_node(33).get_text(".side h2") == "Why 33 scores 0.550"


def test_the_header_fits_on_one_line_with_the_weights_meaning(projector):
    app = projector.open_link("?graph=lesmis")
    assert app.page.locator("header").bounding_box()["height"] < 56
    assert app.page.locator(".picker .muted").evaluate("text => text.scrollWidth <= text.clientWidth")
    last = app.page.get_by_role("button", name="Theme").bounding_box()
    assert last["x"] + last["width"] <= 1280


@pytest.mark.skipif(
    not AXE_PATH.exists() and not os.environ.get("CI"), reason="Run `npm ci` to get axe-core."
)
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_lessons_presenting_and_sharing(make_app, theme):
    app = make_app(width=1280, height=720, color_scheme=theme)
    for link in ("view=lessons", "lesson=centrality&answer=1&embed=1", "lesson=cuts&step=11&present=1"):
        app.open_link(f"?{link}")
        assert find_serious_violations(app) == []
    app.click_button("Controls").click_button("Share").page.wait_for_selector(".qr")
    assert find_serious_violations(app) == []
