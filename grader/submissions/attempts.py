"""Turn the files of one attempt into a submission that is read on request."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import NoReturn

from grader.notebooks import Unreadable
from grader.submissions.accompanying import CLUTTER, pick_accompanying
from grader.submissions.choosing import choose_notebook
from grader.submissions.files import File, Reader, is_clutter
from grader.submissions.submission import Contents, Sizes, Skipped, Student, Submission

_MOST_ZIPS = 10


@dataclass(frozen=True)
class Attempt:
    """Files that one student handed in together, under the names that the student gave them."""

    student: Student
    source: str
    files: tuple[File, ...]
    submitted_at: datetime | None = None
    flagged_late: bool = False
    upload_number: int = 0  # orders attempts where the download has no times


@dataclass(frozen=True)
class Layout:
    """What was made of a folder or zip."""

    attempts: list[Attempt]
    skipped: list[Skipped]


def read_timestamp(text: str) -> datetime | None:
    """An ISO time as nbgrader and Gradescope write it, with a space before the zone."""
    try:
        return datetime.fromisoformat(
            re.sub(r" (?=[+-]\d\d:?\d\d$)", "", re.sub(r" ?(UTC|Z)$", "+00:00", text.strip()))
        )
    except ValueError:
        return None


def recency(attempt: Attempt) -> tuple[datetime, int]:
    moment = attempt.submitted_at or datetime.min
    return moment.replace(tzinfo=moment.tzinfo or UTC), attempt.upload_number


def open_attempt(
    attempt: Attempt, assignment: str, answer_names: tuple[str, ...], sizes: Sizes
) -> tuple[Submission, list[Skipped]]:
    """The submission, and the attempt's files that it will not use."""
    reader = Reader(sizes)
    files, skipped, zip_trouble = _unpacked(attempt.files, reader)
    submission = partial(
        Submission, attempt.student, submitted_at=attempt.submitted_at, flagged_late=attempt.flagged_late
    )
    try:
        notebooks = [file for file in files if file.is_notebook]
        if not notebooks:
            raise Unreadable(zip_trouble or _no_notebook(files))
        notebook = choose_notebook(notebooks, assignment, answer_names, reader)
    except Unreadable as error:
        skipped += [Skipped(file.source, "no notebook could be chosen from this attempt") for file in files]
        return submission(attempt.source, partial(_refuse, str(error))), skipped

    others: dict[str, File] = {str(notebook.path): notebook}
    for file in files:
        if file is not notebook and (file.problem or others.setdefault(str(file.path), file) is not file):
            skipped.append(Skipped(file.source, file.problem or "another file has the same name"))
    listing = {name: file.size for name, file in others.items()}
    chosen, rest = pick_accompanying(listing, str(notebook.path), assignment, sizes)
    used = {relative: others[name] for relative, name in chosen.items()}
    sources = {file.source for file in used.values()}
    skipped += [replace(item, source=source) for item in rest if (source := others[item.source].source) not in sources]
    return submission(notebook.source, partial(_load, notebook, used, sizes)), skipped


def _unpacked(handed_in: tuple[File, ...], reader: Reader) -> tuple[list[File], list[Skipped], str]:
    """Replace each zip that holds work by its files. Any other zip may be data, and stays as it is."""
    files, skipped, trouble = [], [], ""
    queue, opened = list(handed_in), 0
    for file in queue:
        if is_clutter(file.path):
            skipped.append(Skipped(file.source, CLUTTER))
            continue
        inside: list[File] = []
        if file.is_zip and opened < _MOST_ZIPS:
            opened += 1
            try:
                inside = reader.unpack(file)
            except Unreadable as error:
                trouble = str(error)
        if any(inner.is_work for inner in inside):
            queue += inside
        else:
            files.append(file)
    return files, skipped, trouble


def _no_notebook(files: list[File]) -> str:
    found = ", only " + ", ".join(file.path.name for file in files[:3]) if files else ""
    return f"No notebook was handed in{found}; hand in the .ipynb file."


def _refuse(message: str) -> NoReturn:
    raise Unreadable(message)


def _load(notebook: File, others: dict[str, File], sizes: Sizes) -> Contents:
    reader = Reader(sizes)
    data = reader.read(notebook, sizes.notebook)
    return Contents(data, {name: reader.read(file, sizes.files) for name, file in others.items()})
