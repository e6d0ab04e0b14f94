import sys

import pytest

from grader.course import Course, find_course
from grader.course.own_data import read_own_data
from grader.course.scaffold import add_assignment, start_course
from grader.errors import UserError
from grader.verification.luck import luck_findings, trial_draws
from grader.verification.stubs import stub_findings
from tests.course.courses import SOLUTIONS, small_course


def test_hidden_cases_follow_the_secret_and_public_ones_do_not(tmp_path):
    one, again, other = (small_course(tmp_path).key("small", secret) for secret in ("one", "one", "other"))
    assert one == again and one.files != other.files
    same = [a == b for a, b in zip(one.exercises[0].cases, other.exercises[0].cases, strict=True)]
    assert same == [True, False, False, False]


def test_new_points_change_the_key_but_not_the_plan(tmp_path):
    course = small_course(tmp_path)
    digest, before = course.digest("small"), course.key("small", "s")
    course = small_course(tmp_path, SOLUTIONS.replace("points=2", "points=3"))
    after = course.key("small", "s")
    assert course.digest("small") != digest and after.max_score == before.max_score + 1 and after.plan == before.plan


def test_without_fresh_data_the_public_key_holds_no_value(tmp_path):
    course = small_course(tmp_path, SOLUTIONS.replace("line})", "line}, fresh=False)"))
    public = course.public_key("small")
    assert public.files == course.key("small", "s").files
    assert public.exercises[1].cases[0].expected == {"kind": "other", "type": "a single number"}
    assert (public.exercises[1].mistakes, public.exercises[1].handout_value) == ((), None)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def rmse(residuals):", "def rmse(residuals)", "solutions/small.py:19 is broken (SyntaxError"),
        ("import numpy as np", "import nmupy as np", "solutions/small.py:2 is broken (ModuleNotFoundError"),
        ("return fit.ssr", "return fit.rss", "solutions/small.py:60 is broken (AttributeError"),
        ("return fit.ssr", "fit.ssr", "`rss` gives nothing"),
        ("def rss(fit)", "def rss(fitted)", "solutions/small.py:58: `fitted` is not a data file (line)"),
        ('"b" if', '"d" if', "`direction` returns 'd'"),
        ("credit=0.5", "credit=2", "`credit` is a share"),
        ("@value()\ndef rss", "@value\ndef rss", "solutions/small.py:58 is broken"),
    ],
)
def test_a_broken_solutions_file_gets_one_sentence_with_its_line(tmp_path, old, new, said):
    with pytest.raises(UserError) as error:
        small_course(tmp_path, SOLUTIONS.replace(old, new)).key("small", "s")
    assert said in str(error.value) and "\n" not in str(error.value)


def test_a_wrong_name_or_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="did you mean essentials"):
        find_course().require("Essential")
    with pytest.raises(UserError, match="is not a course"):
        find_course(tmp_path)


def test_each_course_imports_its_own_datasets(tmp_path):
    import datasets

    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets/__init__.py").write_text("POINTS = 7")
    solutions = "from datasets import POINTS" + SOLUTIONS.replace("points=2", "points=POINTS")
    assert small_course(tmp_path, solutions).solutions("small").exercises["rmse"].points == 7
    assert sys.modules["datasets"] is datasets


def test_a_new_assignment_verifies_and_overwrites_nothing(tmp_path):
    course = start_course(tmp_path / "mine")
    add_assignment(course, "week_1")
    solutions = Course(course.root).solutions("week_1")
    draws = trial_draws(solutions, 2)
    by_luck = [found for each in solutions.exercises.values() for found in luck_findings(each, draws)]
    assert [*stub_findings(solutions), *by_luck] == []
    for again in (lambda: add_assignment(course, "Week_1"), lambda: start_course(course.root)):
        with pytest.raises(UserError, match="already has"):
            again()


@pytest.mark.parametrize(
    "text",
    [
        "area,price,town\n1250.5,-3.25,Ávila\n80,?,León\n",
        "Sales in May\n\narea;price;town\n1.250,5;−3,25;Ávila\n\n80;?;León\n;;\n",
        '"",area,price,town\n1,"1,250.5",-3.25, Ávila\n2,80,?,León\n',
    ],
)
def test_an_authors_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    expected = {"area": ["1250.5", "80"], "price": ["-3.25", "?"], "town": ["Ávila", "León"]}
    assert read_own_data(tmp_path / "t.csv").to_dict("list") == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [("a;b\n1,234;5\n", "row 2: 1,234 can be read in two ways"), ("a,a\n1,2\n", "two columns"), ("a,b\n", "no rows")],
)
def test_an_unclear_table_is_refused_with_its_cause(tmp_path, text, said):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(UserError, match=said):
        read_own_data(tmp_path / "t.csv")


def test_gaps_in_columns_of_numbers_become_empty_and_do_not_stop_a_new_assignment(tmp_path):
    gaps = ["-", "#N/A", "n/a", "NULL", "."]
    rows = [*(f"{n},5;{n};a" for n in range(6)), *(f"{gap};{gap};a" for gap in gaps)]
    (tmp_path / "t.csv").write_text("\n".join(["floor area;note;town", *rows, "7,5;text;a"]))
    table = read_own_data(tmp_path / "t.csv")
    assert list(table["floor area"][5:]) == ["5.5", *[""] * 5, "7.5"] and list(table["note"][6:11]) == gaps
    solutions, *_ = add_assignment(start_course(tmp_path / "course"), "flats", tmp_path / "t.csv")
    assert "t['floor area'].mean()" in solutions.read_text()


def test_a_refusal_inside_a_reference_names_its_line(tmp_path):
    course = start_course(tmp_path / "course")
    solutions, _ = add_assignment(course, "gaps")
    text = solutions.read_text().replace("np.std(values, ddof=1)", "regression.rmse([np.nan])")
    solutions.write_text(f"{text}\nfrom grader import regression\n")
    with pytest.raises(UserError, match=r"^solutions/gaps.py:\d+: "):
        course.key("gaps", "secret")
