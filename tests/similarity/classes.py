"""A simulated class in varied styles, and disguised copies of its work.

Each student takes a route through each exercise, the popular routes far more often than the rest, and has habits
that recur in every cell. Habits and popular routes make honest students look alike, as they do in a real class.
"""

import ast
import random
import re
from dataclasses import dataclass, replace

from grader.judging.key import ExerciseKey, Key
from grader.judging.verdict import Kind, Status, Verdict
from grader.similarity import work_of
from grader.submissions.submission import Student

# "<a|b>" is a choice, the earlier the likelier. "$x" is a name that the student picks. "!" opens a wrong route.
ROUTES = {
    "rmse(residuals)": [
        "return <np.sqrt|math.sqrt>(np.mean(<residuals ** 2|np.square(residuals)|residuals * residuals>))",
        "$a = <residuals ** 2|np.square(residuals)>; $b = <np.mean($a)|$a.mean()>; return <np.sqrt($b)|$b ** 0.5>",
        "$n = <len(residuals)|residuals.size>; return np.sqrt(<np.sum|sum>(residuals ** 2) / $n)",
        "!return <np.mean(residuals ** 2)|np.std(residuals)>",
        "$a = 0; for $b in residuals: $a += $b ** 2; return ($a / len(residuals)) ** 0.5",
    ],
    "mae(residuals)": [
        "return <np.mean(np.abs(residuals))|np.abs(residuals).mean()|np.mean(abs(residuals))>",
        "$a = <np.abs|abs|np.absolute>(residuals); return <np.mean($a)|$a.mean()|sum($a) / len($a)>",
        "!return abs(np.mean(residuals))",
    ],
    "r_squared(y, fitted)": [
        "$a = <np.sum|sum>((y - fitted) ** 2); $b = <np.sum|sum>((y - <np.mean(y)|y.mean()>) ** 2); return 1 - $a / $b",
        "$e = y - fitted; $a = <np.sum($e ** 2)|$e @ $e>; $b = <np.sum((y - y.mean()) ** 2)|len(y) * np.var(y)>;"
        " return <1 - $a / $b|($b - $a) / $b>",
        "return 1 - <((y - fitted) ** 2).sum() / ((y - y.mean()) ** 2).sum()|np.mean((y - fitted) ** 2) / np.var(y)>",
        "!return np.corrcoef(y, fitted)[0, 1] ** 2",
    ],
    "adjusted_r_squared(r2, n, p)": [
        "return 1 - <(1 - r2) * (n - 1) / (n - p - 1)|(n - 1) / (n - p - 1) * (1 - r2)>",
        "$a = <(1 - r2) * (n - 1)|(n - 1) * (1 - r2)>; $b = <n - p - 1|n - (p + 1)>; return 1 - $a / $b",
        "!return 1 - (1 - r2) * (n - 1) / (n - p)",
    ],
    "regression_line(x, y)": [
        "$a = <np.mean(x)|x.mean()>; $b = <np.mean(y)|y.mean()>;"
        " $c = np.sum((x - $a) * (y - $b)) / np.sum((x - $a) ** 2); $d = $b - $c * $a; return $d, $c",
        "$c, $d = np.polyfit(x, y, <1|deg=1>); return $d, $c",
        "$m = sm.OLS(y, sm.add_constant(x)).fit(); return <$m.params[0], $m.params[1]|tuple($m.params)>",
        "$c = <np.cov(x, y)[0, 1] / np.var(x, ddof=1)|np.corrcoef(x, y)[0, 1] * y.std() / x.std()>;"
        " return y.mean() - $c * x.mean(), $c",
        "!return tuple(np.polyfit(x, y, 1))",
    ],
    "design_matrix(data)": [
        "return patsy.dmatrix(<'x1 + C(g)'|'~ x1 + C(g)'|'1 + C(g) + x1'>, <data|data, return_type='dataframe'>)",
        "$a = pd.get_dummies(<data['g']|data.g>, drop_first=True<, dtype=float|, prefix='g', dtype=int>);"
        " $b = pd.concat([<data[['x1']]|data['x1']>, $a], axis=1); return sm.add_constant($b)",
        "!return patsy.dmatrix('x1 + g', data)",
        "$a, $b = patsy.dmatrices('y ~ x1 + C(g)', <data|data=data>); return <$b|np.asarray($b)>",
    ],
    "ols_coefficients(X, y)": [
        "return <np.linalg.inv(X.T @ X) @ X.T @ y|np.linalg.solve(X.T @ X, X.T @ y)|np.linalg.pinv(X) @ y>",
        "$a = <X.T @ X|np.dot(X.T, X)|X.T.dot(X)>; $b = <X.T @ y|np.dot(X.T, y)>;"
        " return <np.linalg.solve($a, $b)|np.linalg.inv($a) @ $b>",
        "return np.linalg.lstsq(X, y<, rcond=None|>)[0]",
    ],
    "fit_interaction(data)": [
        "$m = smf.ols(<'y ~ x1 * C(g)'|'y ~ x1 + C(g) + x1:C(g)'|'y ~ C(g) * x1'>, <data=data|data>); return $m.fit()",
        "return smf.ols(<'y ~ x1 * C(g)'|formula='y ~ x1 * C(g)'>, data=data).fit()",
        "!return smf.ols(<'y ~ x1 * g'|'y ~ x1:C(g)'>, data).fit()",
    ],
    "vif(predictors)": [
        "$a = sm.add_constant(predictors); return [variance_inflation_factor(<$a.values|$a|$a.to_numpy()>, $i)"
        " for $i in range(1, <$a.shape[1]|len($a.columns)>)]",
        "$a = []; for $i in <predictors.columns|predictors>: $a.append(1 / (1 - sm.OLS(predictors[$i],"
        " sm.add_constant(predictors.drop(<columns=$i|$i, axis=1|columns=[$i]>))).fit().rsquared));"
        " return <$a|np.array($a)|pd.Series($a, index=predictors.columns)>",
        "!return [variance_inflation_factor(predictors.values, $i) for $i in range(predictors.shape[1])]",
        "return np.diag(np.linalg.inv(<predictors.corr()|np.corrcoef(predictors.T)>))",
    ],
    "nested_f_test(data, small, large)": [
        "$a = smf.ols(small, <data=data|data>).fit(); $b = smf.ols(large, data=data).fit();"
        " $c = sm.stats.anova_lm($a, $b); return <$c['F'][1], $c['Pr(F)'][1]|$c.iloc[1, 4], $c.iloc[1, 5]>",
        "$a = smf.ols(small, data).fit(); $b = smf.ols(large, data).fit();"
        " <return $b.compare_f_test($a)[:2]|$c, $d, _ = $b.compare_f_test($a); return $c, $d>",
        "$a = smf.ols(small, data).fit(); $b = smf.ols(large, data).fit();"
        " $n = <$a.df_resid - $b.df_resid|$b.df_model - $a.df_model>;"
        " $c = ($a.ssr - $b.ssr) / $n / <($b.ssr / $b.df_resid)|$b.mse_resid>;"
        " return $c, <stats.f.sf|1 - stats.f.cdf>($c, $n, $b.df_resid)",
    ],
    "prediction_interval(data, x1)": [
        "$m = smf.ols('y ~ x1', <data=data|data>).fit(); $a = $m.get_prediction(pd.DataFrame({'x1': [x1]}));"
        " $b = $a.summary_frame(<alpha=0.05|>);"
        " return <$b['obs_ci_lower'][0], $b['obs_ci_upper'][0]|$b.obs_ci_lower.iloc[0], $b.obs_ci_upper.iloc[0]>",
        "$m = smf.ols('y ~ x1', data).fit(); $a = <pd.DataFrame({'x1': [x1]})|{'x1': x1}|dict(x1=[x1])>;"
        " $b = $m.get_prediction($a).conf_int(obs=True<|, alpha=0.05>); return <tuple($b[0])|$b[0, 0], $b[0, 1]>",
        "!$m = smf.ols('y ~ x1', data).fit(); return $m.get_prediction({'x1': x1}).conf_int()[0]",
    ],
    "residual_plot(data)": [
        "$m = smf.ols('y ~ x1', <data=data|data>).fit(); $a, $b = plt.subplots(<|figsize=(8, 5)|figsize=(6, 4)>);"
        " $b.scatter($m.fittedvalues, $m.resid<|, alpha=0.6|, s=10>);"
        " $b.axhline(0<, color='red', linestyle='--'|, color='gray'|, c='k', lw=1>);"
        " $b.set_xlabel(<'Fitted values'|'fitted'>); $b.set_ylabel(<'Residuals'|'residual'>); return $b",
        "$m = smf.ols('y ~ x1', data).fit(); plt.scatter(<$m.fittedvalues|$m.predict()>, $m.resid);"
        " <plt.xlabel('Fitted')|plt.title('Residuals vs fitted')>; return plt.gca()",
        "$m = smf.ols('y ~ x1', data).fit(); return sns.<scatterplot|residplot>(x=$m.fittedvalues, y=$m.resid)",
    ],
}
ESSAY = (
    "<The slope|This coefficient|Our estimate|The fitted value of b1> <means|shows|tells us|suggests> that"
    " <for each|with every|for one more> <unit|extra unit|step> of x1, <y increases|the response rises|we expect y up>"
    " by <2.4|about 2.4|roughly 2.4 units><, on average|, holding the rest constant|, all else being equal|>."
    " <The p-value is small|The interval excludes zero|The t statistic is large>, <so|which means|hence>"
    " <the effect is significant|we reject the null hypothesis|chance is a poor explanation>."
)
COMMENT = (
    "<compute|calculate|get|work out> the <result|value|answer|statistic> <using the formula|from the notes|here|>"
)
NAMES = ["res", "val", "tmp", "out", "model", "fit", "num", "den", "total", "est", "mat", "col", "k", "w", "z", "tab"]
SETUP = "import numpy as np\nimport pandas as pd\nimport statsmodels.api as sm"
STUBS = [
    f'def {head}:\n    """Return what the exercise above asks for."""\n    raise NotImplementedError' for head in ROUTES
]
CHECKS = [f"check({head.partition('(')[0]!r})" for head in ROUTES]
KEY = Key("essentials", "Essentials", (ExerciseKey("slope", Kind.WRITTEN, 2),), stub_code=(SETUP, *STUBS, *CHECKS))


@dataclass(frozen=True)
class Author:
    id: str
    cells: tuple[str, ...]
    wrong: dict
    essay: str

    def verdicts(self):
        wrong = [Verdict(n, Kind.FUNCTION, Status.WRONG, 0, 2, fingerprint=mark) for n, mark in self.wrong.items()]
        return (*wrong, Verdict("slope", Kind.WRITTEN, Status.NEEDS_MARKING, None, 2, code=self.essay))

    def code(self):
        return (SETUP, *self.cells, *CHECKS)

    def work(self):
        return work_of(Student(self.id), self.code(), self.verdicts())


def popular(rng, options):
    return rng.choices(options, [0.45**at for at in range(len(options))])[0]


def expand(rng, pattern):
    return re.sub(r"<([^<>]*)>", lambda choice: popular(rng, choice[1].split("|")), pattern)


def honest(rng, student):
    names = dict(zip("abcdeimn", rng.sample(NAMES, 8), strict=True))
    comments, names_result, tries_out, keeps_docstring = (rng.random() < share for share in (0.4, 0.3, 0.2, 0.7))
    cells, wrong = [], {}
    for (head, routes), stub in zip(ROUTES.items(), STUBS, strict=True):
        name, route = head.partition("(")[0], popular(rng, routes)
        if rng.random() < 0.04:
            cells.append(stub)
            continue
        if route.startswith("!"):
            wrong[name] = "the usual slip"
        lines = re.sub(r"\$(\w)", lambda slot: names[slot[1]], expand(rng, route.lstrip("!"))).split("; ")
        if rng.random() < 0.02:
            lines[-1] = f"return np.round({lines[-1].removeprefix('return ')}, {(digits := rng.randint(1, 3))})"
            wrong[name] = f"rounded to {digits}"
        if names_result and rng.random() < 0.8:
            lines[-1:] = [lines[-1].replace("return", "result =", 1), "return result"]
        if comments and rng.random() < 0.5:
            lines.insert(0, f"# {expand(rng, COMMENT)}")
        cells.append("\n    ".join([*stub.split("\n    ")[: 1 + keeps_docstring], *lines]))
        if tries_out and rng.random() < 0.4:
            cells.append(expand(rng, f"<print({name}(example))|{name}(example)|trial = {name}(sample)>"))
    return Author(student, tuple(cells), wrong, expand(rng, ESSAY))


def each_cell(change):
    return lambda rng, author: replace(author, cells=tuple(change(rng, cell) for cell in author.cells))


@each_cell
def renamed(rng, cell):
    tree = ast.parse(cell)
    own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    own |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    new = {name: f"my_{rng.choice(NAMES)}{at}" for at, name in enumerate(sorted(own))}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new[node.arg]
    return ast.unparse(tree)


@each_cell
def recommented(rng, cell):
    return f"# {expand(rng, COMMENT)}\n{ast.unparse(ast.parse(cell))}"


@each_cell
def reformatted(rng, cell):
    return cell.replace("'", '"').replace(" = ", "=").replace("(np", "(\n            np").replace("\n", "\n\n")


def reordered(rng, author):
    return replace(author, cells=tuple(rng.sample(author.cells, len(author.cells))))


def own_essay(rng, author):
    return replace(author, essay=expand(rng, ESSAY))


def partly_own(rng, author, share=0.25):
    """Some exercises are the copier's own work."""
    own = honest(rng, author.id)
    names = [head.partition("(")[0] for head in rng.sample(list(ROUTES), round(share * len(ROUTES)))]
    starts = tuple(f"def {name}(" for name in names)
    cells = [c for c in author.cells if not c.startswith(starts)] + [c for c in own.cells if c.startswith(starts)]
    wrong = {n: mark for n, mark in author.wrong.items() if n not in names}
    return replace(author, cells=tuple(cells), wrong=wrong | {n: own.wrong[n] for n in names if n in own.wrong})


USUAL = (own_essay, renamed, recommented, reformatted, reordered)


def simulated_class(seed, size=200, copies=10, disguises=USUAL):
    """The authors, and the pairs of ids of which one copied the other with every one of the disguises."""
    rng = random.Random(seed)
    authors = [honest(rng, f"s{number:04}") for number in range(size - copies)]
    planted = set()
    for source in rng.sample(authors, copies):
        copy = replace(source, id=f"s{len(authors):04}")
        for disguise in disguises:
            copy = disguise(rng, copy)
        authors.append(copy)
        planted.add((source.id, copy.id))
    return authors, planted


@each_cell
def padded(rng, cell):
    """Lines that do nothing."""
    lines = ast.unparse(ast.parse(cell)).split("\n")
    if cell.startswith("def "):
        lines.insert(-1, f"    {rng.choice(['print(locals())', 'unused = 0', 'assert True', 'debug = False'])}")
    return "\n".join(lines)


@each_cell
def restructured(rng, cell):
    """Sums and products turned round, and the result put in a variable."""
    tree = ast.parse(cell)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
            node.left, node.right = node.right, node.left
    return re.sub(r"    return (.*)", r"    answer = \1\n    return answer", ast.unparse(tree))


@each_cell
def respelled(rng, cell):
    """Calls swapped for others that do the same."""
    cell = re.sub(r"\b(np\.)?(sum|abs)\(", lambda call: f"{'' if call[1] else 'np.'}{call[2]}(", cell)
    return cell.replace("np.mean(", "np.average(").replace("** 2", "** 2.0").replace(", data)", ", data=data)")


def merged(rng, author):
    return replace(author, cells=("\n\n".join(author.cells),))


def half_own(rng, author):
    return partly_own(rng, author, 0.5)


@each_cell
def wrapped(rng, cell):
    """Each function's body moved into a `try` block or into an inner function."""
    head, *body = ast.unparse(ast.parse(cell)).split("\n")
    if not head.startswith("def "):
        return cell
    opening, closing = rng.choice([("try:", "except ValueError: return None"), ("def inner():", "return inner()")])
    return "\n".join([head, f"    {opening}", *(f"    {line}" for line in body), f"    {closing}"])
