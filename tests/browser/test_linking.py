"""Hovering and selecting highlight the same nodes in every plot, without a request."""

import pytest

HAS_OVERLAY = "({overlay: c}) => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"


@pytest.fixture
def offline(app):
    """Opens a link, and fails the test if anything is requested after that."""
    counts = []

    def open_link(link):
        counts.append(len(app.open_link(link).requests))
        return app

    yield open_link
    assert [url for url in app.requests[counts[0] :] if not url.startswith("data:")] == []


def drag_lasso(app, nodes):
    xs, ys = zip(*map(app.locate_node, nodes), strict=True)
    left, right, top, bottom = min(xs) - 8, max(xs) + 8, min(ys) - 8, max(ys) + 8
    app.drag_mouse((left, top), (right, top), (right, bottom), (left, bottom))


def test_hover_marks_the_node_in_every_plot(offline):
    app = offline("?view=centrality&measure=betweenness")
    assert not app.evaluate_plot("histogram-0", HAS_OVERLAY)
    app.page.mouse.move(*app.locate_node(33))
    assert app.evaluate_plot("histogram-0", HAS_OVERLAY) and app.evaluate_plot("network-0", HAS_OVERLAY)
    assert "0.304" in app.get_text(".tooltip") and "0.304" in app.get_text(".ranking [data-hovered]")


def test_a_click_opens_the_card_and_a_neighbor_leads_on(offline):
    app = offline("").click_node(11)
    assert "Mr. Hi" in app.get_text(".card") and "1 neighbor" in app.get_text(".card")
    app.page.click(".card .chip")
    assert app.get_selection() == [0] and "16 neighbors" in app.get_text(".card")
    app.page.keyboard.press("Escape")
    assert app.get_selection() == []


def test_a_lasso_selects_in_every_plot(offline):
    app = offline("?view=partition")
    drag_lasso(app, [5, 6, 16])
    assert {5, 6, 16} <= set(app.get_selection()) <= {4, 5, 6, 10, 16}
    assert app.page.locator("[data-plot=fiedler] .faded").count() == 1
    app.page.mouse.click(*app.locate_node(33, "fiedler"))
    assert app.get_selection() == [33]


def test_a_lasso_on_the_canvas(offline):
    app = offline("?graph=power")
    x, y = app.locate_node(100)
    app.drag_mouse((x - 30, y - 30), (x + 30, y - 30), (x + 30, y + 30), (x - 30, y + 30))
    assert 100 in app.get_selection() and 1 < len(app.get_selection()) < 1000


def test_brushing_a_histogram(offline):
    app = offline("")
    app.drag_mouse(app.locate_point("histogram", 11.8, 5), app.locate_point("histogram", 17.2, 5))
    assert app.get_selection() == [0, 32, 33]


def test_a_confusion_cell_and_a_legend_entry(offline):
    app = offline("?graph=football&view=clusters&recipe=classic&k=11&dimensions=6")
    app.page.mouse.click(*app.locate_point("confusion", 0, 0))
    assert len(app.get_selection()) == 9
    app.page.get_by_role("button", name="misplaced").click()
    assert len(app.get_selection()) == 10


def test_search(offline):
    app = offline("?graph=football")
    app.page.fill("#search", "michigan")
    assert len(app.get_selection("hovered")) == 5
    app.page.press("#search", "Enter")
    assert app.get_text(".card h2") == "Michigan"


def test_the_table_sorts_filters_and_selects(app):
    app.open_link("?view=centrality&measure=betweenness").click_button("Graph").click_button("Table")
    first_id = app.page.locator('.ag-row[row-index="0"] [col-id="0 id"]')
    for _ in range(2):
        app.page.locator(".ag-header-cell-text", has_text="betweenness").click()
    second_id = app.page.locator('.ag-row[row-index="1"] [col-id="0 id"]', has_text="33")
    second_id.wait_for()
    before = len(app.requests)
    second_id.click()
    app.page.wait_for_selector(".card")
    assert app.get_selection() == [33]
    app.page.get_by_label("club Filter Input").fill("Officer")
    first_id.filter(has_text="33").wait_for()
    app.click_node(32)
    assert app.get_text('.ag-row-selected [col-id="0 id"]') == "32"
    assert [url for url in app.requests[before:] if not url.startswith("data:")] == []


def test_zoom_and_selection_survive_a_change_of_view(app):
    app.open_link("?graph=football").click_node(3)
    app.page.mouse.wheel(0, -300)
    app.page.wait_for_function("() => document.querySelector('[data-plot=network-0]').plot.view.zoom > 1")
    view = app.evaluate_plot("network-0", "plot => plot.view")
    assert app.click_button("Centrality").evaluate_plot("network-0", "plot => plot.view") == view
    assert app.get_selection() == [3]


def test_labels_appear_as_one_zooms_in(app):
    app.open_link("?graph=power")
    assert app.evaluate_plot("network-0", "plot => plot.labels.length") <= 8
    for _ in range(3):
        app.click_button("Zoom in")
    assert app.evaluate_plot("network-0", "plot => plot.labels.length") > 12
