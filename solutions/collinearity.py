"""Inputs that move together: detecting them, what they do to coefficients, and what it costs to drop one."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from statsmodels.stats.outliers_influence import variance_inflation_factor

import datasets
from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, given, value, written

INPUTS = ["x1", "x2", "x3"]


def collinear_table(rng):
    """The auxiliary regression's true intercept is 0. Its estimate must not be, or a plot without one could pass."""
    while True:
        table = datasets.collinear(rng)
        if abs(regression.fit("x3 ~ x1 + x2", regression.split(table).train).params["Intercept"]) > 0.02:
            return table


assignment = Assignment(data={"collinear.csv": collinear_table})


class FormulaDesign(TransformerMixin, BaseEstimator):
    """The notebook's own step, which the answers below use as a student would."""

    def __init__(self, terms):
        self.terms = terms

    def fit(self, table, y=None):
        self.design_info_ = patsy.incr_dbuilder(self.terms, lambda: [table])
        return self

    def transform(self, table):
        keep_rows = patsy.NAAction(NA_types=[])  # a step may not drop rows, even with missing values
        return np.asarray(patsy.dmatrix(self.design_info_, table, NA_action=keep_rows))


def with_totals(parts, totals, threshold):
    """Independent `parts`, and `totals` that each add up some of them, so that a total has the largest VIF by far."""

    def draw(rng):
        table = pd.DataFrame(rng.normal(10, 1, (150, len(parts))), columns=list(parts))
        for name, (summed, noise) in totals.items():
            table[name] = table[list(summed)].sum(axis=1) + rng.normal(0, noise, len(table))
        return table[rng.permutation(table.columns)].round(3), threshold

    return draw


def terms_and_table(terms, n):
    def draw(rng):
        return terms, datasets.collinear(rng, n).assign(g=rng.permutation(np.resize([1, 2, 3], n))).round(3)

    return draw


def cross_validated(fit, rows):
    """The mean RMSE of a fit's inputs. Plain numbers have no coding to learn, so one design serves all ten folds."""
    X = rows[[name for name in INPUTS if name in fit.params.index]].assign(Intercept=1.0).to_numpy()
    y = rows["y"].to_numpy()
    misses = (y[held] - X[held] @ regression.coefficients(X[seen], y[seen]) for seen, held in KFold(10).split(X))
    return np.mean([regression.rmse(each) for each in misses])


def rmse_on(fit, rows):
    # A student's own fit comes back without its formula, and then takes the columns of its design by name.
    return regression.rmse(rows["y"] - regression.predict(fit, rows.assign(Intercept=1.0, const=1.0)))


@given
def data(collinear):
    return collinear


@given
def train(data):
    return regression.split(data).train


@given
def test(data):
    return regression.split(data).test


@value(points=1)
def correlations(train):
    """The correlation matrix."""
    entries = [[regression.correlation(train[row], train[column]) for column in INPUTS] for row in INPUTS]
    return pd.DataFrame(entries, INPUTS, INPUTS)


@correlations.accepts
def with_pandas(train):
    return train[["x1", "x2", "x3"]].corr()


@correlations.accepts
def with_numpy(train):
    return np.corrcoef(train.drop(columns="y"), rowvar=False)


@correlations.mistake("The response is included. Collinearity is a matter of the inputs alone.", credit=0.5)
def response_included(train):
    return train.corr()


@correlations.mistake("These are covariances, which depend on the units. A correlation lies between −1 and 1.")
def covariances(train):
    return train[["x1", "x2", "x3"]].cov()


@correlations.mistake("This includes the test rows. Use only `train`.", credit=0.5)
def correlations_of_all_rows(data):
    return data[["x1", "x2", "x3"]].corr()


@value(points=1)
def auxiliary_plot(train):
    """One input from the others."""
    _, ax = plt.subplots()
    ax.scatter(regression.fit("x3 ~ x1 + x2", train).fittedvalues, train["x3"])
    return ax


@auxiliary_plot.accepts
def from_statsmodels(train):
    auxiliary = smf.ols("x3 ~ x1 + x2", train).fit()
    _, ax = plt.subplots(figsize=(6, 3.5))
    ax.scatter(auxiliary.fittedvalues, train["x3"], s=8)
    ax.set(xlabel="x3 as fitted from x1 and x2", ylabel="x3")
    return ax


@auxiliary_plot.accepts
def from_scikit_learn(train):
    others = train[["x1", "x2"]]
    plt.plot(LinearRegression().fit(others, train["x3"]).predict(others), train["x3"], ".")
    return plt.gca()


@auxiliary_plot.mistake("The horizontal axis holds fitted values of `y`. Here `x3` is the response.")
def y_as_the_response(train):
    plt.scatter(smf.ols("y ~ x1 + x2", train).fit().fittedvalues, train["x3"])
    return plt.gca()


@auxiliary_plot.mistake("The auxiliary regression has no intercept. A formula adds one, but `sm.OLS` does not.", 0.5)
def through_the_origin(train):
    plt.scatter(sm.OLS(train["x3"], train[["x1", "x2"]]).fit().fittedvalues, train["x3"])
    return plt.gca()


@auxiliary_plot.mistake("The vertical axis holds the residuals. Plot `x3` itself.", credit=0.5)
def residuals_plotted(train):
    auxiliary = smf.ols("x3 ~ x1 + x2", train).fit()
    plt.scatter(auxiliary.fittedvalues, auxiliary.resid)
    return plt.gca()


@value(points=2, forbid=["variance_inflation_factor"])
def vif_x3(train):
    """A variance inflation factor."""
    return regression.vif(train[INPUTS])["x3"]


@vif_x3.accepts
def from_the_auxiliary_fit(train):
    auxiliary = smf.ols("x3 ~ x1 + x2", train).fit()
    return 1 / (1 - auxiliary.rsquared)


@vif_x3.accepts
def as_a_ratio_of_variances(train):
    left_over = sm.OLS(train["x3"], sm.add_constant(train[["x1", "x2"]])).fit().resid
    return train["x3"].var() / left_over.var()


@vif_x3.mistake("The auxiliary regression has no intercept, so a mean far from zero counts as collinearity.", 0.25)
def no_intercept(train):
    return 1 / (1 - sm.OLS(train["x3"], train[["x1", "x2"]]).fit().rsquared)


@vif_x3.mistake("This uses the R² of the model for `y`. A VIF asks how well the other inputs explain `x3`.")
def from_the_model_of_y(train):
    return 1 / (1 - smf.ols("y ~ x1 + x2 + x3", train).fit().rsquared)


@vif_x3.mistake("This uses the adjusted R². A VIF takes the plain one.", credit=0.5)
def from_adjusted_r_squared(train):
    return 1 / (1 - sm.OLS(train["x3"], sm.add_constant(train[["x1", "x2"]])).fit().rsquared_adj)


@vif_x3.mistake("This includes the test rows. Use only `train`.", credit=0.5)
def vif_of_all_rows(data):
    return np.linalg.inv(data[["x1", "x2", "x3"]].corr())[2, 2]


@vif_x3.mistake("`rsquared` is already squared.", credit=0.5)
def squared_again(train):
    return 1 / (1 - smf.ols("x3 ~ x1 + x2", train).fit().rsquared ** 2)


@vif_x3.mistake("This is the share of `x3` that the others leave unexplained. The VIF grows as it shrinks.", 0.5)
def not_inverted(train):
    return 1 - smf.ols("x3 ~ x1 + x2", train).fit().rsquared


@value(points=2)
def vifs(train):
    """All three VIFs."""
    return regression.vif(train[INPUTS])


@vifs.accepts
def with_a_constant(train):
    design = sm.add_constant(train[["x1", "x2", "x3"]])
    factors = [variance_inflation_factor(design.to_numpy(), j) for j in range(1, design.shape[1])]
    return pd.Series(factors, index=design.columns[1:])


@vifs.accepts
def from_the_inverse_correlations(train):
    return np.diag(np.linalg.inv(train[["x1", "x2", "x3"]].corr()))


@vifs.mistake("The auxiliary regressions have no intercept, so a mean far from zero counts as collinearity.", 0.25)
def no_intercepts(train):
    inputs = train[["x1", "x2", "x3"]]
    return [1 / (1 - sm.OLS(inputs[name], inputs.drop(columns=name)).fit().rsquared) for name in inputs]


@vifs.mistake("`y` is in the matrix, so it helps to explain each input. Only the inputs belong there.", credit=0.25)
def response_among_inputs(train):
    return np.diag(np.linalg.inv(train.corr()))[:3]


@vifs.mistake("This includes the test rows. Use only `train`.", credit=0.5)
def vifs_of_all_rows(data):
    return np.diag(np.linalg.inv(data[["x1", "x2", "x3"]].corr()))


@vifs.mistake("The column of ones is at position 0, so these belong to it, `x1` and `x2`.", credit=0.5)
def positions_shifted(train):
    design = sm.add_constant(train[["x1", "x2", "x3"]]).to_numpy()
    return [variance_inflation_factor(design, j) for j in range(3)]


@vifs.mistake("The first of these four belongs to the column of ones. Leave it out.", credit=0.75)
def constant_reported(train):
    design = sm.add_constant(train[["x1", "x2", "x3"]]).to_numpy()
    return [variance_inflation_factor(design, j) for j in range(4)]


@choice(
    options={
        "a": "1/(1 − R²) is 5 when R² is 0.8.",
        "b": "The VIF multiplies the variance. A standard error is the root of a variance.",
        "c": "The variance is 5 times as large, so the standard error is √5 times as large.",
        "d": "Many inputs, each weakly correlated with it, can explain it together. Pairs can hide collinearity.",
        "e": "A VIF is computed without the response, so it cannot tell whether an input matters.",
    }
)
def vif_of_five():
    """The threshold of 5."""
    return ["a", "c"]


@value(points=1, library="statsmodels")
def full_fit(train):
    """The full model."""
    return regression.fit("y ~ x1 + x2 + x3", train)


@full_fit.accepts
def with_a_formula(train):
    return smf.ols("y ~ x1 + x2 + x3", train).fit()


@full_fit.accepts
def with_a_design(train):
    return sm.OLS(train["y"], sm.add_constant(train.drop(columns="y"))).fit()


@full_fit.mistake("This is fitted to the test rows too, so they can no longer test it.", credit=0.5)
def fitted_to_all_rows(data):
    return smf.ols("y ~ x1 + x2 + x3", data).fit()


@full_fit.mistake("There is no intercept. A formula adds one, but `sm.OLS` does not.", credit=0.5)
def no_constant(train):
    return sm.OLS(train["y"], train.drop(columns="y")).fit()


@value(points=1)
def x3_slopes(full_fit, train):
    """Two slopes for one input."""
    return {"alone": regression.regression_line(train["x3"], train["y"]).slope, "full": full_fit.params["x3"]}


@x3_slopes.accepts
def from_two_fits(full_fit, train):
    alone = smf.ols("y ~ x3", train).fit()
    return alone.params["x3"], full_fit.params["x3"]


@x3_slopes.accepts
def from_the_covariance(full_fit, train):
    return [train["x3"].cov(train["y"]) / train["x3"].var(), full_fit.params.iloc[-1]]


@x3_slopes.mistake("Both numbers are right, but the slope of `x3` alone comes first.", credit=0.5)
def full_model_first(full_fit, train):
    return full_fit.params["x3"], np.polyfit(train["x3"], train["y"], 1)[0]


@x3_slopes.mistake("The first number is a correlation. A slope has the units of y over those of x3.", credit=0.5)
def correlation_as_slope(full_fit, train):
    return train["x3"].corr(train["y"]), full_fit.params["x3"]


@choice(
    options={
        "a": "Collinearity adds variance, not bias. With the right terms, least squares is still right on average.",
        "b": "That can happen in a small sample. Here the whole confidence interval lies below zero.",
        "c": "Rows with a high `x3` have high `x1` and `x2`, which raise y. With those fixed, a higher `x3` lowers it.",
        "d": "That would take an exact dependence, with infinite VIFs. `x3` has some variation of its own.",
    }
)
def flipped_sign(full_fit, x3_slopes):
    """Why do the signs differ?"""
    return "c" if regression.coefficient_table(full_fit).loc["x3", "upper"] < 0 < x3_slopes["alone"] else "b"


@value(points=1, form="names")
def worst(vifs):
    """The worst input."""
    return INPUTS[np.argmax(vifs)]


@worst.accepts
def by_label(vifs):
    return vifs.idxmax()


@worst.accepts
def by_position(vifs):
    return ["x1", "x2", "x3"][np.argmax(vifs)]


# One mistake for each wrong name, so that `reduced_fit` can follow either through.
@worst.mistake("Another input has a larger VIF than `x1`. The larger the VIF, the less an input adds of its own.")
def names_x1():
    return "x1"


@worst.mistake("Another input has a larger VIF than `x2`. If you count positions, the column of ones shifts them.")
def names_x2():
    return "x2"


@value(points=1, library="statsmodels")
def reduced_fit(worst, train):
    """The reduced model."""
    return regression.fit("y ~ " + " + ".join(name for name in INPUTS if name != worst), train)


@reduced_fit.accepts
def without_the_worst(worst, train):
    kept = train.columns.drop(["y", worst])
    return smf.ols("y ~ " + " + ".join(kept), train).fit()


@reduced_fit.accepts
def from_a_smaller_design(worst, train):
    return sm.OLS(train["y"], sm.add_constant(train.drop(columns=["y", worst]))).fit()


@reduced_fit.mistake("This drops `x1`, which is not the input with the largest VIF.")
def drops_x1(train):
    return smf.ols("y ~ x2 + x3", train).fit()


@reduced_fit.mistake("This drops `x2`, which is not the input with the largest VIF.")
def drops_x2(train):
    return smf.ols("y ~ x1 + x3", train).fit()


@reduced_fit.mistake("This is fitted to the test rows too, so they can no longer test it.", credit=0.5)
def reduced_on_all_rows(worst, data):
    return sm.OLS(data["y"], sm.add_constant(data.drop(columns=["y", worst]))).fit()


@exercise(
    points=2,
    form="names",
    cases=[
        Case("one total", with_totals("abcd", {"total": ("abc", 0.2)}, 5), public=True),
        Case("two totals", with_totals("pqrstu", {"first": ("pqr", 0.1), "second": ("stu", 0.25)}, 5)),
        Case("a lenient threshold", with_totals("ghjk", {"total": ("ghj", 0.45)}, 50)),
        Case("a strict threshold", with_totals("ghjkmn", {"total": ("ghjkmn", 1.4)}, 2)),
    ],
)
def kept_inputs(inputs, threshold):
    """Dropping one at a time."""
    return list(regression.drop_collinear(inputs, threshold))


@kept_inputs.accepts
def in_a_loop(inputs, threshold):
    kept = list(inputs.columns)
    while True:
        design = sm.add_constant(inputs[kept]).to_numpy()
        factors = [variance_inflation_factor(design, j + 1) for j in range(len(kept))]
        if max(factors) <= threshold:
            return kept
        kept.pop(np.argmax(factors))


@kept_inputs.accepts
def from_inverse_correlations(inputs, threshold):
    while (factors := np.diag(np.linalg.inv(inputs.corr()))).max() > threshold:
        inputs = inputs.drop(columns=inputs.columns[factors.argmax()])
    return inputs.columns


@kept_inputs.mistake("This drops every input above the threshold at once. Recompute after each: the rest may be cured.")
def all_at_once(inputs, threshold):
    return inputs.columns[np.diag(np.linalg.inv(inputs.corr())) <= threshold]


@kept_inputs.mistake("This stops after one input, though a second group may still be collinear.", credit=0.5)
def only_once(inputs, threshold):
    factors = np.diag(np.linalg.inv(inputs.corr()))
    return inputs.columns.delete(factors.argmax()) if factors.max() > threshold else inputs.columns


@kept_inputs.mistake("These are the inputs that were dropped. Return those that are left.", credit=0.5)
def dropped_not_kept(inputs, threshold):
    dropped = []
    while (factors := np.diag(np.linalg.inv(inputs.corr()))).max() > threshold:
        dropped.append(inputs.columns[factors.argmax()])
        inputs = inputs.drop(columns=dropped[-1])
    return dropped


@kept_inputs.mistake("This always compares with 5. Use the parameter `threshold`.", credit=0.5)
def always_five(inputs, threshold):
    while (factors := np.diag(np.linalg.inv(inputs.corr()))).max() > 5:
        inputs = inputs.drop(columns=inputs.columns[factors.argmax()])
    return inputs.columns


@exercise(
    points=2,
    library="pipeline",
    cases=[
        Case("a number and a factor", terms_and_table("x1 + C(g)", 15), public=True),
        Case("three numbers", terms_and_table("x1 + x2 + x3", 40)),
        Case("a square", terms_and_table("x1 + x2 + I(x2**2)", 30)),
    ],
)
def fitted_pipeline(terms, table):
    """A formula inside a pipeline."""
    return regression.formula_pipeline(terms).fit(table, table["y"])


@fitted_pipeline.accepts
def with_the_designs_ones(terms, table):
    pipeline = make_pipeline(FormulaDesign(terms), LinearRegression(fit_intercept=False))
    return pipeline.fit(table, table["y"])


@fitted_pipeline.accepts
def with_a_function_as_step(terms, table):
    from sklearn.preprocessing import FunctionTransformer

    learnt = patsy.dmatrix(terms, table).design_info
    step = FunctionTransformer(lambda rows: np.asarray(patsy.dmatrix(learnt, rows)))
    return make_pipeline(step, LinearRegression()).fit(table.drop(columns="y"), table["y"])


@fitted_pipeline.mistake("The formula is never applied: every column of the table goes in as a number.")
def no_formula_step(terms, table):
    return make_pipeline(LinearRegression()).fit(table.drop(columns="y"), table["y"])


@fitted_pipeline.mistake(
    "The fit is right, but its design was built outside a pipeline, so it cannot predict from a table.", credit=0.25
)
def bare_model(terms, table):
    return LinearRegression(fit_intercept=False).fit(patsy.dmatrix(terms, table), table["y"])


@fitted_pipeline.mistake("This always fits the same three inputs. Use the parameter `terms`.", credit=0.25)
def fixed_terms(terms, table):
    return make_pipeline(FormulaDesign("x1 + x2 + x3"), LinearRegression()).fit(table, table["y"])


@value(points=1)
def train_rmse(full_fit, reduced_fit):
    """Training error."""
    return {"full": regression.rmse(full_fit.resid), "reduced": regression.rmse(reduced_fit.resid)}


@train_rmse.accepts
def from_the_residuals(full_fit, reduced_fit):
    return [np.sqrt(np.mean(fit.resid**2)) for fit in (full_fit, reduced_fit)]


@train_rmse.accepts
def from_the_sums_of_squares(full_fit, reduced_fit):
    return {"full": (full_fit.ssr / full_fit.nobs) ** 0.5, "reduced": (reduced_fit.ssr / reduced_fit.nobs) ** 0.5}


@train_rmse.accepts
def by_predicting(full_fit, reduced_fit, train):
    return [np.sqrt(np.mean((train["y"] - fit.predict(train)) ** 2)) for fit in (full_fit, reduced_fit)]


@train_rmse.mistake("These are mean squared errors, in the units of y squared.", credit=0.5)
def no_root(full_fit, reduced_fit):
    return [np.mean(fit.resid**2) for fit in (full_fit, reduced_fit)]


@train_rmse.mistake("These are residual standard errors, which divide by n − p − 1. RMSE divides by all rows.", 0.5)
def residual_standard_errors(full_fit, reduced_fit):
    return [np.sqrt(fit.mse_resid) for fit in (full_fit, reduced_fit)]


@value(points=2)
def cv_rmse(full_fit, reduced_fit, train):
    """Cross-validated error."""
    return {"full": cross_validated(full_fit, train), "reduced": cross_validated(reduced_fit, train)}


@cv_rmse.accepts
def with_pipelines(worst, train):
    cv_rmse = []
    for terms in ["x1 + x2 + x3", f"x1 + x2 + x3 - {worst}"]:
        pipeline = make_pipeline(FormulaDesign(terms), LinearRegression(fit_intercept=False))
        scores = cross_val_score(pipeline, train, train["y"], cv=10, scoring="neg_root_mean_squared_error")
        cv_rmse.append(-scores.mean())
    return cv_rmse


@cv_rmse.accepts
def fold_by_fold(full_fit, reduced_fit):
    def fold_errors(X, y):
        for seen, held in KFold(10).split(X):
            yield np.sqrt(np.mean((y[held] - X[held] @ np.linalg.lstsq(X[seen], y[seen])[0]) ** 2))

    return [np.mean(list(fold_errors(fit.model.exog, fit.model.endog))) for fit in (full_fit, reduced_fit)]


@cv_rmse.mistake("An RMSE cannot be negative. scikit-learn reverses the sign so that higher is better.", credit=0.5)
def left_negative(full_fit, reduced_fit):
    def scores(X, y):
        for seen, held in KFold(10).split(X):
            yield -np.sqrt(np.mean((y[held] - X[held] @ np.linalg.lstsq(X[seen], y[seen])[0]) ** 2))

    return [np.mean(list(scores(fit.model.exog, fit.model.endog))) for fit in (full_fit, reduced_fit)]


@cv_rmse.mistake("These are R² values, which is what a regression is scored by unless you ask for another measure.")
def default_scoring(full_fit, reduced_fit):
    def scores(X, y):
        for seen, held in KFold(10).split(X):
            yield 1 - np.mean((y[held] - X[held] @ np.linalg.lstsq(X[seen], y[seen])[0]) ** 2) / y[held].var()

    return [np.mean(list(scores(fit.model.exog, fit.model.endog))) for fit in (full_fit, reduced_fit)]


@cv_rmse.mistake("This has five folds, which is scikit-learn's default. The task asks for ten.", credit=0.5)
def five_folds(full_fit, reduced_fit):
    def fold_errors(X, y):
        for seen, held in KFold().split(X):
            yield np.sqrt(np.mean((y[held] - X[held] @ np.linalg.lstsq(X[seen], y[seen])[0]) ** 2))

    return [np.mean(list(fold_errors(fit.model.exog, fit.model.endog))) for fit in (full_fit, reduced_fit)]


@cv_rmse.mistake("This takes one root after averaging the folds. The task takes each fold's root first.", credit=0.75)
def root_after_averaging(full_fit, reduced_fit):
    def squared_errors(X, y):
        for seen, held in KFold(10).split(X):
            yield np.mean((y[held] - X[held] @ np.linalg.lstsq(X[seen], y[seen])[0]) ** 2)

    return [np.mean(list(squared_errors(fit.model.exog, fit.model.endog))) ** 0.5 for fit in (full_fit, reduced_fit)]


@value(points=1)
def test_rmse(full_fit, reduced_fit, test):
    """Test error."""
    return {"full": rmse_on(full_fit, test), "reduced": rmse_on(reduced_fit, test)}


@test_rmse.accepts
def from_predictions(full_fit, reduced_fit, test):
    return [np.sqrt(np.mean((test["y"] - fit.predict(test)) ** 2)) for fit in (full_fit, reduced_fit)]


@test_rmse.accepts
def from_coefficients(full_fit, reduced_fit, test):
    design = test.assign(Intercept=1)
    misses = [test["y"] - design[fit.params.index] @ fit.params for fit in (full_fit, reduced_fit)]
    return np.linalg.norm(misses, axis=1) / np.sqrt(len(test))


@test_rmse.mistake("These are the training errors again. A fit's residuals belong to the rows that it was fitted to.")
def training_errors(full_fit, reduced_fit):
    return [np.sqrt(np.mean(fit.resid**2)) for fit in (full_fit, reduced_fit)]


@test_rmse.mistake("These models were refitted to the test rows. A test needs rows that the fit has never seen.")
def refitted_to_test(worst, test):
    designs = [sm.add_constant(test.drop(columns=dropped)) for dropped in ("y", ["y", worst])]
    return [np.sqrt(np.mean(sm.OLS(test["y"], design).fit().resid ** 2)) for design in designs]


@test_rmse.mistake("These are mean squared errors, in the units of y squared.", credit=0.5)
def mean_squares(full_fit, reduced_fit, test):
    return [np.mean((test["y"] - fit.predict(test)) ** 2) for fit in (full_fit, reduced_fit)]


@choice(
    options={
        "a": "The standard errors did fall, but a higher RMSE is worse. The input's own variation helped to predict y.",
        "b": "The two inputs left are nearly uncorrelated, but what the third added is now part of the error.",
        "c": "Compare `bse`: the VIFs fall by more than the error variance grows. And a higher RMSE is worse.",
        "d": "The predictions did get worse. But compare `bse`: the VIFs fall by more than the error variance grows.",
    }
)
def effect_of_dropping(full_fit, reduced_fit, test_rmse):
    """Before and after."""
    shared = reduced_fit.bse.drop("Intercept")
    fell, worse = (shared < full_fit.bse[shared.index]).all(), test_rmse["reduced"] > test_rmse["full"]
    return ("b" if worse else "a") if fell else ("d" if worse else "c")


@written(
    rubric={
        "Rejects the first claim with the cross-validated or test RMSE, and predicts with the full model": 1,
        "Says that the remaining coefficients are more precise, but absorb the dropped input's effect": 1,
        "Says that a high VIF warns of imprecise coefficients, and does not show that an input is useless": 1,
    }
)
def drop_or_keep():
    """Drop it or keep it?"""
    return """
    The first claim fails here: without `x3`, both the cross-validated and the test RMSE are clearly higher, so I would
    predict with the full model. The part of `x3` that the other inputs cannot reproduce still affects `y`. The second
    claim is half true: the standard errors of `x1` and `x2` shrink, but their coefficients move by many standard
    errors, because they no longer hold `x3` fixed and so absorb its effect. A high VIF only warns that a coefficient is
    less precise than it could be, and says nothing of whether the input matters. With this many rows, the full model's
    intervals are narrow in spite of it.
    """
