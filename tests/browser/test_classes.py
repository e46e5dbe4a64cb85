"""A lecturer and students in separate browsers: a live class, the cut contest, and homework."""

import csv
import re
from contextlib import ExitStack
from datetime import datetime, timedelta

from playwright.sync_api import expect

from eigencut.components.lessons.authoring import encode_lesson
from tests.browser.driver import TIMEOUT_MS
from tests.classroom.client import LESSON
from tests.hosting.tools import find_free_port
from tests.serving import run_server

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def expect_text(app, selector, text):
    expect(app.page.locator(selector)).to_contain_text(text, timeout=TIMEOUT_MS)


def start_class(lecturer, link):
    """Return the students' link and the lecturer's."""
    lecturer.open_link(link).click_button("Share").click_button("Teach or join a class")
    lecturer.page.get_by_role("button", name="Start a live class").click()
    links = [lecturer.page.locator(field).input_value() for field in ("#class-link", "#class-secret")]
    lecturer.click_button("Close")
    return links


def tap_node(student, node):
    student.page.wait_for_selector(".answering")
    student.page.touchscreen.tap(*student.wait_until_idle().locate_node(node))


def get_side(app):
    return app.evaluate_plot(
        "network-0", "plot => [...plot.layers.find(({role}) => role === 'group1').members]"
    )


def test_a_class_follows_and_answers_through_a_reload_and_a_restart(make_app, tmp_path):
    settings = {"port": find_free_port(), "data_dir": tmp_path}
    with ExitStack() as server:
        url = server.enter_context(run_server(**settings))
        lecturer, ann, bob, late = (
            make_app(url),
            make_app(url, **PHONE),
            make_app(url),
            make_app(url, **PHONE),
        )
        student_link, secret_link = start_class(lecturer, "?lesson=cuts&step=3&present=1")
        assert secret_link.partition("key=")[2] not in lecturer.page.url
        ann.open_link(student_link)
        bob.open_link("join").page.get_by_label("The code on").fill(
            lecturer.get_text(".class-bar").split()[1].lower()
        )
        bob.page.keyboard.press("Enter")
        for student in (ann, bob):
            expect_text(student, "#lesson", "Cuts and flows")
            expect(student.page.locator(".class-step")).to_be_in_viewport(ratio=0.99)

        bob.wait_until_idle().click_button("Centrality")
        lecturer.click_button("Next")
        for student in (ann, bob):
            expect_text(student, "#lesson", "It cuts off a single member")
        assert bob.link["view"] == "centrality"
        bob.page.get_by_role("button", name="Back to the class").click()
        bob.page.wait_for_url(re.compile("view=graph"))

        lecturer.click_button("Ask the class")
        tap_node(ann, 0)
        expect_text(ann, ".receipt", "Your answer: 0.")
        tap_node(ann, 11)
        expect_text(ann, ".receipt", "Your answer: 11.")
        expect_text(lecturer, ".class-bar", "1 answered · 2 following")
        ann.page.reload()
        expect_text(ann, ".receipt", "Your answer: 11.")
        assert ann.get_selection() == [11]
        assert [app.errors for app in (lecturer, ann, bob)] == [[], [], []]

        server.close()
        bob.page.get_by_label("A node’s name").fill("33")
        bob.page.keyboard.press("Enter")
        expect_text(bob, "#lesson", "The server is away")
        expect_text(bob, ".receipt", "Sending…")
        server.enter_context(run_server(**settings))
        expect_text(bob, ".receipt", "Your answer: 33.")
        tap_node(late.open_link(student_link), 11)
        expect_text(lecturer, ".class-bar", "3 answered · 3 following")
        for app in (lecturer, ann, bob):
            app.errors.clear()  # the browser logs each failed request
        assert "snips off" not in late.page.content()

        lecturer.page.keyboard.press("ArrowRight")
        for app in (lecturer, ann, bob, late):
            expect_text(app, ".class-result", "3 answers, 2 right")
        expect_text(ann, ".receipt", "Right.")
        expect_text(bob, ".receipt", "Cutting off member 33 costs 17 edges")
        sizes = lecturer.evaluate_plot("network-0", "plot => [11, 33, 0].map(node => plot.sizes[node])")
        assert sizes[0] > sizes[1] > sizes[2]

        late.open_link(secret_link).click_button("Next")  # as the lecturer's second device
        for app in (lecturer, ann):
            expect_text(app, "#lesson", "Pay per node")
        for app in (lecturer, ann, bob, late):
            app.page.goto("about:blank")


def test_questions_made_up_on_the_spot_and_the_cut_contest(make_app):
    lecturer, ann, bob = make_app(width=1280, height=720), make_app(**PHONE), make_app()
    student_link, _ = start_class(lecturer, "?graph=karate&view=partition&present=1")
    for student in (ann, bob):
        student.open_link(student_link)

    def ask_question(kind, **fields):
        lecturer.click_button("New question").page.select_option("#question-kind", kind)
        for name, value in fields.items():
            lecturer.page.fill(f"#question-{name}", value)
        lecturer.page.get_by_role("button", name="Open the question").click()

    def close_question(answer_count):
        expect_text(lecturer, ".class-bar", f"{answer_count} answered")
        lecturer.click_button("Close and show")
        expect_text(ann, ".class-result", f"{answer_count} answer")

    ask_question("choice", prompt="Is |A| < <b>|B|</b>?", choices="Yes\n<img src=x>", key="2")
    ann.page.get_by_role("button", name="<img src=x>").tap()
    close_question(1)
    expect_text(lecturer, ".class-result [data-right]", "✓ <img src=x>")
    assert lecturer.headline == "Is |A| < <b>|B|</b>?"

    ask_question("number", prompt="How many edges?", key="{edges}")
    for student, text in ((ann, "78"), (bob, "60")):
        student.page.get_by_role("textbox", name="Your answer").fill(text)
        student.page.get_by_role("button", name="Send").click()
    close_question(2)
    expect_text(lecturer, ".class-result", "Right answer: 78")
    assert sum(lecturer.evaluate_plot("answers", "plot => [...plot.data[0].y]")) == 2

    ask_question("cut")
    tap_node(ann, 33)
    expect_text(ann, ".receipt", "φ = 17 / 17 = 1.")
    tap_node(ann, 33)
    x, y = ann.locate_node(16)
    touch = ann.context.new_cdp_session(ann.page)
    for index, (dx, dy) in enumerate([(-14, -14), (14, -14), (14, 14), (-14, 14), (-14, -8)]):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x + dx, "y": y + dy}]}
        touch.send("Input.dispatchTouchEvent", event)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert get_side(ann.wait_for_frame()) == [16]
    bob.page.get_by_label("A node’s name").focus()
    for name in ("4", "5", "6", "7", "10", "16", "7"):
        bob.page.keyboard.type(f"{name}\n")
    expect_text(bob, ".receipt", "φ = 4 / 16 = 0.250.")
    bob.page.reload()
    expect_text(bob, ".receipt", "φ = 4 / 16")
    assert get_side(bob) == [4, 5, 6, 10, 16]

    close_question(2)
    expect_text(
        lecturer,
        ".class-result",
        re.compile(r"Proven optimum\s*0\.128\s*Fiedler cut\s*0\.132\s*1\s*1 student\s*0\.25"),
    )
    expect_text(bob, ".receipt", "Rank 1 of 2.")
    assert get_side(lecturer.wait_until_idle()) == [4, 5, 6, 10, 16]
    lecturer.click_button("Proven optimum")
    expect_text(ann, ".finding", "φ = 10 / 78")
    assert len(get_side(ann)) == 17


def test_a_class_on_an_uploaded_lesson_with_a_step_of_text_alone(make_app):
    source = "# T\n## Recall\nIs $x^2$ *even*?\nquestion: Is it?\n"
    source += "right-choice: $f(-x)$\nwrong-choice: No\nanswer: **Yes**"
    name = encode_lesson(source).name
    lecturer, ann = make_app(width=1280, height=720), make_app(**PHONE)
    lecturer.open_link(f"#lesson={name}").click_button("Share")
    expect_text(lecturer, "#share", "holds this lesson’s answers")
    expect(lecturer.page.locator("#share .qr img")).to_be_hidden()
    lecturer.page.get_by_text("Show the link").click()
    expect(lecturer.page.locator("#share .qr img")).to_be_visible()
    ann.open_link(start_class(lecturer, f"?present=1#lesson={name}")[0])
    lecturer.click_button("Ask the class")
    ann.page.locator(".text-only .quiz button:has(math)").tap()
    expect_text(lecturer, ".class-bar", "1 answered")
    assert name[:20] not in ann.page.url + ann.page.content()
    lecturer.click_button("Share")
    assert name[:20] not in lecturer.page.locator("#share textarea").first.input_value()
    lecturer.click_button("Close")
    lecturer.click_button("Close and show")
    for app in (lecturer, ann):
        expect(app.page.get_by_text("1 answer, 1 right")).to_be_visible()
    expect_text(ann, ".answer strong", "Yes")


def test_homework_is_handed_in_and_graded(make_app):
    with run_server() as url:
        lecturer, ann = make_app(url), make_app(url)
        lecturer.open_link(f"#lesson={encode_lesson(LESSON).name}")
        lecturer.click_button("Share").click_button("Teach or join a class")
        lecturer.page.get_by_text("Set this lesson as homework").click()
        lecturer.page.get_by_label("Deadline").fill(f"{datetime.now() + timedelta(days=2):%Y-%m-%dT%H:%M}")
        lecturer.page.get_by_label("Roster").fill("<b>Ann</b>\nBob")
        lecturer.page.get_by_role("button", name="Create the assignment").click()
        private_link = lecturer.page.locator(".class-overview td code").first.inner_text()

        ann.open_link(private_link).click_button("Centrality").click_button("Betweenness")
        leader = re.search(r"\d+", ann.headline + ann.get_text(".finding p"))[0]
        ann.page.get_by_role("button", name="Back to the step").click()
        ann.page.wait_for_selector(".answering")
        ann.click_node(int(leader))
        expect_text(ann, ".receipt", f"Handed in: {leader}.")
        ann.page.get_by_role("button", name="Next").click()
        ann.page.get_by_role("textbox", name="Your answer").fill("12")
        ann.page.get_by_role("button", name="Next").click()  # without Send
        expect_text(ann, "#lesson", "Is it so?")
        returning = make_app(url, **PHONE).open_link(private_link)
        expect_text(returning, ".receipt", f"Handed in: {leader}.")
        ann.click_button("Your answers")
        expect_text(ann, ".class-summary", f"1The hub{leader}2A number123A choice–")
        ann.click_button("A number")
        expect_text(ann, ".receipt", "Handed in: 12.")

        lecturer.click_button("Refresh")
        expect_text(
            lecturer,
            "[aria-label='Results by student']",
            re.compile(rf"<b>Ann</b>1 of 3✓ {leader}✗ 12–Bob0 of 3"),
        )
        with lecturer.page.expect_download() as download:
            lecturer.page.get_by_role("button", name="Download the results").click()
        rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        assert [(row["student"], row["total"]) for row in rows] == [("<b>Ann</b>", "1"), ("Bob", "0")]

        lecturer.page.get_by_text("Deadline:").click()
        lecturer.page.get_by_label("New deadline").fill("2020-01-01T12:00")
        lecturer.page.get_by_role("button", name="Change it").click()
        expect_text(lecturer, ".class-overview", "2020")
        returning.page.reload()
        expect_text(returning, "#lesson", f"SECRET-ANSWER is node {leader}.")
        expect_text(returning, ".receipt", "Right.")
        for app in (lecturer, ann, returning):
            app.page.goto("about:blank")
