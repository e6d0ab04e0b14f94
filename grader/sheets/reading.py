"""Read a CSV, TSV or xlsx file into rows of text, and find its header."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from grader.errors import UserError

MAX_BYTES = 50 * 2**20
MAX_CELLS = 5_000_000
_HEADER_WITHIN = 30


@dataclass(frozen=True)
class Style:
    """How a text file was saved, so that it can be saved the same way again."""

    delimiter: str = ","
    encoding: str = "utf-8"
    bom: bool = False
    newline: str = "\r\n"
    quote_all: bool = False


@dataclass(frozen=True)
class Sheet:
    """Every row of a table, titles and empty rows included. Rows and columns count from 0."""

    path: Path
    rows: tuple[tuple[str, ...], ...]
    header_row: int
    style: Style = Style()
    tab: str | None = None  # the worksheet's name, in a workbook

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(unicodedata.normalize("NFKC", cell).strip() for cell in self.rows[self.header_row])

    @property
    def body(self) -> list[int]:
        """The rows under the header, but for empty ones, ruled lines and repeats of the header."""
        header = self.rows[self.header_row]
        below = enumerate(self.rows[self.header_row + 1 :], self.header_row + 1)
        return [number for number, row in below if row != header and any(map(fold, row))]

    def columns(self, headings: Collection[str]) -> list[int]:
        """The columns with one of these headings, whatever their case, accents and punctuation."""
        wanted = {fold(heading) for heading in headings}
        return [number for number, cell in enumerate(self.header) if fold(cell) in wanted]

    def cell(self, row: int, column: int) -> str:
        cells = self.rows[row]
        return unicodedata.normalize("NFC", cells[column]).strip() if column < len(cells) else ""

    def where(self, row: int) -> str:
        return f"{self.path}, row {row + 1}"


def fold(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_sheet(path: Path, headings: Collection[str] = ()) -> Sheet:
    """Read a table. Its header is the early row with the most of `headings`, or else with the most words."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    if len(data) > MAX_BYTES:
        raise _too_large(path)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UserError(f"{path} is a PDF, or an old or password-protected workbook; save it as .xlsx or CSV.")
    wanted = {fold(heading) for heading in headings}
    sheet = _workbook(path, data, wanted) if data.startswith(b"PK\x03\x04") else _text(path, data, wanted)
    if not any(cell.strip() for row in sheet.rows for cell in row):
        raise UserError(f"{path} is empty; give a table with a header row.")
    return sheet


def _header(rows: list[tuple[str, ...]], wanted: set[str]) -> tuple[tuple[int, int, int], int]:
    """How much the best row looks like a header, and its number."""

    def likeness(row: tuple[str, ...]) -> tuple[int, int, int]:
        cells = [folded for folded in map(fold, row) if folded]
        # Headings are words. Counting numbers would let decimal commas make a row of data the fullest.
        return len(wanted.intersection(cells)), sum(cell[0].isalpha() for cell in cells), len(cells)

    scores = [likeness(row) for row in rows[:_HEADER_WITHIN]] or [(0, 0, 0)]
    return max(scores), scores.index(max(scores))


def _text(path: Path, data: bytes, wanted: set[str]) -> Sheet:
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text:
        raise UserError(f"{path} is not a text table; save it as CSV UTF-8 or .xlsx.")

    def split(delimiter: str, strict: bool) -> Iterator[tuple[str, ...]]:
        lines = io.StringIO(text, newline="")
        return map(tuple, csv.reader(lines, delimiter=delimiter, strict=strict))

    try:
        headers = {mark: _header(list(islice(split(mark, False), _HEADER_WITHIN)), wanted) for mark in ",;\t|"}
        delimiter = max(headers, key=lambda mark: headers[mark][0])
        rows = _bounded(path, split(delimiter, True))
    except csv.Error as error:
        raise UserError(f"{path} has a stray or unclosed quotation mark ({error}); mend it and save again.") from None
    header_row = headers[delimiter][1]
    newline = re.search(r"\r\n|\r|\n", text)
    style = Style(
        delimiter,
        encoding,
        bom=data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")),
        newline=newline[0] if newline else "\r\n",
        quote_all=bool(rows) and delimiter.join(f'"{cell}"' for cell in rows[header_row]) in text,
    )
    return Sheet(path, tuple(rows), header_row, style)


def _workbook(path: Path, data: bytes, wanted: set[str]) -> Sheet:
    import openpyxl

    tabs = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 4 * MAX_BYTES:
                raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):
            for tab in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                tab.reset_dimensions()  # some programs store a wrong size
                if tab.sheet_state == "visible":
                    tabs[tab.title] = _bounded(path, (tuple(map(_shown, row)) for row in tab.iter_rows()))
    except UserError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise UserError(f"{path} is not an .xlsx workbook that can be read; save it again as .xlsx or CSV.") from None
    headers = {title: _header(rows, wanted) for title, rows in tabs.items()}
    if not headers:
        raise UserError(f"{path} has no visible worksheet; save it again as .xlsx or CSV.")
    title = max(headers, key=lambda title: headers[title][0])
    rivals = [other for other in headers if tabs[other] != tabs[title] and headers[other][0] == headers[title][0]]
    if rivals:
        raise UserError(f"{path} has a table on both {title!r} and {rivals[0]!r}; save the one you mean by itself.")
    return Sheet(path, tuple(tabs[title]), headers[title][1], tab=title)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # how spreadsheets show ids with leading zeros
    return "" if value is None else str(value)


def _bounded(path: Path, rows: Iterator[tuple[str, ...]]) -> list[tuple[str, ...]]:
    kept, cells = [], 0
    for row in rows:
        cells += len(row) + 1
        if cells > MAX_CELLS:
            raise _too_large(path)
        kept.append(row)
    return kept


def _too_large(path: Path) -> UserError:
    return UserError(f"{path} is over {MAX_BYTES >> 20} MiB or {MAX_CELLS:,} cells; keep only this class in it.")
