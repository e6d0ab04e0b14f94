"""NIST's certified coefficients and standard errors for linear least squares."""

import re

import numpy as np
import pandas as pd
import pytest

from grader import regression

FORMULAS = {
    "Norris": "y ~ x",
    "Pontius": "y ~ x + I(x**2)",
    "NoInt1": "y ~ 0 + x",
    "NoInt2": "y ~ 0 + x",
    "Filip": "y ~ poly(x, 10, raw=True)",
    "Longley": "y ~ x1 + x2 + x3 + x4 + x5 + x6",
    **{f"Wampler{number}": "y ~ poly(x, 5, raw=True)" for number in range(1, 6)},
}


def correct_digits(values, certified):
    """NIST's log relative error; the absolute error where the certified value is zero."""
    errors = np.abs(np.asarray(values) - certified) / np.where(certified == 0, 1, np.abs(certified))
    return -np.log10(max(errors.max(), 1e-15))


@pytest.mark.outside
@pytest.mark.parametrize("name", FORMULAS)
def test_certified_digits(outside_file, name):
    path = outside_file(f"nist/{name}.dat")
    estimates, errors = np.array(re.findall(r"^ +B\d+ +(\S+) +(\S+) *$", path.read_text(), re.M), dtype=float).T
    columns = ["y", "x1", "x2", "x3", "x4", "x5", "x6"] if name == "Longley" else ["y", "x"]
    data = pd.DataFrame(np.loadtxt(path, skiprows=60), columns=columns)
    y, X = regression.design_matrices(FORMULAS[name], data)
    needed = 5.5 if name == "Wampler5" else 7
    assert correct_digits(regression.coefficients(X, y), estimates) >= needed
    for fit in (regression.fit(FORMULAS[name], data), regression.fit_design(X.to_numpy(), y.to_numpy())):
        assert correct_digits(fit.params, estimates) >= needed
        assert correct_digits(fit.bse, errors) >= needed
