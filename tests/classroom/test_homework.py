"""Assignments: private links, a graph per student, the deadline, and the gradebook."""

import time

import networkx as nx
import pytest

from eigencut.analysis.errors import EigencutError
from eigencut.components.classroom.overview import Gradebook
from eigencut.components.classroom.slides import Answer, Slide
from eigencut.components.lessons.authoring import encode_lesson
from eigencut.server.classroom.homework import parse_roster
from eigencut.server.storage.store import DAY_SECONDS
from tests.classroom.client import LESSON, Client
from tests.hosting.client import delete_graph, make_path_csv, post_graph
from tests.page.direct import get_text
from tests.serving import run_server

PRIVATE_LINK = {"lesson": encode_lesson(LESSON).name}


@pytest.fixture
def visitor(visitor, lesson_path):
    lesson_path.unlink()
    return visitor


@pytest.fixture
def make_assignment(visitor):
    lecturers = []

    def create_assignment(roster):
        lecturers.append(visitor.create_class(PRIVATE_LINK, deadline=time.time() + 3600, roster=roster))
        return lecturers[-1]

    yield create_assignment
    for lecturer in lecturers:
        lecturer.call("delete")


def find_leader(student):
    seed = int(student.wait_for_screen()["panel"]["link"]["graph_seed"])
    scores = nx.betweenness_centrality(nx.fast_gnp_random_graph(40, 0.2, seed))
    return seed, str(max(scores, key=scores.get)), str(min(scores, key=scores.get))


def test_each_student_is_judged_on_their_own_graph(make_assignment):
    lecturer = make_assignment("Ann\nBob\n=cmd|' /C calc'!A0\nDee")
    students = [*lecturer.list_students().values()]
    leaders = [find_leader(student) for student in students]
    assert len({seed for seed, _, _ in leaders}) == 4
    students[0].call("answer", question=1, value=leaders[0][1])
    students[0].call("answer", question=3, value="2")
    students[1].call("answer", question=1, value=leaders[1][1])
    students[2].call("answer", question=1, value=leaders[2][2])
    students[2].call("answer", question=2, value="+731")
    assert [row["total"] for row in lecturer.download_table("grades")] == ["2", "1", "1", "0"]

    students[1].call("answer", question=1, value=leaders[1][2])  # a graded answer can still change
    rows = lecturer.download_table("grades")
    assert [row["1. score"] for row in rows] == ["1", "0", "0", ""]
    assert (rows[0]["3. A choice"], rows[0]["out of"]) == ("No", "3")
    assert (rows[2]["student"], rows[2]["2. A number"]) == ("'=cmd|' /C calc'!A0", "'+731")


def test_keys_are_withheld_until_the_deadline(make_assignment):
    lecturer = make_assignment("Ann")
    ann = lecturer.list_students()["Ann"]
    for step, value in enumerate([find_leader(ann)[1], "12", "1"], 1):
        ann.wait_for_screen(step)
        ann.call("answer", question=step, value=value)
    lecturer.download_table("grades")
    assert ann.call("answer", question=2) == {"value": "12", "text": "Handed in: 12."}
    assert ann.list_leaked_keys() == []
    assert ann.post("results").status_code == lecturer.add_student("guess").post("poll").status_code == 403

    lecturer.call("control", deadline=time.time())
    assert ann.post("answer", question=2, value="731").status_code == 409
    assert ann.call("answer", question=1)["text"].endswith("Right.")
    assert ann.call("answer", question=2)["text"].startswith("Handed in: 12. Too low.")
    assert "SECRET-ANSWER is 731.25" in str(ann.wait_for_screen(2)["panel"])


@pytest.mark.parametrize(
    ("link", "seconds", "message"),
    [
        ({}, 60, "from a lesson"),
        (PRIVATE_LINK, -60, "has passed"),
        (PRIVATE_LINK, 1e9, "730 days"),
    ],
)
def test_an_unusable_assignment_is_refused(visitor, link, seconds, message):
    assert (
        message
        in visitor.post("create", link=link, deadline=time.time() + seconds, roster="Ann").json()["error"]
    )


def test_an_uploaded_lesson_stays_private_and_keeps_its_text_steps(visitor):
    name = encode_lesson(f"{LESSON}\n## Text\nquestion: Sum?\nexpect-number: 4\nanswer: SECRET").name
    lecturer = visitor.create_class({"lesson": name}, deadline=time.time() + 60, roster="Ann")
    ann = lecturer.list_students()["Ann"]
    assert [ann.wait_for_screen(step)["panel"]["isTextOnly"] for step in (4, 5)] == [False, True]
    ann.call("answer", question=5, value="4")
    assert ann.list_leaked_keys() == []
    assert name[:20] not in "".join(ann.bodies)
    assert lecturer.download_table("grades")[0]["5. score"] == "1"


def test_a_roster_is_read_as_it_is_pasted():
    pasted = "\r\nLast name\tFirst name\tE-mail\r\nNg \tAnn\ta@x.edu\r\n\t\t\r\nFirst\tBob\t\r\n"
    assert parse_roster(pasted) == ["Ng, Ann, a@x.edu", "First, Bob"]
    for text, message in {"": "0 students", "Ann\n Ann": "2 times", "x" * 201: "200 characters"}.items():
        with pytest.raises(EigencutError, match=message):
            parse_roster(text)
    with pytest.raises(EigencutError, match="1,001 students"):
        parse_roster("\n".join(map(str, range(1001))))


def make_lesson_link(graph, key="{leader 1}"):
    step = f"link: /?graph={graph}\nquestion: Who?\nexpect-node: {key}\nanswer: That one."
    return {"lesson": encode_lesson(f"# T\n## Hub\n{step}\nreveal: view=centrality&measure=betweenness").name}


def test_answers_keep_their_grades_when_the_graph_is_deleted(visitor):
    upload = post_graph(visitor.url, make_path_csv(4)).json()
    link = make_lesson_link(upload["id"])
    lecturer = visitor.create_class(link, deadline=time.time() + 600, roster="Ann\nBob")
    ann, bob = lecturer.list_students().values()
    ann.call("answer", question=1, value="n2")
    bob.call("answer", question=1, value="n0")
    assert delete_graph(visitor.url, upload["id"], upload["token"]) == 204
    assert [row["1. score"] for row in lecturer.download_table("grades")] == ["1", "0"]
    lecturer.call("control", deadline=time.time())
    assert ann.call("answer", question=1)["text"] == "Handed in: n2. Right."
    assert bob.call("answer", question=1)["text"] == "Handed in: n0. Wrong."
    assert "no such graph" in visitor.post("create", link=link, deadline=time.time() + 60, roster="Cy").text


def test_a_step_whose_graph_is_deleted_says_so_and_costs_no_points(visitor):
    upload = post_graph(visitor.url, make_path_csv(4)).json()
    lecturer = visitor.create_class(
        make_lesson_link(upload["id"]), deadline=time.time() + 600, roster="Ann\nBob"
    )
    ann, bob = lecturer.list_students().values()
    ann.call("answer", question=1, value="n2")
    assert "was deleted" not in lecturer.post("results").text
    assert delete_graph(visitor.url, upload["id"], upload["token"]) == 204
    assert bob.call("answer", question=1)["text"].startswith("This step’s graph was deleted")
    assert "graph was deleted" in ann.post("answer", question=1, value="n0").json()["error"]
    assert [(row["total"], row["out of"]) for row in lecturer.download_table("grades")] == [
        ("1", "1"),
        ("0", "0"),
    ]
    assert "The graph of step 1 was deleted" in lecturer.post("results").text


def test_a_students_summary_has_verdicts_only_after_the_deadline(make_assignment):
    lecturer = make_assignment("Ann\nBob")
    ann, bob = lecturer.list_students().values()
    leader = find_leader(ann)[1]
    ann.call("answer", question=1, value=leader)
    ann.call("answer", question=3, value="1")
    assert get_summary_text(ann).endswith(f"1 The hub {leader} 2 A number – 3 A choice Yes")
    assert get_summary_text(bob).startswith("You have handed in 0 of 3 answers")
    assert ann.list_leaked_keys() == []
    lecturer.call("control", deadline=time.time())
    assert get_summary_text(ann).endswith(f"1 The hub ✓ {leader} 2 A number – 3 A choice ✗ Yes")


def get_summary_text(student):
    return " ".join(word for element in student.call("summary") for word in get_text(element).split())


def test_a_deadline_after_the_graphs_expiry_is_refused():
    with run_server(retention_days=1) as url:
        link = make_lesson_link(post_graph(url).json()["id"], "ann")
        deadline = time.time() + DAY_SECONDS  # after the upload's expiry, and before the assignment's
        assert "graph of step 1" in Client(url).post("create", link=link, deadline=deadline, roster="A").text
        lecturer = Client(url).create_class(link, deadline=deadline - 600, roster="A")
        assert "graph of step 1" in lecturer.post("control", deadline=deadline).text


def test_an_answer_that_cannot_be_judged_does_not_count_as_wrong():
    slide = Slide({}, kind="number", prompt="How many?", key="1")
    answers = {1: {"a": Answer("1", "1", 1.0), "b": Answer("1", "1")}}
    frame = Gradebook({1: slide}, {id: id for id in "abc"}, answers).to_frame()
    assert frame[["total", "out of"]].to_numpy().tolist() == [[1, 1], [0, 0], [0, 1]]
