"""Work out whose files are whose in a folder or zip, whoever arranged it."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime

from grader.notebooks import Unreadable
from grader.sheets import fold
from grader.submissions.accompanying import is_document
from grader.submissions.attempts import Attempt, Layout, read_timestamp
from grader.submissions.downloads import is_title, recognise_download
from grader.submissions.files import File, Reader
from grader.submissions.gradescope import recognise_gradescope
from grader.submissions.submission import Sizes, Skipped, Student

_CLASS_FOLDERS = ("submissions", "submitted")
_NOT_STUDENTS = {"data", "datasets", "feedback", "graded", "solutions", "images", "figures"}
_NOT_STUDENTS |= {"readme", "index", "instructions", "notes", "report", "rubric", "syllabus"}
_SIDE_WORK = re.compile(r"(untitled|scratch|draft|data)\d*")
_TIMESTAMP = "timestamp.txt"
_MOST_WRAPPERS = 20


def recognise(files: list[File], name: str, assignment: str, *, zipped: bool) -> Layout:
    """The attempts in a folder or zip called `name`."""
    files = [file.at(name, *file.path.parts) for file in files]
    outside: list[Skipped] = []
    levels: list[tuple[list[File], list[Skipped]]] = []  # each folder that holds all the work, outermost first
    while len(levels) < _MOST_WRAPPERS:
        if (
            layout := recognise_gradescope(files)
            or recognise_download(files, assignment)
            or _sections(files, assignment)
        ):
            return Layout(layout.attempts, outside + layout.skipped)
        levels.append((files, list(outside)))
        if not (folder := _only_folder(files) if len(levels) > 1 else name):
            break
        outside += [Skipped(file.source, f"outside {folder}/") for file in files if not _is_in(file, folder)]
        files = [file.at(*file.path.parts[1:]) for file in files if _is_in(file, folder)]

    # No LMS made this. The class is in the first of those folders that is more than a wrapping.
    owner, level = name, min(1, len(levels) - 1)
    while level + 1 < len(levels):
        folder = _only_folder(levels[level][0])
        if not _is_wrapping(folder, assignment) and not _holds_class(levels[level + 1][0], assignment, zipped):
            break
        owner, level = (owner if fold(folder) == fold(assignment) else folder), level + 1
    files, outside = levels[level]
    layout = _by_name(files, owner, assignment)
    return Layout(layout.attempts, outside + layout.skipped)


def _is_in(file: File, folder: str) -> bool:
    return len(file.path.parts) > 1 and file.path.parts[0] == folder


def _only_folder(files: list[File]) -> str:
    work = [file for file in files if file.is_work] or files
    folders = {file.path.parts[0] if len(file.path.parts) > 1 else "" for file in work}
    if len(folders) == 1:
        return folders.pop()
    # A repository or an nbgrader course has other notebooks beside the students' folder.
    return next((folder for folder in _CLASS_FOLDERS if folder in folders), "")


def _is_wrapping(folder: str, assignment: str) -> bool:
    return fold(folder) == fold(assignment) or fold(folder).endswith(_CLASS_FOLDERS)


def _holds_class(files: list[File], assignment: str, zipped: bool) -> bool:
    work = [file for file in files if file.is_work]
    direct = [file for file in work if len(file.path.parts) == 1]
    folders = {file.path.parts[0] for file in work if len(file.path.parts) > 1}
    if any(fold(file.stem) == fold(assignment) for file in direct):
        return False
    if any(file.path.name == _TIMESTAMP and len(file.path.parts) == 2 for file in files):
        return False  # one nbgrader student's assignments
    return len(folders) > 1 or (zipped and len(direct) > 1) or any(folder in _CLASS_FOLDERS for folder in folders)


def _grouped(files: list[File]) -> dict[str, list[File]]:
    """Each top folder's files, by paths within it."""
    folders = defaultdict(list)
    for file in files:
        if len(file.path.parts) > 1:
            folders[file.path.parts[0]].append(file.at(*file.path.parts[1:]))
    return folders


def _sections(files: list[File], assignment: str) -> Layout | None:
    """Several downloads unpacked side by side."""
    folders = _grouped(files)
    if len(folders) < 2 or any(file.is_notebook and len(file.path.parts) == 1 for file in files):
        return None
    whole = Layout([], [Skipped(file.source, "beside the downloads") for file in files if len(file.path.parts) == 1])
    for inner in folders.values():
        layout = recognise_download(inner, assignment)
        if layout is None or len({attempt.student.id for attempt in layout.attempts}) < 2:
            return None
        whole.attempts.extend(layout.attempts)
        whole.skipped.extend(layout.skipped)
    return whole


def _by_name(files: list[File], owner: str, assignment: str) -> Layout:
    """A file or a folder for each student, called after them."""
    work = [file for file in files if file.is_work and not _SIDE_WORK.fullmatch(fold(file.stem))]
    loose = [file for file in work if len(file.path.parts) == 1]
    lone = len(work) == len(loose) == 1 and not _is_wrapping(owner, assignment)
    if lone and is_title(work[0].stem, assignment):
        return Layout([Attempt(Student(owner), work[0].source, tuple(files))], [])

    folders = _grouped(files)
    nbgrader = any(_is_in(file, assignment) for inner in folders.values() for file in inner) and (
        owner == "submitted" or any(file.path.name == _TIMESTAMP for file in files)
    )
    groups: dict[str, list[File]] = defaultdict(list)
    skipped = []
    for folder, inner in folders.items():
        if nbgrader and all(len(file.path.parts) > 1 or not file.is_work for file in inner):
            skipped += [Skipped(file.source, "of another assignment") for file in inner if not _is_in(file, assignment)]
            inner = [file for file in inner if _is_in(file, assignment)]
        handed_in = any(not loose or file.is_zip or is_document(file.path) for file in inner)
        if any(file.is_notebook for file in inner) or (handed_in and fold(folder) not in _NOT_STUDENTS):
            groups[folder] += inner
        else:
            skipped += [Skipped(file.source, "in a folder that is no student's") for file in inner]
    for file in files:
        if len(file.path.parts) > 1:
            continue
        personal = fold(file.stem) not in _NOT_STUDENTS and fold(file.stem) != fold(assignment)
        if file.is_notebook or (personal and (file.is_zip or is_document(file.path))):
            groups[file.stem].append(file)
        else:
            skipped.append(Skipped(file.source, "not a notebook, and not in a student's own folder"))
    attempts = [_dated(Attempt(Student(name), own[0].source, tuple(own)), nbgrader) for name, own in groups.items()]
    return Layout(attempts, skipped)


def _dated(attempt: Attempt, nbgrader: bool) -> Attempt:
    stamps = [file for file in attempt.files if file.path.name == _TIMESTAMP and len(file.path.parts) == 2]
    if not nbgrader or len(stamps) != 1:
        return attempt
    files = tuple(file for file in attempt.files if file is not stamps[0])
    return replace(attempt, files=files, submitted_at=_time_in(stamps[0]))


def _time_in(stamp: File) -> datetime | None:
    try:
        return read_timestamp(Reader(Sizes()).read(stamp, 1000).decode(errors="replace"))
    except Unreadable:
        return None
