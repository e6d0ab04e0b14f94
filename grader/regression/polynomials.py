"""Raw and orthogonal polynomials, as columns and as a formula term."""

import numpy as np
import patsy
from numpy.typing import ArrayLike

from grader.regression.inputs import Array, RegressionError, vector

MAX_DEGREE = 50


def raw_polynomial(x: ArrayLike, degree: int) -> Array:
    """The columns x, x², … up to `degree`, without a constant."""
    _check_degree(degree)
    return np.power(vector(x, "x")[:, None], np.arange(1, degree + 1))


def orthogonal_polynomial(x: ArrayLike, degree: int, new_x: ArrayLike | None = None) -> Array:
    """The columns of R's `poly`: orthonormal on x and orthogonal to a constant. With `new_x`, their values there."""
    _check_degree(degree)
    known = vector(x, "x")
    if (distinct := len(np.unique(known))) <= degree:
        raise RegressionError(f"x has {distinct} distinct values, too few for degree {degree}; lower the degree.")
    n = len(known)
    points = (known if new_x is None else np.concatenate([known, vector(new_x, "new_x")])) - known.mean()
    basis = np.empty((len(points), degree + 1), order="F")
    basis[:, 0] = n**-0.5
    for power in range(1, degree + 1):
        column = points * basis[:, power - 1]
        # The second pass removes what rounding left of the lower powers.
        for _ in range(2):
            column -= basis[:, :power] @ (column[:n] @ basis[:n, :power])
        basis[:, power] = column / np.linalg.norm(column[:n])
    return basis[:, 1:] if new_x is None else basis[n:, 1:]


def _check_degree(degree: int) -> None:
    if not isinstance(degree, int | np.integer) or not 1 <= degree <= MAX_DEGREE:
        raise RegressionError(f"The degree is {degree}; give a whole number from 1 to {MAX_DEGREE}.")


class _Poly:
    """`poly(x, degree, raw=False)` in a formula. It remembers the training x, so new data gets the same basis."""

    def __init__(self) -> None:
        self.known: Array = np.empty(0)

    def memorize_chunk(self, x: ArrayLike, degree: int, raw: bool = False) -> None:
        self.known = np.concatenate([self.known, vector(x, "x")])

    def memorize_finish(self) -> None:
        """patsy requires this step, and there is nothing left to learn."""

    def transform(self, x: ArrayLike, degree: int, raw: bool = False) -> Array:
        return raw_polynomial(x, degree) if raw else orthogonal_polynomial(self.known, degree, x)


poly = patsy.stateful_transform(_Poly)
