"""An exercise as its author writes it: a reference, cases, accepted answers and known mistakes."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.judging.key import Rule
from grader.judging.verdict import Kind

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


@dataclass(frozen=True)
class Case:
    """`inputs` takes a random generator and gives the arguments: one value, a tuple, or a dict by name."""

    name: str
    inputs: Callable[[Any], Any]
    public: bool = False


@dataclass(frozen=True)
class Mistake:
    function: Function
    hint: str
    credit: float

    @property
    def name(self) -> str:
        return self.function.__name__


@dataclass(frozen=True)
class Given:
    """Something that the notebook's own code binds, such as the training rows."""

    function: Function


@dataclass(frozen=True)
class Exercise:
    kind: Kind
    reference: Function
    points: float
    rule: Rule = field(default_factory=Rule)
    cases: tuple[Case, ...] = ()
    forbid: tuple[str, ...] = ()
    formula_on: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    rubric: Mapping[str, float] = field(default_factory=dict)
    accepted: list[Function] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def title(self) -> str:
        return (inspect.getdoc(self.reference) or "").partition("\n")[0].removesuffix(".")

    @property
    def answers(self) -> list[Function]:
        """The accepted answers, the model answer first. With none listed, the reference serves."""
        return self.accepted or [self.reference]

    def accepts(self, function: F) -> F:
        """Add a right answer, self-contained, as a student would write it."""
        self.accepted.append(function)
        return function

    def mistake(self, hint: str, credit: float = 0) -> Callable[[F], F]:
        """Add a known wrong answer. A student whose results match it on every case gets the hint and the credit."""
        if not isinstance(hint, str) or not hint.strip():
            raise TypeError(f'a mistake needs its hint, as in @{self.name}.mistake("This is the mean square.")')
        if not 0 <= credit < 1:
            raise ValueError("`credit` is a share of the points, from 0 to below 1")

        def add(function: F) -> F:
            if any(each.name == function.__name__ for each in self.mistakes):
                raise ValueError(f"`{self.name}` already has a mistake named `{function.__name__}`")
            self.mistakes.append(Mistake(function, hint, credit))
            return function

        return add

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.reference(*args, **options)


def parameters(function: Function) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)
