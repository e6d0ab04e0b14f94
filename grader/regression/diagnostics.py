"""Influence measures and tests on the residuals of a fit."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from grader.regression.decomposition import RANK_TOLERANCE
from grader.regression.fitting import factors_of, spans_constant
from grader.regression.inputs import Array, Fit, RegressionError


class JarqueBera(NamedTuple):
    statistic: float
    p_value: float
    skew: float
    kurtosis: float


class BreuschPagan(NamedTuple):
    statistic: float
    p_value: float


def leverage(fit: Fit) -> pd.Series:
    """The diagonal of the hat matrix."""
    return pd.Series(np.square(factors_of(fit).q).sum(axis=1), index=fit.model.data.row_labels, name="leverage")


def studentised_residuals(fit: Fit, external: bool = False) -> pd.Series:
    """e / (σ̂ √(1 − h)), and NaN where h is 1. With `external`, each row is left out of its own σ̂."""
    internal = _studentised(fit, leverage(fit))
    if not external:
        return internal
    if fit.df_resid < 2:
        raise RegressionError("The fit has one residual degree of freedom, so no row can be left out; add rows.")
    # The closed form; statsmodels fits the model again for every row.
    return internal * ((fit.df_resid - 1) / (fit.df_resid - internal**2).clip(lower=0)) ** 0.5


def cooks_distance(fit: Fit) -> pd.Series:
    """How far the fitted values move when each row is left out; NaN where the leverage is 1."""
    h = leverage(fit)
    return (_studentised(fit, h) ** 2 * h / (1 - h) / len(fit.params)).rename("cooks_distance")


def jarque_bera(fit: Fit) -> JarqueBera:
    """The test of normal errors. The kurtosis of a normal law is 3."""
    from statsmodels.stats import stattools

    return JarqueBera(*map(float, stattools.jarque_bera(_residuals(fit))))


def durbin_watson(fit: Fit) -> float:
    """Near 2 where neighbouring rows have uncorrelated errors, near 0 where they move together."""
    from statsmodels.stats import stattools

    return float(stattools.durbin_watson(_residuals(fit)))


def breusch_pagan(fit: Fit) -> BreuschPagan:
    """The test of equal variance in Koenker's form: n R² of the squared residuals on the design."""
    from scipy.special import chdtrc

    factors, squares = factors_of(fit), np.square(_residuals(fit))
    if not spans_constant(factors) or len(fit.params) < 2:
        raise RegressionError("The Breusch-Pagan test needs an intercept and a predictor; add what the fit lacks.")
    deviations = squares - squares.mean()
    if np.linalg.norm(deviations) <= RANK_TOLERANCE * np.linalg.norm(squares):
        return BreuschPagan(0.0, 1.0)
    statistic = len(squares) * np.square(factors.q.T @ deviations).sum() / (deviations @ deviations)
    return BreuschPagan(float(statistic), float(chdtrc(len(fit.params) - 1, statistic)))


def _studentised(fit: Fit, h: pd.Series) -> pd.Series:
    spread = (fit.scale * (1 - h).where(h < 1 - RANK_TOLERANCE)) ** 0.5
    return (_residuals(fit) / spread).rename("studentised_residual")


def _residuals(fit: Fit) -> Array:
    residuals = np.asarray(fit.resid, dtype=np.float64)
    if np.linalg.norm(residuals) <= 1e-14 * np.linalg.norm(fit.model.endog):
        raise RegressionError("The fit is exact, so its residuals are only rounding error; diagnose a fit with noise.")
    return residuals
