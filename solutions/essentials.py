"""Twelve small functions that the rest of the course builds on.

The cases are chosen so that near misses differ: few rows, means away from zero, and moderate p-values. Others
catch what is right only on typical inputs: zeros, ties, negative values and extremes.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy
import seaborn as sns
import statsmodels.api as sm
import statsmodels.formula.api as smf

from grader import regression
from grader.authoring import Case, exercise


def errors(n, shift=0.0, skewed=False):
    def draw(rng):
        size = rng.gamma(1.5, 2000, n) if skewed else rng.uniform(0.5, 4, n)
        return (size * rng.permutation(np.resize([1, -1, 1], n)) + shift).round(3)

    return draw


def whole_errors(rng):
    return rng.permutation(np.r_[0, 0, 3, 3, -3, 7, rng.integers(-6, 7, 7)]).astype(float)


def predictions(n, shrink=0.7, bias=1.0, shift=0):
    def draw(rng):
        y = rng.permutation(np.linspace(6, 18, n)) + rng.normal(0, 0.5, n)
        return (y + shift).round(3), (12 + shift + shrink * (y - 12) + bias + rng.uniform(-1.5, 1.5, n)).round(3)

    return draw


def summary(n, p):
    return lambda rng: (round(rng.uniform(0.55, 0.85), 3), n, p)


def line(n, intercept, slope):
    def draw(rng):
        x = rng.permutation(np.linspace(1, 9, n)) + rng.uniform(-0.4, 0.4, n)
        return x.round(3), (intercept + slope * x + rng.uniform(-2, 2, n)).round(3)

    return draw


def repeated_x(rng):
    x = rng.permutation(np.repeat([-4.0, -1, 0, 2, 3], [1, 5, 2, 7, 3]))
    return x, (2 + 4 * x + rng.uniform(-3, 3, len(x))).round(3)


def table(n, levels, lowest=1, decimals=3):
    def draw(rng):
        g = rng.permutation(np.resize(np.arange(1, levels + 1), n))
        x1 = rng.uniform(lowest, 9, n).round(decimals)
        x2 = 3 + 0.4 * x1 + rng.normal(0, 1.5, n)
        y = 4 + 1.5 * x1 + 0.3 * x2 + (g % 2) * (1 + 0.2 * x1) + rng.normal(0, 2, n)
        return pd.DataFrame({"y": y, "x1": x1, "x2": x2, "g": g}).round(3)

    return draw


def system(n, inputs, unit=1):
    def draw(rng):
        X = np.column_stack([np.ones(n), (rng.normal(2, 1.5, (n, inputs)) + rng.normal(0, 0.7, (n, 1))).round(3)])
        X[:, -1] *= unit
        beta = rng.uniform(2, 5, inputs + 1) * np.resize([1, -1], inputs + 1)
        return X, (X @ beta + rng.normal(0, 0.5, n)).round(3)

    return draw


def correlated(n, names):
    def draw(rng):
        shared = rng.normal(0, 1, (n, 1)) * np.roll(np.linspace(0.7, 2.5, len(names)), 1)  # so that sorting shows
        predictors = pd.DataFrame(shared + rng.normal(5, 1, (n, len(names))), columns=names).round(3)
        return predictors.astype({"age": int} if "age" in names else {})

    return draw


def nearly_dependent(rng):
    """Parts of a whole: negative correlations, unlike units, and factors in the thousands."""
    parts = rng.dirichlet([4, 3, 5], 40) * [100, 1, 1000] + rng.normal(0, [0.2, 0.002, 2], (40, 3))
    return pd.DataFrame(parts, columns=["sand", "clay", "silt"]).round(4)


def comparison(n, levels, small, large, p_values=(0.002, 0.5)):
    def draw(rng):
        while True:
            data = table(n, levels)(rng)
            test = regression.nested_f_test(regression.fit(small, data), regression.fit(large, data))
            if p_values[0] <= test.p_value <= p_values[1]:
                return data, small, large

    return draw


def new_point(n, low, high):
    return lambda rng: (table(n, 3)(rng), round(rng.uniform(low, high), 2))


RESIDUALS = [
    Case("six residuals", errors(6, shift=0.4), public=True),
    Case("mean far from zero", errors(15, shift=-2)),
    Case("many, and skewed", errors(300, skewed=True)),
    Case("three small residuals", lambda rng: (rng.uniform(0.11, 0.4, 3) * [1, -1, 1]).round(3)),
    Case("zeros and ties", whole_errors),
]


@exercise(points=2, cases=RESIDUALS)
def rmse(residuals):
    """Root mean squared error."""
    return regression.rmse(residuals)


@rmse.accepts
def with_numpy(residuals):
    return np.sqrt(np.mean(np.square(residuals)))


@rmse.accepts
def with_a_loop(residuals):
    total = 0
    for residual in residuals:
        total += residual**2
    return (total / len(residuals)) ** 0.5


@rmse.accepts
def as_a_length(residuals):
    return np.linalg.norm(residuals) / np.sqrt(residuals.size)


@rmse.mistake("This is the mean squared error. Its units are those of y squared.", credit=0.5)
def no_square_root(residuals):
    return np.mean(np.square(residuals))


@rmse.mistake("This is the standard deviation, which measures spread about the residuals' own mean, not about zero.")
def standard_deviation(residuals):
    return np.std(residuals)


@rmse.mistake("This divides by n − 1. RMSE is a plain average of the squares, with no correction.", credit=0.5)
def divides_by_n_minus_1(residuals):
    return np.sqrt(np.sum(residuals**2) / (len(residuals) - 1))


@rmse.mistake("This divides by n − 2, which gives a line's residual standard error. RMSE averages over all n.", 0.5)
def divides_by_n_minus_2(residuals):
    return np.sqrt(np.sum(residuals**2) / (len(residuals) - 2))


@rmse.mistake("This is the root of the sum of squares, so it grows with the number of residuals.")
def sum_not_mean(residuals):
    return np.sqrt(np.sum(residuals**2))


@rmse.mistake("This is the mean absolute error. A root taken before averaging only undoes each square.")
def root_before_mean(residuals):
    return np.mean(np.sqrt(residuals**2))


@rmse.mistake("The division by n belongs under the root: average first.")
def divides_outside_root(residuals):
    return np.sqrt(np.sum(residuals**2)) / len(residuals)


@rmse.mistake("This is the sample standard deviation: it subtracts the residuals' mean, and divides by n − 1.")
def sample_standard_deviation(residuals):
    return np.std(residuals, ddof=1)


@exercise(points=2, cases=RESIDUALS)
def mae(residuals):
    """Mean absolute error."""
    return regression.mae(residuals)


@mae.accepts
def with_numpy(residuals):
    return np.mean(np.abs(residuals))


@mae.accepts
def in_plain_python(residuals):
    return sum(abs(residual) for residual in residuals) / len(residuals)


@mae.accepts
def with_pandas(residuals):
    return pd.Series(residuals).abs().mean()


@mae.mistake("This is the mean residual, in which errors above and below cancel.")
def no_absolute_value(residuals):
    return np.mean(residuals)


@mae.mistake("The signs are dropped too late: by then, errors above and below have cancelled.")
def absolute_of_mean(residuals):
    return abs(np.mean(residuals))


@mae.mistake("This is the total error, which grows with the number of residuals.", credit=0.25)
def sum_not_mean(residuals):
    return np.sum(np.abs(residuals))


@mae.mistake("This is the median absolute error. The M of MAE is the mean.", credit=0.25)
def median_not_mean(residuals):
    return np.median(np.abs(residuals))


@mae.mistake("This measures distance from the residuals' own mean. An error is a distance from zero.")
def about_the_mean(residuals):
    return np.mean(np.abs(residuals - residuals.mean()))


@exercise(
    points=2,
    cases=[
        Case("eight predictions", predictions(8), public=True),
        Case("biased predictions", predictions(40, shrink=0.9, bias=-2, shift=-10)),
        Case("worse than the mean", predictions(25, shrink=-0.8)),
        Case("close predictions", predictions(120, shrink=0.95, bias=0.2)),
    ],
)
def r_squared(y, fitted):
    """R², the share of variation explained."""
    return regression.r_squared(y, fitted)


@r_squared.accepts
def from_sums_of_squares(y, fitted):
    rss = np.sum((y - fitted) ** 2)
    tss = np.sum((y - y.mean()) ** 2)
    return 1 - rss / tss


@r_squared.accepts
def from_the_variance(y, fitted):
    return 1 - np.mean((y - fitted) ** 2) / np.var(y)


@r_squared.accepts
def from_dot_products(y, fitted):
    error, spread = y - fitted, y - np.mean(y)
    return (spread @ spread - error @ error) / (spread @ spread)


@r_squared.mistake("This is the squared correlation. It equals R² only for least squares, and cannot see a bias.", 0.5)
def squared_correlation(y, fitted):
    return np.corrcoef(y, fitted)[0, 1] ** 2


@r_squared.mistake("This is the share of the variation that is left unexplained.", credit=0.25)
def unexplained_share(y, fitted):
    return np.sum((y - fitted) ** 2) / np.sum((y - y.mean()) ** 2)


@r_squared.mistake("The total sum of squares measures y about its mean, not about zero.")
def uncentred_total(y, fitted):
    return 1 - np.sum((y - fitted) ** 2) / np.sum(y**2)


@r_squared.mistake("Explained over total equals R² only for least squares. Start from the residuals.", credit=0.5)
def explained_over_total(y, fitted):
    return np.sum((fitted - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2)


@r_squared.mistake("This is the correlation r, not R².")
def correlation(y, fitted):
    return np.corrcoef(y, fitted)[0, 1]


@r_squared.mistake("The total sum of squares is that of the observed values. Here y and `fitted` have swapped roles.")
def roles_swapped(y, fitted):
    return 1 - np.sum((y - fitted) ** 2) / np.sum((fitted - fitted.mean()) ** 2)


@r_squared.mistake("The variance of the residuals removes their mean, so it forgives a bias. RSS does not.", 0.5)
def variance_of_residuals(y, fitted):
    return 1 - np.var(y - fitted) / np.var(y)


@r_squared.mistake("This never goes below 0, but a model that does worse than the mean has a negative R².", 0.5)
def never_negative(y, fitted):
    return max(0, 1 - np.mean((y - fitted) ** 2) / np.var(y))


@exercise(
    points=2,
    cases=[
        Case("two predictors", summary(12, 2), public=True),
        Case("one predictor", summary(9, 1)),
        Case("many predictors", summary(30, 9)),
        Case("negative result", lambda rng: (round(rng.uniform(0.05, 0.2), 3), 7, 5)),
    ],
)
def adjusted_r_squared(r2, n, p):
    """Adjusted R²."""
    return regression.adjusted_r_squared(r2, n, p)


@adjusted_r_squared.accepts
def by_the_formula(r2, n, p):
    return 1 - (1 - r2) * (n - 1) / (n - p - 1)


@adjusted_r_squared.accepts
def as_a_penalty(r2, n, p):
    return r2 - (1 - r2) * p / (n - p - 1)


@adjusted_r_squared.accepts
def from_mean_squares(r2, n, p):
    residual, total = (1 - r2) / (n - (p + 1)), 1 / (n - 1)
    return 1 - residual / total


@adjusted_r_squared.mistake("The intercept uses a degree of freedom too, and `p` does not count it.", credit=0.5)
def intercept_not_counted(r2, n, p):
    return 1 - (1 - r2) * (n - 1) / (n - p)


@adjusted_r_squared.mistake("The ratio of degrees of freedom is upside down, so more predictors raise the result.")
def ratio_inverted(r2, n, p):
    return 1 - (1 - r2) * (n - p - 1) / (n - 1)


@adjusted_r_squared.mistake("TSS is measured about a mean, so it has one degree of freedom fewer than n.", credit=0.5)
def total_uses_n(r2, n, p):
    return 1 - (1 - r2) * n / (n - p - 1)


@adjusted_r_squared.mistake("`r2` is already squared.", credit=0.25)
def squared_again(r2, n, p):
    return 1 - (1 - r2**2) * (n - 1) / (n - p - 1)


@adjusted_r_squared.mistake("This is R² itself, with no penalty for the predictors.")
def not_adjusted(r2, n, p):
    return r2


@exercise(
    points=2,
    cases=[
        Case("rising line", line(7, 8, 1.5), public=True),
        Case("falling line", line(30, 20, -2.5)),
        Case("negative intercept", line(90, -6, 0.6)),
        Case("repeated and negative x", repeated_x),
    ],
)
def regression_line(x, y):
    """The least-squares line."""
    return regression.regression_line(x, y)


@regression_line.accepts
def from_deviations(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = np.sum(dx * dy) / np.sum(dx**2)
    return y.mean() - slope * x.mean(), slope


@regression_line.accepts
def with_polyfit(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    return {"slope": slope, "intercept": intercept}


@regression_line.accepts
def with_statsmodels(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit().params


@regression_line.mistake("Both numbers are right, but the intercept comes first. `np.polyfit` puts it last.", 0.5)
def slope_first(x, y):
    return np.polyfit(x, y, 1)


@regression_line.mistake("The covariance divides by n − 1 and the variance by n. Their divisors must agree.", 0.5)
def mixed_divisors(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return y.mean() - slope * x.mean(), slope


@regression_line.mistake("This line predicts x from y. The two regressions are different lines.")
def x_and_y_swapped(x, y):
    slope, intercept = np.polyfit(y, x, 1)
    return intercept, slope


@regression_line.mistake("The slope is given twice. The intercept is the line's height at x = 0.", credit=0.25)
def slope_twice(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return slope, slope


@regression_line.mistake("The correlation is the slope only when x and y have the same spread.")
def correlation_as_slope(x, y):
    slope = np.corrcoef(x, y)[0, 1]
    return y.mean() - slope * x.mean(), slope


@regression_line.mistake(
    "The slope is right, but this line misses the point of means. Check the intercept's sign.", 0.5
)
def intercept_adds(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return y.mean() + slope * x.mean(), slope


TABLES = [
    Case("three levels", table(15, 3), public=True),
    Case("four levels", table(40, 4, lowest=-6)),
    Case("eleven levels", table(88, 11, decimals=1)),  # more rows than values of x1, so some are tied
]


@exercise(points=2, cases=TABLES, form="design")
def design_matrix(data):
    """A design matrix with a factor."""
    return regression.design_matrix("x1 + C(g)", data)


@design_matrix.accepts
def with_patsy(data):
    return patsy.dmatrix("x1 + C(g)", data, return_type="dataframe")


@design_matrix.accepts
def with_dummies(data):
    dummies = pd.get_dummies(data["g"], prefix="g", drop_first=True)
    return dummies.assign(x1=data["x1"], const=1)


@design_matrix.accepts
def last_level_as_reference(data):
    indicators = [data["g"] == level for level in sorted(set(data["g"]))[:-1]]
    return np.column_stack([np.ones(len(data)), data["x1"], *indicators])


@design_matrix.mistake("`g` went in as a number, which forces equal steps between its levels. It is a factor.")
def factor_as_number(data):
    return patsy.dmatrix("x1 + g", data)


@design_matrix.mistake("The indicators of all levels add up to the intercept, so the rank is not full.", credit=0.5)
def all_dummies_and_intercept(data):
    return pd.get_dummies(data["g"], dtype=float).assign(x1=data["x1"], const=1)


@design_matrix.mistake("There is no intercept, so the reference level's line is forced through the origin.", 0.5)
def no_intercept(data):
    return pd.get_dummies(data["g"], drop_first=True, dtype=float).assign(x1=data["x1"])


@design_matrix.mistake("`x2` is in the table, but not in this model.", credit=0.5)
def includes_x2(data):
    return patsy.dmatrix("x1 + x2 + C(g)", data)


@design_matrix.mistake("The response is among the columns. A design holds only what predicts it.")
def includes_response(data):
    return patsy.dmatrix("y + x1 + C(g)", data)


@design_matrix.mistake("The columns are right, but `x1` has lost its decimals. Convert to `float`, not to `int`.", 0.5)
def cut_to_integers(data):
    return patsy.dmatrix("x1 + C(g)", data, return_type="dataframe").astype(int)


@design_matrix.mistake("This assumes that `g` has three levels. Read them from the data.", credit=0.5)
def three_levels_only(data):
    return np.column_stack([np.ones(len(data)), data["x1"], data["g"] == 2, data["g"] == 3])


@exercise(
    points=2,
    cases=[
        Case("two predictors", system(8, 2), public=True),
        Case("one predictor", system(20, 1)),
        Case("five predictors", system(60, 5, unit=300)),
    ],
)
def ols_coefficients(X, y):
    """Least-squares coefficients."""
    return regression.coefficients(X, y)


@ols_coefficients.accepts
def by_the_normal_equations(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


@ols_coefficients.accepts
def with_lstsq(X, y):
    return np.linalg.lstsq(X, y.reshape(-1, 1))[0]


@ols_coefficients.accepts
def with_qr(X, y):
    Q, R = np.linalg.qr(X)
    return list(np.linalg.inv(R) @ Q.T @ y)


@ols_coefficients.mistake("`X` has its column of ones already. With a second, the intercept is split in two.", 0.25)
def second_intercept(X, y):
    return np.linalg.pinv(np.column_stack([np.ones(len(y)), X])) @ y


@ols_coefficients.mistake("These are the fitted values, one for each row. There is one coefficient for each column.")
def fitted_values(X, y):
    return X @ np.linalg.solve(X.T @ X, X.T @ y)


@ols_coefficients.mistake("`** -1` and `1 /` invert each element. The normal equations need the matrix inverse.")
def elementwise_inverse(X, y):
    return (X.T @ X) ** -1 @ X.T @ y


@ols_coefficients.mistake("The slopes are right, but the coefficient of the column of ones is left out.", 0.5)
def intercept_left_out(X, y):
    return np.linalg.lstsq(X, y)[0][1:]


@ols_coefficients.mistake(
    "The intercept is 0: a library fitted one of its own and keeps it apart from the slopes.", 0.5
)
def intercept_is_zero(X, y):
    return np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]


@ols_coefficients.mistake("Each column is fitted by itself here. Correlated columns must be fitted together.")
def one_column_at_a_time(X, y):
    return X.T @ y / np.sum(X**2, axis=0)


@exercise(points=2, cases=TABLES, library="statsmodels")
def fit_interaction(data):
    """A line for each level."""
    return regression.fit("y ~ x1 * C(g)", data)


@fit_interaction.accepts
def with_a_star(data):
    return smf.ols("y ~ x1 * C(g)", data).fit()


@fit_interaction.accepts
def with_categories(data):
    return smf.ols("y ~ g + x1 + x1:g", data.astype({"g": "category"})).fit()


@fit_interaction.accepts
def one_line_per_level(data):
    levels = pd.get_dummies(data["g"], dtype=float).to_numpy()
    return sm.OLS(data["y"], np.hstack([levels, levels * data[["x1"]].to_numpy()])).fit()


@fit_interaction.mistake("`g` went in as a number, so the levels' lines can only change in equal steps.", credit=0.25)
def factor_as_number(data):
    return smf.ols("y ~ x1 * g", data).fit()


@fit_interaction.mistake("These lines are parallel. An interaction lets each level have its own slope.", credit=0.25)
def no_interaction(data):
    return smf.ols("y ~ x1 + C(g)", data).fit()


@fit_interaction.mistake(
    "All the lines share one intercept: the interaction is in, but not the main effect of `g`.", 0.25
)
def no_main_effect(data):
    return smf.ols("y ~ x1:C(g)", data).fit()


@fit_interaction.mistake("`x2` is in the table, but not in this model.", credit=0.5)
def includes_x2(data):
    return smf.ols("y ~ x1 * C(g) + x2", data).fit()


@fit_interaction.mistake("`g` is a factor in the main effect, but a number in the interaction.", credit=0.5)
def number_in_interaction(data):
    return smf.ols("y ~ x1 + C(g) + x1:g", data).fit()


@exercise(
    points=2,
    cases=[
        Case("three predictors", correlated(20, ["x1", "x2", "x3"]), public=True),
        Case("other names", correlated(50, ["width", "age", "load", "depth"])),
        Case("two predictors", correlated(30, ["x1", "x2"])),
        Case("nearly dependent", nearly_dependent),
    ],
)
def vif(predictors):
    """Variance inflation factors."""
    return regression.vif(predictors)


@vif.accepts
def by_regressions(predictors):
    factors = {}
    for name in predictors.columns:
        others = sm.add_constant(predictors.drop(columns=name))
        factors[name] = 1 / (1 - sm.OLS(predictors[name], others).fit().rsquared)
    return pd.Series(factors)


@vif.accepts
def from_the_correlations(predictors):
    return np.diag(np.linalg.inv(predictors.corr()))


@vif.accepts
def with_statsmodels(predictors):
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    X = sm.add_constant(predictors).to_numpy()
    return [variance_inflation_factor(X, column) for column in range(1, X.shape[1])]


@vif.mistake("Each predictor was regressed on the others with no intercept, so their means inflate the result.", 0.5)
def no_intercept(predictors):
    X = predictors.to_numpy()
    return np.diag(np.linalg.inv(X.T @ X)) * np.sum(X**2, axis=0)


@vif.mistake("These are the tolerances, 1 − R². A variance inflation factor is never below 1.", credit=0.25)
def tolerances(predictors):
    return 1 / np.diag(np.linalg.inv(predictors.corr()))


@vif.mistake("These are the R² of each predictor on the others. One step remains.", credit=0.25)
def r_squared_only(predictors):
    return 1 - 1 / np.diag(np.linalg.inv(predictors.corr()))


@vif.mistake("The constant has a factor of its own here. Give one for each predictor alone.", credit=0.5)
def constant_included(predictors):
    X = sm.add_constant(predictors).to_numpy()
    return np.diag(np.linalg.inv(X.T @ X)) * np.append(len(X), len(X) * X[:, 1:].var(axis=0))


@vif.mistake("The inverse of the covariance matrix depends on each predictor's units. A VIF does not.")
def covariance_not_correlation(predictors):
    return np.diag(np.linalg.inv(predictors.cov()))


@vif.mistake("R² is squared once more here. `rsquared` is the square already.", credit=0.25)
def squared_again(predictors):
    r2 = 1 - 1 / np.diag(np.linalg.inv(predictors.corr()))
    return 1 / (1 - r2**2)


@exercise(
    points=2,
    p_values=True,
    cases=[
        Case("adding a factor", comparison(18, 3, "y ~ x1", "y ~ x1 + C(g)"), public=True),
        Case("adding one number", comparison(14, 3, "y ~ x1", "y ~ x1 + x2", p_values=(0.55, 0.7))),
        Case("adding an interaction", comparison(40, 4, "y ~ x1 + C(g)", "y ~ x1 * C(g)")),
        Case("overwhelming evidence", comparison(150, 3, "y ~ 1", "y ~ x1 + x2", p_values=(0, 1))),
    ],
)
def nested_f_test(data, small, large):
    """The F test of nested models."""
    return regression.nested_f_test(regression.fit(small, data), regression.fit(large, data))


@nested_f_test.accepts
def by_the_formula(data, small, large):
    from scipy import stats

    restricted, full = smf.ols(small, data).fit(), smf.ols(large, data).fit()
    added = restricted.df_resid - full.df_resid
    f = (restricted.ssr - full.ssr) / added / (full.ssr / full.df_resid)
    return f, stats.f.sf(f, added, full.df_resid)


@nested_f_test.accepts
def with_compare_f_test(data, small, large):
    return smf.ols(large, data).fit().compare_f_test(smf.ols(small, data).fit())[:2]


@nested_f_test.accepts
def with_an_anova_table(data, small, large):
    anova = sm.stats.anova_lm(smf.ols(small, data).fit(), smf.ols(large, data).fit())
    return anova.loc[1, ["F", "Pr(>F)"]]


@nested_f_test.mistake("This is the large model's overall F test, against no predictors at all, not against `small`.")
def overall_test(data, small, large):
    full = smf.ols(large, data).fit()
    return full.fvalue, full.f_pvalue


@nested_f_test.mistake("F is right, but this is the area below it. Large values of F are the surprising ones.", 0.5)
def lower_tail(data, small, large):
    f, p, _ = smf.ols(large, data).fit().compare_f_test(smf.ols(small, data).fit())
    return f, 1 - p


@nested_f_test.mistake("The drop in RSS must be shared out over the coefficients that were added.", credit=0.25)
def drop_not_divided(data, small, large):
    from scipy import stats

    restricted, full = smf.ols(small, data).fit(), smf.ols(large, data).fit()
    f = (restricted.ssr - full.ssr) / full.mse_resid
    return f, stats.f.sf(f, restricted.df_resid - full.df_resid, full.df_resid)


@nested_f_test.mistake("F and the p-value are right, but a third number follows. Return only those two.", credit=0.75)
def degrees_of_freedom_too(data, small, large):
    return smf.ols(large, data).fit().compare_f_test(smf.ols(small, data).fit())


@nested_f_test.mistake("Both numbers are right, but F comes first.", credit=0.5)
def p_value_first(data, small, large):
    f, p, _ = smf.ols(large, data).fit().compare_f_test(smf.ols(small, data).fit())
    return p, f


@nested_f_test.mistake(
    "The denominator comes from the small model here. Only the large one estimates σ² either way.", 0.25
)
def small_model_variance(data, small, large):
    from scipy import stats

    restricted, full = smf.ols(small, data).fit(), smf.ols(large, data).fit()
    added = restricted.df_resid - full.df_resid
    f = (restricted.ssr - full.ssr) / added / restricted.mse_resid
    return f, stats.f.sf(f, added, restricted.df_resid)


@exercise(
    points=2,
    cases=[
        Case("within the data", new_point(12, 6, 8), public=True),
        Case("few rows", new_point(6, 0, 0)),
        Case("beyond the data", new_point(45, 12, 15)),
        Case("negative prediction", new_point(20, -14, -10)),
    ],
)
def prediction_interval(data, x1):
    """A prediction interval."""
    return regression.prediction_interval(regression.fit("y ~ x1", data), {"x1": x1}).iloc[0]


@prediction_interval.accepts
def with_summary_frame(data, x1):
    fit = smf.ols("y ~ x1", data).fit()
    row = fit.get_prediction(pd.DataFrame({"x1": [x1]})).summary_frame(alpha=0.05).iloc[0]
    return row["obs_ci_lower"], row["obs_ci_upper"]


@prediction_interval.accepts
def with_conf_int(data, x1):
    return sm.OLS(data["y"], sm.add_constant(data["x1"])).fit().get_prediction([1, x1]).conf_int(obs=True)


@prediction_interval.accepts
def by_the_formula(data, x1):
    from scipy import stats

    x, y, n = data["x1"], data["y"], len(data)
    slope, intercept = np.polyfit(x, y, 1)
    variance = np.sum((y - intercept - slope * x) ** 2) / (n - 2)
    error = np.sqrt(variance * (1 + 1 / n + (x1 - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)))
    return stats.t.interval(0.95, n - 2, intercept + slope * x1, error)


@prediction_interval.mistake(
    "This is the confidence interval for the mean. A new observation has noise of its own.", 0.25
)
def confidence_interval(data, x1):
    return smf.ols("y ~ x1", data).fit().get_prediction({"x1": [x1]}).conf_int()


@prediction_interval.mistake("This uses the normal quantile. σ is estimated, so the interval needs Student's t.", 0.5)
def z_for_t(data, x1):
    prediction = smf.ols("y ~ x1", data).fit().get_prediction({"x1": [x1]})
    return prediction.predicted_mean + np.array([-1.959963984540054, 1.959963984540054]) * prediction.se_obs


@prediction_interval.mistake("1.96 is the normal quantile. σ is estimated, so the interval needs Student's t.", 0.5)
def typed_z_for_t(data, x1):
    prediction = smf.ols("y ~ x1", data).fit().get_prediction({"x1": [x1]})
    return prediction.predicted_mean + np.array([-1.96, 1.96]) * prediction.se_obs


@prediction_interval.mistake("This is a 90% interval. A 95% one leaves 2.5% in each tail.", credit=0.5)
def ninety_percent(data, x1):
    return smf.ols("y ~ x1", data).fit().get_prediction({"x1": [x1]}).conf_int(obs=True, alpha=0.1)


@prediction_interval.mistake("This is a 5% interval: `alpha` is the share left outside.", credit=0.5)
def alpha_as_level(data, x1):
    return smf.ols("y ~ x1", data).fit().get_prediction({"x1": [x1]}).conf_int(obs=True, alpha=0.95)


@prediction_interval.mistake("This allows for the noise, but not for the uncertainty of the line itself.", credit=0.25)
def line_taken_as_exact(data, x1):
    from scipy import stats

    fit = smf.ols("y ~ x1", data).fit()
    return stats.t.interval(0.95, fit.df_resid, fit.predict({"x1": [x1]}).iloc[0], np.sqrt(fit.scale))


@exercise(points=2, cases=[Case("twenty rows", table(20, 3), public=True), Case("sixty rows", table(60, 4))])
def residual_plot(data):
    """Residuals against fitted values."""
    return regression.residual_plot(regression.fit("y ~ x1", data))


@residual_plot.accepts
def with_matplotlib(data):
    fit = smf.ols("y ~ x1", data).fit()
    _, ax = plt.subplots()
    ax.scatter(fit.fittedvalues, fit.resid)
    ax.axhline(0, color="grey")
    ax.set(xlabel="Fitted value", ylabel="Residual")
    return ax


@residual_plot.accepts
def with_seaborn(data):
    fit = smf.ols("y ~ x1", data).fit()
    return sns.scatterplot(x=fit.fittedvalues, y=fit.resid)


@residual_plot.accepts
def with_markers(data):
    ordered = data.sort_values("x1")
    fitted = np.polyval(np.polyfit(ordered["x1"], ordered["y"], 1), ordered["x1"])
    plt.plot(fitted, ordered["y"] - fitted, "o")
    return plt.gcf()


@residual_plot.mistake("The horizontal axis shows `x1`. Fitted values serve for any number of predictors.", 0.5)
def against_the_predictor(data):
    plt.scatter(data["x1"], smf.ols("y ~ x1", data).fit().resid)
    return plt.gca()


@residual_plot.mistake("The horizontal axis shows the observed y, with which residuals are always correlated.", 0.25)
def against_the_response(data):
    plt.scatter(data["y"], smf.ols("y ~ x1", data).fit().resid)
    return plt.gca()


@residual_plot.mistake("The axes are swapped. Residuals go on the vertical one.", credit=0.5)
def axes_swapped(data):
    fit = smf.ols("y ~ x1", data).fit()
    plt.scatter(fit.resid, fit.fittedvalues)
    return plt.gca()


@residual_plot.mistake("The plot is upside down. A point above the line has a positive residual.", credit=0.5)
def sign_reversed(data):
    fitted = smf.ols("y ~ x1", data).fit().fittedvalues
    plt.scatter(fitted, fitted - data["y"])
    return plt.gca()


@residual_plot.mistake("The vertical axis shows y itself, not what the line leaves of it.")
def observed_values(data):
    plt.scatter(smf.ols("y ~ x1", data).fit().fittedvalues, data["y"])
    return plt.gca()
