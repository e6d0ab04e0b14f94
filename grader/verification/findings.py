"""What verification reports."""

from dataclasses import dataclass

from grader.authoring.exercises import Mistake
from grader.judging.verdict import Status, Verdict


@dataclass(frozen=True)
class Finding:
    """A flaw fails `verify`; other findings are advice."""

    place: str  # a file and line, or a notebook and cell
    message: str
    flaw: bool = True


def misjudged(verdict: Verdict, mistake: Mistake | None) -> str:
    """How the verdict on an accepted answer or a mistake differs from what its author meant; or ""."""
    if mistake is None:
        return "" if verdict.status == Status.CORRECT else f"is not accepted: {verdict.message}"
    if verdict.status == Status.CORRECT:
        return "is detected by no case: it gets full marks."
    if verdict.mistake == mistake.name:
        return ""
    if verdict.mistake:
        return f"cannot be told apart from `{verdict.mistake}`."
    return f"is not recognised: {verdict.message}"
