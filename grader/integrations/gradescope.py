"""Grade the one submission in a Gradescope container. `run_autograder` runs this module."""

import json
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from grader.course import Course
from grader.execution import Kernels
from grader.feedback import verdict_text
from grader.feedback.wording import counted
from grader.grading import Options, grade_contents
from grader.judging.verdict import Kind, Status
from grader.notebooks import Unreadable
from grader.results import Standing, SubmissionStatus
from grader.sheets import save
from grader.submissions import Student
from grader.submissions.attempts import Attempt, open_attempt
from grader.submissions.files import list_folder
from grader.submissions.submission import DEFAULT_SIZES

from .shown import without_hidden_values

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]

OWN_MEMORY = 448  # MiB for the grader and the warm kernel; the notebook may have the rest
NOTEBOOK_SECONDS = 200  # of CPU, of which Gradescope gives half, and it scores zero after ten minutes


@dataclass(frozen=True)
class Terms:
    """The zip's terms.json."""

    assignment: str
    secret: str
    visibility: Visibility
    memory: int  # of the container, in MiB


TERMS = TypeAdapter(Terms)


def run_autograder(root: Path) -> int:
    """After a fault there is no results file: Gradescope then reports a failed autograder, not a score."""
    started, source = time.monotonic(), root / "source"
    terms = TERMS.validate_json((source / "terms.json").read_bytes())
    standing = _grade(Course(source / "course"), terms, root)
    if standing.status == SubmissionStatus.GRADER_FAULT:
        print(standing.message, file=sys.stderr)
        return 3
    results = gradescope_results(standing, terms.visibility) | {"execution_time": round(time.monotonic() - started)}
    save(root / "results" / "results.json", json.dumps(results, indent=1).encode())
    return 0


def gradescope_results(standing: Standing, visibility: Visibility) -> dict[str, Any]:
    """Every text is declared as plain, since Gradescope's default would render a student's HTML."""
    tests = []
    for number, verdict in enumerate(standing.verdicts, 1):
        if verdict.kind != Kind.WRITTEN:
            waits = verdict.kind == Kind.CHOICE and visibility != "hidden"
            tests.append(
                {
                    "name": verdict.name,
                    "number": str(number),
                    "score": verdict.score,
                    "max_score": verdict.max_score,
                    "status": "passed" if verdict.status == Status.CORRECT else "failed",
                    "output": verdict_text(without_hidden_values(verdict)),
                    "visibility": "after_published" if waits else visibility,
                }
            )
    said = [standing.message, *standing.notes]
    if written := sum(verdict.max_score for verdict in standing.verdicts if verdict.kind == Kind.WRITTEN):
        said.append(f"Written answers ({counted(written, 'point')}) are marked by a person.")
    return {
        "score": round(standing.earned, 4),
        "output": "\n".join(filter(None, said)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _grade(course: Course, terms: Terms, root: Path) -> Standing:
    solutions, student = course.solutions(terms.assignment), Student("student")
    files = tuple(list_folder(root / "submission", (), DEFAULT_SIZES))
    attempt = Attempt(student, "submission", files)
    try:
        handed_in = open_attempt(attempt, terms.assignment, tuple(solutions.exercises), DEFAULT_SIZES)[0].load()
    except Unreadable as error:
        return Standing(student, SubmissionStatus.UNREADABLE, 0, message=str(error))
    limits = solutions.settings.limits
    options = Options(
        limits={
            "memory": min(limits.memory, terms.memory - OWN_MEMORY),
            "notebook_timeout": min(limits.notebook_timeout, NOTEBOOK_SECONDS),
        },
        hidden=(root / "source", root / "results", root / "submission"),
        runner=lambda settings: Kernels(replace(settings, require_landlock=False)),
    )
    return grade_contents(course, terms.assignment, handed_in, terms.secret, options=options)[1]


if __name__ == "__main__":
    sys.exit(run_autograder(Path(sys.argv[1])))
