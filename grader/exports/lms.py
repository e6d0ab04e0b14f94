"""Where each LMS's sheet keeps its grade columns and their maximum points."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from grader.sheets import Sheet, fold

_MOODLE_GRADE = ("grade", "bewertung", "note", "calificación", "nota", "cijfer", "valutazione")
_MOODLE_MAXIMUM = (
    *("maximum grade", "bestwertung", "note maximale", "calificación máxima"),
    *("nota máxima", "maximumcijfer", "voto massimo"),
)


@dataclass(frozen=True)
class Column:
    """A column that takes a grade. `title` is empty where the whole sheet is for one assignment."""

    position: int
    title: str
    maximum: str = ""  # as the sheet spells it


@dataclass(frozen=True)
class System:
    name: str
    headings: tuple[str, ...]  # one of these must be in the header
    download: str  # what the instructor fetches
    columns: Callable[[Sheet], Iterator[Column]]


def _canvas(sheet: Sheet) -> Iterator[Column]:
    maxima = [row for row in sheet.body if any(fold(cell) == "pointspossible" for cell in sheet.rows[row][:3])]
    after_section = sheet.columns(["section"])[0] + 1
    for position, heading in enumerate(sheet.header):
        maximum = sheet.cell(maxima[0], position) if maxima else ""
        numbered = re.fullmatch(r"(?s)(.*?)\s*\(\d+\)", heading)
        if numbered or (position >= after_section and maximum[:1].isdigit()):
            yield Column(position, numbered[1] if numbered else heading, maximum)


def _moodle(sheet: Sheet) -> Iterator[Column]:
    maxima = sheet.columns(_MOODLE_MAXIMUM)
    maximum = next(filter(None, (sheet.cell(row, column) for column in maxima for row in sheet.body)), "")
    for position in sheet.columns(_MOODLE_GRADE):
        yield Column(position, "", maximum)


def _blackboard(sheet: Sheet) -> Iterator[Column]:
    for position, heading in enumerate(sheet.header):
        found = re.fullmatch(r"(?s)(.*?)\s*(?:\[([^\[\]]*)\])?\s*\|\s*\d+", heading)
        if found and "up to" not in (points := (found[2] or "").lower()):  # "up to" marks a calculated total
            maximum = re.search(r"\d[\d.,]*", points)
            yield Column(position, found[1], maximum[0] if maximum else "")


def _brightspace(sheet: Sheet) -> Iterator[Column]:
    for position, heading in enumerate(sheet.header):
        if found := re.fullmatch(r"(?is)(.*?)\s*Points[\s_]Grade\s*(<.*>)?", heading):
            maximum = re.search(r"(?i)MaxPoints:\s*([\d.,]+)", found[2] or "")
            yield Column(position, found[1], maximum[1] if maximum else "")


SYSTEMS = {
    "canvas": System("Canvas", ("Section",), "gradebook export", _canvas),
    "moodle": System("Moodle", (), "grading worksheet", _moodle),
    "blackboard": System("Blackboard", ("Username",), "Grade Center download", _blackboard),
    "brightspace": System("Brightspace", ("OrgDefinedId", "Username"), "grade export", _brightspace),
}
