"""Choose which of one student's notebooks is the work, or say that it cannot be told."""

import ast
from collections.abc import Collection, Sequence

from grader.notebooks import Unreadable, read_notebook
from grader.notebooks.names import parse, top_level
from grader.sheets import fold
from grader.submissions.files import File, Reader

_MOST_COMPARED = 20
_LONGEST_PARSED = 100_000


def choose_notebook(notebooks: Sequence[File], assignment: str, answer_names: Collection[str], reader: Reader) -> File:
    """Go by file name, then by which exercises each one answers. Raises `Unreadable` when neither decides."""
    if len(notebooks) == 1:
        return notebooks[0]
    named = [file for file in notebooks if fold(assignment) in fold(file.stem)]
    pool = list(notebooks) if len(notebooks) <= _MOST_COMPARED else named
    if not 0 < len(pool) <= _MOST_COMPARED:
        raise _ambiguous(notebooks, assignment)
    pool.sort(key=lambda file: (fold(file.stem) != fold(assignment), len(file.path.parts), file.source))

    # Copies with the same cells are one notebook. An unreadable one might hold any answer, so its entry is None.
    answers: dict[File, frozenset[str] | None] = {}
    seen = set()
    for file in pool:
        try:
            notebook = read_notebook(reader.read(file, reader.sizes.notebook))
        except Unreadable:
            answers[file] = None
            continue
        if (cells := tuple((cell.kind, cell.source) for cell in notebook.cells)) not in seen:
            seen.add(cells)
            answers[file] = frozenset(name for code in notebook.code for name in _answered(code, answer_names))

    # The untouched handout often lies beside the work, under the better name.
    pool = [file for file in answers if answers[file] != frozenset()]
    if not any(answers[file] for file in pool):
        pool = list(answers)
    pool = [file for file in pool if file in named] or pool
    count = {file: len(answers[file] or ()) for file in pool}
    exact = [file for file in pool if fold(file.stem) == fold(assignment)]
    if exact and all(len(exact[0].path.parts) < len(other.path.parts) for other in exact[1:]):
        if count[exact[0]] == max(count.values()) or answers[exact[0]] is None:
            return exact[0]
    else:
        best, *others = sorted(pool, key=count.__getitem__, reverse=True)
        if all(2 * count[other] < count[best] for other in others):
            return best
    raise _ambiguous(pool, assignment)


def _answered(code: str, names: Collection[str]) -> set[str]:
    """The exercises that a cell binds to something other than a stub."""
    mentioned = {name for name in names if name in code}
    if not mentioned or len(code) > _LONGEST_PARSED or (tree := parse(code)) is None:
        return mentioned
    bound = set()
    for node in top_level(tree):
        if isinstance(node, ast.FunctionDef) and not all(map(_is_placeholder, node.body)):
            bound.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and not _is_blank(node.value):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            bound |= {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}
    return bound & mentioned


def _is_placeholder(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Return):
        return _is_blank(statement.value)
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass | ast.Raise)


def _is_blank(value: ast.expr | None) -> bool:
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))


def _ambiguous(notebooks: Sequence[File], assignment: str) -> Unreadable:
    shown = ", ".join(sorted(str(file.path) for file in notebooks)[:4]) + (", …" if len(notebooks) > 4 else "")
    return Unreadable(
        f"There are several notebooks ({shown}) and it is ambiguous which to grade; keep one, as {assignment}.ipynb."
    )
