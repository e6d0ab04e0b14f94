from datetime import datetime

import openpyxl
import pytest

from grader.errors import UserError
from grader.gradebook.policy import Extension, Policy
from grader.grading.deadlines import read_deadline, read_extensions, read_share

POLICY = Policy(datetime.fromisoformat("2026-10-05T17:00+01:00"), "Europe/London")


def test_a_deadline_needs_a_zone_and_23_59_lasts_its_minute():
    assert read_deadline("2026-10-05 23:59 -05:00", None).isoformat() == "2026-10-05T23:59:59-05:00"
    assert read_deadline("5 Oct 2026 5pm", "Europe/London") == POLICY.due
    with pytest.raises(UserError, match="no time zone"):
        read_deadline("2026-10-05 23:59", None)


def test_a_share_that_could_be_a_fraction_is_refused():
    assert [read_share(text, "--x") for text in ("10", "10%", "12,5 %", "0", "1%")] == [0.1, 0.1, 0.125, 0, 0.01]
    for text in ("0.1", "101", "-5", "nan"):
        with pytest.raises(UserError, match="--x"):
            read_share(text, "--x")


def test_a_sheet_gives_dates_or_days(tmp_path):
    path = tmp_path / "extensions.csv"
    path.write_text("Extensions\n\nStudent;Extension\n007;1,5\nbob;2026-10-09 12:00\ncy;\ndee;2 days\n")
    assert {person.id: extension for person, extension in read_extensions(path, POLICY)} == {
        "007": Extension(days=1.5),
        "bob": Extension(datetime.fromisoformat("2026-10-09T12:00+01:00")),
        "dee": Extension(days=2),
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,until\nada,03/04/2026 12:00\n", "row 2.*could be"),
        ("id,days\nada,1\nada,2\n", "row 3.*second"),
        ("id,until\nada,46300\n", "row 2.*out of range"),
        ("id,days\n,2\n", "names no student"),
        ("id,days\nada,about 2\n", "not a number of days"),
        ("id,days\nada,\n", "gives nobody"),
        ("id,reason\nada,ill\n", "no column"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_its_row(tmp_path, text, said):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(UserError, match=said):
        read_extensions(tmp_path / "sheet.csv", POLICY)


def test_a_workbooks_bare_date_is_not_read_as_the_start_of_the_day(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "until"], ["ada", datetime(2026, 10, 9)]):
        book.active.append(row)
    book.save(tmp_path / "sheet.xlsx")
    with pytest.raises(UserError, match="has no time"):
        read_extensions(tmp_path / "sheet.xlsx", POLICY)
