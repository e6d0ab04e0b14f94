"""Open the gradebook for a command that looks at it or changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.course import find_course
from grader.gradebook import FILE_NAME, Register, open_gradebook
from grader.grading import publish

from .summary import list_changes, list_flags, say


@contextmanager
def opened(assignment: str, course: Path | None, out: Path, *, create: bool = False) -> Iterator[Register]:
    """An assignment that has been graded needs no course. Any other must be the course's."""
    is_new = not (out / FILE_NAME).exists()
    if is_new and create:
        find_course(course).require(assignment)
    with open_gradebook(out, create=create) as book:
        if assignment not in book.assignments:
            find_course(course).require(assignment)
        yield book.register(assignment)


@contextmanager
def changing(assignment: str, course: Path | None, out: Path, why: str) -> Iterator[Register]:
    """The change is made whole or not at all, and then the outputs follow it. It may come before any grading."""
    with opened(assignment, course, out, create=True) as register:
        with register.transaction():
            yield register
        if assignment in register.book.assignments:
            republish(register, why)
        else:
            say(f"Nothing is graded in {out} yet; this applies when `grader grade` is run with that --out.")


def republish(register: Register, why: str) -> None:
    published = publish(register, why)
    list_flags(published.standings)
    list_changes(published.changes)
    say(f"Rewrote the outputs in {published.folder}.")
