"""One question's answers in piles that each take one mark: a written answer alone, or wrong ones that behave alike."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from grader.gradebook import Register, standing
from grader.gradebook.derived import read_terms
from grader.gradebook.history import note_change
from grader.gradebook.marks import WRONG, Item, Mark, mark_from, marked, save_mark
from grader.judging.key import ExerciseKey
from grader.judging.verdict import Kind, Status, Verdict

# Results that a regrade has yet to reach are left out, so that nobody marks an answer which is about to be replaced.
_ANSWERS = """
    SELECT v.student, v.status, v.score, v.fingerprint AS behaviour,
        m.fingerprint, m.out_of, m.items, m.points, m.comment
    FROM verdicts AS v
    JOIN students AS s USING (assignment, student)
    JOIN results AS r USING (assignment, student)
    JOIN attempts ON attempts.attempt = s.attempt AND attempts.digest = r.digest
    LEFT JOIN marks AS m ON (m.assignment, m.student, m.exercise) = (v.assignment, v.student, v.exercise)
    WHERE v.assignment = :assignment AND v.exercise = :exercise AND v.status != 'grader_fault'
        AND (:written OR v.status NOT IN ('correct', 'not_attempted') OR m.student IS NOT NULL)
        AND r.stamp = (SELECT stamp FROM assignments WHERE assignment = :assignment)
"""


@dataclass(frozen=True)
class Pile:
    """`id` gives away no student, and changes when the answer does."""

    id: str
    students: tuple[str, ...]
    mark: Mark
    score: float | None
    state: Literal["open", "done", "flagged", "blank"]
    flag: str = ""


def piles(register: Register, exercise: ExerciseKey, rubric: Mapping[int, Item]) -> list[Pile]:
    """The largest first, and otherwise in an order that is fixed, but differs from question to question."""
    found = [_pile(exercise, name, rows, rubric) for name, rows in _groups(register, exercise).items()]
    return sorted(found, key=lambda pile: (pile.state == "blank", -len(pile.students), pile.id))


def find_pile(register: Register, exercise: ExerciseKey, rubric: Mapping[int, Item], name: str) -> Pile | None:
    rows = _groups(register, exercise).get(name)
    return _pile(exercise, name, rows, rubric) if rows else None


def mark_pile(register: Register, exercise: ExerciseKey, pile: Pile, mark: Mark) -> None:
    terms = read_terms(register)
    mark = replace(mark, fingerprint=pile.mark.fingerprint, out_of=exercise.points)
    # Typing a comment saves many times, and moves no score.
    moves = pile.state == "flagged" or (mark.items, mark.points) != (pile.mark.items, pile.mark.points)
    for student in pile.students:
        save_mark(register, student, exercise.name, mark)
        if moves:
            note_change(register, standing(register, student, terms), f"{exercise.name} was marked")


def _groups(register: Register, exercise: ExerciseKey) -> dict[str, list[Any]]:
    written = exercise.kind == Kind.WRITTEN
    groups = defaultdict(list)
    for row in register.rows(_ANSWERS, exercise=exercise.name, written=written):
        alone = written or not row["behaviour"] or row["status"] not in WRONG
        label = f"{exercise.name}\0{row['student'] if alone else row['status']}\0{row['behaviour']}"
        groups[hashlib.sha256(label.encode()).hexdigest()[:16]].append(row)
    return groups


def _pile(exercise: ExerciseKey, name: str, rows: list[Any], rubric: Mapping[int, Item]) -> Pile:
    first, students = rows[0], tuple(sorted(row["student"] for row in rows))
    status, behaviour = Status(first["status"]), first["behaviour"]
    marks = [mark_from(row) for row in rows if row["items"] is not None]
    if not marks:
        state: Literal["blank", "open"] = "blank" if status == Status.NOT_ATTEMPTED else "open"
        return Pile(name, students, Mark(behaviour, exercise.points), first["score"], state)
    mark = next((each for each in marks if each.fingerprint == behaviour), marks[0])
    judged = Verdict(exercise.name, exercise.kind, status, first["score"], exercise.points, fingerprint=behaviour)
    verdict, flag = marked(judged, mark, rubric)
    if (alike := marks.count(mark)) < len(rows):
        flag = f"Only {alike} of these {len(rows)} answers have this mark. Keep it to give it to all."
    mark = replace(mark, fingerprint=behaviour)
    return Pile(
        name, students, mark, verdict.score, "flagged" if flag else "open" if verdict.score is None else "done", flag
    )
