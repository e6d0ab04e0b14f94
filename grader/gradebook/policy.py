"""The due date, the late penalty, extensions and overrides; and what lateness costs under them."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from .book import Register
from .stored import dump, load
from .students import Directory

PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}


@dataclass(frozen=True)
class Policy:
    """`penalty` and `most` are shares of the earned points."""

    due: datetime | None = None
    timezone: str = ""  # an IANA name; without one, the due date's own offset serves
    penalty: float = 0.0
    per: Literal["once", "day", "hour"] = "once"
    most: float = 1.0
    grace_minutes: float = 0.0

    @property
    def zone(self) -> tzinfo | None:
        """The zone of the due date, and of submission times that name none."""
        return ZoneInfo(self.timezone) if self.timezone else self.due.tzinfo if self.due else None


@dataclass(frozen=True)
class Extension:
    """A due date of one's own, or days beyond the class's. With neither, lateness is excused."""

    until: datetime | None = None
    days: float | None = None


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    penalty: float = 0.0
    doubt: str = ""  # for the instructor, where the download does not settle it


def lateness(policy: Policy, extension: Extension | None, submitted_at: datetime | None, flagged: bool) -> Lateness:
    """Charges only what is certain. A time decides if there is one and a due date; else the LMS's flag does."""
    if extension == Extension():
        return Lateness()
    due = _due(policy, extension)
    if submitted_at and due:
        handed_in = submitted_at if submitted_at.tzinfo else submitted_at.replace(tzinfo=policy.zone or due.tzinfo)
        # Within one zone Python subtracts wall clocks, which is an hour out across a change of daylight saving.
        overdue = handed_in.astimezone(UTC) - due.astimezone(UTC)
        if overdue <= timedelta(minutes=policy.grace_minutes):
            return Lateness()
        periods = 1 if policy.per == "once" else math.ceil(overdue / PERIODS[policy.per])
        return Lateness(True, round(min(policy.penalty * periods, policy.most), 10))
    if not flagged:
        return Lateness()
    if extension:
        return Lateness(doubt="Flagged late with no time given, so it was taken to be within the extension.")
    unknown = policy.penalty and policy.per != "once"
    doubt = f"Flagged late with no time given, so one {policy.per} was charged." if unknown else ""
    return Lateness(True, min(policy.penalty, policy.most), doubt)


def _due(policy: Policy, extension: Extension | None) -> datetime | None:
    if extension and extension.until:
        return extension.until
    if extension and extension.days and policy.due:
        return policy.due.astimezone(policy.zone) + timedelta(days=extension.days)
    return policy.due


def read_policy(register: Register) -> Policy:
    row = register.one("assignments", "policy")
    return load(Policy, row[0]) if row and row[0] != "{}" else Policy()


def save_policy(register: Register, policy: Policy) -> None:
    register.set(policy=dump(policy))


def extensions(register: Register) -> dict[str, Extension]:
    """By the id or the name under which each was granted, the latest last."""
    rows = register.rows("SELECT who, extension FROM extensions WHERE assignment = :assignment ORDER BY rowid")
    return {who: load(Extension, text) for who, text in rows}


def extensions_by_student(register: Register, directory: Directory) -> dict[str, Extension]:
    return {found[0]: each for who, each in extensions(register).items() if len(found := directory.find(who)) == 1}


def unmatched_extensions(register: Register, directory: Directory) -> list[str]:
    return [who for who in extensions(register) if len(directory.find(who)) != 1]


def extend(register: Register, who: str, extension: Extension) -> None:
    register.put("extensions", who=who, extension=dump(extension))


def revoke_extension(register: Register, directory: Directory, who: str) -> bool:
    """Whether there was one, under any of the student's names."""
    held = extensions(register)
    # One that was granted ahead, under what proved to be two students' name, goes by that name.
    student = None if who in held and len(directory.find(who)) > 1 else directory.identify(who)
    granted = [name for name in held if name == who or directory.find(name) == [student]]
    for name in granted:
        register.delete("extensions", who=name)
    return bool(granted)


def override(register: Register, student: str, digest: str | None, score: float, reason: str) -> None:
    register.put("overrides", student=student, digest=digest, score=score, reason=reason)


def revoke_override(register: Register, student: str) -> bool:
    """Whether there was one."""
    found = register.one("overrides", student=student) is not None
    register.delete("overrides", student=student)
    return found
