"""Run references, accepted answers and mistakes in this process, on one draw of the cases and the data."""

import contextlib
import io
import sys
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from grader.answers.capture import capture
from grader.answers.inputs import decode, encode
from grader.answers.plan import Plain
from grader.authoring.exercises import Case, Exercise, Function, parameters
from grader.judging.verdict import Kind

from .datafiles import draw_files, generator
from .solutions import Solutions, blamed_on

HANDOUT, SECOND = "handout", "second public draw"


@dataclass(frozen=True)
class Draw:
    """`known` holds what has been worked out so far. Follow-through puts a student's own values there."""

    solutions: Solutions
    seed: str
    files: Mapping[str, str]
    known: dict[str, Any] = field(default_factory=dict)

    def inputs(self, exercise: Exercise, case: Case) -> Plain:
        names = parameters(exercise.reference)
        rng = generator(HANDOUT if case.public else self.seed, self.solutions.name, exercise.name, case.name)
        with blamed_on(self.solutions.root, self.solutions.place(exercise.reference)):
            made = case.inputs(rng)
            if isinstance(made, dict) and set(made) == set(names):
                return encode({name: made[name] for name in names})
            arguments = (made,) if len(names) == 1 else made
            if not isinstance(arguments, tuple) or len(arguments) != len(names):
                raise TypeError(f"the case {case.name!r} must give a tuple or dict of {', '.join(names)}")
            return encode(dict(zip(names, arguments, strict=True)))

    def formula_data(self, exercise: Exercise) -> Plain | None:
        return encode(self.bound(exercise.formula_on)) if exercise.formula_on else None

    def result(self, exercise: Exercise, function: Function, inputs: Plain | None) -> Plain:
        """What the function gives on a case's inputs; or, with none, on the data and the earlier values."""
        arguments = decode(inputs).values() if inputs else self._arguments(function)
        with _aside():
            result = capture(function(*arguments), self.formula_data(exercise), function.__globals__)
        result.pop("formula", None)  # its text would be the solution
        return result

    def bound(self, name: str) -> Any:
        """What the name holds in a notebook that is right so far."""
        if name not in self.known:
            self.known[name] = self._work_out(name)
        held = self.known[name]
        return held.copy() if isinstance(held, pd.DataFrame | pd.Series | np.ndarray) else held

    def _work_out(self, name: str) -> Any:
        solutions = self.solutions
        if name in solutions.tables:
            return pd.read_csv(io.StringIO(self.files[solutions.tables[name]]))
        if name in solutions.exercises and solutions.exercises[name].kind == Kind.FUNCTION:
            return solutions.exercises[name].reference
        return self.evaluated(maker(solutions, name))

    def evaluated(self, function: Function) -> Any:
        """What the function returns on the data and the earlier values."""
        arguments = self._arguments(function)
        with _aside():
            return function(*arguments)

    def _arguments(self, function: Function) -> list[Any]:
        return [self.bound(name) for name in parameters(function)]


def maker(solutions: Solutions, name: str) -> Function:
    return solutions.givens[name].function if name in solutions.givens else solutions.exercises[name].reference


def public_draw(solutions: Solutions, second: bool = False) -> Draw:
    seed = SECOND if second and solutions.settings.fresh else HANDOUT
    return Draw(solutions, seed, draw_files(solutions, seed))


def hidden_draw(solutions: Solutions, secret: str) -> Draw:
    seed = f"secret {secret}"  # so that no secret can equal a public seed
    return Draw(solutions, seed, draw_files(solutions, seed if solutions.settings.fresh else HANDOUT))


@contextlib.contextmanager
def _aside() -> Iterator[None]:
    """Keep the author's code from warning, and from drawing on or leaving behind a figure."""
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    before = set(pyplot.get_fignums()) if pyplot else set()
    if before:
        pyplot.figure()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in set(pyplot.get_fignums()) - before:
                pyplot.close(number)
