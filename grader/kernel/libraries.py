"""Load the libraries that notebooks use, and run their slow first calls, before any student's code."""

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

REHEARSAL = """
import numpy as np, pandas as pd, patsy, scipy.stats, seaborn as sns, matplotlib.pyplot as plt
import io, statsmodels.api as sm, statsmodels.formula.api as smf
data = pd.read_csv(io.StringIO("y,x,g\\n1,1,1\\n3,2,2\\n2,3,1\\n5,4,2\\n4,6,1\\n9,7,2"))
def rehearse(data):
    fit = smf.ols("y ~ x * C(g)", data).fit()
    fit.get_prediction(data).summary_frame(), sm.stats.anova_lm(smf.ols("y ~ x", data).fit(), fit)
    scipy.stats.f.sf(1, 2, 3), np.polyfit(data.x, data.y, 1), str(data.describe())
    axes = sns.scatterplot(x=fit.fittedvalues, y=fit.resid)
    axes.axhline(0), axes.set(xlabel="x", title="y"), plt.tight_layout()
    return fit, axes, patsy.dmatrix("x", data), pd.get_dummies(data.g)
"""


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
