"""Criteria that weigh a model's fit against its size."""

import math
from typing import NamedTuple

from grader.regression.inputs import Fit, RegressionError
from grader.regression.measures import adjusted_r_squared


class Criteria(NamedTuple):
    """`aic` and `bic` are statsmodels'; `aic_step` is that of R's `step`, and `bic_leaps` that of R's leaps."""

    rss: float
    r_squared: float
    adjusted_r_squared: float
    cp: float
    aic: float
    bic: float
    aic_step: float
    bic_leaps: float


def criteria(fit: Fit, full_fit: Fit) -> Criteria:
    """The criteria of a fit with an intercept. Mallows' Cp takes σ̂² from `full_fit`."""
    if not fit.k_constant or fit.nobs != full_fit.nobs:
        raise RegressionError("These criteria need an intercept and two fits to the same rows; fit them so.")
    return criteria_from_sums(fit.ssr, len(fit.params), int(fit.nobs), fit.centered_tss, full_fit.scale)


def criteria_from_sums(rss: float, k: int, n: int, tss: float, error_variance: float) -> Criteria:
    """The criteria of a model with k coefficients, the intercept included."""
    # Below this share of the total, an RSS is rounding error and its logarithm is arbitrary.
    if not min(rss, error_variance * n) > 1e-26 * tss > 0:
        raise RegressionError("The fit is exact, so Cp, AIC and BIC are undefined; is the response among the inputs?")
    r2, misfit = 1 - rss / tss, n * math.log(rss / n)
    deviance = misfit + n * (1 + math.log(2 * math.pi))
    return Criteria(
        rss=float(rss),
        r_squared=float(r2),
        adjusted_r_squared=adjusted_r_squared(r2, n, k - 1),
        cp=float(rss / error_variance - n + 2 * k),
        aic=deviance + 2 * k,
        bic=deviance + k * math.log(n),
        aic_step=misfit + 2 * k,
        bic_leaps=n * math.log(rss / tss) + k * math.log(n),
    )
