"""Error on rows that the fit has not seen: splits and cross-validation, with scikit-learn's choice of rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from grader.regression.design import formula_sides, same_design
from grader.regression.fitting import coefficients
from grader.regression.inputs import Array, RegressionError, proportion
from grader.regression.measures import rmse


class Split(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame


def split(data: pd.DataFrame, test_size: float = 0.2, seed: int = 1) -> Split:
    """The rows of `train_test_split(data, test_size=test_size, random_state=seed)`."""
    from sklearn.model_selection import train_test_split

    if np.ceil(proportion(test_size, "test_size") * len(data)) >= len(data):
        raise RegressionError(f"A test share of {test_size} leaves none of {len(data)} rows to train on; add rows.")
    return Split(*train_test_split(data, test_size=test_size, random_state=seed))


def holdout_rmse(formula: str, train: pd.DataFrame, test: pd.DataFrame) -> float:
    """The RMSE on `test` of a formula whose coding and coefficients are learnt from `train` alone."""
    y, X = formula_sides(formula, train)
    observed = same_design(y, test).to_numpy().ravel()
    return rmse(observed - same_design(X, test).to_numpy() @ coefficients(X, y))


def cross_validate(formula: str, data: pd.DataFrame, folds: int = 10, seed: int | None = None) -> Array:
    """The RMSE of each fold of `KFold`: consecutive rows, or shuffled with a seed."""
    from sklearn.model_selection import KFold

    if not isinstance(folds, int | np.integer) or not 2 <= folds <= len(data):
        raise RegressionError(f"{len(data)} rows cannot make {folds} folds; give a whole number from 2 to the rows.")
    parts = KFold(folds, shuffle=seed is not None, random_state=seed).split(data)
    return np.array([holdout_rmse(formula, data.iloc[train], data.iloc[test]) for train, test in parts])


def formula_pipeline(formula: str) -> Any:
    """An unfitted scikit-learn Pipeline: the formula's right-hand side ("design"), then least squares ("model")."""
    from sklearn.pipeline import Pipeline

    from grader.regression.estimators import FormulaDesign, LeastSquares

    return Pipeline([("design", FormulaDesign(formula)), ("model", LeastSquares())])
