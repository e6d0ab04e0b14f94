"""Follow-through from a student's table with other rows, and from their model with other terms."""

import pytest

from grader.execution import Kernels, Settings
from grader.judging.judge import judge
from grader.notebooks import Cell, Notebook
from tests.course.courses import small_course, small_notebook

SOLUTIONS = """
import numpy as np
import pandas as pd
import statsmodels.api as sm

from grader import regression
from grader.authoring import Assignment, value


def plots(rng):
    x, z, g = rng.uniform(1, 9, 60), rng.uniform(1, 5, 60), np.resize(["a", "b", "c"], 60)
    y = 3 + x * z + 2 * (g == "b") + rng.normal(size=60)
    return pd.DataFrame({"y": y.round(1), "x": np.where(np.arange(60) % 9, x, np.nan), "z": z, "g": g})


assignment = Assignment(data={"plots.csv": plots})
NEW = pd.DataFrame({"x": [2.0, 11.0], "z": [3.0, 0.5], "g": ["c", "a"]})


@value()
def clean(plots):
    return plots.dropna()


@value()
def left_out(plots, clean):
    return plots.drop(clean.index)["z"].sum() + clean.groupby("g")["x"].mean().max()


@value()
def fit(clean):
    return regression.fit("y ~ x * z + g", clean)


@fit.mistake("No intercept.")
def on_arrays(clean):
    return sm.OLS(clean["y"].to_numpy(), clean[["z", "x"]].to_numpy()).fit()


@value()
def ahead(fit):
    return regression.predict(fit, NEW)


@value()
def upper(fit):
    return fit.get_prediction(NEW).conf_int(obs=True)[:, 1]


@value()
def slope(fit):
    return fit.params["x"]


@value()
def again(clean, fit):
    names = [name for name in fit.params.index if name != "Intercept" and "[" not in name]
    return regression.fit("z ~ " + " + ".join(name for name in names if "z" not in name), clean).rsquared
"""
SET_UP = """import numpy as np, pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
plots = pd.read_csv("plots.csv")
new = pd.DataFrame({"x": [2.0, 11.0], "z": [3.0, 0.5], "g": ["c", "a"]})"""
CLEAN, FILLED = "clean = plots.dropna()", "clean = plots.fillna({'x': plots.x.median()})"
LEFT_OUT = "left_out = plots.drop(clean.index).z.sum() + clean.groupby('g').x.mean().max()"
PREDICT = "ahead = fit.predict(new)\nupper = fit.get_prediction(new).summary_frame().obs_ci_upper"


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course"), SOLUTIONS, small_notebook([]))
    key, follow = course.key("small", "secret"), course.follow_through("small", "secret")
    with Kernels(Settings(confined=False)) as kernels:

        def scores(names, *code):
            notebook = Notebook(tuple(Cell("code", each) for each in (SET_UP, *code)))
            verdicts = {each.name: each for each in judge(key, notebook, kernels.run(key.plan, notebook.code), follow)}
            assert all(each.score is not None for each in verdicts.values())
            return [verdicts[name].score for name in names.split()]

        yield scores


@pytest.mark.parametrize(
    "table",
    [
        FILLED,
        "clean = plots.dropna().iloc[5:, ::-1].assign(note='mine')",
        "clean = plots.fillna(4).sample(53, random_state=1)",
    ],
)
def test_a_table_with_other_rows_loses_points_once(scores, table):
    fit = "fit = smf.ols('y ~ x * z + g', clean).fit()"
    assert scores("clean left_out fit ahead", table, LEFT_OUT, fit, PREDICT) == [0, 1, 1, 1]
    assert scores("left_out fit", table, LEFT_OUT.replace("max", "min"), fit.replace("*", "+")) == [0, 0]


@pytest.mark.parametrize("table", ["plots.dropna().head(4)", "pd.concat([plots.fillna(4)] * 11)"])
def test_a_table_of_a_very_different_size_is_not_followed(scores, table):
    assert scores("left_out", f"clean = {table}", LEFT_OUT) == [0]


def test_a_students_own_level_never_reaches_a_reference(scores):
    assert scores("left_out", FILLED + ".replace({'g': {'a': 'mine'}})", LEFT_OUT) == [0]


@pytest.mark.parametrize(
    "model",
    [
        "'y ~ x + z', clean",
        "'y ~ 0 + x:g', clean",
        "'y ~ C(g, Sum) * center(x) * z', clean",
        "'y ~ standardize(x) + I(x**2) + I(x**3) + np.log(z)', clean",
        "'np.log(y) ~ x + g', clean",
        "'y ~ x * g', clean.sort_values('z')",
        "'y ~ x * z + g', clean.iloc[7:]",
    ],
)
def test_a_model_with_other_terms_is_predicted_from(scores, model):
    assert scores("fit ahead upper", CLEAN, f"fit = smf.ols({model}).fit()", PREDICT) == [0, 1, 1]


def test_a_wrong_prediction_from_a_wrong_model_earns_nothing(scores):
    assert scores(
        "ahead", CLEAN, "fit = smf.ols('y ~ x + z', clean).fit()", "ahead = fit.predict(new)[::-1].values"
    ) == [0]


def test_a_wrong_model_of_a_wrong_table_is_followed(scores):
    assert scores("clean fit ahead", FILLED, "fit = smf.ols('y ~ x + z', clean).fit()", PREDICT) == [0, 0, 1]


@pytest.mark.parametrize("columns", ["z x", "z x z*z"], ids=["a known mistake", "an unknown one"])
def test_the_columns_of_an_array_are_known_by_their_numbers(scores, columns):
    design = f"design = lambda table: np.column_stack([table.eval(each) for each in {columns.split()}])"
    later = "ahead, slope = fit.predict(design(new)), fit.params.iloc[1]"
    assert scores("fit ahead slope", CLEAN, design, "fit = sm.OLS(clean.y, design(clean)).fit()", later) == [0, 1, 1]


def test_an_unrecognised_column_stops_only_predictions(scores):
    fit = "fit = smf.ols('y ~ x + np.sin(z)', clean).fit()"
    assert scores("ahead slope", CLEAN, fit, PREDICT, "slope = fit.params['x']") == [0, 1]


@pytest.mark.parametrize("column", ["clean.x**2", "np.sin(clean.x)"])
def test_a_columns_name_is_never_run_even_by_a_reference_that_makes_a_formula_of_it(scores, column, capfd):
    fit = f"fit = sm.OLS(clean.y, pd.DataFrame({{'x': clean.x, 'I(print(6 * 7007) or x**2)': {column}}})).fit()"
    scores("again", CLEAN, fit, "again = clean.x.mean()")
    assert "42042" not in capfd.readouterr().out
