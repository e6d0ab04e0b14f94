"""Read a date and time as people type them, refusing what could mean two moments."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.errors import UserError

_EXAMPLE = "write it like 2026-10-05 23:59"


def parse_moment(text: str, zone: tzinfo | str) -> datetime:
    """The moment that `text` names. `zone`, such as "Europe/Madrid", applies unless the text has its own offset."""
    zone = _zone(zone)
    written, label, offset = _read(text)
    if offset is not None:
        return written.replace(tzinfo=timezone(timedelta(seconds=offset)))
    # A clock change makes the two folds differ, both in the hour that it skips and in the hour that it repeats.
    first, second = (written.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.astimezone(UTC).astimezone(zone).replace(tzinfo=None) != written:
        raise UserError(f"{text!r} does not exist in {zone}, because the clocks go forward then; choose another time.")
    if label:
        for moment in (first, second):
            if moment.tzname() == label:
                return moment
        raise UserError(f"{text!r} names {label}, which is not the time in {zone} then; use an offset like -05:00.")
    if first.utcoffset() != second.utcoffset():
        raise UserError(f"{text!r} happens twice in {zone}, because the clocks go back; add an offset like {first:%z}.")
    return first


def _zone(zone: tzinfo | str) -> tzinfo:
    try:
        return ZoneInfo(zone) if isinstance(zone, str) else zone
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f"{zone!r} is not a time zone; use a name like America/New_York.") from None


def _read(text: str) -> tuple[datetime, str | None, int | None]:
    """The clock reading, the zone's abbreviation and the offset in seconds."""
    from dateutil import parser

    # dateutil reads "UTC+2" the POSIX way, as two hours west; people mean east.
    plain = re.sub(r"(?i)\b(?:UTC|GMT) ?(?=[+-]\d)", "", " ".join(text.split()))
    stated: tuple[str | None, int | None] = (None, None)

    def note_zone(label: str | None, offset: int | None) -> None:
        nonlocal stated
        stated = (label, offset)

    def reading(default: datetime, dayfirst: bool = False, yearfirst: bool = False) -> datetime:
        return parser.parse(plain, default=default, dayfirst=dayfirst, yearfirst=yearfirst, tzinfos=note_zone)

    early, late = datetime(2000, 1, 1), datetime(2004, 3, 3, 1)
    try:
        if len(plain) > 100:
            raise ValueError
        written, refilled = reading(early), reading(late)
        year_leads = re.search(r"(?<![\d:.+-])\d{4}[-/. ]+\d{1,2}[-/. ]+\d|^\d{8}", plain)
        other = written if year_leads else reading(early, dayfirst=True)
        if not re.search(r"\d{4}", plain) and other == written:
            other = reading(early, yearfirst=True)
        if abs(stated[1] or 0) > 14 * 3600 or not 1970 < written.year < 9999:
            raise ValueError
    except (ValueError, ArithmeticError):
        raise UserError(f"{text[:100]!r} is not a date and time; {_EXAMPLE}.") from None
    if written.date() != refilled.date():
        raise UserError(f"{text!r} lacks its year, month or day; {_EXAMPLE}.")
    if other != written:
        raise UserError(f"{text!r} could be {written:%d %B %Y} or {other:%d %B %Y}; {_EXAMPLE}.")
    if written != refilled:
        raise UserError(f"{text!r} has no time, so it could be the start or the end of that day; {_EXAMPLE}.")
    return written, *stated
