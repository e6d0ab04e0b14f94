import json

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.course import find_course
from grader.course.simulation import simulate_class
from grader.errors import UserError


def test_the_demo_finds_what_was_planted(tmp_path):
    assert CliRunner().invoke(app, ["demo", "--out", str(tmp_path), "--students", "8"]).exit_code == 0
    results = json.loads((tmp_path / "essentials/results.json").read_text(encoding="utf-8"))["submissions"]
    words = {"not_attempted": "blank", "wrong": "slip", "raised": "slip"}
    found = {
        one["student"]: {
            each["name"]: each.get("mistake") or words.get(each["status"], each["status"]) for each in one["exercises"]
        }
        for one in results
    }
    assert found == {each.student: each.planted for each in simulate_class(find_course().solutions("essentials"), 8)}
    assert "imulated" in (tmp_path / "essentials/report.html").read_text(encoding="utf-8")


def test_the_demo_leaves_a_real_gradebook_alone(tmp_path):
    from grader.gradebook import open_gradebook

    with open_gradebook(tmp_path, create=True) as book:
        secret = book.secret()
    with pytest.raises(UserError, match="holds real grades"):
        CliRunner().invoke(app, ["demo", "--out", str(tmp_path)], catch_exceptions=False)
    with open_gradebook(tmp_path) as book:
        assert book.secret() == secret
