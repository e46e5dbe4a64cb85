"""The Filter panel, from the toolbar to the picture."""

import numpy as np

from tests.browser.test_cuts import get_strip_text

COUNT_VISIBLE = "plot => plot.sizes.filter(Boolean).length"


def add_filter(app, name):
    menu = app.page.get_by_label("Add a filter")
    if not menu.is_visible():
        app.page.locator("[data-plot=network-0]").hover()
        app.page.get_by_role("button", name="Filter").first.click()
    menu.select_option(label=name)
    return app.wait_until_idle()


def test_hiding_keeps_the_results_and_analyzing_does_not(app):
    unfiltered = app.open_link("?view=partition&place=5").headline
    add_filter(app, "k-core").page.locator(".filters input[type=number]").fill("4")
    app.page.keyboard.press("Enter")
    assert "Leaves 10 members and 25 edges" in app.wait_until_idle().get_text(".filters")
    assert (app.headline, app.evaluate_plot("network-0", COUNT_VISIBLE)) == (unfiltered, 10)
    assert "Showing 10 of 34 members" in get_strip_text(app) and "whole graph" in get_strip_text(app)

    app.click_button("Analyze what is left")
    assert "Analyzing only 10 of 34 members" in get_strip_text(app)
    assert app.headline != unfiltered and "place" not in app.link
    assert app.click_button("Undo").evaluate_plot("network-0", COUNT_VISIBLE) == 34
    assert app.click_button("Redo").open_link(app.page.url).evaluate_plot("network-0", COUNT_VISIBLE) == 10


def test_steps_by_column_result_and_neighborhood_narrow_in_turn(app):
    add_filter(app.open_link("?graph=football&view=centrality#select=0"), "Neighborhood of a node")
    assert app.evaluate_plot("network-0", COUNT_VISIBLE) == 13
    add_filter(app, "conference").page.get_by_role("button", name="Only Mountain West").click()
    assert app.wait_until_idle().evaluate_plot("network-0", COUNT_VISIBLE) == 8
    add_filter(app, "Closeness").page.locator("input[type=number][aria-label='Closeness from']").fill("0.41")
    app.page.keyboard.press("Enter")
    assert 0 < app.wait_until_idle().evaluate_plot("network-0", COUNT_VISIBLE) < 8
    app.page.locator("[data-action=remove-filter]").last.click()
    assert app.wait_until_idle().evaluate_plot("network-0", COUNT_VISIBLE) == 8


def test_the_date_slider_narrows_the_edges(app, tmp_path):
    days = np.datetime64("2020-01-01") + np.arange(101)
    rows = [f"n{index},n{(index + 1) % 101},{day}" for index, day in enumerate(days)]
    (tmp_path / "calls.csv").write_text("\n".join(["source,target,day", *rows]))
    add_filter(app.open_link().upload_files(tmp_path / "calls.csv"), "day")
    track = app.page.locator(".filter-track").bounding_box()
    center_y = track["y"] + track["height"] / 2
    app.drag_mouse((track["x"] + 8, center_y), (track["x"] + track["width"] / 2, center_y)).wait_until_idle()
    first = app.page.locator("input[type=date]").first.input_value()
    assert "2020-02-18" <= first <= "2020-02-22"
    edge_count = int((days >= np.datetime64(first)).sum())
    assert f"{edge_count} of 101 edges (day: from {first})" in get_strip_text(app)
    assert f"{edge_count} edges" in app.click_button("Analyze only these").headline


def test_a_filter_that_leaves_nothing_or_does_not_fit_can_be_undone(app):
    app.open_link('?filters=analyze#edits=[["filter_core",9]]')
    assert "0 of 34 members" in get_strip_text(app)
    app.open_link('#edits=[["filter_nodes","age",{}]]')
    assert "no node column “age”" in get_strip_text(app)
    assert app.click_button("Undo").evaluate_plot("network-0", COUNT_VISIBLE) == 34
