import pytest

from grader.gradebook import open_gradebook, standings
from grader.notebooks import Cell, Notebook
from grader.review.app import create_app
from grader.review.saved import MOST_TEXT, saved_cells
from tests.grading.classroom import RIGHT, WRONG, Classroom


class Desk:
    def __init__(self, room):
        self.room = room
        self.client = create_app(room.out, "tiny", "token", lambda: None).test_client()

    def question(self, name):
        return self.client.get(f"/token/questions/{name}").json

    def mark(self, name, pile=None, **mark):
        pile = pile or self.question(name)["piles"][0]
        return self.client.put(f"/token/questions/{name}/{pile['id']}", json=mark)

    def standings(self):
        with open_gradebook(self.room.out) as book:
            return {each.student.id: each for each in standings(book.graded("tiny"))}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", WRONG, essay="It rises.")
    room.grade()
    return room


def test_a_mark_survives_regrades_and_is_flagged_only_when_its_answer_changes(room):
    desk = Desk(room)
    stale = desk.question("explain")["piles"][0]
    desk.mark("explain", items=[desk.question("explain")["rubric"][0]["id"]])
    room.hand_in("ada", RIGHT, essay="It  rises.")
    room.edit_solutions('slope": 2, "Gives the units": 1', 'slope": 2.5, "Gives the units": 0.5')
    room.grade()
    assert room.scores() == {"ada": 4.5} and not room.results()["ada"]["flags"]

    room.hand_in("ada", RIGHT, essay="It falls.")
    room.grade()
    assert room.scores() == {"ada": 4.5} and "changed after it was marked" in room.results()["ada"]["flags"][0]
    assert desk.mark("explain", stale, points=0).status_code == 409
    (pile,) = desk.question("explain")["piles"]
    assert pile["state"] == "flagged"
    assert desk.mark("explain", **pile["mark"]).json["state"] == "done"
    assert not desk.standings()["ada"].flags


def test_partial_credit_reaches_a_latecomer_who_errs_alike_and_never_lowers_a_mended_answer(room):
    desk = Desk(room)
    desk.mark("double", points=0.5, comment="Close.")
    room.grade(room.hand_in("bob", "100 + x"))
    assert room.scores() == {"ada": 0.5, "bob": 0.5} and "Close." in room.page("bob")
    room.edit_solutions("uniform(3, 9)", "uniform(4, 8)")
    room.hand_in("bob", RIGHT)
    room.grade()
    assert room.scores() == {"ada": 0.5, "bob": 2} and "Close." not in room.page("bob")
    assert [bool(each.flags) for each in desk.standings().values()] == [False, True]
    flagged = next(pile for pile in desk.question("double")["piles"] if pile["state"] == "flagged")
    desk.mark("double", flagged)
    assert not desk.standings()["bob"].flags


def test_a_comment_alone_leaves_a_written_answer_unmarked_and_bad_marks_are_refused(room):
    desk = Desk(room)
    assert desk.mark("explain", comment="Hmm.").json["state"] == "open"
    for mark in ({"points": 3.5}, {"points": -1}, {"points": "NaN"}, {"items": [999]}, {"comment": "x" * 10_001}):
        assert desk.mark("explain", **mark).status_code in (400, 409)
    assert desk.standings()["ada"].total is None
    item = desk.client.post("/token/rubric/explain", json={"text": "Too long", "points": -9}).json["id"]
    assert desk.mark("explain", items=[item]).json["score"] == 0
    assert desk.client.delete(f"/token/rubric/explain/{item}").status_code == 409


def test_every_route_needs_the_token_and_none_gives_a_name_unasked(room):
    desk = Desk(room)
    pile = desk.question("explain")["piles"][0]["id"]
    for path in ("", "review.js", "questions", "questions/explain", f"questions/explain/{pile}"):
        assert desk.client.get(f"/guess/{path}").status_code == 403
        response = desk.client.get(f"/token/{path}")
        assert response.status_code == 200 and (path == "review.js" or "ada" not in response.text.replace(pile, ""))
    assert desk.client.get("/").status_code == 403
    assert desk.client.put(f"/tökén/questions/explain/{pile}", json={"points": 3}).status_code == 403
    assert desk.client.get(f"/token/questions/explain/{pile}?names").json["names"] == "ada"


def test_the_nearest_outputs_are_shown_first_and_checks_are_left_out():
    def code(source):
        return Cell("code", source, ({"text": "1"},))

    answer, heading = Cell("markdown", "**Answer (explain):** Yes."), Cell("markdown", "# Next")
    notebook = Notebook((*map(code, "abcde"), code('check("e")'), answer, code("f"), heading, code("g")))
    assert [cell.code for cell in saved_cells(notebook, "explain")] == list("fedcb")
    assert len(saved_cells(notebook, "explain", everything=True)) == 8


def test_damaged_or_huge_saved_outputs_are_shown_as_text():
    outputs = ({"data": 3}, {"text": [1, "a"]}, {"text": "x" * 10**6}, {"ename": "E", "evalue": "\x1b[31mred"})
    (cell,) = saved_cells(Notebook((Cell("code", "x", outputs),)), "explain")
    assert [output.content[:10] for output in cell.outputs] == ["[an output", "a", "x" * 10, "E: red"]
    assert len(cell.outputs[2].content) < MOST_TEXT + 100
