import json
import threading
from dataclasses import replace

import pytest

from grader.course import Course, find_course
from grader.errors import UserError
from grader.execution import KernelFault
from grader.gradebook import open_gradebook, standings
from grader.grading import Progress, grade_contents, grade_intake, grade_paths
from grader.submissions import Contents, Intake, Student, Submission
from tests.grading.classroom import RIGHT, SQUARED, WRONG, Classroom, notebook


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", RIGHT)
    room.hand_in("bob", SQUARED)
    return room


def test_a_class_gets_every_output_and_a_bad_file_costs_only_its_owner(room):
    (room.inbox / "cy.ipynb").write_text("%PDF-1.4")
    room.hand_in("dee", WRONG, essay="It rises.")
    graded = room.grade()
    assert room.scores() == {"ada": 2, "bob": 1, "cy": 0, "dee": 0}
    assert room.results()["cy"]["status"] == "unreadable"
    assert room.results()["dee"]["total"] is None
    assert "That is the square." in room.page("bob")
    assert "bob,,graded,1,5" in (room.out / "tiny/grades.csv").read_text("utf-8-sig")
    assert graded.report.is_file() and graded.exit_code == 0 and not graded.changes


def test_an_unchanged_rerun_runs_nothing_and_leaves_the_solutions_unread(room, monkeypatch):
    room.grade()
    page = room.out / "tiny/feedback/ada.html"
    written = page.stat().st_mtime_ns
    (room.out / "tiny/feedback/bob.html").write_text("scribbled over")
    monkeypatch.setattr(Course, "solutions", lambda *_: pytest.fail("the solutions were imported"))
    graded = room.grade(runner=lambda _: pytest.fail("kernels were started"))
    assert (graded.ran, graded.rejudged) == (0, 0)
    assert page.stat().st_mtime_ns == written
    assert "That is the square." in room.page("bob")


def test_new_points_and_hints_need_no_run_and_the_changes_are_explained(room):
    room.grade()
    room.edit_solutions("points=2", "points=4")
    room.edit_solutions("That is the square.", "Squared again.")
    graded = grade_paths(find_course(room.course), "tiny", [], room.out, room.options())
    assert graded.ran == 0
    assert room.scores() == {"ada": 4, "bob": 2}
    assert "Squared again." in room.page("bob")
    assert [(each.student, each.before, each.after) for each in graded.changes] == [("ada", 2, 4), ("bob", 1, 2)]
    assert graded.changes[0].why == "judged again with a changed key: double 2 to 4"


def test_identical_notebooks_are_each_run(room):
    room.hand_in("bob", RIGHT)
    room.grade()
    assert len(room.runs) == 2


def test_one_late_notebook_keeps_the_class_which_is_rerun_from_the_gradebook_if_cases_change(room):
    (room.inbox / "notes.txt").write_text("hello")
    room.grade()
    for path in room.inbox.iterdir():
        path.unlink()
    late = room.hand_in("cy", RIGHT)
    room.grade(late, limits={"cell_timeout": 99})
    assert len(room.runs) == 1
    room.edit_solutions("uniform(3, 9)", "uniform(4, 8)")
    room.grade(late)
    assert len(room.runs) == 3
    assert room.scores() == {"ada": 2, "bob": 1, "cy": 2}
    assert "notes.txt" in (room.out / "tiny/report.html").read_text()


def test_other_limits_confinement_or_secret_run_again(room, monkeypatch):
    ada = room.inbox / "ada.ipynb"
    room.grade(ada, confined=False)
    assert room.grade(ada).ran == 1
    assert room.grade(ada, limits={"cell_timeout": 30}).ran == 0
    assert room.grade(ada, limits={"cell_timeout": 31}).ran == 1
    assert room.grade(ada, limits={"cell_timeout": 31}, rerun=True).ran == 1
    monkeypatch.setenv("GRADER_SECRET", "open sesame")
    assert room.grade(ada, limits={"cell_timeout": 31}).ran == 1
    assert b"open sesame" not in (room.out / "gradebook.sqlite").read_bytes()


@pytest.mark.parametrize("error", [KernelFault("the template died"), ZeroDivisionError()])
def test_our_fault_is_no_zero_and_is_retried(room, error):
    def fail_on_bob(code):
        if SQUARED in code[0]:
            raise error

    room.before_run = fail_on_bob
    assert room.grade().exit_code == 3
    assert room.scores() == {"ada": 2, "bob": None}
    room.before_run = lambda code: None
    assert room.grade().exit_code == 0
    assert len(room.runs) == 1 and room.scores()["bob"] == 1


def test_a_file_that_we_may_not_open_is_our_fault(room):
    def refuse():
        raise PermissionError(13, "Permission denied")

    sent = Submission(Student("ada"), "ada.ipynb", refuse, commit="abc123")
    course = find_course(room.course)
    assert grade_intake(course, "tiny", Intake((sent,)), room.out, room.options()).exit_code == 3
    mended = replace(sent, load=lambda: Contents(notebook()))
    assert grade_intake(course, "tiny", Intake((mended,)), room.out, room.options()).exit_code == 0
    assert room.results()["ada"]["commit"] == "abc123"


def test_an_interrupted_regrade_shows_no_stale_score_and_the_next_run_carries_on(room, monkeypatch):
    monkeypatch.setattr("grader.grading.regrading.BATCH", 1)  # so that a class of two has a halfway point

    class Impatient(Progress):
        def advance(self, done, total):
            if done == 1:
                raise KeyboardInterrupt

    room.grade()
    room.edit_solutions("points=2", "points=4")
    with pytest.raises(KeyboardInterrupt):
        room.grade(progress=Impatient())
    with open_gradebook(room.out) as book:
        assert [each.score for each in standings(book.graded("tiny"))] == [4, None]
    assert room.grade().rejudged == 1
    assert room.scores() == {"ada": 4, "bob": 2}


def test_broken_solutions_change_nothing(room):
    room.grade()
    room.hand_in("bob", RIGHT)
    room.edit_solutions("return 2 * x", "return 2 *")
    with pytest.raises(UserError, match=r"tiny\.py:\d+ is broken"):
        room.grade()
    with open_gradebook(room.out) as book:
        assert [each.score for each in standings(book.graded("tiny"))] == [2, 1]


def test_two_runs_at_once_take_turns(room):
    waited = threading.Event()

    class Watcher(Progress):
        def waiting(self):
            waited.set()

    room.before_run = lambda code: waited.wait(20)
    paths = sorted(room.inbox.iterdir())
    threads = [threading.Thread(target=room.grade, args=[path], kwargs={"progress": Watcher()}) for path in paths]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert waited.is_set()
    assert room.scores() == {"ada": 2, "bob": 1}


def test_odd_text_from_a_student_is_stored(room):
    room.hand_in("bob", "int('\\ud800\\x00')", extra="raise ValueError('\\udcff')")
    room.hand_in("ada", "float('nan')")
    assert room.grade().exit_code == 0
    room.edit_solutions("points=2", "points=3")
    assert room.grade().exit_code == 0
    assert room.scores() == {"ada": 0, "bob": 0}


def test_one_notebook_is_graded_without_a_gradebook(room):
    def alone(data):
        return grade_contents(find_course(room.course), "tiny", Contents(data), "secret", options=room.options())[1]

    assert alone(notebook(SQUARED)).score == 1
    assert alone(b"").status == "unreadable"
    assert not room.out.exists()


def test_grading_is_refused_where_code_cannot_be_confined(room, monkeypatch):
    monkeypatch.setattr("grader.execution.confinement_problem", lambda: "confinement needs Linux")
    with pytest.raises(UserError, match=r"needs Linux.*WSL 2.*Linux container.*--unconfined"):
        room.grade(runner=None)
    assert not room.out.exists()


def test_a_student_stays_one_with_or_without_the_roster(tmp_path):
    room, roster = Classroom(tmp_path), tmp_path / "roster.csv"
    roster.write_text("username,name\nmquill,Mara Quill\nnoor,Noor Haddad\n")
    room.hand_in("quillmara_4021_88310_tiny", SQUARED)
    room.grade()
    room.grade(roster=roster)
    assert room.scores() == {"mquill": 1, "noor": None} and not room.runs
    assert sorted(path.name for path in (room.out / "tiny/feedback").iterdir()) == ["mquill.html", "noor.html"]
    room.hand_in("late/quillmara_LATE_4021_88400_tiny", RIGHT)
    room.hand_in("late/haddadnoor_LATE_4022_88401_tiny", RIGHT)
    room.grade(room.inbox / "late")
    assert room.scores() == {"mquill": 2, "noor": 2}


def test_a_participant_number_is_not_taken_for_a_roster_id(tmp_path):
    room, roster = Classroom(tmp_path), tmp_path / "roster.csv"
    roster.write_text("id,name\n12,Ada Byron\n13,Bob Stone\n")
    room.grade(room.hand_in("12", RIGHT), roster=roster)
    room.hand_in("moodle/Bob Stone_12_assignsubmission_file/tiny", SQUARED)
    room.grade(room.inbox / "moodle")
    assert room.scores() == {"12": 2, "13": 1}
    assert json.loads((room.out / "tiny/results.json").read_text())["skipped"] == []


def test_a_renamed_exercise_is_refused_until_a_notebook_has_it_and_a_removed_one_is_named(room):
    room.grade()
    room.edit_solutions("def explain", "def slope")
    handout = room.course / "exercises/tiny.ipynb"
    handout.write_bytes(handout.read_bytes().replace(b"(explain)", b"(slope)"))
    with pytest.raises(UserError, match=r"`slope` is new .* no submission has it"):
        room.grade()
    with open_gradebook(room.out) as book:
        assert [each.total for each in standings(book.graded("tiny"))] == [2, 1]
    (room.inbox / "cy.ipynb").write_bytes(notebook(essay="Speed.").replace(b"(explain)", b"(slope)"))
    room.edit_solutions("points=2", "points=4")
    assert "explain removed" in room.grade().changes[0].why
    assert room.results()["cy"]["exercises"][1]["status"] == "needs_marking"
