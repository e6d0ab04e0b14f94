import subprocess
import sys
from xml.etree import ElementTree

import pytest

from grader.course.worked import filled_in, model_answers
from grader.execution import KernelFault, Kernels, confinement_problem
from grader.notebooks import write_notebook
from tests.course.courses import small_course

CONFINED = confinement_problem() is None


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course").mkdir()
    (tmp_path / "ada").mkdir()
    return small_course(tmp_path / "course")


def hand_in(course, **answers):
    solutions = course.solutions("small")
    notebook = filled_in(solutions.notebook, model_answers(solutions) | answers)
    (course.root.parent / "ada/hw.ipynb").write_bytes(write_notebook(notebook))


def run(*arguments):
    """Each item's outcome and text, as JUnit has them. The plugin is found through its entry point."""
    how = [] if CONFINED else ["--unconfined"]
    pytest.main(["--assignment=small", "--course=course", "--junitxml=out.xml", "--capture=sys", *how, *arguments])
    cases = ElementTree.parse("out.xml").iter("testcase")
    ends = {case.get("name"): [each for each in case if each.tag != "properties"] for case in cases}
    return {name: (end[0].tag, end[0].text) if end else ("passed", "") for name, end in ends.items()}


def test_each_exercise_is_an_item_and_none_of_the_students_code_runs_unconfined(course, tmp_path):
    escape = f"open({str(tmp_path / 'escaped')!r}, 'w').close()"
    for name in ("conftest.py", "test_mine.py", "__init__.py"):
        (tmp_path / "ada" / name).write_text(escape)
    (tmp_path / "ada/test_mine.txt").write_text(f">>> {escape}")
    hand_in(course, rmse="def rmse(e):\n    return np.mean(e**2)", direction=f"direction = 'a'\n{escape * CONFINED}")
    items = run("ada")
    assert [outcome for outcome, _ in items.values()] == ["failure", *["passed"] * 4, "skipped", "skipped"]
    assert items["rmse"][1].startswith("rmse: Known mistake (1 / 2)\n  | No root.")
    assert "It rises" not in (tmp_path / "out.xml").read_text()
    assert not (tmp_path / "escaped").exists()


def test_an_unreadable_notebook_fails_but_a_grader_fault_is_an_error(course, tmp_path, monkeypatch):
    (tmp_path / "ada/hw.ipynb").write_bytes(b"%PDF-1.7")
    ((outcome, text),) = run("ada/hw.ipynb", "-k", "slope").values()
    assert outcome == "failure" and "is a PDF" in text

    def broken(*_):
        raise KernelFault("no kernel")

    monkeypatch.setattr(Kernels, "run", broken)
    hand_in(course)
    ((outcome, text),) = run("ada/hw.ipynb", "-k", "slope").values()
    assert outcome == "error" and "no kernel" in text


def test_set_up_errors_are_usage_errors(course, tmp_path, capsys):
    assert pytest.main(["--assignment=smal", "--course=course", "ada"]) == pytest.ExitCode.USAGE_ERROR
    assert pytest.main(["--assignment=small", "--course=course", "--gradebook=none"]) == pytest.ExitCode.USAGE_ERROR
    (tmp_path / "ada/pytest.ini").write_text("[pytest]\naddopts = --unconfined")
    assert pytest.main(["--assignment=small", "--course=course", "ada"]) == pytest.ExitCode.USAGE_ERROR
    said = capsys.readouterr().err
    assert "did you mean small?" in said and "only the command line" in said


def test_a_run_that_names_no_assignment_loads_nothing_heavy(tmp_path):
    loaded = "{name for name in sys.modules if name.startswith(('grader.', 'numpy', 'pandas'))}"
    test = f"import sys\ndef test_it():\n    assert {loaded} == {{'grader.errors', 'grader.pytest_plugin'}}"
    (tmp_path / "test_plain.py").write_text(test)
    (tmp_path / "hw.ipynb").write_text("{}")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in done.stdout and "collected 1 item" in done.stdout
