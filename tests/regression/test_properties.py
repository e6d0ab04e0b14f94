"""Identities of least squares, on seeded random problems."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from grader import regression
from grader.regression import subset_search

seeded = settings(derandomize=True, deadline=None, max_examples=15, database=None)


@st.composite
def problems(draw):
    """Correlated predictors and a response that depends on some of them."""
    rng, p = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(1, 7))
    n = p + draw(st.integers(4, 40))
    X = pd.DataFrame(rng.normal(size=(n, p)) + 2 * rng.normal(size=(n, 1))).add_prefix("x")
    return X, X @ rng.integers(-1, 2, p) + rng.normal(size=n)


def as_formula(X, y):
    return "y ~ " + " + ".join(X), X.assign(y=y)


def refitted_rss(X, y):
    design = X.assign(one=1.0).to_numpy()
    return regression.rss(y - design @ np.linalg.lstsq(design, y)[0])


@seeded
@given(problems())
def test_the_fit_is_a_projection(problem):
    X, y = problem
    fit = regression.fit(*as_formula(X, y))
    assert_allclose(fit.model.exog.T @ fit.resid, 0, atol=1e-9)
    assert_allclose(regression.hat_matrix(fit.model.exog) @ y, fit.fittedvalues)
    total, explained, residual = regression.sums_of_squares(fit)
    assert_allclose([explained + residual, regression.tss(y)], total)
    assert_allclose(regression.correlation(y, fit.fittedvalues) ** 2, regression.r_squared(y, fit.fittedvalues))
    assert regression.mae(fit.resid) <= regression.rmse(fit.resid) < regression.rse(fit.resid, X.shape[1])


@seeded
@given(problems(), st.integers(-30, 30))
def test_units_change_only_their_own_coefficient(problem, power):
    X, y = problem
    rescaled = X.assign(x0=X.x0 * 10.0**power)
    before, after = (regression.fit_design(table.assign(one=1), y) for table in (X, rescaled))
    assert_allclose(after.tvalues, before.tvalues)
    assert_allclose(after.params["x0"] * 10.0**power, before.params["x0"])
    assert_allclose(regression.vif(rescaled), regression.vif(X))


@seeded
@given(problems())
def test_vif_is_its_definition(problem):
    X, _ = problem
    expected = [regression.tss(X[name]) / refitted_rss(X.drop(columns=name), X[name]) for name in X]
    assert_allclose(regression.vif(X + 100), expected)
    assert regression.vif(regression.drop_collinear(X, 2)).max() <= 2


@seeded
@given(problems())
def test_the_slope_is_covariance_over_variance_and_r_once_standardised(problem):
    x, y = problem[0].x0, problem[1]
    assert_allclose(regression.regression_line(x, y).slope, regression.covariance(x, y) / x.var())
    line = regression.regression_line(regression.standardise(x), regression.standardise(y))
    assert_allclose(line, (0, regression.correlation(x, y)), atol=1e-12)


@seeded
@given(problems(), st.sampled_from([1, 1024]))
def test_best_subsets_equal_trying_them_all(problem, batch):
    X, y = problem
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subset_search, "BATCH", batch)
        table = regression.best_subsets(*as_formula(X, y))
    assert len(table) == X.shape[1]
    for size, found in table.predictors.items():
        assert found == min(itertools.combinations(X, size), key=lambda names: refitted_rss(X[list(names)], y))


@seeded
@given(problems(), st.sampled_from(["aic", "bic"]))
def test_mixed_selection_stops_where_no_move_helps(problem, by):
    X, y = problem
    selection = regression.stepwise(*as_formula(X, y), "mixed", by)
    score = getattr(regression.fit(selection.formula, X.assign(y=y)), by)
    assert_allclose(getattr(selection.steps[-1].criteria, by), score)
    for name in X:
        neighbour = X[sorted(set(selection.terms) ^ {name})].assign(one=1)
        assert getattr(regression.fit_design(neighbour, y), by) > score


@seeded
@given(problems(), st.sampled_from(["backward", "mixed"]))
def test_selection_by_p_keeps_only_significant_terms(problem, direction):
    formula, data = as_formula(*problem)
    selection = regression.stepwise(formula, data, direction, "p", alpha=0.1)
    assert (regression.fit(selection.formula, data).pvalues.drop("Intercept") <= 0.1).all()


@seeded
@given(problems(), st.integers(1, 3))
def test_raw_and_orthogonal_polynomials_predict_alike(problem, degree):
    data, new = problem[0].assign(y=problem[1]), {"x0": [0.5, 4.0]}
    basis = regression.orthogonal_polynomial(data.x0, degree)
    assert_allclose(basis.T @ basis, np.eye(degree), atol=1e-12)
    raw, orthogonal = (regression.fit(f"y ~ poly(x0, {degree}, raw={flag})", data) for flag in (True, False))
    assert_allclose(regression.prediction_interval(raw, new), regression.prediction_interval(orthogonal, new))


@pytest.mark.parametrize("direction", ["forward", "backward", "mixed"])
def test_stepwise_moves_whole_terms_and_keeps_the_hierarchy(data, direction):
    data = data.assign(y=data.y + 30 * data.x1 * (data.g == "b"))
    steps = regression.stepwise("y ~ x1 * g + x2", data, direction).steps
    assert "x1:g" in steps[-1].terms
    for step in steps:
        assert "x1:g" not in step.terms or {"x1", "g"} <= set(step.terms)
        assert_allclose(step.criteria.rss, regression.fit(" + ".join(["y ~ 1", *step.terms]), data).ssr)
