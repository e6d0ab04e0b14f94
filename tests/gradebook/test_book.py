import json
import math
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.run import Failure, Outcome, Run, Take
from grader.errors import UserError
from grader.gradebook import FILE_NAME, open_gradebook
from grader.gradebook.stored import dump, load
from grader.grading import publish
from grader.judging.verdict import Kind, Status, Verdict


def secret_in(out):
    with open_gradebook(out, create=True) as book:
        return book.secret()


def test_a_new_gradebook_is_private_and_keeps_its_own_secret(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SECRET", raising=False)
    first = secret_in(tmp_path / "a")
    assert first == secret_in(tmp_path / "a") != secret_in(tmp_path / "b")
    assert stat.S_IMODE((tmp_path / "a" / FILE_NAME).stat().st_mode) == 0o600
    monkeypatch.setenv("GRADER_SECRET", "mine")
    assert secret_in(tmp_path / "a") == "mine"


@pytest.mark.parametrize(
    ("ours", "statement", "said"),
    [(True, "PRAGMA user_version = 2", "upgrade"), (False, "CREATE TABLE grade (x)", "another program's")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(tmp_path, ours, statement, said):
    if ours:
        secret_in(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute(statement)
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(UserError, match=said):
        secret_in(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_other_things_in_the_gradebooks_place_are_named(tmp_path):
    with pytest.raises(UserError, match="no gradebook"), open_gradebook(tmp_path):
        pass
    (tmp_path / FILE_NAME).write_text("student,score\n" * 50)
    with pytest.raises(UserError, match="not a database"):
        secret_in(tmp_path)
    with pytest.raises(UserError, match="another --out"):
        secret_in(tmp_path / FILE_NAME)


def test_a_gradebook_of_format_1_still_gives_its_grades(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    with open_gradebook(tmp_path) as book:
        published = publish(book.graded("tiny"), "nothing")
    assert [each.total for each in published.standings] == [2.7, 4] and not published.changes
    assert "Units?" in (published.folder / "feedback/simulated-1.html").read_text("utf-8")


def test_a_failed_transaction_leaves_nothing(tmp_path):
    with open_gradebook(tmp_path, create=True) as book:
        register = book.register("tiny")
        with pytest.raises(KeyboardInterrupt), register.transaction():
            register.set(max_score=3)
            raise KeyboardInterrupt
        assert register.one("assignments") is None


def test_stored_json_may_have_more_fields_or_fewer():
    stored = {"name": "a", "kind": "value", "status": "wrong", "score": 0, "max_score": 1, "from_the_future": [1]}
    assert load(Verdict, json.dumps(stored)) == Verdict("a", Kind.VALUE, Status.WRONG, 0, 1)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.text(st.characters(categories=["L", "Cc"]) | st.just("\udcff")), st.floats(allow_nan=False) | st.integers())
def test_a_run_comes_back_as_it_was(text, number):
    take = Take(1, (Outcome({"kind": text, "value": number}), Outcome(failure=Failure("ValueError", text, 2))))
    run = Run({"a": (take,)}, {3: Failure("time", text, limit=True)}, (text,))
    assert load(Run, dump(run)) == run


def test_nan_stays_nan():
    assert math.isnan(load(Outcome, dump(Outcome({"value": math.nan}))).value["value"])
