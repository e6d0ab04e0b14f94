import json
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.capture import TooLarge, capture
from grader.answers.inputs import encode
from grader.answers.models import remember_training_data
from grader.judging.closeness import Match
from grader.judging.compare import compare, structural_flaw
from grader.judging.fingerprints import fingerprint
from grader.judging.key import Rule
from grader.judging.previews import preview
from grader.judging.values import read

quick = settings(derandomize=True, max_examples=80, deadline=None)
sizes = st.builds(lambda digits, power: digits * 10.0**power, st.floats(1, 9.99), st.integers(-30, 30))
vectors = st.lists(st.floats(1, 100) | st.floats(-100, -1), min_size=2, max_size=12)
Line = namedtuple("Line", "intercept slope")
rng = np.random.default_rng(0)
DATA = pd.DataFrame(
    {"y": rng.normal(size=30), "x": rng.normal(3, 1, 30), "z": rng.normal(size=30), "g": [1, 2, 3] * 10}
)


def value(thing, formula_data=None):
    return read(json.loads(json.dumps(capture(thing, formula_data), allow_nan=False)))


def match(expected, actual, **rule):
    return compare(value(expected), value(actual), Rule(**rule))


class EqualToEverything:
    def __eq__(self, other):
        return True

    def __float__(self):
        return 2.5


@pytest.mark.parametrize(
    "actual",
    [2.5, np.float32(2.5), [2.5], np.array([[2.5]]), pd.Series({"a": 2.5}), Fraction(5, 2), Decimal("2.5"), 2.5 + 0j],
)
def test_a_number_is_right_in_any_wrapping(actual):
    assert match(2.5, actual) == Match.EXACT


@pytest.mark.parametrize(
    "actual", [None, "2.5", np.nan, np.inf, [2.5, 2.5], [], -2.5, 2.5001, EqualToEverything(), len]
)
def test_nothing_else_passes_for_a_number(actual):
    assert match(2.5, actual) == Match.NO


@quick
@given(sizes)
def test_tolerance_follows_the_answers_own_scale(size):
    assert match(size, size * (1 + 1e-8)) == Match.EXACT
    assert match(size, 0.0) == match(size, size * 1.002) == Match.NO


@quick
@given(sizes, st.integers(4, 10))
def test_four_significant_digits_are_enough(size, digits):
    assert match(size, float(f"{size:.{digits}g}"))


def test_three_significant_digits_are_not():
    assert match(1.23456, 1.235) == Match.ROUNDED
    assert match(1.23456, 1.23) == match(1.23456, 1.234) == match(0.0123456, 0.0123) == Match.NO
    assert match([12.345678, 0.0123456], [12.3457, 0.0123]) == Match.ROUNDED
    assert match([12.345678, 0.0000123], [12.3457, 0.0]) == Match.NO


def test_only_tiny_p_values_are_equal():
    assert match((900.0, 1e-40), (900.0, 0.0), p_values=True)
    assert not match((9e6, 1e-5), (9e6, 0.0), p_values=True)
    assert not match(1e-40, 0.0)


@quick
@given(vectors, st.sampled_from([list, tuple, np.array, pd.Series, pd.DataFrame, lambda v: np.array([v])]), st.data())
def test_every_element_of_a_vector_is_compared(vector, wrap, data):
    assert match(np.array(vector), wrap(vector)) == Match.EXACT
    changed = list(vector)
    changed[data.draw(st.integers(0, len(vector) - 1))] *= data.draw(st.sampled_from([1.01, -1, np.nan]))
    assert match(np.array(vector), wrap(changed)) == Match.NO


@quick
@given(st.permutations(range(5)), st.sampled_from([list("abcde"), [9, 4, 7, 1, 30]]))
def test_labels_decide_the_order(order, labels):
    expected = pd.Series([1.0, 2, 3, 4, 5], labels)
    assert match(expected, expected.iloc[list(order)])
    mislabelled = pd.Series(expected.to_numpy(), expected.index[list(order)])
    assert bool(match(expected, mislabelled)) == (list(order) == sorted(order))


@pytest.mark.parametrize(
    "actual",
    [
        {"slope": 2, "intercept": 5},
        pd.Series({"x": 2, "const": 5}),
        SimpleNamespace(b0=5, b1=2),
        (np.array([5.0]), np.array([[2.0]])),
        pd.DataFrame({"term": ["slope", "Intercept"], "estimate": [2, 5]}),
        pd.DataFrame({"Slope": [2], "Intercept": [5]}),
        (each for each in (5, 2)),
    ],
)
def test_a_pair_is_right_under_any_fair_names(actual):
    assert match(Line(5.0, 2.0), actual)


def test_a_table_may_be_turned_only_where_its_labels_say_so():
    table = pd.DataFrame({"lower": [1.0, 2], "upper": [4.0, 6]}, index=["a", "b"])
    assert (
        match(table, table.T) and match(table, table[["upper", "lower"]]) and match(table, (table.lower, table.upper))
    )
    assert not match(table, table.to_numpy().T) and not match(table, table.to_numpy().T.tolist())


@quick
@given(st.integers(0, 10**6))
def test_a_design_is_its_column_space(seed):
    random = np.random.default_rng(seed)
    design = np.asarray(patsy.dmatrix("x + C(g)", DATA))
    mixed = design @ np.linalg.qr(random.normal(size=(4, 4)))[0] * 10.0 ** random.integers(-8, 8, 4)
    assert match(design, mixed, form="design")
    assert not match(design, mixed, form="columns")
    assert match(design, design[:, random.permutation(4)], form="columns")
    for wrong in (mixed[:, 1:], np.column_stack([mixed, mixed[:, 0]]), np.column_stack([mixed, DATA.z]), mixed[::-1]):
        assert not match(design, wrong, form="design")


def test_the_coefficients_of_one_factor_line_up_with_its_bare_levels():
    by_level = pd.Series([5.0, 7.0, 9.0], [1, 2, 4])
    named = by_level.rename(lambda level: f"C(g, Treatment(reference=3))[T.{level}]")
    assert match(by_level, named[::-1])
    assert match(named, by_level[::-1])
    assert not match(by_level, named.set_axis(named.index[::-1]))
    assert match(by_level, named.set_axis(["a[4]", "b[2]", "c[1]"]))  # these are no levels, so position decides


def test_a_pipeline_must_prepare_its_own_inputs():
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from grader.regression import formula_pipeline

    remember_training_data()
    expected = formula_pipeline("x + C(g)").fit(DATA, DATA.y)
    step, design = expected[0], expected[0].transform(DATA)
    bare = LinearRegression().fit(design, DATA.y)
    assert match(smf.ols("y ~ x + C(g)", DATA).fit(), expected)
    assert match(expected, bare, library="sklearn")
    assert match(expected, make_pipeline(step, LinearRegression()).fit(DATA[["g", "x"]], DATA.y), library="pipeline")
    assert match(expected, make_pipeline(step, bare), library="pipeline")
    for wrong in (
        bare,
        make_pipeline(LinearRegression()).fit(design, DATA.y),
        make_pipeline(StandardScaler(), LinearRegression()).fit(design, DATA.y),
        make_pipeline(StandardScaler(), LinearRegression()).fit(design.to_numpy(), DATA.y),
        formula_pipeline("x + g").fit(DATA, DATA.y),
        formula_pipeline("x + C(g)"),
    ):
        assert not match(expected, wrong, library="pipeline")
    assert make_pipeline(StandardScaler()).fit(design).transform(design).shape == design.shape


def test_a_model_is_its_fit_from_either_library():
    from sklearn.linear_model import LinearRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    remember_training_data()
    expected, X = smf.ols("y ~ x + z", DATA).fit(), DATA[["z", "x"]]
    assert match(expected, smf.ols("y ~ z + x", DATA.sort_values("x")).fit())
    assert match(expected, make_pipeline(StandardScaler(), LinearRegression()).fit(X, DATA[["y"]]))
    assert not match(expected, LinearRegression().fit(X, DATA.y), library="statsmodels")
    for wrong in (Ridge().fit(X, DATA.y), sm.OLS(DATA.y, X).fit(), smf.ols("y ~ x + z", DATA), LinearRegression()):
        assert not match(expected, wrong)
    assert "`z`" in structural_flaw(value(expected), value(smf.ols("y ~ x", DATA).fit()), Rule())


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("y ~ C(g, Sum) + np.square(x) + x", True),
        ("y ~ 0 + C(g) + x + I(x * x)", True),
        ("y ~ x + x**2 + C(g)", False),
        ("z ~ x + I(x**2) + C(g)", False),
        ("x + I(x**2) + C(g)", False),
    ],
)
def test_a_formula_is_the_design_that_it_builds(formula, right):
    expected = value("y ~ x + I(x**2) + C(g)", encode(DATA))
    assert bool(compare(expected, value(formula, encode(DATA)), Rule())) == right


def test_names_are_a_set():
    for right in (["radio", "TV"], {"tv", "Radio"}, "TV + radio", pd.Index(["TV", "radio"])):
        assert match(["TV", "radio"], right, form="names")
    for wrong in (["TV"], ["TV", "radio", "newspaper"], [1, 2], []):
        assert not match(["TV", "radio"], wrong, form="names")


def test_an_endless_or_circular_answer_is_cut_off():
    circular = [None] * 30
    circular[:] = [circular] * 30
    for answer in (circular, range(10**12)):
        with pytest.raises(TooLarge):
            capture(answer)


anything = st.recursive(
    st.none() | st.integers(-2, 3) | st.sampled_from(["array", "group", "model", "plot", "AAAAAAAA8D8=", ""]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from([2.5, pd.DataFrame({"a": [1.0, 2], "b": ["x", "y"]}), [[1, 2], [3]], "model"]), anything, st.data()
)
def test_a_damaged_answer_never_breaks_the_judge(thing, junk, data):
    plain = capture(MODEL if isinstance(thing, str) else thing)
    damaged = read(plain | {data.draw(st.sampled_from(sorted(plain))): junk})
    for form in ("value", "design", "names"):
        assert not compare(value(np.arange(8.0).reshape(4, 2) + 7), damaged, Rule(form))
    assert isinstance(preview(damaged).text, str) and fingerprint([damaged])


MODEL = smf.ols("y ~ x", DATA).fit()


def test_numbered_groups_may_be_a_column_instead_of_the_index():
    means = DATA.groupby("g")["y"].mean()
    table = means.reset_index()
    assert match(means, table) and match(means, table[::-1])
    assert not match(means, table.assign(g=[2, 1, 3])) and not match(means, table.assign(g=[4, 5, 6]))
