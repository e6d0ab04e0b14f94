"""What a kernel is asked for. A plan holds no expected value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Plain = dict[str, Any]
"""A value as JSON can carry it, tagged by its `kind`."""


@dataclass(frozen=True)
class Limits:
    """What one notebook may use. Times are in seconds and sizes in MiB."""

    cell_timeout: float = 30
    call_timeout: float = 5
    notebook_timeout: float = 300
    memory: int = 2048
    processes: int = 64
    disk: int = 256
    output: int = 1
    answer: int = 16


@dataclass(frozen=True)
class Request:
    """One name to take from the student's namespace."""

    name: str
    calls: tuple[Plain, ...] | None = None  # a function's encoded arguments, case by case; None for a value
    forbid: tuple[str, ...] = ()  # library shortcuts that the function may not use
    formula_data: Plain | None = None  # the encoded table on which a text answer is built as a formula
    last_only: bool = False  # a choice counts only as last bound
    hidden: tuple[int, ...] = ()  # the positions in `calls` whose inputs a student may not learn


@dataclass(frozen=True)
class Plan:
    """Everything that running a notebook needs besides the submission."""

    assignment: str
    requests: tuple[Request, ...]
    files: Mapping[str, str] = field(default_factory=dict)  # the text of each data file, by name
    limits: Limits = Limits()
    packages: tuple[str, ...] = ()  # extra modules that the assignment needs
