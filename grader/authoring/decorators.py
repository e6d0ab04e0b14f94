"""One decorator for each kind of exercise. The function's name is the answer's, and its docstring the title."""

import math
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from grader.judging.key import Form, Rule
from grader.judging.verdict import Kind

from .exercises import Case, Exercise, Function, Given

Decorator = Callable[[Function], Exercise]
DRAWS = ("example", "hidden 1", "hidden 2", "hidden 3")


class Comparison(TypedDict, total=False):
    """The fields of `Rule`."""

    form: Form
    tolerance: float
    zero: float
    p_values: bool
    library: str


def exercise(
    *,
    cases: Sequence[Case] | Callable[[Any], Any],
    points: float = 1,
    forbid: Sequence[str] = (),
    **rule: Unpack[Comparison],
) -> Decorator:
    """The student defines a function. Given one maker of inputs as `cases`, it gets a public and three hidden ones."""
    listed = [Case(name, cases, public=name == DRAWS[0]) for name in DRAWS] if callable(cases) else list(cases)
    if not listed or not all(isinstance(case, Case) for case in listed):
        raise TypeError("`cases` is a list of Case(name, inputs), or one function of a random generator")
    if len({case.name for case in listed}) < len(listed):
        raise ValueError("two cases have one name")
    return _decorator(Kind.FUNCTION, points, rule=_rule(rule), cases=tuple(listed), forbid=_names(forbid))


def value(
    *, points: float = 1, forbid: Sequence[str] = (), formula_on: str = "", **rule: Unpack[Comparison]
) -> Decorator:
    """The student binds a name. The parameters name data files, earlier values and what is `@given`.

    With `formula_on`, the answer is a formula, judged by the design that it builds on that table.
    """
    return _decorator(Kind.VALUE, points, rule=_rule(rule), forbid=_names(forbid), formula_on=formula_on)


def choice(*, options: Mapping[str, str], points: float = 1) -> Decorator:
    """`options` maps each label to its explanation. The function returns the right label, or a list of them."""
    if len({label.casefold() for label in options}) < max(len(options), 2):
        raise ValueError("a choice needs two or more options with different labels")
    return _decorator(Kind.CHOICE, points, options=dict(options))


def written(*, rubric: Mapping[str, float]) -> Decorator:
    """`rubric` maps each criterion to its points. The function returns the model answer, in Markdown."""
    return _decorator(Kind.WRITTEN, sum(rubric.values()), rubric=dict(rubric))


def given(function: Function) -> Given:
    """Name something that the notebook's own code binds, so that references can take it as a parameter."""
    return Given(function)


def _decorator(kind: Kind, points: float, **fields: Any) -> Decorator:
    if not isinstance(points, int | float) or not math.isfinite(points) or points < 0:
        raise ValueError("`points` is a number, 0 or more")
    return lambda reference: Exercise(kind, reference, points, **fields)


def _rule(fields: Comparison) -> Rule:
    rule = Rule(**fields)
    if rule.form not in typing.get_args(Form):
        raise ValueError(f"`form` is one of {', '.join(typing.get_args(Form))}")
    if rule.library not in ("", "statsmodels", "sklearn", "pipeline"):
        raise ValueError("`library` is statsmodels, sklearn or pipeline")
    return rule


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
