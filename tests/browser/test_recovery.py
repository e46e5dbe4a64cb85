"""Recovery from an unreadable file, a server outage, a server error and a changed password."""

import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

from playwright.sync_api import expect

from eigencut.server.reply_cache import ReplyCache
from tests.browser.driver import TIMEOUT_MS
from tests.serving import run_server


def test_an_option_that_makes_the_file_unreadable_can_be_undone_in_the_dialog(app, tmp_path):
    (tmp_path / "ties.csv").write_text("source;target;hours\na;b;1,5\nb;c;2\n")
    app.open_link().upload_files(tmp_path / "ties.csv").click_button("See the rows and change how it is read")
    dialog = app.page.locator("#import-dialog")
    assert dialog.get_by_label("Role of hours").input_value() == "edge"
    dialog.get_by_text("More options").click()
    dialog.get_by_label("Separator").select_option("tab")
    expect(dialog).to_contain_text("cannot be shown")
    assert app.wait_until_idle().page.get_by_label("Separator").input_value() == "tab"
    assert "1,5" in app.get_text("#import-options table")
    dialog.get_by_role("button", name="Reset import options").click()
    assert app.wait_until_idle().headline.startswith("3 nodes and 2 edges")
    assert dialog.get_by_label("Separator").input_value() == "semicolon"


def test_a_request_lost_while_the_server_was_down_is_resent(app):
    app.open_link("?view=centrality").context.set_offline(True)
    app.page.get_by_role("button", name="Degree").click()
    expect(app.page.locator("#progress")).to_contain_text("The server is away", timeout=15_000)
    app.context.set_offline(False)
    expect(app.page.locator(".finding h1")).to_contain_text("highest degree", timeout=15_000)
    app.errors.clear()  # the browser logs each failed request


def test_the_page_starts_when_its_modules_load_before_react_has_rendered(app):
    app.page.add_init_script("""
        const post = MessagePort.prototype.postMessage;  // React schedules its work through this
        MessagePort.prototype.postMessage = function (message) {
            setTimeout(() => post.call(this, message), 500);
        };
    """)
    app.page.goto(app.url)
    expect(app.page.locator(".finding h1")).to_contain_text("34 members", timeout=60_000)


def test_a_lasso_ends_without_error_when_its_plot_is_removed(app):
    app.open_link().click_button("Partition").drag_mouse(
        app.locate_point("fiedler", 2, 0), app.locate_point("fiedler", 6, 0.1), release=False
    )
    app.page.go_back()
    expect(app.page.locator("[data-plot=fiedler]")).to_have_count(0)
    app.page.mouse.move(600, 400)
    app.page.mouse.up()
    assert app.wait_for_frame().get_selection() == []


def test_a_server_error_is_reported_and_can_be_retried(app, monkeypatch):
    app.open_link()
    with monkeypatch.context() as patch:
        patch.setattr("eigencut.server.reply_cache.render_page", None)
        patch.setattr(ReplyCache, "find_reply", lambda *_: None)
        assert "Something went wrong" in app.click_button("Centrality").get_text("#progress")
    assert "highest" in app.click_button("Try again").headline
    assert "Something went wrong" in app.errors.pop()


def submit_password(page, password):
    page.get_by_label("Class password").fill(password)
    page.get_by_role("button", name="Open").click()


def test_an_open_page_asks_for_a_password_that_has_changed(make_app):
    with run_server(password="old") as url:
        app = make_app(url)
        app.page.goto(url)
        submit_password(app.page, "old")
        app.wait_until_idle().click_button("Share").page.get_by_text(
            "A frame on another site cannot take it"
        ).wait_for()
        app.click_button("Close")
    with run_server(password="new", port=urlsplit(url).port):
        app.page.get_by_role("button", name="Spectrum").click()
        submit_password(app.page, "new")
        assert "λ" in app.wait_until_idle().headline
    app.errors.clear()  # the browser logs each refused request


@contextmanager
def serve_course_site(directory, html):
    """Serves one page from localhost, which to a browser is another site than 127.0.0.1."""
    (directory / "index.html").write_text(html)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=directory)
    ) as site:
        Thread(target=site.serve_forever).start()
        try:
            yield f"http://localhost:{site.server_port}/"
        finally:
            site.shutdown()


def test_a_frame_on_another_site_offers_the_page_in_full_instead_of_the_password(browser, tmp_path):
    with (
        run_server(password="p") as locked,
        serve_course_site(
            tmp_path, f'<iframe src="{locked}/?view=spectrum&embed=1#select=3"></iframe>'
        ) as course,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(course)
        frame = page.frame_locator("iframe")
        with context.expect_page() as popup:
            frame.get_by_role("link", name="Open the page in full").click()
        expect(frame.get_by_label("Class password")).to_be_hidden()
        submit_password(popup.value, "p")
        expect(popup.value).to_have_url(f"{locked}/?view=spectrum#select=3")
        expect(popup.value).to_have_title(re.compile("Spectrum"), timeout=TIMEOUT_MS)
