"""Plain tables of grades: one assignment by exercise, or the whole course by assignment."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.judging.key import Key
from grader.results import Standing, SubmissionStatus
from grader.sheets import Value, table_bytes, write_table
from grader.submissions import Student, match_students


def grades_csv(key: Key, standings: Sequence[Standing]) -> bytes:
    """The contents of `grades.csv`. A score that is not final is an empty cell."""
    return table_bytes(_by_exercise(standings, [exercise.name for exercise in key.exercises]))


def write_grades(path: Path, standings: Sequence[Standing], exercises: Sequence[str]) -> None:
    """The table of `grades.csv`, as CSV or xlsx."""
    write_table(path, _by_exercise(standings, exercises))


def _by_exercise(standings: Sequence[Standing], names: Sequence[str]) -> list[list[Value]]:
    fixed = ["student", "name", "status", "score", "max_score", "late_penalty", "note"]
    rows: list[list[Value]] = [[*fixed, *(f"{name} (exercise)" if name in fixed else name for name in names)]]
    for one in standings:
        scores = {verdict.name: verdict.score for verdict in one.verdicts}
        note = f"overridden: {one.override.reason}" if one.override else why_no_total(one) or one.message
        row: list[Value] = [one.student.id, one.student.name, one.status.value, one.total, one.max_score, one.penalty]
        rows.append([*row, note, *map(scores.get, names)])
    return rows


def write_course(path: Path, assignments: Mapping[str, Sequence[Standing]]) -> None:
    """A row for each student and a column for each assignment. The sum is empty while any grade is still to come."""
    students: dict[str, dict[str, Standing]] = {}
    for assignment, standings in assignments.items():
        for student, one in zip(_row_ids(standings, students), standings, strict=True):
            students.setdefault(student, {})[assignment] = one
    maximum = sum(standings[0].max_score for standings in assignments.values() if standings)
    rows: list[list[Value]] = [["student", "name", *assignments, "total", "max_total", "note"]]
    for student, own in sorted(students.items()):
        totals = [own[name].total if name in own else None for name in assignments]
        pending = any(one.total is None and one.status != SubmissionStatus.MISSING for one in own.values())
        total = None if pending or set(totals) == {None} else round(sum(filter(None, totals)), 4)
        reasons = {name: why_no_total(own[name]) if name in own else "no submission" for name in assignments}
        note = "; ".join(f"{name}: {reason}" for name, reason in reasons.items() if reason)
        name = next(filter(None, (one.student.name for one in own.values())), "")
        rows.append([student, name, *totals, total, maximum, note])
    write_table(path, rows)


def _row_ids(standings: Sequence[Standing], rows: Mapping[str, Mapping[str, Standing]]) -> list[str]:
    """One week may know a student by the roster's id, and the next by the LMS's. A name alone joins no rows."""
    ids = {one.student.id for one in standings}
    new = [one.student for one in standings if one.student.id not in rows]
    old = [
        Student(student, aliases={kind: value for one in own.values() for kind, value in one.student.aliases.items()})
        for student, own in rows.items()
        if student not in ids
    ]
    same = {
        new[ours].id: old[theirs].id
        for ours, theirs in match_students(new, old).pairs.items()
        if new[ours].aliases.items() & old[theirs].aliases.items()
    }
    return [same.get(one.student.id, one.student.id) for one in standings]


def why_no_total(standing: Standing) -> str:
    if standing.total is not None:
        return ""
    if standing.status == SubmissionStatus.MISSING:
        return "no submission"
    return "grader fault" if standing.status == SubmissionStatus.GRADER_FAULT else "needs marking"
