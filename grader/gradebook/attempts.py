"""Every attempt that was handed in, with its files, and the choice of the one that counts."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from grader.notebooks import Unreadable
from grader.submissions.submission import Contents, Submission

from .book import Register, storable
from .policy import read_policy
from .stored import digest, dump, now
from .students import enrol


@dataclass(frozen=True)
class Attempt:
    """`notebook` and the values of `files` are digests. With no notebook, `problem` says why."""

    id: int
    student: str
    digest: str
    source: str
    submitted_at: datetime | None
    flagged_late: bool
    commit: str
    notebook: str | None
    files: Mapping[str, str]
    problem: str = ""
    fault: bool = False


def attempts(register: Register, student: str) -> list[Attempt]:
    return sorted(map(_attempt, register.select("attempts", student=student)), key=lambda attempt: attempt.id)


def counting(register: Register, student: str) -> Attempt | None:
    rows = register.rows(
        """SELECT attempts.* FROM students JOIN attempts USING (attempt)
        WHERE students.assignment = :assignment AND students.student = :student""",
        student=student,
    )
    return _attempt(rows[0]) if rows else None


def contents(register: Register, attempt: Attempt) -> Contents:
    """What was handed in. Raises `Unreadable` if that held no notebook."""
    if attempt.notebook is None:
        raise Unreadable(attempt.problem)
    files = {path: _content(register, name) for path, name in attempt.files.items()}
    return Contents(_content(register, attempt.notebook), files)


def hand_in(register: Register, submission: Submission, *, counts: bool | None = None) -> bool:
    """Keep an attempt, and say whether it now counts. With `counts` unset, it does unless a later one is on record."""
    new, files = _read(submission)
    with register.transaction():
        enrol(register, submission.student)
        current = counting(register, new.student)
        known = _same(new, attempts(register, new.student), current)
        if counts is None:
            counts = current is None or known == current or _is_later(register, new, current, known, submission)
        details = {
            "source": new.source,
            "flagged_late": new.flagged_late,
            "submitted_at": new.submitted_at and new.submitted_at.isoformat(),
        }
        if known is None:
            for name, content in files.items():
                register.rows("INSERT OR IGNORE INTO files (digest, content) VALUES (:d, :c)", d=name, c=content)
            number = register.put(
                "attempts",
                student=new.student,
                digest=new.digest,
                git_commit=new.commit,
                notebook=new.notebook,
                files=dump(new.files),
                problem=new.problem,
                fault=new.fault,
                received_at=now(),
                **details,
            )
        else:
            number = known.id
            # Canvas takes its LATE flag off when the due date moves, so the latest download has the last word.
            if replace(new, id=number) != known and (new.submitted_at or not known.submitted_at):
                register.update("attempts", {"attempt": number}, **details)
        if counts and (current is None or current.id != number):
            register.update("students", {"student": new.student}, attempt=number)
    return counts


def _same(new: Attempt, earlier: list[Attempt], current: Attempt | None) -> Attempt | None:
    """The record of this very attempt. A copy that has no time of its own is the attempt that it copies."""
    same = [
        each
        for each in earlier
        if each.digest == new.digest
        and new.submitted_at in (None, each.submitted_at)
        and new.commit in ("", each.commit)
    ]
    return current if current in same else next(reversed(same), None)


def _is_later(register: Register, new: Attempt, current: Attempt, known: Attempt | None, sent: Submission) -> bool:
    if new.submitted_at and current.submitted_at:
        zone = read_policy(register).zone or UTC
        ours, theirs = (t if t.tzinfo else t.replace(tzinfo=zone) for t in (new.submitted_at, current.submitted_at))
        if ours != theirs:
            return ours > theirs
    if canvas := sent.student.aliases.get("canvas"):  # it gives no times, but numbers uploads in order
        uploads = [re.findall(rf"_{re.escape(canvas)}_(\d{{1,20}})_", each.source) for each in (new, current)]
        if all(uploads) and uploads[0][-1] != uploads[1][-1]:
            return int(uploads[0][-1]) > int(uploads[1][-1])
    # With no times to go by, news is later than what is known, and so is a file that was saved over.
    return known is None or new.source == current.source or current.fault


def _read(submission: Submission) -> tuple[Attempt, dict[str, bytes]]:
    attempt = Attempt(
        0,
        storable(submission.student.id),
        "",
        storable(submission.source),
        submission.submitted_at,
        submission.flagged_late,
        submission.commit,
        None,
        {},
    )
    try:
        handed = submission.load()
    except Unreadable as error:
        return replace(attempt, digest=digest(str(error)), problem=storable(str(error))), {}
    except OSError as error:
        problem = storable(f"The grader could not read {submission.source}: {error.strerror or error}.")
        return replace(attempt, digest=digest(problem), problem=problem, fault=True), {}
    notebook = hashlib.sha256(handed.notebook).hexdigest()
    names = {path: hashlib.sha256(content).hexdigest() for path, content in sorted(handed.files.items())}
    files = {notebook: handed.notebook} | {names[path]: content for path, content in handed.files.items()}
    return replace(attempt, digest=digest(notebook, names), notebook=notebook, files=names), files


def _content(register: Register, name: str) -> bytes:
    return bytes(register.rows("SELECT content FROM files WHERE digest = :name", name=name)[0][0])


def _attempt(row: Any) -> Attempt:
    return Attempt(
        row["attempt"],
        row["student"],
        row["digest"],
        row["source"],
        row["submitted_at"] and datetime.fromisoformat(row["submitted_at"]),
        bool(row["flagged_late"]),
        row["git_commit"],
        row["notebook"],
        json.loads(row["files"]),
        row["problem"],
        bool(row["fault"]),
    )
