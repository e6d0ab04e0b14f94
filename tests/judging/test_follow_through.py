"""A chain of values, in which a later one is judged by the student's own earlier ones."""

import pytest

from grader.execution import Kernels, Settings
from grader.judging.judge import judge
from grader.notebooks import Cell, Notebook
from tests.course.courses import SET_UP, SOLUTIONS, STUBS, small_course, small_notebook

CHAIN = """
@value()
def height(slope, intercept):
    return intercept + 20 * slope


@value()
def centre(line):
    return line["x"].mean()


@value()
def offsets(line, centre):
    return line["x"] - centre


@offsets.mistake("Not centred, but scaled.")
def scaled(line, centre):
    return line["x"] / centre


@value()
def shares(offsets, centre):
    return offsets / centre


@value()
def squares(offsets):
    return (offsets**2).sum()


@squares.accepts
def from_the_variance(offsets):
    return offsets.var() * (len(offsets) - 1)
"""
HEIGHT = "height = intercept + 20 * slope"


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    stubs = [*STUBS, *(f"{name} = ..." for name in ("height", "centre", "offsets", "shares", "squares"))]
    course = small_course(tmp_path_factory.mktemp("course"), SOLUTIONS + CHAIN, small_notebook(stubs))
    key, follow = course.key("small", "secret"), course.follow_through("small", "secret")
    with Kernels(Settings(confined=False)) as kernels:

        def grade(*code):
            notebook = Notebook(tuple(Cell("code", each) for each in (SET_UP, *code)))
            return {each.name: each for each in judge(key, notebook, kernels.run(key.plan, notebook.code), follow)}

        yield grade


@pytest.mark.parametrize("decimals", [3, 6])
def test_accepted_rounding_costs_nothing_later(grade, decimals):
    centre = f"centre = round(line.x.mean(), {decimals})"
    verdicts = grade(centre, "offsets = line.x - centre")
    assert (verdicts["centre"].score, verdicts["offsets"].score) == (1, 1)
    assert "best left unrounded" in verdicts["offsets"].notes[0]
    assert grade(centre, "offsets = line.x / centre")["offsets"].mistake == "scaled"
    assert grade(centre, "offsets = line.x - centre + 0.001")["offsets"].score == 0


def test_a_rounded_value_may_be_mixed_with_an_exact_one(grade):
    start = "centre = round(line.x.mean(), 3)", "offsets = line.x - line.x.mean()"
    assert grade(*start, "shares = offsets / centre")["shares"].score == 1
    assert grade(*start, "shares = offsets / (centre + 0.01)")["shares"].score == 0


def test_a_right_value_by_another_route_may_be_mixed_with_a_slip(grade):
    start = "slope = line.y.std()", "intercept = np.polyfit(line.x, line.y, 1)[1]"
    assert grade(*start, HEIGHT)["height"].score == 1
    assert grade(*start, "height = line.y.mean() + (20 - line.x.mean()) * slope")["height"].score == 1
    assert grade(*start, "height = intercept - 20 * slope")["height"].score == 0


def test_each_accepted_method_is_followed_where_they_part_ways(grade):
    start = "centre = line.y.mean()", "offsets = line.x / centre"
    assert grade(*start, "squares = offsets @ offsets")["squares"].score == 1
    assert grade(*start, "squares = offsets.var() * (len(line) - 1)")["squares"].score == 1
    assert grade(*start, "squares = offsets.var() * len(line)")["squares"].score == 0


def test_a_known_mistake_that_avoids_an_earlier_slip_is_followed_as_it_stands(grade):
    verdicts = grade("centre = line.y.mean()", "offsets = line.x / line.x.mean()", "squares = offsets @ offsets")
    assert (verdicts["offsets"].mistake, verdicts["squares"].score) == ("scaled", 1)
