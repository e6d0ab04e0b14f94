"""Whether one answer is the expected one, under an exercise's rule."""

import re

import numpy as np

from .closeness import Match, closeness
from .designs import design_flaw, formula_flaw, model_flaw
from .distributions import FORMS, distribution_flaw
from .key import Rule
from .labels import canonical, orders
from .plots import plot_flaw
from .shapes import lined_up, readings, squeezed
from .values import Array, Group, Model, Plot, Value


def compare(expected: Value, actual: Value, rule: Rule) -> Match:
    if (flaw := structural_flaw(expected, actual, rule)) is not None:
        return Match.NO if flaw else Match.EXACT
    if isinstance(expected, Array):
        wanted = squeezed(expected)
        return max((_elements(wanted, each, rule) for each in lined_up(wanted, actual)), default=Match.NO)
    if isinstance(expected, Group):
        if isinstance(actual, Group) and len(actual.items) == len(expected.items):
            return max(
                min(compare(part, actual.items[at], rule) for part, at in zip(expected.items, order, strict=True))
                for order in orders(expected.labels, actual.labels, len(expected.items))
            )
        return max((compare(array, actual, rule) for array in readings(expected)), default=Match.NO)
    return Match.NO


def structural_flaw(expected: Value, actual: Value, rule: Rule) -> str | None:
    """For designs, models, plots and sets of names: what is wrong, or "". None for anything else."""
    match expected, actual:
        case Plot(), Plot() if rule.form in FORMS:
            return distribution_flaw(expected, actual, rule.form)
        case Plot(), Plot():
            return plot_flaw(expected, actual)
        case Model(library="formula"), Model():
            return formula_flaw(expected, actual, rule)
        case Model(), Model():
            return model_flaw(expected, actual, rule)
        case Array(), Array() | Group() if rule.form in ("design", "columns") and expected.numbers.ndim:
            return design_flaw(expected, actual, rule)
        case Array(), Array() | Group() if rule.form == "names":
            return _names_flaw(expected, actual)
    return None


def words(value: Value) -> list[str]:
    """The names in a list, or in one text such as "TV, radio" or "a and c"."""
    arrays = readings(value)
    if not arrays or arrays[0].texts is None:
        return []
    parts = (part.strip() for text in arrays[0].texts.ravel() for part in re.split(r"[,;+&]| and ", text or ""))
    return [part for part in parts if part]


def _names_flaw(expected: Array, actual: Value) -> str:
    wanted, given = ({canonical(word) for word in words(value)} for value in (expected, actual))
    if not given and not (isinstance(actual, Array) and actual.numbers.size == 0):
        return "The answer should be names, as text."
    if wanted == given:
        return ""
    if given < wanted:
        return "The names given belong, but at least one is missing."
    return "At least one name does not belong." if given > wanted else "These are not the expected names."


def _elements(expected: Array, actual: Array, rule: Rule) -> Match:
    if expected.texts is not None or actual.texts is not None:
        if expected.texts is None or actual.texts is None:
            return Match.NO
        pairs = zip(expected.texts.ravel(), actual.texts.ravel(), strict=True)
        if any((one and canonical(one)) != (other and canonical(other)) for one, other in pairs):
            return Match.NO
    return closeness(np.atleast_1d(expected.numbers), np.atleast_1d(actual.numbers), rule)
