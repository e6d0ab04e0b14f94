"""Slopes that depend on another input: a factor by a number, two numbers, TV by radio, and the hierarchy principle."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.api as sm
import statsmodels.formula.api as smf

import datasets
from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, given, value, written

assignment = Assignment(
    data={
        "groups.csv": lambda rng: datasets.factor_by_number(rng, n=200),
        "surface.csv": lambda rng: datasets.number_by_number(rng, n=200),
        "advertising.csv": datasets.advertising,
    }
)


def coded_levels(n, levels, level):
    """The slopes zigzag, so that a code taken for an amount gives other lines."""

    def draw(rng):
        g, x1 = rng.permutation(np.resize(np.arange(1, levels + 1), n)), rng.uniform(1, 9, n)
        y = 5 + g**2 + (1 + 2 * (g % 2)) * x1 + rng.normal(size=n)
        return pd.DataFrame({"y": y, "x1": x1, "g": g}).round(3), level

    return draw


def twisted_plane(n, twist, low, high):
    def draw(rng):
        x1, x2 = rng.uniform(1, 9, n), rng.uniform(-2, 6, n)
        y = 10 + 2 * x1 - 4 * x2 + twist * x1 * x2 + rng.normal(size=n)
        return pd.DataFrame({"y": y, "x1": x1, "x2": x2}).round(3), round(rng.uniform(low, high), 1)

    return draw


def line_where(fit, **fixed):
    """Read from predictions, so that it holds for any coding and follows through from a model with other terms."""
    at_zero, at_one = regression.predict(fit, pd.DataFrame({"x1": [0, 1], **fixed}))
    return {"intercept": at_zero, "slope": at_one - at_zero}


@value(points=1, library="statsmodels")
def additive_fit(groups):
    """The additive fit."""
    return regression.fit("y ~ x1 + x2", groups)


@additive_fit.accepts
def with_a_formula(groups):
    return smf.ols("y ~ x1 + x2", groups).fit()


@additive_fit.accepts
def with_an_indicator(groups):
    return sm.OLS(groups["y"], sm.add_constant(np.column_stack([groups["x1"], groups["x2"] == "B"]))).fit()


@additive_fit.mistake("This is one line for both levels. The factor is needed to set them apart.")
def factor_left_out(groups):
    return smf.ols("y ~ x1", groups).fit()


@additive_fit.mistake("These lines are not parallel: the model has the interaction already. That comes later.", 0.5)
def with_the_interaction(groups):
    return smf.ols("y ~ x1 * x2", groups).fit()


@additive_fit.mistake("Level A's line is forced through the origin. Unlike a formula, `sm.OLS` adds no intercept.", 0.5)
def no_constant(groups):
    return sm.OLS(groups["y"], np.column_stack([groups["x1"], groups["x2"] == "B"])).fit()


@value(points=1)
def additive_plot(groups, additive_fit):
    """The additive fit's residuals."""
    _, ax = plt.subplots()
    ax.scatter(groups["x1"], np.asarray(additive_fit.resid))
    return ax


@additive_plot.accepts
def level_by_level(groups, additive_fit):
    _, ax = plt.subplots(figsize=(6, 3.5))
    for level, rows in groups.assign(residual=additive_fit.resid).groupby("x2"):
        ax.scatter(rows["x1"], rows["residual"], s=14, label=level)
    ax.axhline(0, color="grey")
    ax.set(xlabel="x1", ylabel="Residual")
    ax.legend(title="x2")
    return ax


@additive_plot.accepts
def with_seaborn(groups, additive_fit):
    _, ax = plt.subplots()
    return sns.scatterplot(x=groups["x1"], y=groups["y"] - additive_fit.fittedvalues, hue=groups["x2"], ax=ax)


@additive_plot.mistake("The horizontal axis holds the fitted values. This plot asks for the input `x1`.", credit=0.5)
def against_fitted(additive_fit):
    _, ax = plt.subplots()
    ax.scatter(additive_fit.fittedvalues, additive_fit.resid)
    return ax


@additive_plot.mistake("The plot is upside down. A point above its line has a positive residual.", credit=0.5)
def sign_reversed(groups, additive_fit):
    _, ax = plt.subplots()
    ax.scatter(groups["x1"], additive_fit.fittedvalues - groups["y"])
    return ax


@choice(
    options={
        "a": "Only the two levels together average zero at each x1. Follow one colour from left to right.",
        "b": "The additive model has an intercept for each level already, so each level's residuals average zero.",
        "c": "The shared slope is too low for one level and too high for the other, so the residuals form an X.",
        "d": "Within a level the residuals follow a straight line, and the two levels go opposite ways.",
    }
)
def residual_pattern(groups, additive_fit):
    """Read the residuals."""
    levels = groups.assign(residual=additive_fit.resid).groupby("x2")
    falling, rising = sorted(regression.correlation(rows["x1"], rows["residual"]) for _, rows in levels)
    return "c" if falling < -0.5 and rising > 0.5 else "a"


@value(points=2, form="design", forbid=["dmatrix", "dmatrices", "exog"])
def interaction_design(groups):
    """The product column."""
    return regression.design_matrix("x1 * x2", groups)


@interaction_design.accepts
def as_a_table(groups):
    d = (groups["x2"] == "B").astype(int)
    return pd.DataFrame({"Intercept": 1, "x1": groups["x1"], "d": d, "x1:d": groups["x1"] * d})


@interaction_design.accepts
def a_pair_of_columns_for_each_level(groups):
    indicators = pd.get_dummies(groups["x2"], dtype=float).to_numpy()
    return np.hstack([indicators, indicators * groups[["x1"]].to_numpy()])


@interaction_design.mistake("This is the additive design. No column lets the slope differ in level B.")
def no_product(groups):
    return np.column_stack([np.ones(len(groups)), groups["x1"], groups["x2"] == "B"])


@interaction_design.mistake("The intercept needs a column too, or level A's line must pass through the origin.", 0.5)
def no_intercept(groups):
    d = groups["x2"] == "B"
    return np.column_stack([groups["x1"], d, groups["x1"] * d])


@interaction_design.mistake("The product joins the indicator and does not replace it. These lines meet at x1 = 0.", 0.5)
def no_indicator(groups):
    return np.column_stack([np.ones(len(groups)), groups["x1"], groups["x1"] * (groups["x2"] == "B")])


FORMULAS = {"a": "x1 + x2", "b": "x1 * x2", "c": "x1:x2", "d": "x1 + x1:x2", "e": "x1 + x2 + x1:x2"}


@choice(
    options={
        "a": "With no product, the two levels share one slope.",
        "b": "`*` stands for both main effects and their product.",
        "c": "`:` gives each level a slope, but without the main effect of `x2` they share one intercept.",
        "d": "The slopes differ, but it takes the main effect of `x2` to move level B's intercept.",
        "e": "This is what `x1 * x2` stands for, written out.",
    }
)
def separate_lines(groups):
    """Formulas for separate lines."""
    return [label for label, terms in FORMULAS.items() if regression.rank(regression.design_matrix(terms, groups)) == 4]


@value(points=1, library="statsmodels")
def interaction_fit(groups):
    """The interaction fit."""
    return regression.fit("y ~ x1 * x2", groups)


@interaction_fit.accepts
def with_a_star(groups):
    return smf.ols("y ~ x1 * x2", groups).fit()


@interaction_fit.accepts
def written_out(groups):
    return smf.ols("y ~ x1 + x2 + x1:x2", groups).fit()


@interaction_fit.mistake("The slopes differ, but both lines start at one intercept: a main effect is missing.", 0.25)
def product_alone(groups):
    return smf.ols("y ~ x1:x2", groups).fit()


@interaction_fit.mistake("This is the additive model again, whose lines are parallel.")
def additive(groups):
    return smf.ols("y ~ x1 + x2", groups).fit()


@value(points=2)
def level_lines(interaction_fit):
    """The line for each level."""
    return pd.DataFrame([line_where(interaction_fit, x2=level) for level in "AB"], index=["A", "B"])


@level_lines.accepts
def from_the_coefficients(interaction_fit):
    b = interaction_fit.params
    return [[b["Intercept"], b["x1"]], [b["Intercept"] + b["x2[T.B]"], b["x1"] + b["x1:x2[T.B]"]]]


@level_lines.accepts
def from_separate_fits(groups):
    return {level: np.polyfit(rows["x1"], rows["y"], 1)[::-1] for level, rows in groups.groupby("x2")}


@level_lines.mistake("B's two numbers are its differences from A, not yet its own intercept and slope.", credit=0.5)
def differences_only(interaction_fit):
    b = interaction_fit.params
    return [[b["Intercept"], b["x1"]], [b["x2[T.B]"], b["x1:x2[T.B]"]]]


@level_lines.mistake("B's slope is only its difference from A's. Treat it as you did the intercept.", credit=0.5)
def slope_is_a_difference(interaction_fit):
    b = interaction_fit.params
    return [[b["Intercept"], b["x1"]], [b["Intercept"] + b["x2[T.B]"], b["x1:x2[T.B]"]]]


@level_lines.mistake("`.params` lists the factor before the number, unlike the equation. Pick them by name.", 0.25)
def read_by_position(interaction_fit):
    b0, b1, b2, b3 = interaction_fit.params
    return [[b0, b1], [b0 + b2, b1 + b3]]


@level_lines.mistake("These are the four coefficients as they stand. Gather them into a line for each level.")
def coefficients_as_they_stand(interaction_fit):
    return interaction_fit.params.to_numpy().reshape(2, 2)


@level_lines.mistake("The lines are right, but each row takes its intercept first.", credit=0.5)
def slopes_first(groups):
    return [np.polyfit(rows["x1"], rows["y"], 1) for _, rows in groups.groupby("x2")]


@value(points=1)
def lines_plot(groups, level_lines):
    """Draw the lines."""
    _, ax = plt.subplots()
    ends = np.array([groups["x1"].min(), groups["x1"].max()])
    ax.scatter(groups["x1"], groups["y"])
    for intercept, slope in np.asarray(level_lines):
        ax.plot(ends, intercept + slope * ends)
    return ax


@lines_plot.accepts
def from_the_lines(groups, level_lines):
    _, ax = plt.subplots(figsize=(6, 3.5))
    for (level, rows), (intercept, slope) in zip(groups.groupby("x2"), np.asarray(level_lines), strict=True):
        ax.scatter(rows["x1"], rows["y"], s=14, alpha=0.5, label=level)
        ax.plot(rows["x1"], intercept + slope * rows["x1"])
    ax.set(xlabel="x1", ylabel="y")
    ax.legend(title="x2")
    return ax


@lines_plot.accepts
def with_seaborn(groups):
    _, ax = plt.subplots()
    for _, rows in groups.groupby("x2"):
        sns.regplot(rows, x="x1", y="y", ci=None, ax=ax)
    return ax


@lines_plot.mistake("These are the additive fit's parallel lines. Each level should have its own slope.", credit=0.25)
def parallel_lines(groups, additive_fit):
    _, ax = plt.subplots()
    ax.scatter(groups["x1"], groups["y"])
    for _, rows in groups.assign(fitted=additive_fit.fittedvalues).groupby("x2"):
        ax.plot(rows["x1"], rows["fitted"])
    return ax


@lines_plot.mistake("The intercepts and the slopes have swapped places. The slope is the one that multiplies x1.", 0.5)
def coefficients_swapped(groups, level_lines):
    _, ax = plt.subplots()
    ax.scatter(groups["x1"], groups["y"])
    for slope, intercept in np.asarray(level_lines):
        ax.plot(groups["x1"], intercept + slope * groups["x1"])
    return ax


@exercise(
    points=2,
    cases=[
        Case("second of three levels", coded_levels(18, 3, level=2), public=True),
        Case("the reference level", coded_levels(32, 4, level=1)),
        Case("last of five levels", coded_levels(50, 5, level=5)),
    ],
)
def line_of_level(data, level):
    """Any number of levels."""
    return line_where(regression.fit("y ~ x1 * C(g)", data), g=level)


@line_of_level.accepts
def from_the_coefficients(data, level):
    b = smf.ols("y ~ x1 * C(g)", data).fit().params
    # The reference level has no terms of its own: its differences are zero.
    return b["Intercept"] + b.get(f"C(g)[T.{level}]", 0), b["x1"] + b.get(f"x1:C(g)[T.{level}]", 0)


@line_of_level.accepts
def from_its_rows_alone(data, level):
    rows = data[data["g"] == level]
    slope, intercept = np.polyfit(rows["x1"], rows["y"], 1)
    return intercept, slope


@line_of_level.mistake("`g` went in as a number, which forces equal steps between the levels' lines.", credit=0.25)
def factor_as_number(data, level):
    b = smf.ols("y ~ x1 * g", data).fit().params
    return b["Intercept"] + b["g"] * level, b["x1"] + b["x1:g"] * level


@line_of_level.mistake("Every level gets the same slope here. The model needs the interaction.", credit=0.25)
def shared_slope(data, level):
    b = smf.ols("y ~ x1 + C(g)", data).fit().params
    return b["Intercept"] + b.get(f"C(g)[T.{level}]", 0), b["x1"]


@line_of_level.mistake("Both numbers are right, but the intercept comes first. `np.polyfit` puts it last.", credit=0.5)
def slope_first(data, level):
    rows = data[data["g"] == level]
    return np.polyfit(rows["x1"], rows["y"], 1)


@value(points=2)
def fit_comparison(additive_fit, interaction_fit):
    """Compare the two fits."""
    additive, interaction = (regression.rse(fit.resid, len(fit.params) - 1) for fit in (additive_fit, interaction_fit))
    # By the task's formula: `nested_f_test` would refuse to follow through from a model that is not nested.
    f = (regression.rss(additive_fit.resid) - regression.rss(interaction_fit.resid)) / interaction**2
    return {"rse_additive": additive, "rse_interaction": interaction, "f": f}


@fit_comparison.accepts
def by_the_formulas(additive_fit, interaction_fit):
    rse_additive = np.sqrt(additive_fit.ssr / additive_fit.df_resid)
    rse_interaction = np.sqrt(interaction_fit.ssr / interaction_fit.df_resid)
    return rse_additive, rse_interaction, (additive_fit.ssr - interaction_fit.ssr) / rse_interaction**2


@fit_comparison.accepts
def with_statsmodels(additive_fit, interaction_fit):
    return [additive_fit.scale**0.5, interaction_fit.scale**0.5, interaction_fit.compare_f_test(additive_fit)[0]]


@fit_comparison.mistake("The first two are variances, in the units of y squared. The RSE is the root.", credit=0.5)
def no_square_root(additive_fit, interaction_fit):
    return additive_fit.scale, interaction_fit.scale, interaction_fit.compare_f_test(additive_fit)[0]


@fit_comparison.mistake("These errors divide by n, as the RMSE does. The RSE allows for the fitted coefficients.", 0.5)
def divides_by_n(additive_fit, interaction_fit):
    small, large = np.mean(additive_fit.resid**2), np.mean(interaction_fit.resid**2)
    return np.sqrt(small), np.sqrt(large), (additive_fit.ssr - interaction_fit.ssr) / large


@fit_comparison.mistake("F divides by the RSE here. A sum of squares needs a variance below it: square the RSE.", 0.5)
def rse_not_squared(additive_fit, interaction_fit):
    rse = np.sqrt(interaction_fit.scale)
    return np.sqrt(additive_fit.scale), rse, (additive_fit.ssr - interaction_fit.ssr) / rse


@fit_comparison.mistake("`.fvalue` compares a fit with the intercept alone, not with the additive model.", credit=0.5)
def overall_f(additive_fit, interaction_fit):
    return np.sqrt(additive_fit.scale), np.sqrt(interaction_fit.scale), interaction_fit.fvalue


@value(points=1, formula_on="surface")
def surface_formula():
    """A formula for two numbers."""
    return "y ~ x1 * x2"


@surface_formula.accepts
def with_a_star():
    return "y ~ x1 * x2"


@surface_formula.accepts
def with_arithmetic():
    return "y ~ x1 + x2 + I(x1 * x2)"


@surface_formula.mistake("This is the product alone. The model has both main effects too.", credit=0.25)
def product_alone():
    return "y ~ x1:x2"


@surface_formula.mistake("This is the flat plane, in which the slope of `x1` is the same at every `x2`.")
def additive():
    return "y ~ x1 + x2"


@exercise(
    points=2,
    cases=[
        Case("inputs that help each other", twisted_plane(15, 1.5, 2, 3.5), public=True),
        Case("inputs that hinder each other", twisted_plane(40, -2, 4, 6)),
        Case("at a negative x2", twisted_plane(80, 3, -2, -1.2)),
    ],
)
def marginal_effect(data, at):
    """A marginal effect."""
    return line_where(regression.fit("y ~ x1 * x2", data), x2=at)["slope"]


@marginal_effect.accepts
def from_the_coefficients(data, at):
    b = smf.ols("y ~ x1 * x2", data).fit().params
    return b["x1"] + b["x1:x2"] * at


@marginal_effect.accepts
def by_moving_the_zero(data, at):
    x1, x2 = data["x1"], data["x2"] - at
    return np.linalg.lstsq(np.column_stack([x1, x2, x1 * x2, np.ones(len(data))]), data["y"])[0][0]


@marginal_effect.mistake("The coefficient of `x1` is its effect only where `x2` is zero.", credit=0.25)
def main_effect_only(data, at):
    return smf.ols("y ~ x1 * x2", data).fit().params["x1"]


@marginal_effect.mistake("This is how far the effect has moved since x2 = 0. It did not start from nothing.", 0.25)
def product_only(data, at):
    return smf.ols("y ~ x1 * x2", data).fit().params["x1:x2"] * at


@marginal_effect.mistake("The coefficient of `x2` moves the line up or down. The product's changes its slope.", 0.25)
def wrong_coefficient(data, at):
    b = smf.ols("y ~ x1 * x2", data).fit().params
    return b["x1"] + b["x2"] * at


@marginal_effect.mistake("This is the effect of `x2` with `x1` fixed. The two have swapped roles.", credit=0.5)
def inputs_swapped(data, at):
    b = smf.ols("y ~ x1 * x2", data).fit().params
    return b["x2"] + b["x1:x2"] * at


@value(points=1, library="statsmodels")
def sales_fit(advertising):
    """TV × radio."""
    return regression.fit("sales ~ TV * radio", advertising)


@sales_fit.accepts
def with_a_star(advertising):
    return smf.ols("sales ~ TV * radio", advertising).fit()


@sales_fit.accepts
def with_a_product_column(advertising):
    inputs = advertising[["TV", "radio"]].assign(both=advertising["TV"] * advertising["radio"])
    return sm.OLS(advertising["sales"], sm.add_constant(inputs)).fit()


@sales_fit.mistake("With the product alone, neither medium can sell anything by itself. Keep the main effects.", 0.25)
def product_alone(advertising):
    return smf.ols("sales ~ TV:radio", advertising).fit()


@sales_fit.mistake("This is the additive model, in which TV's effect is the same at every radio budget.")
def additive(advertising):
    return smf.ols("sales ~ TV + radio", advertising).fit()


@sales_fit.mistake("The interaction is there, but so is `newspaper`. Leave it out of every model here.", credit=0.5)
def with_newspaper(advertising):
    return smf.ols("sales ~ TV * radio + newspaper", advertising).fit()


@value(points=2)
def budget_effects(sales_fit):
    """The effect of each budget."""
    # A missing term counts as zero, so that this follows through from a model with other terms.
    b = sales_fit.params
    product = b.get("TV:radio", b.get("radio:TV", 0))
    return {"TV": b.get("TV", 0) + product * 10, "radio": b.get("radio", 0) + product * 200}


@budget_effects.accepts
def from_the_coefficients(sales_fit):
    b = sales_fit.params
    return b["TV"] + b["TV:radio"] * 10, b["radio"] + b["TV:radio"] * 200


@budget_effects.accepts
def from_predictions(sales_fit):
    more = sales_fit.predict(pd.DataFrame({"TV": [201, 200], "radio": [10, 11]}))
    return more - sales_fit.predict({"TV": [200], "radio": [10]}).iloc[0]


@budget_effects.mistake("Each main effect holds only where the other budget is zero.", credit=0.25)
def main_effects_only(sales_fit):
    return sales_fit.params["TV"], sales_fit.params["radio"]


@budget_effects.mistake("Each medium's effect depends on the other medium's budget, not on its own.", credit=0.5)
def own_budgets(sales_fit):
    b = sales_fit.params
    return b["TV"] + b["TV:radio"] * 200, b["radio"] + b["TV:radio"] * 10


@budget_effects.mistake("These count single units. The `sales` column is in thousands: keep to that.", credit=0.75)
def in_single_units(sales_fit):
    b = 1000 * sales_fit.params
    return b["TV"] + b["TV:radio"] * 10, b["radio"] + b["TV:radio"] * 200


@value(points=1)
def remaining_share(advertising, sales_fit):
    """The share of the remaining variance."""
    return regression.variance_explained(regression.fit("sales ~ TV + radio", advertising).rsquared, sales_fit.rsquared)


@remaining_share.accepts
def from_r_squared(advertising, sales_fit):
    additive_r2 = smf.ols("sales ~ TV + radio", advertising).fit().rsquared
    return (sales_fit.rsquared - additive_r2) / (1 - additive_r2)


@remaining_share.accepts
def from_sums_of_squares(advertising, sales_fit):
    return 1 - sales_fit.ssr / smf.ols("sales ~ TV + radio", advertising).fit().ssr


@remaining_share.mistake("This is the gain as a share of all the variance, not of what the additive model left.", 0.25)
def plain_gain(advertising, sales_fit):
    return sales_fit.rsquared - smf.ols("sales ~ TV + radio", advertising).fit().rsquared


@remaining_share.mistake("This is a percentage. The task asks for a fraction between 0 and 1.", credit=0.75)
def as_a_percentage(advertising, sales_fit):
    return 100 * (1 - sales_fit.ssr / smf.ols("sales ~ TV + radio", advertising).fit().ssr)


@remaining_share.mistake("This uses the adjusted R². The task asks for the plain one.", credit=0.5)
def from_adjusted(advertising, sales_fit):
    additive_r2 = smf.ols("sales ~ TV + radio", advertising).fit().rsquared_adj
    return (sales_fit.rsquared_adj - additive_r2) / (1 - additive_r2)


@given
def centred(advertising):
    return advertising.assign(radio=advertising["radio"] - advertising["radio"].mean())


@choice(
    options={
        "a": "It changes: it is TV's effect where `radio` is zero, and zero now means an average budget.",
        "b": "It stays: how fast TV's effect grows with radio does not depend on where radio is measured from.",
        "c": "They stay: the main effect of `TV` takes up the multiple of TV by which the product changed.",
        "d": "They change: this model forces TV's effect to vanish where `radio` is zero, wherever that is put.",
    }
)
def moved_zero(advertising, centred):
    """Move the zero."""

    def results(table):
        full, partial = regression.fit("sales ~ TV * radio", table), regression.fit("sales ~ radio + TV:radio", table)
        return full.params["TV"], full.params["TV:radio"], full.fittedvalues, partial.fittedvalues

    pairs = zip("abcd", results(advertising), results(centred), strict=True)
    return [label for label, before, after in pairs if not np.allclose(before, after)]


@written(
    rubric={
        "Says that the coefficient is fertiliser's effect at 0 °C only": 1,
        "Says that the interaction shows that fertiliser matters, by an amount that depends on temperature": 1,
        "Keeps the term, since dropping it forces no effect at 0 °C, or makes the fit depend on the scale's zero": 1,
    }
)
def hierarchy():
    """Should the main effect go?"""
    return """
    The coefficient of `fertiliser` is its effect at 0 °C, far outside the data, and the p-value tests only that. The
    clear interaction shows that the effect changes with temperature, so it cannot be zero throughout: fertiliser
    matters. Dropping the term would force the effect to be exactly zero at 0 °C, so the same formula would predict
    other yields if the temperatures were in Fahrenheit. Keep it, and centre the temperature if you want a coefficient
    that describes a typical field.
    """
