"""Points, lines, bars and panels by many routes: each fair drawing passes, and each of other data fails."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from grader import regression
from grader.judging.values import Drawing, Plot
from tests.judging.drawings import DATA, ENDS, FIT, FITTED, LEVELS, A, B, E, G, X, Y, beside, drawn, flaw, routes


@routes(
    markers=lambda e: plt.plot(FITTED, e, "."),
    coloured=lambda e: plt.colorbar(plt.scatter(FITTED, e, c=X)).ax.figure,
    residplot=lambda e: sns.residplot(x=FITTED, y=FITTED + e, lowess=True),
    regplot=lambda e: sns.regplot(x=FITTED, y=e, n_boot=10),
    relplot=lambda e: sns.relplot(x=FITTED, y=e, hue=G, style=G, size=X),
    jointplot=lambda e: sns.jointplot(x=FITTED, y=e),
    pandas=lambda e: DATA.assign(f=FITTED, e=e).plot.scatter("f", "e"),
    errorbar=lambda e: plt.errorbar(FITTED, e, yerr=1, fmt="o", capsize=3),
    stem=lambda e: plt.stem(FITTED, e),
    with_a_rug=lambda e: (plt.scatter(FITTED, e), sns.rugplot(x=FITTED, y=e), plt.axhspan(-1, 1)),
    with_the_centre=lambda e: (plt.scatter(FITTED, e), plt.plot(FITTED.mean(), 0, "x")),
    with_a_dotted_zero=lambda e: (plt.scatter(FITTED, e), plt.scatter(FITTED, 0 * e)),
    with_a_marked_trend=lambda e: (plt.scatter(FITTED, e), plt.plot(*sm.nonparametric.lowess(e, FITTED).T, ".-")),
    sorted_line=lambda e: sns.lineplot(x=FITTED, y=e),
)
def test_a_scatter_plot_is_judged_by_its_points(draw):
    expected = drawn(regression.residual_plot, FIT)
    assert flaw(expected, drawn(draw, E)) == ""
    assert flaw(expected, drawn(draw, -E))
    assert flaw(expected, drawn(draw, E + 0.05 * (E.index == 7)))


@routes(
    scribble=lambda: plt.plot(FITTED, E),
    both_signs=lambda: (plt.scatter(FITTED, E), plt.scatter(FITTED, -E)),
    both_signs_one_joined=lambda: (plt.scatter(FITTED, E), plt.plot(FITTED, -E, "o-")),
    a_row_short=lambda: plt.scatter(FITTED[1:], E[1:]),
    one_axis_sorted=lambda: plt.scatter(np.sort(FITTED), E),
    nothing=plt.gca,
)
def test_what_is_not_the_scatter_plot_fails(draw):
    assert flaw(drawn(regression.residual_plot, FIT), drawn(draw))


@routes(
    ends=lambda a, b: plt.plot(ENDS, a + b * ENDS),
    every_row=lambda a, b: plt.plot(X, a + b * X),
    with_markers=lambda a, b: plt.plot(X, a + b * X, ".-"),
    as_points=lambda a, b: plt.scatter(X, a + b * X),
    axline=lambda a, b: plt.axline((0, a), slope=b),
    axline_by_points=lambda a, b: plt.axline((0, a), (1, a + b)),
    regplot=lambda a, b: sns.regplot(x=X, y=E + a + b * X, scatter=False, n_boot=10),
    pandas=lambda a, b: DATA.assign(f=a + b * X).plot(x="x", y="f", ax=plt.gca()),
)
def test_a_line_through_points_is_judged_by_where_it_lies(draw):
    def plot(line, a, b):
        return drawn(lambda: (plt.scatter(X, Y), line(a, b)))

    expected = plot(lambda a, b: plt.plot(X, a + b * X), A, B)
    assert flaw(expected, plot(draw, A, B)) == ""
    assert flaw(expected, plot(draw, A, B * 1.002))
    assert flaw(expected, plot(draw, A + 0.01, B))


@pytest.mark.parametrize("grid", [np.linspace(*ENDS, 12), np.linspace(0, 10, 300), np.sort(X)], ids=len)
@routes(
    filled=lambda x, low, high: plt.fill_between(x, low, high),
    dashed=lambda x, low, high: plt.plot(x, np.column_stack([low, high]), "--"),
    polygon=lambda x, low, high: plt.fill(np.r_[x, x[::-1]], np.r_[low, high[::-1]]),
    one_broken_line=lambda x, low, high: plt.plot(np.r_[x, np.nan, x], np.r_[low, np.nan, high]),
)
def test_a_band_passes_on_any_grid_but_not_with_z_for_t(draw, grid):
    def band(route, x, quantile):
        prediction = FIT.get_prediction(pd.DataFrame({"x": x}))
        middle, reach = prediction.predicted_mean, quantile * prediction.se_mean
        return drawn(route, x, middle - reach, middle + reach)

    t = stats.t.ppf(0.975, FIT.df_resid)
    expected = band(plt.fill_between, np.linspace(*ENDS, 100), t)
    assert flaw(expected, band(draw, grid, t)) == ""
    assert flaw(expected, band(draw, grid, 1.96))


@routes(filled=plt.fill_between, lines=lambda x, low, high: plt.plot(x, np.column_stack([low, high])))
def test_a_band_drawn_through_unsorted_rows_is_a_scribble(draw):
    def band(x):
        return drawn(draw, x, *FIT.get_prediction(pd.DataFrame({"x": x})).conf_int().T)

    expected = band(np.linspace(*ENDS, 100))
    assert flaw(expected, band(np.sort(X)[::-1])) == ""
    assert "Sort" in flaw(expected, band(X))


def test_error_bars_are_judged_by_their_ends():
    x, y, reach = np.arange(4.0), np.array([3, 1, 4, 2.0]), np.array([0.5, 0.6, 0.4, 0.9])
    expected = drawn(lambda: plt.errorbar(x, y, reach, fmt="o", capsize=3))
    assert flaw(expected, drawn(lambda: (plt.vlines(x, y - reach, y + reach), plt.scatter(x, y)))) == ""
    assert flaw(expected, drawn(lambda: plt.errorbar(x, y, reach))) == ""
    assert flaw(expected, drawn(lambda: plt.errorbar(x, y, reach / 2, fmt="o")))


def test_an_upright_line_may_be_drawn_as_a_guide():
    expected = drawn(lambda: (plt.scatter(X, Y), plt.vlines(X.mean(), 0, 10)))
    assert flaw(expected, drawn(lambda: (plt.scatter(X, Y), plt.axvline(X.mean())))) == ""
    assert flaw(expected, drawn(lambda: (plt.scatter(X, Y), plt.axvline(X.median()))))


def test_a_series_may_be_points_a_line_or_both():
    degrees, errors = np.arange(1, 7), np.array([24, 19, 19.3, 19.4, 19.0, 18.9])
    for style in ("o", "-", "o-"):
        expected = drawn(plt.plot, degrees, errors, style)
        for other in ("o", "-", "o-"):
            assert flaw(expected, drawn(plt.plot, degrees, errors, other)) == ""
            assert flaw(expected, drawn(plt.plot, degrees, errors + 0.05 * (degrees == 4), other))
            assert flaw(expected, drawn(plt.plot, degrees - 1, errors, other))


@routes(
    matplotlib=lambda means: plt.bar(means.index, means),
    sideways=lambda means: plt.barh(means.index, means),
    pandas=lambda means: means.sort_values().plot.bar(),
    seaborn=lambda means: sns.barplot(x=means.index, y=means, hue=means.index, legend=True),
)
@pytest.mark.parametrize("names", [LEVELS, [1, 2, 3]], ids=str)
def test_each_bar_must_stand_under_its_own_name(draw, names):
    means = pd.Series([2.0, 5.0, 3.0], names)
    for reference in (plt.bar, plt.barh):
        expected = drawn(reference, means.index, means)
        assert flaw(expected, drawn(draw, means)) == ""
        assert "labels" in flaw(expected, drawn(draw, means.set_axis(names[::-1])))
        assert "heights" in flaw(expected, drawn(draw, means + 0.01))


def test_panels_may_stand_in_any_order_and_the_wrong_one_is_named():
    def panels(*pairs):
        return drawn(beside, *(lambda ax, pair=pair: ax.scatter(*pair) for pair in pairs))

    expected = panels((FITTED, E), (X, E))
    long = pd.DataFrame({"fitted": FITTED, "x": X, "e": E}).melt("e")
    assert flaw(expected, panels((X, E), (FITTED, E))) == ""
    assert flaw(expected, drawn(lambda: sns.relplot(long, x="value", y="e", col="variable"))) == ""
    assert flaw(expected, panels((X, -E), (FITTED, E))).startswith("Panel 1: The plot is upside down")
    assert flaw(expected, panels((X, E), (X, E)))
    assert "2 panel" in flaw(expected, drawn(plt.scatter, X, E))


ROWS = st.lists(st.tuples(*[st.sampled_from([0.0, 1.0, -2.0, 3.5, 1e-300, 1e300])] * 4), min_size=1, max_size=25)
REFERENCES = {
    "qq": lambda: regression.qq_plot(FIT),
    "histogram": lambda: (plt.hist(E), plt.plot(E, 0 * E, "|")),
    "boxes": lambda: regression.residual_box_plot(FIT, "g"),
    "value": lambda: regression.band_plot(FIT, "x"),
}


@pytest.mark.parametrize("form", REFERENCES)
def test_a_senseless_drawing_fails_without_breaking_the_judge(form):
    expected = drawn(REFERENCES[form])

    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(st.lists(st.tuples(st.sampled_from(["points", "line", "area", "bars", "guide"]), ROWS), max_size=4))
    def judge(layers):
        drawing = Drawing(tuple((mark, np.array(rows)[:, : 4 if mark == "bars" else 2]) for mark, rows in layers))
        with np.errstate(all="ignore"):
            assert flaw(expected, Plot((drawing,)), form)

    judge()
