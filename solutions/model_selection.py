"""Which inputs to keep and how far to bend: criteria, cross-validation, searches, and polynomials.

On simulated markets a criterion sometimes keeps `newspaper` by chance. So the markets are asked only for scores and
named models, and the searches are graded on cases whose path is fixed by construction.
"""

from functools import cache, lru_cache
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import datasets
from grader import regression
from grader.authoring import Assignment, Case, choice, exercise, given, value, written

assignment = Assignment(data={"advertising.csv": datasets.advertising, "auto.csv": datasets.auto})


def fit_subset(X, y, names):
    """As in the notebook, for the answers that call it. They ask for the same few fits over and over."""
    return fit_columns(*(np.asarray(column, float).tobytes() for column in (y, *(X[name] for name in names))))


@lru_cache(maxsize=256)
def fit_columns(*columns):
    y, *inputs = map(np.frombuffer, columns)
    return sm.OLS(y, np.column_stack([np.ones(len(y)), *inputs]), hasconst=True).fit()


orthogonal_powers = regression.orthogonal_polynomial  # the notebook defines its own; `verify` proves that they agree


def candidates(mix, *more, n=40, shuffled=True):
    """`mix` makes the inputs and the signal from sources that are exactly uncorrelated in the sample.

    That fixes every t statistic, at about six times its source's weight. The draw changes the rows, units and names.
    """

    def draw(rng):
        noise, *sources = np.sqrt(n) * np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 6))]))[0].T[1:]
        inputs, signal = mix(*sources)
        count = len(inputs)
        columns = np.transpose(rng.permutation(inputs) if shuffled else inputs)
        columns = columns * rng.uniform(1, 4, count) + rng.uniform(-5, 15, count)
        X = pd.DataFrame(columns, columns=[f"x{j + 1}" for j in range(count)])
        return X.round(3), pd.Series(20 + 2 * (signal + noise), name="y").round(3), *more

    return draw


def proxy(a, b, c, weak, idle):
    """The best single input is redundant beside two others. AIC keeps the weak one; BIC and the 5% rule do not."""
    return [a, b, a + b + 0.7 * c, weak, idle], 3 * a + 2.4 * b + 0.05 * c + 0.27 * weak + 0.1 * idle


def twins(shared, gap, other, *_):
    """Neither twin is significant beside the other, but one is needed."""
    return [shared + 0.05 * gap, shared - 0.05 * gap, other], 2 * shared + 0.04 * gap + other


def triplets(shared, one, two, other, _):
    """Any one of three will do. The best stands between the others, so a search that takes them in turn misses it."""
    return [shared + 0.07 * one, shared, shared + 0.07 * two, other], 2 * shared + 0.025 * one + 0.035 * two + other


def partners(shared, gap, other, *_):
    """Two inputs that help only together, so that adding one at a time never finds them."""
    return [shared + 0.12 * gap, shared - 0.12 * gap, other], 0.03 * shared + gap + 0.7 * other


def useless(a, b, *_):
    return [a, b], 0.05 * a + 0.12 * b


def useful(a, b, *_):
    return [a, b], a - 2 * b


def far_from_zero(a, b, *_):
    """The second is useless but nearly constant, so a fit with no intercept takes it for one."""
    return [a + 10, b + 100], -a


def borderline(a, b, *_):
    """The second has a p-value of 0.054, and without it the first has 0.047."""
    return [a, b], 0.351 * a + 0.327 * b


SEARCHES = [
    Case("five candidates", candidates(proxy), public=True),
    Case("three inputs that are nearly the same", candidates(triplets, shuffled=False)),
    Case("two inputs that help only together", candidates(partners)),
    Case("no input helps", candidates(useless)),
    Case("every input helps", candidates(useful)),
]


def formula_of(response, names):
    return f"{response} ~ {' + '.join(names)}"


def search(X, y, direction, by):
    return list(regression.stepwise(formula_of("y", X), X.assign(y=y), direction, by).terms)


@cache
def newspaper_slopes():
    """Alone and beside the other budgets, in very many markets."""
    markets = datasets.simulated_advertising(np.random.default_rng(0), n=20_000)
    alone = regression.regression_line(markets["newspaper"], markets["sales"]).slope
    return alone, regression.fit("sales ~ TV + radio + newspaper", markets).params["newspaper"]


@given
def budgets(advertising):
    return advertising[["TV", "radio", "newspaper"]]


@given
def sales(advertising):
    return advertising["sales"]


@given
def models():
    return [["TV"], ["TV", "radio"], ["TV", "radio", "newspaper"]]


@value(points=1)
def simple_slopes(budgets, sales):
    """Three simple slopes."""
    return {medium: regression.regression_line(budgets[medium], sales).slope for medium in budgets}


@simple_slopes.accepts
def from_three_fits(advertising, budgets):
    return [smf.ols(f"sales ~ {medium}", advertising).fit().params[medium] for medium in budgets]


@simple_slopes.accepts
def from_covariances(advertising, budgets):
    return advertising.cov()["sales"].drop("sales") / budgets.var()


@simple_slopes.mistake("These come from one fit on all three budgets. A simple regression has only one input.")
def from_one_fit(budgets, sales):
    return fit_subset(budgets, sales, budgets.columns).params[1:]


@simple_slopes.mistake("These lines are forced through the origin. Unlike a formula, `sm.OLS` adds no intercept.", 0.25)
def no_constant(budgets, sales):
    return [sm.OLS(sales, budgets[medium]).fit().params[medium] for medium in budgets]


@simple_slopes.mistake("These lines predict each budget from sales. The response goes on the left of `~`.")
def x_and_y_swapped(budgets, sales):
    return [np.polyfit(sales, budgets[medium], 1)[0] for medium in budgets]


@value(points=1, library="statsmodels")
def full_fit(advertising):
    """The multiple regression."""
    return regression.fit("sales ~ TV + radio + newspaper", advertising)


@full_fit.accepts
def with_a_formula(advertising):
    return smf.ols("sales ~ TV + radio + newspaper", advertising).fit()


@full_fit.accepts
def with_a_constant(budgets, sales):
    return sm.OLS(sales, sm.add_constant(budgets)).fit()


@full_fit.mistake("This model has no intercept, so it predicts no sales at all without advertising.", credit=0.5)
def no_constant(budgets, sales):
    return sm.OLS(sales, budgets).fit()


@full_fit.mistake("`sales` is among the inputs, so the model predicts it from itself. Pass only the budgets.")
def response_among_inputs(advertising, sales):
    return sm.OLS(sales, sm.add_constant(advertising)).fit()


@choice(
    options={
        "a": "The simple regression cannot see radio. Markets with more newspaper have more radio, and so sell more.",
        "b": "The multiple slope compares markets with the same radio budget. Among those, newspaper changes nothing.",
        "c": "It is the other way round: the regression that ignores radio is the one that is misled by it.",
        "d": "Alone, newspaper takes credit for the radio that goes with it. With radio held fixed, that credit goes.",
    }
)
def borrowed_credit():
    """Why the slopes differ."""
    alone, together = newspaper_slopes()
    return "abcd"[[(False, False), (True, True), (False, True), (True, False)].index((alone > 0.01, together > 0.01))]


@exercise(
    points=2,
    form="names",
    cases=[
        Case("two of five", candidates(proxy, 2), public=True),
        Case("two that help only together", candidates(partners, 2)),
        Case("two beside a near copy", candidates(twins, 2)),
        Case("one of three", candidates(partners, 1)),
        Case("an input far from zero", candidates(far_from_zero, 1)),
        Case("all of the inputs", candidates(twins, 3)),
    ],
)
def best_subset(X, y, size):
    """Best subset."""
    return list(regression.best_subsets(formula_of("y", X), X.assign(y=y)).loc[size, "predictors"])


@best_subset.accepts
def by_the_smallest_rss(X, y, size):
    return list(min(combinations(X.columns, size), key=lambda names: fit_subset(X, y, names).ssr))


@best_subset.accepts
def by_the_largest_r_squared(X, y, size):
    scores = {names: fit_subset(X, y, names).rsquared for names in combinations(X, size)}
    return max(scores, key=scores.get)


@best_subset.mistake("These are the inputs that do best alone. Good single inputs may overlap: score whole subsets.")
def best_alone(X, y, size):
    return list(X.corrwith(y).abs().nlargest(size).index)


@best_subset.mistake("This adds one input at a time. The best pair need not contain the best single input.", 0.25)
def one_at_a_time(X, y, size):
    chosen = []
    for _ in range(size):
        chosen.append(min(X.columns.difference(chosen), key=lambda name: fit_subset(X, y, [*chosen, name]).ssr))
    return chosen


@best_subset.mistake("This is the worst subset. The RSS measures what a model misses.", credit=0.25)
def largest_rss(X, y, size):
    return list(max(combinations(X.columns, size), key=lambda names: fit_subset(X, y, names).ssr))


@best_subset.mistake("These fits have no intercept. `sm.OLS` adds none by itself, but `fit_subset` does.", credit=0.5)
def no_constant(X, y, size):
    def rss(names):
        return np.linalg.lstsq(np.column_stack([X[name] for name in names]), y)[1][0]

    return list(min(combinations(X.columns, size), key=rss))


@value(points=3)
def criteria_table(advertising, models, full_fit):
    """Cp, AIC, BIC and adjusted R²."""
    rows = [regression.criteria(regression.fit(formula_of("sales", names), advertising), full_fit) for names in models]
    return pd.DataFrame(rows)[["cp", "aic", "bic", "adjusted_r_squared"]]


@criteria_table.accepts
def from_the_fits(budgets, sales, models, full_fit):
    noise_variance = full_fit.ssr / full_fit.df_resid
    rows = []
    for names in models:
        fit = fit_subset(budgets, sales, names)
        cp = fit.ssr / noise_variance - len(sales) + 2 * (len(names) + 1)
        rows.append([cp, fit.aic, fit.bic, fit.rsquared_adj])
    return pd.DataFrame(rows, [" + ".join(names) for names in models], ["Cp", "AIC", "BIC", "Adjusted R²"])


@criteria_table.accepts
def by_the_formulas(budgets, sales, models):
    n, k = len(sales), np.array([2, 3, 4])
    rss = np.array([fit_subset(budgets, sales, names).ssr for names in models])
    misfit, cp = n * np.log(2 * np.pi * rss / n) + n, rss / (rss[-1] / (n - 4)) - n + 2 * k
    return np.column_stack([cp, misfit + 2 * k, misfit + k * np.log(n), 1 - rss / (n - k) / sales.var()])


@criteria_table.mistake("With each model's own σ̂², Cp always equals k. All must share that of the full model.", 0.5)
def own_variance(budgets, sales, models):
    fits = [fit_subset(budgets, sales, names) for names in models]
    return [[f.ssr / f.scale - f.nobs + 2 * len(f.params), f.aic, f.bic, f.rsquared_adj] for f in fits]


@criteria_table.mistake("Every Cp is 2 too low, because k does not count the intercept.", credit=0.75)
def intercept_not_counted(budgets, sales, models, full_fit):
    fits = [fit_subset(budgets, sales, names) for names in models]
    return [[f.ssr / full_fit.scale - f.nobs + 2 * f.df_model, f.aic, f.bic, f.rsquared_adj] for f in fits]


@criteria_table.mistake("The last column is the plain R², which never falls as a model grows.", credit=0.75)
def not_adjusted(budgets, sales, models, full_fit):
    fits = [fit_subset(budgets, sales, names) for names in models]
    return [[f.ssr / full_fit.scale - f.nobs + 2 * len(f.params), f.aic, f.bic, f.rsquared] for f in fits]


@criteria_table.mistake("AIC and BIC lack a constant here, as in R's `step`. The task asks for statsmodels'.", 0.75)
def as_in_r(budgets, sales, models, full_fit):
    n, fits = len(sales), [fit_subset(budgets, sales, names) for names in models]
    gap = n + n * np.log(2 * np.pi)
    return [[f.ssr / full_fit.scale - n + 2 * len(f.params), f.aic - gap, f.bic - gap, f.rsquared_adj] for f in fits]


@value(points=2)
def cv_rmse(budgets, sales, models):
    """Cross-validation."""
    y, means = sales.to_numpy(), []
    for names in models:  # on arrays, since `cross_validate` would build a formula's design afresh for each fold
        X = sm.add_constant(budgets[names].to_numpy())
        misses = (y[test] - X[test] @ regression.coefficients(X[fit], y[fit]) for fit, test in KFold(5).split(X))
        means.append(np.mean([regression.rmse(each) for each in misses]))
    return means


@cv_rmse.accepts
def with_scikit_learn(budgets, sales, models):
    scoring = "neg_root_mean_squared_error"
    return [-cross_val_score(LinearRegression(), budgets[m], sales, cv=5, scoring=scoring).mean() for m in models]


@cv_rmse.accepts
def with_a_loop(budgets, sales, models):
    y, means = sales.to_numpy(), {}
    for names in models:
        X = sm.add_constant(budgets[names].to_numpy())
        misses = [y[test] - X[test] @ np.linalg.lstsq(X[train], y[train])[0] for train, test in KFold(5).split(X)]
        means[" + ".join(names)] = np.mean([np.sqrt(np.mean(e**2)) for e in misses])
    return means


@cv_rmse.mistake("These are scikit-learn's scores, which are negated. An RMSE is never negative.", credit=0.5)
def left_negative(budgets, sales, models):
    y, scores = sales.to_numpy(), []
    for X in (np.column_stack([np.ones(len(y)), budgets[names]]) for names in models):
        misses = [y[test] - X[test] @ np.linalg.lstsq(X[train], y[train])[0] for train, test in KFold(5).split(X)]
        scores.append(-np.mean([np.sqrt(np.mean(e**2)) for e in misses]))
    return scores


@cv_rmse.mistake("This averages the folds' squared errors before the root. Take each fold's root first.", credit=0.75)
def root_of_the_mean(budgets, sales, models):
    y, squares = sales.to_numpy(), []
    for X in (np.column_stack([np.ones(len(y)), budgets[names]]) for names in models):
        misses = [y[test] - X[test] @ np.linalg.lstsq(X[train], y[train])[0] for train, test in KFold(5).split(X)]
        squares.append(np.mean([np.mean(e**2) for e in misses]))
    return np.sqrt(squares)


@cv_rmse.mistake("These are errors on the rows that were fitted, so the largest model is bound to win.")
def training_error(budgets, sales, models):
    return [np.sqrt(fit_subset(budgets, sales, names).ssr / len(sales)) for names in models]


@exercise(points=2, cases=SEARCHES, form="names")
def forward_by_aic(X, y):
    """Forward selection."""
    return search(X, y, "forward", "aic")


@forward_by_aic.accepts
def while_it_improves(X, y):
    chosen = []
    while len(chosen) < X.shape[1]:
        scores = {name: fit_subset(X, y, [*chosen, name]).aic for name in X if name not in chosen}
        best = min(scores, key=scores.get)
        if scores[best] >= fit_subset(X, y, chosen).aic:
            break
        chosen.append(best)
    return chosen


@forward_by_aic.accepts
def by_recursion(X, y):
    def grow(names):
        best = min([names] + [names | {name} for name in set(X) - names], key=lambda s: fit_subset(X, y, s).aic)
        return names if best == names else grow(best)

    return grow(set())


@forward_by_aic.mistake("The first input gets in unopposed. It too must beat the model with no inputs.", credit=0.5)
def first_input_is_free(X, y):
    chosen, current = [], np.inf
    while options := [(fit_subset(X, y, [*chosen, name]).aic, name) for name in X if name not in chosen]:
        if min(options)[0] >= current:
            break
        current, name = min(options)
        chosen.append(name)
    return chosen


@forward_by_aic.mistake("This stops after one input. Go round again, for as long as the AIC falls.", credit=0.25)
def one_step_only(X, y):
    return min([[], *([name] for name in X)], key=lambda names: fit_subset(X, y, names).aic)


@forward_by_aic.mistake("This adds each input that helps, in column order. Try them all, and add only the best.", 0.25)
def in_column_order(X, y):
    chosen, current = [], fit_subset(X, y, []).aic
    for name in X:
        if (aic := fit_subset(X, y, [*chosen, name]).aic) < current:
            chosen, current = [*chosen, name], aic
    return chosen


@exercise(points=2, cases=[*SEARCHES, Case("p-values near 0.05", candidates(borderline))], form="names")
def backward_by_p(X, y):
    """Backward selection by p-value."""
    return search(X, y, "backward", "p")


@backward_by_p.accepts
def largest_p_first(X, y):
    chosen = list(X.columns)
    while chosen:
        p_values = fit_subset(X, y, chosen).pvalues[1:]
        if p_values.max() <= 0.05:
            break
        chosen.pop(p_values.argmax())
    return chosen


@backward_by_p.accepts
def by_dropping_columns(X, y):
    design = X.assign(const=1.0)
    while (p_values := sm.OLS(y, design).fit().pvalues.drop("const")).max() > 0.05:
        design = design.drop(columns=p_values.idxmax())
    return p_values.index


@backward_by_p.mistake("This drops every large p-value at once. Two inputs can hide each other: refit after each.", 0.5)
def all_at_once(X, y):
    return list(X.columns[fit_subset(X, y, X.columns).pvalues[1:] <= 0.05])


@backward_by_p.mistake("This drops one input at most. Refit, and go on until no p-value is above 0.05.", credit=0.25)
def one_step_only(X, y):
    p_values = fit_subset(X, y, X.columns).pvalues[1:]
    return list(X.columns.delete(p_values.argmax()) if p_values.max() > 0.05 else X.columns)


@backward_by_p.mistake("These p-values come from simple regressions. Judge each input beside the others in the model.")
def each_input_alone(X, y):
    return [name for name in X if fit_subset(X, y, [name]).pvalues[1] <= 0.05]


@exercise(points=2, cases=SEARCHES, form="names")
def backward_by_aic(X, y):
    """Backward selection by AIC."""
    return search(X, y, "backward", "aic")


@backward_by_aic.accepts
def while_it_improves(X, y):
    chosen = list(X.columns)
    while chosen:
        scores = {name: fit_subset(X, y, [other for other in chosen if other != name]).aic for name in chosen}
        worst = min(scores, key=scores.get)
        if scores[worst] >= fit_subset(X, y, chosen).aic:
            break
        chosen.remove(worst)
    return chosen


@backward_by_aic.accepts
def size_by_size(X, y):
    names = tuple(X)
    for size in reversed(range(len(names))):
        aic, smaller = min((fit_subset(X, y, subset).aic, subset) for subset in combinations(names, size))
        if aic > fit_subset(X, y, names).aic:
            return names
        names = smaller
    return names


@backward_by_aic.mistake("This tests every input against the full model only. Drop one, then score them afresh.", 0.5)
def all_at_once(X, y):
    full = fit_subset(X, y, X.columns).aic
    return [name for name in X if fit_subset(X, y, X.columns.drop(name)).aic >= full]


@backward_by_aic.mistake("The last input is never questioned. The model with no inputs is a candidate too.", 0.5)
def keeps_one(X, y):
    names = tuple(X)
    while len(names) > 1:
        best = min([names, *combinations(names, len(names) - 1)], key=lambda subset: fit_subset(X, y, subset).aic)
        if best == names:
            break
        names = best
    return list(names)


@backward_by_aic.mistake("This takes the first drop that lowers the AIC. Try them all, and make only the best.", 0.5)
def first_drop_that_helps(X, y):
    names = list(X)
    while True:
        current, options = fit_subset(X, y, names).aic, ([n for n in names if n != name] for name in names)
        smaller = next((option for option in options if fit_subset(X, y, option).aic < current), None)
        if smaller is None:
            return names
        names = smaller


@exercise(points=2, cases=SEARCHES, form="names")
def mixed_by_aic(X, y):
    """Mixed selection."""
    return search(X, y, "mixed", "aic")


@mixed_by_aic.accepts
def by_the_best_move(X, y):
    chosen = []
    while True:
        additions = [[*chosen, name] for name in X if name not in chosen]
        removals = [[other for other in chosen if other != name] for name in chosen]
        best = min(additions + removals, key=lambda names: fit_subset(X, y, names).aic)
        if fit_subset(X, y, best).aic >= fit_subset(X, y, chosen).aic:
            return chosen
        chosen = best


@mixed_by_aic.accepts
def by_switching_inputs(X, y):
    used, current = np.zeros(X.shape[1], dtype=bool), fit_subset(X, y, []).aic
    while True:
        moves = used ^ np.eye(len(used), dtype=bool)
        scores = [fit_subset(X, y, X.columns[move]).aic for move in moves]
        if min(scores) > current:
            return X.columns[used]
        used, current = moves[np.argmin(scores)], min(scores)


@mixed_by_aic.mistake("This only ever adds. An input that has become redundant must be able to leave.", credit=0.25)
def never_drops(X, y):
    chosen = set()
    for _ in X:
        chosen = min([chosen, *(chosen | {name} for name in set(X) - chosen)], key=lambda s: fit_subset(X, y, s).aic)
    return sorted(chosen)


@mixed_by_aic.mistake("This is where the search ends if it starts from all of the inputs. Start from none.", 0.5)
def starts_from_all(X, y):
    chosen, before = set(X), None
    while chosen != before:
        before = chosen
        chosen = min([before, *(before ^ {name} for name in X)], key=lambda s: fit_subset(X, y, s).aic)
    return sorted(chosen)


@written(
    rubric={
        "Says that among 50 candidates a few pass by chance, so p-values after a search are too small": 1,
        "Says that the RMSE is too low, since the same rows chose and fitted the model": 1,
        "Proposes test rows that the search never saw, or repeating the search within each fold": 1,
    }
)
def after_selection():
    """Can you trust the winner?"""
    return """
    Even if no input mattered, about one in twenty would pass a 5% test, so a search among 50 is likely to find a few.
    The final p-values ignore that search and are too small; nor would a real association prove an effect. The RMSE is
    too low as well, since the same rows both chose and fitted the model. For an honest error, set test rows aside
    before the search and use them once, or cross-validate with the whole search repeated inside each fold.
    """


@value(points=2)
def planned_sales(advertising):
    """Predict at new budgets."""
    fit, plans = regression.fit("sales ~ TV + radio", advertising), {"TV": [100, 220], "radio": [20, 35]}
    table = regression.prediction_interval(fit, plans).assign(prediction=regression.predict(fit, plans))
    return table[["prediction", "lower", "upper"]]


@planned_sales.accepts
def from_the_summary(advertising):
    plans = pd.DataFrame({"TV": [100, 220], "radio": [20, 35]})
    summary = smf.ols("sales ~ TV + radio", advertising).fit().get_prediction(plans).summary_frame()
    return summary[["mean", "obs_ci_lower", "obs_ci_upper"]]


@planned_sales.accepts
def from_design_rows(budgets, sales):
    result = fit_subset(budgets, sales, ["TV", "radio"]).get_prediction([[1, 100, 20], [1, 220, 35]])
    return np.column_stack([result.predicted_mean, result.conf_int(obs=True)])


@planned_sales.mistake("This is the confidence interval for mean sales. One market has its own noise as well.", 0.5)
def confidence_interval(budgets, sales):
    result = fit_subset(budgets, sales, ["TV", "radio"]).get_prediction([[1, 100, 20], [1, 220, 35]])
    return np.column_stack([result.predicted_mean, result.conf_int()])


@planned_sales.mistake("This is the whole summary. Pick the three columns that the task asks for.", credit=0.5)
def whole_summary(budgets, sales):
    return fit_subset(budgets, sales, ["TV", "radio"]).get_prediction([[1, 100, 20], [1, 220, 35]]).summary_frame()


@planned_sales.mistake("Prediction ± 1.96 RSE takes the fit for exact. The estimates are uncertain too.", credit=0.5)
def noise_only(budgets, sales):
    fit = fit_subset(budgets, sales, ["TV", "radio"])
    return fit.predict([[1, 100, 20], [1, 220, 35]])[:, None] + np.sqrt(fit.scale) * np.array([0, -1.96, 1.96])


@value(points=1)
def cars(auto):
    """Missing values."""
    return auto.loc[auto["horsepower"] != "?", ["mpg", "horsepower"]].astype(float)


@cars.accepts
def by_conversion(auto):
    return auto[["mpg", "horsepower"]].apply(pd.to_numeric, errors="coerce").dropna()


@cars.accepts
def with_a_new_index(auto):
    known = auto[auto["horsepower"].str.isdigit()].reset_index(drop=True)
    return pd.DataFrame({"horsepower": known["horsepower"].astype(int), "mpg": known["mpg"]})


@cars.mistake("The right rows are gone, but `horsepower` is still text. Convert it to numbers.", credit=0.5)
def still_text(auto):
    return auto.loc[auto["horsepower"] != "?", ["mpg", "horsepower"]]


@cars.mistake("Each `?` has become NaN, but its row is still there.", credit=0.5)
def rows_kept(auto):
    return auto[["mpg", "horsepower"]].apply(pd.to_numeric, errors="coerce")


@cars.mistake("An unknown horsepower is not zero. Those cars would drag the curve: leave them out.")
def filled_with_zero(auto):
    return auto[["mpg", "horsepower"]].replace("?", "0").astype(float)


@cars.mistake("This fills the gaps with the mean horsepower. The task leaves those cars out.", credit=0.25)
def filled_with_the_mean(auto):
    numbers = auto[["mpg", "horsepower"]].apply(pd.to_numeric, errors="coerce")
    return numbers.fillna(numbers.mean())


@cars.mistake("This fills the gaps with the median horsepower. The task leaves those cars out.", credit=0.25)
def filled_with_the_median(auto):
    numbers = auto[["mpg", "horsepower"]].apply(pd.to_numeric, errors="coerce")
    return numbers.fillna(numbers.median())


@cars.mistake("The rows are right. Keep only the two columns that the task names.", credit=0.75)
def all_columns(auto):
    return auto[auto["horsepower"] != "?"].astype({"horsepower": float})


@given
def polynomials(cars):
    """For the references only: the notebook has no such variable."""
    return {degree: regression.fit(f"mpg ~ poly(horsepower, {degree})", cars) for degree in (1, 2, 5)}


@value(points=2)
def polynomial_r_squared(polynomials):
    """Degrees 1, 2 and 5."""
    return [fit.rsquared for fit in polynomials.values()]


@polynomial_r_squared.accepts
def with_polyfit(cars):
    x, y = cars["horsepower"], cars["mpg"]
    rss = np.array([np.sum((y - np.polyval(np.polyfit(x, y, degree), x)) ** 2) for degree in (1, 2, 5)])
    return 1 - rss / np.sum((y - y.mean()) ** 2)


@polynomial_r_squared.accepts
def with_formulas(cars):
    powers = [f"I(horsepower**{power})" for power in range(1, 6)]
    return {degree: smf.ols("mpg ~ " + " + ".join(powers[:degree]), cars).fit().rsquared for degree in (1, 2, 5)}


@polynomial_r_squared.mistake("All three are the line's R². In a formula, `**` is no power unless inside `I()`.", 0.25)
def powers_without_i(cars):
    return [smf.ols(f"mpg ~ horsepower + horsepower**{degree}", cars).fit().rsquared for degree in (1, 2, 5)]


@polynomial_r_squared.mistake("Each model has only its highest power. A polynomial has all the lower ones too.", 0.25)
def highest_power_only(cars):
    return [cars["mpg"].corr(cars["horsepower"] ** degree) ** 2 for degree in (1, 2, 5)]


@polynomial_r_squared.mistake(
    "Degree 5 cannot fit worse than degree 2. The raw powers differ so much in size that scikit-learn's solver "
    "ignored some of them. Rescale the input before taking powers.",
    credit=0.5,
)
def unscaled_powers(cars):
    # What `LinearRegression` does in scikit-learn 1.9, written out so that it does not depend on the version.
    powers = np.vander(cars["horsepower"], 6, increasing=True)[:, 1:]
    X, y = powers - powers.mean(axis=0), cars["mpg"] - cars["mpg"].mean()
    return [np.var(X[:, :d] @ np.linalg.lstsq(X[:, :d], y, rcond=1e-6)[0]) / np.var(y) for d in (1, 2, 5)]


@value(points=2)
def curves_plot(cars, polynomials):
    """Draw the curves."""
    _, ax = plt.subplots()
    grid = np.linspace(cars["horsepower"].min(), cars["horsepower"].max(), 400)
    ax.scatter(cars["horsepower"], cars["mpg"])
    for fit in polynomials.values():
        ax.plot(grid, regression.predict(fit, {"horsepower": grid}))
    return ax


@curves_plot.accepts
def on_a_grid(cars):
    x, y = cars["horsepower"], cars["mpg"]
    grid = np.linspace(x.min(), x.max(), 200)
    _, ax = plt.subplots(figsize=(6, 3.5))
    ax.scatter(x, y, s=10, color="silver")
    for degree in (1, 2, 5):
        ax.plot(grid, np.polyval(np.polyfit(x, y, degree), grid), label=f"degree {degree}")
    ax.set(xlabel="horsepower", ylabel="mpg")
    ax.legend()
    return ax


@curves_plot.accepts
def through_the_fitted_values(cars):
    x, y = cars.sort_values("horsepower")[["horsepower", "mpg"]].to_numpy().T
    _, ax = plt.subplots()
    ax.plot(x, y, ".")
    for degree in (1, 2, 5):
        ax.plot(x, sm.OLS(y, np.vander(x, degree + 1)).fit().fittedvalues)
    return ax


@curves_plot.mistake("The third curve has degree 3. The degrees are 1, 2 and 5.", credit=0.5)
def degree_three(cars):
    x, y = cars["horsepower"], cars["mpg"]
    _, ax = plt.subplots()
    ax.scatter(x, y)
    for degree in (1, 2, 3):
        ax.plot(*np.polynomial.Polynomial.fit(x, y, degree).linspace(400))
    return ax


@curves_plot.mistake("These curves predict horsepower from mpg. The response belongs on the vertical axis.")
def x_and_y_swapped(cars):
    _, ax = plt.subplots()
    ax.scatter(cars["mpg"], cars["horsepower"])
    for degree in (1, 2, 5):
        ax.plot(*np.polynomial.Polynomial.fit(cars["mpg"], cars["horsepower"], degree).linspace(400))
    return ax


@value(points=1)
def orthogonal_coefficients(polynomials):
    """Orthogonal coefficients."""
    return polynomials[5].params.to_numpy(copy=True)


@orthogonal_coefficients.accepts
def with_statsmodels(cars):
    return sm.OLS(cars["mpg"], sm.add_constant(orthogonal_powers(cars["horsepower"], 5))).fit().params


@orthogonal_coefficients.accepts
def as_dot_products(cars):
    return [cars["mpg"].mean(), *(cars["mpg"].to_numpy() @ orthogonal_powers(cars["horsepower"], 5))]


@orthogonal_coefficients.mistake("These five are right, but the intercept should come before them.", credit=0.5)
def no_intercept(cars):
    return sm.OLS(cars["mpg"], orthogonal_powers(cars["horsepower"], 5)).fit().params


@orthogonal_coefficients.mistake("These are the coefficients of the raw powers. Fit the orthogonal columns.")
def raw_powers(cars):
    return np.polyfit(cars["horsepower"], cars["mpg"], 5)[::-1]


@choice(
    options={
        "a": "The columns differ, so the same curve takes other coefficients.",
        "b": "Both sets of columns can make every polynomial of degree 5, so least squares finds the same curve.",
        "c": "A new column that is orthogonal to the old ones explains nothing that they did, so it leaves them be.",
        "d": "Raw powers are strongly correlated, so each new one shifts the coefficients of all the others.",
    }
)
def raw_or_orthogonal(cars, polynomials):
    """Raw or orthogonal?"""
    raw_2, raw_5 = (regression.fit(f"mpg ~ poly(horsepower, {degree}, raw=True)", cars) for degree in (2, 5))
    orthogonal_2, orthogonal_5 = polynomials[2], polynomials[5]
    pairs = {
        "a": (raw_5.params, orthogonal_5.params),
        "b": (raw_5.fittedvalues, orthogonal_5.fittedvalues),
        "c": (orthogonal_2.params, orthogonal_5.params.iloc[:3]),
        "d": (raw_2.params, raw_5.params.iloc[:3]),
    }
    return [label for label, pair in pairs.items() if np.allclose(*pair)]
