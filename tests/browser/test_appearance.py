"""The network's toolbar and gestures: appearance, dragging, zoom, the map, and finding a node."""

import json

import numpy as np
import pytest
from lxml import etree
from playwright.sync_api import expect

import eigencut as ec
from eigencut.components import serialization
from eigencut.server.jobs.cache import Cache
from eigencut.server.reply_cache import ReplyCache
from tests.browser.test_export import download_file

LABELS = "plot => plot.labels.map(label => label.text)"
PHONE = {"width": 390, "height": 720, "is_mobile": True, "has_touch": True}


def select_option(app, name, value):
    app.page.select_option(f"[name={name}]", value)
    return app.wait_until_idle()


def find_largest_node(app):
    return app.evaluate_plot("network-0", "plot => plot.order.at(-1)")


def test_color_size_and_label_by_results_not_yet_visited_hold_in_every_view(app):
    app.open_link("?graph=karate").click_button("Appearance")
    select_option(app, "node_color", "(side)")
    select_option(app, "node_size", "(betweenness)")
    select_option(app, "node_label", "club")
    for view in ("Graph", "Spectrum"):
        assert "side A (" in app.click_button(view).get_text("[data-plot=network-0] .legend")
        assert "Betweenness:" in app.get_text("[data-plot=network-0] .legend") and find_largest_node(app) == 0
        assert set(app.evaluate_plot("network-0", LABELS)) == {"Mr. Hi", "Officer"}
    expect(app.page.locator(".network-panel.appearance")).to_be_visible()
    assert find_largest_node(app.click_button("Reset")) == 33 and "node_size" not in app.link


def test_a_dragged_position_persists_in_other_views_and_in_the_link(app):
    app.open_link("?graph=karate")
    (x, y), other = app.locate_node(16), app.locate_node(0)
    app.drag_mouse((x, y), (x + 90, y - 120)).wait_until_idle()
    assert app.get_selection() == [] and list(json.loads(app.link["moved"])) == ["16"]
    for _ in range(2):
        assert [*app.locate_node(16), *app.locate_node(0)] == pytest.approx([x + 90, y - 120, *other], abs=1)
        app.click_button("Centrality").click_button("Graph").open_link(app.page.url)
    assert "moved" not in app.click_button("Circle").link


def test_a_touch_drags_a_selected_node_and_scrolls_from_any_other(make_app):
    app = make_app(width=390, height=720, is_mobile=True, has_touch=True).open_link("#select=16")
    session = app.context.new_cdp_session(app.page)

    def swipe_up(node):
        x, y = app.locate_node(node)
        for kind, offset in [
            ("Start", 0),
            *(("Move", offset) for offset in range(10, 90, 10)),
            ("End", None),
        ]:
            points = [] if offset is None else [{"x": x, "y": y - offset}]
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        return y - app.wait_until_idle().locate_node(node)[1], app.page.evaluate("scrollY")

    assert swipe_up(16) == pytest.approx((80, 0), abs=3)
    moved = app.page.url
    assert swipe_up(33)[1] > 30 and app.page.url == moved


def test_on_a_large_graph_a_selected_node_is_dragged(app):
    app.open_link("?graph=power&select=100")
    x, y = app.locate_node(100)
    app.drag_mouse((x, y), (x + 40, y + 30)).wait_until_idle()
    assert app.locate_node(100) == pytest.approx((x + 40, y + 30), abs=1)


def test_the_link_holds_the_zoom_and_the_maximized_network(app):
    width = app.open_link("?graph=football").evaluate_plot("network-0", "plot => plot.width")
    app.click_button("Maximize the network").click_button("Zoom in").wait_for_frame()
    before = app.locate_node(7)
    assert app.open_link(app.page.url).locate_node(7) == pytest.approx(before, abs=1)
    assert app.evaluate_plot("network-0", "plot => plot.width") > 1.5 * width
    app.page.keyboard.press("Escape")
    assert app.click_button("Show the whole network").link == {"graph": "football"}


def test_a_typed_link_maximizes_the_network(app):
    assert app.open_link("?maximized=true").page.locator(".main").bounding_box()["width"] == 1440


def test_a_found_node_comes_into_view_with_its_label_and_the_rest_fades(app):
    app.open_link("?graph=football")
    for _ in range(4):
        app.click_button("Zoom in")
    outside_label = app.evaluate_plot(
        "network-0", "plot => plot.graph.labels.find((_, node) => !plot.isInView(node))"
    )
    app.page.fill("#search", outside_label)
    app.page.press("#search", "Enter")
    [node] = app.wait_for_frame().get_selection()
    assert app.evaluate_plot("network-0", "(plot, node) => plot.isInView(node)", node)
    assert app.evaluate_plot("network-0", LABELS)[0] == outside_label
    focus_count = app.evaluate_plot("network-0", "plot => plot.focus.reduce((sum, one) => sum + one)")
    assert (
        f"{focus_count - 1} neighbors" in app.get_text(".card")
        and app.page.locator(".main .faded").count() == 1
    )


def test_all_neighbors_can_be_listed_and_selected(app):
    app.open_link("?graph=barbell&size=50&select=0").click_button("List all 49")
    assert app.page.locator(".card .chip").count() == 49
    assert len(app.click_button("Select the neighbors").get_selection()) == 50


def test_a_click_on_the_map_opens_a_group(app):
    app.open_link("?graph=planted&groups=20").click_button("Map of groups")
    assert len(app.evaluate_plot("network-0", LABELS)) == 20
    app.click_node(0)
    counts = app.evaluate_plot("network-0", "plot => [plot.order.length, plot.graph.size]")
    assert counts[0] == counts[1] / 20
    assert app.click_button("Back to the map").evaluate_plot("network-0", "plot => plot.graph.size") == 20
    assert "map" not in app.click_button("All nodes").link


def test_hidden_nodes_are_not_drawn_named_or_selected(app):
    app.open_link('?graph=karate#edits=[["filter_core",4]]')
    core = [0, 1, 2, 3, 7, 8, 13, 30, 32, 33]
    assert sorted(map(int, app.evaluate_plot("network-0", LABELS))) == core
    box = app.page.locator("[data-plot=network-0] .area").bounding_box()
    app.drag_mouse((box["x"] + 2, box["y"] + 2), (box["x"] + box["width"] - 2, box["y"] + box["height"] - 2))
    assert app.get_selection() == core


def test_a_straight_drag_across_the_scatter_is_a_box(app):
    app.open_link("?view=centrality&mode=compare")
    app.drag_mouse(app.locate_point("scatter", 0.5, 0.1), app.locate_point("scatter", 0.58, 0.45))
    assert app.get_selection() == [0, 2, 31, 32, 33]
    app.drag_mouse(app.locate_point("scatter", 0.545, 0.05), app.locate_point("scatter", 0.58, 0.05))
    assert app.get_selection() == [0, 2, 33]


def test_a_label_contrasts_with_its_halo(make_app):
    app = make_app(width=1280, height=720).open_link("?view=centrality&mode=compare&present=1")
    luminances = """plot => plot.labels.map(({color, halo}) => [color, halo].map(fillStyle => {
        const context = Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), {fillStyle});
        context.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map(value => (value / 255) ** 2.2);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    }))"""
    for slot in range(3):
        pairs = np.sort(app.evaluate_plot(f"network-{slot}", luminances))
        assert len(pairs) > 3 and (pairs[:, 1] / pairs[:, 0]).min() > 4


def test_on_a_phone_the_explanation_scrolls_clear_of_the_card_and_no_hint_names_shift(make_app):
    app = make_app(**PHONE).open_link("?view=centrality&select=0")
    app.page.evaluate("scrollTo(0, 1e6)")
    working, card = (app.page.locator(part).bounding_box() for part in (".working", ".card"))
    assert working["y"] + working["height"] <= card["y"]
    assert "Shift" not in app.get_text("body")


def test_degrees_can_be_seen_and_selected_log_log(app):
    app.open_link("?graph=polblogs&log_degrees=true")
    assert {"1", "10", "100"} <= set(app.page.locator("[data-plot=histogram] .xtick").all_text_contents())
    app.drag_mouse(app.locate_point("histogram", 200, 1), app.locate_point("histogram", 400, 1))
    degrees = ec.centrality(ec.load("polblogs"), "degree", scale="raw").values.to_numpy()
    lowest = degrees[app.get_selection()].min()
    assert 160 < lowest < 250 and app.get_selection() == np.flatnonzero(degrees >= lowest).tolist()


def test_an_export_has_a_node_where_it_was_dragged(app):
    svg = download_file(app.open_link('?graph=six#moved={"1":[1000,1000]}&zoom=1000_1000_1'), "svg")
    names = etree.fromstring(svg).xpath("//*[@class='labels']/*/text()")
    assert set(names) == {"1"}


def test_a_huge_graph_is_sampled_and_a_selected_node_is_complete(app, monkeypatch):
    # The server is shared, and its cached replies assume that the limits are constant.
    monkeypatch.setattr(ReplyCache, "find_reply", lambda *_: None)
    monkeypatch.setattr(Cache, "put_reply", lambda *_: None)
    for name, value in {
        "_MAX_UNSAMPLED_EDGE_COUNT": 200,
        "_EDGE_SAMPLE_SIZE": 100,
        "_HUGE_NODE_COUNT": 50,
        "_MAX_HUGE_COLUMN_COUNT": 0,
    }.items():
        monkeypatch.setattr(serialization, name, value)
    assert "1 edge in 7 is drawn" in app.open_link("?graph=football").get_text(".legend")
    assert app.evaluate_plot(
        "network-0", "plot => [plot.graph.source.length, plot.graph.attributes.length]"
    ) == [
        88,
        0,
    ]
    assert "12 neighbors" in app.click_node(0).get_text(".card") and "conference" in app.get_text(".card")
