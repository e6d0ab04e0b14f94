"""QQ plots, histograms and box plots by many routes: each fair one passes, and each of other data fails."""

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
from grader.feedback import plot as svg
from grader.judging.previews import preview
from grader.judging.values import Drawing, Plot
from tests.judging.drawings import DATA, FIT, FITTED, LEVELS, NEAR_MISS, E, G, Y, beside, drawn, flaw, routes


def by_hand(positions):
    return lambda e: plt.scatter(stats.norm.ppf(positions(np.arange(1, len(e) + 1), len(e))), np.sort(e))


def rugged(sample):
    return drawn(lambda: (plt.hist(sample), plt.plot(sample, 0 * sample, "|")))


PERCENTS = np.arange(1, 100) / 100
GRID = np.linspace(-5, 5)


@routes(
    statsmodels=lambda e: sm.qqplot(e),
    fitted=lambda e: sm.qqplot(e, fit=True, line="45"),
    standard_line=lambda e: sm.qqplot(e, line="s"),
    regression_line=lambda e: sm.qqplot(e, line="r", a=0.5),
    quartile_line=lambda e: sm.qqplot(e, line="q", loc=e.mean(), scale=e.std()),
    swapped=lambda e: sm.ProbPlot(e).qqplot(swap=True),
    scipy=lambda e: stats.probplot(e, plot=plt),
    hazen=by_hand(lambda i, n: (i - 0.5) / n),
    blom=by_hand(lambda i, n: (i - 0.375) / (n + 0.25)),
    last_is_infinite=by_hand(lambda i, n: i / n),
    both_are_infinite=by_hand(lambda i, n: np.linspace(0, 1, n)),
    trimmed=by_hand(lambda i, n: np.linspace(0.01, 0.99, n)),
    by_rank=lambda e: sns.scatterplot(x=stats.norm.ppf(e.rank() / (len(e) + 1)), y=e, hue=e > 0),
    percentiles=lambda e: plt.plot(stats.norm.ppf(PERCENTS), np.quantile(e, PERCENTS), "o"),
    scaled_percentiles=lambda e: plt.scatter(stats.norm.ppf(PERCENTS, 1, 3), np.quantile(e, PERCENTS, method="hazen")),
    with_a_dotted_diagonal=lambda e: (stats.probplot(e, plot=plt), plt.scatter(*[np.linspace(-2, 2)] * 2)),
    with_the_centre=lambda e: (stats.probplot(e, plot=plt), plt.plot(0.1, 0, "x")),
    beside_a_histogram=lambda e: beside(lambda ax: ax.hist(e), lambda ax: sm.qqplot(e, ax=ax)),
)
def test_a_qq_plot_is_judged_by_its_sample(draw):
    expected, mistake = drawn(regression.qq_plot, FIT), drawn(sm.qqplot, Y)
    right, of_y = drawn(draw, E), drawn(draw, Y)
    assert flaw(expected, right, "qq") == flaw(mistake, of_y, "qq") == ""
    assert flaw(mistake, right, "qq")
    assert "other values" in flaw(expected, of_y, "qq")
    assert flaw(expected, drawn(draw, NEAR_MISS), "qq")
    assert "sign" in flaw(expected, drawn(draw, -E), "qq")


@routes(
    uniform=lambda: sm.qqplot(E, dist=stats.uniform),
    student=lambda: sm.qqplot(E, dist=stats.t, distargs=(5,)),
    probabilities=lambda: sm.ProbPlot(E, fit=True).ppplot(),
    unsorted=lambda: plt.scatter(stats.norm.ppf((np.arange(150) + 0.5) / 150), E),
    falling=lambda: plt.scatter(stats.norm.ppf((np.arange(150) + 0.5) / 150), np.sort(E)[::-1]),
    against_itself=lambda: plt.scatter(np.sort(E), np.sort(E)),
    histogram=lambda: plt.hist(E),
    both_ways=lambda: beside(lambda ax: sm.qqplot(E, ax=ax), lambda ax: sm.qqplot(Y, ax=ax)),
)
def test_what_is_no_normal_qq_plot_fails(draw):
    assert flaw(drawn(regression.qq_plot, FIT), drawn(draw), "qq")


def counted(draw):
    return lambda e: draw(*np.histogram(e, 12))


def normal_like(e):
    return np.random.default_rng(1).normal(e.mean(), e.std(), len(e))


def by_fft(e):
    density = sm.nonparametric.KDEUnivariate(e).fit()
    return plt.plot(density.support, density.density)


def by_epanechnikov(e):
    density = sm.nonparametric.KDEUnivariate(e).fit(kernel="epa", fft=False)
    return plt.plot(density.support, density.density)


@routes(
    counts=lambda e: plt.hist(e),
    density=lambda e: plt.hist(e, bins=40, density=True),
    uneven=lambda e: plt.hist(e, bins=[-20, -1, -0.5, 0, 1, 3, 7, 9, 20], density=True),
    narrow=lambda e: plt.hist(e, rwidth=0.8),
    sideways=lambda e: plt.hist(e, orientation="horizontal"),
    logarithmic=lambda e: plt.hist(e, log=True),
    without_tails=lambda e: plt.hist(e, range=e.quantile([0.02, 0.98])),
    step=lambda e: plt.hist(e, bins=30, histtype="step"),
    step_filled=lambda e: plt.hist(e, histtype="stepfilled", density=True),
    under_a_normal_curve=lambda e: (plt.hist(e, density=True), plt.plot(np.sort(e), stats.norm.pdf(np.sort(e)))),
    stairs=counted(plt.stairs),
    bars=counted(lambda counts, edges: plt.bar(edges[:-1], counts, np.diff(edges), align="edge")),
    step_line=counted(lambda counts, edges: plt.step((edges[1:] + edges[:-1]) / 2, counts, where="mid")),
    pandas=lambda e: e.hist(bins=15),
    pandas_table=lambda e: e.to_frame("e").hist(),
    pandas_density=lambda e: e.plot.kde(),
    seaborn=lambda e: sns.histplot(e, kde=True),
    seaborn_percent=lambda e: sns.histplot(y=e, stat="percent", shrink=0.8),
    seaborn_step=lambda e: sns.histplot(e, element="step"),
    seaborn_open_step=lambda e: sns.histplot(e, element="step", fill=False),
    seaborn_polygon=lambda e: sns.histplot(e, element="poly"),
    stacked=lambda e: sns.histplot(x=e, hue=G[e.index], multiple="stack"),
    displot=lambda e: sns.displot(e, rug=True),
    kde=lambda e: sns.kdeplot(e),
    filled_kde=lambda e: sns.kdeplot(e, fill=True, bw_adjust=0.3, cut=0),
    smooth_sideways_kde=lambda e: sns.kdeplot(y=e, bw_adjust=2),
    fft=by_fft,
    epanechnikov=by_epanechnikov,
    rounded=lambda e: plt.hist(e.round(4), bins=60),
    kde_and_a_normal_curve=lambda e: (sns.kdeplot(e), plt.plot(GRID + e.mean(), stats.norm.pdf(GRID))),
    normal_curve_on_twin_axes=lambda e: sns.histplot(e).twinx().plot(GRID, stats.norm.pdf(GRID))[0].figure,
    cut=lambda e: pd.cut(e, 12).value_counts().sort_index().plot.bar(),
    cut_sideways=lambda e: pd.cut(e, 20, precision=1).value_counts(sort=False, normalize=True).plot.barh(),
    cut_with_open_ends=lambda e: sns.countplot(x=pd.cut(e, [-np.inf, *range(-2, 11), np.inf])),
    labelled_by_middles=counted(
        lambda counts, edges: plt.bar([f"{x:.2f}" for x in (edges[1:] + edges[:-1]) / 2], counts)
    ),
    whole_numbers=lambda e: e.round().value_counts().sort_index().plot.bar(),
    dotted_density=lambda e: plt.plot(e, stats.gaussian_kde(e)(e), "."),
    over_a_normal_sample=lambda e: (plt.hist(normal_like(e), 8), plt.hist(e, alpha=0.5)),
    beside_a_normal_sample=lambda e: plt.hist([e, normal_like(e)]),
    outline_over_a_normal_sample=lambda e: (plt.hist(normal_like(e)), plt.hist(e, histtype="step")),
    dodged_by_level=lambda e: sns.histplot(x=e, hue=G[e.index], multiple="dodge", bins=8),
    on_twin_axes=lambda e: sns.kdeplot(e, ax=sns.histplot(e).twinx()).figure,
)
def test_a_histogram_is_judged_by_its_sample(draw):
    expected, mistake = rugged(E), rugged(Y)
    right, of_y = drawn(draw, E), drawn(draw, Y)
    assert flaw(expected, right, "histogram") == flaw(mistake, of_y, "histogram") == ""
    assert flaw(mistake, right, "histogram")
    assert flaw(expected, of_y, "histogram")
    assert flaw(expected, drawn(draw, NEAR_MISS), "histogram")
    assert flaw(expected, drawn(draw, -E), "histogram")


@routes(
    one_bin=lambda: plt.hist(E, bins=1),
    cumulative=lambda: plt.hist(E, cumulative=True),
    half=lambda: plt.hist(E, range=(0, 10)),
    normal_curve=lambda: plt.plot(np.sort(E), stats.norm.pdf(np.sort(E), 0, E.std())),
    rug_alone=lambda: sns.rugplot(E),
    rug_under_other_bars=lambda: (plt.hist(Y), sns.rugplot(E)),
    a_bar_for_each_row=lambda: plt.bar(E.index, E),
    every_column=lambda: sns.kdeplot(DATA.assign(e=E)),
    rescaled=lambda: plt.hist(E / E.std()),
)
def test_what_is_no_histogram_of_the_sample_fails(draw):
    assert flaw(rugged(E), drawn(draw), "histogram")


HISTOGRAM_SLIPS = {
    "order of their bins": lambda: pd.cut(E, 12).value_counts().plot.bar(),
    "differ in width": lambda: pd.qcut(E, 10).value_counts(sort=False).plot.bar(),
    "shape is right": lambda: pd.cut(E, 12, labels=False).value_counts().sort_index().plot.bar(),
    "axis does not show": lambda: pd.cut(E / 2, 12).value_counts(sort=False).plot.bar(),
    "no histogram": lambda: plt.scatter(FITTED, E),
    "cumulative": lambda: plt.hist(E, cumulative=True),
    "leave out": lambda: plt.hist(E, range=(-1, 1)),
    "also shows": lambda: (plt.hist(E), plt.hist(Y)),
    "other values": lambda: (plt.hist(Y), sns.kdeplot(E)),
    "not the distribution": lambda: plt.hist([normal_like(E), E], stacked=True),
}


@pytest.mark.parametrize("cause", HISTOGRAM_SLIPS)
def test_a_flawed_histogram_is_told_its_cause(cause):
    assert cause in flaw(rugged(E), drawn(HISTOGRAM_SLIPS[cause]), "histogram")


def test_feedback_shows_two_samples_apart_and_needs_no_caption():
    shown = preview(drawn(lambda: (plt.hist(E, 5), plt.hist(normal_like(E), 7))))
    assert [len(layer.x) for layer in shown.panels[0].layers] == [5, 7]
    assert shown.text == ""


def test_a_histogram_needs_a_rug_in_the_reference_only():
    histogram = drawn(plt.hist, E)
    assert flaw(drawn(lambda: sns.displot(E, rug=True)), histogram, "histogram") == ""
    assert "rug" in flaw(histogram, histogram, "histogram")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 999), st.integers(5, 40), st.sampled_from([1e-6, 1, 1e6]), st.booleans())
def test_any_bins_pass_at_any_scale_and_one_moved_value_fails(seed, bins, scale, tied):
    sample = np.random.default_rng(seed).normal(0, 5, 80).round(0 if tied else 9) * scale
    expected = Plot((Drawing((("rug", np.column_stack([sample, 0 * sample])),)),))
    assert flaw(expected, drawn(plt.hist, sample, bins), "histogram") == ""
    moved = np.append(np.sort(sample)[1:], sample.max())
    assert flaw(expected, drawn(plt.hist, moved, np.histogram_bin_edges(sample, bins)), "histogram")


def groups(e, levels=LEVELS):
    return [e[G[e.index] == level] for level in levels]


def from_bars(e):
    low, median, high = np.transpose([np.quantile(group, [0.25, 0.5, 0.75]) for group in groups(e)])
    plt.bar(LEVELS, high - low, bottom=low)
    plt.hlines(median, np.arange(3) - 0.4, np.arange(3) + 0.4)


def table(e):
    return DATA.assign(e=e).dropna()


@routes(
    unlabelled=lambda e: plt.boxplot(groups(e)),
    reordered=lambda e: plt.boxplot(groups(e, LEVELS[::-1]), tick_labels=LEVELS[::-1]),
    dressed=lambda e: plt.boxplot(groups(e), notch=True, patch_artist=True, whis=(0, 100), showmeans=True),
    mean_line=lambda e: plt.boxplot(groups(e), showmeans=True, meanline=True, showfliers=False),
    pandas=lambda e: table(e).boxplot("e", by="g"),
    pandas_plot=lambda e: table(e).plot.box(column="e", by="g"),
    pandas_panels=lambda e: table(e).groupby("g")[["e"]].boxplot(),
    seaborn=lambda e: sns.boxplot(table(e), x="g", y="e"),
    sideways=lambda e: sns.boxplot(table(e), y="g", x="e", hue="g", fill=False),
    hue_alone=lambda e: sns.boxplot(table(e), y="e", hue="g", gap=0.2),
    drawn_twice=lambda e: (plt.boxplot(groups(e)), plt.boxplot(groups(e))),
    with_points=lambda e: (sns.boxplot(table(e), x="g", y="e"), sns.stripplot(table(e), x="g", y="e"), plt.axhline()),
    boxen=lambda e: sns.boxenplot(table(e), x="g", y="e"),
    open_boxen=lambda e: sns.boxenplot(table(e), y="g", x="e", k_depth=2, fill=False),
    from_bars=from_bars,
    catplot=lambda e: sns.catplot(table(e), col="g", y="e", kind="box"),
)
def test_box_plots_are_judged_by_their_quartiles(draw):
    expected, mistake = drawn(regression.residual_box_plot, FIT, "g"), drawn(lambda: sns.boxplot(x=G, y=Y))
    right, of_y = drawn(draw, E), drawn(draw, Y)
    assert flaw(expected, right, "boxes") == flaw(mistake, of_y, "boxes") == ""
    assert flaw(mistake, right, "boxes")
    assert flaw(expected, of_y, "boxes")
    assert flaw(expected, drawn(draw, NEAR_MISS), "boxes")
    assert "sign" in flaw(expected, drawn(draw, -E), "boxes")


@routes(
    hidden=lambda: sns.boxplot(x=E, y=G, medianprops={"visible": False}),
    at_the_mean=lambda: plt.boxplot(groups(E), usermedians=[group.mean() for group in groups(E)]),
)
def test_boxes_without_a_line_at_the_median_are_told_so(draw):
    assert "needs a line at its median" in flaw(drawn(regression.residual_box_plot, FIT, "g"), drawn(draw), "boxes")


def test_feedback_labels_boxes_by_their_levels_and_not_their_places():
    (panel,) = preview(drawn(lambda: sns.boxplot(x=G, y=E, order=LEVELS))).panels
    assert [label for _, label in svg.draw(panel).x_ticks] == LEVELS


def test_boxes_must_be_one_for_each_level_and_under_its_label():
    expected = drawn(regression.residual_box_plot, FIT, "g")
    assert "labels" in flaw(expected, drawn(lambda: plt.boxplot(groups(E), tick_labels=G.unique())), "boxes")
    numbered = drawn(plt.boxplot, groups(E))
    for names, right in ((["g = 1", "g = 2", "g = 3"], True), (["g = 3", "g = 2", "g = 1"], False)):
        labelled = drawn(lambda names=names: plt.boxplot(groups(E), tick_labels=names))
        assert (flaw(numbered, labelled, "boxes") == "") == right
    assert "labels" in flaw(numbered, drawn(lambda: plt.boxplot(groups(E), positions=range(3))), "boxes")
    counts = ["3 (n=50)", "2 (n=50)", "1 (n=50)"]
    assert "labels" in flaw(numbered, drawn(lambda: plt.boxplot(groups(E), tick_labels=counts)), "boxes")
    assert "3 box" in flaw(expected, drawn(plt.boxplot, E), "boxes")
    assert "no boxes" in flaw(expected, drawn(lambda: sns.stripplot(x=G, y=E)), "boxes")
