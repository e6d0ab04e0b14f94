"""Check that an assignment's notebook and its solutions agree, and that the notebook gives no answer away."""

import ast
from collections.abc import Iterator

from grader.authoring.exercises import Exercise, parameters
from grader.course.solutions import Solutions
from grader.course.worked import answer_code, find_stub
from grader.judging.verdict import Kind
from grader.notebooks.names import checked_names
from grader.notebooks.written import answer_cell, marked_name

from .findings import Finding

_BLANKS = ("...", "pass", "return ...", "raise NotImplementedError", "raise NotImplementedError()")
_TELLING = 40  # characters from which a line of a model answer cannot be in the notebook by chance


def stub_findings(solutions: Solutions) -> Iterator[Finding]:
    for position, cell in enumerate(solutions.notebook.cells):
        if cell.outputs:
            yield Finding(_place(solutions, position), "The cell has saved output, which can show answers; clear it.")
        asked = (checked_names(cell.source) or set()) if cell.kind == "code" else {marked_name(cell) or ""}
        for name in sorted(asked - {"", *solutions.exercises}):
            yield Finding(_place(solutions, position), f"`{name}` is no exercise of solutions/{solutions.name}.py.")
    for exercise in solutions.exercises.values():
        yield from (_written if exercise.kind == Kind.WRITTEN else _coded)(solutions, exercise)


def _place(solutions: Solutions, position: int, line: int = 0) -> str:
    return f"exercises/{solutions.name}.ipynb, cell {position + 1}" + (f", line {line}" if line else "")


def _written(solutions: Solutions, exercise: Exercise) -> Iterator[Finding]:
    cells = [(at, cell) for at, cell in enumerate(solutions.notebook.cells) if marked_name(cell) == exercise.name]
    blank = answer_cell(exercise.name)
    if not cells:
        yield Finding(solutions.place(exercise.reference), f"The notebook needs a Markdown cell that reads: {blank}")
    elif cells[0][1].source.strip() != blank:
        yield Finding(_place(solutions, cells[0][0]), f"An answer may be left here. The cell should read: {blank}")


def _coded(solutions: Solutions, exercise: Exercise) -> Iterator[Finding]:
    name, here = exercise.name, solutions.place(exercise.reference)
    wanted = parameters(exercise.reference)
    blank = f"def {name}({', '.join(wanted)}): ..." if exercise.kind == Kind.FUNCTION else f"{name} = ..."
    stub = find_stub(solutions.notebook, name)
    if stub is None:
        yield Finding(here, f"The notebook has no stub for `{name}`; add a cell with `{blank}`.")
        return
    there, statement = _place(solutions, stub.cell, stub.statement.lineno), stub.statement
    taken = tuple(each.arg for each in statement.args.args) if isinstance(statement, ast.FunctionDef) else None
    if taken != (wanted if exercise.kind == Kind.FUNCTION else None):
        yield Finding(there, f"The stub disagrees with {here}, which asks for `{blank}`.")
    elif not _is_blank(statement):
        yield Finding(there, f"An answer is left in the stub of `{name}`; make it `{blank}`.")
    if exercise.kind == Kind.FUNCTION and {case.public for case in exercise.cases} != {True, False}:
        yield Finding(here, f"`{name}` needs both a public and a hidden case.")
    if exercise.kind == Kind.CHOICE:
        if unexplained := [label for label, why in exercise.options.items() if not why.strip()]:
            yield Finding(here, f"`{name}` has no explanation for {', '.join(unexplained)}.", flaw=False)
        return
    last = answer_code(exercise, exercise.answers[0]).splitlines()[-1].strip()
    for position, cell in enumerate(solutions.notebook.cells):
        if len(last) >= _TELLING and last in cell.source and (position != stub.cell or _is_blank(statement)):
            yield Finding(_place(solutions, position), f"The cell holds the model answer to `{name}`; take it out.")


def _is_blank(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.value) == "..."
    assert isinstance(statement, ast.FunctionDef)
    body = statement.body[1:] if ast.get_docstring(statement) else statement.body
    return all(ast.unparse(each) in _BLANKS for each in body)
