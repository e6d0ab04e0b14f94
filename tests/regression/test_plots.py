import pytest
from matplotlib import pyplot as plt
from numpy.testing import assert_allclose

from grader import regression


@pytest.fixture
def fit(data):
    plt.switch_backend("agg")
    yield regression.fit("y ~ x1", data)
    plt.close("all")


def points(ax):
    return ax.collections[0].get_offsets().data.T


def test_residuals_are_vertical(fit, data):
    assert_allclose(points(regression.residual_plot(fit)), [fit.fittedvalues, fit.resid])
    assert_allclose(points(regression.input_residual_plot(fit, "x2")), [data.x2, fit.resid])


def test_each_diagnostic_draws_on_its_own_panel(fit):
    residual, qq, density, influence = regression.diagnostic_plots(fit).axes
    assert_allclose(points(residual)[1], fit.resid)
    assert_allclose(points(qq)[1], sorted(fit.resid))
    assert_allclose(sum(bar.get_width() * bar.get_height() for bar in density.patches), 1)
    assert_allclose(points(influence), [regression.leverage(fit), regression.studentised_residuals(fit)])


def test_there_is_a_box_for_each_level(fit):
    assert [label.get_text() for label in regression.residual_box_plot(fit, "g").get_xticklabels()] == ["a", "b", "c"]


def test_the_prediction_band_holds_the_confidence_band(fit):
    band = regression.bands(fit, "x1")
    order = ["prediction_lower", "confidence_lower", "fitted", "confidence_upper", "prediction_upper"]
    assert (band[order].diff(axis=1).iloc[:, 1:] > 0).all(axis=None)
    assert_allclose(regression.band_plot(fit, "x1").lines[0].get_ydata(), fit.predict(band))
