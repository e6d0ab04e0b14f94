"""Figures printed in the two sets of lecture notes, reproduced to the digits shown."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import datasets
from grader import regression

ALL_MEDIA = "sales ~ TV + radio + newspaper"


def assert_digits(figures, *values):
    for figure, value in zip(figures.split(), np.hstack(values), strict=True):
        assert Decimal(float(value)).quantize(Decimal(figure)) == Decimal(figure)


@pytest.fixture
def icai(outside_file):
    return lambda number: regression.split(pd.read_csv(outside_file(f"icai/3_1_data0{number}.csv")), 0.2, seed=1)


@pytest.fixture
def advertising(outside_file):
    return pd.read_csv(outside_file("isl/Advertising.csv"))


def test_the_first_simple_set():
    data = datasets.line(np.random.default_rng(2022))
    fit = regression.fit("y ~ x", data)
    assert_digits("3.0034 2.0030 3.0034 2.0030", fit.params, regression.regression_line(data.x, data.y))
    assert_digits("0.795 380.5", regression.r_squared(data.y, fit.fittedvalues), regression.overall_f_test(fit).f)
    scores = regression.criteria(fit, fit)
    assert_digits("49.51 54.72 49.51 54.72", fit.aic, fit.bic, scores.aic, scores.bic)
    assert_digits("0.003414 -0.005106 -0.005106 0.010544", fit.cov_params().to_numpy().ravel())
    assert_digits("0.094176", regression.error_variance(fit.resid, 1))


def test_credit():
    data = datasets.credit()
    fit = regression.fit("Balance ~ " + " + ".join(data.columns[:-1]), data)
    names = ["Intercept", "Student[T.Yes]", "Income", "Region[T.South]", "Region[T.West]"]
    assert_digits("-479.2079 425.7474 -7.8031 10.1070 16.8042", fit.params[names])
    assert_digits("0.955 750.3", fit.rsquared, regression.overall_f_test(fit).f)


def test_auto_line():
    fit = regression.fit("mpg ~ horsepower", datasets.complete_auto())
    assert_digits("392 39.935861 -0.157845", fit.nobs, fit.params)
    assert_digits("0.6059 4.906", fit.rsquared, regression.rse(fit.resid, 1))


def test_auto_polynomials():
    data = datasets.complete_auto()
    fit = regression.fit("mpg ~ poly(horsepower, 5)", data)
    assert_digits("23.4459 -120.1377 44.0895 -3.9488 -5.1878 13.2722 0.6967", fit.params, fit.rsquared)
    assert_digits("0.6876", regression.fit("mpg ~ poly(horsepower, 2)", data).rsquared)
    raw = "mpg ~ poly(horsepower, 5, raw=True)"
    pipeline = regression.formula_pipeline(raw).fit(data, data.mpg)
    assert_digits("0.6967 0.6967", regression.fit(raw, data).rsquared, pipeline.score(data, data.mpg))


@pytest.mark.outside
class TestIcai:
    def test_good_fit(self, icai):
        fit = regression.fit("y ~ x1 + x2", icai(1).train)
        assert_digits("9.9043 1.9984 2.9342 0.838", fit.params, fit.rsquared)
        assert_digits("2.082 4.153", regression.durbin_watson(fit), regression.jarque_bera(fit).statistic)

    def test_curvature(self, icai):
        assert_digits("0.664", regression.fit("y ~ x1 + x2", icai(2).train).rsquared)
        fit = regression.fit("y ~ x1 + x2 + I(x2**2)", icai(2).train)
        assert_digits("10.2091 1.9968 2.9832 -0.5056 0.995", fit.params, fit.rsquared)

    def test_unequal_variance(self, icai):
        fit = regression.fit("y ~ x1 + x2", icai(3).train)
        assert_digits("10.0687 1.9683 2.7387 0.369", fit.params, fit.rsquared)

    def test_skewed_errors(self, icai):
        fit = regression.fit("y ~ x1 + x2", icai(4).train)
        assert_digits("21.9059 2.0598 2.8836 1.711", fit.params, regression.jarque_bera(fit).skew)

    def test_collinearity(self, icai):
        (train, test), formula = icai(5), "y ~ x1 + x2 + x3"
        fit = regression.fit(formula, train)
        assert_digits("10.0200 4.0574 3.0287 -1.0469 1.0160912748", fit.params, regression.rmse(fit.resid))
        assert_digits("0.9559781250", regression.holdout_rmse(formula, train, test))
        assert_digits("1.08376295", regression.cross_validate(formula, train)[0])
        assert_digits("9.49 9.91 18.09", regression.vif(train.drop(columns="y")))
        assert_digits("9.9864 1.9733 1.9968", regression.fit("y ~ x1 + x2", train).params)

    def test_text_factor(self, icai):
        assert_digits("11.0499 -3.0235 3.9377", regression.fit("y ~ x1 + x2", icai(6).train).params)


@pytest.mark.outside
class TestAdvertising:
    def test_all_media(self, advertising):
        fit = regression.fit(ALL_MEDIA, advertising)
        table = regression.coefficient_table(fit)
        assert_digits("2.938889 0.045765 0.188530 -0.001037", table.estimate)
        assert_digits("0.311908 0.001395 0.008611 0.005871", table.standard_error)
        assert_digits("0.8972106382 0.8956373316", fit.rsquared, regression.adjusted_r_squared(fit.rsquared, 200, 3))
        assert_digits("570.2707037 1.5752e-96", regression.overall_f_test(fit))
        assert_digits("1.686 780.4 793.6", regression.rse(fit.resid, 3), fit.aic, fit.bic)

    def test_best_subsets(self, advertising):
        table = regression.best_subsets(ALL_MEDIA, advertising)
        assert list(table.predictors) == [("TV",), ("TV", "radio"), ("TV", "radio", "newspaper")]
        assert_digits("544 2.03 4 -179 -439 -434", table.cp, table.bic_leaps)

    @pytest.mark.parametrize("direction", ["forward", "mixed"])
    def test_stepwise_from_nothing(self, advertising, direction):
        steps = regression.stepwise(ALL_MEDIA, advertising, direction).steps
        assert [step.term for step in steps] == ["", "TV", "radio"]
        assert_digits("661.80 474.52 210.82", [step.criteria.aic_step for step in steps])

    @pytest.mark.parametrize("by", ["aic", "p"])
    def test_backward(self, advertising, by):
        selection = regression.stepwise(ALL_MEDIA, advertising, "backward", by)
        assert selection.formula == "sales ~ TV + radio"
        assert_digits("212.79 210.82", [step.criteria.aic_step for step in selection.steps])

    def test_intervals(self, advertising):
        fit, budget = regression.fit("sales ~ TV + radio", advertising), {"TV": 100, "radio": 20}
        assert_digits("11.256466", regression.predict(fit, budget))
        assert_digits("10.985254 11.527677", regression.confidence_interval(fit, budget).iloc[0])
        assert_digits("7.929616 14.583316", regression.prediction_interval(fit, budget).iloc[0])

    def test_interaction(self, advertising):
        additive, fit = (regression.fit(f"sales ~ TV {sign} radio", advertising) for sign in "+*")
        assert_digits("6.7502 0.01910 0.02886 0.001086 0.9678", fit.params, fit.rsquared)
        assert_digits("0.9435", regression.rse(fit.resid, 3))
        assert_digits("0.69", regression.variance_explained(additive.rsquared, fit.rsquared))
