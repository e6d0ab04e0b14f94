import pytest

from tests.grading.classroom import RIGHT, SQUARED, Classroom

DUE = ("--due", "2026-10-05 23:59", "--timezone", "America/New_York", "--late-penalty", "25%", "--per", "day")


def blackboard(room, student, when, body=RIGHT):
    room.hand_in(f"Tiny_{student}_attempt_{when}_tiny", body)


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    blackboard(room, "ada", "2026-10-05-23-59-30")
    blackboard(room, "bob", "2026-10-07-09-00-00")
    return room


def test_penalties_follow_the_policy_and_extensions_as_they_change(room, capsys, tmp_path):
    room.grade()
    code, said = room.command(capsys, "policy", *DUE)
    assert code == 0 and "bob: 2 to 1 (the late policy changed)" in said
    assert room.scores() == {"ada": 2, "bob": 1}
    (tmp_path / "more.csv").write_text("Username,Days\nBOB,1\n")
    for arguments, score in [
        (("extend", "--from", tmp_path / "more.csv"), 1.5),
        (("extend", "bob", "--until", "2026-10-07 09:00"), 2),
        (("extend", "Bob", "--remove"), 1),
        (("policy", "--max-penalty", "30"), 1.4),
        (("policy", "--clear"), 2),
    ]:
        assert room.command(capsys, *arguments)[0] == 0
        assert room.scores()["bob"] == score
    said = room.command(capsys, "history", "bob")[1]
    assert "Attempt 1" in said and "1 to 1.5 (an extension was granted)" in said


def test_policy_and_extensions_may_come_before_the_submissions(room, capsys):
    room.command(capsys, "policy", *DUE)
    assert "waits" in room.command(capsys, "extend", "Bob", "--days", "2")[1]
    room.command(capsys, "extend", "bbo", "--excuse")
    assert room.grade().unmatched_extensions == ("bbo",)
    assert room.scores() == {"ada": 2, "bob": 2}
    assert "bbo: lateness excused (matches no one student)" in room.command(capsys, "policy")[1]


def test_a_loose_file_that_replaces_a_late_attempt_is_not_late_but_flagged(room, capsys):
    room.command(capsys, "policy", *DUE)
    room.grade()
    room.grade(room.hand_in("bob", "2 * x"))
    assert room.scores()["bob"] == 2 and "another attempt was late" in room.results()["bob"]["flags"][0]


def test_an_override_survives_a_new_attempt_and_is_flagged(room, capsys):
    room.grade()
    assert room.command(capsys, "override", "ada", 4.5, "--reason", "Shown in <class>")[0] == 0
    assert "Shown in &lt;class&gt;" in room.page("ada") and not room.results()["ada"]["flags"]
    blackboard(room, "ada", "2026-10-08-10-00-00", SQUARED)
    room.grade()
    assert room.scores()["ada"] == 4.5 and "changed after" in room.results()["ada"]["flags"][0]
    room.command(capsys, "override", "ada", "--remove")
    assert room.scores()["ada"] == 1
    assert room.command(capsys, "forget", "ada", "--yes")[0] == 0
    assert room.scores() == {"bob": 2} and not (room.out / "tiny/feedback/ada.html").exists()


def test_a_slip_gets_one_sentence_and_changes_nothing(room, capsys):
    room.grade()
    for arguments, expected in [
        (("policy", "--due", "2026-10-05 23:59", "--late-penalty", "50"), "no time zone"),
        (("policy", "--due", "2026-10-05 23:59", "--timezone", "Mars/Olympus"), "not a time zone"),
        (("extend", "bob", "--days", "2"), "no due date"),
        (("extend", "bob"), "one of --until"),
        (("extend", "bob", "--remove"), "has no extension"),
        (("override", "bob", "3"), "--reason"),
        (("override", "bob", "50", "--reason", "typo"), "between 0 and 5"),
        (("override", "bobb", "3", "--reason", "x"), "did you mean bob"),
    ]:
        code, said = room.command(capsys, *arguments)
        assert code == 2 and expected in said and said.count("\n") == 1
    assert room.command(capsys, "policy")[1] == "Due: no date\nLate penalty: none\n"


def moodle(room, tmp_path):
    for folder in ("José Núñez_11", "Alex Smith_12", "Alex Smith_13"):
        room.hand_in(f"{folder}_assignsubmission_file/tiny")
    (tmp_path / "sheet.csv").write_text(
        "Identifier,Full name,ID number,Email address,Last modified (submission)\n"
        'Participant 11,"Núñez, José",01,jn@example.edu,"Wednesday, 7 October 2026, 3:00 AM"\n'
        'Participant 12,"Smith, Alex",02,as@example.edu,"Monday, 5 October 2026, 11:59 PM"\n'
        'Participant 13,"Smith, Alex",03,as2@example.edu,-\n',
        encoding="utf-8",
    )
    room.grade(roster=tmp_path / "sheet.csv")


def test_moodles_worksheet_gives_the_times_and_a_name_is_found_in_either_order(tmp_path, capsys):
    moodle(room := Classroom(tmp_path), tmp_path)
    assert "nor a late flag: 1 submission" in room.command(capsys, "policy", *DUE)[1]
    assert room.scores() == {"01": 1, "02": 2, "03": 2}
    room.command(capsys, "extend", "Jose Nunez", "--days", "1")
    assert room.scores()["01"] == 1.5
    code, said = room.command(capsys, "extend", "Alex Smith", "--days", "1")
    assert code == 2 and "02 or 03" in said


def test_a_notebook_named_by_a_mailbox_is_that_students_and_a_change_shows_its_flags(tmp_path, capsys):
    moodle(room := Classroom(tmp_path), tmp_path)
    room.grade(room.hand_in("jn", SQUARED))
    assert room.scores() == {"01": 1, "02": 2, "03": 2}
    assert "01: The attempt that counts has no time" in room.command(capsys, "policy", *DUE)[1]


def test_an_early_extension_that_proves_to_name_two_students_can_be_removed(tmp_path, capsys):
    room = Classroom(tmp_path)
    room.command(capsys, "extend", "Alex Smith", "--excuse")
    moodle(room, tmp_path)
    assert "matches no one student" in room.command(capsys, "policy")[1]
    assert room.command(capsys, "extend", "Alex Smith", "--remove")[0] == 0
    assert "Extension" not in room.command(capsys, "policy")[1]
