"""Pair students with the people on a roster or an LMS's sheet, only where one pairing is possible."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.sheets import fold
from grader.submissions.submission import Student

# An LMS's own numbers mean nothing outside it: participant 12 in Moodle is not the roster's student 12.
LMS_NUMBERS = ("canvas", "moodle", "brightspace")
LOGIN = "github login"  # as a roster lists it; the alias "github" is the account's number


@dataclass(frozen=True)
class Matches:
    """Positions in the two lists that were compared."""

    pairs: dict[int, int]  # student to person
    doubtful: frozenset[int]  # people whom an unpaired student might be


def match_students(students: Sequence[Student], people: Sequence[Student]) -> Matches:
    """Match by identifiers, and then by a name that nobody else on either side has."""
    pairs: dict[int, int] = {}
    suspects: dict[int, set[int]] = defaultdict(set)
    for keys in (_labelled, _identifiers, _without_zeros, _names):
        holders: dict[str, set[int]] = defaultdict(set)
        for position, person in enumerate(people):
            for key in keys(person):
                holders[key].add(position)
        claims: dict[int, list[int]] = defaultdict(list)
        taken = set(pairs.values())
        candidates = {}
        for position, student in enumerate(students):
            if position not in pairs:
                found = {holder for key in keys(student) for holder in holders.get(key, ())}
                candidates[position] = {one for one in found if not _differ(student, people[one], keys)}
                suspects[position] |= candidates[position]
                for one in candidates[position]:
                    claims[one].append(position)
        for one, (position, *rivals) in claims.items():
            if not rivals and one not in taken and len(candidates[position]) == 1:
                pairs[position] = one
    doubtful = {one for position, found in suspects.items() if position not in pairs for one in found}
    return Matches(pairs, frozenset(doubtful))


def _labelled(student: Student) -> set[str]:
    return {f"{kind}:{value.casefold()}" for kind, value in student.aliases.items()}


def _identifiers(student: Student) -> set[str]:
    values = {value.casefold() for value in (student.id, *student.aliases.values())}
    return values | {value.partition("@")[0] for value in values}


def _without_zeros(student: Student) -> set[str]:
    """Spreadsheets drop an id's leading zeros."""
    return {value.lstrip("0") for value in _identifiers(student) if value.isdecimal()}


def _names(student: Student) -> set[str]:
    return spellings(student.name or student.id)


def spellings(name: str) -> set[str]:
    """The name run together, starting from each of its words, since systems disagree on which comes first."""
    words = [fold(word) for word in re.split(r"[\s,_.]+", name)[:12]]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))} - {""}


def _differ(student: Student, person: Student, keys: Callable[[Student], set[str]]) -> bool:
    """Whether something shows these to be two people, although `keys` found them alike."""
    if "github" in student.aliases and LOGIN in person.aliases and LOGIN not in student.aliases:
        # Anyone may register a login that is like a classmate's name, so only the listed one will do.
        return student.id.casefold() != person.aliases[LOGIN].casefold()
    for kind in student.aliases.keys() & person.aliases.keys():
        ours, theirs = (one.aliases[kind].casefold().lstrip("0") for one in (student, person))
        if ours != theirs and (keys is not _labelled or kind in ("canvas", "moodle")):
            return True
    if keys in (_labelled, _names) or not student.name or not person.name or _names(student) & _names(person):
        return False
    shared = keys(student) & keys(person)
    numbers = {one.aliases.get(kind, "").lstrip("0") for one in (student, person) for kind in LMS_NUMBERS}
    same_lms = any(kind in student.aliases and kind in person.aliases for kind in LMS_NUMBERS)
    return not same_lms and all(value.lstrip("0") in numbers for value in shared)
