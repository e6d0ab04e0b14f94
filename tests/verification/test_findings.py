from dataclasses import replace

import pytest

from grader.execution import Kernels, Settings
from grader.notebooks import Notebook
from grader.verification import verify
from grader.verification.luck import luck_findings, trial_draws
from grader.verification.mutants import mutants
from grader.verification.notebooks import kernel_findings
from grader.verification.stubs import stub_findings
from tests.course.courses import SOLUTIONS, STUBS, small_course, small_notebook


def said(findings):
    return [f"{each.place}: {each.message}" for each in findings]


@pytest.mark.parametrize(
    ("stubs", "expected"),
    [
        (STUBS[1:], "solutions/small.py:18: The notebook has no stub for `rmse`"),
        (["def rmse(e): ...", *STUBS[1:]], "cell 3, line 1: The stub disagrees with solutions/small.py:18"),
        (["def rmse(residuals):\n    return 1", *STUBS[1:]], "cell 3, line 1: An answer is left in the stub"),
        ([*STUBS, 'check("mae")'], "cell 9: `mae` is no exercise"),
        ([*STUBS, '# slope = line["x"].cov(line["y"]) / line["x"].var()'], "cell 9: The cell holds the model answer"),
    ],
)
def test_a_notebook_that_disagrees_or_tells_is_a_flaw(tmp_path, stubs, expected):
    (finding,) = said(stub_findings(small_course(tmp_path, notebook=small_notebook(stubs)).solutions("small")))
    assert expected in finding


def test_saved_output_is_a_flaw(tmp_path):
    solutions = small_course(tmp_path).solutions("small")
    first, second, *rest = solutions.notebook.cells
    notebook = Notebook((first, replace(second, outputs=({"output_type": "stream", "text": "2.0"},)), *rest))
    assert "cell 2: The cell has saved output" in said(stub_findings(replace(solutions, notebook=notebook)))[0]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "    return np.mean(residuals**2)",
            "    return np.mean(residuals**2) ** 0.5",
            "py:23: `no_root`, for `rmse`, is detected by no case",
        ),
        ('smf.ols("y ~ x", line)', 'smf.ols("y ~ 1", line)', "py:53: `by_formula`, for `fit`, is not accepted"),
        ("slope > 0", "slope > 2", "py:63: The right option depends on the draw"),
        ("return fit.ssr", 'return int(fit.params["x"] > 2)', "py:58: `rss` is the same on some draws"),
        (
            "np.sqrt(np.mean(residuals**2))",
            "np.mean(residuals[:7] ** 2) ** 0.5",
            "py:20: `rmse` still gets full marks with `8` for `7`",
        ),
    ],
)
def test_cases_that_do_not_tell_right_from_wrong_are_reported(tmp_path, old, new, expected):
    solutions = small_course(tmp_path, SOLUTIONS.replace(old, new)).solutions("small")
    draws = trial_draws(solutions, 8)
    findings = said(found for each in solutions.exercises.values() for found in luck_findings(each, draws))
    assert expected in findings[0]


def test_mutants_change_operators_constants_and_ddof():
    def spread(values):
        return -values.std() / 2

    assert {change.split("`")[1] for _, change, _ in mutants(spread)} == {
        "-values.std() * 2",
        "+values.std()",
        "values.std(ddof=2)",
        "3",
        "1",
    }


def test_an_answer_that_is_not_self_contained_fails_in_a_real_kernel(tmp_path):
    borrowed = SOLUTIONS + "\n\n@rmse.accepts\ndef own(e):\n    return (e @ e / 6) ** 0.5\n"
    borrowed += "\n\n@rmse.accepts\ndef borrowed(e):\n    return regression.rmse(e)\n"
    course = small_course(tmp_path, borrowed)
    with Kernels(Settings(confined=False)) as kernels:
        (finding,) = said(kernel_findings(course.solutions("small"), course.key("small", "s"), kernels))
    assert "`borrowed`, for `rmse`, is not accepted: No cell defines `regression`" in finding


def test_work_shared_with_other_processes_gives_the_same_findings(tmp_path, monkeypatch):
    flawed = SOLUTIONS.replace("np.sqrt(", "(").replace('smf.ols("y ~ x"', 'smf.ols("y ~ 1"')
    course = small_course(tmp_path, flawed)
    (alone,) = verify.verify(course, ["small"], 2)
    monkeypatch.setattr(verify, "WORTH_A_WORKER", 1)
    assert len(alone.flaws) > 1 and list(verify.verify(course, ["small"], 2)) == [alone]
