"""Reading residuals: what each broken assumption looks like, how to test for it, and what it spoils."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.model_selection import train_test_split

import datasets
from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, given, value, written

PLANE = "y ~ x1 + x2"


def with_odd_rows(rng):
    """Thirty ordinary rows about y = 2 + x, then P far off in y, Q far out in x, and R far out and off."""
    x = np.append(rng.permutation(np.linspace(0, 10, 30)), [5, -9, 19]) + rng.uniform(-0.15, 0.15, 33)
    errors = np.append(rng.normal(0, 0.8, 30), rng.uniform(-0.3, 0.3, 3) + np.array([11, 0, -8]))
    return pd.DataFrame({"tag": ["ordinary"] * 30 + ["P", "Q", "R"], "x": x, "y": 2 + x + errors})


assignment = Assignment(
    data={
        "set_a.csv": partial(datasets.good_fit, n=500),
        "set_b.csv": partial(datasets.curvature, n=300),
        "set_c.csv": partial(datasets.integer_factor, n=300),
        "set_d.csv": partial(datasets.unequal_variance, n=400),
        "set_e.csv": partial(datasets.skewed_errors, n=400),
        "set_f.csv": with_odd_rows,
    }
)


@value(points=1)
def train_a(set_a):
    """The training rows."""
    return regression.split(set_a, test_size=0.2, seed=1).train


@train_a.accepts
def with_train_test_split(set_a):
    train_a, _test_a = train_test_split(set_a, test_size=0.2, random_state=1)
    return train_a


@train_a.accepts
def by_row_labels(set_a):
    rows = train_test_split(set_a.index, train_size=0.8, random_state=1)[0]
    return set_a.loc[rows].sort_index()


@train_a.mistake("These are the test rows. The larger part, for training, comes back first.")
def test_rows(set_a):
    return train_test_split(set_a, test_size=0.2, random_state=1)[1]


@train_a.mistake("This holds out a quarter of the rows, which is the default. Ask for the share in the task.", 0.5)
def default_share(set_a):
    return train_test_split(set_a, random_state=1)[0]


@train_a.mistake("These are the first rows of the file. A file's order often means something, so split at random.")
def not_shuffled(set_a):
    return set_a.iloc[: int(0.8 * len(set_a))]


@train_a.mistake("The rows are right, but `y` is gone. Split the whole table, so that a formula can find it.", 0.5)
def inputs_only(set_a):
    return train_test_split(set_a[["x1", "x2"]], test_size=0.2, random_state=1)[0]


@choice(
    options={
        "a": "Stratifying looks at y only to deal out the rows. No test value reaches the fit.",
        "b": "Stratifying keeps each class's share. Here every value of y occurs once, so there are no classes.",
        "c": "A stratified sample still stands for the population, which is all that least squares asks of it.",
        "d": "A random split makes the parts alike only on average. Their means do differ by chance.",
    }
)
def why_not_stratified():
    """Why the split is not stratified."""
    return "b"


@value(points=1)
def correlations(train_a):
    """The correlation matrix."""
    return pd.DataFrame(
        {one: {other: regression.correlation(train_a[one], train_a[other]) for other in train_a} for one in train_a}
    )


@correlations.accepts
def with_pandas(train_a):
    return train_a.corr()


@correlations.accepts
def with_numpy(train_a):
    return np.corrcoef(train_a.to_numpy(), rowvar=False)


@correlations.mistake("This uses the test rows too. Whatever guides your choice of model must not see them.", 0.5)
def all_rows(set_a):
    return set_a.corr()


@correlations.mistake("These are covariances, which carry the variables' units. A correlation lies in [−1, 1].")
def covariances(train_a):
    return train_a.cov()


@correlations.mistake("These are Spearman's correlations, of the ranks. Pearson's uses the values themselves.", 0.5)
def of_ranks(train_a):
    return train_a.corr(method="spearman")


@correlations.mistake("This leaves out `y`, whose row shows which inputs are likely to help.", credit=0.5)
def without_the_response(train_a):
    return train_a[["x1", "x2"]].corr()


@given
def fit_a(train_a):
    return regression.fit(PLANE, train_a)


# The rug in the reference and in each mistake tells the judge the sample, which bars alone do not.
@value(points=1, form="histogram")
def residual_histogram(fit_a):
    """The distribution of the residuals."""
    ax = regression.residual_density_plot(fit_a)
    ax.plot(fit_a.resid, 0 * fit_a.resid, "|")
    return ax


@residual_histogram.accepts
def with_matplotlib(fit_a):
    _, ax = plt.subplots()
    ax.hist(fit_a.resid, bins="auto", density=True)
    ax.set(xlabel="Residual", ylabel="Density")
    return ax


@residual_histogram.accepts
def as_a_smooth_density(fit_a):
    return sns.kdeplot(fit_a.resid)


@residual_histogram.mistake("This shows y itself. The errors are assumed normal; y also carries the inputs' spread.")
def of_the_response(train_a):
    shown = np.asarray(train_a["y"])
    plt.stairs(*np.histogram(shown))
    return plt.plot(shown, 0 * shown, "|")


@residual_histogram.mistake(
    "This shows the fitted values. The residuals are what is left of y once they are taken away."
)
def of_fitted_values(fit_a):
    shown = np.asarray(fit_a.fittedvalues)
    plt.stairs(*np.histogram(shown))
    return plt.plot(shown, 0 * shown, "|")


@residual_histogram.mistake("The picture is mirrored. A residual is the observed value less the fitted one.", 0.5)
def mirrored(fit_a, train_a):
    shown = np.asarray(fit_a.fittedvalues - train_a["y"])
    plt.stairs(*np.histogram(shown))
    return plt.plot(shown, 0 * shown, "|")


@given
def fit_b(set_b):
    return regression.fit(PLANE, set_b)


@value(points=2)
def residual_panels(fit_b):
    """Residuals against the fitted values and each input."""
    figure, (first, second, third) = plt.subplots(1, 3)
    regression.residual_plot(fit_b, first)
    regression.input_residual_plot(fit_b, "x1", second)
    regression.input_residual_plot(fit_b, "x2", third)
    return figure


@residual_panels.accepts
def in_a_loop(fit_b, set_b):
    figure, axes = plt.subplots(1, 3, figsize=(11, 3.2), sharey=True)
    across = {"Fitted value": fit_b.fittedvalues, "x1": set_b["x1"], "x2": set_b["x2"]}
    for ax, (label, values) in zip(axes, across.items(), strict=True):
        ax.scatter(values, fit_b.resid, s=10)
        ax.axhline(0, color="grey")
        ax.set(xlabel=label, ylabel="Residual")
    return figure


@residual_panels.accepts
def one_above_another(fit_b, set_b):
    fitted = fit_b.predict(set_b)
    _, axes = plt.subplots(3)
    axes[0].plot(set_b["x1"], set_b["y"] - fitted, ".")
    axes[1].plot(set_b["x2"], set_b["y"] - fitted, ".")
    axes[2].plot(fitted, set_b["y"] - fitted, ".")
    return axes


@residual_panels.mistake(
    "One panel has the observed y in place of the fitted values. Residuals rise with y even in a perfect model.", 0.5
)
def against_the_response(fit_b, set_b):
    figure, axes = plt.subplots(1, 3)
    for ax, column in zip(axes, ["y", "x1", "x2"], strict=True):
        ax.plot(set_b[column], fit_b.resid, ".")
    return figure


@residual_panels.mistake("The vertical axes show y itself. Take the fit away first, and plot what it leaves.")
def observed_values(fit_b, set_b):
    figure, axes = plt.subplots(1, 3)
    for ax, values in zip(axes, [fit_b.fittedvalues, set_b["x1"], set_b["x2"]], strict=True):
        ax.plot(values, set_b["y"], ".")
    return figure


@value(points=2, formula_on="set_b")
def curved_formula():
    """A formula that mends the bend."""
    return f"{PLANE} + I(x2**2)"


@curved_formula.accepts
def with_a_square():
    return "y ~ x1 + x2 + I(x2**2)"


@curved_formula.accepts
def with_a_function():
    return "y ~ np.square(x2) + x2 + x1"


@curved_formula.mistake("In a formula, `**` crosses terms, and a term crossed with itself is unchanged. Shield it.")
def power_not_shielded():
    return "y ~ x1 + x2 + x2**2"


@curved_formula.mistake("This squares `x1`, whose panel shows no bend. Look for the panel with the clean arch.")
def wrong_input():
    return "y ~ x1 + x2 + I(x1**2)"


@curved_formula.mistake("Keep `x2` beside its square. Without it, the parabola must turn at exactly 0.", credit=0.5)
def square_alone():
    return "y ~ x1 + I(x2**2)"


@curved_formula.mistake("This squares both inputs, but only one of them bends. Add one term.", credit=0.5)
def both_squared():
    return "y ~ x1 + x2 + I(x1**2) + I(x2**2)"


@given
def fit_c(set_c):
    return regression.fit("y ~ x1", set_c)


@value(points=1, form="boxes")
def level_boxes(fit_c):
    """Residuals by level."""
    return regression.residual_box_plot(fit_c, "x2")


@level_boxes.accepts
def with_seaborn(fit_c, set_c):
    ax = sns.boxplot(x=set_c["x2"], y=fit_c.resid)
    ax.axhline(0, color="grey")
    ax.set(ylabel="Residual")
    return ax


@level_boxes.accepts
def with_matplotlib(fit_c, set_c):
    return plt.boxplot([residuals for _, residuals in fit_c.resid.groupby(set_c["x2"])])


@level_boxes.mistake("These boxes show y itself, with the effect of `x1` still in it. Group what the fit leaves.")
def of_the_response(set_c):
    return plt.boxplot([y for _, y in set_c["y"].groupby(set_c["x2"])], manage_ticks=False, showfliers=False)


@level_boxes.mistake("One box of all the residuals hides any difference between levels. Draw one for each level.")
def one_box(fit_c):
    return plt.boxplot(fit_c.resid, manage_ticks=False, showfliers=False)


SPREADS = [
    Case("a funnel", partial(datasets.unequal_variance, n=40), public=True),
    # On many rows of a funnel every p-value is as good as zero, whatever the degrees of freedom.
    Case("another funnel", partial(datasets.unequal_variance, n=30)),
    Case("equal variance", partial(datasets.good_fit, n=80)),
]


@exercise(points=2, cases=SPREADS, p_values=True)
def bp_test(data):
    """The Breusch-Pagan test."""
    return regression.breusch_pagan(regression.fit(PLANE, data))


@bp_test.accepts
def with_a_second_regression(data):
    fit = smf.ols("y ~ x1 + x2", data).fit()
    second = smf.ols("squared ~ x1 + x2", data.assign(squared=fit.resid**2)).fit()
    lm = len(data) * second.rsquared
    return lm, stats.chi2.sf(lm, 2)


@bp_test.accepts
def with_statsmodels(data):
    fit = smf.ols("y ~ x1 + x2", data).fit()
    return sm.stats.het_breuschpagan(fit.resid, fit.model.exog)[:2]


@bp_test.mistake("This is the F form of the test, the last two of the four results. The task asks for n R².", 0.5)
def f_form(data):
    fit = sm.OLS(data["y"].to_numpy(), sm.add_constant(data[["x1", "x2"]].to_numpy())).fit()
    return sm.stats.het_breuschpagan(fit.resid, fit.model.exog)[2:]


@bp_test.mistake("This holds four numbers: the test in two forms. Keep the pair that belongs to n R².", 0.5)
def all_four(data):
    fit = sm.OLS(data["y"].to_numpy(), sm.add_constant(data[["x1", "x2"]].to_numpy())).fit()
    return sm.stats.het_breuschpagan(fit.resid, fit.model.exog)


@bp_test.mistake("The statistic is right, but its degrees of freedom count the inputs alone, not the intercept.", 0.5)
def intercept_counted(data):
    fit = sm.OLS(data["y"].to_numpy(), sm.add_constant(data[["x1", "x2"]].to_numpy())).fit()
    lm = sm.stats.het_breuschpagan(fit.resid, fit.model.exog)[0]
    return lm, stats.chi2.sf(lm, 3)


@bp_test.mistake("This uses the R² of the fit to y. The test needs that of a second fit, to the squared residuals.")
def first_r_squared(data):
    fit = sm.OLS(data["y"].to_numpy(), sm.add_constant(data[["x1", "x2"]].to_numpy())).fit()
    lm = len(data) * fit.rsquared
    return lm, stats.chi2.sf(lm, 2)


@given
def fit_e(set_e):
    return regression.fit(PLANE, set_e)


@value(points=1, form="qq")
def residual_qq(fit_e):
    """A normal QQ plot."""
    return regression.qq_plot(fit_e)


@residual_qq.accepts
def with_statsmodels(fit_e):
    return sm.qqplot(fit_e.resid, line="s")


@residual_qq.accepts
def by_hand(fit_e):
    positions = (np.arange(fit_e.nobs) + 0.5) / fit_e.nobs
    return plt.scatter(stats.norm.ppf(positions), np.sort(fit_e.resid_pearson))


@residual_qq.mistake("This plots y itself. The errors are assumed normal, so look at what the fit leaves.")
def of_the_response(set_e):
    return sm.qqplot(set_e["y"])


@residual_qq.mistake("The residuals are not sorted. The smallest belongs with the smallest quantile, and so on.")
def not_sorted(fit_e):
    positions = (np.arange(fit_e.nobs) + 0.5) / fit_e.nobs
    return plt.scatter(stats.norm.ppf(positions), fit_e.resid)


def residuals(n, shape=None, carried=0.0):
    """Residuals about their mean, from gamma errors if given a shape; each keeps `carried` of the one before."""

    def draw(rng):
        errors = rng.gamma(shape, 2, n) if shape else rng.normal(0, 2, n)
        for row in range(1, n):
            errors[row] += carried * errors[row - 1]
        return errors - errors.mean()

    return draw


SHAPES = [
    Case("skewed", residuals(12, 1.5), public=True),
    Case("normal", residuals(40)),
    Case("long tail", residuals(90, 1)),
]


@exercise(points=2, cases=SHAPES, forbid=["jarque_bera"])
def jb_statistic(residuals):
    """The Jarque-Bera statistic."""
    return regression.jarque_bera(regression.fit_design(np.ones((len(residuals), 1)), residuals)).statistic


@jb_statistic.accepts
def from_moments(residuals):
    z = residuals / np.sqrt(np.mean(residuals**2))
    skewness, kurtosis = np.mean(z**3), np.mean(z**4)
    return len(residuals) / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)


@jb_statistic.accepts
def with_scipy_moments(residuals):
    return len(residuals) * (stats.skew(residuals) ** 2 / 6 + stats.kurtosis(residuals) ** 2 / 24)


@jb_statistic.mistake("This takes 3 away twice. scipy's kurtosis is already the excess over a normal law's.", 0.5)
def excess_twice(residuals):
    return len(residuals) / 6 * (stats.skew(residuals) ** 2 + (stats.kurtosis(residuals) - 3) ** 2 / 4)


@jb_statistic.mistake("This uses the kurtosis itself. Only its distance from 3 counts against normality.", 0.5)
def kurtosis_not_centred(residuals):
    z = residuals / np.std(residuals)
    return len(residuals) / 6 * (np.mean(z**3) ** 2 + np.mean(z**4) ** 2 / 4)


@jb_statistic.mistake("pandas corrects skewness and kurtosis for small samples. This test uses plain averages.", 0.5)
def corrected_moments(residuals):
    series = pd.Series(residuals)
    return len(series) / 6 * (series.skew() ** 2 + series.kurt() ** 2 / 4)


@jb_statistic.mistake("The spread here divides by n − 1. Every average in this test divides by n.", credit=0.5)
def sample_deviation(residuals):
    z = residuals / np.std(residuals, ddof=1)
    return len(residuals) / 6 * (np.mean(z**3) ** 2 + (np.mean(z**4) - 3) ** 2 / 4)


@choice(
    options={
        "a": "Least squares is unbiased whenever the errors have mean zero at every input, whatever their spread.",
        "b": "The usual standard errors rest on one common σ², which does not exist here. More rows do not mend that.",
        "c": "A slope averages many errors, so with hundreds of rows it is nearly normal even if they are not.",
        "d": "A new row has one error of its own, which no amount of data averages away. Its skew stays.",
    },
    points=2,
)
def still_sound():
    """What survives unequal variance and skew."""
    return ["a", "c"]


@written(
    rubric={
        "Says that curvature biases the predictions themselves, and that the missing term mends it": 1,
        "Says that unequal variance spoils standard errors and intervals, while predictions stay unbiased": 1,
        "Says that skew spoils prediction intervals, while large-sample inference on coefficients survives": 1,
    }
)
def what_it_spoils():
    """What each flaw spoils."""
    return """
    In set B the plane has the wrong shape, so its predictions are too low for middling `x2` and too high at both
    ends, and tests and intervals built on it mean little. Adding the square of `x2` mends both.

    In set D the plane is right, so predictions are right on average. The usual standard errors assume one variance,
    and the prediction intervals are too wide at small `x1` and too narrow at large `x1`. I would use robust standard
    errors for the coefficients, and weighted least squares for the intervals.

    In set E predictions of the mean are again sound, and with this many rows so are the tests and confidence intervals
    for the slopes. A symmetric prediction interval is not: nearly all of its misses lie above it. I would take its
    limits from the quantiles of the residuals.
    """


ORDERS = [
    Case("drifting", residuals(8, carried=0.8), public=True),
    Case("independent", residuals(50)),
    Case("alternating", residuals(25, carried=-0.7)),
]


@exercise(points=1, cases=ORDERS, forbid=["durbin_watson"])
def dw_statistic(residuals):
    """The Durbin-Watson statistic."""
    return regression.durbin_watson(regression.fit_design(np.ones((len(residuals), 1)), residuals))


@dw_statistic.accepts
def with_differences(residuals):
    return np.sum(np.diff(residuals) ** 2) / np.sum(residuals**2)


@dw_statistic.accepts
def with_slices(residuals):
    steps = residuals[1:] - residuals[:-1]
    return steps @ steps / (residuals @ residuals)


@dw_statistic.mistake("This is 2(1 − r), which only approximates the statistic. Use the sums themselves.", 0.5)
def approximation(residuals):
    return 2 * (1 - np.corrcoef(residuals[1:], residuals[:-1])[0, 1])


@dw_statistic.mistake("This squares the sum of the steps, in which they cancel. Square each step, then add.")
def sum_squared(residuals):
    return np.sum(np.diff(residuals)) ** 2 / np.sum(residuals**2)


@dw_statistic.mistake("The lower sum leaves out the first residual. It runs over all n.", credit=0.5)
def first_left_out(residuals):
    return np.sum(np.diff(residuals) ** 2) / np.sum(residuals[1:] ** 2)


@dw_statistic.mistake("This also pairs the first residual with the last. There are only n − 1 neighbours.", 0.5)
def wraps_around(residuals):
    return sum((residuals[i] - residuals[i - 1]) ** 2 for i in range(len(residuals))) / np.sum(residuals**2)


@given
def fit_f(set_f):
    return regression.fit("y ~ x", set_f)


@value(points=1)
def leverages(fit_f):
    """Leverage."""
    return regression.leverage(fit_f)


@leverages.accepts
def from_the_formula(set_f):
    squares = (set_f["x"] - set_f["x"].mean()) ** 2
    return 1 / len(set_f) + squares / squares.sum()


@leverages.accepts
def with_statsmodels(fit_f):
    return fit_f.get_influence().hat_matrix_diag


@leverages.mistake("The intercept's share is missing. Even a row at the mean of x has some leverage.", credit=0.5)
def no_intercept_share(set_f):
    squares = (set_f["x"] - set_f["x"].mean()) ** 2
    return squares / squares.sum()


@leverages.mistake("This is the leverage of a line through the origin. The design needs its column of ones.")
def through_the_origin(set_f):
    return set_f["x"] ** 2 / (set_f["x"] ** 2).sum()


@leverages.mistake("This is the whole hat matrix. The leverages are its diagonal.", credit=0.5)
def whole_hat_matrix(fit_f):
    return fit_f.model.exog @ np.linalg.pinv(fit_f.model.exog)


@value(points=1)
def studentised(fit_f, leverages):
    """Studentised residuals."""
    # Written out, here and below, so that a slip in an earlier answer is followed through.
    return fit_f.resid / (regression.rse(fit_f.resid, p=1) * np.sqrt(1 - leverages))


@studentised.accepts
def from_the_formula(fit_f, leverages):
    return fit_f.resid / np.sqrt(fit_f.scale * (1 - leverages))


@studentised.accepts
def with_statsmodels(fit_f):
    return fit_f.get_influence().resid_studentized_internal


@studentised.mistake("This ignores leverage. A far-out row pulls the line to itself, so its residual varies less.")
def leverage_ignored(fit_f):
    return fit_f.resid / np.sqrt(fit_f.scale)


@studentised.mistake("This divides by the variance σ̂², which is what `scale` holds. Divide by its root.", 0.5)
def variance_for_deviation(fit_f, leverages):
    return fit_f.resid / (fit_f.scale * np.sqrt(1 - leverages))


@studentised.mistake("These are externally studentised: each row is left out of its own σ̂. Use one σ̂ for all.", 0.5)
def external(fit_f):
    return fit_f.get_influence().resid_studentized_external


@value(points=2, forbid=["cooks_distance", "summary_frame"])
def cooks(studentised, leverages):
    """Cook's distance."""
    return studentised**2 / 2 * leverages / (1 - leverages)


@cooks.accepts
def from_the_formula(fit_f, studentised, leverages):
    return studentised**2 / len(fit_f.params) * leverages / (1 - leverages)


@cooks.accepts
def by_leaving_each_row_out(fit_f, set_f):
    x, y = set_f["x"].to_numpy(), set_f["y"].to_numpy()
    lines = [np.polyfit(np.delete(x, row), np.delete(y, row), 1) for row in range(len(x))]
    return [np.sum((np.polyval(line, x) - fit_f.fittedvalues) ** 2) / (2 * fit_f.scale) for line in lines]


@cooks.mistake("This divides by the number of predictors. Count every coefficient, the intercept too.", credit=0.5)
def intercept_not_counted(studentised, leverages):
    return studentised**2 * leverages / (1 - leverages)


@cooks.mistake("This uses the raw residuals, so it changes with the units of y. Use the studentised ones.")
def raw_residuals(fit_f, leverages):
    return fit_f.resid**2 / 2 * leverages / (1 - leverages)


@cooks.mistake("A distance is never negative: the studentised residual enters squared.")
def not_squared(studentised, leverages):
    return studentised / 2 * leverages / (1 - leverages)


@choice(
    options={
        "P": "P has the largest residual, but near the mean of x it can only lift the line, and barely tilt it.",
        "Q": "Q has high leverage, but it lies near the line that the other rows give, so removing it changes less.",
        "R": "R has both high leverage and a large residual, and influence needs both.",
    }
)
def most_influential(fit_f, set_f):
    """The most influential row."""
    return set_f["tag"][regression.cooks_distance(fit_f).idxmax()]
