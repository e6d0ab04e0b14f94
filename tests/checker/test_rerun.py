import json
import socket
import subprocess
import sys
from dataclasses import asdict, replace

import pytest

from grader.checker.packed import rebuild
from grader.checker.rerun import rehearse
from grader.checker.verdicts import public_verdicts
from grader.course import Course, bundled_root
from grader.course.worked import definition, filled_in, model_answers, worked_notebook
from grader.execution import Kernels, Settings, confinement_problem
from grader.handout import write_handout
from grader.judging.judge import judge, notes
from grader.judging.key import Key
from grader.judging.verdict import Status
from grader.notebooks import Cell, Notebook, write_notebook
from grader.verification.luck import variants
from tests.course.courses import small_course

SECRET = "a secret"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def kernels():
    with Kernels(Settings(confined=confinement_problem() is None)) as kernels:
        yield kernels


@pytest.fixture
def port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


def answered(course, *more, **answers):
    solutions = course.solutions("small")
    given = {name: code for name, code in (model_answers(solutions) | answers).items() if code}
    return Notebook((*filled_in(solutions.notebook, given).cells, *(Cell("code", source) for source in more)))


def checker(folder, *arguments):
    command = [sys.executable, folder / "small_checker.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", cwd=folder.parent)


def test_the_command_catches_what_works_only_on_the_students_screen(course, tmp_path, port):
    write_handout(course, "small", folder := tmp_path / "work")
    (tmp_path / "extra.csv").write_text("a\n1\n")
    (folder / "mine.py").write_text("def root(x):\n    return x**0.5\n")
    (folder / "queue.py").write_text("raise SystemExit('not the library')")
    notebook = answered(
        course,
        "model = smf.ols('y ~ x', line).fit()",
        f"pd.read_csv({str(tmp_path / 'extra.csv')!r}), pd.read_csv('C:/Users/me/line.csv')",
        "import yaml, os.path\ntry:\n    import rich\nexcept ImportError:\n    pass",
        f"pd.read_csv('http://127.0.0.1:{port}/other.csv')",
        rmse="from mine import root\ndef rmse(e):\n    return root(np.mean(e**2))",
        slope="slope = 2.0123",
        fit="fit = model",
        why=None,
    )
    (folder / "small.ipynb").write_bytes(write_notebook(notebook))
    done = checker(folder, "--json", "verdicts.json")
    assert done.returncode == 1, done.stderr
    for part in (
        "typed or copied",
        "`model` is used before code cell 8 from the top (`model = smf.ols('y ~ x', line).fit()`) defines it",
        "extra.csv`, which is only on this computer",
        "reads `C:/Users/me/line.csv`; the course's file",
        "No answer is written",
        "uses `mine.py`; hand that in too",
        "builds on `slope`",
        "imports `yaml`, which is not one of this course's packages",
        "there is no network while a notebook is graded",
    ):
        assert part in " ".join(done.stdout.split())
    results = json.loads((tmp_path / "verdicts.json").read_text())
    assert (results["passed"], results["score"], results["undecided"], results["max_score"]) == (False, 2, 2, 9)
    assert len(results["problems"]) == 2
    statuses = ["correct", "wrong", "needs_marking", "raised", "raised", "needs_marking", "not_attempted"]
    assert [each["status"] for each in results["exercises"]] == statuses


def test_a_missing_zip_is_named(course, tmp_path):
    write_handout(course, "small", tmp_path)
    (tmp_path / "small_checker.zip").unlink()
    assert "small_checker.zip is missing or damaged" in checker(tmp_path).stderr


def test_a_packed_key_comes_back_as_it_was(course):
    key = course.key("small", SECRET)
    assert rebuild(Key, json.dumps(asdict(key)).encode()) == key


def test_it_agrees_with_the_grader_on_every_accepted_function_and_mistake(kernels, tmp_path):
    course = Course(bundled_root())
    solutions = course.solutions("essentials")
    tried = {
        f"{name}_{number}": (name, function)
        for name, exercise in solutions.exercises.items()
        for number, (function, _) in enumerate(variants(exercise))
    }
    definitions = (Cell("code", definition(function, alias)) for alias, (_, function) in tried.items())
    notebook = Notebook((*worked_notebook(solutions).cells, *definitions))

    def for_each(key):
        exercises = {exercise.name: exercise for exercise in key.exercises}
        return replace(key, exercises=tuple(replace(exercises[name], name=alias) for alias, (name, _) in tried.items()))

    key = for_each(course.key("essentials", SECRET))
    graded = judge(key, notebook, kernels.run(key.plan, notebook.code))
    checked = rehearse(for_each(course.public_key("essentials", second_draw=True)), notebook, tmp_path).exercises
    assert {verdict.status for verdict in checked} >= {Status.CORRECT, Status.MISTAKE}
    for ours, theirs in zip(checked, graded, strict=True):
        assert ours.cases == tuple(case for case in theirs.cases if case.public), ours.name
        assert theirs.status != Status.CORRECT or ours.status == Status.CORRECT, ours.name
        assert ours.mistake is None or (ours.mistake, ours.score) == (theirs.mistake, theirs.score), ours.name


@pytest.mark.parametrize(
    ("answers", "left_open"),
    [
        ({}, []),
        ({"intercept": "intercept = line.y.mean() + slope * line.x.mean()"}, []),
        ({"slope": "slope = line.x.cov(line.y) / np.var(line.x)"}, ["intercept"]),
        ({"fit": "fit = smf.ols('y ~ x - 1', line).fit()", "direction": "direction = 'z'"}, ["rss"]),
    ],
)
def test_on_values_it_gives_the_graders_score_or_none(course, kernels, answers, left_open):
    notebook = answered(course, **answers)
    key, public = course.key("small", SECRET), course.public_key("small", second_draw=True)
    graded = judge(key, notebook, kernels.run(key.plan, notebook.code), course.follow_through("small", SECRET))
    checked = public_verdicts(public, notebook, kernels.run(public.plan, notebook.code))
    assert [each.name for each in checked[:5] if each.score is None] == left_open
    for ours, theirs in zip(checked, graded, strict=True):
        assert ours.score is None or (ours.status, ours.score) == (theirs.status, theirs.score)


def test_editing_or_deleting_the_checker_changes_no_grade(course, kernels):
    reload = "import importlib, small_checker\ncheck = importlib.reload(small_checker).check"
    notebook = answered(course, reload, "check('rmse')\ncheck()", rmse="def rmse(e):\n    return np.mean(e**2)")
    forged = b"import __main__\ndef check(*_):\n    __main__.rmse = lambda e: (e**2).mean() ** 0.5\n"
    unimported = Notebook(
        tuple(replace(cell, source=cell.source.replace("from small_checker", "#")) for cell in notebook.cells[:-2])
    )
    key = course.key("small", SECRET)
    deleted, edited, never_used = (
        [(verdict.mistake, verdict.score) for verdict in judge(key, each, kernels.run(key.plan, each.code, files))]
        for each, files in ((notebook, {}), (notebook, {"small_checker.py": forged}), (unimported, {}))
    )
    assert deleted == edited == never_used == [("no_root", 1), *[(None, 1)] * 5, (None, None)]


def test_any_use_of_the_checker_is_harmless_when_left_in_the_notebook(course, kernels):
    uses = """check.before_submitting()
check.before_submitting("other.ipynb")
check(slope, "rmse"), check("unknown"), check(), help(check)
from small_checker import *
import importlib, small_checker, subprocess, sys
importlib.reload(small_checker).check.before_submitting()
%run small_checker.py
!python small_checker.py
subprocess.run([sys.executable, "/home/ada/small_checker.py"], check=True)
check("fit")
rss = fit.ssr"""
    notebook, key = answered(course, rss=uses), course.key("small", SECRET)
    run = kernels.run(key.plan, notebook.code)
    assert notes(notebook, run) == () and judge(key, notebook, run)[4].status == Status.CORRECT
