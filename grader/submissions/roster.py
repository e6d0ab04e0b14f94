"""Read the people on a class list, or on a sheet that an LMS exported."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from grader.errors import UserError
from grader.sheets import Sheet, fold, parse_moment, read_sheet
from grader.submissions.matching import LOGIN
from grader.submissions.submission import Student

# In the order of preference for a student's id. Moodle's number comes last, since it changes with each assignment.
_IDENTIFIERS = {
    "id": ("id", "user id", "identifier", "identifiant", "identificador"),
    "canvas": ("canvas", "canvas id", "canvas user id"),
    "username": ("username", "login", "login id", "sis login id", "netid"),
    "sid": ("sid", "student id", "student number", "student no", "id number", "sis user id", "org defined id"),
    "email": ("email", "email address", "mail", "e-mail-adresse", "adresse de courriel", "dirección de correo"),
    LOGIN: ("github", "github login", "github username", "github user", "github handle", "github account"),
    "brightspace": ("brightspace", "brightspace id"),
    "moodle": ("moodle", "moodle id"),
}
_NAME = ("name", "full name", "student name", "vollständiger name", "nom complet", "nombre completo")
_FIRST = ("first name", "given name", "first", "forename")
_LAST = ("last name", "family name", "last", "surname")
HEADINGS = (*(heading for group in _IDENTIFIERS.values() for heading in group), *_NAME, *_FIRST, *_LAST, "student")

_PARTICIPANT = re.compile(r"(?i)(?:participante?|partecipante|teilnehmer\S*?|deelnemer)\s*(\d+)")
_CANVAS_LABELS = {"pointspossible", "studenttest", "teststudent"}


def read_roster(path: Path) -> list[Student]:
    return people_on(read_sheet(path, HEADINGS))


def people_on(sheet: Sheet) -> list[Student]:
    """Each person once, in the file's order."""
    people: dict[str, Student] = {}
    for row, student in students_in(sheet).items():
        if people.setdefault(student.id, student) != student:
            raise UserError(f"{sheet.where(row)} repeats the id {student.id!r} for someone else; give each their own.")
    if not people:
        raise UserError(f"{sheet.path} lists no students; add a row for each.")
    return list(people.values())


def moodle_times(sheet: Sheet) -> dict[str, datetime]:
    """When each participant handed in. Moodle's download does not say, but its worksheet does, with no time zone."""
    times = {}
    for column in sheet.columns(["last modified (submission)"]):
        for row, person in students_in(sheet).items():
            if participant := person.aliases.get("moodle"):
                with suppress(UserError):  # an absentee has a dash
                    times[participant] = parse_moment(sheet.cell(row, column), UTC).replace(tzinfo=None)
    return times


def students_in(sheet: Sheet) -> dict[int, Student]:
    """The person on each row that has one."""
    columns = {kind: at[0] for kind, headings in _IDENTIFIERS.items() if (at := sheet.columns(headings))}
    full, first, last, student = (sheet.columns(headings)[:1] for headings in (_NAME, _FIRST, _LAST, ["student"]))
    canvas = bool(student and "id" in columns and sheet.columns(["section"]))
    if canvas:
        columns = {"canvas" if kind == "id" else kind: column for kind, column in columns.items()}
    elif student and (not columns or full or last):
        columns = {"id": student[0]} | columns
    name_columns = (first or full) + last if last and (first or not full) else full or student
    if not columns and not name_columns:
        raise UserError(f"{sheet.path} has no header that names students; add one such as id, username, email or name.")
    width = len(sheet.header)
    people = {}
    for row in sheet.body:
        if any(cell.strip() for cell in sheet.rows[row][width:]):
            raise UserError(f"{sheet.where(row)} has more cells than the header; put quotes round a name with a comma.")
        found = {kind: _identifier(sheet, row, column) for kind, column in columns.items()}
        if participant := _PARTICIPANT.fullmatch(found.get("id", "")):
            found = {kind: value for kind, value in found.items() if kind != "id"} | {"moodle": participant[1]}
        found = {kind: value for kind, value in found.items() if value}
        name = " ".join(" ".join(sheet.cell(row, column) for column in name_columns).split())
        if (canvas and fold(name) in _CANVAS_LABELS) or not (found or name) or _is_footer(sheet, row):
            continue
        people[row] = Student(next(iter(found.values()), name), name, found)
    return people


def _identifier(sheet: Sheet, row: int, column: int) -> str:
    value = sheet.cell(row, column).lstrip("#'")  # Brightspace and spreadsheets mark text so
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value):
        raise UserError(f"{sheet.where(row)} has the id {value}, which a spreadsheet rounded; download the file again.")
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", value)


def _is_footer(sheet: Sheet, row: int) -> bool:
    first = next(cell.strip() for cell in sheet.rows[row] if cell.strip())
    return bool(re.fullmatch(r"(?i)(grand )?total:?|average|# .*", first))
