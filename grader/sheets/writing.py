"""Write a new table, or a copy of a user's own with some cells filled in."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from grader.errors import UserError
from grader.sheets.reading import Sheet, Style

if TYPE_CHECKING:
    from openpyxl import Workbook

Value = str | float | None


def write_table(path: Path, rows: Iterable[Sequence[Value]]) -> None:
    """Write xlsx, TSV or CSV, as the suffix says."""
    save(path, table_bytes(rows, path.suffix.lower()))


def table_bytes(rows: Iterable[Sequence[Value]], suffix: str = ".csv") -> bytes:
    """Text never becomes a formula, and None is an empty cell."""
    if suffix == ".xlsx":
        return _workbook_bytes(_new_workbook(rows))
    # Without the BOM, Excel garbles accented names.
    style = Style(delimiter="\t" if suffix == ".tsv" else ",", bom=True)
    return _text_bytes(([_guarded(value) for value in row] for row in rows), style)


def write_filled(sheet: Sheet, cells: Mapping[tuple[int, int], float], path: Path, *, decimal: str = ".") -> None:
    """Write a copy of `sheet`, saved as it was, with these numbers at (row, column)."""
    if _is_workbook(path) and sheet.tab is not None:
        import openpyxl

        book = openpyxl.load_workbook(io.BytesIO(sheet.path.read_bytes()))
        for (row, column), number in cells.items():
            book[sheet.tab].cell(row + 1, column + 1, number)
        save(path, _workbook_bytes(book))
        return
    rows: list[list[Value]] = [list(row) for row in sheet.rows]
    for (row, column), number in cells.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = number if _is_workbook(path) else _number(number).replace(".", decimal)
    save(path, _workbook_bytes(_new_workbook(rows)) if _is_workbook(path) else _text_bytes(rows, sheet.style))


def save(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole."""
    draft = path.parent / f".{path.name}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {path} ({error.strerror}); close it or choose another place.") from None


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def _guarded(value: Value) -> str:
    if isinstance(value, str):
        return "'" + value if re.match(r"\s*[=+\-@]|[\t\r]", value) else value
    return "" if value is None else _number(value)


def _text_bytes(rows: Iterable[Sequence[Value]], style: Style) -> bytes:
    text = io.StringIO()
    text.write("\ufeff" * style.bom)
    quoting: Literal[0, 1] = csv.QUOTE_ALL if style.quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=style.delimiter, lineterminator=style.newline, quoting=quoting).writerows(rows)
    return text.getvalue().encode(style.encoding, "replace")


def _new_workbook(rows: Iterable[Sequence[Value]]) -> "Workbook":
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = "Grades", "B2"
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if isinstance(value, str):
                tab.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)).data_type = "s"
            else:
                tab.cell(row, column, value)
    return book


def _workbook_bytes(book: "Workbook") -> bytes:
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
