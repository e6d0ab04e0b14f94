"""Tests on coefficients: the coefficient table, ANOVA and F tests."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import patsy
from numpy.typing import ArrayLike

from grader.regression.decomposition import rank, unit_columns
from grader.regression.design import design_info
from grader.regression.fitting import factors_of
from grader.regression.inputs import Fit, RegressionError, matrix, proportion, same_rows, vector

# How far a unit column may lie outside the larger model, by rounding, and still count as inside it.
NESTING_TOLERANCE = 1e-7


class FTest(NamedTuple):
    f: float
    p_value: float


class SumsOfSquares(NamedTuple):
    total: float
    explained: float
    residual: float


def coefficient_table(fit: Fit, level: float = 0.95) -> pd.DataFrame:
    """Each coefficient's estimate, standard error, t, p-value and confidence interval."""
    lower, upper = np.asarray(fit.conf_int(1 - proportion(level, "level"))).T
    columns = {"estimate": fit.params, "standard_error": fit.bse, "t": fit.tvalues, "p_value": fit.pvalues}
    return pd.DataFrame({**columns, "lower": lower, "upper": upper}, index=fit.model.exog_names)


def sums_of_squares(fit: Fit) -> SumsOfSquares:
    """The ANOVA identity, TSS = ESS + RSS. Without an intercept, the sums are taken about zero."""
    return SumsOfSquares(
        float(fit.centered_tss if fit.k_constant else fit.uncentered_tss), float(fit.ess), float(fit.ssr)
    )


def anova(fit: Fit) -> pd.DataFrame:
    """The sequential (type I) table: what each term adds to those above it."""
    info, effects = design_info(fit), factors_of(fit).q.T @ fit.model.endog
    terms = info.term_name_slices if info else {name: slice(j, j + 1) for j, name in enumerate(fit.model.exog_names)}
    rows = {}
    for name, columns in terms.items():
        if np.ptp(fit.model.exog[:, columns]) > 0:
            df, squares = len(effects[columns]), float(np.square(effects[columns]).sum())
            rows[name] = (df, squares, squares / df, *f_test(squares, df, fit.ssr, fit.df_resid))
    rows["Residual"] = (int(fit.df_resid), fit.ssr, fit.scale, np.nan, np.nan)
    return pd.DataFrame.from_dict(rows, "index", columns=["df", "sum_of_squares", "mean_square", "f", "p_value"])


def overall_f_test(fit: Fit) -> FTest:
    """The test that every coefficient but the intercept is zero."""
    if fit.df_model == 0:
        raise RegressionError("The fit has only an intercept, so there is nothing to test; add a predictor.")
    return f_test(fit.ess, fit.df_model, fit.ssr, fit.df_resid)


def nested_f_test(small_fit: Fit, large_fit: Fit) -> FTest:
    """The test that the large model adds nothing to the small one. Nesting is judged by column space, not by name."""
    small, large = small_fit.model, large_fit.model
    if not np.array_equal(small.endog, large.endog):
        raise RegressionError("The two fits have different responses or rows; fit both to the same data.")
    df = small_fit.df_resid - large_fit.df_resid
    if df <= 0:
        raise RegressionError("The second fit has no more coefficients than the first; give the smaller model first.")
    outside = np.linalg.norm(factors_of(large_fit).unexplained(unit_columns(small.exog)), axis=0)
    if outside.max() > NESTING_TOLERANCE:
        raise RegressionError(
            f"The models are not nested, as the large one lacks {small.exog_names[outside.argmax()]!r}; "
            "add that term, or compare them by AIC or cross-validation."
        )
    # This equals the fall in RSS, without the cancellation of subtracting one from the other.
    gain = np.square(np.asarray(small_fit.resid) - np.asarray(large_fit.resid)).sum()
    return f_test(gain, df, large_fit.ssr, large_fit.df_resid)


def restriction_f_test(fit: Fit, restrictions: str | ArrayLike, values: ArrayLike | None = None) -> FTest:
    """The test of Rβ = values (zero by default), from a matrix R or from text such as "x1 = x2, x3 = 0"."""
    if isinstance(restrictions, str):
        if values is not None:
            raise RegressionError("Restrictions given as text hold their own values; leave `values` out.")
        try:
            constraint = patsy.DesignInfo(fit.model.exog_names).linear_constraint(restrictions)
        except patsy.PatsyError as error:
            raise RegressionError(
                f"The restrictions {restrictions!r} fail ({error.message}); write equations in {fit.model.exog_names}."
            ) from error
        restrictions, values = constraint.coefs, constraint.constants
    weights = matrix(np.atleast_2d(restrictions), "restrictions")
    targets = np.zeros(len(weights)) if values is None else vector(values, "values")
    same_rows(weights, targets, ("restrictions", "values"))
    if weights.shape[1] != len(fit.params) or rank(weights.T) < len(weights):
        raise RegressionError(
            f"The restrictions repeat each other or have the wrong width; give independent rows of {len(fit.params)}."
        )
    spread = np.linalg.qr((weights @ factors_of(fit).r_inverse).T, mode="r")
    distance = np.linalg.solve(np.transpose(spread), weights @ np.asarray(fit.params) - targets)
    return f_test(float(distance @ distance), len(weights), fit.ssr, fit.df_resid)


def f_test(gain: float, df: float, rss: float, df_residual: float) -> FTest:
    """F and its p-value for a fall in RSS of `gain`, bought with `df` coefficients."""
    from scipy.special import fdtrc

    if gain <= 0:
        return FTest(0.0, 1.0)
    f = (gain / df) / (rss / df_residual) if rss > 0 else np.inf
    return FTest(float(f), float(fdtrc(df, df_residual, f)))
