"""Time the regression core in this process, on small and large tables."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from grader import regression

from .timing import Bench, Timed, race, require


def core(bench: Bench) -> None:
    """The regression core, with ten predictors; and best subset, on 1,000 rows."""
    for rows in (1000, bench.rows):
        formula, data = _table(rows, 10)
        fit, predictors = regression.fit(formula, data), data.drop(columns="y")
        require(np.allclose(fit.params.iloc[1:], 1, atol=0.3), "the fit missed the planted slopes")
        works: dict[str, Callable[[], object]] = {
            "fit": partial(regression.fit, formula, data),
            "coefficients": partial(regression.coefficients, predictors, data["y"]),
            "vif": partial(regression.vif, predictors),
            "cooks_distance": partial(regression.cooks_distance, fit),
            "breusch_pagan": partial(regression.breusch_pagan, fit),
            "cross_validate": partial(regression.cross_validate, formula, data),
            "stepwise": partial(regression.stepwise, formula, data),
        }
        race(bench.repeats, {f"{name}, {rows:,} rows": partial(_timed, work) for name, work in works.items()})
    for count in (10, 20):
        # Equal slopes leave a branch-and-bound search little to prune.
        search = partial(regression.best_subsets, *_table(1000, count))
        race(bench.repeats, {f"best_subsets, {count} predictors": partial(_timed, search)})


def _table(rows: int, predictors: int) -> tuple[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, predictors)) + rng.normal(size=(rows, 1))
    data = pd.DataFrame(values).add_prefix("x")
    return f"y ~ {' + '.join(data.columns)}", data.assign(y=values.sum(axis=1) + rng.normal(size=rows))


def _timed(work: Callable[[], object]) -> Timed:
    began = time.perf_counter()
    work()
    return Timed(time.perf_counter() - began)
