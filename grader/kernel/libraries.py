"""Load the libraries that notebooks use, and fit them to a kernel with no screen, before any student's code."""

import contextlib
import importlib
import random
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..answers.models import remember_training_data
from .probe import SEED, close_figures
from .stand_ins import do_nothing

ALWAYS = ("scipy.stats", "patsy", "statsmodels.api", "statsmodels.formula.api", "matplotlib.pyplot", "seaborn")

_WITH = {
    "statsmodels.api": ("statsmodels.stats.outliers_influence",),
    "sklearn": tuple(f"sklearn.{each}" for each in ("linear_model", "metrics", "model_selection", "pipeline")),
}
_GUARDED_MODULES = ("builtins", "json", "base64", "math", "numpy", "numpy.random", "pandas", "matplotlib.pyplot")


def load(names: Iterable[str]) -> None:
    for name in names:
        for module in (name, *_WITH.get(name, ())):
            with contextlib.suppress(Exception):  # a notebook that needs it will be told, where it imports it
                importlib.import_module(module)
    notice_scikit_learn()


def notice_scikit_learn() -> None:
    if "sklearn.linear_model" in sys.modules:
        remember_training_data()


def draw_off_screen() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.switch_backend("agg")
        vars(pyplot).update(show=_show, pause=do_nothing, switch_backend=do_nothing)
        vars(sys.modules["matplotlib"]).update(use=do_nothing)


def seed_generators() -> None:
    """Make `default_rng()` without a seed draw the same numbers on every run."""
    vars(np.random.bit_generator).update(randbits=random.Random(SEED).getrandbits)


def guarded() -> list[Any]:
    """The modules and classes that the probe relies on, and that a student may well assign to."""
    return [*(sys.modules[name] for name in _GUARDED_MODULES if name in sys.modules), pd.DataFrame, pd.Series]


def _show(*_: object, **__: object) -> None:
    close_figures()  # as in Jupyter, where what is drawn next goes on a new figure
