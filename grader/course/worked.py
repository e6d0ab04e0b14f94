"""Fill in an assignment's notebook from its accepted answers or its mistakes."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.authoring.exercises import Exercise, Function
from grader.judging.verdict import Kind
from grader.notebooks import Notebook
from grader.notebooks.names import parse
from grader.notebooks.written import PLACEHOLDER, marked_name

from .draws import public_draw
from .keys import right_options
from .solutions import Solutions


@dataclass(frozen=True)
class Stub:
    """The statement that a student replaces. `cell` indexes all of the notebook's cells."""

    cell: int
    statement: ast.stmt


def find_stub(notebook: Notebook, name: str) -> Stub | None:
    for position, cell in enumerate(notebook.cells):
        tree = parse(cell.source) if cell.kind == "code" and name in cell.source else None
        for statement in tree.body if tree else ():
            match statement:
                case ast.FunctionDef(name=bound) | ast.Assign(targets=[ast.Name(id=bound)]) if bound == name:
                    return Stub(position, statement)
    return None


def definition(function: Function, name: str) -> str:
    """The function's source under another name, without decorators, annotations or docstring."""
    node, body = _parts(function)
    for argument in node.args.args:
        argument.annotation = None
    return f"def {name}({ast.unparse(node.args)}):\n{textwrap.indent(body, '    ')}"


def answer_code(exercise: Exercise, function: Function) -> str:
    """What a student would write in place of the stub."""
    if exercise.kind == Kind.FUNCTION:
        return definition(function, exercise.name)
    node, body = _parts(function)
    inner = {id(each) for scope in node.body if isinstance(scope, ast.FunctionDef) for each in ast.walk(scope)}
    returns = [each for each in ast.walk(node) if isinstance(each, ast.Return) and id(each) not in inner]
    if returns != [node.body[-1]]:
        arguments = ", ".join(argument.arg for argument in node.args.args)
        return (
            f"{definition(function, f'find_{exercise.name}')}\n\n\n{exercise.name} = find_{exercise.name}({arguments})"
        )
    before, _, last = f"\n{body}".rpartition("\nreturn ")
    return f"{before}\n{exercise.name} = {last}".removesuffix(f"\n{exercise.name} = {exercise.name}").strip()


def model_answers(solutions: Solutions) -> dict[str, str]:
    """Each exercise's model answer: code, or Markdown for a written one."""
    answers, draw = {}, public_draw(solutions)
    for name, exercise in solutions.exercises.items():
        if exercise.kind == Kind.WRITTEN:
            answers[name] = inspect.cleandoc(exercise.reference())
        elif exercise.kind == Kind.CHOICE:
            labels = sorted(right_options(draw, exercise))
            answers[name] = f"{name} = {labels[0] if len(labels) == 1 else labels!r}".replace("'", '"')
        else:
            answers[name] = answer_code(exercise, exercise.answers[0])
    return answers


def filled_in(notebook: Notebook, answers: Mapping[str, str]) -> Notebook:
    """The notebook with these answers in place of their stubs. Other stubs stay as they are."""
    cells = list(notebook.cells)
    for position, cell in enumerate(cells):
        if cell.kind == "markdown" and (name := marked_name(cell) or "") in answers:
            cells[position] = replace(cell, source=cell.source.replace(PLACEHOLDER, answers[name]))
    stubs = [(stub, code) for name, code in answers.items() if (stub := find_stub(notebook, name))]
    for stub, code in sorted(stubs, key=lambda pair: -pair[0].statement.lineno):
        lines = cells[stub.cell].source.split("\n")
        lines[stub.statement.lineno - 1 : stub.statement.end_lineno] = [code]
        cells[stub.cell] = replace(cells[stub.cell], source="\n".join(lines))
    return Notebook(tuple(cells))


def worked_notebook(solutions: Solutions) -> Notebook:
    return filled_in(solutions.notebook, model_answers(solutions))


def _parts(function: Function) -> tuple[ast.FunctionDef, str]:
    """The function's tree, and its body as written, comments included."""
    source = textwrap.dedent(inspect.getsource(function))
    node = ast.parse(source).body[0]
    assert isinstance(node, ast.FunctionDef)
    first = node.body[1] if ast.get_docstring(node) and len(node.body) > 1 else node.body[0]
    lines = source.splitlines()
    start = first.lineno - 1
    if lines[start][: first.col_offset].strip():  # the body shares the line of `def`
        return node, "\n".join([lines[start][first.col_offset :], *lines[start + 1 :]])
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return node, textwrap.dedent("\n".join(lines[start:]))
