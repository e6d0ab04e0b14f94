"""From a table to a design matrix: by hand and by formula, with curves, factors and their codings, and for new rows."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf

import datasets
from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, value, written


def two_groups(rng):
    """Lines fitted to each level apart must differ visibly from the parallel ones, or that mistake could pass."""
    while True:
        table = datasets.text_factor(rng, n=120)
        first, second = (regression.regression_line(rows["x1"], rows["y"]) for _, rows in table.groupby("x2"))
        if abs(first.slope - second.slope) > 0.1:
            return table


def four_machines(rng):
    """The codes are shuffled, so that they fail as a number. Unequal counts tell a plain mean from a weighted one."""
    table = datasets.integer_factor(rng, n=200)
    table = table[(table["x2"] != 4) | (table.groupby("x2").cumcount() < 20)].reset_index(drop=True)
    return table.assign(x2=table["x2"].map({1: 2, 2: 4, 3: 1, 4: 3}))


def old_and_new(levels, new_levels):
    def draw(rng):
        n, m = 4 * len(levels), len(new_levels)
        train = pd.DataFrame({"x1": rng.uniform(0, 5, n), "x2": rng.permutation(np.resize(levels, n))})
        return train.round(2), pd.DataFrame({"x1": rng.uniform(5, 8, m), "x2": new_levels}).round(2)

    return draw


def column_names(design, table):
    """Read from the columns' contents, so that it works for a student's own design in any order."""
    known = table.assign(Intercept=1.0)
    return [next((name for name in known if np.allclose(known[name], each)), "other") for each in np.asarray(design).T]


def level_intercepts(fit, table):
    """Read from the fitted values, so that it works for a student's own model in any coding."""
    heights = np.asarray(fit.fittedvalues) - fit.params.get("x1", 0) * table["x1"]
    return heights.groupby(table["x2"]).mean()


assignment = Assignment(
    data={
        "plane.csv": lambda rng: datasets.good_fit(rng, n=40),
        "bend.csv": lambda rng: datasets.curvature(rng, n=200),
        "groups.csv": two_groups,
        "machines.csv": four_machines,
        "credit.csv": datasets.credit,
    }
)


@value(points=1, forbid=["dmatrix", "dmatrices"])
def X(plane):
    """X by hand."""
    # Unlabelled, so that the order is checked here: the later answers follow it.
    return regression.design_matrix("x1 + x2", plane).to_numpy()


@X.accepts
def stacked_columns(plane):
    return np.column_stack([np.ones(len(plane)), plane["x1"], plane["x2"]])


@X.accepts
def with_add_constant(plane):
    return sm.add_constant(plane[["x1", "x2"]])


@X.accepts
def row_by_row(plane):
    return np.array([[1, row.x1, row.x2] for row in plane.itertuples()])


@X.mistake("The intercept needs a column too. What does it multiply in every row?", credit=0.25)
def no_ones(plane):
    return plane[["x1", "x2"]].to_numpy()


@X.mistake("The response is among the columns. A design holds only what predicts it.", credit=0.25)
def response_included(plane):
    return sm.add_constant(plane).to_numpy()


@X.mistake("The columns are right, but the ones come first.", credit=0.5)
def ones_last(plane):
    return np.column_stack([plane["x1"], plane["x2"], np.ones(len(plane))])


@X.mistake("This lies on its side. Each observation is a row, and each coefficient a column.", credit=0.5)
def on_its_side(plane):
    return np.array([np.ones(len(plane)), plane["x1"], plane["x2"]])


@value(points=1)
def matrices(plane):
    """y and X from a formula."""
    return regression.design_matrices("y ~ x1 + x2", plane)


@matrices.accepts
def both_sides(plane):
    return patsy.dmatrices("y ~ x1 + x2", plane, return_type="dataframe")


@matrices.accepts
def as_arrays(plane):
    return patsy.dmatrices("y ~ 1 + x1 + x2", plane)


@matrices.accepts
def right_side_only(plane):
    return plane["y"], patsy.dmatrix("x1 + x2", plane)


@matrices.mistake("This is the design alone. The answer is a pair, with the response first.", credit=0.5)
def design_alone(plane):
    return patsy.dmatrix("x1 + x2", plane)


@matrices.mistake("Both parts are right, but the response comes first, as it does in the formula.", credit=0.5)
def design_first(plane):
    return patsy.dmatrix("x1 + x2", plane), plane["y"]


@matrices.mistake("This formula removes the intercept, which the model needs.", credit=0.25)
def intercept_removed(plane):
    return patsy.dmatrices("y ~ x1 + x2 - 1", plane)


@value(points=2, forbid=["lstsq", "ols", "OLS", "LinearRegression"])
def beta(X, plane):
    """The normal equations."""
    return pd.Series(regression.coefficients(X, plane["y"]), column_names(X, plane))


@beta.accepts
def by_solving(X, plane):
    y = plane["y"].to_numpy()
    return np.linalg.solve(X.T @ X, X.T @ y)


@beta.accepts
def by_inverting(X, plane):
    design = np.asarray(X)
    return np.linalg.inv(design.T @ design) @ design.T @ plane[["y"]].to_numpy()


@beta.mistake("This is only the right-hand side of the equations. They are still to be solved.")
def right_hand_side(X, plane):
    return np.asarray(X).T @ plane["y"].to_numpy()


@beta.mistake("This takes 1 over each entry of XᵀX. The inverse of a matrix is something else.")
def reciprocal_entries(X, plane):
    design = np.asarray(X)
    return (design.T @ design) ** -1 @ design.T @ plane["y"].to_numpy()


@beta.mistake("These are the fitted values, one for each row. There is one coefficient for each column.", credit=0.25)
def fitted_values(X, plane):
    design = np.asarray(X)
    return design @ np.linalg.solve(design.T @ design, design.T @ plane["y"].to_numpy())


@value(points=1)
def hat(X):
    """The hat matrix."""
    return regression.hat_matrix(X)


@hat.accepts
def by_the_formula(X):
    design = np.asarray(X)
    return design @ np.linalg.inv(design.T @ design) @ design.T


@hat.accepts
def from_orthonormal_columns(X):
    Q, _ = np.linalg.qr(X)
    return Q @ Q.T


@hat.mistake("This matrix turns y into the coefficients. One more step turns those into fitted values.", credit=0.25)
def gives_coefficients(X):
    return np.linalg.pinv(X)


@hat.mistake("The middle factor has not been inverted. Test your result: HH should equal H.")
def not_inverted(X):
    design = np.asarray(X)
    return design @ (design.T @ design) @ design.T


@hat.mistake("This is only the diagonal, the rows' leverages. Give the whole matrix.", credit=0.5)
def diagonal_only(X):
    return np.diag(np.asarray(X) @ np.linalg.pinv(X))


@value(points=1, forbid=["rsquared", "r2_score", "score"])
def r2(X, beta, plane):
    """R² as a squared correlation."""
    return regression.correlation(plane["y"], np.asarray(X) @ np.asarray(beta)) ** 2


@r2.accepts
def from_the_correlation(X, beta, plane):
    fitted = X @ beta
    return np.corrcoef(plane["y"], fitted)[0, 1] ** 2


@r2.accepts
def from_sums_of_squares(X, beta, plane):
    y = plane["y"]
    return 1 - ((y - X @ beta) ** 2).sum() / ((y - y.mean()) ** 2).sum()


@r2.mistake("This is the correlation of y and ŷ. The share explained is its square.", credit=0.5)
def not_squared(X, beta, plane):
    return np.corrcoef(plane["y"], X @ beta)[0, 1]


@r2.mistake("This is a whole matrix. Its diagonal pairs each vector with itself; pick an entry off it.", credit=0.5)
def whole_matrix(X, beta, plane):
    return np.corrcoef(plane["y"], X @ beta) ** 2


@r2.mistake("This measures y about zero. Both a correlation and TSS measure it about its mean.")
def uncentred(X, beta, plane):
    return 1 - ((plane["y"] - X @ beta) ** 2).sum() / (plane["y"] ** 2).sum()


@value(points=1, forbid=["rsquared_adj"])
def adjusted_r2(r2, plane):
    """Adjusted R²."""
    return regression.adjusted_r_squared(r2, len(plane), 2)


@adjusted_r2.accepts
def from_n_and_p(r2, plane):
    n, p = len(plane), 2
    return 1 - (1 - r2) * (n - 1) / (n - p - 1)


@adjusted_r2.accepts
def as_a_penalty(r2, plane):
    return r2 - 2 * (1 - r2) / (len(plane) - 3)


@adjusted_r2.mistake("The intercept is charged twice: p does not count the column of ones.", credit=0.5)
def ones_counted_in_p(r2, plane):
    return 1 - (1 - r2) * (len(plane) - 1) / (len(plane) - 4)


@adjusted_r2.mistake("The residuals lose a degree of freedom for each coefficient, the intercept included.", 0.5)
def intercept_not_charged(r2, plane):
    return 1 - (1 - r2) * (len(plane) - 1) / (len(plane) - 2)


@adjusted_r2.mistake("This is R² itself, with no charge for the columns.")
def not_adjusted(r2):
    return r2


@value(points=1, formula_on="bend")
def curve_formula():
    """A square in a formula."""
    return "y ~ x1 + x2 + I(x2**2)"


@curve_formula.accepts
def with_a_protected_power():
    return "y ~ x1 + x2 + I(x2**2)"


@curve_formula.accepts
def with_a_function():
    return "y ~ np.square(x2) + x2 + x1"


@curve_formula.mistake("This design has no square. Outside `I()`, a power of a term is only the term itself.")
def bare_power():
    return "y ~ x1 + x2 + x2**2"


@curve_formula.mistake("The square has replaced `x2`, which pins the top of the arch at zero. Keep both.", credit=0.5)
def square_alone():
    return "y ~ x1 + I(x2**2)"


@curve_formula.mistake("This squares the wrong input. Which panel shows the arch?", credit=0.5)
def wrong_input_squared():
    return "y ~ x1 + x2 + I(x1**2)"


@value(points=1, library="statsmodels")
def group_fit(groups):
    """A text factor."""
    return regression.fit("y ~ x1 + x2", groups)


@group_fit.accepts
def with_a_formula(groups):
    return smf.ols("y ~ x1 + x2", groups).fit()


@group_fit.accepts
def with_an_indicator(groups):
    design = sm.add_constant(groups[["x1"]].assign(B=(groups["x2"] == "B").astype(float)))
    return sm.OLS(groups["y"], design).fit()


@group_fit.mistake("The factor is left out, so both levels share one line.")
def no_factor(groups):
    return smf.ols("y ~ x1", groups).fit()


@group_fit.mistake("This gives each level a slope of its own. The model has one slope for both.", credit=0.5)
def with_interaction(groups):
    return smf.ols("y ~ x1 * x2", groups).fit()


@group_fit.mistake("There is no intercept, so A's line is forced through the origin. `sm.OLS` adds none.", credit=0.5)
def no_constant(groups):
    return sm.OLS(groups["y"], groups[["x1"]].assign(B=(groups["x2"] == "B").astype(float))).fit()


@value(points=2)
def level_lines(group_fit, groups):
    """A line for each level."""
    _, ax = plt.subplots()
    ax.scatter(groups["x1"], groups["y"])
    for _, rows in groups.assign(fitted=np.asarray(group_fit.fittedvalues)).groupby("x2"):
        line = regression.regression_line(rows["x1"], rows["fitted"])
        ends = np.array([rows["x1"].min(), rows["x1"].max()])
        ax.plot(ends, line.intercept + line.slope * ends)
    return ax


@level_lines.accepts
def from_predictions(group_fit, groups):
    _, ax = plt.subplots(figsize=(6, 3.5))
    for level, rows in groups.sort_values("x1").groupby("x2"):
        ax.scatter(rows["x1"], rows["y"], s=12)
        ax.plot(rows["x1"], group_fit.predict(rows), label=level)
    ax.set(xlabel="x1", ylabel="y")
    ax.legend()
    return ax


@level_lines.accepts
def from_coefficients(group_fit, groups):
    b, grid = group_fit.params, np.linspace(0, 5)
    plt.plot(groups["x1"], groups["y"], ".")
    plt.plot(grid, b["Intercept"] + b["x1"] * grid)
    plt.plot(grid, b["Intercept"] + b["x2[T.B]"] + b["x1"] * grid)
    return plt.gca()


@level_lines.mistake("B's coefficient is not its intercept. It is the step from A's intercept to B's.", credit=0.5)
def difference_as_intercept(group_fit, groups):
    b, ends = group_fit.params, np.array([0, 5])
    plt.scatter(groups["x1"], groups["y"])
    for intercept in b[["Intercept", "x2[T.B]"]]:
        plt.plot(ends, intercept + b["x1"] * ends)
    return plt.gca()


@level_lines.mistake(
    "These lines are fitted to each level apart, as `lmplot` does. Those of `group_fit` share a slope.", credit=0.5
)
def fitted_apart(groups):
    plt.scatter(groups["x1"], groups["y"])
    for _, rows in groups.groupby("x2"):
        plt.plot([0, 5], np.polyval(np.polyfit(rows["x1"], rows["y"], 1), [0, 5]))
    return plt.gca()


@value(points=1, library="statsmodels")
def machine_fit(machines):
    """A factor coded with integers."""
    return regression.fit("y ~ x1 + C(x2)", machines)


@machine_fit.accepts
def marked_as_a_factor(machines):
    return smf.ols("y ~ x1 + C(x2)", machines).fit()


@machine_fit.accepts
def converted_to_text(machines):
    return smf.ols("y ~ x1 + x2", machines.astype({"x2": str})).fit()


@machine_fit.mistake("`x2` went in as a number, which forces equal steps from each machine to the next.")
def factor_as_number(machines):
    return smf.ols("y ~ x1 + x2", machines).fit()


@machine_fit.mistake("`x1` is left out, so the four lines are flat.", credit=0.25)
def factor_alone(machines):
    return smf.ols("y ~ C(x2)", machines).fit()


@machine_fit.mistake("This gives each machine a slope of its own. The model has one slope for all.", credit=0.5)
def four_slopes(machines):
    return smf.ols("y ~ x1 * C(x2)", machines).fit()


@value(points=1, form="columns")
def one_hot(machines):
    """One-hot coding."""
    return regression.design_matrix("0 + C(x2) + x1", machines).assign(Intercept=1.0)


@one_hot.accepts
def with_get_dummies(machines):
    indicators = pd.get_dummies(machines["x2"], prefix="x2", dtype=float)
    return sm.add_constant(machines[["x1"]].join(indicators))


@one_hot.accepts
def by_comparing(machines):
    indicators = [machines["x2"] == level for level in (1, 2, 3, 4)]
    return np.column_stack([*indicators, machines["x1"], np.ones(len(machines))])


@one_hot.mistake("This is treatment coding, which leaves a level out. One-hot coding keeps them all.", credit=0.25)
def treatment_coding(machines):
    return patsy.dmatrix("x1 + C(x2)", machines)


@one_hot.mistake("The indicators are right, but the column of ones is missing.", credit=0.5)
def indicators_without_ones(machines):
    return patsy.dmatrix("0 + x1 + C(x2)", machines)


@one_hot.mistake("`x2` is still one column. Given a table, `get_dummies` passes over numeric columns unless told.")
def integers_passed_over(machines):
    return sm.add_constant(pd.get_dummies(machines[["x1", "x2"]]))


@choice(
    points=2,
    options={
        "a": "The four indicators add up to the ones. The fitted values are the same, but six columns have rank five.",
        "b": "The indicators add up to the ones, so nothing is lost. Each coefficient is a machine's own intercept.",
        "c": "This has full rank, but it forces the line of machine 1 through the origin, which changes the fit.",
        "d": "This is treatment coding with level 4 as the reference. Any level can be the one left out.",
        "e": "This has full rank, but it forces equal steps between the machines, which changes the fit.",
    },
)
def sound_designs(one_hot, machines):
    """Rank."""
    first, last = "C(x2)[1]", "C(x2)[4]"
    designs = {
        "a": one_hot,
        "b": one_hot.drop(columns="Intercept"),
        "c": one_hot.drop(columns=["Intercept", first]),
        "d": one_hot.drop(columns=last),
        "e": regression.design_matrix("x1 + x2", machines),
    }
    # Each lies within the one-hot column space, so it fits the same exactly when it has that rank.
    needed = regression.rank(one_hot)
    return [label for label, design in designs.items() if design.shape[1] == regression.rank(design) == needed]


@value(points=1)
def against_three(machine_fit, machines):
    """Another reference level."""
    intercepts = level_intercepts(machine_fit, machines)
    return intercepts.drop(3) - intercepts[3]


@against_three.accepts
def by_refitting(machines):
    refit = smf.ols("y ~ x1 + C(x2, Treatment(reference=3))", machines).fit()
    return refit.params.filter(like="x2")


@against_three.accepts
def by_subtracting(machine_fit):
    two, three, four = machine_fit.params.filter(like="x2")
    return [-three, two - three, four - three]


@against_three.mistake("These compare levels 2, 3 and 4 with level 1, the default reference.")
def default_reference(machine_fit):
    return machine_fit.params.filter(like="x2").to_numpy()


@against_three.mistake("Level 2 is the reference here. `reference` takes the level itself, not its position.", 0.5)
def reference_by_position(machine_fit):
    two, three, four = machine_fit.params.filter(like="x2")
    return [-two, three - two, four - two]


@against_three.mistake("The signs are reversed. A coefficient is its own level less the reference.", credit=0.5)
def reference_less_level(machine_fit):
    two, three, four = machine_fit.params.filter(like="x2")
    return [three, three - two, three - four]


@against_three.mistake("These are differences of the machines' mean y. The model compares them at the same `x1`.")
def raw_means(machines):
    means = machines.groupby("x2")["y"].mean()
    return means.drop(3) - means[3]


@against_three.mistake("These are all five coefficients. Give only the three of the factor.", credit=0.75)
def every_coefficient(machines):
    return smf.ols("y ~ x1 + C(x2, Treatment(reference=3))", machines).fit().params


@value(points=2)
def level_effects(machine_fit, machines):
    """Sum coding."""
    intercepts = level_intercepts(machine_fit, machines)
    return intercepts - intercepts.mean()


@level_effects.accepts
def with_sum_coding(machines):
    shown = smf.ols("y ~ x1 + C(x2, Sum)", machines).fit().params.filter(like="x2")
    return [*shown, -shown.sum()]


@level_effects.accepts
def by_centring(machine_fit):
    steps = np.array([0, *machine_fit.params.filter(like="x2")])
    return steps - steps.mean()


@level_effects.mistake("The fourth machine is missing. Its effect follows from what all four add up to.", credit=0.5)
def last_level_missing(machine_fit):
    steps = np.array([0, *machine_fit.params.filter(like="x2")])
    return (steps - steps.mean())[:3]


@level_effects.mistake("In sum coding, the level without a coefficient is no reference: its effect is not 0.", 0.5)
def last_level_zero(machine_fit):
    steps = np.array([0, *machine_fit.params.filter(like="x2")])
    return [*(steps - steps.mean())[:3], 0]


@level_effects.mistake("These are the intercepts themselves. An effect is the distance from their mean.", credit=0.25)
def intercepts_themselves(machine_fit):
    return machine_fit.params["Intercept"] + np.array([0, *machine_fit.params.filter(like="x2")])


@level_effects.mistake("These come from the machines' mean y. The model compares them at the same `x1`.")
def centred_means(machines):
    means = machines.groupby("x2")["y"].mean()
    return means - means.mean()


@level_effects.mistake("This average weights each machine by its rows. Sum coding counts each level once.", credit=0.5)
def weighted_by_rows(machine_fit, machines):
    steps = np.array([0, *machine_fit.params.filter(like="x2")])
    return steps - np.average(steps, weights=machines.groupby("x2").size())


@value(points=2, library="statsmodels")
def credit_fit(credit):
    """Balance on everything."""
    return regression.fit("Balance ~ " + " + ".join(credit.columns.drop("Balance")), credit)


@credit_fit.accepts
def from_the_column_names(credit):
    inputs = credit.columns.drop("Balance")
    return smf.ols("Balance ~ " + " + ".join(inputs), credit).fit()


@credit_fit.accepts
def from_indicators(credit):
    design = pd.get_dummies(credit.drop(columns="Balance"), drop_first=True, dtype=float)
    return sm.OLS(credit["Balance"], sm.add_constant(design)).fit()


@credit_fit.mistake("`Balance` is among its own predictors, so the fit is perfect and tells nothing.")
def predicts_itself(credit):
    design = pd.get_dummies(credit, drop_first=True, dtype=float)
    return sm.OLS(credit["Balance"], sm.add_constant(design)).fit()


@credit_fit.mistake("The four text factors are left out.", credit=0.25)
def numbers_only(credit):
    return sm.OLS(credit["Balance"], sm.add_constant(credit.select_dtypes("number").drop(columns="Balance"))).fit()


@credit_fit.mistake("The row number is among the predictors. It says nothing about a card holder.", credit=0.5)
def row_index_included(credit):
    design = pd.get_dummies(credit.reset_index().drop(columns="Balance"), drop_first=True, dtype=float)
    return sm.OLS(credit["Balance"], sm.add_constant(design)).fit()


@credit_fit.mistake("There is no intercept. A formula adds one, but `sm.OLS` does not.", credit=0.5)
def intercept_forgotten(credit):
    return sm.OLS(credit["Balance"], pd.get_dummies(credit.drop(columns="Balance"), drop_first=True, dtype=float)).fit()


@written(
    rubric={
        "Reads Student as the mean difference in dollars from a non-student, with the other inputs equal": 1,
        "Reads West as a difference from East, the reference level": 1,
        "Gets West against South as the difference of their two coefficients": 0.5,
        "Says that a new reference changes the intercept and Region's coefficients, but not the fitted values": 0.5,
    }
)
def credit_reading():
    """Reading factor coefficients."""
    return """
    The coefficient of `Student[T.Yes]` is how many more dollars a student owes, on average, than a non-student with the
    same income, limit and other inputs. That of `Region[T.West]` compares a holder in the West with an otherwise equal
    one in the East, the reference level, which has no column. West against South is the West coefficient less the South
    one, since East cancels. With West as the reference, the intercept would absorb the West coefficient, and East and
    South would be measured from West. The other coefficients, the fitted values and $R^2$ would stay the same.
    """


@exercise(
    points=2,
    cases=[
        Case("the reference level is absent", old_and_new([1, 2, 3], [3, 2, 3]), public=True),
        Case("every level is present", old_and_new([1, 2, 3, 4], [4, 1, 3, 2, 1, 4, 2])),
        Case("other codes", old_and_new([5, 10, 20, 30, 40], [30, 5, 10, 30])),
        Case("one new row", old_and_new([1, 2, 3], [2])),
    ],
)
def new_design(train, new):
    """The same design for new rows."""
    return regression.same_design(regression.design_matrix("C(x2) + center(x1)", train), new)


@new_design.accepts
def from_the_design_info(train, new):
    learnt = patsy.dmatrix("C(x2) + center(x1)", train).design_info
    return patsy.dmatrix(learnt, new, return_type="dataframe")


@new_design.accepts
def column_by_column(train, new):
    indicators = [new["x2"] == level for level in sorted(set(train["x2"]))[1:]]
    return np.column_stack([np.ones(len(new)), *indicators, new["x1"] - train["x1"].mean()])


@new_design.mistake("This learns the levels and the mean afresh from `new`, so the old coefficients no longer apply.")
def learnt_afresh(train, new):
    return patsy.dmatrix("C(x2) + center(x1)", new)


@new_design.mistake("The levels are right, but `x1` is centred on the new rows' mean, not the training mean.", 0.5)
def centred_on_new_rows(train, new):
    indicators = [new["x2"] == level for level in sorted(set(train["x2"]))[1:]]
    return np.column_stack([np.ones(len(new)), *indicators, new["x1"] - new["x1"].mean()])


@new_design.mistake("The levels are right, but `x1` is not centred.", credit=0.5)
def not_centred(train, new):
    return np.asarray(patsy.dmatrix(patsy.dmatrix("C(x2) + x1", train).design_info, new))


@new_design.mistake("Stacking the tables keeps the levels, but lets the new rows shift the mean of `x1`.", credit=0.5)
def tables_stacked(train, new):
    return np.asarray(patsy.dmatrix("C(x2) + center(x1)", pd.concat([train, new])))[len(train) :]
