"""Auto, Credit and Advertising of *An Introduction to Statistical Learning*; README.md gives their sources."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

from grader.errors import UserError

FOLDER = Path(__file__).parent
ADVERTISING_FILE = FOLDER / "Advertising.csv"
ADVERTISING_COLUMNS = ("TV", "radio", "newspaper", "sales")
DROPPED_SHARE = 0.03


def auto(rng: Generator | None = None) -> pd.DataFrame:
    """Auto less a few random rows, or all 397 without `rng`. `horsepower` is text, as five values are `?`."""
    table = pd.read_csv(FOLDER / "Auto.csv")
    # The incomplete rows are the lesson, so every draw has them.
    return _draw(table, rng, droppable=table["horsepower"] != "?")


def complete_auto(rng: Generator | None = None) -> pd.DataFrame:
    """`auto` without its five incomplete rows, and with `horsepower` as a number."""
    table = auto(rng)
    return table[table["horsepower"] != "?"].astype({"horsepower": float}).reset_index(drop=True)


def credit(rng: Generator | None = None) -> pd.DataFrame:
    """The second edition's Credit less a few random rows, or all 400 without `rng`."""
    return _draw(pd.read_csv(FOLDER / "Credit.csv"), rng)


def advertising(rng: Generator | None = None) -> pd.DataFrame:
    """The instructor's Advertising.csv less a few rows (whole without `rng`), or else simulated markets."""
    if advertising_is_simulated():
        return simulated_advertising(np.random.default_rng(0) if rng is None else rng)
    return _draw(read_advertising(ADVERTISING_FILE), rng)


def advertising_is_simulated() -> bool:
    return not ADVERTISING_FILE.exists()


def simulated_advertising(rng: Generator, n: int = 200) -> pd.DataFrame:
    """Simulated markets, not the book's: sales follow its fit of TV × radio, and newspaper has no effect."""
    tv, radio = rng.uniform(0, 300, n), rng.uniform(0, 50, n)
    # A skewed budget of its own plus a share of radio's: at most 115, and correlated 0.35 with radio.
    newspaper = 0.465 * radio + 91.7 * rng.beta(0.9, 2.9, n)
    sales = 6.7502 + 0.01910 * tv + 0.02886 * radio + 0.001086 * tv * radio + 0.9435 * rng.normal(size=n)
    return pd.DataFrame(dict(zip(ADVERTISING_COLUMNS, (tv, radio, newspaper, sales), strict=True))).round(1)


def read_advertising(path: Path) -> pd.DataFrame:
    """The four columns of the book's file, whatever their letter case and order. Other columns are left out."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise UserError(f"{path} cannot be read ({error}); save it as CSV in UTF-8.") from error
    wanted = [name.lower() for name in ADVERTISING_COLUMNS]
    for number, text in enumerate(lines):
        for separator in ",;\t|":
            header = [cell.strip(" \xa0\"'").lower() for cell in text.split(separator)]
            if all(header.count(name) == 1 for name in wanted):
                return _read_budgets(path, lines, number + 1, separator, [header.index(name) for name in wanted])
    raise UserError(f"{path} has no header that names TV, radio, newspaper and sales once each; use the book's file.")


def _read_budgets(path: Path, lines: list[str], start: int, separator: str, columns: list[int]) -> pd.DataFrame:
    width, rows = len(lines[start - 1].split(separator)), []
    for number, line in enumerate(lines[start:], start + 1):
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
        if not any(cells):
            continue
        try:
            # Budgets are below 1000, so a comma within a cell can only be a decimal comma.
            row = [float(cells[column].replace(",", ".")) for column in columns]
        except (ValueError, IndexError):
            row = [np.nan]
        if not np.isfinite(row).all() or any(cells[width:]):
            raise UserError(f"Line {number} of {path} does not hold one number under each heading; mend or delete it.")
        rows.append(row)
    if not rows:
        raise UserError(f"{path} has no rows under its header; use the book's file.")
    return pd.DataFrame(rows, columns=ADVERTISING_COLUMNS)


def _draw(table: pd.DataFrame, rng: Generator | None, droppable: pd.Series | None = None) -> pd.DataFrame:
    if rng is None:
        return table
    rows = table.index if droppable is None else table.index[droppable]
    # The count varies too, so that a typed n is caught like any other typed number.
    most = max(1, round(DROPPED_SHARE * len(table)))
    dropped = rng.choice(rows, rng.integers((most + 1) // 2, most + 1), replace=False)
    return table.drop(index=dropped).reset_index(drop=True)
