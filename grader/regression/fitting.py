"""Least-squares fits, as plain coefficients or as statsmodels results."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from grader.regression.decomposition import RANK_TOLERANCE, Decomposition, decompose
from grader.regression.design import design_matrices, same_design
from grader.regression.inputs import Array, Fit, RegressionError, column_names, matrix, same_rows, vector

MAX_HAT_ROWS = 10_000


def coefficients(X: ArrayLike, y: ArrayLike) -> Array:
    """The least-squares coefficients. No column of ones is added to X."""
    _, response, factors = factored(X, y)
    return factors.solve(factors.q.T @ response)


def fit(formula: str, data: pd.DataFrame) -> Fit:
    """statsmodels' OLS results for a formula."""
    import statsmodels

    y, X = design_matrices(formula, data)
    results = fit_design(X, y)
    # What `OLS.from_formula` records, so that `predict` and `anova_lm` know the terms. The attribute is `design_info`
    # before statsmodels 0.15 and `model_spec` from then on.
    model = results.model
    model.formula = model.data.formula = formula
    setattr(model.data, "design_info" if statsmodels.__version__.startswith("0.14") else "model_spec", X.design_info)
    model.data.frame = data
    return results


def fit_design(X: ArrayLike, y: ArrayLike) -> Fit:
    """statsmodels' OLS results for a design matrix. No column of ones is added to X."""
    from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper

    design, response, factors = factored(X, y)
    rows, columns = design.shape
    if rows == columns:
        raise RegressionError(f"The design has {rows} rows and as many columns, so no error is left; add rows.")
    exog = X.astype(float) if isinstance(X, pd.DataFrame) else design
    index = X.index if isinstance(X, pd.DataFrame) else y.index if isinstance(y, pd.Series) else None
    endog = response if index is None else pd.Series(response, index, name=getattr(y, "name", None))
    model = OLS(endog, exog, hasconst=spans_constant(factors))
    # `OLS.fit` judges rank in the columns' own units and discards real directions of, say, a raw polynomial. These
    # are the attributes that it would set, from the QR decomposition.
    inverse = factors.r_inverse
    model.rank = columns
    model.pinv_wexog = inverse @ factors.q.T
    model.normalized_cov_params = inverse @ inverse.T
    model.wexog_singular_values = np.linalg.svd(factors.r, compute_uv=False)
    estimates = factors.solve(factors.q.T @ response)
    return RegressionResultsWrapper(OLSResults(model, estimates, normalized_cov_params=model.normalized_cov_params))


def predict(fit: Fit, new_data: pd.DataFrame) -> pd.Series:
    """The fitted mean at each new row."""
    return same_design(fit, new_data) @ np.asarray(fit.params)


def hat_matrix(X: ArrayLike) -> Array:
    """H = X (XᵀX)⁻¹ Xᵀ, which turns y into the fitted values."""
    design = matrix(X, "X")
    if len(design) > MAX_HAT_ROWS:
        raise RegressionError(f"X has {len(design)} rows, over the hat matrix's {MAX_HAT_ROWS}; use leverage(fit).")
    q = decompose(design, column_names(X, design.shape[1])).q
    return q @ q.T


def factored(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Decomposition]:
    """The checked design and response, and the design's decomposition."""
    design, response = matrix(X, "X"), vector(y, "y")
    same_rows(design, response, ("X", "y"))
    return design, response, decompose(design, column_names(X, design.shape[1]))


def factors_of(fit: Fit) -> Decomposition:
    return decompose(fit.model.exog, fit.model.exog_names)


def spans_constant(factors: Decomposition) -> bool:
    """Whether the model has an intercept, as a column or as a full set of dummies."""
    return bool(np.square(factors.unexplained(np.ones(len(factors.q)))).mean() < (100 * RANK_TOLERANCE) ** 2)
