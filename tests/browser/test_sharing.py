"""Share, and the embedded view on another site's page."""

import functools
import http.server
import json
import threading

import pytest
import segno


def get_shared_link(app):
    app.click_button("Share")
    return app.page.input_value("#shared-link")


@pytest.fixture
def course_site(tmp_path):
    """Serves tmp_path from another origin."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_link_and_its_code_give_the_exact_view(make_app):
    app = make_app(permissions=["clipboard-read", "clipboard-write"])
    app.open_link("?lesson=cuts&step=7&present=1").click_node(11)
    address = get_shared_link(app)
    assert "only on this computer" in app.get_text("#share")
    code = segno.make_qr(address).svg_data_uri(light="#fff", omitsize=True)
    assert app.page.get_attribute(".qr img", "src") == code
    app.click_button("Copy the link").page.get_by_text("Copied").wait_for()
    assert app.page.evaluate("navigator.clipboard.readText()") == address
    student = make_app().open_link(address)
    assert student.headline == app.headline == "5 edges separate 28 members from 6"
    assert student.get_text(".lesson h2") == "Your turn"
    assert "present" not in address


@pytest.mark.parametrize("link", ["view=partition", "lesson=cuts&step=2", "view=centrality&mode=compare"])
@pytest.mark.parametrize("height", [500, 720])
def test_a_narrow_embed_shows_the_whole_network(make_app, link, height):
    app = make_app(width=800, height=height).open_link(f"?{link}&embed=1")
    stage = app.page.locator(".stage").bounding_box()
    assert stage["height"] > 0.4 * height
    assert stage["y"] + stage["height"] <= height


def test_a_view_can_be_shared_without_its_lesson(app):
    headline = app.open_link("?lesson=centrality&step=10").headline
    get_shared_link(app)
    app.page.uncheck("#share-lesson")
    app.page.wait_for_selector("#shared-link:not(:text('lesson'))")
    app.open_link(app.page.input_value("#shared-link"))
    assert (app.headline, app.page.locator(".lesson").count()) == (headline, 0)


def test_a_link_too_long_for_a_code_can_still_be_copied(app):
    edits = json.dumps([["add_node", f"newcomer-{count:03}"] for count in range(80)])
    address = get_shared_link(app.open_link(f"?graph=six#edits={edits}"))
    assert "too long for a QR code" in app.get_text("#share")
    assert app.page.locator("#share img").count() == 0
    assert app.open_link(address).headline.startswith("86 nodes")


def test_the_snippet_works_on_a_course_page_where_the_plain_link_is_refused(app, course_site, tmp_path):
    address = get_shared_link(app.open_link("?lesson=cuts&step=4"))
    snippet = app.page.input_value("#shared-snippet")
    (tmp_path / "index.html").write_text(f'<meta charset="utf-8">{snippet}', encoding="utf-8")
    course = app.context.new_page()
    course.goto(course_site)
    frame = course.frame_locator("iframe")
    frame.get_by_role("button", name="Answer").click()
    frame.get_by_role("heading", name="1 edge separates").wait_for()
    assert "embed=1" in course.frames[1].url
    (tmp_path / "plain.html").write_text(f'<iframe src="{address}"></iframe>')
    with course.expect_console_message(lambda line: "frame-ancestors" in line.text):
        course.goto(course_site + "plain.html")


@pytest.mark.parametrize("link", ["?embed=1", "?embed=1&embed=#embed="])
def test_the_embedded_view_can_neither_upload_nor_delete(app, tmp_path, link):
    (tmp_path / "mine.csv").write_text("source,target\na,b\nb,c\n")
    app.open_link().upload_files(tmp_path / "mine.csv")
    app.open_link(link).page.click("#picker button")
    for name in ("Upload", "Delete"):
        assert app.page.get_by_role("button", name=name).count() == 0
    app.page.click("[data-graph=six]")
    assert "embed=1" in app.wait_until_idle().page.url
    app.requests.clear()
    files = app.page.evaluate_handle(
        "() => { const data = new DataTransfer(); data.items.add(new File(['a b'], 'a.txt')); return data; }"
    )
    app.page.dispatch_event("body", "drop", {"dataTransfer": files})
    for _ in range(2):
        app.page.dispatch_event("#my-graphs .button", "click")
    assert [url for url in app.wait_until_idle().requests if "/api/" in url] == []
    with app.context.expect_page() as popup:
        app.click_button("Open in full")
    popup.value.get_by_role("button", name="Upload", exact=True).wait_for()
