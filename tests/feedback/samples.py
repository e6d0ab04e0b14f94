"""Verdicts of every kind, and a simulated class made from them."""

import random
from dataclasses import replace
from datetime import UTC, datetime

from grader.judging.key import ExerciseKey, Key
from grader.judging.verdict import CaseResult, Example, Kind, Layer, Panel, Preview, Status, Table, Verdict
from grader.results import Standing, SubmissionStatus
from grader.submissions.submission import Student

MARKUP = '</pre></title></svg>"\'><script>document.title="ran"</script><img src=x class=planted>'


def cases(*passed):
    names = ("small", "skewed", "large", "off-centre")
    return tuple(CaseResult(name, name == "small", each) for name, each in zip(names, passed, strict=False))


def residual_plot(centre=0.0):
    rng = random.Random(1)
    x = tuple(rng.uniform(12, 31) for _ in range(60))
    layers = (Layer("points", x, tuple(rng.gauss(centre, 2) for _ in x)), Layer("line", (12, 31), (0, 0)))
    return Preview("a plot of 60 points", panels=(Panel(layers, "Fitted values", "Residuals"),))


MISTAKE = Verdict(
    "rmse",
    Kind.FUNCTION,
    Status.MISTAKE,
    1.0,
    2.0,
    "This is the mean squared error. Its units are those of `y` squared.",
    "no_square_root",
    "Root mean squared error",
    code='def rmse(residuals):\n    """The typical size of a residual."""\n    return np.mean(residuals ** 2)  # done',
    cases=cases(False, False, False),
    example=Example("small", (("residuals", Preview("[1.2, -0.4, 2.9]")),), Preview("1.82665"), Preview("3.33667")),
    fingerprint="fingerprint-of-rmse",
)
DATA = Preview("40 rows, 3 columns", Table(("y", "x1", "g"), (("14.21", "3.1", "1"), ("19.7", "5.62", "3"))))
WRONG = Verdict(
    "design_matrix",
    Kind.FUNCTION,
    Status.WRONG,
    0.0,
    2.0,
    "Your design has 3 columns, and 4 are needed.",
    code='def design_matrix(data):\n    return patsy.dmatrix("x1 + g", data)',
    cases=cases(False, True, False, False),
    example=Example(
        "small",
        (("data", DATA),),
        Preview("40 rows, 4 columns", Table(("Intercept", "g[2]", "g[3]", "x1"), (("1", "0", "0", "3.1"),) * 3)),
        Preview("40 rows, 3 columns", Table(("Intercept", "x1", "g"), (("1", "3.1", "1"),) * 3)),
    ),
    fingerprint="fingerprint-of-design",
)
PLOT = Verdict(
    "residual_plot",
    Kind.FUNCTION,
    Status.WRONG,
    0.0,
    2.0,
    "The points' heights are not the residuals.",
    code="def residual_plot(data):\n    fit = smf.ols('y ~ x1', data).fit()\n    plt.scatter(fit.fittedvalues, data.y)",
    cases=cases(False, False),
    example=Example("small", (("data", DATA),), residual_plot(), residual_plot(20)),
)
RAISED = Verdict(
    "vif",
    Kind.FUNCTION,
    Status.RAISED,
    0.0,
    2.0,
    "Your function raised a `NameError`.",
    code="def vif(predictors):\n    return [variance_inflation_factor(predictors, i) for i in range(3)]",
    error="NameError: name 'variance_inflation_factor' is not defined\ncell 11, line 2",
    cases=cases(False, False),
)
WRITTEN = Verdict(
    "interpret_slope",
    Kind.WRITTEN,
    Status.NEEDS_MARKING,
    None,
    3.0,
    code="Each **extra year** adds $\\hat\\beta_1 = 2.4$ on average, where\n\n"
    "$$\\hat\\beta_1 = \\frac{\\sum_i (x_i - \\bar x) y_i}{\\sum_i (x_i - \\bar x)^2}$$",
)
VERDICTS = (MISTAKE, WRONG, PLOT, RAISED, WRITTEN)
KEY = Key("essentials", "Regression essentials", tuple(ExerciseKey(v.name, v.kind, v.max_score) for v in VERDICTS))


def corrected(verdict):
    return replace(
        verdict,
        status=Status.CORRECT,
        score=verdict.max_score,
        message="",
        mistake=None,
        error="",
        cases=tuple(replace(case, passed=True) for case in verdict.cases),
    )


def hostile():
    """A verdict with markup in every place that holds text."""
    panel = Panel((Layer("points", (1,), (1,)),), MARKUP, MARKUP, MARKUP)
    preview = Preview(MARKUP, Table((MARKUP,), ((MARKUP,),)), (panel,))
    texts = dict.fromkeys(("name", "title", "mistake", "code", "error", "comment"), MARKUP)
    return replace(
        WRONG,
        **texts,
        message=f"{MARKUP} `{MARKUP}`",
        notes=(MARKUP,),
        cases=(CaseResult(MARKUP, False, False),),
        example=Example(MARKUP, ((MARKUP, preview),), preview, preview),
    )


def standing(student="ada", verdicts=VERDICTS, status=SubmissionStatus.GRADED, **changes):
    student = Student(student) if isinstance(student, str) else student
    return Standing(student, status, KEY.max_score, tuple(verdicts), **changes)


def simulated_class(size):
    for number in range(size):
        rng = random.Random(number)
        skill = rng.uniform(0.3, 1)
        verdicts = [corrected(each) if rng.random() < skill else each for each in VERDICTS[:-1]]
        student = Student(f"s{number:04}", f"Simulated student {number + 1}")
        yield standing(student, [*verdicts, WRITTEN], submitted_at=datetime(2026, 10, 5, 16, 30, tzinfo=UTC))
