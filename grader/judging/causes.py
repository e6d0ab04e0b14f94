"""Trace an error back to the cell that caused it."""

import difflib
from collections.abc import Sequence

from ..answers.run import Failure, Run
from ..notebooks.names import bound_names, defining_cells


def failed_definition(code: Sequence[str], run: Run, name: str, before: int) -> int | None:
    """The last cell up to `before` that was meant to bind the name, if that cell failed."""
    cells = [cell for cell in defining_cells(code, name) if cell <= before]
    return cells[-1] if cells and cells[-1] in run.failures else None


def root_cell(code: Sequence[str], run: Run, cell: int) -> int:
    """The first failure in the chain of undefined names that ends at this cell."""
    while (failure := run.failures[cell]).type == "NameError" and failure.name:
        if (earlier := failed_definition(code, run, failure.name, cell - 1)) is None:
            break
        cell = earlier
    return cell


def root_causes(code: Sequence[str], run: Run) -> list[int]:
    """The failed cells that no earlier failure explains. Of those that lack one and the same name, the first."""
    first: dict[str | int, int] = {}
    for cell, failure in sorted(run.failures.items()):
        if root_cell(code, run, cell) == cell:
            first.setdefault(failure.name if failure.type == "NameError" and failure.name else cell, cell)
    return list(first.values())


def why_undefined(code: Sequence[str], run: Run, name: str, at_cell: int) -> str:
    if (cell := failed_definition(code, run, name, at_cell)) is not None:
        root = root_cell(code, run, cell)
        return f"`{name}` is undefined because cell {root} {what_happened(code, run, root)}"
    cells = defining_cells(code, name)
    if later := [cell for cell in cells if cell > at_cell]:
        return f"`{name}` is used before cell {later[0]} defines it. The notebook is run from the top, in order."
    if cells:
        return f"`{name}` is undefined: the line of cell {cells[-1]} that defines it did not run, or it was deleted."
    known = sorted({each for source in code for each in bound_names(source)}, key=str.casefold)
    alike = [each for each in known if each.casefold() == name.casefold()]
    alike += difflib.get_close_matches(name, [each for each in known if each not in run.takes], 1, 0.8)
    return f"No cell defines `{name}`." + (f" There is a `{alike[0]}`; the names must match exactly." if alike else "")


def what_happened(code: Sequence[str], run: Run, cell: int) -> str:
    """The rest of a sentence that starts "Cell 3"."""
    failure = run.failures[cell]
    if failure.limit:
        return f"was stopped: it {failure.message}."
    line = f" at line {failure.line}" if failure.line and failure.cell in (None, cell) else ""
    if failure.type == "NameError" and failure.name and failed_definition(code, run, failure.name, cell) != cell:
        return f"failed{line}. {why_undefined(code, run, failure.name, cell)}"
    return f"failed{line}: {summary(failure)}"


def summary(failure: Failure) -> str:
    if failure.type == "ModuleNotFoundError" and failure.name:
        return f"it imports `{failure.name}`, which is not one of this course's packages."
    first_line = failure.message.strip().partition("\n")[0][:200].replace("`", "'")
    return f"`{failure.type}: {first_line}`." if first_line else f"`{failure.type}`."


def traceback(code: Sequence[str], failure: Failure, with_message: bool = True) -> str:
    """The exception, under the student's own line that raised it."""
    text = f"{failure.type}: {failure.message[:600]}" if with_message and failure.message else failure.type
    if not failure.cell or not failure.line or not 0 < failure.cell <= len(code):
        return text
    lines = code[failure.cell - 1].splitlines()[failure.line - 1 : failure.line]
    return "\n".join(
        [f"Cell {failure.cell}, line {failure.line}", *(f"    {line.strip()[:200]}" for line in lines), text]
    )
