import zipfile

import openpyxl
import pytest

from grader.cli import main
from grader.gradebook import counting, open_gradebook
from grader.gradebook.attempts import hand_in
from grader.gradebook.judged import Basis, Result, save_key, save_result
from grader.judging.key import ExerciseKey, Key
from grader.judging.verdict import Kind, Status, Verdict
from grader.results import SubmissionStatus
from grader.submissions import find_submissions
from tests.exports.test_exports import BLANK, FULL, SCORES, SHEETS
from tests.submissions.classes import DOWNLOADS, lay_out


@pytest.fixture
def export(tmp_path, monkeypatch, capsys):
    """Runs the command on a Moodle class whose last student has a grader fault."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sheet.csv").write_text(SHEETS["moodle"].format(**BLANK), encoding="utf-8")
    intake = find_submissions([lay_out(tmp_path / "class.zip", DOWNLOADS["moodle"])], "lab")
    with open_gradebook(tmp_path / "graded", create=True) as book:
        register = book.register("lab")
        save_key(register, Key("lab", "Lab", (ExerciseKey("rmse", Kind.FUNCTION, 20),)), "stamp")
        for one in intake.submissions:
            hand_in(register, one)
            verdict = Verdict("rmse", Kind.FUNCTION, Status.WRONG, float(SCORES[one.load().notebook]), 20)
            result = Result(SubmissionStatus.GRADED, (verdict,))
            basis = Basis(counting(register, one.student.id).digest, "stamp", "", "")
            last = one is intake.submissions[-1]
            save_result(register, one.student.id, basis, Result(SubmissionStatus.GRADER_FAULT) if last else result)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(["export", *line.split()])
        return stop.value.code, "".join(capsys.readouterr())

    return run


def test_the_sheet_is_filled_and_the_rest_are_listed(export, tmp_path):
    code, said = export("lab --format moodle --template sheet.csv --to upload.csv")
    assert code == 0
    assert (tmp_path / "upload.csv").read_text("utf-8") == SHEETS["moodle"].format(**FULL | {"M2": ""})
    assert "Mara Quill (5514): grader fault" in said
    assert "=Absent Abe" in said


@pytest.mark.parametrize(("assignment", "column"), [("lab", "rmse"), ("", "lab")])
def test_a_workbook_is_by_exercise_or_for_the_course(export, tmp_path, assignment, column):
    assert export(f"{assignment} --format xlsx --to grades.xlsx")[0] == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "grades.xlsx").active.values
    assert [row[header.index(column)] for row in rows] == [17.5, 0, 12, None]


def test_the_feedback_zip_has_each_students_own_page(export, tmp_path):
    assert export("lab --format feedback --to feedback.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert "17.5" in archive.read("Zoë Núñez_5511_assignsubmission_file_feedback.html").decode()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lab --format canvas --to x.csv", "needs --template"),
        ("lab --format canvas --template sheet.csv --to x.csv", "no Section column"),
        ("lab --format moodle --template nope.csv --to x.csv", "Cannot read"),
        ("lab --format xlsx --to x.csv", "wrong ending"),
        ("lab --format csv --to graded", "Cannot write"),
        ("other --format csv --to x.csv", "no grades for 'other'"),
    ],
)
def test_a_slip_is_one_sentence_and_writes_nothing(export, tmp_path, line, cause):
    code, said = export(line)
    assert (code, cause in said, (tmp_path / "x.csv").exists()) == (2, True, False)
