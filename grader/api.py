"""Grade from Python, with the results as DataFrames."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from grader.answers.plan import Limits
from grader.course import find_course
from grader.errors import UserError
from grader.gradebook import open_gradebook, skipped_files, standings
from grader.grading import Options, grade_paths
from grader.results import Standing
from grader.submissions import Skipped

if TYPE_CHECKING:
    from pandas import DataFrame

Where = str | os.PathLike[str]


@dataclass(frozen=True)
class Grades:
    """A class's results on one assignment. A score that is not known is NaN, never zero."""

    report: Path
    standings: tuple[Standing, ...] = field(repr=False)
    skipped: tuple[Skipped, ...] = field(repr=False)

    @property
    def students(self) -> "DataFrame":
        """One row for each student, indexed by id."""
        figures = ["score", "total", "max_score", "unmarked", "penalty"]
        rows = [
            (s.student.id, s.student.name, s.status.value, *(getattr(s, name) for name in figures), s.late, s.message)
            for s in self.standings
        ]
        return _frame(rows, ["student", "name", "status", *figures, "late", "message"], figures).set_index("student")

    @property
    def exercises(self) -> "DataFrame":
        """One row for each student and exercise, before any late penalty."""
        rows = [
            (each.student.id, v.name, v.status.value, v.score, v.max_score, v.mistake, v.message)
            for each in self.standings
            for v in each.verdicts
        ]
        columns = ["student", "exercise", "status", "score", "max_score", "mistake", "message"]
        return _frame(rows, columns, ["score", "max_score"])


def grade(
    assignment: str,
    paths: Where | Iterable[Where] = (),
    *,
    out: Where = "graded",
    course: Where | None = None,
    roster: Where | None = None,
    jobs: int | None = None,
    confined: bool = True,
    **limits: float,
) -> Grades:
    """What `grader grade` does. `limits` are fields of `Limits`, such as `cell_timeout=60`. Raises `UserError`."""
    known = [each.name for each in fields(Limits)]
    for name, value in (limits | {"jobs": 1 if jobs is None else jobs}).items():
        if name not in (*known, "jobs"):
            raise TypeError(f"grade() has no argument {name!r}; the limits are {', '.join(known)}")
        if not 0 < value < 10**9 or (not name.endswith("timeout") and not isinstance(value, int)):
            raise UserError(f"{name} is {value!r}; give a positive number, whole unless it is seconds.")
    graded = grade_paths(
        find_course(Path(course) if course else None),
        assignment,
        [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths],
        Path(out),
        Options(jobs, limits, confined=confined),
        roster=Path(roster) if roster else None,
    )
    return Grades(graded.report, graded.standings, graded.skipped)


def read_grades(assignment: str, *, out: Where = "graded") -> Grades:
    """What the gradebook holds now, with marks and policy applied. Nothing is run."""
    with open_gradebook(Path(out)) as book:
        register = book.graded(assignment)
        return Grades(Path(out, assignment, "report.html"), tuple(standings(register)), skipped_files(register))


def _frame(rows: Iterable[tuple[object, ...]], columns: list[str], figures: list[str]) -> "DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(figures, float))
