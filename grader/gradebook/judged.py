"""What grading leaves behind, so that only what changed is done again: the key, runs and results."""

from dataclasses import dataclass, replace
from typing import Any

from grader.answers.run import Run
from grader.judging.key import Key
from grader.judging.verdict import Example, Verdict
from grader.results import SubmissionStatus
from grader.submissions.submission import Skipped

from .book import Register
from .marks import adopt_rubric, carry_marks
from .stored import dump, load, now


@dataclass(frozen=True)
class Basis:
    """Digests of everything that a result depends on."""

    digest: str  # the attempt
    stamp: str  # the course and the secret
    plan: str
    conditions: str


@dataclass(frozen=True)
class Result:
    """The judge's word on one attempt, before marks and policy."""

    status: SubmissionStatus
    verdicts: tuple[Verdict, ...] = ()
    message: str = ""
    notes: tuple[str, ...] = ()


def key_stamp(register: Register) -> str | None:
    row = register.one("assignments", "stamp")
    return row[0] if row else None


def read_key(register: Register) -> Key:
    return load(Key, register.one("keys", "key")[0])


def save_key(register: Register, key: Key, stamp: str) -> None:
    with register.transaction():
        register.put("keys", key=dump(key))
        register.set(stamp=stamp, max_score=key.max_score)
        adopt_rubric(register, key)


def skipped_files(register: Register) -> tuple[Skipped, ...]:
    return load(tuple[Skipped, ...], register.one("assignments", "skipped")[0])


def is_simulated(register: Register) -> bool:
    return bool(register.one("assignments", "simulated")[0])


def read_run(register: Register, student: str, basis: Basis) -> Run | None:
    row = register.one(
        "runs", "run", student=student, digest=basis.digest, plan=basis.plan, conditions=basis.conditions
    )
    return row and load(Run, row[0])


def save_run(register: Register, student: str, basis: Basis, run: Run) -> None:
    register.put(
        "runs", student=student, digest=basis.digest, plan=basis.plan, conditions=basis.conditions, run=dump(run)
    )


def last_judged(register: Register, student: str) -> tuple[Basis | None, SubmissionStatus | None]:
    row = register.one("results", student=student)
    if row is None:
        return None, None
    return Basis(row["digest"], row["stamp"], row["plan"], row["conditions"]), SubmissionStatus(row["status"])


def save_result(register: Register, student: str, basis: Basis, result: Result) -> None:
    with register.transaction():
        words = {"status": result.status.value, "message": result.message, "notes": dump(result.notes)}
        register.put("results", student=student, judged_at=now(), **vars(basis), **words)
        register.delete("verdicts", student=student)
        for position, verdict in enumerate(result.verdicts):
            register.put(
                "verdicts",
                student=student,
                exercise=verdict.name,
                position=position,
                status=verdict.status.value,
                score=verdict.score,
                fingerprint=verdict.fingerprint,
                verdict=dump(replace(verdict, example=None)),
                example=verdict.example and dump(verdict.example),
            )
        carry_marks(register, student, basis.digest, result.verdicts)


def read_verdicts(register: Register, student: str, *, examples: bool = False) -> tuple[Verdict, ...]:
    """Examples hold tables and plots, which a whole class's verdicts should not carry about."""
    rows = register.select("verdicts", f"position, verdict, {'example' if examples else 'NULL'}", student=student)
    return tuple(_verdict(*row[1:]) for row in sorted(rows, key=lambda row: row[0]))


def read_verdict(register: Register, student: str, exercise: str, *, example: bool = False) -> Verdict:
    columns = f"verdict, {'example' if example else 'NULL'}"
    return _verdict(*register.one("verdicts", columns, student=student, exercise=exercise))


def _verdict(text: str, example: Any) -> Verdict:
    verdict = load(Verdict, text)
    return replace(verdict, example=load(Example, example)) if example else verdict
