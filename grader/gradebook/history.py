"""Each change to a student's score, with its time and its cause."""

from dataclasses import dataclass
from datetime import datetime

from grader.results import Standing

from .book import Register
from .stored import now


@dataclass(frozen=True)
class Change:
    student: str
    at: datetime
    before: float | None
    after: float | None
    why: str


def note_change(register: Register, standing: Standing, why: str, *, always: bool = False) -> Change | None:
    """Add to the history if the score is not the one last noted, or `always`."""
    student, at = standing.student.id, now()
    before = last_score(register, student)
    if before == standing.score and not always:
        return None
    register.put("history", student=student, at=at, before=before, after=standing.score, why=why)
    return Change(student, datetime.fromisoformat(at), before, standing.score, why)


def last_score(register: Register, student: str) -> float | None:
    last = register.rows(
        "SELECT after FROM history WHERE assignment = :assignment AND student = :student ORDER BY event DESC LIMIT 1",
        student=student,
    )
    return last[0][0] if last else None


def history(register: Register, student: str | None = None) -> list[Change]:
    """Of one student or the whole class, the oldest first."""
    rows = register.select("history", student=student) if student else register.select("history")
    return [
        Change(row["student"], datetime.fromisoformat(row["at"]), row["before"], row["after"], row["why"])
        for row in sorted(rows, key=lambda row: row["event"])
    ]


def points(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
