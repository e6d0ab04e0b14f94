"""A person's marks and the rubric items that they are made of; and what a mark makes of a verdict."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from grader.judging.key import Criterion, Key
from grader.judging.verdict import Kind, Status, Verdict

from .book import Register
from .stored import dump

WRONG = (Status.MISTAKE, Status.WRONG, Status.RAISED, Status.LIMIT_EXCEEDED)


@dataclass(frozen=True)
class Item:
    """One reusable line of a rubric."""

    id: int
    exercise: str
    text: str
    points: float
    from_key: bool = False


@dataclass(frozen=True)
class Mark:
    """With `points`, the items only explain. With neither points nor items, it is a comment alone."""

    fingerprint: str
    out_of: float
    items: tuple[int, ...] = ()
    points: float | None = None
    comment: str = ""


def marked(verdict: Verdict, mark: Mark, rubric: Mapping[int, Item]) -> tuple[Verdict, str]:
    """The verdict as marked, and why the instructor should look at it again, if they should."""
    name, changed = verdict.name, mark.fingerprint != verdict.fingerprint
    items = [rubric[number] for number in mark.items if number in rubric]
    points = mark.points if mark.points is not None else sum(item.points for item in items) if items else None
    if verdict.kind != Kind.WRITTEN:
        if verdict.status == Status.CORRECT:
            return verdict, f"`{name}` is now correct, so its mark is set aside."
        if changed and points is not None and points <= (verdict.score or 0):
            return verdict, f"`{name}` changed after it was marked and now earns as much, so its mark is set aside."
    lines = [*(f"{item.text} ({item.points:+g})" for item in items), mark.comment]
    verdict = replace(verdict, comment="\n".join(filter(None, lines)))
    if points is not None:
        score = round(min(max(points, 0.0), verdict.max_score), 4)
        message = "" if verdict.kind == Kind.WRITTEN else verdict.message
        verdict = replace(verdict, status=Status.MARKED, score=score, message=message)
    if changed:
        return verdict, f"`{name}` changed after it was marked; the mark stands until you review it."
    if points is not None and mark.out_of != verdict.max_score:
        return verdict, f"`{name}` was marked out of {mark.out_of:g} and is now worth {verdict.max_score:g}."
    return verdict, ""


def marks_of(register: Register, student: str) -> dict[str, Mark]:
    """By exercise."""
    return {row["exercise"]: mark_from(row) for row in register.select("marks", student=student)}


def save_mark(register: Register, student: str, exercise: str, mark: Mark) -> None:
    """An empty mark removes the one that is there."""
    if not mark.items and mark.points is None and not mark.comment:
        register.delete("marks", student=student, exercise=exercise)
        return
    register.put(
        "marks",
        student=student,
        exercise=exercise,
        digest=register.one("results", "digest", student=student)[0],
        fingerprint=mark.fingerprint,
        out_of=mark.out_of,
        items=dump(mark.items),
        points=mark.points,
        comment=mark.comment,
    )


def carry_marks(register: Register, student: str, digest: str, verdicts: tuple[Verdict, ...]) -> None:
    """Keep marks with their answers after a regrade, and give a wrong answer the mark of those that behave like it."""
    own = {row["exercise"]: row for row in register.select("marks", student=student)}
    for verdict in verdicts:
        row, where = own.get(verdict.name), {"student": student, "exercise": verdict.name}
        if verdict.status == Status.GRADER_FAULT:
            continue
        # New cases change the fingerprint of an unchanged notebook, and a new notebook can hold an unchanged answer.
        if row and (row["digest"] == digest or row["fingerprint"] == verdict.fingerprint):
            register.update("marks", where, digest=digest, fingerprint=verdict.fingerprint)
        elif verdict.status in (Status.MISTAKE, Status.WRONG) and verdict.fingerprint:  # a shared error shows less
            shared = register.one("marks", exercise=verdict.name, fingerprint=verdict.fingerprint)
            if shared:
                save_mark(register, student, verdict.name, mark_from(shared))


def read_rubric(register: Register) -> dict[int, Item]:
    return {
        row["item"]: Item(row["item"], row["exercise"], row["text"], row["points"], row["key_text"] is not None)
        for row in register.select("rubric")
    }


def add_item(register: Register, exercise: str, text: str, points: float) -> int:
    return register.put("rubric", exercise=exercise, text=text, points=points)


def edit_item(register: Register, item: int, text: str, points: float) -> None:
    register.update("rubric", {"item": item}, text=text, points=points)


def remove_item(register: Register, item: int) -> bool:
    """Whether it went. One that an answer carries stays."""
    if register.rows(
        "SELECT 1 FROM marks, json_each(marks.items) WHERE assignment = :assignment AND value = :item LIMIT 1",
        item=item,
    ):
        return False
    register.delete("rubric", item=item)
    return True


def adopt_rubric(register: Register, key: Key) -> None:
    """Follow the solutions file where it changed, and otherwise leave the marker's edits alone."""
    held = {(row["exercise"], row["key_text"]): row for row in register.select("rubric") if row["key_text"] is not None}
    for exercise in key.exercises:
        if exercise.kind != Kind.WRITTEN:
            continue
        for criterion in exercise.rubric or (Criterion("Full marks", exercise.points),):
            row = held.pop((exercise.name, criterion.text), None)
            points = {"points": criterion.points, "key_points": criterion.points}
            if row is None:
                register.put("rubric", exercise=exercise.name, text=criterion.text, key_text=criterion.text, **points)
            elif row["key_points"] != criterion.points:
                register.update("rubric", {"item": row["item"]}, **points)
    for row in held.values():
        remove_item(register, row["item"])


def mark_from(row: Any) -> Mark:
    return Mark(row["fingerprint"], row["out_of"], tuple(json.loads(row["items"])), row["points"], row["comment"])
