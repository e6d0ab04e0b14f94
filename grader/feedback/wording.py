"""The words, signs and numbers that every view of a verdict shares."""

from dataclasses import dataclass

from ..judging.verdict import Status, Verdict


@dataclass(frozen=True)
class Look:
    """The sign repeats what the tone's colour says, for print and for readers who do not see colour."""

    label: str
    sign: str
    tone: str


_LOOKS = {
    Status.CORRECT: Look("Correct", "✓", "good"),
    Status.MISTAKE: Look("Known mistake", "!", "near"),
    Status.WRONG: Look("Not correct", "✗", "bad"),
    Status.NOT_ATTEMPTED: Look("Not attempted", "–", "idle"),
    Status.RAISED: Look("Raised an error", "✗", "bad"),
    Status.LIMIT_EXCEEDED: Look("Over a limit", "✗", "bad"),
    Status.NEEDS_MARKING: Look("Not marked yet", "…", "wait"),
    Status.MARKED: Look("Marked", "✎", "wait"),
    Status.GRADER_FAULT: Look("Not graded yet", "?", "wait"),
}


def look(status: Status) -> Look:
    return _LOOKS[status]


def points(value: float | None) -> str:
    """Points with no needless zeros. A score that does not exist yet is a dash, never a zero."""
    return "–" if value is None else f"{value:z.4f}".rstrip("0").rstrip(".")


def out_of(verdict: Verdict) -> str:
    return f"{points(verdict.score)} / {points(verdict.max_score)}"


def counted(number: float, noun: str) -> str:
    figure = f"{number:,}" if isinstance(number, int) else points(number)
    return f"{figure} {noun}{'' if number == 1 else 's'}"
