"""Read Gradescope's export, whose metadata file says whose each folder is."""

from collections import defaultdict
from typing import Any

from grader.errors import UserError
from grader.notebooks import Unreadable
from grader.submissions.attempts import Attempt, Layout, read_timestamp
from grader.submissions.files import File, Reader, plain_name
from grader.submissions.submission import Sizes, Skipped, Student

_METADATA = "submission_metadata.yml"
_MAX_BYTES = 200 * 2**20
_MAX_DEPTH = 100


def recognise_gradescope(files: list[File]) -> Layout | None:
    """One attempt for each submitter, so every member of a group gets the group's work."""
    metadata = next((file for file in files if file.path.parts == (_METADATA,)), None)
    if metadata is None:
        return None
    folders: dict[str, list[File]] = defaultdict(list)
    for file in files:
        if file is not metadata:
            folders[file.path.parts[0]].append(file)
    attempts = []
    for folder, record in _records(metadata).items():
        people = record.get(":submitters") if isinstance(record, dict) else None
        if not isinstance(people, list) or not (students := [one for one in map(_student, people) if one]):
            continue
        own = tuple(file.at(*(file.path.parts[1:] or file.path.parts)) for file in folders.pop(folder, []))
        moment = read_timestamp(created) if isinstance(created := record.get(":created_at"), str) else None
        source = metadata.source.removesuffix(_METADATA) + plain_name(folder)
        for student in students:
            # With only a name to go by, two submitters may be two people.
            unique = student if student.id else Student(f"{student.name} ({plain_name(folder)})", student.name)
            attempts.append(Attempt(unique, source, own, moment))
    strays = [file for group in folders.values() for file in group]
    return Layout(attempts, [Skipped(file.source, f"{_METADATA} names no student for it") for file in strays])


def _student(person: Any) -> Student | None:
    if not isinstance(person, dict):
        return None
    name, email, sid = (
        plain_name(value).strip() if isinstance(value := person.get(key), str) else ""
        for key in (":name", ":email", ":sid")
    )
    aliases = {kind: value for kind, value in (("email", email), ("sid", sid)) if value not in ("", "~", "null")}
    return Student(next(iter(aliases.values()), ""), name, aliases) if name or aliases else None


def _records(metadata: File) -> dict[str, Any]:
    import yaml

    # The base loader leaves every value as text, so an id such as 0042 is not read as an octal number.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    damaged = UserError(f"{metadata.source} cannot be read; export the submissions from Gradescope again.")
    try:
        data = Reader(Sizes()).read(metadata, _MAX_BYTES)
        depth = 0
        for event in yaml.parse(data, loader):  # the C loader has no guard of its own against deep nesting
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                raise damaged
        records = yaml.load(data, loader)
    except (yaml.YAMLError, Unreadable):
        raise damaged from None
    if not isinstance(records, dict):
        raise damaged
    return records
