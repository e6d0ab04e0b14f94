"""The outcome of one exercise. All that a verdict shows may be shown to its student once grades are published."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Kind(StrEnum):
    FUNCTION = "function"
    VALUE = "value"
    CHOICE = "choice"
    WRITTEN = "written"


class Status(StrEnum):
    CORRECT = "correct"
    MISTAKE = "mistake"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not_attempted"
    RAISED = "raised"
    LIMIT_EXCEEDED = "limit_exceeded"
    NEEDS_MARKING = "needs_marking"
    MARKED = "marked"
    GRADER_FAULT = "grader_fault"


@dataclass(frozen=True)
class Table:
    """The first rows and columns of an array, as text."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Layer:
    """One set of marks in a plot. A bar is given by the middle of its top."""

    mark: Literal["points", "line", "bars"]
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True)
class Panel:
    """The plotted data of one Axes, thinned to a few hundred marks, all finite."""

    layers: tuple[Layer, ...]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    ticks: tuple[tuple[int, float, str], ...] = ()  # those that name something: axis (0 is x), place and text


@dataclass(frozen=True)
class Preview:
    """A value made small enough to show. `text` stands alone, or is a caption, which a figure does not need."""

    text: str
    table: Table | None = None
    panels: tuple[Panel, ...] = ()


@dataclass(frozen=True)
class Example:
    """One public case, expected beside actual. A value graded on hidden data has only `actual`."""

    case: str
    inputs: tuple[tuple[str, Preview], ...] = ()
    expected: Preview | None = None
    actual: Preview | None = None


@dataclass(frozen=True)
class CaseResult:
    name: str
    public: bool
    passed: bool


@dataclass(frozen=True)
class Verdict:
    """`message`, `notes` and `comment` are plain text, in which `backticks` mark code."""

    name: str
    kind: Kind
    status: Status
    score: float | None  # None while it needs marking, and after a grader fault
    max_score: float
    message: str = ""
    mistake: str | None = None
    title: str = ""
    notes: tuple[str, ...] = ()
    code: str = ""  # the student's cell; for a written answer, their Markdown
    error: str = ""  # the exception and the line that raised it
    cases: tuple[CaseResult, ...] = ()
    example: Example | None = None
    fingerprint: str = ""  # equal for answers that behave alike on every case; for the instructor only
    comment: str = ""  # from the person who marked it
