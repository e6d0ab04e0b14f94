import math
from contextlib import nullcontext

import pytest

import grader
from tests.grading.classroom import RIGHT, SQUARED, Classroom


def test_grades_come_as_dataframes_with_nan_for_what_is_not_known(tmp_path, monkeypatch):
    room = Classroom(tmp_path)
    monkeypatch.setattr("grader.execution.Kernels", lambda settings: nullcontext(room))
    room.hand_in("ada", RIGHT, essay="It rises.")
    room.hand_in("bob", SQUARED)
    grades = grader.grade("tiny", str(room.inbox), out=room.out, course=room.course, confined=False, cell_timeout=60)
    assert grades.students["score"].to_dict() == {"ada": 2, "bob": 1}
    assert math.isnan(grades.students.loc["ada", "total"])
    assert grades.exercises["mistake"].value_counts().to_dict() == {"squared": 1}
    assert grader.read_grades("tiny", out=room.out).exercises.equals(grades.exercises)


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(grader.UserError, match="no assignment named 'nothing'"):
        grader.grade("nothing", tmp_path, out=tmp_path)
    with pytest.raises(grader.UserError, match="memory is -1"):
        grader.grade("essentials", tmp_path, out=tmp_path, memory=-1)
    with pytest.raises(TypeError, match="timeout"):
        grader.grade("essentials", tmp_path, out=tmp_path, timeout=3)
