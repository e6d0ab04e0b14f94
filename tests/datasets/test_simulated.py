from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from numpy.testing import assert_allclose

import datasets
from grader import regression

# Each generator's formula, its true coefficients in patsy's order, and the standard deviation of its errors.
LAWS = {
    "line": ("y ~ x", [3, 2], 0.3),
    "curve": ("y ~ x + I(x**2)", [0, 1, -1], 0.01),
    "no_signal": ("y ~ x", [0, 0], 2),
    "good_fit": ("y ~ x1 + x2", [10, 2, 3], 1.5),
    "curvature": ("y ~ x1 + x2 + I(x2**2)", [10, 2, 3, -0.5], 2),
    "unequal_variance": ("y ~ x1 + x2", [10, 2, 3], 4 * (25 / 3) ** 0.5),
    "skewed_errors": ("y ~ x1 + x2", [22, 2, 3], 8 * 1.5**0.5),
    "collinear": ("y ~ x1 + x2 + x3", [10, 4, 3, -1], 1),
    "text_factor": ("y ~ x1 + x2", [11, -3, 4], 3),
    "integer_factor": ("y ~ x1 + x2", [10, 4, 3], 3),
    "factor_by_number": ("y ~ x1 * x2", [-3, 5, 1, -3], 1),
    "number_by_number": ("y ~ x1 * x2", [10, 2, 3, 5], 1.5),
    "simulated_advertising": ("sales ~ TV * radio + newspaper", [6.7502, 0.0191, 0.02886, 0.001086, 0], 0.9435),
}


@pytest.mark.parametrize("name", LAWS)
def test_a_generator_is_seeded_and_follows_its_law(name):
    generator, (formula, truth, sigma) = getattr(datasets, name), LAWS[name]
    assert generator(default_rng(1)).equals(generator(default_rng(1)))
    fit = regression.fit(formula, generator(default_rng(1), 20_000))
    assert (np.abs(fit.params - truth) < 4 * fit.bse).all()
    assert_allclose(fit.scale**0.5, sigma, rtol=0.03)


def test_a_small_draw_has_every_level():
    assert all(set(datasets.integer_factor(default_rng(seed), 8).x2) == {1, 2, 3, 4} for seed in range(20))


def test_simulated_budgets_have_the_ranges_and_correlation_of_the_book():
    data = datasets.simulated_advertising(default_rng(0), 100_000)
    assert (data.min() >= 0).all()
    assert (data.max()[:3] <= [300, 50, 115]).all()
    assert data.radio.corr(data.newspaper) == pytest.approx(0.35, abs=0.01)


@pytest.mark.outside
def test_the_simple_sets_are_those_of_the_lecture_notes():
    folder = Path(__file__).parents[3] / "shared/data/icai"
    if not folder.exists():
        pytest.skip("../shared/data/icai is absent")
    for number, data in enumerate(datasets.simple_sets(default_rng(2022)), 1):
        assert_allclose(data, pd.read_csv(folder / f"3_1_simple_linear_regression_0{number}.csv"), atol=1e-14)
