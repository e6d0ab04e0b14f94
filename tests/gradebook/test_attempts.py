from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from grader.errors import UserError
from grader.gradebook import contents, counting, open_gradebook
from grader.gradebook.attempts import attempts, hand_in
from grader.gradebook.students import Directory, forget
from grader.submissions import Contents, Student, Submission

NOON = datetime(2026, 10, 5, 12, tzinfo=UTC)


@pytest.fixture
def register(tmp_path):
    with open_gradebook(tmp_path, create=True) as book:
        yield book.register("tiny")


def sent(text, source="ada.ipynb", student="ada", aliases=None, **details):
    handed = Contents(text.encode(), {"lib/mine.py": b"x = 1"})
    return Submission(Student(student, "", aliases or {}), source, lambda: handed, **details)


def counted(register, student="ada"):
    return contents(register, counting(register, student)).notebook.decode()


def test_the_latest_attempt_counts_in_whatever_order_they_are_graded(register):
    for number, order in enumerate(permutations(range(3))):
        for hours in order:
            hand_in(register, sent(f"v{hours}", student=f"s{number}", submitted_at=NOON + timedelta(hours=hours)))
        assert counted(register, f"s{number}") == "v2"
        assert len(attempts(register, f"s{number}")) == 3


def test_an_old_download_does_not_displace_a_file_that_came_after_it(register):
    old = sent("first", "class.zip/ada.ipynb")
    hand_in(register, old)
    hand_in(register, sent("emailed"))
    assert not hand_in(register, old)
    assert counted(register) == "emailed"
    hand_in(register, old, counts=True)
    assert counted(register) == "first"


def test_a_file_saved_back_to_an_earlier_version_counts(register):
    for text in ("first", "second", "first"):
        hand_in(register, sent(text))
    assert counted(register) == "first" and len(attempts(register, "ada")) == 2


def test_canvas_uploads_go_by_their_numbers(register):
    for upload in (900, 88):
        hand_in(register, sent(f"v{upload}", f"ada_7_{upload}_tiny.ipynb", aliases={"canvas": "7"}))
    assert counted(register) == "v900"


def test_a_copy_without_a_time_keeps_the_time(register):
    hand_in(register, sent("same", submitted_at=NOON))
    hand_in(register, sent("same", "copy/ada.ipynb"))
    assert counting(register, "ada").submitted_at == NOON


def test_the_latest_download_settles_the_late_flag(register):
    hand_in(register, sent("same", flagged_late=True))
    hand_in(register, sent("same"))
    assert not counting(register, "ada").flagged_late


def test_forgetting_a_student_keeps_the_files_that_others_share(register):
    hand_in(register, sent("hers"))
    hand_in(register, sent("his", student="bob"))
    forget(register, "ada")
    assert counting(register, "ada") is None and len(register.rows("SELECT 1 FROM files")) == 2
    assert contents(register, counting(register, "bob")) == Contents(b"his", {"lib/mine.py": b"x = 1"})


def test_students_are_found_by_any_name_that_is_theirs_alone():
    directory = Directory([Student("007", "Li Wei", {"email": "li@example.org"}), Student("008", "Li Wei")])
    assert directory.require("LI@example.org") == "007"
    with pytest.raises(UserError, match="007 or 008"):
        directory.require("li wei")
    with pytest.raises(UserError, match="did you mean 007"):
        directory.require("li@example.com")
