from pathlib import Path

import pandas as pd
import pytest
from numpy.random import default_rng

import datasets
from datasets import book
from grader.errors import UserError


@pytest.fixture
def dropped_in(tmp_path, monkeypatch):
    monkeypatch.setattr(book, "ADVERTISING_FILE", tmp_path / "Advertising.csv")
    return book.ADVERTISING_FILE


@pytest.mark.parametrize(
    ("load", "rows"), [(datasets.auto, 397), (datasets.complete_auto, 392), (datasets.credit, 400)]
)
def test_a_draw_drops_a_few_rows(load, rows):
    whole, drawn = load(), load(default_rng(0))
    assert len(whole) == rows
    assert rows - 12 <= len(drawn) <= rows - 6
    assert len(drawn.merge(whole)) == len(drawn)
    assert drawn.equals(load(default_rng(0)))
    assert not drawn.equals(load(default_rng(1)))


def test_every_draw_of_auto_has_the_question_marks():
    assert {(datasets.auto(default_rng(seed)).horsepower == "?").sum() for seed in range(30)} == {5}


@pytest.mark.outside
@pytest.mark.parametrize(("load", "name"), [(datasets.auto, "Auto.csv"), (datasets.credit, "Credit.csv")])
def test_the_tables_are_the_second_edition(load, name):
    path = Path(__file__).parents[3] / "shared/data/isl" / name
    if not path.exists():
        pytest.skip("../shared/data/isl is absent")
    pd.testing.assert_frame_equal(load(), pd.read_csv(path))


def test_advertising_is_simulated_until_a_file_is_dropped_in(dropped_in):
    assert datasets.advertising_is_simulated()
    assert datasets.advertising(default_rng(3)).equals(datasets.simulated_advertising(default_rng(3)))
    own = datasets.simulated_advertising(default_rng(9))
    own.to_csv(dropped_in)
    assert not datasets.advertising_is_simulated()
    assert datasets.advertising().equals(own)
    assert 194 <= len(datasets.advertising(default_rng(3)).merge(own)) < 200


@pytest.mark.parametrize(
    "text",
    [
        '"","TV","Radio","Newspaper","Sales"\n"1",1.5,2,3,4\n',
        "\ufeffsales,tv,radio,newspaper\r\n4,1.5,2,3\r\n",
        "Budgets\n\nTV; radio; newspaper; sales\n1,5;2;3;4\n;;;\n",
        "sales,newspaper,radio,TV,\n4,3,2,1.5,1\n",
    ],
)
def test_advertising_is_read_however_it_was_saved(dropped_in, text):
    dropped_in.write_text(text, encoding="utf-8")
    assert datasets.advertising().to_dict("records") == [{"TV": 1.5, "radio": 2, "newspaper": 3, "sales": 4}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("TV,radio\n1,2", "no header"),
        ("TV,radio,newspaper,sales\n", "no rows"),
        ("TV,radio,newspaper,sales\n1,2,3,4\n1,,3,4", "Line 3"),
        ("TV,radio,newspaper,sales\n1,5,2,3,4", "Line 2"),
    ],
)
def test_a_broken_advertising_file_is_refused(dropped_in, text, cause):
    dropped_in.write_text(text)
    with pytest.raises(UserError, match=cause):
        datasets.advertising()
