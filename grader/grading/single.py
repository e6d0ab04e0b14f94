"""Grade one notebook, with no gradebook."""

import logging
from typing import TYPE_CHECKING

from grader.answers.run import Run
from grader.errors import UserError
from grader.gradebook.judged import Result
from grader.judging.key import Key
from grader.judging.verdict import Status
from grader.notebooks import Notebook, Unreadable, read_notebook
from grader.results import Standing, SubmissionStatus
from grader.submissions.submission import Contents, Student

from .running import Options, open_runner, plan_within, require_confinement

if TYPE_CHECKING:
    from grader.course import Course
    from grader.judging.judge import FollowThrough


def grade_contents(
    course: "Course",
    assignment: str,
    contents: Contents,
    secret: str,
    *,
    options: Options | None = None,
) -> tuple[Key, Standing]:
    """The key is built while the kernel warms up, and comes back because pages need it too."""
    options = options or Options()
    course.require(assignment)
    require_confinement(options)
    with open_runner(course, options) as runner:
        key = course.key(assignment, secret)
        plan = plan_within(key, options.limits)
        try:
            notebook = read_notebook(contents.notebook)
            run = runner.run(plan, notebook.code, contents.files)
            result = result_of(key, notebook, run, course.follow_through(assignment, secret))
        except Exception as error:
            result = result_of_error(error)
    return key, Standing(
        Student("student"), result.status, key.max_score, result.verdicts, result.message, result.notes
    )


def result_of(key: Key, notebook: Notebook, run: Run, follow: "FollowThrough | None") -> Result:
    from grader.judging.judge import judge, notes

    verdicts = judge(key, notebook, run, follow)
    if failed := [verdict.name for verdict in verdicts if verdict.status == Status.GRADER_FAULT]:
        message = f"The grader failed on {', '.join(failed)}, so there is no score yet."
        return Result(SubmissionStatus.GRADER_FAULT, verdicts, message, notes(notebook, run))
    return Result(SubmissionStatus.GRADED, verdicts, notes=notes(notebook, run))


def result_of_error(error: Exception) -> Result:
    """Only an unreadable file is the student's doing. A set-up error would strike everyone, so it ends the run."""
    from grader.execution import KernelFault

    if isinstance(error, UserError):
        raise error
    if isinstance(error, Unreadable):
        return Result(SubmissionStatus.UNREADABLE, message=str(error))
    if not isinstance(error, KernelFault):
        logging.getLogger(__name__).error("Grading a submission failed", exc_info=error)
    cause = str(error).strip().rpartition("\n")[2].rstrip(".")[:300] if isinstance(error, KernelFault) else ""
    message = f"The grader failed on this submission ({cause or type(error).__name__}), so there is no score yet."
    return Result(SubmissionStatus.GRADER_FAULT, message=message)
