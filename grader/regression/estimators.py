"""The two steps of `formula_pipeline`. They stand apart because importing scikit-learn is slow."""

from typing import Self

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin

from grader.regression.design import design_matrix, same_design
from grader.regression.fitting import coefficients
from grader.regression.inputs import Array, matrix


class FormulaDesign(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learn a formula's coding from the training rows, and apply it to any rows."""

    def __init__(self, formula: str) -> None:
        self.formula = formula

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        self.design_ = design_matrix(self.formula, X)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return same_design(self.design_, X)


class LeastSquares(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Least squares on a complete design. Unlike `LinearRegression`, it keeps every direction of raw powers."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.coef_ = coefficients(X, y)
        return self

    def predict(self, X: ArrayLike) -> Array:
        return matrix(X, "X") @ self.coef_
