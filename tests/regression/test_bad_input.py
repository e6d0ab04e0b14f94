"""Bad input gets an error that names the cause, or the result that the manual states."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import datasets
from grader import regression as r

WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 42))).add_prefix("x")

REFUSALS = [
    ("is empty", lambda d: r.rmse([])),
    ("position 1", lambda d: r.mae([1, np.nan])),
    ("real numbers", lambda d: r.rmse(["?"])),
    ("real numbers", lambda d: r.rmse([1j])),
    ("one column", lambda d: r.rmse(np.ones((2, 2)))),
    ("same rows", lambda d: r.r_squared([1, 2], [1])),
    ("y is constant", lambda d: r.r_squared([0.1] * 3, [1, 2, 3])),
    ("x is constant", lambda d: r.regression_line([0.1] * 3, [1, 2, 3])),
    ("p \\+ 2 rows", lambda d: r.adjusted_r_squared(0.5, 3, 2)),
    ("no data", lambda d: r.fit("y ~ x1", d[:0])),
    ("'x9' is not defined", lambda d: r.fit("y ~ x9", d)),
    ("formula", lambda d: r.fit("y ~ x1 +", d)),
    ("formula", lambda d: r.fit("y ~ x1 x2", d)),
    ("formula", lambda d: r.fit("y ~ I(x1", d)),
    ("outcome", lambda d: r.fit("x1", d)),
    ("not one numeric", lambda d: r.fit("g ~ x1", d)),
    ("at 'x1'.*missing", lambda d: r.fit("y ~ x1", d.assign(x1=d.x1.shift()))),
    ("at 'g'.*missing", lambda d: r.fit("y ~ g", d.assign(g=d.g.shift()))),
    ("infinite", lambda d: r.fit("y ~ x1", d.assign(y=np.inf))),
    ("numbers as text", lambda d: r.fit("mpg ~ horsepower", datasets.auto())),
    ("column 'x3'", lambda d: r.fit("y ~ x1 + x3 + x2", d.assign(x3=0.1 * d.x1 + 7))),
    ("column 0 is zero", lambda d: r.coefficients(np.zeros(3), [1, 2, 3])),
    ("only 2 rows", lambda d: r.fit("y ~ x1 + x2", d[:2])),
    ("no error is left", lambda d: r.fit("y ~ x1", d[:2])),
    ("'one' is constant", lambda d: r.vif(d[["x1"]].assign(one=1))),
    ("lacks 'x1'", lambda d: r.nested_f_test(r.fit("y ~ x1", d), r.fit("y ~ x2 + x3", d))),
    ("smaller model first", lambda d: r.nested_f_test(r.fit("y ~ x1", d), r.fit("y ~ 1", d))),
    ("same data", lambda d: r.nested_f_test(r.fit("y ~ 1", d[1:]), r.fit("y ~ x1", d))),
    ("independent rows", lambda d: r.restriction_f_test(r.fit("y ~ x1", d), "x1 = 0, x1 = 1")),
    ("between 0 and 1", lambda d: r.prediction_interval(r.fit("y ~ x1", d), d, 95)),
    ("levels", lambda d: r.predict(r.fit("y ~ g", d), {"g": "z"})),
    ("exact", lambda d: r.jarque_bera(r.fit("I(2 * x1) ~ x1", d))),
    ("exact", lambda d: r.best_subsets("y ~ x1 + y", d)),
    ("needs an intercept", lambda d: r.stepwise("y ~ 0 + x1 + x2", d)),
    ("rank-deficient", lambda d: r.best_subsets("y ~ x1 + I(2 * x1)", d)),
    ("choose one of", lambda d: r.stepwise("y ~ x1", d, "both")),
    ("use stepwise", lambda d: r.best_subsets("x0 ~ " + " + ".join(WIDE.columns[1:]), WIDE)),
    ("use leverage", lambda d: r.hat_matrix(np.ones(10_001))),
    ("2 distinct", lambda d: r.orthogonal_polynomial([1, 2, 2], 2)),
    ("61 folds", lambda d: r.cross_validate("y ~ x1", d, 61)),
    ("to train on", lambda d: r.split(d[:1])),
]


@pytest.mark.parametrize(("cause", "call"), REFUSALS, ids=[cause for cause, _ in REFUSALS])
def test_the_error_names_the_cause(data, cause, call):
    with pytest.raises(r.RegressionError, match=cause):
        call(data)


def test_a_search_that_cannot_prune_gives_up(data, monkeypatch):
    monkeypatch.setattr("grader.regression.subset_search.MAX_NODES", 2)
    with pytest.raises(r.RegressionError, match="nearly tie"):
        r.best_subsets("y ~ x1 + x2 + x3", data)


def test_vif_is_infinite_only_for_the_dependent_columns(data):
    factors = r.vif(data[["x1", "x2"]].assign(twice=2 * data.x1 + 1))
    assert_allclose(factors, [np.inf, r.vif(data[["x1", "x2"]])["x2"], np.inf])


def test_a_design_may_be_rank_deficient_and_needs_no_response(data):
    design = r.design_matrix("absent ~ x1 + I(2 * x1)", data)
    assert (design.shape, r.rank(design)) == ((60, 3), 2)
    assert design.index.equals(data.index)


def test_a_row_that_fits_itself_has_no_influence_measures(data):
    fit = r.fit("y ~ x1 + alone", data.assign(alone=data.index == 200))
    assert list(data.index[r.cooks_distance(fit).isna()]) == [200]
