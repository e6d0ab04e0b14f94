"""`grader override`, `grader history` and `grader forget`: one student's record."""

import math
from typing import Annotated

import typer

from grader.errors import UserError

from . import options

Who = Annotated[str, typer.Argument(metavar="STUDENT", help=options.STUDENT_HELP)]


def override(
    assignment: options.Assignment,
    student: Who,
    score: Annotated[float | None, typer.Argument(metavar="[SCORE]", help="The final total, in points.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The student sees it.")] = "",
    bonus: Annotated[bool, typer.Option("--bonus", help="Allow a score above the maximum.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Go back to the computed score.")] = False,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
) -> None:
    """Set a student's total by hand, with a reason."""
    from grader.gradebook import counting, open_gradebook, policy, standing
    from grader.gradebook.history import note_change
    from grader.gradebook.students import Directory, students

    from .changing import republish
    from .summary import list_changes

    if remove == (score is not None) or not (remove or reason.strip()):
        raise UserError('Give a score with --reason "why", or --remove.')
    with open_gradebook(out) as book:
        register = book.graded(assignment)
        with register.transaction():
            who = Directory(students(register)).require(student)
            most = standing(register, who).max_score
            if score is None:
                if not policy.revoke_override(register, who):
                    raise UserError(f"{who} has no override; `grader policy {assignment}` lists those who do.")
            elif not math.isfinite(score) or score < 0 or (score > most and not bonus):
                raise UserError(f"{score:g} is not between 0 and {most:g}; give points, with --bonus to go higher.")
            else:
                attempt = counting(register, who)
                policy.override(register, who, attempt.digest if attempt else None, score, reason.strip())
            why = "the override was removed" if remove else f"override: {reason.strip()}"
            change = note_change(register, standing(register, who), why, always=True)
        list_changes([change] if change else [])
        republish(register, why)


def history(
    assignment: options.Assignment,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help="Default: the whole class.")] = None,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
) -> None:
    """Show a student's attempts and each change to their score."""
    from grader.gradebook import counting, open_gradebook, standing
    from grader.gradebook import history as record
    from grader.gradebook.attempts import attempts
    from grader.gradebook.students import Directory, students

    from .summary import say

    with open_gradebook(out) as book:
        register = book.graded(assignment)
        who = Directory(students(register)).require(student) if student else None
        if who:
            now = standing(register, who)
            say(
                f"{who} {now.student.name}".strip() + f": {record.points(now.score)} of {now.max_score:g}, {now.status}"
            )
            for number, attempt in enumerate(attempts(register, who), 1):
                when = (
                    f"{attempt.submitted_at:%Y-%m-%d %H:%M:%S %z}".strip() if attempt.submitted_at else "no time given"
                )
                remarks = ", flagged late" * attempt.flagged_late + ", counts" * (attempt == counting(register, who))
                say(f"Attempt {number}: {attempt.source} ({when}{remarks})")
            for flag in now.flags:
                say(f"To look at: {flag}")
        for change in record.history(register, who):
            moved = f"{record.points(change.before)} to {record.points(change.after)}"
            say(f"{change.at.astimezone():%Y-%m-%d %H:%M}  {change.student}: {moved} ({change.why})")


def forget(
    assignment: options.Assignment,
    student: Who,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
) -> None:
    """Delete a student, or a stray file, from the gradebook."""
    from grader.gradebook import open_gradebook
    from grader.gradebook import students as members
    from grader.grading.whole_class import turn

    from .changing import republish
    from .summary import watching

    with open_gradebook(out) as book:
        register = book.graded(assignment)
        who = members.Directory(members.students(register)).require(student)
        if not yes:
            typer.confirm(f"Delete the attempts, marks and history of {who!r} for {assignment}?", abort=True)
        with watching() as progress, turn(register, progress):
            members.forget(register, who)
        republish(register, "a student was forgotten")
