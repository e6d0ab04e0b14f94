"""Say how a wrong answer differs when no known mistake explains it, without giving away a hidden value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .closeness import FEWEST_DIGITS, Match, agree, is_rounding
from .compare import compare, structural_flaw
from .key import CaseKey, Rule
from .previews import describe
from .shapes import lined_up, readings
from .values import NOTHING, Array, Numbers, Value


@dataclass(frozen=True)
class Trial:
    """One case: what was expected, what came back, and how they compare."""

    case: CaseKey
    expected: Value
    actual: Value
    match: Match
    printed: bool = False


def diagnose(name: str, trials: Sequence[Trial], rule: Rule) -> str:
    """`trials` holds at least one that failed."""
    failed = [trial for trial in trials if not trial.match]
    first = failed[0]
    is_function = first.case.inputs is not None
    if first.actual == NOTHING:
        if not is_function:
            return f"`{name}` is `None`. `print` and `plt.show` display a result, but give none back."
        return f"`{name}` returns nothing. " + (
            "It prints its result; use `return` instead." if first.printed else "End it with a `return` statement."
        )
    if _ignores_input(trials, rule) and not _is_undefined(first):
        return (
            f"`{name}` gives the same result for every input. Use its parameters, "
            "not a variable from elsewhere in the notebook or a typed number."
        )
    said = structural_flaw(first.expected, first.actual, rule) or _difference(name, trials, rule)
    if len(failed) < len(trials):
        cases = ", ".join(f"“{trial.case.name}”" for trial in failed)
        said += f" It is right on some cases, and fails on {cases}"
        said += "." if any(trial.case.public for trial in failed) else ": look for something that it assumes."
    return said


def aligned(trial: Trial) -> tuple[Array, Numbers] | None:
    """The expected array and the student's numbers in its order, where they have one shape."""
    for wanted in readings(trial.expected)[:1]:
        for given in lined_up(wanted, trial.actual):
            if wanted.texts is None and given.texts is None:
                return wanted, given.numbers
    return None


def _ignores_input(trials: Sequence[Trial], rule: Rule) -> bool:
    first, *others = trials
    return all(compare(first.actual, other.actual, rule) for other in others) and any(
        not compare(first.expected, other.expected, rule) for other in others
    )


def _is_undefined(trial: Trial) -> bool:
    return (pair := aligned(trial)) is not None and not np.isfinite(pair[1]).all()


def _difference(name: str, trials: Sequence[Trial], rule: Rule) -> str:
    failed = [trial for trial in trials if not trial.match]
    first = failed[0]
    if aligned(first) is None:
        verb = "is" if first.case.inputs is None else "returns"
        got, wanted = describe(first.actual), describe(first.expected)
        if got == wanted:
            return f"`{name}` has the right form, but not the expected contents."
        return f"`{name}` {verb} {got}, where the answer is {wanted}."
    pairs = [pair for trial in failed if (pair := aligned(trial))]
    expected = np.concatenate([wanted.numbers.ravel() for wanted, _ in pairs])
    actual = np.concatenate([given.ravel() for _, given in pairs])
    if not np.isfinite(actual).all():
        return "The result holds NaN or infinity. Look for a division by zero, or for labels that do not line up."
    if agree(expected, -actual, rule).all():
        return "The size is right, but the sign is reversed."
    if _is_coarse(expected, actual, rule) and all(_is_short(trial) for trial in trials if trial.match):
        return f"The result is rounded too far. Leave it unrounded, or keep {FEWEST_DIGITS} significant digits."
    if all(agree(np.sort(wanted.numbers, None), np.sort(given, None), rule).all() for wanted, given in pairs):
        return "The right numbers are there, but in another order or under other labels."
    if len(failed) == len(trials) and (factor := _factor(expected, actual)):
        return f"The result is always {factor:.4g} times the expected one."
    return _parts(pairs, rule) or "The result has the right form, but not the expected value."


def _is_coarse(expected: Numbers, actual: Numbers, rule: Rule) -> bool:
    by_decimals = any(np.array_equal(np.round(expected, decimals), actual) for decimals in range(8))
    by_digits = (agree(expected, actual, rule) | is_rounding(expected, actual, range(2, 8))).all()
    return bool(actual.any() and (by_decimals or by_digits))


def _is_short(trial: Trial) -> bool:
    """An answer that keeps all its digits on another case was cut off at a bound here, not rounded."""
    return (pair := aligned(trial)) is not None and bool(is_rounding(pair[0].numbers, pair[1], range(2, 8)).any())


def _factor(expected: Numbers, actual: Numbers) -> float | None:
    """A ratio that holds for several different numbers; from a single one, it would reveal that number."""
    sizeable = np.abs(expected) > 1e-9 * np.abs(expected).max()
    if len(np.unique(np.abs(expected[sizeable]))) < 2:
        return None
    ratios = actual[sizeable] / expected[sizeable]
    return float(ratios[0]) if ratios[0] and np.allclose(ratios, ratios[0], rtol=1e-6, atol=0) else None


def _parts(pairs: Sequence[tuple[Array, Numbers]], rule: Rule) -> str:
    """Which named elements or columns are right on every case."""
    labels = pairs[0][0].columns or pairs[0][0].rows
    if not labels or len(labels) > 12 or any((wanted.columns or wanted.rows) != labels for wanted, _ in pairs):
        return ""
    if pairs[0][0].numbers.shape[-1] != len(labels):
        return ""
    right = np.vstack([agree(wanted.numbers, given, rule) for wanted, given in pairs]).all(axis=0)
    if not right.any():
        return ""
    good, bad = (", ".join(f"`{label}`" for label in np.array(labels)[part]) for part in (right, ~right))
    return f"Right: {good}. Not right: {bad}."
