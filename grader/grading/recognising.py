"""Recognise students whom the gradebook knows under another id, as when one run has a roster and the next has none."""

from collections import Counter, defaultdict
from dataclasses import replace

from grader.gradebook import Register, counting
from grader.gradebook.students import rename, students
from grader.submissions import Intake, Student, Submission, match_students
from grader.submissions.matching import LMS_NUMBERS


def recognised(register: Register, intake: Intake) -> Intake:
    """The intake under the gradebook's ids. Where the newcomer has a roster's id, the gradebook takes that instead."""
    known = {each.id: each for each in students(register)}
    arrivals = [*(each.student for each in intake.submissions), *intake.missing]
    newcomers = [each for each in arrivals if each.id not in known or not _is_same(each, known[each.id])]
    if not known or not newcomers:
        return intake
    present = {each.id for each in arrivals} - {each.id for each in newcomers}
    others = [each for each in known.values() if each.id not in present]
    sources = {each.student.id: each.source for each in intake.submissions}
    held = {each.id: attempt.source for each in others if (attempt := counting(register, each.id))}
    pairs = _certain_pairs(newcomers, others, sources, held)
    # A likeness of names is enough only where no attempt could displace another.
    for new, old in match_students(newcomers, others).pairs.items():
        harmless = newcomers[new].id not in sources or others[old].id not in held
        if harmless and new not in pairs and old not in pairs.values():
            pairs[new] = old
    ids = {}
    for position, newcomer in enumerate(newcomers):
        if position not in pairs:
            ids[newcomer.id] = f"{newcomer.id} (unmatched)" if newcomer.id in known else newcomer.id
        elif _is_from_roster(newcomer) and not _is_from_roster(others[pairs[position]]) and newcomer.id not in known:
            rename(register, others[pairs[position]].id, newcomer.id)
        else:
            ids[newcomer.id] = others[pairs[position]].id

    def student(each: Student) -> Student:
        return replace(each, id=ids.get(each.id, each.id))

    def submissions(group: tuple[Submission, ...]) -> tuple[Submission, ...]:
        return tuple(replace(each, student=student(each.student)) for each in group)

    return replace(
        intake,
        submissions=submissions(intake.submissions),
        earlier=submissions(intake.earlier),
        missing=tuple(map(student, intake.missing)),
    )


def _is_same(one: Student, other: Student) -> bool:
    """Moodle's participant 12 need not be the roster's student 12."""
    return one == other or bool(match_students([one], [other]).pairs)


def _is_from_roster(student: Student) -> bool:
    return bool(student.aliases.keys() - set(LMS_NUMBERS))


def _certain_pairs(
    newcomers: list[Student], others: list[Student], sources: dict[str, str], held: dict[str, str]
) -> dict[int, int]:
    """Those who share an identifier or the very file, with nobody else. A bare id is of no stated kind."""
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for position, other in enumerate(others):
        for label in _labels(other, held.get(other.id)):
            holders[label].add(position)
        if mailbox := other.aliases.get("email", "").partition("@")[0]:  # an emailed notebook is often named so
            holders["", mailbox].add(position)
    found = [
        set().union(*(holders.get(label, ()) for label in _labels(each, sources.get(each.id)))) for each in newcomers
    ]
    claims = Counter(position for group in found for position in group)
    return {new: min(group) for new, group in enumerate(found) if len(group) == 1 and claims[min(group)] == 1}


def _labels(student: Student, source: str | None) -> set[tuple[str, str]]:
    bare = [value for kind, value in student.aliases.items() if kind not in LMS_NUMBERS and not value.isdecimal()]
    labels = {*student.aliases.items(), *(("", value) for value in (bare if student.aliases else [student.id]))}
    return labels | {("source", source)} if source else labels
