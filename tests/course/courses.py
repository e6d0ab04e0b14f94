"""A small course with every kind of exercise."""

from grader.course import Course
from grader.notebooks import Cell, Notebook, write_notebook
from grader.notebooks.written import answer_cell

SOLUTIONS = """
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from grader import regression
from grader.authoring import Assignment, choice, exercise, value, written


def line(rng):
    x = rng.uniform(1, 9, 40)
    return pd.DataFrame({"x": x, "y": 3 + 2 * x + rng.normal(size=40)})


assignment = Assignment(data={"line.csv": line})


@exercise(points=2, cases=lambda rng: rng.normal(2, 1, 6), forbid=["norm"])
def rmse(residuals):
    return np.sqrt(np.mean(residuals**2))


@rmse.mistake("No root.", credit=0.5)
def no_root(residuals):
    return np.mean(residuals**2)


@value(forbid=["polyfit"])
def slope(line):
    return line["x"].cov(line["y"]) / line["x"].var()


@slope.mistake("Mixed divisors.")
def mixed(line):
    return line["x"].cov(line["y"]) / np.var(line["x"])


@value()
def intercept(line, slope):
    return line["y"].mean() - slope * line["x"].mean()


@intercept.mistake("Wrong sign.")
def adds(line, slope):
    return line["y"].mean() + slope * line["x"].mean()


@value()
def fit(line):
    return regression.fit("y ~ x", line)


@fit.accepts
def by_formula(line):
    return smf.ols("y ~ x", line).fit()


@value()
def rss(fit):
    return fit.ssr


@choice(options={"a": "It rises.", "b": "Yes.", "c": "It is not flat."})
def direction(slope):
    return "b" if slope > 0 else "a"


@written(rubric={"Says why": 2})
def why():
    return "Because."
"""
SET_UP = """import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from small_checker import check
line = pd.read_csv("line.csv")"""
STUBS = ["def rmse(residuals):\n    raise NotImplementedError"]
STUBS += [f"{name} = ..." for name in ("slope", "intercept", "fit", "rss", "direction")]
QUESTION = "Why does the line rise?"


def small_notebook(stubs=STUBS):
    cells = [Cell("markdown", "# A small one"), *(Cell("code", source) for source in (SET_UP, *stubs))]
    text = (QUESTION, answer_cell("why"), "That is the end.")
    return Notebook((*cells, *(Cell("markdown", each) for each in text)))


def small_course(root, solutions=SOLUTIONS, notebook=None):
    for folder in ("exercises", "solutions"):
        (root / folder).mkdir(exist_ok=True)
    (root / "solutions/small.py").write_text(solutions)
    (root / "exercises/small.ipynb").write_bytes(write_notebook(notebook or small_notebook()))
    return Course(root)
