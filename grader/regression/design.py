"""Design matrices from formulas, for the training data and for new data."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import patsy
from numpy.typing import ArrayLike

from grader.regression.inputs import Array, Fit, RegressionError, matrix
from grader.regression.polynomials import poly

# A formula sees these, patsy's own functions and the data: never the variables of whoever calls.
FORMULA_NAMES = patsy.EvalEnvironment([{"np": np, "poly": poly}])
MANY_LEVELS = 10


@contextmanager
def _formula_errors(formula: str, data: pd.DataFrame) -> Iterator[None]:
    """Refuse an empty table, and turn patsy's complaints into one sentence."""
    if not isinstance(data, pd.DataFrame) or len(data) == 0:
        raise RegressionError(f"There is no data for {formula!r}; give a DataFrame with at least one row.")
    try:
        yield
    except patsy.PatsyError as error:
        where = f" at {error.origin.relevant_code()!r}" if error.origin else ""
        raise RegressionError(
            f"The formula {formula!r} fails{where} ({error.message}); mend the formula or the data."
        ) from error
    except (SyntaxError, NameError) as error:
        raise RegressionError(f"The formula {formula!r} cannot be read ({error}); mend it.") from error


def design_matrix(formula: str, data: pd.DataFrame) -> pd.DataFrame:
    """The design of a right-hand side, or of a full formula, whose response is ignored. Its rank is not checked."""
    with _formula_errors(formula, data):
        terms = patsy.ModelDesc([], patsy.ModelDesc.from_formula(formula).rhs_termlist)
        return _labelled(patsy.dmatrix(terms, data, FORMULA_NAMES, NA_action="raise"), data)


def design_matrices(formula: str, data: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """The response y and the design X of a full formula, in patsy's order."""
    response, design = formula_sides(formula, data)
    return response.iloc[:, 0], design


def formula_sides(formula: str, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both sides as tables, so that `same_design` can build either again."""
    with _formula_errors(formula, data):
        response, design = patsy.dmatrices(formula, data, FORMULA_NAMES, NA_action="raise")
    if response.shape[1] != 1 or any(f.type != "numerical" for f in response.design_info.factor_infos.values()):
        raise RegressionError(f"The response of {formula!r} is not one numeric column; convert it to numbers.")
    return _labelled(response, data), _labelled(design, data)


def same_design(training: Fit | pd.DataFrame, new_data: pd.DataFrame | dict[str, Any] | ArrayLike) -> pd.DataFrame:
    """The design of a fit, or of an earlier design matrix, at new rows: the same columns, levels and polynomials."""
    if isinstance(new_data, dict):
        new_data = pd.DataFrame(new_data, index=[0] if all(map(np.isscalar, new_data.values())) else None)
    info = design_info(training)
    if info is None:
        return _same_columns(
            training if isinstance(training, pd.DataFrame) else training.model.data.orig_exog, new_data
        )
    with _formula_errors(info.describe(), new_data):
        return _labelled(patsy.build_design_matrices([info], new_data, NA_action="raise")[0], new_data)


def design_info(training: Fit | pd.DataFrame) -> Any:
    """patsy's record of how a design was built, or None where no formula built it."""
    holder = training if isinstance(training, pd.DataFrame) else training.model.data
    # statsmodels renamed the attribute in 0.15.
    return getattr(holder, "model_spec", None) or getattr(holder, "design_info", None)


def _same_columns(training: pd.DataFrame | Array, new_data: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    if isinstance(training, pd.DataFrame) and isinstance(new_data, pd.DataFrame):
        if absent := [name for name in training.columns if name not in new_data]:
            raise RegressionError(f"The new data lacks the columns {absent}; give every column of the design.")
        new_data = new_data[training.columns]
    values, expected = matrix(new_data, "The new data"), pd.DataFrame(training).columns
    if values.shape[1] != len(expected):
        raise RegressionError(f"The new data has shape {values.shape}; give rows of {len(expected)} columns.")
    return pd.DataFrame(values, index=new_data.index if isinstance(new_data, pd.DataFrame) else None, columns=expected)


def _labelled(design: Any, data: pd.DataFrame) -> pd.DataFrame:
    info = design.design_info
    for factor, coding in info.factor_infos.items():
        if coding.type == "categorical" and not factor.name().startswith("C("):
            _refuse_numbers_as_text(factor.name(), coding.categories)
    table = pd.DataFrame(matrix(design, f"The design {info.describe()!r}"), data.index, info.column_names, copy=False)
    table.design_info = info
    return table


def _refuse_numbers_as_text(name: str, levels: tuple[object, ...]) -> None:
    """One `?` makes a column of numbers text, and patsy would give every value a coefficient of its own."""
    texts = [level for level in levels if isinstance(level, str)]
    if len(texts) > MANY_LEVELS and np.isfinite(pd.to_numeric(texts, errors="coerce")).mean() > 0.5:
        raise RegressionError(
            f"The column {name!r} holds numbers as text; convert it with pd.to_numeric, or write C({name})."
        )
