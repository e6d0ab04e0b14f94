from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UserError
from grader.sheets import parse_moment

ZONE = "America/New_York"


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-05 23:00",
        " 2026/10/05 11 PM ",
        "Oct 5, 2026 11:00 pm",
        "Monday, 5 October 2026, 23:00",
        "2026-10-05 23:00 EDT",
        "2026-10-06T03:00Z",
        "2026-10-06 05:00 UTC+2",
        "2026-10-05 20:00 -0700",
    ],
)
def test_spellings_of_one_moment_agree(text):
    assert parse_moment(text, ZONE) == datetime(2026, 10, 6, 3, tzinfo=UTC)


@pytest.mark.parametrize("text", ["25/10/2026 09:00", "10/25/2026 9:00", "25.10.2026 09:00"])
def test_a_day_over_twelve_settles_the_order(text):
    assert parse_moment(text, UTC) == datetime(2026, 10, 25, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("05/10/2026 23:00", "could be 10 May 2026 or 05 October 2026"),
        ("26-10-25 23:00", "could be"),
        ("Oct 5 23:00", "lacks its year"),
        ("2026-10-05", "no time"),
        ("2026-11-01 01:30", "twice"),
        ("2026-03-08 02:30", "does not exist"),
        ("2026-10-05 23:00 IST", "IST"),
        ("2026-13-05 10:00", "not a date"),
        ("soon", "not a date"),
        ("", "not a date"),
    ],
)
def test_doubt_is_refused_with_its_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_moment(text, ZONE)


def test_an_unknown_zone_is_refused():
    with pytest.raises(UserError, match="not a time zone"):
        parse_moment("2026-10-05 23:00", "Eastern")


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1), timezones=st.just(UTC)))
def test_iso_times_are_read_exactly(moment):
    assert parse_moment(moment.isoformat(), ZONE) == moment
