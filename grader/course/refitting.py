"""Refit a student's model from its numbers alone, so that a later reference can read it and predict from it.

Their formula is never run. Each column of their design is recognised as a function of the reference's own table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd
import patsy
from numpy.typing import NDArray

from grader import regression
from grader.judging.labels import canonical
from grader.judging.values import Model, Numbers

MOST_LEVELS = 12
MOST_DEGREE = 5
MOST_TERMS = 1000  # tried for one model, the simplest first
SPARE_ROWS = 5  # beyond a term's own columns, so that an exact fit is no coincidence
_EXACT = 1e-9
_TRANSFORMS = {"np.log({})": np.log, "np.sqrt({})": np.sqrt, "I(1 / {})": np.reciprocal}

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class _Input:
    """A column of the table: as a factor, as a number with its powers, or transformed."""

    column: str
    levels: tuple[object, ...] = ()
    degree: int = 1
    transform: str = ""
    scale: tuple[float, float] = (0, 1)  # a centre and a spread, which keep high powers apart

    def basis(self, data: Any) -> Numbers:
        """Its columns, which span a constant too."""
        values = np.atleast_1d(data[self.column])
        if self.levels:
            return np.column_stack([values == level for level in self.levels]).astype(float)
        numbers = _TRANSFORMS.get(self.transform, np.positive)(values.astype(float))
        return np.vander((numbers - self.scale[0]) / self.scale[1], self.degree + 1)

    def name(self, values: Numbers, table: pd.DataFrame) -> str:
        """As patsy would name a design column with these values."""
        if self.levels:
            present = table[self.column][values != 0].unique()
            return f"{self.column}[T.{present[0]}]" if len(present) == 1 else self.column
        return f"I({self.column} ** {self.degree})" if self.degree > 1 else (self.transform or "{}").format(self.column)


Term = tuple[_Input, ...]


@dataclass(frozen=True, eq=False)
class _Column:
    """One column of a design, as a patsy factor that is computed without any code being evaluated."""

    label: str
    term: Term
    weights: Numbers
    origin = None

    def name(self) -> str:
        return self.label

    def memorize_passes_needed(self, state: object, environment: object) -> int:
        return 0

    def eval(self, state: object, data: Any) -> Numbers:
        return _basis(self.term, pd.DataFrame(data)) @ self.weights


def refitted(model: Model, like: Any) -> Any:
    """The least-squares fit of the student's design under our own names, or None. `like` is the reference's fit."""
    design, response = model.design.numbers, model.response
    if response is None or model.fitted is None or not 0 < design.shape[1] < len(design):
        return None
    if not np.isfinite(design).all() or not hasattr(like, "model"):
        return None
    ours = pd.DataFrame(like.model.exog, columns=like.model.exog_names)
    frame = getattr(like.model.data, "frame", None)
    if not isinstance(frame, pd.DataFrame) or len(frame) != len(ours):
        frame = None
    names = _by_label(model, [*ours, *(() if frame is None else frame)])
    found: dict[int, tuple[Term, Numbers]] = {}
    table = pd.DataFrame()
    for their_rows, our_rows in _pairings(response, like.model.endog):
        theirs, table = design[their_rows], table if frame is None else frame.iloc[our_rows]
        found = _recognised(theirs, table)
        for at, (term, _) in found.items():
            names[at] = ":".join(each.name(theirs[:, at], table) for each in term) or "Intercept"
        for name, column in ours.iloc[our_rows].items():
            for at in np.flatnonzero(np.isclose(theirs.T, column.to_numpy(), rtol=_EXACT, atol=0).all(axis=1)).tolist():
                names[at] = str(name)
        if len(found) == len(names):
            break
    names = [name if name not in names[:at] else f"{name}_{at}" for at, name in enumerate(names)]
    whole = len(table) == len(design)
    try:
        fit = regression.fit_design(pd.DataFrame(design, table.index if whole else None, names), response)
    except regression.RegressionError:
        return None
    if len(found) == len(names):
        terms = [patsy.Term([_Column(name, *found[at])]) for at, name in enumerate(names)]
        (info,) = patsy.design_matrix_builders([terms], lambda: iter([table]), patsy.EvalEnvironment([]))
        for attribute in {"design_info", "model_spec"} & set(vars(like.model.data)):  # by statsmodels' version
            setattr(fit.model.data, attribute, info)
        fit.model.formula = info.describe()  # without one, statsmodels takes new rows for a design
    if whole:
        fit.model.data.frame = table
    return fit


def _by_label(model: Model, known: Sequence[object]) -> list[str]:
    """For columns whose numbers say nothing: whichever of our names the student's stands for."""
    ours = {canonical(str(name)): str(name) for name in reversed([*known, "Intercept"])}
    labels = model.design.columns or [""] * model.design.numbers.shape[1]
    return [ours.get(canonical(label), f"column_{at}") for at, label in enumerate(labels)]


def _pairings(theirs: Numbers, ours: Numbers) -> Iterator[tuple[Rows, Rows]]:
    """Rows that may be the same observations: by position, or else by a response that occurs once on each side."""
    if len(theirs) == len(ours):
        yield np.arange(len(ours)), np.arange(len(ours))
        if np.array_equal(theirs, ours):
            return
    left, right = (pd.DataFrame({"y": y}).drop_duplicates(keep=False).reset_index() for y in (theirs, ours))
    if len(both := left.merge(right, on="y")) > SPARE_ROWS:
        yield both["index_x"].to_numpy(), both["index_y"].to_numpy()


def _recognised(design: Numbers, table: pd.DataFrame) -> dict[int, tuple[Term, Numbers]]:
    """For each design column that has one: the simplest term that spans it, and its weights in that term's basis."""
    found: dict[int, tuple[Term, Numbers]] = {}
    left = np.arange(design.shape[1])
    for term in islice(_terms(table), MOST_TERMS):
        basis, columns = _basis(term, table), design[:, left]
        if len(basis) < basis.shape[1] + SPARE_ROWS:
            continue
        weights = np.asarray(np.linalg.lstsq(basis, columns)[0], float)
        exact = np.abs(basis @ weights - columns).max(axis=0) < _EXACT * np.abs(columns).max(axis=0)
        found |= {int(left[at]): (term, weights[:, at]) for at in np.flatnonzero(exact)}
        if not len(left := left[~exact]):
            break
    return found


def _terms(table: pd.DataFrame) -> Iterator[Term]:
    numbers = [each for name in table.select_dtypes(["number", "bool"]) for each in _number(table, name)]
    few = [name for name in table if 1 < table[name].nunique() <= MOST_LEVELS]
    plain = numbers + [_Input(name, tuple(table[name].dropna().unique())) for name in few]
    yield ()
    yield from combinations(plain, 1)
    yield from combinations(plain, 2)
    for each in numbers:
        yield from ((_Input(each.column, degree=power, scale=each.scale),) for power in range(2, MOST_DEGREE + 1))
        yield from ((other,) for transform in _TRANSFORMS for other in _number(table, each.column, transform))
    yield from combinations(plain, 3)


def _number(table: pd.DataFrame, column: str, transform: str = "") -> Iterator[_Input]:
    """The input, if it is finite and varies."""
    with np.errstate(all="ignore"):
        values = _TRANSFORMS.get(transform, np.positive)(table[column].to_numpy(float, na_value=np.nan))
        centre, spread = values.mean(), values.std()
    if 0 < spread < np.inf:
        yield _Input(column, transform=transform, scale=(centre, spread))


def _basis(term: Term, table: pd.DataFrame) -> Numbers:
    """Every product of one column from each input: the interaction with all that is below it."""
    basis = np.ones((len(table), 1))
    for each in term:
        basis = (basis[:, :, None] * each.basis(table)[:, None, :]).reshape(len(table), -1)
    return basis
