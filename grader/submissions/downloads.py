"""Recognise the downloads of Canvas, Moodle, Blackboard and Brightspace by their file names."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from grader.notebooks import Unreadable
from grader.sheets import fold
from grader.submissions.attempts import Attempt, Layout, recency
from grader.submissions.files import File, Reader, plain_name
from grader.submissions.submission import Sizes, Skipped, Student

_CANVAS = re.compile(
    r"(?:(?P<anon>(?:LATE_)?anon)_(?P<code>[A-Za-z0-9]+)|(?P<name>[^ ]*?)(?:_LATE|_late)?_(?P<id>\d+))"
    r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?P<entry>text\.html|link\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) - (?P<name>.+?) ?- (?P<day>(?:(?! - ).)*?\d{4}(?:-\d\d-\d\d)?),? "
    r"(?P<hour>\d\d?)[_:.]?(?P<minute>\d\d)\s?(?P<half>[AaPp]\.?[Mm]\.?)?(?: - (?P<file>.+))?"
)

Named = list[tuple[File, re.Match[str]]]


def recognise_download(files: list[File], assignment: str) -> Layout | None:
    """The attempts, if at least half of the work at the top of `files` is named as one LMS names it."""
    readers: list[tuple[re.Pattern[str], Callable[[Named], Layout | None]]] = [
        (_MOODLE, _moodle),
        (_BLACKBOARD, _blackboard),
        (_BRIGHTSPACE, _brightspace),
        (_CANVAS, lambda named: _canvas(named, assignment)),
    ]
    work = {file.path.parts[0] for file in files if file.is_work}
    for pattern, read in readers:
        with_folders = pattern in (_MOODLE, _BRIGHTSPACE)
        named = [
            (file, match)
            for file in files
            if (with_folders or len(file.path.parts) == 1) and (match := pattern.fullmatch(file.path.parts[0]))
        ]
        if named and 2 * len(work & {match.string for _, match in named}) >= len(work) and (layout := read(named)):
            known = {file for file, _ in named}
            strays = [
                Skipped(file.source, "its name fits no student of this download") for file in files if file not in known
            ]
            return Layout(layout.attempts, layout.skipped + strays)
    return None


def is_title(name: str, assignment: str) -> bool:
    """Whether a file's name speaks of the work and not of a person."""
    titles = f"hw|homework|lab|assignment|ps|pset|project|notebook|{fold(assignment)}"
    return bool(re.fullmatch(rf"(copyof)?({titles})\d*(copy|final)?\d*", fold(name)))


def _own(file: File, match: re.Match[str]) -> File:
    """The file without the prefix that the LMS gave it."""
    inner = file.path.parts[1:]
    return file.at(*inner) if inner else file.at((match["file"] or "").strip(".") or file.path.name)


def _moodle(named: Named) -> Layout:
    groups: dict[str, Named] = defaultdict(list)
    for file, match in named:
        groups[match["id"]].append((file, match))
    attempts = []
    for number, group in groups.items():
        student = Student(number, group[0][1]["name"], {"moodle": number})
        attempts.append(Attempt(student, group[0][0].source, tuple(_own(*pair) for pair in group)))
    return Layout(attempts, [])


def _canvas(named: Named, assignment: str) -> Layout | None:
    if not _is_canvas(named, assignment):
        return None
    groups: dict[str, Named] = defaultdict(list)
    for file, match in sorted(named, key=lambda pair: -int(pair[1]["upload"] or 0)):
        groups[match["id"] or f"anon_{match['code']}"].append((file, match))
    attempts = []
    for number, group in groups.items():
        student = Student(number, group[0][1]["name"] or "", {"canvas": number})
        # Canvas adds -1, -2 to a name that was used before. Of two uploads of one notebook, the later has the
        # higher number. Other files keep their given name too, since the suffix may be the student's own.
        latest, names = [], set()
        for file, match in group:
            given = _own(file, match)
            first_name = re.sub(r"-\d{1,3}(?=\.)", "", given.path.name, count=1)
            original = given if fold(given.stem) == fold(assignment) else given.at(first_name)
            repeated = original.path in names
            names.add(original.path)
            if given.is_work and repeated:
                attempts.append(Attempt(student, file.source, (given,), None, _late(match), int(match["upload"])))
            elif given.is_work or given.path.suffix == ".py":
                latest.append(original)
            else:
                latest += [given] if repeated or original.path == given.path else [given, original]
        file, match = group[0]
        attempts.append(Attempt(student, file.source, tuple(latest), None, _late(match), int(match["upload"] or 0)))
    return Layout(attempts, [])


def _late(match: re.Match[str]) -> bool:
    return bool(re.search(r"^LATE_|_(LATE|late)_$", match.string[: match.start("id" if match["id"] else "code")]))


def _is_canvas(named: Named, assignment: str) -> bool:
    """Names like hw_1_2026_ada.ipynb fit the pattern too, and reading them as Canvas would merge students."""
    people = [match for _, match in named if match["id"]]
    uploads = [(match["id"], match["upload"]) for file, match in named if match["id"] and file.is_notebook]
    dated = [match for match in people if re.fullmatch(r"20\d\d_\d\d?", f"{match['id']}_{match['upload']}")]
    return (
        len({match["id"] for match in people}) == len({(match["id"], match["name"]) for match in people})
        and len(uploads) == len(set(uploads))
        and not (people and all(is_title(match["name"], assignment) for match in people))
        and not (people and len(dated) == len(people))
    )


def _blackboard(named: Named) -> Layout:
    # Titles and usernames may both hold underscores. A receipt settles where one ends and the other starts.
    receipts = [(file, match) for file, match in named if not match["file"]]
    students = {match["head"]: found for file, match in receipts if (found := _on_receipt(file, match["head"]))}
    titles = [head.removesuffix(student.id) for head, student in students.items()]
    shared = os.path.commonprefix(titles or [match["head"] for _, match in named])  # noqa: RUF071  (not paths)
    title = shared[: shared.rfind("_") + 1]
    groups: dict[tuple[str, str], Named] = defaultdict(list)
    for file, match in named:
        groups[match["head"], match["when"]].append((file, match))
    attempts = []
    for (head, when), group in groups.items():
        username = head.removeprefix(title) if title else head.partition("_")[2]
        student = students.get(head, Student(username, "", {"username": username}))
        files = tuple(_own(file, match) for file, match in group if match["file"])
        moment = None
        with suppress(ValueError):
            moment = datetime.strptime(when, "%Y-%m-%d-%H-%M-%S")
        attempts.append(Attempt(student, group[0][0].source, files, moment))
    return Layout(attempts, [Skipped(file.source, "Blackboard's receipt") for file, _ in receipts])


def _on_receipt(receipt: File, head: str) -> Student | None:
    try:
        text = Reader(Sizes()).read(receipt, 2**20).decode("utf-8-sig", "replace")
    except Unreadable:
        return None
    line = re.match(r"[^:\n]+: *(.*?) *\(([^()\n]+)\)\s*$", text[:500].partition("\n")[0])
    if line and head.endswith("_" + line[2]):
        return Student(line[2], plain_name(line[1]), {"username": line[2]})
    return None


def _brightspace(named: Named) -> Layout:
    # One number is the student's and the other the assignment's. Were they the other way round, the class would merge.
    key = "folder" if len({match["id"] for _, match in named}) < len({match["folder"] for _, match in named}) else "id"
    groups: dict[str, dict[datetime | None, Named]] = defaultdict(lambda: defaultdict(list))
    for file, match in named:
        groups[match[key]][_brightspace_time(match)].append((file, match))
    attempts = []
    for number, uploads in groups.items():
        if None in uploads:  # their order is unknown, so they are one attempt
            uploads = {None: [pair for group in uploads.values() for pair in group]}
        own = []
        for moment, group in uploads.items():
            student = Student(number, group[0][1]["name"], {"brightspace": number})
            own.append(Attempt(student, group[0][0].source, tuple(_own(*pair) for pair in group), moment))
        # Uploads add up in Brightspace, so a student who mends the notebook does not send its module again.
        carried: dict[str, File] = {}
        for attempt in sorted(own, key=recency):
            carried |= {str(file.path): file for file in attempt.files if not file.is_work}
            work = [file for file in attempt.files if file.is_work]
            attempts.append(replace(attempt, files=(*work, *carried.values())))
    return Layout(attempts, [])


def _brightspace_time(match: re.Match[str]) -> datetime | None:
    from dateutil import parser

    if re.fullmatch(r"\d\d?\W\d\d?\W\d{4}", match["day"]):  # the day and the month could be either way round
        return None
    try:
        return parser.parse(
            f"{match['day']} {match['hour']}:{match['minute']} {(match['half'] or '').replace('.', '')}"
        )
    except (ValueError, OverflowError):
        return None
