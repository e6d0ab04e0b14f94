"""What running a notebook yields. Cells are numbered from 1, counting code cells alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .plan import Plain


@dataclass(frozen=True)
class Failure:
    """An exception, or a limit that was reached, with the innermost place in the student's own code."""

    type: str  # the exception's class; for a limit "time", "memory", "crash", "disk", "processes" or "answer"
    message: str  # for a limit, a phrase in the grader's own words, such as "ran for more than 30 s"
    cell: int | None = None
    line: int | None = None
    limit: bool = False
    name: str = ""  # the undefined name of a NameError, or the missing module of an ImportError


@dataclass(frozen=True)
class Outcome:
    """One call of a function, or one reading of a value. Exactly one of `value` and `failure` is set."""

    value: Plain | None = None
    failure: Failure | None = None
    printed: bool = False


@dataclass(frozen=True)
class Take:
    """An answer as it stood at one moment. With no outcomes, the name was not bound."""

    after_cell: int
    outcomes: tuple[Outcome, ...] = ()  # one per call, or one for a value
    callable: bool = False  # a function request for something else has one outcome: the thing itself
    forbidden: tuple[str, ...] = ()  # the ruled-out names that the function uses


@dataclass(frozen=True)
class Run:
    """Every answer taken from one notebook, and what went wrong on the way."""

    takes: Mapping[str, tuple[Take, ...]]  # at the last check cell, at the end, or both
    failures: Mapping[int, Failure] = field(default_factory=dict)  # by the cell that was running
    notes: tuple[str, ...] = ()  # for the student, such as "Cell 2 reads C:\data.csv; the course's file was used."
