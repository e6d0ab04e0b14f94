"""Measures of error and of fit, from plain vectors."""

import math

import numpy as np
from numpy.typing import ArrayLike

from grader.regression.inputs import RegressionError, centred, pair, vector


def rss(residuals: ArrayLike) -> float:
    """The residual sum of squares."""
    return float(np.square(vector(residuals, "residuals")).sum())


def tss(y: ArrayLike) -> float:
    """The total sum of squares, about the mean."""
    values = vector(y, "y")
    return rss(values - values.mean())


def mse(residuals: ArrayLike) -> float:
    """The mean squared error, RSS / n."""
    return rss(residuals) / np.size(residuals)


def rmse(residuals: ArrayLike) -> float:
    """The root of RSS / n."""
    return math.sqrt(mse(residuals))


def mae(residuals: ArrayLike) -> float:
    """The mean absolute error."""
    return float(np.abs(vector(residuals, "residuals")).mean())


def error_variance(residuals: ArrayLike, p: int) -> float:
    """σ̂² = RSS / (n − p − 1), where p counts the predictors and not the intercept."""
    return rss(residuals) / _residual_df(np.size(residuals), p)


def rse(residuals: ArrayLike, p: int) -> float:
    """The residual standard error, the root of `error_variance`."""
    return math.sqrt(error_variance(residuals, p))


def r_squared(y: ArrayLike, fitted: ArrayLike) -> float:
    """1 − RSS / TSS. It is negative where `fitted` does worse than the mean of y."""
    observed, predicted = pair(y, fitted, ("y", "fitted"))
    return 1 - rss(observed - predicted) / rss(centred(observed, "y"))


def adjusted_r_squared(r2: float, n: int, p: int) -> float:
    """1 − (1 − R²)(n − 1) / (n − p − 1), where p counts the predictors and not the intercept."""
    if not -math.inf < r2 <= 1:
        raise RegressionError(f"r2 is {r2}; give a finite R² of at most 1.")
    return float(1 - (1 - r2) * (n - 1) / _residual_df(n, p))


def variance_explained(small_r2: float, large_r2: float) -> float:
    """The share of the variance left by the small model that the large one explains."""
    if not (-math.inf < small_r2 < 1 and -math.inf < large_r2 <= 1):
        raise RegressionError(f"The R² values are {small_r2} and {large_r2}; give one below 1, then one of at most 1.")
    return float((large_r2 - small_r2) / (1 - small_r2))


def _residual_df(n: int, p: int) -> int:
    if not 0 <= p < n - 1:
        raise RegressionError(f"n is {n} and p is {p}; give a p of 0 or more, and at least p + 2 rows.")
    return n - p - 1
