"""Labels are legible and distinct, and the phone layout keeps the controls near the network."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

LABELS = "plot => plot.labels.map(label => label.text)"


def test_long_names_keep_their_ends_and_name_the_fiedler_bars(app, tmp_path):
    name = "Institute for Applied Systems Analysis {}".format
    (tmp_path / "long.csv").write_text(
        "source,target\n" + "".join(f"{name(i)},{name(i + 1)}\n" for i in range(3))
    )
    app.open_link().upload_files(tmp_path / "long.csv").click_button("Partition")
    assert len(set(app.evaluate_plot("network-0", LABELS))) == 4
    ticks = app.page.locator("[data-plot=fiedler] .xtick").all_text_contents()
    assert [tick[0] + tick[-1] for tick in ticks] in (["I0", "I1", "I2", "I3"], ["I3", "I2", "I1", "I0"])


def test_a_large_network_labels_its_top_node(app):
    top_label = app.open_link("?graph=power&view=centrality&measure=degree").headline.split()[1]
    assert top_label in app.evaluate_plot("network-0", LABELS)


def test_presented_labels_have_a_minimum_font_size(make_app):
    app = make_app(width=1280, height=720).open_link("?graph=dolphins&present=1")
    assert min(app.evaluate_plot("network-0", "plot => plot.labels.map(label => label.size)")) > 11


def test_ticks_of_a_column_with_many_values_do_not_overlap(app):
    app.open_link("?graph=planted&groups=20&view=clusters&column=group&k=20")
    ticks = app.page.locator("[data-plot=confusion] .ytick text").all()
    y_values = sorted(tick.bounding_box()["y"] for tick in ticks)
    assert min(lower - upper for upper, lower in pairwise(y_values)) >= 9


def test_a_phone_has_the_controls_under_the_network_and_shows_the_table_when_asked(make_app):
    app = make_app(width=390, height=844, is_mobile=True, has_touch=True).open_link("?view=partition")
    y_values = [app.page.locator(part).bounding_box()["y"] for part in (".main", ".sidebar", ".rules")]
    assert y_values == sorted(y_values)
    expect(app.click_button("Table").page.locator("#drawer")).to_be_in_viewport()


@pytest.mark.parametrize("width", [390, 1280, 1440])
def test_the_weights_meaning_is_visible_beside_a_long_title(make_app, width):
    app = make_app(width=width).open_link("?graph=lesmis&weights=distance&directed=true")
    assert app.page.locator("#tabs").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
    summary = app.page.locator(".picker .muted")
    assert "distance" in summary.inner_text()
    assert summary.evaluate(
        "text => [text, text.parentNode].every(box => box.scrollWidth <= box.clientWidth)"
    )


@pytest.mark.parametrize("show", ["both", "matrix"])
def test_a_heat_maps_numbers_stay_inside_their_cells(app, show):
    app.open_link(f"?view=spectrum&show={show}")
    widths = app.page.locator("[data-plot=matrix] .heatmap-label text").evaluate_all(
        "numbers => numbers.map(number => number.getComputedTextLength())"
    )
    assert len(widths) == 34 + 2 * 78
    assert max(widths) <= app.evaluate_plot("matrix", "plot => plot.toX(1) - plot.toX(0)")


def test_networks_side_by_side_have_one_size_whatever_their_legends(app):
    app.open_link("?graph=football&view=clusters&paint=both")
    left, right = (
        app.evaluate_plot(f"network-{slot}", "plot => [plot.width, plot.height]") for slot in (0, 1)
    )
    assert left == pytest.approx(right, abs=1)


def test_a_files_numbers_keep_their_digits_and_right_to_left_names_their_order(app, tmp_path):
    (tmp_path / "ties.csv").write_text("source,target\nשרה,רות\nרות,דן\nדן,Eve", encoding="utf-8")
    (tmp_path / "people.csv").write_text("id,born,share\nשרה,1976,1234.5\nרות,1980,3.6", encoding="utf-8")
    app.open_link().upload_files(tmp_path / "ties.csv", tmp_path / "people.csv").click_node(0)
    assert app.page.locator("#card dd").all_inner_texts()[:2] == ["1976", "1234.5"]
    first, second = (
        name.bounding_box() for name in app.click_button("Centrality").page.locator(".finding bdi").all()
    )
    assert first["x"] < second["x"]
