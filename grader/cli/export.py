"""`grader export`: grades for the LMS or a spreadsheet, and feedback for the students."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.errors import UserError

from . import options

if TYPE_CHECKING:
    from grader.exports import Filled
    from grader.gradebook import Register
    from grader.submissions import Student


class Format(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    CSV = "csv"
    XLSX = "xlsx"
    FEEDBACK = "feedback"


class Points(StrEnum):
    RAW = "raw"
    SCALED = "scaled"


def export(
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="An LMS's sheet, a table or a zip.")],
    to: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
    assignment: Annotated[
        str | None, typer.Argument(metavar="[ASSIGNMENT]", help="Leave it out for a table of the whole course.")
    ] = None,
    template: Annotated[Path | None, typer.Option(metavar="FILE", help="The sheet downloaded from the LMS.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="The sheet's column to fill.")] = None,
    points: Annotated[Points | None, typer.Option(help="What to write if the column has another maximum.")] = None,
    out: options.Out = options.DEFAULT_OUT,
    course: options.CourseDir = None,
) -> None:
    """Fill in the LMS's grade sheet, or write a table of grades or a zip of feedback."""
    from grader.exports import SYSTEMS, fill_sheet, write_course, write_grades
    from grader.feedback.wording import counted
    from grader.gradebook import FILE_NAME, open_gradebook, read_key, standings

    if form in SYSTEMS and template is None:
        raise UserError(f"--format {form} needs --template; give it {SYSTEMS[form].name}'s {SYSTEMS[form].download}.")
    if form not in SYSTEMS and (template or column or points):
        raise UserError(f"--template, --column and --points are for an LMS's sheet, not {form}; leave them out.")
    if assignment is None and form not in (Format.CSV, Format.XLSX):
        raise UserError(f"--format {form} is for one assignment; name it after `grader export`.")
    if to.name == FILE_NAME:
        raise UserError(f"{to} is a gradebook's name; give --to another.")
    if form not in SYSTEMS and (form == Format.XLSX) != (to.suffix.lower() == ".xlsx"):
        raise UserError(f"{to} has the wrong ending for --format {form}; change one of the two.")

    with open_gradebook(out) as book, book.transaction(write=False):
        if assignment is None:
            write_course(to, {name: standings(book.graded(name)) for name in book.assignments})
            print(f"Wrote the grades of {', '.join(book.assignments) or 'no assignment'} to {to}.")
            return
        register = book.graded(assignment)
        everyone = standings(register)
        if template:
            titles = (assignment, read_key(register).title)
            scale = points == Points.SCALED if points else None
            filled = fill_sheet(form, template, to, everyone, titles, column=column, scale=scale)
            _report(filled, to)
        elif form == Format.FEEDBACK:
            print(f"Wrote {counted(_feedback(register, to), 'feedback page')} to {to}.")
        else:
            write_grades(to, everyone, [exercise.name for exercise in read_key(register).exercises])
            blank = sum(one.total is None for one in everyone)
            print(f"Wrote {counted(len(everyone), 'row')} to {to}; {blank} with no final score, left empty.")


def _feedback(register: "Register", to: Path) -> int:
    from grader.exports import write_feedback_zip
    from grader.gradebook import is_simulated, read_key, standing, standings
    from grader.reports import feedback_page
    from grader.results import SubmissionStatus

    key, simulated = read_key(register), is_simulated(register)
    present = [one.student for one in standings(register) if one.status != SubmissionStatus.MISSING]
    pages = ((one, feedback_page(key, standing(register, one.id, examples=True), simulated)) for one in present)
    return write_feedback_zip(to, pages)


def _report(filled: "Filled", to: Path) -> None:
    from grader.feedback.wording import counted

    print(f"Wrote {counted(filled.written, 'grade')} under {filled.column!r} to {to}.")
    groups = {
        "Left as they were": [f"{_label(student)}: {reason}" for student, reason in filled.withheld],
        "Graded, but not matched to one row; enter these by hand": list(map(_label, filled.unmatched)),
        "On the sheet, but not matched to a submission": list(map(_label, filled.untouched)),
        "Given 0 because the file could not be read": list(map(_label, filled.unreadable)),
    }
    for heading, lines in groups.items():
        if lines:
            print(f"{heading}:", *lines, sep="\n  ")


def _label(student: "Student") -> str:
    text = f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id
    return "".join(letter if letter.isprintable() else " " for letter in text)
