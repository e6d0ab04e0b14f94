"""Gather the submissions under the paths that the instructor named: one attempt that counts for each student."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from grader.errors import UserError
from grader.sheets import fold, read_sheet
from grader.submissions.accompanying import CLUTTER, is_document
from grader.submissions.attempts import Attempt, Layout, open_attempt, recency
from grader.submissions.downloads import recognise_download
from grader.submissions.files import File, is_clutter, list_folder, list_zip, named_file, plain_name
from grader.submissions.layouts import recognise
from grader.submissions.matching import match_students
from grader.submissions.roster import HEADINGS, moodle_times, people_on
from grader.submissions.submission import DEFAULT_SIZES, Intake, Sizes, Skipped, Student, Submission


def find_submissions(
    paths: Iterable[Path],
    assignment: str,
    *,
    answer_names: Collection[str] = (),
    roster: Path | None = None,
    sizes: Sizes = DEFAULT_SIZES,
    exclude: Collection[Path] = (),
) -> Intake:
    """Recognise each path's layout and list what is in it. A notebook is read only to choose among several."""
    sheet = read_sheet(roster, HEADINGS) if roster else None
    people, times = (people_on(sheet), moodle_times(sheet)) if sheet else ([], {})
    layouts = list(_layouts(_existing(paths), assignment, sizes, exclude))
    skipped = [item for layout in layouts for item in layout.skipped]
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in _told_apart([attempt for layout in layouts for attempt in layout.attempts], assignment):
        attempts[attempt.student.id].append(attempt)
    for own in attempts.values():
        own.sort(key=recency)  # stable, so where the downloads give no order the path named last counts
    students = [own[-1].student for own in attempts.values()]
    students, missing, unmatched = _enrol(students, people) if roster else (students, [], [])

    counted: list[Submission] = []
    earlier: list[Submission] = []
    for student, own in sorted(zip(students, attempts.values(), strict=True), key=lambda pair: pair[0].id):
        if moment := times.get(own[-1].student.aliases.get("moodle", "")):
            own[-1] = replace(own[-1], submitted_at=moment)
        for attempt in own:
            submission, unused = open_attempt(replace(attempt, student=student), assignment, tuple(answer_names), sizes)
            (counted if attempt is own[-1] else earlier).append(submission)
            skipped += unused
    listed = sorted(dict.fromkeys(skipped), key=lambda item: item.source)
    return Intake(tuple(counted), tuple(earlier), tuple(missing), tuple(listed), tuple(unmatched))


def _existing(paths: Iterable[Path]) -> list[Path]:
    distinct: dict[str, Path] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):
            raise UserError(f"{path} does not exist; name a notebook, a folder or an LMS's zip.")
        distinct.setdefault(os.path.abspath(path), path)
    return list(distinct.values())


def _layouts(paths: list[Path], assignment: str, sizes: Sizes, exclude: Collection[Path]) -> Iterator[Layout]:
    loose = {path: named_file(path) for path in paths if not path.is_dir()}
    claimed: set[str] = set()
    # A shell's wildcard may have listed a download file by file.
    if any(file.is_notebook for file in loose.values()) and (
        layout := recognise_download([*loose.values()], assignment)
    ):
        claimed = {file.source for attempt in layout.attempts for file in attempt.files}
        yield Layout(layout.attempts, [])
    for path in paths:
        file = loose.get(path)
        if file is None:
            yield _folder(path, assignment, sizes, exclude)
        elif file.source in claimed:
            continue
        elif file.is_zip and not file.problem:
            yield _zip(file, path, assignment, sizes)
        elif file.is_notebook or (not claimed and is_document(file.path)):
            yield Layout([Attempt(Student(file.stem), file.source, (file.at(file.path.name.lstrip(".")),))], [])
        else:
            yield Layout([], [Skipped(file.source, "not a notebook, a folder or a zip")])


def _folder(path: Path, assignment: str, sizes: Sizes, exclude: Collection[Path]) -> Layout:
    files = list_folder(path, exclude, sizes)
    name = plain_name(Path(os.path.abspath(path)).name) or "submissions"
    layout = _tidied(files, name, assignment, zipped=False)
    if len(layout.attempts) == 1 and len(own := layout.attempts[0].files) == 1:
        # The one "student" may be the class's download, saved into a folder of its own.
        only = own[0]
        if only.is_zip and not only.problem and isinstance(only.place, Path) and only.place.parent == path:
            try:
                inner = _zip(only, only.place, assignment, sizes)
            except UserError:
                return layout
            if len(inner.attempts) > 1 and any(attempt.student.aliases for attempt in inner.attempts):
                return Layout(inner.attempts, layout.skipped + inner.skipped)
    return layout


def _zip(file: File, path: Path, assignment: str, sizes: Sizes) -> Layout:
    layout = _tidied(list_zip(path, sizes), file.stem, assignment, zipped=True)
    if [attempt.student for attempt in layout.attempts] == [Student(file.stem)] and file.size <= sizes.archive:
        # One student's own zip is opened again when needed, so a thousand of them do not each hold a file open.
        return Layout([Attempt(Student(file.stem), file.source, (file,))], [])
    return layout


def _tidied(files: list[File], name: str, assignment: str, *, zipped: bool) -> Layout:
    layout = recognise([file for file in files if not is_clutter(file.path)], name, assignment, zipped=zipped)
    clutter = [Skipped(file.source, CLUTTER) for file in files if is_clutter(file.path)]
    return Layout(layout.attempts, layout.skipped + clutter)


def _told_apart(attempts: list[Attempt], assignment: str) -> Iterator[Attempt]:
    """A file or folder name is not proof of identity, so namesakes from different places stay two students."""
    attempts = list({(one.student.id, one.source, one.submitted_at): one for one in attempts}.values())
    namesakes: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        namesakes[attempt.student.id].append(attempt)
    used = Counter(namesakes.keys())
    for name, group in namesakes.items():
        systems = {frozenset(attempt.student.aliases) for attempt in group}
        if len(group) == 1 or (all(systems) and frozenset.intersection(*systems)):
            yield from group
            continue
        places = [PurePath(attempt.source).parts for attempt in group]
        shared = next((at for at, parts in enumerate(zip(*places, strict=False)) if len(set(parts)) > 1), 0)
        for attempt, parts in zip(group, places, strict=True):
            place = parts[shared]
            new = place if fold(name) == fold(assignment) else f"{name} ({place})"
            used[new] += 1
            new = new if used[new] == 1 else f"{new} ({used[new]})"
            yield replace(attempt, student=replace(attempt.student, id=new))


def _enrol(students: list[Student], people: list[Student]) -> tuple[list[Student], list[Student], list[Student]]:
    """The students under the roster's ids, the people who handed in nothing, and the students who are not on it."""
    participants = {student.aliases["moodle"] for student in students if "moodle" in student.aliases}
    if participants and not any(person.aliases.get("moodle") in participants for person in people):
        # The worksheet of another assignment, where the same people have other numbers.
        people = [replace(one, aliases={k: v for k, v in one.aliases.items() if k != "moodle"}) for one in people]
    matches = match_students(students, people)
    ids = {person.id for person in people}
    enrolled, unmatched = [], []
    for position, student in enumerate(students):
        if position in matches.pairs:
            person = people[matches.pairs[position]]
            aliases = {**person.aliases, **student.aliases}
            enrolled.append(Student(person.id, person.name or student.name, aliases))
        else:
            enrolled.append(replace(student, id=f"{student.id} (unmatched)") if student.id in ids else student)
            unmatched.append(enrolled[-1])
    # Someone who may be the author of an unmatched submission must not be given an absent student's zero.
    present = {*matches.pairs.values(), *matches.doubtful}
    return enrolled, [person for position, person in enumerate(people) if position not in present], unmatched
