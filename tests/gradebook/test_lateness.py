from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.gradebook.policy import Extension, Lateness, Policy, lateness

DUE = datetime.fromisoformat("2026-10-31T12:00:00-04:00")  # the clocks go back that night
DAILY = Policy(DUE, "America/New_York", 0.1, "day", most=0.25)


@pytest.mark.parametrize(("seconds", "penalty"), [(0, 0), (1, 0.1), (86400, 0.1), (86401, 0.2), (10**7, 0.25)])
def test_each_day_begun_costs_up_to_the_most(seconds, penalty):
    assert lateness(DAILY, None, DUE + timedelta(seconds=seconds), False) == Lateness(seconds > 0, penalty)


def test_a_time_without_a_zone_is_in_the_policys():
    assert not lateness(DAILY, None, datetime(2026, 10, 31, 11, 59), False).late
    assert lateness(DAILY, None, datetime(2026, 10, 31, 12, 1), False).late


def test_extra_days_keep_the_hour_across_a_change_of_the_clocks():
    assert not lateness(DAILY, Extension(days=2), datetime(2026, 11, 2, 17, tzinfo=UTC), False).late
    assert lateness(DAILY, Extension(days=2), datetime(2026, 11, 2, 17, 1, tzinfo=UTC), False).late


def test_grace_lets_a_few_minutes_pass():
    policy = replace(DAILY, grace_minutes=5)
    assert [lateness(policy, None, DUE + timedelta(minutes=n), False).late for n in (5, 6)] == [False, True]


def test_a_file_with_no_time_is_never_late():
    assert lateness(DAILY, None, None, False) == Lateness()


def test_a_flag_alone_costs_only_what_is_certain():
    assert lateness(Policy(penalty=0.2), None, None, True) == Lateness(True, 0.2)
    daily = lateness(DAILY, None, None, True)
    assert daily.penalty == 0.1 and "one day" in daily.doubt
    extended = lateness(DAILY, Extension(days=1), None, True)
    assert extended.penalty == 0 and extended.doubt
    assert lateness(DAILY, Extension(), None, True) == Lateness()


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(-(10**4), 10**4), st.integers(0, 10**4), st.floats(0.01, 9))
def test_handing_in_sooner_or_with_an_extension_never_costs_more(minutes, sooner, days):
    def cost(offset, extension=None):
        return lateness(DAILY, extension, DUE + timedelta(minutes=offset), False).penalty

    assert cost(minutes - sooner) <= cost(minutes) and cost(minutes, Extension(days=days)) <= cost(minutes)
