"""Read an author's data file, however a spreadsheet saved it, into the plain table that students get."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd

from grader.errors import UserError
from grader.sheets import read_sheet

_GAPS = frozenset({"", "-", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "#nv", "nan", "null", "none"})
_MISSING = _GAPS | {"?"}  # which stays, since the Auto data are taught with it
_GROUPS = r"\d{1,3}(?:%s\d{3})+"
_WITH_POINT = re.compile(rf"[-+]?(?:\d*|(?!0){_GROUPS % '[, ]'})(?:\.\d*)?(?:[eE][-+]?\d+)?")
_WITH_COMMA = re.compile(rf"[-+]?(?:\d*|(?!0){_GROUPS % '[. ]'})(?:,\d*)?(?:[eE][-+]?\d+)?")
_PLAIN = str.maketrans("−\u00a0\u202f'’", "-    ")


def read_own_data(path: Path) -> pd.DataFrame:
    """Every cell stays text, so that numbers keep their digits; only their spelling is made plain."""
    sheet = read_sheet(path)
    width = max(len(sheet.rows[row]) for row in (sheet.header_row, *sheet.body))
    cells = {column: [sheet.cell(row, column) for row in sheet.body] for column in range(width)}
    names = dict(enumerate(sheet.header))
    for column, values in cells.items():
        if column and not names.get(column) and any(values):
            row = sheet.body[next(at for at, value in enumerate(values) if value)]
            raise UserError(f"{sheet.where(row)} has a value in a column with no heading; name it or remove it.")
    columns = {column: values for column, values in cells.items() if names.get(column)}
    if repeated := [name for name, count in Counter(names[column] for column in columns).items() if count > 1]:
        raise UserError(f"{path} has two columns named {repeated[0]!r}; rename one.")
    if not sheet.body:
        raise UserError(f"{path} has no rows under its header.")
    marks = {column: _decimal_marks(values) for column, values in columns.items()}
    certain = {found for found in marks.values() if len(found) == 1}
    table = {}
    for column, values in columns.items():
        mark = marks[column] if any(each.lower() not in _MISSING for each in values) else ""
        if mark == ".," and (spelled := next((each for each in values if re.search(r"\d[.,]", each)), None)):
            # "1,234" is a thousand or about one. The other columns may settle it, and so does a plain CSV's "1.234".
            plain = sheet.style.delimiter == "," and not any("," in each for each in values)
            if len(certain) != 1 and not (plain or sheet.tab):
                where = sheet.where(sheet.body[values.index(spelled)])
                raise UserError(f"{where}: {spelled} can be read in two ways; save it with no thousands separator.")
            mark = next(iter(certain)) if len(certain) == 1 else "."
        table[names[column]] = [_plain(each, mark[0]) for each in values] if mark else values
    return pd.DataFrame(table)


def _decimal_marks(values: list[str]) -> str:
    """The decimal marks under which the whole column reads as numbers."""
    given = [each.translate(_PLAIN) for each in values if each.lower() not in _MISSING]
    patterns = {".": _WITH_POINT, ",": _WITH_COMMA}
    return "".join(mark for mark, pattern in patterns.items() if all(map(pattern.fullmatch, given)))


def _plain(value: str, mark: str) -> str:
    if value.lower() in _GAPS:
        return ""
    grouping = "[, ]" if mark == "." else "[. ]"
    return re.sub(grouping, "", value.translate(_PLAIN)).replace(mark, ".")
