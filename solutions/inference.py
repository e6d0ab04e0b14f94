"""How a fitted line varies from sample to sample, and the standard errors, tests and intervals that measure it."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, given, value, written


def response(x, z):
    return 4 - 2 * x + 0.5 * z


def one_sample(rng, n=30):
    x = rng.uniform(size=n)
    return pd.DataFrame({"x": x, "y": response(x, rng.normal(size=n))})


def many_samples(rng, samples=1000):
    """The fitted line and the slope's 95% interval of each sample, all computed at once to keep a draw quick."""
    tables = []
    for n in (30, 120, 480):
        x = rng.uniform(size=(samples, n))
        y = response(x, rng.normal(size=x.shape))
        dx, dy = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
        sxx, sxy, syy = (dx**2).sum(axis=1), (dx * dy).sum(axis=1), (dy**2).sum(axis=1)
        slope = sxy / sxx
        lower, upper = stats.t.interval(0.95, n - 2, slope, np.sqrt((syy - slope * sxy) / (n - 2) / sxx))
        line = {"n": n, "intercept": y.mean(axis=1) - slope * x.mean(axis=1), "slope": slope}
        tables.append(pd.DataFrame({**line, "slope_lower": lower, "slope_upper": upper}))
    return pd.concat(tables, ignore_index=True).round(5)


def vegetable_beds(rng, n=48):
    """Stones have no effect. A draw on which they seem to is made again, so that the summary always reads alike."""
    while True:
        inputs = rng.uniform([0, 0, 4, 0], [10, 10, 12, 20], (n, 4)).round(1)
        beds = pd.DataFrame(inputs, columns=["compost", "manure", "water", "stones"])
        beds.insert(0, "harvest", (6 + inputs @ [1.1, 0.9, 0.4, 0] + rng.normal(0, 2, n)).round(2))
        if regression.fit_design(sm.add_constant(inputs), beds["harvest"]).pvalues.iloc[-1] > 0.2:
            return beds


def random_numbers(samples, n):
    return lambda rng: (rng.uniform(size=(samples, n)), rng.normal(size=(samples, n)))


def weak_fit(rng, n, p):
    """The signal is weak beside the noise, so that a p-value is far from zero."""
    X = sm.add_constant(rng.normal(size=(n, p)))
    return regression.fit_design(X, 10 + 2 * X[:, 1] / np.sqrt(n) + rng.normal(size=n))


def residuals_of(n, p):
    return lambda rng: (3 * np.asarray(weak_fit(rng, n, p).resid), p)


def fitted_values_of(n, p):
    def draw(rng):
        fit = weak_fit(rng, n, p)
        return fit.model.endog, np.asarray(fit.fittedvalues), p

    return draw


def estimate_near(null_value, side, df):
    def draw(rng):
        standard_error = round(rng.uniform(0.2, 0.7), 3)
        return round(null_value + side * rng.uniform(1.2, 3) * standard_error, 3), standard_error, df, null_value

    return draw


def with_variance(fit, variance):
    """The same line with its residuals rescaled, so that a student's own σ̂² follows through."""
    y = fit.fittedvalues + fit.resid * np.sqrt(variance / fit.scale)
    return regression.fit("y ~ x", fit.model.data.frame.assign(y=y))


assignment = Assignment(data={"sample.csv": one_sample, "estimates.csv": many_samples, "fields.csv": vegetable_beds})


@given
def sample_fit(sample):
    return regression.fit("y ~ x", sample)


@given
def fields_fit(fields):
    return regression.fit("harvest ~ compost + manure + water + stones", fields)


@exercise(
    points=2,
    cases=[
        Case("four samples of 30 rows", random_numbers(4, 30), public=True),
        Case("many small samples", random_numbers(12, 5)),
        Case("three large samples", random_numbers(3, 120)),
    ],
)
def simulate_lines(x, z):
    """Simulate many lines."""
    lines = [regression.regression_line(*rows) for rows in zip(x, response(x, z), strict=True)]
    return pd.DataFrame(lines, columns=["intercept", "slope"])


@simulate_lines.accepts
def one_at_a_time(x, z):
    y = 4 - 2 * x + np.sqrt(0.25) * z
    lines = []
    for k in range(len(x)):
        slope, intercept = np.polyfit(x[k], y[k], 1)
        lines.append((intercept, slope))
    return np.array(lines)


@simulate_lines.accepts
def with_statsmodels(x, z):
    return [sm.OLS(4 - 2 * x[k] + z[k] / 2, sm.add_constant(x[k])).fit().params for k in range(len(x))]


@simulate_lines.mistake("These errors have a standard deviation of 0.25. It is their variance that is 0.25.", 0.5)
def variance_as_standard_deviation(x, z):
    return np.array([np.polyfit(x[k], 4 - 2 * x[k] + 0.25 * z[k], 1)[::-1] for k in range(len(x))])


@simulate_lines.mistake("These errors have a variance of 1. Scale the noise before you add it.", credit=0.5)
def noise_not_scaled(x, z):
    return np.array([np.polyfit(x[k], 4 - 2 * x[k] + z[k], 1)[::-1] for k in range(len(x))])


@simulate_lines.mistake("The lines are right, but the intercept comes first in each row.", credit=0.5)
def slope_first(x, z):
    return np.array([np.polyfit(x[k], 4 - 2 * x[k] + 0.5 * z[k], 1) for k in range(len(x))])


@simulate_lines.mistake("Every line is the true one, because the samples have no noise in them.")
def no_noise(x, z):
    return np.array([np.polyfit(row, 4 - 2 * row, 1)[::-1] for row in x])


@value(points=2)
def bias_and_variance(estimates):
    """Bias and variance."""
    slopes = estimates.loc[estimates["n"] == 30, "slope"]
    return {"bias": slopes.mean() + 2, "variance": regression.covariance(slopes, slopes)}


@bias_and_variance.accepts
def with_pandas(estimates):
    slopes = estimates.loc[estimates["n"] == 30, "slope"]
    return slopes.mean() - (-2), slopes.var()


@bias_and_variance.accepts
def from_the_misses(estimates):
    misses = estimates.query("n == 30")["slope"].to_numpy() + 2
    return [misses.mean(), np.sum((misses - misses.mean()) ** 2) / (len(misses) - 1)]


@bias_and_variance.mistake("The variance divides by m here, as `np.var` does. It should divide by m − 1.", 0.75)
def divides_by_m(estimates):
    slopes = estimates.query("n == 30")["slope"]
    return slopes.mean() + 2, np.var(slopes)


@bias_and_variance.mistake("The bias has the wrong sign. It is positive when the estimates are too high.", 0.5)
def sign_reversed(estimates):
    slopes = estimates.query("n == 30")["slope"]
    return -2 - slopes.mean(), slopes.var()


@bias_and_variance.mistake("The bias is measured from a slope of 2, but the true line falls.", credit=0.5)
def true_slope_positive(estimates):
    slopes = estimates.query("n == 30")["slope"]
    return slopes.mean() - 2, slopes.var()


@bias_and_variance.mistake("The second number is the standard deviation. The variance is its square.", credit=0.5)
def standard_deviation(estimates):
    slopes = estimates.query("n == 30")["slope"]
    return slopes.mean() + 2, slopes.std()


@bias_and_variance.mistake("This pools all three sample sizes. Keep only the samples of 30 rows.", credit=0.5)
def all_sizes(estimates):
    return estimates["slope"].mean() + 2, estimates["slope"].var()


@value(points=1)
def slope_spread(estimates):
    """The spread at each size."""
    return estimates.groupby("n")["slope"].agg(lambda slopes: np.sqrt(regression.covariance(slopes, slopes)))


@slope_spread.accepts
def by_groups(estimates):
    return estimates.groupby("n")["slope"].std()


@slope_spread.accepts
def size_by_size(estimates):
    return [np.std(estimates["slope"][estimates["n"] == n], ddof=1) for n in (30, 120, 480)]


@slope_spread.mistake("These divide by m, as `np.std` does. They should divide by m − 1.", credit=0.75)
def divides_by_m(estimates):
    return estimates.groupby("n")["slope"].std(ddof=0)


@slope_spread.mistake("These are variances. A standard deviation is in the units of the slope.", credit=0.5)
def variances(estimates):
    return estimates.groupby("n")["slope"].var()


@slope_spread.mistake("Dividing by √m gives the uncertainty of the average slope, not the spread of single ones.")
def error_of_the_mean(estimates):
    return estimates.groupby("n")["slope"].sem()


@slope_spread.mistake("These are the spreads of the intercepts. The task asks for those of the slopes.", credit=0.25)
def of_the_intercepts(estimates):
    return estimates.groupby("n")["intercept"].std()


@choice(
    options={
        "a": "Twice the rows halve the variance. The standard deviation, its root, falls only by a factor of √2.",
        "b": "More samples give a smoother histogram of the same width. Each line still rests on the same n rows.",
        "c": "Less noise would do it, but so do more rows: their errors increasingly cancel in the fit.",
        "d": "The spread falls as 1/√n. The number of samples only decides how well we see that spread.",
    }
)
def halving_the_spread(slope_spread):
    """More rows, or more samples?"""
    left = slope_spread[120] / slope_spread[30]
    return "a" if left < 0.35 else "d" if left < 0.7 else "c"


@value(points=1, forbid=["scale", "mse_resid"])
def noise_variance(sample_fit):
    """The variance of the noise."""
    return regression.error_variance(sample_fit.resid, 1)


@noise_variance.accepts
def by_the_formula(sample, sample_fit):
    return np.sum(sample_fit.resid**2) / (len(sample) - 2)


@noise_variance.accepts
def as_a_variance(sample_fit):
    return sample_fit.resid.var(ddof=2)


@noise_variance.mistake("This divides by n − 1. Both the slope and the intercept use up a degree of freedom.", 0.5)
def over_n_minus_1(sample_fit):
    return sample_fit.resid.var()


@noise_variance.mistake("This divides by n − 3. The intercept is not one of the p predictors.", credit=0.5)
def intercept_counted_twice(sample_fit):
    return sample_fit.resid.var(ddof=3)


@noise_variance.mistake("This is the mean squared error, which divides by n and so tends to be too small.", 0.5)
def over_n(sample_fit):
    return np.mean(sample_fit.resid**2)


@noise_variance.mistake("This is the residual standard error, which estimates σ. The task asks for σ².", credit=0.5)
def root_taken(sample_fit):
    return sample_fit.resid.std(ddof=2)


@noise_variance.mistake("This n counts the rows of `estimates`. Count those that the line was fitted to.", 0.5)
def rows_of_estimates(sample_fit, estimates):
    return sample_fit.ssr / (len(estimates) - 2)


@noise_variance.mistake("This n counts the rows of `fields`. Count those that the line was fitted to.", credit=0.5)
def rows_of_fields(sample_fit, fields):
    return sample_fit.ssr / (len(fields) - 2)


@exercise(
    points=1,
    cases=[
        Case("two predictors", residuals_of(7, 2), public=True),
        Case("one predictor", residuals_of(30, 1)),
        Case("five predictors", residuals_of(14, 5)),
    ],
)
def rse(residuals, p):
    """The residual standard error."""
    return regression.rse(residuals, p)


@rse.accepts
def by_the_formula(residuals, p):
    return np.sqrt(np.sum(residuals**2) / (len(residuals) - p - 1))


@rse.accepts
def as_a_spread(residuals, p):
    return residuals.std(ddof=p + 1)


@rse.mistake("This divides by n − p. The intercept uses up a degree of freedom too.", credit=0.5)
def over_n_minus_p(residuals, p):
    return residuals.std(ddof=p)


@rse.mistake("Dividing by n − 2 is right only for one predictor.", credit=0.5)
def over_n_minus_2(residuals, p):
    return residuals.std(ddof=2)


@rse.mistake("This is the RMSE, which divides by n. The RSE divides by the degrees of freedom.", credit=0.25)
def rmse(residuals, p):
    return np.sqrt(np.mean(residuals**2))


@rse.mistake("This estimates σ², in the units of y squared. One step remains.", credit=0.5)
def no_square_root(residuals, p):
    return residuals.var(ddof=p + 1)


@value(points=2, forbid=["cov_params", "normalized_cov_params"])
def covariance_matrix(sample_fit, noise_variance):
    """The covariance matrix."""
    return sample_fit.cov_params(scale=noise_variance)


@covariance_matrix.accepts
def by_the_formula(sample, noise_variance):
    X = np.column_stack([np.ones(len(sample)), sample["x"]])
    return noise_variance * np.linalg.inv(X.T @ X)


@covariance_matrix.accepts
def entry_by_entry(sample, noise_variance):
    x = sample["x"]
    slope_variance = noise_variance / np.sum((x - x.mean()) ** 2)
    return slope_variance * np.array([[np.mean(x**2), -x.mean()], [-x.mean(), 1]])


@covariance_matrix.mistake("This is (XᵀX)⁻¹ alone. Noisier data must give more uncertain coefficients.", credit=0.5)
def noise_left_out(sample):
    X = sm.add_constant(sample["x"])
    return np.linalg.inv(X.T @ X)


@covariance_matrix.mistake("This uses the true σ², which a real study never knows. Use your estimate.", credit=0.5)
def true_variance(sample):
    X = sm.add_constant(sample["x"])
    return 0.25 * np.linalg.inv(X.T @ X)


@covariance_matrix.mistake("`** -1` and `1 /` invert each element. The formula needs the matrix inverse.", 0.25)
def elementwise_inverse(sample, noise_variance):
    X = sm.add_constant(sample["x"])
    return noise_variance / (X.T @ X)


@covariance_matrix.mistake("This is the covariance of the data, x and y. The task asks for that of the coefficients.")
def of_the_data(sample):
    return np.cov(sample["x"], sample["y"])


@value(points=1, forbid=["bse"])
def standard_errors(covariance_matrix):
    """Standard errors."""
    return pd.Series(np.sqrt(np.diag(covariance_matrix)), ["Intercept", "x"])


@standard_errors.accepts
def from_the_diagonal(covariance_matrix):
    return np.sqrt(np.diag(covariance_matrix))


@standard_errors.accepts
def by_the_textbook_formulas(sample, noise_variance):
    x = sample["x"]
    sxx = np.sum((x - x.mean()) ** 2)
    return np.sqrt(noise_variance * (1 / len(x) + x.mean() ** 2 / sxx)), np.sqrt(noise_variance / sxx)


@standard_errors.mistake("These are the variances. A standard error is in the units of its coefficient.", credit=0.5)
def no_square_root(covariance_matrix):
    return np.diag(covariance_matrix)


@standard_errors.mistake("Do not divide by √n as for a mean: the covariance matrix already allows for n.", 0.25)
def divided_by_root_n(sample, covariance_matrix):
    return np.sqrt(np.diag(covariance_matrix) / len(sample))


@exercise(
    points=2,
    p_values=True,
    cases=[
        Case("below the null value", estimate_near(-2, -1, 28), public=True),
        Case("above zero", estimate_near(0, 1, 6)),
        Case("positive, but below the null value", estimate_near(5, -1, 15)),
    ],
)
def t_test(estimate, standard_error, df, null_value):
    """The t test."""
    t = (estimate - null_value) / standard_error
    # The square of t is the F statistic of this one restriction.
    return {"t": t, "p_value": regression.f_test(t**2, 1, df, df).p_value}


@t_test.accepts
def from_the_upper_tail(estimate, standard_error, df, null_value):
    t = (estimate - null_value) / standard_error
    return t, 2 * stats.t.sf(abs(t), df)


@t_test.accepts
def from_the_middle(estimate, standard_error, df, null_value):
    t = (estimate - null_value) / standard_error
    return [t, 1 - (stats.t(df).cdf(abs(t)) - stats.t(df).cdf(-abs(t)))]


@t_test.mistake("t is right, but this p-value is one tail only. A miss on either side counts.", credit=0.5)
def one_tail(estimate, standard_error, df, null_value):
    t = (estimate - null_value) / standard_error
    return t, stats.t.sf(abs(t), df)


@t_test.mistake("When t is negative, this p-value passes 1. Measure the tails from t's distance to zero.", credit=0.5)
def sign_kept_in_the_tail(estimate, standard_error, df, null_value):
    t = (estimate - null_value) / standard_error
    return t, 2 * stats.t.sf(t, df)


@t_test.mistake("This p-value comes from the normal distribution. σ is estimated, so it needs Student's t.", 0.5)
def z_for_t(estimate, standard_error, df, null_value):
    t = (estimate - null_value) / standard_error
    return t, 2 * stats.norm.sf(abs(t))


@t_test.mistake("This always tests against zero. Measure the estimate's distance from `null_value`.", credit=0.5)
def always_against_zero(estimate, standard_error, df, null_value):
    t = estimate / standard_error
    return t, 2 * stats.t.sf(abs(t), df)


@t_test.mistake("The p-value is right, but t has lost its sign, which tells on which side the estimate lies.", 0.75)
def sign_dropped(estimate, standard_error, df, null_value):
    t = abs(estimate - null_value) / standard_error
    return t, 2 * stats.t.sf(t, df)


@t_test.mistake("t is right, but `df` is already the degrees of freedom. Take nothing more from it.", credit=0.5)
def degrees_reduced_again(estimate, standard_error, df, null_value):
    t = (estimate - null_value) / standard_error
    return t, 2 * stats.t.sf(abs(t), df - 2)


@t_test.mistake("Only `null_value` is divided by the standard error. The whole difference should be.", credit=0.25)
def brackets_missing(estimate, standard_error, df, null_value):
    t = estimate - null_value / standard_error
    return t, 2 * stats.t.sf(abs(t), df)


@value(points=1, forbid=["conf_int"])
def slope_interval(sample_fit, standard_errors):
    """A confidence interval for the slope."""
    slope = regression.coefficient_table(sample_fit).loc["x"]
    # Rescaled to the standard error given, so that a student's own one follows through.
    margin = (slope["upper"] - slope["estimate"]) * np.asarray(standard_errors)[1] / slope["standard_error"]
    return {"lower": slope["estimate"] - margin, "upper": slope["estimate"] + margin}


@slope_interval.accepts
def by_the_formula(sample, sample_fit, standard_errors):
    _, slope_error = standard_errors
    margin = stats.t.ppf(0.975, len(sample) - 2) * slope_error
    return sample_fit.params["x"] - margin, sample_fit.params["x"] + margin


@slope_interval.accepts
def with_scipy(sample):
    result = stats.linregress(sample["x"], sample["y"])
    return stats.t.interval(0.95, len(sample) - 2, result.slope, result.stderr)


@slope_interval.mistake("This uses the normal quantile. σ is estimated, so the interval needs Student's t.", 0.5)
def z_for_t(sample_fit, standard_errors):
    return stats.norm.interval(0.95, sample_fit.params["x"], list(standard_errors)[1])


@slope_interval.mistake("1.96 is the normal quantile. σ is estimated, so the interval needs Student's t.", 0.5)
def typed_z_for_t(sample_fit, standard_errors):
    return sample_fit.params["x"] + np.array([-1.96, 1.96]) * list(standard_errors)[1]


@slope_interval.mistake("Two standard errors is a rule of thumb. Use the exact quantile of Student's t.", 0.5)
def two_standard_errors(sample_fit, standard_errors):
    return sample_fit.params["x"] + np.array([-2, 2]) * list(standard_errors)[1]


@slope_interval.mistake("This is a 90% interval. A 95% one leaves 2.5% in each tail.", credit=0.5)
def ninety_percent(sample_fit, standard_errors):
    return stats.t.interval(0.9, sample_fit.df_resid, sample_fit.params["x"], list(standard_errors)[1])


@slope_interval.mistake("This has n − 1 degrees of freedom, as for a mean. A line has two coefficients.", 0.5)
def n_minus_1_degrees(sample, sample_fit, standard_errors):
    return stats.t.interval(0.95, len(sample) - 1, sample_fit.params["x"], list(standard_errors)[1])


@slope_interval.mistake("The ends are right, but the upper comes first. The quantile at 0.025 is negative.", 0.5)
def upper_first(sample_fit, standard_errors):
    return stats.t.interval(0.95, sample_fit.df_resid, sample_fit.params["x"], list(standard_errors)[1])[::-1]


@choice(
    points=2,
    options={
        "a": "The p-value of `compost` is far below 0.05, and its interval lies wholly above zero.",
        "b": "A large p-value is a lack of evidence, not proof. The interval also holds values other than zero.",
        "c": "The confidence interval of `stones` holds zero, which is the same as a p-value above 0.05.",
        "d": "The overall F test shows that at least one slope is not zero. It does not say which, or how many.",
        "e": "A p-value assumes that the coefficient is zero, and gives the chance of so extreme an estimate.",
    },
)
def summary_reading(fields_fit):
    """Reading the summary."""
    table = regression.coefficient_table(fields_fit)
    supported = {
        "a": table.loc["compost", "p_value"] < 0.05,
        "c": table.loc["stones", "lower"] < 0 < table.loc["stones", "upper"],
    }
    return [label for label, holds in supported.items() if holds]


@exercise(
    points=2,
    p_values=True,
    cases=[
        Case("three predictors", fitted_values_of(10, 3), public=True),
        Case("one predictor", fitted_values_of(30, 1)),
        Case("six predictors", fitted_values_of(45, 6)),
    ],
)
def overall_f_test(y, fitted, p):
    """The overall F test."""
    rss = regression.rss(y - fitted)
    return regression.f_test(regression.tss(y) - rss, p, rss, len(y) - p - 1)


@overall_f_test.accepts
def by_the_formula(y, fitted, p):
    tss, rss = np.sum((y - y.mean()) ** 2), np.sum((y - fitted) ** 2)
    df = len(y) - p - 1
    f = ((tss - rss) / p) / (rss / df)
    return f, stats.f.sf(f, p, df)


@overall_f_test.accepts
def from_r_squared(y, fitted, p):
    r2, df = np.corrcoef(y, fitted)[0, 1] ** 2, len(y) - p - 1
    f = r2 / (1 - r2) * df / p
    return {"F": f, "p": 1 - stats.f.cdf(f, p, df)}


@overall_f_test.mistake("F is right, but this is the area below it. Large values of F are the surprising ones.", 0.5)
def lower_tail(y, fitted, p):
    df = len(y) - p - 1
    f = fitted.var() / np.var(y - fitted) * df / p
    return f, stats.f.cdf(f, p, df)


@overall_f_test.mistake("F is right, but its degrees of freedom are swapped. The numerator's come first.", 0.5)
def degrees_swapped(y, fitted, p):
    df = len(y) - p - 1
    f = fitted.var() / np.var(y - fitted) * df / p
    return f, stats.f.sf(f, df, p)


@overall_f_test.mistake("F is right, but the p-value is doubled. Only the upper tail counts in an F test.", 0.5)
def tail_doubled(y, fitted, p):
    df = len(y) - p - 1
    f = fitted.var() / np.var(y - fitted) * df / p
    return f, 2 * stats.f.sf(f, p, df)


@overall_f_test.mistake("F is right, but its p-value needs the same n − p − 1 degrees of freedom, not n − p.", 0.5)
def tail_with_n_minus_p(y, fitted, p):
    df = len(y) - p - 1
    f = fitted.var() / np.var(y - fitted) * df / p
    return f, stats.f.sf(f, p, df + 1)


@overall_f_test.mistake("This divides by RSS and then by n − p − 1. Put brackets round the denominator.", 0.25)
def brackets_missing(y, fitted, p):
    df = len(y) - p - 1
    f = fitted.var() / np.var(y - fitted) / df / p
    return f, stats.f.sf(f, p, df)


@overall_f_test.mistake("The residuals have n − p degrees of freedom here. The intercept uses up one more.", 0.5)
def intercept_not_counted(y, fitted, p):
    df = len(y) - p
    f = fitted.var() / np.var(y - fitted) * df / p
    return f, stats.f.sf(f, p, df)


@overall_f_test.mistake("TSS measures y about its mean, not about zero. The intercept is not on trial.", credit=0.25)
def uncentred_total(y, fitted, p):
    rss, df = np.sum((y - fitted) ** 2), len(y) - p - 1
    f = (np.sum(y**2) - rss) / p / (rss / df)
    return f, stats.f.sf(f, p, df)


@value(points=2, p_values=True)
def nested_f(fields, fields_fit):
    """Nested models."""
    return regression.nested_f_test(regression.fit("harvest ~ compost + manure", fields), fields_fit)


@nested_f.accepts
def by_the_formula(fields, fields_fit):
    small = smf.ols("harvest ~ compost + manure", fields).fit()
    q = small.df_resid - fields_fit.df_resid
    f = ((small.ssr - fields_fit.ssr) / q) / (fields_fit.ssr / fields_fit.df_resid)
    return f, stats.f.sf(f, q, fields_fit.df_resid)


@nested_f.accepts
def with_an_anova_table(fields, fields_fit):
    return sm.stats.anova_lm(smf.ols("harvest ~ compost + manure", fields).fit(), fields_fit).loc[1, ["F", "Pr(>F)"]]


@nested_f.mistake("F and the p-value are right, but `compare_f_test` adds q as a third number. Leave it out.", 0.75)
def third_number_kept(fields, fields_fit):
    return fields_fit.compare_f_test(smf.ols("harvest ~ compost + manure", fields).fit())


@nested_f.mistake("This is the overall F test, against no predictors at all. The small model here has two.")
def overall_test(fields_fit):
    return fields_fit.fvalue, fields_fit.f_pvalue


@nested_f.mistake("This tests `compost` and `manure`. The small model is the one without the predictors on trial.", 0.5)
def other_pair_tested(fields, fields_fit):
    return fields_fit.compare_f_test(smf.ols("harvest ~ water + stones", fields).fit())[:2]


@nested_f.mistake("These two models are not nested. The large one must keep all that the small one has.")
def not_nested(fields):
    small = smf.ols("harvest ~ compost + manure", fields).fit()
    other = smf.ols("harvest ~ water + stones", fields).fit()
    f = (small.ssr - other.ssr) / 2 / other.mse_resid
    return f, stats.f.sf(f, 2, other.df_resid)


@nested_f.mistake("The drop in RSS must be shared out over the coefficients that were added.", credit=0.25)
def drop_not_divided(fields, fields_fit):
    f = (smf.ols("harvest ~ compost + manure", fields).fit().ssr - fields_fit.ssr) / fields_fit.mse_resid
    return f, stats.f.sf(f, 2, fields_fit.df_resid)


@nested_f.mistake("F is right, but its first degrees of freedom are q, the coefficients on trial, not p.", 0.5)
def tail_with_p_for_q(fields, fields_fit):
    f, _, _ = fields_fit.compare_f_test(smf.ols("harvest ~ compost + manure", fields).fit())
    return f, stats.f.sf(f, fields_fit.df_model, fields_fit.df_resid)


@nested_f.mistake("F is right, but its second degrees of freedom are the large model's, not the small one's.", 0.5)
def tail_with_the_small_model(fields, fields_fit):
    small = smf.ols("harvest ~ compost + manure", fields).fit()
    f, _, q = fields_fit.compare_f_test(small)
    return f, stats.f.sf(f, q, small.df_resid)


@value(points=2, p_values=True)
def restriction_f(fields_fit):
    """Linear restrictions."""
    return regression.restriction_f_test(fields_fit, "compost = manure, water = 0.5")


@restriction_f.accepts
def from_text(fields_fit):
    result = fields_fit.f_test("compost = manure, water = 0.5")
    return result.fvalue, result.pvalue


@restriction_f.accepts
def by_a_restricted_fit(fields, fields_fit):
    small = smf.ols("I(harvest - 0.5 * water) ~ I(compost + manure) + stones", fields).fit()
    f = (small.ssr - fields_fit.ssr) / 2 / fields_fit.mse_resid
    return f, stats.f.sf(f, 2, fields_fit.df_resid)


@restriction_f.mistake("This tests only the claim about compost and manure. Put both claims in one test.", 0.25)
def first_claim_only(fields_fit):
    result = fields_fit.f_test("compost = manure")
    return result.fvalue, result.pvalue


@restriction_f.mistake("This tests only the claim about water. Put both claims in one test.", credit=0.25)
def second_claim_only(fields_fit):
    result = fields_fit.f_test("water = 0.5")
    return result.fvalue, result.pvalue


@restriction_f.mistake(
    "This tests that compost and manure both do nothing. The claim is only that they do alike.", 0.25
)
def equal_taken_as_zero(fields_fit):
    result = fields_fit.f_test("compost = 0, manure = 0, water = 0.5")
    return result.fvalue, result.pvalue


@restriction_f.mistake("This tests that water does nothing. The book gives its coefficient another value.", 0.25)
def water_against_zero(fields_fit):
    result = fields_fit.f_test("compost = manure, water = 0")
    return result.fvalue, result.pvalue


@value(points=2)
def two_intervals(sample_fit, noise_variance):
    """Two intervals at one point."""
    fit = with_variance(sample_fit, noise_variance)
    confidence = regression.confidence_interval(fit, {"x": 0.8}).iloc[0]
    prediction = regression.prediction_interval(fit, {"x": 0.8}).iloc[0]
    return pd.concat([confidence.add_prefix("confidence_"), prediction.add_prefix("prediction_")])


@two_intervals.accepts
def with_summary_frame(sample_fit):
    row = sample_fit.get_prediction(pd.DataFrame({"x": [0.8]})).summary_frame().iloc[0]
    return row["mean_ci_lower"], row["mean_ci_upper"], row["obs_ci_lower"], row["obs_ci_upper"]


@two_intervals.accepts
def by_the_formulas(sample, sample_fit, noise_variance):
    x, n = sample["x"], len(sample)
    centre = sample_fit.params["Intercept"] + sample_fit.params["x"] * 0.8
    h = 1 / n + (0.8 - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    narrow, wide = stats.t.ppf(0.975, n - 2) * np.sqrt(noise_variance * np.array([h, 1 + h]))
    return [centre - narrow, centre + narrow, centre - wide, centre + wide]


@two_intervals.mistake("The intervals have swapped places. The one for the mean comes first, and is narrower.", 0.5)
def intervals_swapped(sample_fit):
    prediction = sample_fit.get_prediction({"x": [0.8]})
    return np.append(prediction.conf_int(obs=True), prediction.conf_int())


@two_intervals.mistake("Both are the confidence interval. A new observation has noise of its own.", credit=0.5)
def confidence_twice(sample_fit):
    return np.tile(sample_fit.get_prediction({"x": [0.8]}).conf_int()[0], 2)


@two_intervals.mistake("These use the normal quantile. σ is estimated, so the intervals need Student's t.", 0.5)
def z_for_t(sample_fit):
    at = sample_fit.get_prediction({"x": [0.8]})
    return at.predicted_mean + stats.norm.ppf(0.975) * np.concatenate([-at.se_mean, at.se_mean, -at.se_obs, at.se_obs])


@two_intervals.mistake("These have n − 1 degrees of freedom, as for a mean. A line has two coefficients.", 0.5)
def n_minus_1_degrees(sample, sample_fit):
    at = sample_fit.get_prediction({"x": [0.8]})
    errors = np.concatenate([-at.se_mean, at.se_mean, -at.se_obs, at.se_obs])
    return at.predicted_mean + stats.t.ppf(0.975, len(sample) - 1) * errors


@two_intervals.mistake("These are 5% intervals. `alpha` is the share that an interval leaves out.", credit=0.5)
def level_as_alpha(sample_fit):
    at = sample_fit.get_prediction({"x": [0.8]})
    return np.append(at.conf_int(alpha=0.95), at.conf_int(obs=True, alpha=0.95))


@value(points=2)
def band_plot(sample, sample_fit, noise_variance):
    """Bands."""
    bands = regression.bands(with_variance(sample_fit, noise_variance), "x")
    _, ax = plt.subplots()
    ax.scatter(sample["x"], sample["y"])
    ax.plot(bands["x"], bands.drop(columns="x"))
    return ax


@band_plot.accepts
def filled(sample, sample_fit):
    grid = np.linspace(sample["x"].min(), sample["x"].max(), 50)
    bands = sample_fit.get_prediction(pd.DataFrame({"x": grid})).summary_frame()

    _, ax = plt.subplots(figsize=(6, 3.5))
    ax.fill_between(grid, bands["obs_ci_lower"], bands["obs_ci_upper"], alpha=0.15, label="95% prediction")
    ax.fill_between(grid, bands["mean_ci_lower"], bands["mean_ci_upper"], alpha=0.4, label="95% confidence")
    ax.plot(grid, bands["mean"], color="C1")
    ax.scatter(sample["x"], sample["y"], s=18, color="C0")
    ax.set(xlabel="x", ylabel="y")
    ax.legend()
    return ax


@band_plot.accepts
def as_lines(sample, sample_fit):
    grid = np.linspace(0, 1, 20)
    prediction = sample_fit.get_prediction({"x": grid})
    plt.plot(sample["x"], sample["y"], "o")
    plt.plot(grid, np.column_stack([prediction.predicted_mean, prediction.conf_int(), prediction.conf_int(obs=True)]))
    return plt.gca()


@band_plot.mistake("The prediction band is missing or misplaced. It should hold nearly all of the points.", 0.5)
def no_prediction_band(sample, sample_fit):
    grid = np.linspace(sample["x"].min(), sample["x"].max(), 50)
    prediction = sample_fit.get_prediction({"x": grid})
    plt.scatter(sample["x"], sample["y"])
    plt.plot(grid, np.column_stack([prediction.predicted_mean, prediction.conf_int()]))
    return plt.gca()


@band_plot.mistake("The confidence band is missing or misplaced. It hugs the line, closest at the mean of x.", 0.5)
def no_confidence_band(sample, sample_fit):
    grid = np.linspace(sample["x"].min(), sample["x"].max(), 50)
    prediction = sample_fit.get_prediction({"x": grid})
    plt.scatter(sample["x"], sample["y"])
    plt.plot(grid, np.column_stack([prediction.predicted_mean, prediction.conf_int(obs=True)]))
    return plt.gca()


@written(
    rubric={
        "Chooses the prediction interval, because the question is about one bed and not the mean of many": 1,
        "Says that it is wider because it adds the bed's own noise to the uncertainty of the fit": 1,
        "Says that with more data the confidence interval shrinks towards zero width, but the other does not": 1,
    }
)
def which_interval():
    """Which interval?"""
    return r"""
    She needs the prediction interval, since she asks about one bed and not about the mean of all beds like it. It is
    wider because it allows for that bed's own noise as well as for the error in the fitted coefficients. With a million
    beds the coefficients would be known almost exactly, so the confidence interval would shrink nearly to a point. The
    prediction interval would settle at about $\pm 1.96\sigma$, because no amount of data removes a new bed's noise.
    """
