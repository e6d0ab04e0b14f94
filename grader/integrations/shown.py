"""What a student may see of their result while they can still hand in again."""

from dataclasses import dataclass, replace

from grader.feedback.wording import points
from grader.judging.key import Key
from grader.judging.verdict import Kind, Verdict
from grader.results import Standing, SubmissionStatus

HELD_BACK = (Kind.CHOICE, Kind.WRITTEN)


@dataclass(frozen=True)
class Shown:
    """One notebook's result, fit for its student. `key` is the instructor's, and is there for titles alone."""

    path: str
    key: Key
    standing: Standing
    pass_mark: float  # a percentage

    @property
    def is_fault(self) -> bool:
        return self.standing.status == SubmissionStatus.GRADER_FAULT

    @property
    def passed(self) -> bool:
        """Lateness costs points, but no change to the notebook can mend it, so it fails no check."""
        needed = self.standing.max_score * self.pass_mark / 100
        return self.standing.status == SubmissionStatus.GRADED and self.standing.earned >= needed - 1e-9

    @property
    def held_back(self) -> float:
        return self.key.max_score - self.standing.max_score

    @property
    def headline(self) -> str:
        if self.is_fault:
            return "not graded yet, through no fault of yours"
        outcome = "passed" if self.passed else "not passed"
        score = f"{points(self.standing.score)} / {points(self.standing.max_score)}"
        late = f", after a late penalty of {points(100 * self.standing.penalty)}%" if self.standing.penalty else ""
        return f"{score}{late}, {outcome} (pass mark {points(self.pass_mark)}%)"


def show(path: str, key: Key, standing: Standing, pass_mark: float) -> Shown:
    early = standing.before_publication()
    most = sum(each.points for each in key.exercises if each.kind not in HELD_BACK)
    verdicts = tuple(map(without_hidden_values, early.verdicts))
    return Shown(path, key, replace(early, max_score=most, verdicts=verdicts), pass_mark)


def without_hidden_values(verdict: Verdict) -> Verdict:
    """A value's example is the student's answer on the hidden data, which could be that data or the right answer."""
    return replace(verdict, fingerprint="", example=None if verdict.kind == Kind.VALUE else verdict.example)
