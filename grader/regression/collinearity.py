"""Variance inflation factors, and dropping the inputs that inflate most."""

import numpy as np
import pandas as pd

from grader.regression.decomposition import RANK_TOLERANCE, rank, triangle, unit_columns
from grader.regression.inputs import Array, RegressionError, column_names, matrix


def vif(predictors: pd.DataFrame) -> pd.Series:
    """1 / (1 − R²) of each column on the others and an intercept; infinite where they determine it exactly."""
    table = matrix(predictors, "predictors")
    names = column_names(predictors, table.shape[1])
    constant = table.max(axis=0) == table.min(axis=0)
    if constant.any():
        raise RegressionError(f"The predictor {names[constant.argmax()]!r} is constant and has no VIF; leave it out.")
    r = triangle(unit_columns(table - table.mean(axis=0)))
    if rank(r) == len(names):
        factors = np.square(np.linalg.inv(r)).sum(axis=1)
    else:
        factors = np.array([_vif_among_dependent(r, column) for column in range(len(names))])
    return pd.Series(factors, index=names, name="vif")


def drop_collinear(predictors: pd.DataFrame, threshold: float = 5.0) -> pd.DataFrame:
    """Drop the column of largest VIF, one at a time, until none is above the threshold."""
    while (factors := vif(predictors)).max() > threshold and len(factors) > 1:
        predictors = predictors.drop(columns=factors.idxmax())
    return predictors


def _vif_among_dependent(r: Array, column: int) -> float:
    others = np.delete(r, column, axis=1)
    if rank(others) == rank(r):
        return np.inf
    residuals = r[:, column] - others @ np.linalg.lstsq(others, r[:, column], rcond=RANK_TOLERANCE)[0]
    return float(1 / (residuals @ residuals))
