"""Read due dates, penalties and extensions as an instructor types them or keeps them in a sheet."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path

from grader.errors import UserError
from grader.gradebook.policy import Extension, Policy
from grader.sheets import Sheet, parse_moment, read_sheet
from grader.submissions import HEADINGS, Student, students_in

MOST_DAYS = 366
_DATES = ("until", "due", "due date", "new due date", "deadline", "new deadline", "extended to", "extended until")
_DAYS = ("days", "extra days", "extension days")
_EITHER = ("extension",)
_NUMBER = r"(\d{1,9}(?:[.,]\d{1,9})?|[.,]\d{1,9})"


def read_deadline(text: str, zone: tzinfo | str | None) -> datetime:
    """A deadline of 23:59 lasts to the end of that minute, as people mean it."""
    moment = parse_moment(text, zone or UTC)
    if not zone and moment != parse_moment(text, timezone(timedelta(hours=1))):
        raise UserError(
            f"'{text}' names no time zone; add an offset like -05:00, or give `grader policy` a --timezone "
            "such as America/New_York."
        )
    return moment.replace(second=59) if (moment.minute, moment.second) == (59, 0) else moment


def read_share(text: str, flag: str) -> float:
    match = re.fullmatch(rf"\s*{_NUMBER}\s*(%?)\s*", text)
    if not match or (percent := float(match[1].replace(",", "."))) > 100:
        raise UserError(f"{flag} is '{text}'; give a percentage from 0% to 100%.")
    if 0 < percent <= 1 and not match[2]:
        raise UserError(f"{flag} {text} could be {percent:g}% or {percent * 100:g}%; write it with a percent sign.")
    return percent / 100


def extra_days(days: float, policy: Policy) -> Extension:
    if not 0 < days <= MOST_DAYS:
        raise UserError(f"An extension of {days:g} days is out of range; give more than 0 and at most {MOST_DAYS}.")
    if policy.due is None:
        raise UserError("There is no due date to add days to; set one with `grader policy ASSIGNMENT --due`.")
    return Extension(days=days)


def read_extensions(path: Path, policy: Policy) -> list[tuple[Student, Extension]]:
    """Rows with neither a date nor days are passed over, so a whole class list will do."""
    sheet = read_sheet(path, (*HEADINGS, *_DATES, *_DAYS, *_EITHER))
    columns = sheet.columns((*_DATES, *_DAYS, *_EITHER))
    if not columns:
        raise UserError(f"{path} has no column of extensions; head one 'until' for dates or 'days' for extra days.")
    granted: dict[str, tuple[Student, Extension]] = {}
    people = students_in(sheet)
    for row in sheet.body:
        try:
            extension = _extension(sheet, row, columns, policy)
        except UserError as error:
            raise UserError(f"{sheet.where(row)}: {error}") from None
        if extension and row not in people:
            raise UserError(f"{sheet.where(row)} has an extension but names no student; fill in their id.")
        if extension and granted.setdefault(people[row].id, (people[row], extension))[1] != extension:
            raise UserError(f"{sheet.where(row)} gives {people[row].id} a second, different extension; keep one.")
    if not granted:
        raise UserError(f"{path} gives nobody an extension; fill in a date or days for a student.")
    return list(granted.values())


def _extension(sheet: Sheet, row: int, columns: list[int], policy: Policy) -> Extension | None:
    filled = [column for column in columns if sheet.cell(row, column)]
    cells = [sheet.cell(row, column) for column in filled]
    if len(cells) > 1:
        raise UserError(f"It has both '{cells[0]}' and '{cells[1]}'; keep one of them.")
    if not cells:
        return None
    if match := re.fullmatch(rf"(?i)\+?{_NUMBER} *(d|days?)?", cells[0]):
        days = float(match[1].replace(",", "."))
        return extra_days(days, policy) if days else None
    if filled[0] in sheet.columns(_DAYS):
        raise UserError(f"'{cells[0]}' is not a number of days; write it like 2 or 1.5.")
    # A workbook stores a date alone as its first second, which is seldom what was meant.
    typed = cells[0].removesuffix(" 00:00:00") if sheet.tab else cells[0]
    return Extension(until=read_deadline(typed, policy.zone))
