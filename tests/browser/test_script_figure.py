"""The figure that the exported script draws matches the exported SVG, as Chromium renders both."""

import re

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.browser.test_export import download_file, find_elements, set_format

CANVAS_GRAPH = "?graph=planted&size=150&inside=0.08&between=0.002&view=centrality&measure=degree"
POSITION_TOLERANCE_PX = 0.6  # the script's size and plot area are rounded to integers
DIAMETER_TOLERANCE_PX = 0.35  # on a canvas, diameters are rounded to half pixels

# Each evaluates to [x, y, diameter] for every node and ring.
MEASURE_SVG = """(markup) => {
  const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  const { width, height } = svg.viewBox.baseVal;
  svg.style = `position: fixed; left: 0; top: 0; width: ${width}px; height: ${height}px`;
  document.body.append(svg);
  const markers = [...svg.querySelectorAll(".scatterlayer .point, .nodes path")].flatMap((path) => {
    const shape = path.getAttribute("d");
    if (shape.endsWith("h.01")) {
      return [...shape.matchAll(/M(\\S+) (\\S+?)h/g)].map(([, x, y]) => {
        const center = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
        return [center.x, center.y, Number(path.getAttribute("stroke-width"))];
      });
    }
    const box = path.getBBox();
    const { x, y, width, height } = path.getBoundingClientRect();
    return [[x + width / 2, y + height / 2, box.width]];
  });
  svg.remove();
  return markers;
}"""
MEASURE_PLOTLY = """async (json) => {
  const { data, layout } = JSON.parse(json);
  const chart = document.body.appendChild(document.createElement("div"));
  // A headless browser may lack WebGL. The trace type does not affect the axes.
  await Plotly.newPlot(chart, data.map((trace) => ({ ...trace, type: "scatter" })), layout);
  const origin = chart.querySelector(".main-svg").getBoundingClientRect();
  return [...chart.querySelectorAll(".scatterlayer .point")].map((point) => {
    const box = point.getBoundingClientRect();
    return [box.x + box.width / 2 - origin.x, box.y + box.height / 2 - origin.y, point.getBBox().width];
  });
}"""


def select_visible(markers, svg):
    left, top, width, height = (
        float(find_elements(svg, f"/s:svg/s:svg/@{name}")[0]) for name in ("x", "y", "width", "height")
    )
    centers = markers[:, :2] - [left, top]
    return markers[((centers > 0) & (centers < [width, height])).all(axis=1)]


def export_both(app, **settings):
    """The exported SVG of the first network, and the figure that the exported script draws."""
    svg, variables = download_file(set_format(app, **settings), "svg", "network-0"), {}
    exec(download_file(app, "py").decode(), variables)
    return svg, variables["figure"]


@pytest.mark.parametrize(
    ("link", "zoom_count", "settings"),
    [
        ("?view=partition", 0, {"preset": "One column"}),
        ("?view=centrality&measure=betweenness", 0, {"preset": "Two columns", "titled": True}),
        ("?view=clusters&k=4", 0, {"preset": "As on screen"}),
        ("?view=partition", 2, {"preset": "One column", "titled": True}),
        ("?view=centrality&mode=compare", 0, {"preset": "Two columns"}),
        ("?graph=lesmis&view=clusters&map=true", 0, {"preset": "One column"}),
        (CANVAS_GRAPH, 0, {"preset": "One column"}),
        (CANVAS_GRAPH, 0, {"preset": "As on screen"}),
        (CANVAS_GRAPH, 2, {"preset": "Two columns"}),
    ],
)
def test_node_positions_and_diameters_match(app, link, zoom_count, settings):
    app.open_link(link)
    for _ in range(zoom_count):
        app.click_button("Zoom in")
    svg, figure = export_both(app, **settings)
    exported = np.array(app.page.evaluate(MEASURE_SVG, svg.decode()))
    drawn = np.array(app.page.evaluate(MEASURE_PLOTLY, figure.to_json()))
    tolerances = [POSITION_TOLERANCE_PX, POSITION_TOLERANCE_PX, DIAMETER_TOLERANCE_PX]
    for expected, actual in [(exported, drawn), (drawn, exported)]:
        expected = select_visible(expected, svg)
        assert len(expected) >= 3
        errors, _ = KDTree(actual / tolerances).query(expected / tolerances, p=np.inf)
        assert errors.max() <= 1


def test_label_sizes_and_line_widths_match(app):
    svg, figure = export_both(app.open_link("?view=partition"), preset="Two columns")
    labels = {
        text.text: float(text.get("font-size")) for text in find_elements(svg, "//s:g[@class='labels']/*")
    }
    assert len(labels) == 34
    assert {label.text: label.font.size for label in figure.layout.annotations} == pytest.approx(
        labels, abs=0.1
    )
    styles = find_elements(svg, "//s:path[@class='js-line']/@style")
    assert {trace.line.width for trace in figure.data if trace.mode == "lines"} == {
        float(re.search(r"stroke-width: ([\d.]+)", style)[1]) for style in styles
    }


def test_the_script_rings_the_nodes_selected_since_the_last_request(app):
    _, figure = export_both(app.open_link("?view=partition").click_node(33))
    assert [list(trace.text) for trace in figure.data if trace.name == "selected"] == [["33"]]
