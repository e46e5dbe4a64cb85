import io
import json
import re
import struct
import zlib
from urllib.parse import quote

import networkx as nx
import pandas as pd
import pytest
from lxml import etree
from playwright.sync_api import expect

import eigencut as ec

NAMES = ["<b>&amp;", '"quoted"', "=1+1", "$x$", "Zoë"]
MM_PER_PIXEL = 25.4 / 96
# The fraction of channel values in which a screenshot and an SVG differ, both downsampled by 4.
MEASURE_DIFFERENCE = """async ([screen, exported]) => {
  const drawing = new DOMParser().parseFromString(exported, "image/svg+xml").querySelector("svg > svg");
  const [width, height] = ["width", "height"].map((name) => Number(drawing.getAttribute(name)) >> 2);
  const downsample = async (blob) => {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
    await image.decode();
    const full = new OffscreenCanvas(4 * width, 4 * height).getContext("2d");
    full.fillStyle = getComputedStyle(document.querySelector(".panel")).backgroundColor;
    full.fillRect(0, 0, 4 * width, 4 * height);
    full.drawImage(image, 0, 0);
    const small = new OffscreenCanvas(width, height).getContext("2d");
    small.imageSmoothingQuality = "high";
    small.drawImage(full.canvas, 0, 0, width, height);
    return small.getImageData(0, 0, width, height).data;
  };
  const first = await downsample(new Blob([Uint8Array.from(screen)]));
  const markup = new XMLSerializer().serializeToString(drawing);
  const second = await downsample(new Blob([markup], { type: "image/svg+xml" }));
  return first.filter((value, index) => Math.abs(value - second[index]) > 48).length / first.length;
}"""

# Whether the screen's typeface differs from an export's depends on the fonts that a machine has.
EXPORT_TYPEFACE = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("text { font-family: Arial, Helvetica, 'Liberation Sans', sans-serif !important }");
  document.adoptedStyleSheets = [sheet];
}"""


def set_format(app, **settings):
    if not app.page.locator("#export-dialog[open]").count():
        app.click_button("Export")
    for name, value in settings.items():
        field = app.page.locator(f"[data-format={name}]")
        if name in ("plot", "preset"):
            field.select_option(value)
        elif name == "titled":
            field.set_checked(value)
        else:
            field.fill(str(value))
            field.press("Enter")
    return app


def download_file(app, kind, plot=None):
    set_format(app, **{"plot": plot} if plot else {})
    with app.page.expect_download(timeout=120_000) as download:
        app.page.click(f"#export [data-kind={kind}]")
    return download.value.path().read_bytes()


def capture_plot(app, plot):
    box = app.page.locator(f"[data-plot={plot}] .area").bounding_box()
    return app.page.screenshot(clip={side: round(value) for side, value in box.items()})


def export_at_screen_size(app, plot):
    """The SVG whose plot, without margins and legend, has the screen's size. At 9 pt a unit is a pixel."""
    expected, size = app.evaluate_plot(plot, "plot => [plot.width, plot.height]"), [800, 800]
    for _ in range(3):
        set_format(app, type=9, width=size[0] * MM_PER_PIXEL, height=size[1] * MM_PER_PIXEL)
        svg = download_file(app, "svg", plot)
        actual = [float(find_elements(svg, f"/s:svg/s:svg/@{side}")[0]) for side in ("width", "height")]
        if actual == pytest.approx(expected, abs=0.1):
            break
        size = [
            length + target - current for length, target, current in zip(size, expected, actual, strict=True)
        ]
    return svg


def find_elements(svg, path):
    return etree.fromstring(svg).xpath(path, namespaces={"s": "http://www.w3.org/2000/svg"})


def extract_text(svg):
    return " ".join(find_elements(svg, "//s:text//text()"))


def upload_names(app, tmp_path):
    edges = pd.DataFrame({"source": NAMES, "target": [*NAMES[1:], NAMES[0]]})
    edges.to_csv(tmp_path / "my <ring>.csv", index=False)
    app.open_link().upload_files(tmp_path / "my <ring>.csv")
    return re.search(r"graph=(\w+)", app.page.url)[1]


@pytest.mark.parametrize(
    ("link", "theme"),
    [
        ("?view=partition#select=0.1.2.3.7", "light"),
        ("?view=spectrum&directed=true#select=4&edits=%5B%5B%22set_edge%22,%224%22,%2219%22%5D%5D", "light"),
        ("?graph=planted&size=150&inside=0.08&between=0.002&view=centrality&measure=degree", "dark"),
    ],
)
def test_every_plot_exports_as_vectors_that_match_the_screen(make_app, link, theme):
    app = make_app(color_scheme=theme)
    app.page.add_init_script(EXPORT_TYPEFACE)
    app.open_link(link)
    app.page.get_by_role("button", name="Zoom in").click()
    app.page.evaluate("document.activeElement.blur()")
    app.page.mouse.move(0, 0)
    names = app.page.locator("[data-plot]").evaluate_all("all => all.map(item => item.dataset.plot)")
    screens = {name: capture_plot(app, name) for name in names}
    assert len(screens) >= 2
    for name, screen in screens.items():
        svg = export_at_screen_size(app, name)
        assert not find_elements(svg, "//s:image | //s:foreignObject | //s:script")
        assert b"NaN" not in svg
        assert app.page.evaluate(MEASURE_DIFFERENCE, [list(screen), svg.decode()]) < 0.003, name


def test_a_figure_has_its_legend_threshold_and_background(make_app):
    app = make_app(color_scheme="dark").open_link("?view=partition&place=5")
    network = download_file(app, "svg", "network-0")
    assert all(
        entry in extract_text(network)
        for entry in app.get_text("#work [data-plot=network-0] .key").split("\n")
    )
    assert find_elements(network, "/s:svg/s:rect/@fill") == ["#181d28"]
    (line,) = find_elements(export_at_screen_size(app, "fiedler"), "//s:line[@class='threshold-line']/@x1")
    assert float(line) == pytest.approx(app.evaluate_plot("fiedler", "plot => plot.toX(5.5)"), abs=0.01)


def test_a_figure_has_the_chosen_size_and_type_whatever_the_window(make_app):
    wide, tall = (make_app(width=width, height=900).open_link("?view=partition") for width in (1600, 500))
    svg, other = (download_file(set_format(app, preset="One column"), "svg") for app in (wide, tall))
    assert find_elements(svg, "//s:path/@d | //s:text/@x") == find_elements(
        other, "//s:path/@d | //s:text/@x"
    )
    assert find_elements(svg, "/s:svg/@width") == ["89mm"]
    points_per_unit = 89 / 25.4 * 72 / float(find_elements(svg, "/s:svg/@viewBox")[0].split()[2])
    assert float(find_elements(svg, "/s:svg/s:g/@font-size")[-1]) * points_per_unit == pytest.approx(7)
    png = download_file(set_format(wide, width=120, height=60), "png")
    width, height = struct.unpack(">II", png[16:24])
    name, per_meter, _, _, checksum = struct.unpack(">4sIIBI", png[37:54])
    assert (name, checksum) == (b"pHYs", zlib.crc32(png[37:50]))
    assert [1000 * width / per_meter, 1000 * height / per_meter] == pytest.approx([120, 60], abs=0.1)
    pdf = download_file(wide, "pdf")
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", pdf).groups()
    assert [float(side) * 25.4 / 72 for side in box] == pytest.approx([120, 60], abs=0.1)
    assert b"/FontFile" in pdf and b"/Subtype /Image" not in pdf


def test_a_slow_pdf_posts_its_svg_once(app, monkeypatch):
    bodies = []
    download_file(app.open_link("?graph=six"), "svg")  # the PDF's job runs on this graph
    app.page.on("request", lambda request: request.url.endswith("/pdf") and bodies.append(request.post_data))
    monkeypatch.setattr("eigencut.components.export._WAIT_TIMEOUT_SECONDS", 0)
    monkeypatch.setattr("eigencut.server.jobs.job_manager._INITIAL_WAIT_SECONDS", 0)
    assert download_file(app, "pdf").startswith(b"%PDF")
    assert "<svg" in bodies[0] and max(map(len, bodies[1:])) < 200


def test_an_svg_past_the_limit_of_a_pdf_is_not_posted(app):
    set_format(app.open_link("?graph=six")).page.evaluate(
        "import(document.querySelector('[data-plotly]').src.replace('main', 'core/state'))"
        ".then(({ page }) => { page.settings.svgLimit.bytes = 100; })"
    )
    app.page.click("#export [data-kind=pdf]")
    expect(app.page.locator("#export .outcome")).to_contain_text(re.compile(r"at most \d+ MB.*SVG or PNG"))
    assert not [url for url in app.requests if url.endswith("/pdf")]


def test_the_title_is_optional_and_a_size_too_small_is_refused(app):
    app.open_link("?view=partition")
    assert app.headline not in extract_text(download_file(app, "svg"))
    assert app.headline in extract_text(download_file(set_format(app, titled=True), "svg"))
    assert "A <b>cut</b>" in extract_text(download_file(set_format(app, title="A <b>cut</b>"), "svg"))
    expect(app.page.get_by_alt_text("Preview of the figure")).to_be_visible()
    expect(set_format(app, height=30, type=30).page.locator(".preview")).to_contain_text("larger size")


def test_with_labels_on_every_name_is_exported(app):
    svg = download_file(set_format(app.open_link("?graph=lesmis&labels=on"), preset="One column"), "svg")
    assert set(ec.load("lesmis").labels) <= set(find_elements(svg, "//s:text/text()"))


def test_requested_labels_are_exported_in_full(app):
    name = "Institute for Applied Systems Analysis {}".format
    app.open_link(
        "?graph=six&label_count=8#edits=" + json.dumps([["add_node", name(suffix)] for suffix in "AB"])
    )
    assert {name("A"), name("B")} <= set(find_elements(download_file(app, "svg"), "//s:text/text()"))


def test_a_large_network_keeps_every_node_and_edge(app):
    svg = download_file(app.open_link("?graph=grid&rows=40&columns=50"), "svg", "network-0")
    drawn = ("".join(find_elements(svg, f"//s:g[@class='{kind}']/s:path/@d")) for kind in ("nodes", "edges"))
    assert [path.count("M") for path in drawn] == [2000, 3910]


def test_tables_and_graphs_hold_the_columns_of_every_view_visited(app):
    app.open_link("?view=centrality&measure=betweenness").click_button("PageRank").click_button("Partition")
    karate = ec.load("karate")
    table = pd.read_csv(io.BytesIO(download_file(app, "csv")))
    assert list(table) == ["id", "club", "betweenness", "pagerank", "side", "Fiedler (laplacian)"]
    assert table["betweenness"].tolist() == pytest.approx(
        ec.centrality(karate, "betweenness").values.tolist()
    )
    assert table["Fiedler (laplacian)"].tolist() == pytest.approx(ec.spectrum(karate).vectors[:, 1])
    assert table["side"].tolist() == ec.partition(karate, "ratio").labels.map({0: "A", 1: "B"}).tolist()
    pd.testing.assert_frame_equal(
        pd.read_excel(io.BytesIO(download_file(app, "xlsx")), engine="openpyxl"), table
    )
    node = nx.read_graphml(io.BytesIO(download_file(app, "graphml"))).nodes["33"]
    assert node["pagerank"] == pytest.approx(table["pagerank"][33])
    assert node["Fiedler_laplacian"] == pytest.approx(table["Fiedler (laplacian)"][33])
    assert node["x"] == pytest.approx(
        app.evaluate_plot("network-0", "plot => plot.coordinates.x[33]"), abs=1e-5
    )


def test_the_report_is_self_contained(app, browser, tmp_path):
    edits = quote(json.dumps([["remove_edge", "0", "31"]]))
    app.open_link(f"?view=partition&rule=conductance#edits={edits}")
    (tmp_path / "report.html").write_bytes(download_file(app, "html"))
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        report, request_urls = context.new_page(), []
        report.on("request", lambda request: request_urls.append(request.url))
        report.goto((tmp_path / "report.html").as_uri())
        assert len(request_urls) == 1
        assert report.inner_text("h1") == app.headline
        assert report.locator("figure > svg").count() == 3
        assert report.locator("script, button, a, link, canvas").count() == 0
        body_text = report.inner_text("body")
    for part in ("Zachary", "Fiedler, “Algebraic", "matrix = normalized", "0–31", "Global minimum cut"):
        assert part in body_text
    assert "Appearance" not in body_text


@pytest.mark.parametrize("view", ["graph", "centrality&mode=compare", "spectrum", "clusters"])
def test_every_view_has_a_report_with_all_its_plots(make_app, view):
    app = make_app(width=1280, height=720).open_link(f"?view={view}")
    report = etree.HTML(download_file(app, "html"))
    assert len(report.xpath("//figure/svg")) == app.page.locator("#work [data-plot]").count()
    assert not report.xpath("//label | //select | //input")


def test_no_export_reveals_an_upload_and_names_stay_text(app, tmp_path):
    source = upload_names(app, tmp_path)
    app.click_button("Centrality")
    files = {kind: download_file(app, kind) for kind in ("csv", "graphml", "gexf", "html", "py")}
    files["svg"] = download_file(app, "svg", "network-0")
    assert [kind for kind, content in files.items() if source.encode() in content] == []
    assert [address for address in app.requests if "export/" in address and source in address] == []
    assert all(name in extract_text(files["svg"]) for name in NAMES)
    assert not etree.HTML(files["html"]).xpath("//b | //ring")
    assert 'ec.load("my <ring>.csv", directed=False)' in files["py"].decode()


def test_the_script_is_copied_and_follows_a_lesson(make_app):
    app = (
        make_app(permissions=["clipboard-read"]).open_link("?lesson=centrality&step=3").click_button("Export")
    )
    app.click_button("Copy")
    copied = app.page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == download_file(app, "py").decode().strip()
    assert "ec.centrality(g, " in copied


def test_the_script_of_pasted_text_runs_without_a_file(app):
    app.open_link().click_button("Upload").page.fill("#pasted", 'Zoë,"b, c"\n"b, c",d\nd,e')
    app.click_button("Open the pasted text").wait_for_upload().click_button("Centrality")
    variables = {}
    exec(download_file(app, "py").decode(), variables)
    assert variables["scores"].values.nlargest(2).to_dict() == pytest.approx({"b, c": 0.75, "d": 0.75})


def test_a_refused_view_offers_no_script(app):
    app.open_link("?view=centrality&measure=katz&alpha=9").click_button("Export")
    assert "need a finished view" in app.get_text("#export")
    assert len(pd.read_csv(io.BytesIO(download_file(app, "csv")))) == 34


def test_show_frames_the_dashboard_on_an_edited_graph(make_app):
    graph = ec.edit(ec.load("karate"), [["remove_nodes", "0"], ["keep_largest"]])
    dashboard = ec.show(graph, view="partition", rule="mincut")
    assert dashboard.url.startswith("http://127.0.0.1:")
    app = make_app(dashboard.address)
    app.page.set_content(dashboard._repr_html_())
    expect(app.page.frame_locator("iframe").locator("#picker")).to_contain_text(graph.summary, timeout=60_000)
    variables = {"graph": graph}
    exec(download_file(app.open_link(dashboard.url), "py").decode(), variables)
    assert variables["cut"].graph.digest == graph.digest
