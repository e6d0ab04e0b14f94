import pytest

from grader.errors import UserError
from grader.submissions import Student, find_submissions, match_students, read_roster
from tests.submissions.classes import DOWNLOADS, lay_out


@pytest.fixture
def roster(tmp_path):
    def saved(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return tmp_path / "roster.csv"

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n0042,Zoë Núñez\n",
        "```\nid,name\n---,---\n0042,Zoë Núñez\n```\n",
        "Stats 101\n\nLAST_NAME;First Name;Student ID\nNúñez;Zoë; 0042 \n\nTotal;;1\n",
        "OrgDefinedId,Last Name,First Name\n#0042,Núñez,Zoë\n",
        "student,name\n0042,Zoë Núñez\n0042,Zoë Núñez\n",
        "Student,ID,Section\n  Points Possible,,\nZoë Núñez,0042,A\n",
    ],
)
def test_a_roster_is_read_however_it_is_headed(roster, text):
    assert [(one.id, one.name) for one in read_roster(roster(text))] == [("0042", "Zoë Núñez")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ada\nbob\n", "no header"),
        ("id,name\n", "no students"),
        ("id,name\n1,Ada\n1,Bob\n", "row 3 repeats"),
        ("id,name\n1.23E+11,Ada\n", "rounded"),
        ("name,id\nQuill, Mara,7\n", "more cells"),
    ],
)
def test_a_doubtful_roster_is_refused(roster, text, cause):
    with pytest.raises(UserError, match=cause):
        read_roster(roster(text))


def test_absentees_are_missing_but_possible_authors_are_not(tmp_path, roster):
    people = roster("id,name\n1,Zoë Núñez\n2,李 雷\n3,Mara Quill\n4,Mara Quill\n5513,Absent Abe\n")
    intake = find_submissions([lay_out(tmp_path / "class", DOWNLOADS["moodle"])], "lab", roster=people)
    assert [one.student.id for one in intake.submissions] == ["1", "2", "5513 (unmatched)", "5514"]
    assert [one.name for one in intake.missing] == ["Absent Abe"]
    assert [one.name for one in intake.unmatched] == ["Mara Quill", "Mara Quill"]


def test_last_weeks_moodle_worksheet_serves_as_a_roster(tmp_path, roster):
    people = roster("Identifier,Full name,Email address\nParticipant 9,Zoë Núñez,zoe@x.edu\n")
    intake = find_submissions([lay_out(tmp_path / "class", DOWNLOADS["moodle"])], "lab", roster=people)
    assert intake.submissions[-1].student == Student("zoe@x.edu", "Zoë Núñez", {"email": "zoe@x.edu", "moodle": "5511"})


@pytest.mark.parametrize(
    ("students", "people", "pairs"),
    [
        ([Student("ADA")], [Student("7", "", {"email": "ada@x.edu"})], {0: 0}),
        ([Student("0042")], [Student("42"), Student("0042")], {0: 1}),
        ([Student("0042")], [Student("42")], {0: 0}),
        ([Student("mara_quill")], [Student("7", "Quill, Mara")], {0: 0}),
        ([Student("1", "Ada", {"canvas": "1"})], [Student("2", "Ada", {"canvas": "2"})], {}),
        ([Student("ada"), Student("Ada")], [Student("7", "", {"username": "ada"})], {}),
        ([Student("5", "Al B", {"moodle": "5"})], [Student("x", "Al B"), Student("y", "Al B")], {}),
        ([Student("x"), Student("5", "Al B", {"moodle": "5"})], [Student("x", "Al B"), Student("y", "Al B")], {0: 0}),
    ],
)
def test_a_match_is_made_only_where_one_is_possible(students, people, pairs):
    assert match_students(students, people).pairs == pairs
