"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from grader.errors import UserError

DEFAULT_OUT = Path("graded")
STUDENT_HELP = "An id, a username, an email address or a name."

Assignment = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="Its name, as `grader list` shows it.")]
CourseDir = Annotated[
    Path | None,
    typer.Option(
        "--course", metavar="DIR", help="The course. Default: this folder if it is one, else the bundled one."
    ),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder of the gradebook and the reports.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", min=1, help="Notebooks run at once. Default: one per core.")
]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Let notebooks do all that you can: read solutions, change files.")
]
Cold = Annotated[bool, typer.Option("--cold", help="Start each kernel afresh instead of forking it. Slower.")]


def _limit(flag: str, unit: str, what: str, least: float = 1) -> Any:
    return typer.Option(flag, metavar=unit, min=least, help=f"Limit on {what}. Default: the assignment's.")


CellTimeout = Annotated[float | None, _limit("--cell-timeout", "SECONDS", "one cell", 0.01)]
CallTimeout = Annotated[float | None, _limit("--call-timeout", "SECONDS", "one call of an answer", 0.01)]
NotebookTimeout = Annotated[float | None, _limit("--notebook-timeout", "SECONDS", "one notebook", 0.01)]
Memory = Annotated[int | None, _limit("--memory", "MIB", "a notebook's memory")]
Processes = Annotated[int | None, _limit("--processes", "N", "a notebook's processes")]
Disk = Annotated[int | None, _limit("--disk", "MIB", "the files that a notebook writes")]
Output = Annotated[int | None, _limit("--output", "MIB", "what a notebook prints")]
AnswerSize = Annotated[int | None, _limit("--answer-size", "MIB", "one answer")]


def given(**limits: float | None) -> dict[str, Any]:
    """The limits that were set by a flag, for `dataclasses.replace(key.limits, **given(...))`."""
    if any(value is not None and not value < 10**9 for value in limits.values()):
        raise UserError("A limit is not a number below a billion; give seconds or MiB, as --help says.")
    return {name: value for name, value in limits.items() if value is not None}
