"""Turn what a caller passes into finite arrays, or say what is wrong with it."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from grader.errors import UserError

Array: TypeAlias = NDArray[np.float64]
# statsmodels' OLS results, which carry no type information.
Fit: TypeAlias = Any


class RegressionError(UserError, ValueError):
    """The data or the formula cannot give the statistic that was asked for."""


def _finite(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values)
        # A cast would silently drop an imaginary part, or turn dates into counts.
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        numbers = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise RegressionError(f"{name} must hold only real numbers ({error}); convert or drop the rest.") from error
    if numbers.size == 0:
        raise RegressionError(f"{name} is empty; give it at least one value.")
    if not np.isfinite(numbers).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0][0]
        raise RegressionError(f"{name} has a missing or infinite value at position {row}; drop or fill that row.")
    return numbers


def vector(values: ArrayLike, name: str) -> Array:
    """A flat array of finite numbers. A single column counts as one."""
    array = _finite(values, name)
    if array.shape[1:] not in ((), (1,)):
        raise RegressionError(f"{name} has shape {array.shape}; give one column of numbers.")
    return array.reshape(-1)


def matrix(values: ArrayLike, name: str) -> Array:
    """A table of finite numbers. A flat array counts as one column."""
    array = _finite(values, name)
    if array.ndim not in (1, 2):
        raise RegressionError(f"{name} has shape {array.shape}; give a table with one row for each observation.")
    return array.reshape(len(array), -1)


def pair(first: ArrayLike, second: ArrayLike, names: tuple[str, str] = ("x", "y")) -> tuple[Array, Array]:
    """Two vectors of one length, matched by position."""
    one, other = vector(first, names[0]), vector(second, names[1])
    same_rows(one, other, names)
    return one, other


def same_rows(first: Array, second: Array, names: tuple[str, str]) -> None:
    if len(first) != len(second):
        raise RegressionError(
            f"{names[0]} has {len(first)} rows and {names[1]} has {len(second)}; give both the same rows."
        )


def centred(values: Array, name: str) -> Array:
    """Deviations from the mean, for a statistic that divides by their size."""
    if (values.max(axis=0) == values.min(axis=0)).any():
        raise RegressionError(f"{name} is constant, so this statistic is undefined; give values that vary.")
    deviations: Array = values - values.mean(axis=0)
    return deviations


def proportion(value: float, name: str) -> float:
    if not 0 < value < 1:
        raise RegressionError(f"{name} is {value}; give a number between 0 and 1.")
    return value


def one_of(value: str, options: Sequence[str], name: str) -> None:
    if value not in options:
        raise RegressionError(f"{name} is {value!r}; choose one of {', '.join(options)}.")


def column_names(table: ArrayLike, count: int) -> list[Any]:
    return list(table.columns) if isinstance(table, pd.DataFrame) else list(range(count))
