"""The result of rerunning a saved notebook from the top."""

import textwrap
from dataclasses import dataclass

from ..feedback import score_table_text
from ..judging.verdict import Kind, Status, Verdict
from .verdicts import falls_short

PASSED = "Nothing fails on the public cases. The grader also uses hidden ones."
FAILED = "Not everything passes yet. Mend what you can, save, and run this again."


@dataclass(frozen=True)
class Rehearsal:
    """`--json` writes these fields. A `problem` worked on this computer but will not for the grader."""

    assignment: str
    passed: bool
    score: float
    max_score: float
    undecided: float  # the points that only the grader or a marker can give
    exercises: tuple[Verdict, ...]
    notes: tuple[str, ...]
    problems: tuple[str, ...]

    @property
    def to_show(self) -> list[Verdict]:
        """The verdicts that have more to say than their row in the table."""
        return [
            verdict
            for verdict in self.exercises
            if (falls_short(verdict) and verdict.message)
            or (verdict.kind == Kind.VALUE and verdict.status == Status.NEEDS_MARKING)
        ]

    def summary(self) -> str:
        remarks = [*(f"Note: {note}" for note in self.notes), *(f"Problem: {each}" for each in self.problems)]
        wrapper = textwrap.TextWrapper(100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
        ending = PASSED if self.passed else FAILED
        return "\n\n".join([score_table_text(self.exercises), *map(wrapper.fill, remarks), ending])
