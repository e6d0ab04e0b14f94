"""The kernel that runs a worked notebook."""

from types import SimpleNamespace

import pytest

from grader.handout import executed
from tests.course.courses import small_course


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_the_kernel_has_no_open_transport_to_warn_of(tmp_path, monkeypatch, capfd, platform):
    monkeypatch.setattr(executed, "sys", SimpleNamespace(platform=platform))
    course = small_course(tmp_path)
    beside = {"line.csv": b"x,y\n1,2\n2,5\n3,6\n4,9\n", "small_checker.py": b"def check(*names): pass"}
    assert executed.executed_solutions(course.solutions("small"), beside).cells
    assert "encryption" not in capfd.readouterr().err
