"""One fitted data set, and ways to draw it and have the drawing judged."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from grader import regression
from grader.answers.capture import capture
from grader.judging.compare import structural_flaw
from grader.judging.key import Rule
from grader.judging.previews import preview
from grader.judging.values import Plot, read

matplotlib.use("Agg")

RNG = np.random.default_rng(5)
DATA = pd.DataFrame({"x": RNG.uniform(1, 9, 150), "g": np.resize(["mid", "low", "top"], 150)})
DATA["y"] = 2 + DATA["x"] + (DATA["g"] == "top") + RNG.gamma(4, 0.6, 150)
FIT = regression.fit("y ~ x", DATA)
X, Y, G, FITTED, E = DATA["x"], DATA["y"], DATA["g"], FIT.fittedvalues, FIT.resid
ENDS = np.array([X.min(), X.max()])
A, B = FIT.params
LEVELS = ["low", "mid", "top"]
NEAR_MISS = regression.fit("y ~ x", DATA.iloc[:-5]).resid


def drawn(draw, *arguments):
    """What `draw` returns or, if that is no plot, the Axes that it drew on."""
    try:
        plot = read(capture(draw(*arguments)))
        return plot if isinstance(plot, Plot) else read(capture(plt.gca()))
    finally:
        plt.close("all")


def flaw(expected, actual, form="value"):
    preview(actual)
    return structural_flaw(expected, actual, Rule(form))


def routes(**named):
    return pytest.mark.parametrize("draw", named.values(), ids=named)


def beside(*draws):
    figure, panels = plt.subplots(1, len(draws))
    for ax, draw in zip(panels, draws, strict=True):
        draw(ax)
    return figure
