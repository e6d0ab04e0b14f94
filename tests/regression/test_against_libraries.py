"""On well-conditioned data, every result agrees with statsmodels' or scikit-learn's own route to it."""

import copy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan

from grader import regression

FORMULA = "y ~ x1 * g + x2"


@pytest.fixture
def fits(data):
    return regression.fit(FORMULA, data), smf.ols(FORMULA, data).fit()


def test_importing_loads_no_heavy_library():
    code = "import sys; from grader import regression; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "matplotlib", "seaborn", "statsmodels", "scipy"} & set(loaded)


@pytest.mark.parametrize("formula", [FORMULA, "y ~ 0 + x1", "y ~ 0 + g + x1", "np.abs(y) ~ center(x1)"])
def test_a_fit_behaves_as_statsmodels_own(data, formula):
    ours, theirs = regression.fit(formula, data), smf.ols(formula, data).fit()
    assert type(ours) is type(theirs)
    assert str(ours.summary().tables[1]) == str(theirs.summary().tables[1])
    for name in ("rsquared_adj", "fvalue", "aic", "condition_number", "HC3_se"):
        assert_allclose(getattr(ours, name), getattr(theirs, name))
    pd.testing.assert_series_equal(ours.resid, theirs.resid)
    pd.testing.assert_series_equal(ours.predict(data[:2]), theirs.predict(data[:2]))
    pd.testing.assert_frame_equal(anova_lm(ours, typ=2), anova_lm(theirs, typ=2))
    assert_allclose(regression.overall_f_test(ours), (theirs.fvalue, theirs.f_pvalue))


def test_a_copy_of_a_fit_still_predicts(data, fits):
    assert_allclose(regression.predict(copy.deepcopy(fits[0]), data), fits[1].fittedvalues)


def test_anova_and_f_tests(data, fits):
    ours, theirs = fits
    assert_allclose(regression.anova(ours), anova_lm(theirs))
    small = regression.fit("y ~ I(x1 + x2)", data)
    assert_allclose(regression.nested_f_test(small, ours), theirs.compare_f_test(small)[:2])
    expected = theirs.f_test("x1 = x2, g[T.b] = 1")
    assert_allclose(regression.restriction_f_test(ours, "x1 = x2, g[T.b] = 1"), (expected.fvalue, expected.pvalue))
    assert_allclose(regression.restriction_f_test(ours, np.eye(7)[1:]), regression.overall_f_test(ours))


def test_intervals_take_our_fits_and_statsmodels_own(data, fits):
    expected = fits[1].get_prediction(data[:2]).summary_frame(alpha=0.1)
    for fit in fits:
        assert_allclose(regression.confidence_interval(fit, data[:2], 0.9), expected.filter(like="mean_ci"))
        assert_allclose(regression.prediction_interval(fit, data[:2], 0.9), expected.filter(like="obs_ci"))
    assert list(regression.prediction_interval(fits[0], data[:2]).index) == [200, 199]


def test_a_fit_to_a_design_matches_new_columns_by_name(data, fits):
    y, X = regression.design_matrices(FORMULA, data)
    fit = regression.fit_design(X, y)
    assert_allclose(regression.predict(fit, X[X.columns[::-1]]), fits[1].fittedvalues)


def test_diagnostics(fits):
    ours, theirs = fits
    influence = theirs.get_influence()
    assert_allclose(regression.leverage(ours), influence.hat_matrix_diag)
    assert_allclose(regression.studentised_residuals(ours), influence.resid_studentized_internal)
    assert_allclose(regression.studentised_residuals(ours, external=True), influence.resid_studentized_external)
    assert_allclose(regression.cooks_distance(ours), influence.cooks_distance[0])
    assert_allclose(regression.breusch_pagan(ours), het_breuschpagan(theirs.resid, theirs.model.exog)[:2])


def test_cross_validation_and_the_pipeline(data):
    options = {"cv": KFold(3, shuffle=True, random_state=4), "scoring": "neg_root_mean_squared_error"}
    expected = -cross_val_score(LinearRegression(), data[["x1", "x2"]], data.y, **options)
    assert_allclose(regression.cross_validate("y ~ x1 + x2", data, 3, seed=4), expected)
    assert_allclose(-cross_val_score(regression.formula_pipeline("x1 + x2"), data, data.y, **options), expected)
