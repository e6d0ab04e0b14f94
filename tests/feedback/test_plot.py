import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.feedback.plot import HEIGHT, WIDTH, draw, ticks
from grader.judging.verdict import Layer, Panel

NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (-4.4, 5.1, "−4 −2 0 2 4"),
        (0.08, 0.33, "0.10 0.15 0.20 0.25 0.30"),
        (900, 26_000, "5,000 10,000 15,000 20,000 25,000"),
        (1e-9, 9e-9, "2e−9 4e−9 6e−9 8e−9"),
    ],
)
def test_ticks_are_round(low, high, labels):
    assert [label for _, label in ticks(low, high)] == labels.split()


def test_larger_values_are_drawn_to_the_right_and_higher_up():
    ((_, path),) = draw(Panel((Layer("line", (1, 2), (10, 20)),))).paths
    x1, y1, x2, y2 = map(float, re.findall(r"[\d.]+", path))
    assert x1 < x2
    assert y1 > y2


def test_bars_stand_on_zero():
    drawing = draw(Panel((Layer("bars", (1, 2), (50, 60)),)))
    assert drawing.y_ticks[0][1] == "0"
    assert drawing.paths[0][1].count(f"V{drawing.y_ticks[0][0]}z") == 2


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(["points", "line", "bars"]), st.lists(st.tuples(NUMBERS, NUMBERS), max_size=4))
def test_any_finite_data_is_drawn_inside_the_picture_with_distinct_ticks(mark, pairs):
    drawing = draw(Panel((Layer(mark, tuple(x for x, _ in pairs), tuple(y for _, y in pairs)),)))
    for marks, size in ((drawing.x_ticks, WIDTH), (drawing.y_ticks, HEIGHT)):
        assert 2 <= len({label for _, label in marks}) == len(marks) <= 7
        assert all(0 <= at <= size for at, _ in marks)
    assert all(re.fullmatch(r"[MLHVhz\d. ]+", path) for _, path in drawing.paths)
