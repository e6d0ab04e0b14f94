"""Compare design matrices, formulas and fitted models by what they span and fit, whatever their coding.

Each function returns what is wrong, in words for the student, or an empty string.
"""

import numpy as np
from numpy.typing import NDArray

from .closeness import closeness
from .key import Rule
from .labels import orders
from .shapes import readings
from .values import Array, Model, Numbers, Value

LIBRARIES = {"statsmodels": "statsmodels", "sklearn": "scikit-learn"}
_DEPENDENT = 1e-10  # a singular value this far below the largest is zero
_OUTSIDE = 1e-6  # a unit column with more than this left over lies outside a span


def design_flaw(expected: Array, actual: Value, rule: Rule) -> str:
    wanted = _matrix(expected)
    arrays = [each for each in readings(actual) if each.numbers.shape[:1] == wanted.shape[:1] and each.numbers.ndim < 3]
    if not arrays:
        return "A design has one row for each observation and one column for each coefficient; this has another shape."
    if arrays[0].texts is not None:
        return "The design still holds text. Every column must be numeric."
    given = _matrix(arrays[0])
    if not np.isfinite(given).all():
        return "The design holds NaN or infinite values."
    flaws = [_coding_flaw(expected, given[rows], rule) for rows in orders(expected.rows, arrays[0].rows, len(given))]
    return flaws[0] if all(flaws) else ""


def _coding_flaw(expected: Array, given: Numbers, rule: Rule) -> str:
    wanted = _matrix(expected)
    if flaw := _span_flaw(expected, given):
        return "The rows are not in the order of the data's." if _reordered(wanted, given) else flaw
    if rule.form == "columns":
        return "" if _same_columns(wanted, given, rule) else "The columns span the right space, in another coding."
    if given.shape[1] > wanted.shape[1]:
        return "The design does not have full rank: one column is a combination of the others."
    return "" if given.shape == wanted.shape else "The design has fewer columns than were asked for."


def formula_flaw(expected: Model, actual: Model, rule: Rule) -> str:
    if actual.library != "formula":
        return "The answer should be the formula itself, as text, not a fitted model."
    if expected.response is not None:
        if actual.response is None:
            return "The formula needs one numeric response, on the left of `~`."
        if expected.response.shape == actual.response.shape and not closeness(expected.response, actual.response, rule):
            return "The response, on the left of `~`, is not the one asked for."
    return design_flaw(expected.design, actual.design, rule)


def model_flaw(expected: Model, actual: Model, rule: Rule) -> str:
    if actual.fitted is None or actual.response is None or expected.fitted is None or expected.response is None:
        return "The answer should be a fitted model with one response."
    if flaw := _library_flaw(expected, actual, rule):
        return flaw
    if len(actual.fitted) != len(expected.fitted):
        more = "more" if len(actual.fitted) > len(expected.fitted) else "fewer"
        return f"The model was fitted on {more} rows than it should be."
    rows = np.arange(len(actual.fitted))
    if not closeness(expected.response, actual.response, rule):  # the student may have sorted the table
        rows[np.lexsort((expected.fitted, expected.response))] = np.lexsort((actual.fitted, actual.response))
        if not closeness(expected.response, actual.response[rows], rule):
            return "The model was fitted to another response, or on other rows."
    design = actual.design.numbers[rows]
    if not np.isfinite(design).all():
        return "The model's design holds NaN or infinite values."
    fits = np.abs(actual.fitted[rows] - expected.fitted).max() <= rule.tolerance * _scale(expected.response)
    if fits and _basis(design).shape[1] == _basis(expected.design.numbers).shape[1]:
        return ""
    return _span_flaw(expected.design, design) or "The terms are right, but the fit is not that of least squares."


def _library_flaw(expected: Model, actual: Model, rule: Rule) -> str:
    if rule.library != "pipeline":
        wrong = rule.library and actual.library != rule.library
        return f"This exercise asks for a model from {LIBRARIES[rule.library]}." if wrong else ""
    # `expected` may be a known mistake, which a model with the same fault has to match.
    if expected.pipeline != actual.pipeline:
        return "This exercise asks for a scikit-learn pipeline, with a step that prepares the inputs before the model."
    if expected.inputs and actual.inputs is not None and not (actual.inputs and {*actual.inputs} <= {*expected.inputs}):
        return "The pipeline was fitted to inputs that were prepared outside it. It should take the table itself."
    return ""


def _scale(response: Numbers) -> float:
    return float(response.std() + 1e-4 * np.abs(response).max())


def _matrix(array: Array) -> Numbers:
    return array.numbers.reshape(len(array.numbers), -1) if array.numbers.size else np.zeros((len(array.numbers), 0))


def _unit(matrix: Numbers) -> Numbers:
    largest = np.abs(matrix).max(axis=0, initial=0)
    matrix = matrix / np.where(largest > 0, largest, 1)  # so that squares cannot overflow
    return np.asarray(matrix / np.where(largest > 0, np.linalg.norm(matrix, axis=0), 1))


def _basis(matrix: Numbers) -> Numbers:
    vectors, sizes, _ = np.linalg.svd(_unit(matrix), full_matrices=False)
    return np.asarray(vectors[:, sizes > _DEPENDENT * sizes.max(initial=0)])


def _outside(columns: Numbers, span: Numbers) -> NDArray[np.bool_]:
    basis, unit = _basis(span), _unit(columns)
    return np.asarray(np.linalg.norm(unit - basis @ (basis.T @ unit), axis=0) > _OUTSIDE)


def _span_flaw(expected: Array, given: Numbers) -> str:
    wanted = _matrix(expected)
    missing, extra = _outside(wanted, given), _outside(given, wanted).any()
    if not missing.any():
        return "It has a term that was not asked for." if extra else ""
    names = [name for name, absent in zip(expected.columns or (), missing, strict=False) if absent]
    listed = ", ".join(f"`{name}`" for name in names[:6]) + (" and more" if len(names) > 6 else "")
    lacks = f"These terms are missing: {listed}." if names else "A term is missing."
    return lacks + (" It also has a term that was not asked for." if extra else "")


def _reordered(wanted: Numbers, given: Numbers) -> bool:
    """Leverages depend on the span alone, and move with their rows. Balanced designs share them by coincidence."""
    ours, theirs = (np.sort(np.square(_basis(each)).sum(axis=1)) for each in (wanted, given))
    return len(np.unique(ours.round(9))) > len(ours) / 2 and np.allclose(ours, theirs, rtol=1e-6, atol=0)


def _same_columns(wanted: Numbers, given: Numbers, rule: Rule) -> bool:
    if wanted.shape != given.shape:
        return False
    return all(
        any(closeness(one, other, rule) for other in second.T)
        for first, second in ((wanted, given), (given, wanted))
        for one in first.T
    )
