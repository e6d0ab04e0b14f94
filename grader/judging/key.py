"""An assignment's answer key: plain data from which verdicts are reached without the solutions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..answers.plan import Limits, Plain, Plan, Request
from .verdict import Kind

Form = Literal["value", "design", "columns", "formula", "names", "qq", "histogram", "boxes"]
"""Models need no form, nor do plots of points, lines and bars: what the reference returns shows them to be so."""


@dataclass(frozen=True)
class Rule:
    """How two answers are compared."""

    form: Form = "value"
    tolerance: float = 1e-6  # relative to the expected value
    zero: float = 0.0  # magnitudes below this all count as zero
    p_values: bool = False  # the answer holds p-values, which count as equal below 1e-12
    library: str = ""  # "statsmodels", "sklearn" or its "pipeline", where a model must be one of those


@dataclass(frozen=True)
class CaseKey:
    name: str
    public: bool
    expected: Plain
    inputs: Plain | None = None  # None for a value, whose input is the data files


@dataclass(frozen=True)
class MistakeKey:
    name: str
    hint: str
    credit: float  # the share of the points that it earns
    results: tuple[Plain | None, ...]  # case by case; None where the mistake raises


@dataclass(frozen=True)
class Option:
    label: str
    correct: bool
    explanation: str = ""


@dataclass(frozen=True)
class Criterion:
    """One line of a written exercise's rubric."""

    text: str
    points: float


@dataclass(frozen=True)
class ExerciseKey:
    name: str
    kind: Kind
    points: float
    title: str = ""
    rule: Rule = Rule()
    cases: tuple[CaseKey, ...] = ()
    mistakes: tuple[MistakeKey, ...] = ()
    forbid: tuple[str, ...] = ()
    formula_data: Plain | None = None
    depends: tuple[str, ...] = ()  # earlier values that this one is computed from
    handout_value: Plain | None = None  # a value's answer on the handout's data, to recognise a typed number
    form_only: bool = False  # `expected` shows the form alone, as the handout's data is the graded data
    options: tuple[Option, ...] = ()  # none is marked correct in a public key
    rubric: tuple[Criterion, ...] = ()
    model_answer: str = ""
    prompt: str = ""  # what the notebook asks, for a written exercise


@dataclass(frozen=True)
class Key:
    """A `public` key holds only what a handout may: public cases, and nothing of a choice or a rubric."""

    assignment: str
    title: str
    exercises: tuple[ExerciseKey, ...]
    files: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    packages: tuple[str, ...] = ()
    public: bool = False
    stub_code: tuple[str, ...] = ()  # the handout's code cells
    stub_text: tuple[str, ...] = ()  # and its Markdown cells

    @property
    def max_score(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def plan(self) -> Plan:
        requests = tuple(request_for(each) for each in self.exercises if each.kind != Kind.WRITTEN)
        return Plan(self.assignment, requests, self.files, self.limits, self.packages)


def request_for(exercise: ExerciseKey) -> Request:
    calls = tuple(case.inputs for case in exercise.cases if case.inputs is not None)
    return Request(
        exercise.name,
        calls if exercise.kind == Kind.FUNCTION else None,
        exercise.forbid,
        exercise.formula_data,
        last_only=exercise.kind == Kind.CHOICE,
        hidden=tuple(at for at, case in enumerate(exercise.cases) if case.inputs is not None and not case.public),
    )
