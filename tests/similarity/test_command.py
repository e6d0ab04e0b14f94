import json

import pytest

from grader.cli import main
from grader.gradebook import open_gradebook, standings
from grader.gradebook.attempts import counting, hand_in
from grader.gradebook.judged import Basis, Result, save_key, save_result
from grader.gradebook.students import enrol
from grader.notebooks.reading import Cell, Notebook, write_notebook
from grader.results import SubmissionStatus
from grader.submissions.submission import Contents, Student, Submission
from tests.similarity.classes import KEY, simulated_class

AUTHORS, PLANTED = simulated_class(3, size=20, copies=1)


@pytest.fixture
def out(tmp_path):
    with open_gradebook(tmp_path, create=True) as book, book.transaction():
        register = book.register(KEY.assignment)
        save_key(register, KEY, "stamp")
        for author in AUTHORS:
            notebook = write_notebook(Notebook(tuple(Cell("code", cell) for cell in author.code())))
            hand_in(register, Submission(Student(author.id), author.id, lambda data=notebook: Contents(data)))
            basis = Basis(counting(register, author.id).digest, "stamp", "", "")
            save_result(register, author.id, basis, Result(SubmissionStatus.GRADED, author.verdicts()))
        hand_in(register, Submission(Student("unreadable"), "a.pdf", lambda: Contents(b"%PDF")))
        enrol(register, Student("absent"))
    return tmp_path


def run(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(["similar", *map(str, arguments)])
    return ended.value.code


def grades(out):
    with open_gradebook(out) as book:
        return standings(book.graded(KEY.assignment))


def test_the_copy_comes_first_in_the_terminal_the_page_and_the_json_and_no_grade_changes(out, capsys):
    ((source, copy),), before = PLANTED, grades(out)
    assert run("essentials", "--out", out, "--top", 3) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "20 submissions compared" in lines[0]
    assert f"{source} and {copy}" in lines[2]
    pairs = json.loads((out / "essentials/similar.json").read_text())["pairs"]
    assert (len(pairs), pairs[0]["students"]) == (3, [source, copy])
    assert copy in (out / "essentials/similar.html").read_text(encoding="utf-8")
    assert grades(out) == before


def test_an_assignment_that_was_not_graded_gets_one_sentence(out, capsys):
    assert run("other", "--out", out) == 2
    assert "no grades for 'other'" in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_gets_one_sentence(out, capsys):
    (out / "essentials").write_text("in the way")
    assert run("essentials", "--out", out) == 2
    assert "Cannot write" in capsys.readouterr().err
