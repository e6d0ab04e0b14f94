"""One line, fitted by hand and with two libraries; its measures of fit; and the ways in which it can mislead."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

import datasets
from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, value, written


def gentle_bend(rng, n=100):
    """Curved enough to show in the residuals, but not in r."""
    x = rng.uniform(size=n)
    return pd.DataFrame({"x": x, "y": np.exp(2 * x) + 0.08 * rng.normal(size=n)})


def exam_marks(rng, n=200):
    """One ability, and each day's luck. The scales differ, so that the slope is not the correlation."""
    first, second = 0.8 * rng.normal(size=n) + 0.6 * rng.normal(size=(2, n))
    return pd.DataFrame({"midterm": (30 + 5 * first).clip(0, 50), "final": (62 + 11 * second).clip(0, 100)}).round(1)


def centred_errors(n):
    def draw(rng):
        errors = rng.gamma(2, 2, n)
        return errors - errors.mean()

    return draw


def cloud(n, slope):
    def draw(rng):
        x = rng.permutation(np.linspace(1, 9, n)) + rng.uniform(-0.4, 0.4, n)
        return x.round(3), (20 + slope * x + rng.uniform(-3, 3, n)).round(3)

    return draw


def parabola_gain(table):
    """The share of what a line leaves that a square term explains."""
    straight = regression.fit("y ~ x", table).rsquared
    return regression.variance_explained(straight, regression.fit("y ~ x + I(x**2)", table).rsquared)


assignment = Assignment(
    data={
        "line.csv": datasets.line,
        "curve.csv": datasets.curve,
        "no_signal.csv": datasets.no_signal,
        "bend.csv": gentle_bend,
        "exams.csv": exam_marks,
    }
)


@value(points=1)
def covariance(line):
    """Covariance."""
    return regression.covariance(line["x"], line["y"])


@covariance.accepts
def by_the_formula(line):
    products = (line["x"] - line["x"].mean()) * (line["y"] - line["y"].mean())
    return products.sum() / (len(line) - 1)


@covariance.accepts
def with_pandas(line):
    return line["x"].cov(line["y"])


@covariance.mistake("This divides by n. The sample covariance divides by n − 1.", credit=0.5)
def divides_by_n(line):
    return ((line["x"] - line["x"].mean()) * (line["y"] - line["y"].mean())).mean()


@covariance.mistake("This is the whole covariance matrix. Its diagonal holds variances; pick the entry off it.", 0.5)
def whole_matrix(line):
    return np.cov(line["x"], line["y"])


@covariance.mistake("This is the variance of x, from the diagonal of the covariance matrix.")
def variance_of_x(line):
    return np.cov(line["x"], line["y"])[0, 0]


@covariance.mistake("This is the correlation, which has no units. The covariance keeps those of x and y.")
def correlation(line):
    return line["x"].corr(line["y"])


@value(points=2, forbid=["polyfit", "linregress", "lstsq", "ols", "OLS", "LinearRegression"])
def coefficients(line, covariance):
    """The intercept and the slope."""
    slope = covariance / regression.covariance(line["x"], line["x"])
    return pd.Series({"intercept": line["y"].mean() - slope * line["x"].mean(), "slope": slope})


@coefficients.accepts
def from_the_covariance(line, covariance):
    slope = covariance / line["x"].var()
    intercept = line["y"].mean() - slope * line["x"].mean()
    return intercept, slope


@coefficients.accepts
def from_deviations(line):
    dx, dy = line["x"] - line["x"].mean(), line["y"] - line["y"].mean()
    slope = (dx * dy).sum() / (dx**2).sum()
    return [np.mean(line["y"] - slope * line["x"]), slope]


@coefficients.mistake("The covariance divides by n − 1 and this variance by n. Their divisors must agree.", credit=0.5)
def mixed_divisors(line, covariance):
    slope = covariance / np.var(line["x"])
    return line["y"].mean() - slope * line["x"].mean(), slope


@coefficients.mistake("The slope divides by the variance of y, as if x were to be predicted from y.", credit=0.25)
def over_variance_of_y(line, covariance):
    slope = covariance / line["y"].var()
    return line["y"].mean() - slope * line["x"].mean(), slope


@coefficients.mistake("The slope divides by the standard deviation of x. Check its units: y per unit of x.", 0.25)
def over_standard_deviation(line, covariance):
    slope = covariance / line["x"].std()
    return line["y"].mean() - slope * line["x"].mean(), slope


@coefficients.mistake("The slope is right, but the line misses the point of means. Check the intercept's signs.", 0.5)
def adds_the_slope(line, covariance):
    slope = covariance / line["x"].var()
    return line["y"].mean() + slope * line["x"].mean(), slope


@coefficients.mistake("The slope is right, but the intercept is the line's height at x = 0, not at the mean of x.", 0.5)
def mean_of_y(line, covariance):
    return line["y"].mean(), covariance / line["x"].var()


@coefficients.mistake("Both numbers are right, but the intercept comes first.", credit=0.5)
def slope_first(line, covariance):
    slope = covariance / line["x"].var()
    return slope, line["y"].mean() - slope * line["x"].mean()


@value(points=1)
def line_plot(line, coefficients):
    """Draw the line."""
    intercept, slope = coefficients
    _, ax = plt.subplots()
    ends = np.array([line["x"].min(), line["x"].max()])
    ax.scatter(line["x"], line["y"])
    ax.plot(ends, intercept + slope * ends)
    return ax


@line_plot.accepts
def with_matplotlib(line, coefficients):
    intercept, slope = coefficients
    _, ax = plt.subplots(figsize=(6, 3.5))
    ax.scatter(line["x"], line["y"], s=18)
    ax.plot(line["x"], intercept + slope * line["x"], color="C1")
    ax.set(xlabel="x", ylabel="y")
    return ax


@line_plot.accepts
def with_seaborn(line):
    _, ax = plt.subplots()
    return sns.regplot(line, x="x", y="y", ci=None, ax=ax)


@line_plot.mistake("The intercept and the slope have swapped places. The slope is the one that multiplies x.", 0.5)
def coefficients_swapped(line, coefficients):
    intercept, slope = coefficients
    _, ax = plt.subplots()
    ax.scatter(line["x"], line["y"])
    ax.plot(line["x"], slope + intercept * line["x"])
    return ax


@line_plot.mistake("The line is parallel to the right one, but starts at zero. It lacks its intercept.", credit=0.5)
def intercept_left_out(line, coefficients):
    _, slope = coefficients
    _, ax = plt.subplots()
    ax.scatter(line["x"], line["y"])
    ax.plot(line["x"], slope * line["x"])
    return ax


@line_plot.mistake("The line is drawn against the row numbers. `ax.plot` takes the horizontal values first.", 0.5)
def against_row_numbers(line, coefficients):
    intercept, slope = coefficients
    _, ax = plt.subplots()
    ax.scatter(line["x"], line["y"])
    ax.plot(intercept + slope * line["x"])
    return ax


@value(points=1, library="statsmodels")
def line_fit(line):
    """The same line from statsmodels."""
    return regression.fit("y ~ x", line)


@line_fit.accepts
def with_a_formula(line):
    return smf.ols("y ~ x", line).fit()


@line_fit.accepts
def with_a_constant(line):
    return sm.OLS(line["y"], sm.add_constant(line["x"])).fit()


@line_fit.mistake("This line is forced through the origin. Unlike a formula, `sm.OLS` adds no intercept.", credit=0.5)
def no_constant(line):
    return sm.OLS(line["y"], line["x"]).fit()


@line_fit.mistake("This predicts x from y, which is another line. The response goes on the left of `~`.")
def x_and_y_swapped(line):
    return smf.ols("x ~ y", line).fit()


@value(points=1, forbid=["fittedvalues", "predict"])
def fitted(line_fit):
    """Fitted values."""
    return line_fit.fittedvalues


@fitted.accepts
def from_the_labels(line, line_fit):
    return line_fit.params["Intercept"] + line_fit.params["x"] * line["x"]


@fitted.accepts
def as_a_product(line_fit):
    return line_fit.model.exog @ line_fit.params.to_numpy()


@fitted.mistake("The coefficients have swapped places. statsmodels lists the intercept first.", credit=0.25)
def coefficients_swapped(line, line_fit):
    b1, b0 = line_fit.params
    return b0 + b1 * line["x"]


@fitted.mistake("Every value is off by the same amount: the intercept is missing.", credit=0.25)
def intercept_left_out(line, line_fit):
    return line_fit.params["x"] * line["x"]


@fitted.mistake("The slope multiplies y here. A fitted value is worked out from the input alone.", credit=0.25)
def slope_times_y(line, line_fit):
    return line_fit.params["Intercept"] + line_fit.params["x"] * line["y"]


@value(points=1)
def residuals(line, fitted):
    """Residuals."""
    return line["y"] - fitted


@residuals.accepts
def by_subtraction(line, fitted):
    return line["y"] - fitted


@residuals.accepts
def from_the_fit(line_fit):
    return line_fit.resid.to_numpy()


@residuals.mistake("The signs are reversed. A point above the line has a positive residual.", credit=0.5)
def sign_reversed(line, fitted):
    return fitted - line["y"]


@residuals.mistake("A residual keeps its sign, which tells on which side of the line the point lies.", credit=0.25)
def absolute_values(line, fitted):
    return np.abs(line["y"] - fitted)


@residuals.mistake("These are distances from the mean of y. A residual is a distance from the line.")
def from_the_mean(line):
    return line["y"] - line["y"].mean()


@choice(
    options={
        "a": "The residuals of `curve` also sum to zero, and a line does not suit it at all.",
        "b": "It is no accident: if the sum were not zero, shifting the line up or down would lower the RSS.",
        "c": "The intercept shifts the line until the residuals balance, however badly it fits.",
        "d": "The residuals balance in size, not in number: one large one can offset several small ones.",
    }
)
def zero_sum(line, curve):
    """The sum of the residuals."""
    return "c" if all(abs(regression.fit("y ~ x", table).resid.sum()) < 1e-9 for table in (line, curve)) else "a"


@exercise(
    points=2,
    cases=[
        Case("six residuals", centred_errors(6), public=True),
        Case("four residuals", centred_errors(4)),
        Case("many residuals", centred_errors(75)),
    ],
)
def error_measures(e):
    """Four measures of error."""
    rss = regression.rss(e)
    return {"rss": rss, "variance": rss / (len(e) - 1), "rmse": regression.rmse(e), "mae": regression.mae(e)}


@error_measures.accepts
def by_the_formulas(e):
    n, rss = len(e), np.sum(e**2)
    return rss, rss / (n - 1), np.sqrt(rss / n), np.mean(np.abs(e))


@error_measures.accepts
def as_spreads(e):
    return {"RSS": e @ e, "Residual variance": e.var(ddof=1), "RMSE": e.std(), "MAE": abs(e).mean()}


@error_measures.mistake("The third is the mean squared error, in the units of y squared. RMSE is its root.", 0.5)
def mse_for_rmse(e):
    return np.sum(e**2), np.var(e, ddof=1), np.mean(e**2), np.mean(np.abs(e))


@error_measures.mistake("The RMSE is not the root of the second measure: it divides by n, not n − 1.", credit=0.5)
def rmse_over_n_minus_1(e):
    return np.sum(e**2), np.var(e, ddof=1), np.std(e, ddof=1), np.mean(np.abs(e))


@error_measures.mistake("The RMSE divides by n after the root here. Take the mean first, and then its root.", 0.5)
def root_before_mean(e):
    return np.sum(e**2), np.var(e, ddof=1), np.sqrt(np.sum(e**2)) / len(e), np.mean(np.abs(e))


@error_measures.mistake("The second measure divides by n here, as `np.var` does. It should divide by n − 1.", 0.5)
def variance_over_n(e):
    return np.sum(e**2), np.var(e), np.sqrt(np.mean(e**2)), np.mean(np.abs(e))


@error_measures.mistake("The second measure divides by n − 2 here. This exercise asks for n − 1.", credit=0.5)
def variance_over_n_minus_2(e):
    return np.sum(e**2), np.var(e, ddof=2), np.sqrt(np.mean(e**2)), np.mean(np.abs(e))


@error_measures.mistake("The MAE comes out as zero because the residuals cancel. Drop the signs, then average.", 0.5)
def signs_cancel(e):
    return np.sum(e**2), np.var(e, ddof=1), np.sqrt(np.mean(e**2)), abs(np.mean(e))


@value(points=2)
def sums_of_squares(line, fitted, residuals):
    """The ANOVA identity."""
    explained = regression.rss(fitted - line["y"].mean())
    return {"tss": regression.tss(line["y"]), "ess": explained, "rss": regression.rss(residuals)}


@sums_of_squares.accepts
def by_the_formulas(line, fitted, residuals):
    tss = np.sum((line["y"] - line["y"].mean()) ** 2)
    ess = np.sum((fitted - line["y"].mean()) ** 2)
    return tss, ess, np.sum(residuals**2)


@sums_of_squares.accepts
def from_the_fit(line_fit):
    return [line_fit.centered_tss, line_fit.ess, line_fit.ssr]


@sums_of_squares.mistake("ESS and RSS have swapped places. In statsmodels, `ssr` is the residual sum.", credit=0.5)
def explained_and_residual_swapped(line_fit):
    return line_fit.centered_tss, line_fit.ssr, line_fit.ess


@sums_of_squares.mistake("TSS measures y about its mean, not about zero. Yours is not ESS + RSS.", credit=0.5)
def uncentred_total(line, line_fit):
    return np.sum(line["y"] ** 2), line_fit.ess, line_fit.ssr


@sums_of_squares.mistake("These are means of squares. The identity is stated for their sums.", credit=0.5)
def means_not_sums(line, fitted, residuals):
    return np.var(line["y"]), np.var(fitted), np.var(residuals)


@sums_of_squares.mistake("These are variances, each divided by n − 1. The identity is stated for the sums.", 0.5)
def variances_not_sums(line, fitted, residuals):
    return np.var(line["y"], ddof=1), np.var(fitted, ddof=1), np.var(residuals, ddof=1)


@exercise(
    points=2,
    forbid=["corr", "corrcoef", "pearsonr", "linregress"],
    cases=[
        Case("rising", cloud(7, 1.5), public=True),
        Case("falling", cloud(12, -2)),
        Case("weak", cloud(90, 0.4)),
    ],
)
def pearson_r(x, y):
    """Pearson's correlation."""
    return regression.correlation(x, y)


@pearson_r.accepts
def from_the_covariance(x, y):
    return np.cov(x, y)[0, 1] / (x.std(ddof=1) * y.std(ddof=1))


@pearson_r.accepts
def from_deviations(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    corr = dx @ dy / np.sqrt((dx @ dx) * (dy @ dy))
    return corr


@pearson_r.mistake("The covariance divides by n − 1 and the standard deviations by n, so r can even pass 1.", 0.5)
def mixed_divisors(x, y):
    return np.cov(x, y)[0, 1] / (x.std() * y.std())


@pearson_r.mistake("One standard deviation divides by n, and the rest by n − 1. Use one divisor throughout.", 0.5)
def one_divisor_missed(x, y):
    return np.cov(x, y)[0, 1] / (x.std(ddof=1) * y.std())


@pearson_r.mistake("The covariance divides by n and the standard deviations by n − 1, so r is too near zero.", 0.5)
def covariance_over_n(x, y):
    return np.mean((x - x.mean()) * (y - y.mean())) / (x.std(ddof=1) * y.std(ddof=1))


@pearson_r.mistake("This divides by the variances. For the units to cancel, it takes the standard deviations.")
def over_variances(x, y):
    return np.cov(x, y)[0, 1] / (x.var(ddof=1) * y.var(ddof=1))


@pearson_r.mistake("This is r², which has lost the direction of the relation.", credit=0.25)
def squared(x, y):
    return np.cov(x, y)[0, 1] ** 2 / (x.var(ddof=1) * y.var(ddof=1))


@value(points=2)
def three_r_squared(line, curve, no_signal):
    """R² of three lines."""
    tables = {"line": line, "curve": curve, "no_signal": no_signal}
    return {name: regression.correlation(table["x"], table["y"]) ** 2 for name, table in tables.items()}


@three_r_squared.accepts
def from_three_fits(line, curve, no_signal):
    return [smf.ols("y ~ x", table).fit().rsquared for table in (line, curve, no_signal)]


@three_r_squared.accepts
def with_scikit_learn(line, curve, no_signal):
    return [LinearRegression().fit(t[["x"]], t["y"]).score(t[["x"]], t["y"]) for t in (line, curve, no_signal)]


@three_r_squared.mistake("These are the correlations r. The share of variation explained is their square.", 0.25)
def r_for_r_squared(line, curve, no_signal):
    return [table["x"].corr(table["y"]) for table in (line, curve, no_signal)]


@three_r_squared.mistake("These are the shares that the lines leave unexplained.", credit=0.25)
def unexplained_shares(line, curve, no_signal):
    return [1 - table["x"].corr(table["y"]) ** 2 for table in (line, curve, no_signal)]


@three_r_squared.mistake("These are adjusted for the number of inputs. The task asks for the plain R².", credit=0.5)
def adjusted(line, curve, no_signal):
    return [smf.ols("y ~ x", table).fit().rsquared_adj for table in (line, curve, no_signal)]


@three_r_squared.mistake("These lines have no intercept, and statsmodels then measures TSS about zero.")
def no_constant(line, curve, no_signal):
    return [sm.OLS(table["y"], table["x"]).fit().rsquared for table in (line, curve, no_signal)]


@choice(
    options={
        "a": "In `curve`, x predicts y almost exactly. r and a line's R² see only the straight part of a relation.",
        "b": "The rise and the fall of `curve` cancel in a line, so a curve would help. Nothing helps `no_signal`.",
        "c": "That holds for `curve`, but the points of `no_signal` follow no shape at all.",
        "d": "More rows pin a line down more precisely. They neither straighten a curve nor remove noise.",
    }
)
def why_lines_fail(curve, no_signal):
    """Two reasons for a low R²."""
    return "a" if parabola_gain(curve) < 0.5 else "b" if parabola_gain(no_signal) < 0.5 else "c"


@choice(
    options={
        "a": "A steadily rising curve can have a very high r. Only a plot shows whether the shape is right.",
        "b": "r tells how closely the points follow a line, not how steep it is. The slope also depends on the units.",
        "c": "No point stands apart from the rest. All of them follow one smooth curve.",
        "d": "The residuals of a right model show no pattern. These are positive at both ends and negative between.",
    }
)
def high_r(bend):
    """A high correlation."""
    return "a" if regression.correlation(bend["x"], bend["y"]) > 0.9 and parabola_gain(bend) > 0.8 else "d"


@value(points=1)
def exam_line(exams):
    """A line from scikit-learn."""
    return regression.regression_line(exams["midterm"], exams["final"])


@exam_line.accepts
def with_scikit_learn(exams):
    model = LinearRegression().fit(exams[["midterm"]], exams["final"])
    return model.intercept_, model.coef_[0]


@exam_line.accepts
def with_a_table_as_response(exams):
    model = LinearRegression().fit(exams[["midterm"]], exams[["final"]])
    return model.intercept_, model.coef_


@exam_line.accepts
def with_statsmodels(exams):
    return smf.ols("final ~ midterm", exams).fit().params


@exam_line.mistake("The slope is given twice. `coef_` holds only slopes; the intercept is kept apart.", credit=0.25)
def slope_as_intercept(exams):
    model = LinearRegression().fit(exams[["midterm"]], exams["final"])
    return model.coef_[0], model.coef_[0]


@exam_line.mistake("Both numbers are right, but the intercept comes first.", credit=0.5)
def slope_first(exams):
    return np.polyfit(exams["midterm"], exams["final"], 1)


@exam_line.mistake("This predicts the midterm from the final. scikit-learn takes the inputs first, then the response.")
def x_and_y_swapped(exams):
    model = LinearRegression().fit(exams[["final"]], exams["midterm"])
    return model.intercept_, model.coef_[0]


@value(points=1, zero=1e-9)
def standardised_slope(exams):
    """Standardised regression."""
    midterm, final = regression.standardise(exams["midterm"]), regression.standardise(exams["final"])
    return regression.regression_line(midterm, final).slope


@standardised_slope.accepts
def from_standard_scores(exams):
    standardised = (exams - exams.mean()) / exams.std()
    return smf.ols("final ~ midterm", standardised).fit().params["midterm"]


@standardised_slope.accepts
def as_the_correlation(exams):
    return exams["midterm"].corr(exams["final"])


@standardised_slope.mistake("This is the slope in marks. Centring alone leaves it unchanged: rescale both columns.")
def only_centred(exams):
    return np.polyfit(exams["midterm"], exams["final"], 1)[0]


@standardised_slope.mistake("Only the midterm is standardised, so this is in final marks per standard deviation.", 0.25)
def only_the_input(exams):
    return np.polyfit(exams["midterm"] / exams["midterm"].std(), exams["final"], 1)[0]


@standardised_slope.mistake("This divides each column by its variance, not by its standard deviation.", credit=0.25)
def over_variances(exams):
    scaled = (exams - exams.mean()) / exams.var()
    return np.polyfit(scaled["midterm"], scaled["final"], 1)[0]


@standardised_slope.mistake("The midterm's standard deviation divides by n, but the final's by n − 1.", credit=0.5)
def midterm_over_n(exams):
    return np.polyfit(exams["midterm"] / np.std(exams["midterm"]), exams["final"] / exams["final"].std(), 1)[0]


@standardised_slope.mistake("The final's standard deviation divides by n, but the midterm's by n − 1.", credit=0.5)
def final_over_n(exams):
    return np.polyfit(exams["midterm"] / exams["midterm"].std(), exams["final"] / np.std(exams["final"]), 1)[0]


@standardised_slope.mistake("This is zero, as the intercept of a standardised line always is. Give the slope.")
def the_intercept(exams):
    standardised = (exams - exams.mean()) / exams.std()
    return np.polyfit(standardised["midterm"], standardised["final"], 1)[1]


@written(
    rubric={
        "Says that a group chosen for low marks was partly unlucky, and so rises on average even untutored": 1,
        "Proposes a comparison with equally low scorers who are not tutored, such as a random half": 1,
    }
)
def tutoring():
    """Did the tutoring work?"""
    return """
    The lowest midterm marks come partly from low ability and partly from bad luck, and the luck does not carry over.
    So this group's expected standardised mark in the final is only $r$ times its midterm one, which is a rise even
    without tutoring: the simulated students had none. A fair test would tutor a random half of the low scorers, and
    compare their finals with the other half's. Both halves regress to the mean alike, so a gap beyond chance is the
    tutoring's effect.
    """


@written(
    rubric={
        "Names temperature as a common cause of sales and rescues": 1,
        "Says that closing the kiosk would not reduce rescues": 0.5,
        "Says that the line can still predict rescues from sales": 0.5,
    }
)
def cause():
    """Should the kiosk close?"""
    return """
    Hot days bring both more ice creams and more swimmers: temperature is a common cause, or *confounder*. Among days of
    one temperature, sales and rescues are unrelated. Closing the kiosk does not change the weather, so it would not
    reduce rescues. While the kiosk trades as usual, the line is still useful for prediction, since high sales signal a
    day on which more lifeguards are needed.
    """
