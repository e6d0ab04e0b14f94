"""When two arrays of numbers, already lined up, are the same answer."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from .key import Rule
from .values import Numbers

NOISE = 1e-10  # of an array's largest element: what floating point leaves of an exact zero
TINY_P = 1e-12
P_NOISE = 1e-14  # 1 - cdf is no more exact than this
FEWEST_DIGITS = 4


class Match(IntEnum):
    """Ordered, so that `min` combines the parts of an answer and `max` its possible readings."""

    NO = 0
    ROUNDED = 1
    EXACT = 2


def closeness(expected: Numbers, actual: Numbers, rule: Rule) -> Match:
    close = agree(expected, actual, rule)
    if close.all():
        return Match.EXACT
    rounded = close | is_rounding(expected, actual, range(FEWEST_DIGITS, 8))
    if rounded.all():
        return Match.ROUNDED
    # `array.round(4)` leaves fewer digits of a small element, which is fine while the largest keeps four.
    if expected.size > 1 and rounded.flat[np.argmax(np.abs(expected))] and actual.any():
        for decimals in range(FEWEST_DIGITS, 12):
            if np.allclose(np.round(expected, decimals), actual, rtol=1e-12, atol=0):
                return Match.ROUNDED if (close | (actual != 0)).mean() > 0.9 else Match.NO
    return Match.NO


def agree(expected: Numbers, actual: Numbers, rule: Rule) -> NDArray[np.bool_]:
    """Element by element, within the rule's tolerance. NaN and infinity match only themselves."""
    finite = np.isfinite(expected)
    size = np.abs(np.where(finite, expected, 0))
    floor = P_NOISE if rule.p_values else NOISE * size.max(initial=0)
    with np.errstate(all="ignore"):
        close = finite & (np.abs(actual - expected) <= rule.tolerance * size + floor)
    close |= (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    if rule.p_values:
        close |= (expected >= 0) & (expected < TINY_P) & (actual >= 0) & (actual < TINY_P)
    return np.asarray(close | (finite & (size < rule.zero) & (np.abs(actual) < rule.zero)))


def is_rounding(expected: Numbers, actual: Numbers, digits: range) -> NDArray[np.bool_]:
    """Which elements are the expected one, rounded to one of these numbers of significant digits."""
    found = np.zeros(expected.shape, dtype=bool)
    with np.errstate(all="ignore"):
        leading = np.floor(np.log10(np.abs(expected)))
        for count in digits:
            unit = 10.0 ** (leading - count + 1)
            steps = actual / unit
            found |= (np.abs(steps - np.round(steps)) < 1e-6) & (np.abs(steps - expected / unit) <= 0.5 + 1e-6)
    return found
