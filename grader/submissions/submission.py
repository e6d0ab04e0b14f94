"""What a student handed in, wherever it came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from grader.notebooks import MAX_BYTES


@dataclass(frozen=True)
class Contents:
    """A notebook's bytes, and the student's other files by their POSIX path relative to it."""

    notebook: bytes
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Student:
    """A person. `id` is unique in the class and the same in every download."""

    id: str
    name: str = ""
    aliases: Mapping[str, str] = field(default_factory=dict)  # such as {"canvas": "4021", "email": "..."}


@dataclass(frozen=True)
class Submission:
    """One attempt. `load` reads it only when asked, so a large class is never in memory at once.

    `load` raises `grader.notebooks.Unreadable` when there is nothing that can be graded.
    """

    student: Student
    source: str
    load: Callable[[], Contents]
    submitted_at: datetime | None = None  # naive where the download does not name its time zone
    flagged_late: bool = False
    commit: str = ""


@dataclass(frozen=True)
class Skipped:
    """A file that was found and not used."""

    source: str
    reason: str


@dataclass(frozen=True)
class Intake:
    """Everything found under the paths that the instructor named."""

    submissions: tuple[Submission, ...]  # the attempt that counts, one per student
    earlier: tuple[Submission, ...] = ()
    missing: tuple[Student, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    unmatched: tuple[Student, ...] = ()  # handed in and graded, but not found on the roster


@dataclass(frozen=True)
class Sizes:
    """Limits on what is read. Sizes are in bytes."""

    notebook: int = MAX_BYTES
    files: int = 50 * 2**20  # one student's accompanying files together
    file_count: int = 500
    archive: int = 200 * 2**20  # a student's own zip, packed
    entries: int = 200_000  # the files in one folder or zip


DEFAULT_SIZES = Sizes()
