"""Grade, through real kernels, the untouched stub, the worked notebook, and every accepted answer and mistake."""

from collections.abc import Iterator
from dataclasses import replace

from grader.authoring.exercises import Exercise, Function, parameters
from grader.course.solutions import Solutions
from grader.course.worked import definition, worked_notebook
from grader.execution import Kernels
from grader.judging.judge import judge, notes
from grader.judging.key import Key
from grader.judging.verdict import Kind, Status
from grader.notebooks import Cell, Notebook

from .findings import Finding, misjudged
from .luck import variants


def kernel_findings(solutions: Solutions, key: Key, kernels: Kernels) -> Iterator[Finding]:
    here = f"exercises/{solutions.name}.ipynb"
    for verdict in judge(key, solutions.notebook, kernels.run(key.plan, solutions.notebook.code)):
        if verdict.status != Status.NOT_ATTEMPTED:
            yield Finding(here, f"Left untouched, `{verdict.name}` is judged {verdict.status}: {verdict.message}")
    worked = worked_notebook(solutions)
    run = kernels.run(key.plan, worked.code)
    yield from (Finding(here, f"In the worked notebook: {note}") for note in notes(worked, run))
    for verdict in judge(key, worked, run):
        if verdict.status != (Status.NEEDS_MARKING if verdict.kind == Kind.WRITTEN else Status.CORRECT):
            place = solutions.place(solutions.exercises[verdict.name].answers[0])
            yield Finding(place, f"The worked notebook loses `{verdict.name}`: {verdict.message}")
    yield from _variants(solutions, key, worked, kernels)


def _variants(solutions: Solutions, key: Key, worked: Notebook, kernels: Kernels) -> Iterator[Finding]:
    """Each goes under a name of its own below the worked notebook, so that one kernel serves them all."""
    cells, exercises, meant = list(worked.cells), list(key.exercises), {}
    for exercise_key in key.exercises:
        exercise = solutions.exercises[exercise_key.name]
        for number, (function, mistake) in enumerate(variants(exercise) if exercise_key.cases else ()):
            name = f"{exercise.name}_variant_{number}"
            cells.append(Cell("code", _bound_to(name, solutions, exercise, function)))
            exercises.append(replace(exercise_key, name=name))
            meant[name] = (exercise.name, function, mistake)
    notebook, key = Notebook(tuple(cells)), replace(key, exercises=tuple(exercises))
    limits = replace(key.limits, notebook_timeout=key.limits.notebook_timeout * 10)
    for verdict in judge(key, notebook, kernels.run(replace(key.plan, limits=limits), notebook.code)):
        if verdict.name in meant:
            name, function, mistake = meant[verdict.name]
            if problem := misjudged(verdict, mistake).replace(verdict.name, name):
                yield Finding(solutions.place(function), f"`{function.__name__}`, for `{name}`, {problem}")


def _bound_to(name: str, solutions: Solutions, exercise: Exercise, function: Function) -> str:
    if exercise.kind == Kind.FUNCTION:
        return definition(function, name)
    arguments = ", ".join(f"{each}.copy()" if each in solutions.tables else each for each in parameters(function))
    return f"{definition(function, f'find_{name}')}\n{name} = find_{name}({arguments})"
