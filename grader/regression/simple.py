"""Regression on one predictor, in closed form."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grader.regression.inputs import Array, RegressionError, centred, pair, vector


class Line(NamedTuple):
    intercept: float
    slope: float


def regression_line(x: ArrayLike, y: ArrayLike) -> Line:
    """The least-squares line of y on x."""
    xs, ys = pair(x, y)
    deviations = centred(xs, "x")
    slope = deviations @ (ys - ys.mean()) / (deviations @ deviations)
    return Line(float(ys.mean() - slope * xs.mean()), float(slope))


def covariance(x: ArrayLike, y: ArrayLike) -> float:
    """The sample covariance, dividing by n − 1."""
    xs, ys = pair(x, y)
    if len(xs) < 2:
        raise RegressionError("x and y have one row; a covariance needs at least two.")
    return float(np.cov(xs, ys)[0, 1])


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r."""
    xs, ys = pair(x, y)
    return float(np.corrcoef(centred(xs, "x"), centred(ys, "y"))[0, 1])


def standardise(x: ArrayLike) -> Array:
    """x with mean 0 and sample standard deviation 1, dividing by n − 1."""
    deviations = centred(vector(x, "x"), "x")
    return deviations / float(deviations.std(ddof=1))
