"""`grader policy` and `grader extend`: the due date, the late penalty and extensions."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from grader.errors import UserError

from . import options

if TYPE_CHECKING:
    from grader.gradebook import Register
    from grader.gradebook.policy import Extension, Policy


class Period(StrEnum):
    ONCE = "once"
    DAY = "day"
    HOUR = "hour"


def policy(
    assignment: options.Assignment,
    due: Annotated[str | None, typer.Option(metavar="WHEN", help='Such as "2026-10-05 23:59".')] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Such as America/New_York.")] = None,
    late_penalty: Annotated[str | None, typer.Option(metavar="PERCENT", help="Of the points earned.")] = None,
    per: Annotated[Period | None, typer.Option(help="Charge it once, or for each day or hour begun.")] = None,
    max_penalty: Annotated[str | None, typer.Option(metavar="PERCENT", help="The most that lateness costs.")] = None,
    grace: Annotated[int | None, typer.Option(metavar="MINUTES", min=0, max=10**6, help="Lateness let pass.")] = None,
    no_due: Annotated[bool, typer.Option("--no-due", help="Remove the due date.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the due date and the penalty.")] = False,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
) -> None:
    """Show or set the due date and the late penalty."""
    from grader.gradebook.policy import Policy, read_policy, save_policy
    from grader.grading.deadlines import read_deadline, read_share

    from .changing import changing, opened

    if not (due or timezone or late_penalty or per or max_penalty or no_due or clear or grace is not None):
        with opened(assignment, course, out) as register:
            return _show(register)
    with changing(assignment, course, out, "the late policy changed") as register:
        old = Policy() if clear else read_policy(register)
        changes: dict[str, Any] = {"due": None} if no_due else {}
        if timezone:
            if not due:
                raise UserError("A time zone belongs to a due date; give --due with --timezone.")
            changes["timezone"] = timezone
        if due:
            changes["due"] = read_deadline(due, timezone or old.timezone)
        if late_penalty:
            changes["penalty"] = read_share(late_penalty, "--late-penalty")
        if max_penalty:
            changes["most"] = read_share(max_penalty, "--max-penalty")
        if per:
            changes["per"] = per.value
        if grace is not None:
            changes["grace_minutes"] = grace
        save_policy(register, replace(old, **changes))
        _show(register)
    return None


def extend(
    assignment: options.Assignment,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help=options.STUDENT_HELP)] = None,
    until: Annotated[str | None, typer.Option(metavar="WHEN", help="The student's own due date.")] = None,
    days: Annotated[float | None, typer.Option(metavar="N", help="Days beyond the class's due date.")] = None,
    excuse: Annotated[bool, typer.Option("--excuse", help="No late penalty, however late.")] = False,
    sheet: Annotated[
        Path | None, typer.Option("--from", metavar="SHEET", help="A table of students, with 'until' or 'days'.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the student's extension away.")] = False,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
) -> None:
    """Give a student, or a sheet of students, more time."""
    from grader.gradebook import policy as rules
    from grader.gradebook.students import Directory, students
    from grader.grading.deadlines import extra_days, read_deadline, read_extensions
    from grader.submissions import match_students

    from .changing import changing
    from .summary import say

    if sum((until is not None, days is not None, excuse, remove, bool(sheet))) != 1 or bool(sheet) == bool(student):
        raise UserError("Name a student with one of --until, --days, --excuse and --remove; or give --from SHEET.")
    with changing(assignment, course, out, f"an extension was {'removed' if remove else 'granted'}") as register:
        current, everyone = rules.read_policy(register), students(register)
        directory, granted = Directory(everyone), {}
        if sheet:
            rows = read_extensions(sheet, current)
            pairs = match_students([person for person, _ in rows], everyone).pairs
            granted = {everyone[pairs[n]].id if n in pairs else row[0].id: row[1] for n, row in enumerate(rows)}
        elif student and remove:
            if not rules.revoke_extension(register, directory, student):
                raise UserError(f"'{student}' has no extension; `grader policy {assignment}` lists those who do.")
        elif student:
            extension = rules.Extension(until=None if until is None else read_deadline(until, current.zone))
            granted = {directory.identify(student) or student: extension if days is None else extra_days(days, current)}
        for who, each in granted.items():
            rules.extend(register, who, each)
            close = directory.suggestion(who)
            waits = f"; nobody by that name has handed in yet, so it waits{f' ({close})' if close else ''}."
            say(f"{who}: {_extension(each, current)}{'' if directory.identify(who) else waits}".rstrip())


def _show(register: "Register") -> None:
    from grader.feedback.wording import counted
    from grader.gradebook import counting
    from grader.gradebook.policy import extensions, read_policy, unmatched_extensions
    from grader.gradebook.students import Directory, students

    from .summary import say

    current = read_policy(register)
    say(f"Due: {_when(current.due, current) if current.due else 'no date'}")
    cost = f"{current.penalty * 100:g}% of the points earned" if current.penalty else "none"
    if current.penalty and current.per != "once":
        cost += f" for each {current.per} begun"
    if current.penalty and (current.per != "once" or current.most < current.penalty):
        cost += f", up to {current.most * 100:g}%"
    say(
        f"Late penalty: {cost}" + (f", after {current.grace_minutes:g} minutes' grace" if current.grace_minutes else "")
    )
    # Canvas flags what is late, so there the lack of a flag does tell.
    handed_in = filter(None, (counting(register, one.id) for one in students(register) if "canvas" not in one.aliases))
    if current.penalty and (untimed := sum(not (each.submitted_at or each.flagged_late) for each in handed_in)):
        say(f"Taken as on time, with neither a time nor a late flag: {counted(untimed, 'submission')}")
    strangers = unmatched_extensions(register, Directory(students(register)))
    for who, each in sorted(extensions(register).items()):
        say(
            f"Extension for {who}: {_extension(each, current)}{' (matches no one student)' if who in strangers else ''}"
        )
    for row in register.select("overrides"):
        say(f"Override for {row['student']}: {row['score']:g} ({row['reason']})")


def _when(moment: Any, current: "Policy") -> str:
    return f"{moment.astimezone(current.zone or moment.tzinfo):%a %Y-%m-%d %H:%M:%S %z} {current.timezone}".rstrip()


def _extension(extension: "Extension", current: "Policy") -> str:
    if extension.until:
        return f"until {_when(extension.until, current)}"
    return f"{extension.days:g} more day{'' if extension.days == 1 else 's'}" if extension.days else "lateness excused"
