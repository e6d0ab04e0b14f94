"""Best-subset and stepwise selection. The data is read once; every candidate is then scored from its R factor."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from grader.regression.decomposition import decompose, triangle
from grader.regression.design import design_matrices
from grader.regression.inference import f_test
from grader.regression.information import Criteria, criteria_from_sums
from grader.regression.inputs import Array, RegressionError, centred, one_of, proportion
from grader.regression.subset_search import best_of_each_size

MAX_SUBSET_COLUMNS = 40


class Step(NamedTuple):
    """One move ("start", "add" or "drop"), its partial F test (NaN at the start), and the model after it."""

    action: str
    term: str
    p_value: float
    terms: tuple[str, ...]
    criteria: Criteria


class Selection(NamedTuple):
    terms: tuple[str, ...]
    formula: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class _Candidates:
    """The full model, reduced to the R factor of its centred predictors and response."""

    r: Array
    n: int
    response: str
    info: Any

    def score(self, columns: list[int]) -> Criteria:
        rss = triangle(self.r[:, [*columns, -1]])[-1, -1] ** 2
        error_variance = self.r[-1, -1] ** 2 / (self.n - len(self.r))
        return criteria_from_sums(rss, len(columns) + 1, self.n, np.square(self.r[:, -1]).sum(), error_variance)

    def columns(self, terms: Iterable[str]) -> list[int]:
        slices = self.info.term_name_slices
        return [j - 1 for term in terms for j in range(slices[term].start, slices[term].stop)]


def best_subsets(formula: str, data: pd.DataFrame) -> pd.DataFrame:
    """For each size, the design columns of least RSS (`predictors`) and their `Criteria`. The intercept stays."""
    full = _candidates(formula, data)
    names = full.info.column_names[1:]
    if len(names) > MAX_SUBSET_COLUMNS:
        raise RegressionError(
            f"{formula!r} has {len(names)} columns, over the {MAX_SUBSET_COLUMNS} of best subset; use stepwise."
        )
    rows = [(tuple(names[j] for j in columns), *full.score(columns)) for columns in best_of_each_size(full.r)]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="size"), ["predictors", *Criteria._fields])


def stepwise(
    formula: str,
    data: pd.DataFrame,
    direction: Literal["forward", "backward", "mixed"] = "forward",
    by: Literal["aic", "bic", "cp", "p"] = "aic",
    alpha: float = 0.05,
) -> Selection:
    """Add or drop one whole term at a time, until no move lowers the criterion (or, by "p", passes `alpha`).

    Backward starts from the full formula, the others from the intercept. An interaction enters after its main effects
    and leaves before them.
    """
    one_of(direction, ("forward", "backward", "mixed"), "direction")
    one_of(by, ("aic", "bic", "cp", "p"), "by")
    proportion(alpha, "alpha")
    full = _candidates(formula, data)
    terms = tuple(full.info.term_names[1:]) if direction == "backward" else ()
    steps = [Step("start", "", np.nan, terms, full.score(full.columns(terms)))]
    while True:
        # Mixed selection by p could otherwise go round in a circle.
        seen = {frozenset(step.terms) for step in steps}
        moves = [move for move in _moves(full, steps[-1], direction) if frozenset(move.terms) not in seen]
        move = _best_by_p(moves, alpha) if by == "p" else _best_by_criterion(moves, steps[-1], by)
        if move is None:
            terms = steps[-1].terms
            return Selection(terms, f"{full.response} ~ {' + '.join(terms) or 1}", tuple(steps))
        steps.append(move)


def _candidates(formula: str, data: pd.DataFrame) -> _Candidates:
    y, X = design_matrices(formula, data)
    info = X.design_info
    if info.terms[0].factors or not 2 <= X.shape[1] < len(X):
        raise RegressionError(
            f"Selection needs an intercept, a predictor and more rows than columns; mend {formula!r} or add rows."
        )
    r = triangle(np.column_stack([X, centred(y.to_numpy(), "The response")]))
    decompose(r[:-1, :-1], info.column_names)
    return _Candidates(r[1:, 1:], len(X), str(y.name), info)


def _moves(full: _Candidates, current: Step, direction: str) -> Iterable[Step]:
    factors = {term.name(): set(term.factors) for term in full.info.terms[1:]}
    for term, own in factors.items():
        if term in current.terms:
            if direction != "forward" and not any(own < factors[other] for other in current.terms):
                yield _move(full, current, "drop", term, tuple(other for other in current.terms if other != term))
        elif direction != "backward" and all(other in current.terms for other in factors if factors[other] < own):
            yield _move(full, current, "add", term, (*current.terms, term))


def _move(full: _Candidates, current: Step, action: str, term: str, terms: tuple[str, ...]) -> Step:
    after = full.score(full.columns(terms))
    small, large = (current.criteria, after) if action == "add" else (after, current.criteria)
    df_residual = full.n - 1 - len(full.columns({*terms, term}))
    test = f_test(small.rss - large.rss, len(full.columns([term])), large.rss, df_residual)
    return Step(action, term, test.p_value, terms, after)


def _best_by_criterion(moves: list[Step], current: Step, by: str) -> Step | None:
    best = min([current, *moves], key=lambda step: float(getattr(step.criteria, by)))
    return None if best is current else best


def _best_by_p(moves: list[Step], alpha: float) -> Step | None:
    if drops := [move for move in moves if move.action == "drop" and move.p_value > alpha]:
        return max(drops, key=lambda move: move.p_value)
    additions = [move for move in moves if move.action == "add" and move.p_value < alpha]
    # Several p-values may underflow to zero, and then the RSS decides.
    return min(additions, key=lambda move: (move.p_value, move.criteria.rss), default=None)
