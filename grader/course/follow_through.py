"""Work out the key that follows a student's earlier slips.

Only a student's numbers reach the references. Their text never does, since a reference may put it in a formula.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grader.answers.capture import capture
from grader.authoring.exercises import Exercise
from grader.errors import UserError
from grader.judging.judge import Deviations
from grader.judging.key import CaseKey, ExerciseKey
from grader.judging.labels import orders, picked
from grader.judging.previews import describe
from grader.judging.shapes import lined_up, squeezed
from grader.judging.values import Array, Model, Value, read

from .draws import Draw
from .keys import distinct_mistakes, exercise_key, tried
from .refitting import refitted
from .solutions import blamed_on

FEWEST_ROWS = 10  # a shorter table is a summary, or too little data for a match to be evidence
MOST_GROWTH = 10  # times the reference's rows, which bounds the work that a student can cause


def followed_key(draw: Draw, name: str, deviations: Deviations) -> ExerciseKey | None:
    exercises, followed, changed = draw.solutions.exercises, replace(draw, known={}), False
    try:
        for earlier in (each for each in exercises if each in deviations):
            if (own := _stand_in(draw, followed, exercises[earlier], deviations[earlier])) is not None:
                followed.known[earlier], changed = own, True
        if not changed:
            return None
        key = exercise_key(followed, exercises[name])
    except UserError:  # the reference cannot work with what the student has
        return None
    if _is_void(read(key.cases[0].expected)):
        return None
    return replace(key, mistakes=distinct_mistakes(key), cases=(*key.cases, *_other_routes(followed, key)))


def _other_routes(draw: Draw, key: ExerciseKey) -> tuple[CaseKey, ...]:
    """Right methods can part ways after a slip, as cor(y, ŷ)² and 1 − RSS/TSS do without an intercept."""
    exercise, case = draw.solutions.exercises[key.name], key.cases[0]
    form = describe(read(case.expected))
    results = filter(None, (tried(draw, exercise, function, case) for function in exercise.accepted))
    fair = (result for result in results if describe(value := read(result)) == form and not _is_void(value))
    return tuple(replace(case, expected=result) for result in fair)


def _is_void(expected: Value) -> bool:
    """An earlier value such as all zeros makes right and wrong methods agree, and then a match is no evidence."""
    return isinstance(expected, Array) and not (np.nan_to_num(expected.numbers).any() or expected.texts is not None)


def _stand_in(draw: Draw, followed: Draw, exercise: Exercise, deviation: str | Value) -> Any:
    """What later references get in place of this answer, or None. `followed` holds the slips before it."""
    try:
        with blamed_on(draw.solutions.root):
            like = followed.evaluated(exercise.reference)
    except UserError:
        like = draw.bound(exercise.name)
    if not isinstance(deviation, str):
        return _revived(deviation, like)
    with blamed_on(draw.solutions.root):
        made = followed.evaluated(next(each.function for each in exercise.mistakes if each.name == deviation))
    if hasattr(like, "model") and not hasattr(getattr(made, "model", None), "formula"):
        # A mistake that was fitted on arrays cannot predict from a table as it stands.
        return _revived(read(capture(made)), like) or made
    return made


def _revived(value: Value, like: Any) -> Any:
    """A student's numbers in the type of the reference's answer."""
    if isinstance(value, Model):
        return refitted(value, like)
    if isinstance(value, Array) and isinstance(like, pd.DataFrame) and (table := _own_rows(value, like)) is not None:
        return table
    wanted = read(capture(like))
    given = next(lined_up(squeezed(wanted), value), None) if isinstance(wanted, Array) else None
    if given is None or given.texts is not None or not np.isfinite(given.numbers).all():
        return None
    numbers = given.numbers.reshape(np.shape(like)) if not isinstance(like, dict) else given.numbers
    match like:
        case pd.DataFrame():
            return pd.DataFrame(numbers, like.index, like.columns)
        case pd.Series():
            return pd.Series(numbers, like.index, name=like.name)
        case dict():
            return dict(zip(like, numbers.ravel().tolist(), strict=True))
        case tuple() if hasattr(like, "_make"):
            return like._make(numbers.tolist())
        case int() | np.integer() if float(numbers).is_integer():
            return int(numbers) if abs(numbers) <= 100 * abs(int(like)) + 100 else None  # it may size an array
    return numbers.copy() if numbers.ndim else float(numbers)


def _own_rows(given: Array, like: pd.DataFrame) -> pd.DataFrame | None:
    """A table of observations with the reference's columns, and the student's rows in the student's order."""
    if given.numbers.ndim != 2 or not pd.api.types.is_integer_dtype(like.index) or len(like) < FEWEST_ROWS:
        return None
    rows, width = given.numbers.shape
    names = tuple(map(str, like.columns))
    places = next(orders(names, given.columns, width)) if width == len(names) else picked(names, given.columns)
    if places is None or not FEWEST_ROWS <= rows <= MOST_GROWTH * len(like):
        return None
    columns = [_own_column(given, place, like.iloc[:, at]) for at, place in enumerate(places)]
    if any(column is None for column in columns):
        return None
    table = pd.concat(columns, axis=1)
    if given.rows and all(re.fullmatch(r"[0-9]{1,9}", label) for label in given.rows):
        table.index = pd.Index([int(label) for label in given.rows])
    return table


def _own_column(given: Array, place: int, like: pd.Series) -> pd.Series | None:
    if not pd.api.types.is_numeric_dtype(like):
        # A student's text only picks among the reference's own values.
        cells = given.numbers[:, place] if given.texts is None else given.texts[:, place]
        levels = like.drop_duplicates()
        found = pd.Index(levels.astype(object)).get_indexer(pd.Index(cells, dtype=object))
        return levels.iloc[found].reset_index(drop=True) if (found >= 0).all() else None
    column = pd.Series(given.numbers[:, place].copy(), name=like.name)
    if not np.isfinite(column).all():
        return None
    whole = pd.api.types.is_integer_dtype(like) and (column % 1 == 0).all() and column.abs().max() < 2**31
    return column.astype(int) if whole else column  # a factor's codes appear in the names of its terms
