"""Confidence and prediction intervals at new rows, and bands along one predictor."""

import numpy as np
import pandas as pd

from grader.regression.design import same_design
from grader.regression.fitting import factors_of
from grader.regression.inputs import Fit, RegressionError, proportion, vector


def confidence_interval(fit: Fit, new_data: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """`lower` and `upper` for the mean response at each new row."""
    return _interval(fit, new_data, level, new_errors=0)


def prediction_interval(fit: Fit, new_data: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """`lower` and `upper` for one new observation at each new row."""
    return _interval(fit, new_data, level, new_errors=1)


def bands(fit: Fit, predictor: str, level: float = 0.95, points: int = 100) -> pd.DataFrame:
    """The fitted curve and both pointwise bands, over the range of a formula's only predictor."""
    observed = vector(training_column(fit, predictor), predictor)
    grid = pd.DataFrame({predictor: np.linspace(observed.min(), observed.max(), points)})
    confidence, prediction = confidence_interval(fit, grid, level), prediction_interval(fit, grid, level)
    middle = confidence.mean(axis=1).rename("fitted")
    return pd.concat([grid, middle, confidence.add_prefix("confidence_"), prediction.add_prefix("prediction_")], axis=1)


def training_column(fit: Fit, name: str) -> pd.Series:
    """A column of the data that the model was fitted to, at the rows that were used."""
    data = fit.model.data
    table = pd.DataFrame(getattr(data, "frame", data.orig_exog))
    if name not in table:
        raise RegressionError(f"The fit's data has no column {name!r}; choose one of {list(table.columns)}.")
    # A fit made by statsmodels itself may have dropped incomplete rows.
    return table[name] if len(table) == fit.nobs else table.loc[data.row_labels, name]


def _interval(fit: Fit, new_data: pd.DataFrame, level: float, new_errors: int) -> pd.DataFrame:
    from scipy.special import stdtrit

    t = stdtrit(fit.df_resid, (1 + proportion(level, "level")) / 2)
    design = same_design(fit, new_data)
    rows = design.to_numpy()
    mean = rows @ np.asarray(fit.params)
    # As a sum of squares, xᵀ(XᵀX)⁻¹x keeps its digits where statsmodels' product with the covariance matrix cancels.
    leverage = np.square(rows @ factors_of(fit).r_inverse).sum(axis=1)
    margin = t * np.sqrt(fit.scale * (new_errors + leverage))
    return pd.DataFrame({"lower": mean - margin, "upper": mean + margin}, index=design.index)
