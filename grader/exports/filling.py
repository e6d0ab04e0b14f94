"""Put the totals into the sheet that an LMS exported, and account for everyone who is left out."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.exports.lms import SYSTEMS, Column, System
from grader.exports.tables import why_no_total
from grader.results import Standing, SubmissionStatus
from grader.sheets import Sheet, fold, read_sheet, write_filled
from grader.submissions import HEADINGS, Student, match_students, students_in


@dataclass(frozen=True)
class Filled:
    """What went into the sheet, and what did not."""

    column: str
    written: int
    withheld: tuple[tuple[Student, str], ...]  # on the sheet, but with no final total, for this reason
    unmatched: tuple[Student, ...]  # graded, but with no row that is surely theirs
    untouched: tuple[Student, ...]  # rows with no student in the gradebook
    unreadable: tuple[Student, ...]  # given 0 because their file could not be read


def fill_sheet(
    system: str,
    template: Path,
    to: Path,
    standings: Sequence[Standing],
    titles: Sequence[str],
    *,
    column: str | None = None,
    scale: bool | None = None,
) -> Filled:
    """Write a copy of `template` with one column filled in: the one headed `column`, or by one of `titles`.

    Where the column has another maximum than the assignment, `scale` must say whether to convert the totals.
    """
    lms = SYSTEMS[system]
    sheet = read_sheet(template, (*HEADINGS, *lms.headings))
    if lms.headings and not sheet.columns(lms.headings):
        raise UserError(f"{template} has no {' or '.join(lms.headings)} column; give {lms.name}'s {lms.download}.")
    on_sheet = students_in(sheet)
    rows, people = list(on_sheet), list(on_sheet.values())
    pairs = match_students([standing.student for standing in standings], people).pairs
    if not pairs:
        raise UserError(f"No graded student is in {template}; give this assignment's {lms.download} from {lms.name}.")
    matched = {rows[pairs[at]]: standing for at, standing in enumerate(standings) if at in pairs}

    target, certain = _column(sheet, lms, titles, column)
    factor = _factor(sheet, target, standings[0].max_score, scale)
    cells = {
        (row, target.position): round(standing.total * factor, 4)
        for row, standing in matched.items()
        if standing.total is not None
    }
    heading = sheet.header[target.position]
    if not certain and any(_is_grade(held := sheet.cell(*place)) and _number(held) != cells[place] for place in cells):
        raise UserError(
            f"{heading!r} in {template} holds other grades; if it is the right column, name it in --column."
        )
    cells_to_write = {place: total for place, total in cells.items() if not _is_excused(sheet.cell(*place))}
    write_filled(sheet, cells_to_write, to, decimal=_decimal_mark(sheet, target))

    written = {row for row, _ in cells_to_write}
    unreadable = [one for row, one in matched.items() if row in written and one.status == SubmissionStatus.UNREADABLE]
    return Filled(
        heading,
        len(written),
        tuple((one.student, why_no_total(one) or "excused") for row, one in matched.items() if row not in written),
        tuple(standing.student for at, standing in enumerate(standings) if at not in pairs),
        tuple(person for row, person in on_sheet.items() if row not in matched),
        tuple(one.student for one in unreadable if not one.override),
    )


def _column(sheet: Sheet, lms: System, titles: Sequence[str], wanted: str | None) -> tuple[Column, bool]:
    """The column to fill, and whether its heading leaves no doubt."""
    columns = list(lms.columns(sheet))
    names = {fold(title) for title in ([wanted] if wanted else titles)} - {""}
    exact = [one for one in columns if names & {fold(one.title), fold(sheet.header[one.position])}]
    if wanted:
        found = exact or [Column(position, wanted) for position in sheet.columns([wanted])]
    else:
        # A digit after the name would make it another assignment: "Lab 1" is not "Lab 12".
        alike = [one for one in columns if any(re.search(rf"{name}(?!\d)", fold(one.title)) for name in names)]
        found = exact or alike or columns
    if len(found) == 1:
        return found[0], bool(exact or wanted or not found[0].title)
    if not columns:
        raise UserError(
            f"{sheet.path} has no grade column as {lms.name} writes them; "
            f"give its {lms.download} with the assignment in it, or name a column in --column."
        )
    choices = ", ".join(repr(sheet.header[one.position]) for one in (found or columns)[:12])
    raise UserError(f"Cannot tell which column of {sheet.path} to fill; name one in --column: {choices}.")


def _factor(sheet: Sheet, column: Column, max_score: float, scale: bool | None) -> float:
    maximum = _number(column.maximum)
    if scale is False or (not maximum and scale is None):
        return 1.0
    if not maximum or not max_score:
        raise UserError(f"{sheet.path} gives no maximum to scale to; use --points raw.")
    if scale is None and not math.isclose(maximum, max_score, abs_tol=0.005):
        raise UserError(
            f"{sheet.header[column.position]!r} in {sheet.path} is out of {column.maximum} and the assignment is out "
            f"of {max_score:g}; add --points scaled to convert the totals, or --points raw to keep them."
        )
    return maximum / max_score if scale else 1.0


def _number(text: str) -> float | None:
    """The last point or comma is the decimal mark; any before it group thousands."""
    plain = re.sub(r"\s|[.,](?=.*[.,])", "", text).replace(",", ".")
    return float(plain) if re.fullmatch(r"[+-]?\d+(\.\d+)?([Ee][+-]?\d\d?)?", plain) else None


def _is_grade(cell: str) -> bool:
    """Blackboard writes an attempt's state where its grade will go."""
    return fold(cell) not in ("", "needsgrading", "needsmarking", "inprogress") and not _is_excused(cell)


def _is_excused(cell: str) -> bool:
    return fold(cell) in ("ex", "excused", "exempt")


def _decimal_mark(sheet: Sheet, column: Column) -> str:
    """The LMS reads numbers back in the locale that it wrote them in."""
    samples = [column.maximum, *(sheet.cell(row, column.position) for row in sheet.body)]
    marks = (found[1] for text in samples if (found := re.fullmatch(r"[\d.,]*\d([.,])\d+", text)))
    return next(marks, ".")
