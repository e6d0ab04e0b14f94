"""Users' tables and dates, as they are really saved and typed."""

from grader.sheets.moments import parse_moment
from grader.sheets.reading import Sheet, fold, read_sheet
from grader.sheets.writing import Value, save, table_bytes, write_filled, write_table

__all__ = ["Sheet", "Value", "fold", "parse_moment", "read_sheet", "save", "table_bytes", "write_filled", "write_table"]
