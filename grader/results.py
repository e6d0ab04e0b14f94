"""Where each student stands on one assignment: the one result type that every report and export reads."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from grader.judging.verdict import Kind, Status, Verdict
from grader.submissions.submission import Student


class SubmissionStatus(StrEnum):
    GRADED = "graded"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    GRADER_FAULT = "grader_fault"


@dataclass(frozen=True)
class Override:
    """A total set by the instructor. It replaces the computed one, late penalty included."""

    score: float
    reason: str


@dataclass(frozen=True)
class Standing:
    """One student's verdicts, with marks and the current policy applied."""

    student: Student
    status: SubmissionStatus
    max_score: float
    verdicts: tuple[Verdict, ...] = ()
    message: str = ""
    notes: tuple[str, ...] = ()  # for the student: failed cells, redirected paths, cut output
    source: str = ""
    submitted_at: datetime | None = None
    commit: str = ""
    late: bool = False
    penalty: float = 0.0  # the share of the earned points that lateness costs
    override: Override | None = None
    flags: tuple[str, ...] = ()  # for the instructor: why this submission needs attention

    @property
    def earned(self) -> float:
        return sum(verdict.score or 0 for verdict in self.verdicts)

    @property
    def unmarked(self) -> float:
        """The points that wait for a person."""
        return sum(verdict.max_score for verdict in self.verdicts if verdict.status == Status.NEEDS_MARKING)

    @property
    def score(self) -> float | None:
        """The points so far. None for a missing submission and after a grader fault."""
        if self.override:
            return self.override.score
        if self.status in (SubmissionStatus.MISSING, SubmissionStatus.GRADER_FAULT):
            return None
        return round(self.earned * (1 - self.penalty), 4)

    @property
    def total(self) -> float | None:
        """The final grade, fit for export. None while any answer is unmarked."""
        return None if self.unmarked and not self.override else self.score

    def before_publication(self) -> "Standing":
        """What the student may see before grades are published: no choice, no written answer, nor their points."""
        held = [verdict for verdict in self.verdicts if verdict.kind in (Kind.CHOICE, Kind.WRITTEN)]
        return replace(
            self,
            verdicts=tuple(verdict for verdict in self.verdicts if verdict not in held),
            max_score=self.max_score - sum(verdict.max_score for verdict in held),
            override=None,
            flags=(),
        )
