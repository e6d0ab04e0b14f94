"""Whole notebooks, run on real kernels and judged."""

from dataclasses import replace

import pytest

from grader.course.draws import public_draw
from grader.execution import Kernels, Settings
from grader.judging import judge as judging
from grader.judging.judge import judge, notes
from grader.notebooks import Cell, Notebook
from grader.notebooks.written import answer_cell
from tests.course.courses import QUESTION, SET_UP, SOLUTIONS, STUBS, small_course, small_notebook

SLOPE = 'slope = line["x"].cov(line["y"]) / line["x"].var()'
INTERCEPT = 'intercept = line["y"].mean() - slope * line["x"].mean()'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def grade(course):
    key, follow = course.key("small", "secret"), course.follow_through("small", "secret")
    with Kernels(Settings(confined=False)) as kernels:

        def grade(*code, cells=(), key=key):
            notebook = Notebook((*(Cell("code", each) for each in (SET_UP, *code)), *cells))
            run = kernels.run(key.plan, notebook.code)
            return {each.name: each for each in judge(key, notebook, run, follow)} | {"notes": notes(notebook, run)}

        yield grade


def test_the_untouched_notebook_earns_nothing(grade):
    verdicts = grade(*STUBS, cells=small_notebook().cells[-3:])
    assert verdicts.pop("notes") == ()
    assert {(each.status, each.score) for each in verdicts.values()} == {("not_attempted", 0)}


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("return round(float((r @ r / len(r)) ** 0.5), 5)", "correct", ""),
        ("return round(np.mean(r * r), 5)", "mistake", "No root."),
        ("print(np.mean(r * r) ** 0.5)", "wrong", "It prints its result"),
        ("return 2.1", "wrong", "the same result for every input"),
        ("return -np.mean(r * r) ** 0.5", "wrong", "sign is reversed"),
        ("return 3 * np.mean(r * r) ** 0.5", "wrong", "always 3 times"),
        ("return np.abs(r)", "wrong", "returns 6 numbers, where the answer is a single number"),
        ("return round(np.mean(r * r) ** 0.5, 1)", "wrong", "rounded too far"),
        ("return np.linalg.norm(r) / 6**0.5", "wrong", "uses `norm`"),
        ("return r.nothing", "raised", "AttributeError"),
    ],
)
def test_a_function_is_told_what_differs(grade, body, status, said):
    verdict = grade(f"def rmse(r):\n    {body}")["rmse"]
    assert verdict.status == status and said in verdict.message
    assert verdict.score == {"correct": 2, "mistake": 1}.get(status, 0)


def test_an_exception_on_a_hidden_case_does_not_show_its_inputs(grade, course):
    first = grade("def rmse(r):\n    raise ValueError(r.tolist())")["rmse"].error.rpartition("[")[2].partition(",")[0]
    verdict = grade(f"def rmse(r):\n    assert r[0] == {first}, r.tolist()\n    return np.mean(r * r) ** 0.5")["rmse"]
    assert verdict.message == "`rmse` failed on the hidden case “hidden 1”: `AssertionError`."
    assert verdict.error.endswith("AssertionError") and verdict.example.case == "example"


def test_an_undefined_name_is_traced_to_the_first_failure(grade):
    verdicts = grade(
        "\ndf = line.dropan()", "x = df.x", "slope = x.var()", "intercept = later", "later = 1", "Rss = 1.0"
    )
    assert verdicts["slope"].message.startswith("`slope` is undefined because cell 2 failed at line 2: `AttributeError")
    assert "`later` is used before cell 6 defines it" in verdicts["intercept"].message
    assert "There is a `Rss`" in verdicts["rss"].message
    assert [note.split()[1] for note in verdicts["notes"]] == ["2", "5"]


def test_a_typed_or_copied_number_fails_and_is_told_why(grade, course):
    copied = float(public_draw(course.solutions("small")).bound("slope"))
    assert grade(f"seen = {copied:.5f}\nslope = float(seen)")["slope"].message == judging.TYPED
    assert grade(f"slope = {copied!r} + 0 * line.x.mean()")["slope"].message == judging.STALE


def test_a_value_built_up_from_a_literal_is_not_typed(grade):
    summed = "slope = 0.0\nfor x, y in zip(line.x, line.y):\n    slope += (x - line.x.mean()) * y / (39 * line.x.var())"
    assert grade(summed + "\nslope = round(slope, 4)")["slope"].status == "correct"


@pytest.mark.parametrize("slip", ["line.x.cov(line.y) / np.var(line.x)", "line.y.std()", "1.9"])
def test_one_slip_loses_points_once(grade, slip):
    verdicts = grade(f"slope = {slip}", INTERCEPT)
    assert (verdicts["slope"].score, verdicts["intercept"].score) == (0, 1)
    assert "given your own `slope`" in verdicts["intercept"].notes[0]
    assert grade(f"slope = {slip}", INTERCEPT.replace("-", "+"))["intercept"].mistake == "adds"


def test_follow_through_takes_the_students_own_model(grade):
    verdicts = grade('fit = smf.ols("y ~ x - 1", line).fit()', "rss = (fit.resid**2).sum()")
    assert "`Intercept`" in verdicts["fit"].message and verdicts["rss"].score == 1


def test_a_ruled_out_shortcut_is_followed_through_other_variables(grade):
    assert "`polyfit`" in grade("both = np.polyfit(line.x, line.y, 1)", "slope = both[0]")["slope"].message
    assert grade(f"{SLOPE}\nprint(np.polyfit(line.x, line.y, 1))")["slope"].score == 1


def test_a_students_own_variable_or_column_is_no_shortcut_whatever_its_name(grade):
    assert grade(SLOPE.replace("slope", "polyfit"), "slope = polyfit")["slope"].score == 1
    assert grade(SLOPE.replace("slope", 'line["polyfit"]'), "slope = line.polyfit[0]")["slope"].score == 1
    assert grade("polyfit = np.polyfit", "slope = polyfit(line.x, line.y, 1)[0]")["slope"].score == 0
    assert grade("from numpy import polyfit", "slope = polyfit(line.x, line.y, 1)[0]")["slope"].score == 0


def test_the_checked_answer_survives_reuse_but_a_choice_counts_as_last_bound(grade):
    verdicts = grade(SLOPE, 'direction = "b"', "check()", 'slope, direction = None, "c"')
    assert verdicts["slope"].score == 1
    assert (verdicts["direction"].mistake, verdicts["direction"].score) == ("option_c", 0)


@pytest.mark.parametrize(("answer", "score"), [('" (B) "', 1), ('["b"]', 1), ('"abc"', 0), ('"a, b"', 0), ("2", 0)])
def test_a_choice_needs_exactly_the_right_options(grade, answer, score):
    assert grade(f"direction = {answer}")["direction"].score == score


def test_a_public_key_says_the_same_of_every_option(grade, course):
    key = course.public_key("small")
    right, wrong = (grade(f'direction = "{label}"', key=key)["direction"] for label in "ba")
    assert replace(right, code="", message=right.message.replace("`b`", "`a`")) == replace(wrong, code="")


@pytest.mark.parametrize(
    "cells",
    [
        [("markdown", QUESTION), ("markdown", "**Answer (why):** It *is* so.")],
        [("markdown", QUESTION), ("markdown", "It *is* so.")],
        [("markdown", f"{QUESTION}\nIt *is* so."), ("markdown", answer_cell("why"))],
        [("markdown", answer_cell("why")), ("raw", "It *is* so.")],
        [("markdown", answer_cell("why")), ("code", "# It *is* so.")],
        [("markdown", "It *is* so.")],
    ],
)
def test_a_written_answer_is_found_wherever_it_was_typed(grade, cells):
    verdict = grade(cells=[Cell(*each) for each in (*cells, ("markdown", "That is the end."))])["why"]
    assert (verdict.status, verdict.score, verdict.code) == ("needs_marking", None, "It *is* so.")


def test_our_own_fault_is_no_zero_and_spares_the_rest(grade, monkeypatch):
    monkeypatch.setattr(judging, "judge_choice", lambda *_: 1 / 0)
    verdicts = grade(SLOPE, 'direction = "b"')
    assert (verdicts["direction"].status, verdicts["direction"].score) == ("grader_fault", None)
    assert verdicts["slope"].score == 1


def test_a_function_with_only_hidden_cases_waits_for_the_grader(grade, tmp_path):
    hidden = SOLUTIONS.replace("lambda rng: rng.normal(2, 1, 6)", '[Case("one", lambda rng: rng.normal(2, 1, 6))]')
    key = small_course(tmp_path, hidden.replace("Assignment, ", "Assignment, Case, ")).public_key("small")
    verdict = grade("def rmse(residuals): return 1", key=key)["rmse"]
    assert (verdict.status, verdict.score) == ("needs_marking", None) and "no public case" in verdict.message
