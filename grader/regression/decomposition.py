"""The QR decomposition under every fit, and the one rule for rank."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grader.regression.inputs import Array, RegressionError, matrix

# With columns of unit length, an exact dependence leaves singular values near 1e-16 of the largest, and the worst of
# NIST's solvable problems (Filip) has 2e-10.
RANK_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Decomposition:
    """X = QR, for an X of full column rank."""

    q: Array
    r: Array

    def solve(self, right: Array) -> Array:
        """R⁻¹ right. R is triangular, so this is back substitution, whatever the units of the columns."""
        return np.asarray(np.linalg.solve(self.r, right), dtype=np.float64)

    @property
    def r_inverse(self) -> Array:
        return self.solve(np.eye(len(self.r)))

    def unexplained(self, columns: Array) -> Array:
        """What is left of `columns` after projection on X."""
        return columns - self.q @ (self.q.T @ columns)


def decompose(design: Array, names: Sequence[object]) -> Decomposition:
    """Factor a design, or name the first column that depends on those before it."""
    rows, columns = design.shape
    if rows < columns:
        raise RegressionError(f"The design has {columns} columns and only {rows} rows; drop terms or add rows.")
    q, r = np.linalg.qr(design)
    if rank(r) < columns:
        dependent = next(j for j in range(columns) if rank(r[: j + 1, : j + 1]) <= j)
        raise RegressionError(
            f"The design is rank-deficient: column {names[dependent]!r} is zero or a linear combination of the "
            "columns before it; drop it, or the factor level that has no rows."
        )
    return Decomposition(q, r)


def rank(X: ArrayLike) -> int:
    """The number of linearly independent columns, whatever their units."""
    return int(np.linalg.matrix_rank(unit_columns(matrix(X, "X")), rtol=RANK_TOLERANCE))


def unit_columns(table: Array) -> Array:
    lengths = np.linalg.norm(table, axis=0)
    return table / np.where(lengths > 0, lengths, 1.0)


def triangle(table: Array) -> Array:
    """R alone. RᵀR is the cross-product matrix, so R stands in for the table in any regression among its columns."""
    return np.asarray(np.linalg.qr(table, mode="r"), dtype=np.float64)
