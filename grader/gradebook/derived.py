"""Derive where each student stands from their verdicts, their marks and the policy as it is now."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from grader.judging.verdict import Status
from grader.results import Override, Standing, SubmissionStatus

from .attempts import Attempt, attempts, counting
from .book import Register
from .judged import read_verdicts
from .marks import Item, marked, marks_of, read_rubric
from .policy import Extension, Lateness, Policy, extensions_by_student, lateness, read_policy
from .students import Directory, student_from, students

UNFINISHED = "Grading has not reached this submission yet; run `grader grade` again."


@dataclass(frozen=True)
class Terms:
    """What applies to the whole class, read once for many standings."""

    stamp: str
    max_score: float
    policy: Policy
    extensions: Mapping[str, Extension]
    rubric: Mapping[int, Item]


def read_terms(register: Register) -> Terms:
    with register.transaction(write=False):
        stamp, max_score = register.one("assignments", "stamp, max_score")
        directory = Directory(students(register) if register.one("extensions") else ())
        extensions = extensions_by_student(register, directory)
        return Terms(stamp, max_score, read_policy(register), extensions, read_rubric(register))


def standings(register: Register) -> list[Standing]:
    """The whole class in order of id, without the verdicts' examples."""
    terms = read_terms(register)
    return [standing(register, each.id, terms) for each in students(register)]


def standing(register: Register, student: str, terms: Terms | None = None, *, examples: bool = False) -> Standing:
    with register.transaction(write=False):
        terms = terms or read_terms(register)
        person = student_from(register.one("students", student=student))
        found = Standing(person, SubmissionStatus.MISSING, terms.max_score, message="Nothing was handed in.")
        if attempt := counting(register, student):
            found = _with_result(found, register, attempt, terms, examples)
            found = _with_lateness(found, register, attempt, terms)
        row = register.one("overrides", student=student)
        return _with_override(found, row, attempt) if row else found


def _with_result(found: Standing, register: Register, attempt: Attempt, terms: Terms, examples: bool) -> Standing:
    row = register.one("results", student=attempt.student, digest=attempt.digest, stamp=terms.stamp)
    if row is None:
        return replace(found, status=SubmissionStatus.GRADER_FAULT, message=UNFINISHED)
    marks = marks_of(register, attempt.student)
    verdicts, flags = [], []
    for verdict in read_verdicts(register, attempt.student, examples=examples):
        if verdict.name in marks and verdict.status != Status.GRADER_FAULT:
            verdict, flag = marked(verdict, marks[verdict.name], terms.rubric)
            flags.append(flag)
        verdicts.append(verdict)
    status = SubmissionStatus(row["status"])
    if status == SubmissionStatus.UNREADABLE and len(attempts(register, attempt.student)) > 1:
        flags.append("The attempt that counts is unreadable, and there is another; see `grader history`.")
    return replace(
        found,
        status=status,
        verdicts=tuple(verdicts),
        message=row["message"],
        notes=tuple(json.loads(row["notes"])),
        flags=tuple(filter(None, flags)),
    )


def _with_lateness(found: Standing, register: Register, attempt: Attempt, terms: Terms) -> Standing:
    def judged(one: Attempt) -> Lateness:
        return lateness(terms.policy, terms.extensions.get(one.student), one.submitted_at, one.flagged_late)

    moment, late = attempt.submitted_at, judged(attempt)
    unpenalised = terms.policy.penalty and not (moment or late.late)
    if unpenalised and any(judged(each).late for each in attempts(register, attempt.student)):
        late = Lateness(
            doubt="The attempt that counts has no time, so it has no penalty, but another attempt was late."
        )
    return replace(
        found,
        source=attempt.source,
        commit=attempt.commit,
        submitted_at=moment.replace(tzinfo=moment.tzinfo or terms.policy.zone) if moment else None,
        late=late.late,
        penalty=late.penalty,
        flags=(*found.flags, late.doubt) if late.doubt else found.flags,
    )


def _with_override(found: Standing, row: Any, attempt: Attempt | None) -> Standing:
    flags = found.flags
    if row["digest"] != (attempt and attempt.digest):
        flags += ("The submission changed after its score was overridden; the override stands.",)
    if row["score"] > found.max_score:
        flags += (f"The override of {row['score']:g} is above the maximum of {found.max_score:g}.",)
    return replace(found, override=Override(row["score"], row["reason"]), flags=flags)
