"""Who is in the class, and which of them the instructor means."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from grader.errors import UserError
from grader.submissions.matching import spellings
from grader.submissions.submission import Student

from .book import Register
from .stored import dump

_TABLES = ("students", "attempts", "runs", "results", "verdicts", "marks", "overrides", "history")


def students(register: Register) -> list[Student]:
    return sorted(map(student_from, register.select("students")), key=lambda student: student.id)


def student_from(row: Any) -> Student:
    return Student(row["student"], row["name"], json.loads(row["aliases"]))


def enrol(register: Register, student: Student) -> None:
    """Add a student, or add to what is known of them."""
    row = register.one("students", student=student.id)
    if row is None:
        register.put("students", student=student.id, name=student.name, aliases=dump(student.aliases))
        return
    known = student_from(row)
    name = student.name if student.name not in ("", student.id) else known.name
    aliases = {**known.aliases, **student.aliases}
    if (name, aliases) != (known.name, known.aliases):
        register.update("students", {"student": student.id}, name=name, aliases=dump(aliases))


def rename(register: Register, old: str, new: str) -> None:
    for table, column in (*((table, "student") for table in _TABLES), ("extensions", "who")):
        where = f"assignment = :assignment AND {column} = :old"
        register.rows(f"UPDATE OR REPLACE {table} SET {column} = :new WHERE {where}", old=old, new=new)


def forget(register: Register, student: str) -> None:
    """Delete all that is held on one student for this assignment."""
    register.rows("PRAGMA secure_delete = ON")
    with register.transaction():
        for table in _TABLES:
            register.delete(table, student=student)
        register.delete("extensions", who=student)
        register.rows(
            """DELETE FROM files WHERE digest NOT IN (
                SELECT notebook FROM attempts WHERE notebook IS NOT NULL
                UNION SELECT value FROM attempts, json_each(attempts.files))"""
        )


class Directory:
    """Finds students by id, by any alias or by name, in whichever letter case, order of names and accents."""

    def __init__(self, members: Iterable[Student]) -> None:
        self._ids: set[str] = set()
        self._folded: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        for student in members:
            for spelling in spellings(student.name):
                self._names[spelling].add(student.id)
            self._ids.add(student.id)
            for label in filter(None, (student.id, student.name, *student.aliases.values())):
                self._folded[_fold(label)].add(student.id)

    def find(self, who: str) -> list[str]:
        if who in self._ids:
            return [who]
        named = {each for spelling in spellings(who) for each in self._names.get(spelling, ())}
        return sorted(self._folded.get(_fold(who)) or named)

    def identify(self, who: str) -> str | None:
        """The student's id, or None for a stranger."""
        found = self.find(who)
        if len(found) > 1:
            raise UserError(f"'{who}' could be {' or '.join(found)}; give one of these ids.")
        return found[0] if found else None

    def require(self, who: str) -> str:
        if (found := self.identify(who)) is None:
            advice = self.suggestion(who) or "give an id from grades.csv, or grade with --roster to add absentees."
            raise UserError(f"No student '{who}' is in the gradebook for this assignment; {advice}")
        return found

    def suggestion(self, who: str) -> str:
        close = get_close_matches(_fold(who), self._folded, n=1, cutoff=0.7)
        return f"did you mean {min(self._folded[close[0]])}?" if close else ""


def _fold(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())
