"""The gradebook's file: opening it, its format, its transactions and its secret."""

import os
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.errors import UserError

FILE_NAME = "gradebook.sqlite"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"RGrd")
WAIT_SECONDS = 120


@dataclass(frozen=True)
class Gradebook:
    """An open gradebook. It belongs to the thread that opened it."""

    out: Path
    db: sqlite3.Connection

    @property
    def assignments(self) -> tuple[str, ...]:
        """Those that have been graded."""
        return tuple(row[0] for row in self.db.execute("SELECT assignment FROM keys ORDER BY assignment"))

    def register(self, assignment: str) -> "Register":
        return Register(self, assignment)

    def graded(self, assignment: str) -> "Register":
        """The register of an assignment that must have been graded already."""
        if assignment not in self.assignments:
            held = f"it has {', '.join(self.assignments)}" if self.assignments else "it has none"
            raise UserError(
                f"The gradebook in {self.out} has no grades for '{assignment}' ({held}); run `grader grade` first."
            )
        return self.register(assignment)

    def secret(self) -> str:
        """What the hidden cases are drawn from."""
        if given := os.environ.get("GRADER_SECRET"):
            return given
        self.db.execute("INSERT OR IGNORE INTO settings (name, value) VALUES ('secret', ?)", [secrets.token_hex(32)])
        return str(self.db.execute("SELECT value FROM settings WHERE name = 'secret'").fetchone()[0])

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. One that is opened inside another is part of it."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self.db:
            yield


@dataclass(frozen=True)
class Register:
    """One assignment's part of the gradebook. Every statement can name it as `:assignment`."""

    book: Gradebook
    assignment: str

    def rows(self, statement: str, /, **values: object) -> list[Any]:
        bound = {name: storable(value) if isinstance(value, str) else value for name, value in values.items()}
        return self.book.db.execute(statement, {"assignment": self.assignment, **bound}).fetchall()

    def select(self, table: str, columns: str = "*", /, **where: object) -> list[Any]:
        return self.rows(f"SELECT {columns} FROM {table} WHERE {_matching(where)}", **where)

    def one(self, table: str, columns: str = "*", /, **where: object) -> Any:
        return next(iter(self.select(table, columns, **where)), None)

    def put(self, table: str, /, **values: object) -> int:
        """Add a row, or replace the one with its primary key. Returns the row's id."""
        names = ["assignment", *values]
        self.rows(f"REPLACE INTO {table} ({', '.join(names)}) VALUES (:{', :'.join(names)})", **values)
        return int(self.rows("SELECT last_insert_rowid()")[0][0])

    def update(self, table: str, where: Mapping[str, object], /, **values: object) -> None:
        changes = ", ".join(f"{name} = :{name}" for name in values)
        self.rows(f"UPDATE {table} SET {changes} WHERE {_matching(where)}", **where, **values)

    def delete(self, table: str, /, **where: object) -> None:
        self.rows(f"DELETE FROM {table} WHERE {_matching(where)}", **where)

    def set(self, **values: object) -> None:
        """Change columns of the assignment's own row."""
        with self.transaction():
            self.rows("INSERT OR IGNORE INTO assignments (assignment) VALUES (:assignment)")
            self.update("assignments", {}, **values)

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        return self.book.transaction(write=write)


def storable(text: str) -> str:
    """SQLite refuses the lone surrogates that stand for a file name's undecodable bytes."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


@contextmanager
def open_gradebook(out: Path, *, create: bool = False) -> Iterator[Gradebook]:
    """The gradebook in the output folder `out`."""
    path = out / FILE_NAME
    if create:
        try:
            out.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise UserError(f"Cannot keep a gradebook in {out} ({error.strerror}); name another --out.") from None
    elif not path.is_file():
        raise UserError(f"There is no gradebook in {out}; run `grader grade` first, or name its folder with --out.")
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            book = Gradebook(out, db)
            _require_format(book, path)
            yield book
    except sqlite3.DatabaseError as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if advice is None:
            raise
        raise UserError(f"Cannot use the gradebook {path} ({error}); {advice}.") from None


_ADVICE = {
    sqlite3.SQLITE_BUSY: "close the program that is holding it",
    sqlite3.SQLITE_CANTOPEN: "check that it is a file which you may read and write",
    sqlite3.SQLITE_CORRUPT: "restore it from a copy, or name another --out",
    sqlite3.SQLITE_FULL: "free some space and run the command again",
    sqlite3.SQLITE_IOERR: "check the disk and run the command again",
    sqlite3.SQLITE_NOTADB: "move it away, or name another --out",
    sqlite3.SQLITE_READONLY: "check that you may write to it and to its folder",
}


def _require_format(book: Gradebook, path: Path) -> None:
    def header() -> tuple[int, ...]:
        tables = "(SELECT count(*) FROM sqlite_master)"
        query = f"SELECT application_id, user_version, {tables} FROM pragma_application_id, pragma_user_version"
        return tuple(book.db.execute(query).fetchone())

    if header() == (0, 0, 0):
        with book.transaction():
            if header() == (0, 0, 0):  # another run may have got there first
                path.chmod(0o600)
                for statement in _schema():
                    book.db.execute(statement)
    application, version, _ = header()
    if application != APPLICATION_ID:
        raise UserError(f"{path} is another program's database, not a gradebook; move it away, or name another --out.")
    if version > FORMAT:
        raise UserError(
            f"{path} has format {version}, and this release reads format {FORMAT}; upgrade regression-grader."
        )


def _schema() -> Iterator[str]:
    """Statement by statement, since `executescript` would end the transaction."""
    statement = ""
    for line in Path(__file__).with_name("schema.sql").read_text("utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield f"PRAGMA application_id = {APPLICATION_ID}"
    yield f"PRAGMA user_version = {FORMAT}"


def _matching(where: Mapping[str, object]) -> str:
    return " AND ".join(f"{name} = :{name}" for name in ("assignment", *where))
