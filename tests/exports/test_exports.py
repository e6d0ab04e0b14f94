import csv
import zipfile
from dataclasses import replace

import pytest

from grader.errors import UserError
from grader.exports import fill_sheet, write_course, write_feedback_zip, write_grades
from grader.judging.verdict import Kind, Status, Verdict
from grader.results import Standing, SubmissionStatus
from grader.submissions import Student, find_submissions
from tests.submissions.classes import DOWNLOADS, lay_out

SCORES = {b"Z": "17.5", b"L": "0", b"M1": "12", b"M2": "20"}
SHEETS = {
    "canvas": """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7730),Lab (7731),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only)
"Quill, Mara",4024,0045,mquill2,A,4.00,{M2},80.00
"Núñez, Zoë",0042,0042,zoe,A,EX,{Z},
李雷,4022,0043,li,B,,{L},
"Quill, Mara",4023,0044,mquill,A,1.00,{M1},20.00
"=Absent, Abe",4025,0046,abe,A,,3.00,
""",
    "moodle": """\ufeffIdentifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 5514,Mara Quill,0045,Submitted,{M2},20.00,-,
Participant 5511,Zoë Núñez,0042,Submitted,{Z},20.00,-,"Good,
so far"
Participant 5512,李雷,0043,Submitted,{L},20.00,-,
Participant 5513,Mara Quill,0044,Submitted,{M1},20.00,-,
Participant 5515,=Absent Abe,0046,No submission,,20.00,-,
""",
    "blackboard": """\ufeff"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 20 Score] |1"\t\
"Lab [Total Pts: 20 Score] |48213"
"Quill"\t"Mara"\t"mquill2"\t""\t"{M2}"
"Núñez"\t"Zoë"\t"0042"\t""\t"{Z}"
"李"\t"雷"\t"li_lei"\t""\t"{L}"
"Quill"\t"Mara"\t"mquill"\t""\t"{M1}"
"Abe"\t"=Absent"\t"abe"\t""\t""
""",
    "brightspace": """OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator
#0045,Quill,Mara,{M2},#
#0042,Núñez,Zoë,{Z},#
#0043,李,雷,{L},#
#0044,Quill,Mara,{M1},#
#0046,Abe,=Absent,,#
""",
}
BLANK = {"Z": "", "L": "", "M1": "", "M2": ""}
FULL = {key.decode(): score for key, score in SCORES.items()}


def graded(student, score):
    verdict = Verdict("rmse", Kind.FUNCTION, Status.NEEDS_MARKING if score is None else Status.MARKED, score, 20)
    return Standing(student, SubmissionStatus.GRADED, 20, (verdict,))


def round_trip(tmp_path, system, roster=None):
    encoding = "utf-16-le" if system == "blackboard" else "utf-8"
    template, to = tmp_path / "sheet.csv", tmp_path / "upload.csv"
    template.write_bytes(SHEETS[system].format(**BLANK).encode(encoding))
    download = lay_out(tmp_path / "download.zip", DOWNLOADS[system])
    intake = find_submissions([download], "lab", roster=template if roster is True else roster)
    standings = [graded(one.student, float(SCORES[one.load().notebook])) for one in intake.submissions]
    return fill_sheet(system, template, to, standings, ["lab"]), to.read_bytes().decode(encoding)


@pytest.mark.parametrize("roster", [None, True])
@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard"])
def test_grades_go_from_the_download_to_the_sheet_and_nothing_else_changes(tmp_path, system, roster):
    filled, text = round_trip(tmp_path, system, roster)
    assert text == SHEETS[system].format(**FULL)
    assert (filled.written, filled.unmatched, len(filled.untouched)) == (4, (), 1)


def test_brightspace_namesakes_are_listed_until_a_roster_tells_them_apart(tmp_path):
    filled, text = round_trip(tmp_path, "brightspace")
    assert text == SHEETS["brightspace"].format(**FULL | {"M1": "", "M2": ""})
    assert [student.id for student in filled.unmatched] == ["70113", "70114"]
    roster = tmp_path / "roster.csv"
    roster.write_text("OrgDefinedId,Brightspace\n0044,70113\n0045,70114\n")
    assert round_trip(tmp_path, "brightspace", roster)[1] == SHEETS["brightspace"].format(**FULL)


@pytest.fixture
def fill(tmp_path):
    def filled(text, standings, system="canvas", **options):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        result = fill_sheet(system, tmp_path / "in.csv", tmp_path / "out.csv", standings, ["lab"], **options)
        return result, (tmp_path / "out.csv").read_text("utf-8")

    return filled


ADA = graded(Student("1", "Ada"), 12.5)
UNFINISHED = [
    graded(Student("2"), None),
    Standing(Student("3"), SubmissionStatus.GRADER_FAULT, 20),
    Standing(Student("4"), SubmissionStatus.MISSING, 20),
]


def test_no_final_total_is_never_a_zero_and_an_excuse_stands(fill):
    text = "Student,ID,Section,Lab (1)\nAda,1,,EX\nB,2,,\nC,3,,7\nD,4,,\n"
    filled, written = fill(text, [ADA, *UNFINISHED])
    assert written == text
    assert [reason for _, reason in filled.withheld] == ["excused", "needs marking", "grader fault", "no submission"]


def test_another_maximum_needs_a_decision(fill):
    text = "Student;ID;Section;Lab （1）\nPoints Possible;;;100,00\nAda;1;;\n"
    with pytest.raises(UserError, match="out of 100,00 and the assignment is out of 20"):
        fill(text, [ADA])
    assert fill(text, [ADA], scale=True)[1].endswith("Ada;1;;62,5\n")
    assert fill(text, [ADA], scale=False)[1].endswith("Ada;1;;12,5\n")


def test_the_column_is_never_guessed_over_other_grades(fill):
    with pytest.raises(UserError, match=r"--column: 'A \(1\)', 'B \(2\)'"):
        fill("Student,ID,Section,A (1),B (2)\nAda,1,,,\n", [ADA])
    with pytest.raises(UserError, match="holds other grades"):
        fill("Student,ID,Section,Midterm (1)\nAda,1,,B+\n", [ADA])
    assert fill("Student,ID,Section,A (1),B (2)\nAda,1,,,3\n", [ADA], column="b")[1].endswith("Ada,1,,,12.5\n")
    assert fill("Student,ID,Section,Week 2 (1)\nAda,1,,\n", [ADA])[1].endswith("Ada,1,,12.5\n")


def test_a_translated_moodle_worksheet_is_filled(fill):
    text = 'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in5,Ada,{},"20,00"\n'
    ada = replace(ADA, student=Student("5", "Ada", {"moodle": "5"}))
    assert fill(text.format(""), [ada], "moodle")[1] == text.format('"12,5"')


def test_another_assignments_moodle_worksheet_is_refused(fill):
    ada = replace(ADA, student=Student("5", "Ada", {"moodle": "5"}))
    with pytest.raises(UserError, match="No graded student"):
        fill("Identifier,Full name,Grade\nParticipant 9,Ada,\n", [ada], "moodle")


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_grades_by_exercise_leave_unfinished_scores_empty(tmp_path):
    write_grades(
        tmp_path / "grades.csv", [replace(ADA, student=Student("007", "=Ada"), penalty=0.2), *UNFINISHED], ["rmse"]
    )
    rows = table(tmp_path / "grades.csv")
    assert [(row["score"], row["rmse"]) for row in rows] == [("10", "12.5"), ("", ""), ("", ""), ("", "")]
    assert (rows[0]["student"], rows[0]["name"]) == ("007", "'=Ada")


def test_the_course_total_waits_for_unfinished_grades(tmp_path):
    first = [graded(Student(str(number)), 10) for number in range(1, 5)]
    write_course(tmp_path / "course.csv", {"one": first, "two": [ADA, *UNFINISHED]})
    assert [row["total"] for row in table(tmp_path / "course.csv")] == ["22.5", "", "", "10"]


def test_feedback_pages_carry_moodles_prefix_and_stay_inside_the_zip(tmp_path):
    students = [Student("5", "Zoë_N", {"moodle": "5"}), Student("ada"), Student("Ada"), Student("../up")]
    assert write_feedback_zip(tmp_path / "f.zip", [(one, one.id) for one in students]) == 4
    with zipfile.ZipFile(tmp_path / "f.zip") as archive:
        names = archive.namelist()
        assert [archive.read(name).decode() for name in names] == [one.id for one in students]
    assert names[:2] == ["Zoë N_5_assignsubmission_file_feedback.html", "ada.html"]
    assert not any("/" in name for name in names)


def test_a_state_in_place_of_a_grade_is_no_other_grade(fill):
    text = "Student,ID,Section,Week 2 (1)\nAda,1,,Needs Grading\n"
    assert fill(text, [ADA])[1].endswith("Ada,1,,12.5\n")


def test_the_course_table_joins_a_student_by_a_shared_identifier_but_not_by_name(tmp_path):
    one = [graded(Student("007", "Ada", {"sid": "007", "canvas": "41"}), 10), graded(Student("bo", "Bo Li"), 1)]
    two = [graded(Student("41", "ada", {"canvas": "41"}), 5), graded(Student("42", "Bo Li", {"canvas": "42"}), 2)]
    write_course(tmp_path / "course.csv", {"one": one, "two": two})
    assert {row["student"]: row["total"] for row in table(tmp_path / "course.csv")} == {
        "007": "15",
        "42": "2",
        "bo": "1",
    }
