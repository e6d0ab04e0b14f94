"""Read a list, tuple, dict, column vector, Series or table as the array that it stands for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .labels import are_roles, orders, picked, same_labels
from .values import Array, Group, Value


def squeezed(array: Array) -> Array:
    """Without axes of length one. A single row takes its labels from the columns."""
    shape = array.numbers.shape
    if 1 not in shape:
        return array
    kept = [labels for labels, size in zip((array.rows, array.columns), shape, strict=False) if size != 1]
    rows, columns = (*kept, None, None)[:2] if len(shape) <= 2 else (None, None)
    texts = None if array.texts is None else array.texts.squeeze()
    return Array(array.numbers.squeeze(), texts, rows, columns, array.type)


def readings(value: Value) -> list[Array]:
    """The arrays that a value can fairly stand for, the plainest first."""
    if not isinstance(value, Array | Group):
        return []
    arrays = _stacked(value) if isinstance(value, Group) else [squeezed(value)]
    return arrays + [series for array in arrays if (series := _labelled_by_first_column(array))]


def lined_up(expected: Array, actual: Value) -> Iterator[Array]:
    """Each reading of `actual` that has the shape of `expected`, with its elements in the same order."""
    shape = expected.numbers.shape
    for array in readings(actual):
        turned = same_labels(expected.columns, array.rows) or same_labels(expected.rows, array.columns)
        if turned and len(shape) == 2 and not same_labels(expected.columns, array.columns):
            array = transposed(array)
        if array.numbers.shape != shape:
            array = _labelled_by_numbers(expected, array)
        if len(shape) == 1 and array.numbers.shape != shape:
            array = _named_part(expected, array)
        if array.numbers.shape != shape:
            continue
        if len(shape) not in (1, 2):
            yield array
            continue
        for rows in orders(expected.rows, array.rows, shape[0]):
            for columns in orders(expected.columns, array.columns, shape[1]) if len(shape) == 2 else [None]:
                at = np.ix_(rows) if columns is None else np.ix_(rows, columns)
                texts = None if array.texts is None else array.texts[at]
                yield replace(expected, numbers=array.numbers[at], texts=texts)


def transposed(array: Array) -> Array:
    texts = None if array.texts is None else array.texts.T
    return Array(array.numbers.T, texts, array.columns, array.rows, array.type)


def _named_part(expected: Array, array: Array) -> Array:
    """The part of a fuller answer that its labels point out: `F` and `p` beside `df`, or a table's `VIF` column."""
    if array.texts is not None:
        return array
    if array.numbers.ndim == 1 and are_roles(expected.rows) and (rows := picked(expected.rows, array.rows)):
        return Array(array.numbers[rows], rows=expected.rows)
    # Not for a column of data, where picking it out of the table may be the exercise.
    per_term = expected.name and expected.rows and not expected.rows[0].isdigit()
    if array.numbers.ndim == 2 and per_term and (columns := picked((expected.name,), array.columns)):
        return Array(array.numbers[:, columns[0]], rows=array.rows)
    return array


def _labelled_by_numbers(expected: Array, array: Array) -> Array:
    """A table whose first column is the expected index, as `reset_index` makes it of numbered groups."""
    if array.texts is not None or array.numbers.ndim != 2 or not array.columns or not expected.rows:
        return array
    try:
        wanted = {float(label): label for label in expected.rows}
    except ValueError:
        return array
    if sorted(wanted) != sorted(given := array.numbers[:, 0].tolist()):
        return array
    return squeezed(Array(array.numbers[:, 1:], None, tuple(wanted[each] for each in given), array.columns[1:]))


def _stacked(group: Group) -> list[Array]:
    if len(group.items) == 1:
        return readings(group.items[0])
    parts = [next(iter(readings(item)), None) for item in group.items]
    first = parts[0] if parts else None
    if first is None or first.numbers.ndim > 1:
        return []
    rows = [part and next(lined_up(first, part), None) for part in parts]
    if not all(rows):
        return []
    numbers = np.array([row.numbers for row in rows if row])
    texts = None
    if any(row and row.texts is not None for row in rows):
        blank = np.full(first.numbers.shape, None)
        texts = np.array([(blank if row.texts is None else row.texts).tolist() for row in rows if row], dtype=object)
    array = Array(numbers, texts, group.labels, first.rows, group.type)
    # A list of lists is a list of rows. A tuple or a dict may as well hold the columns.
    return [array] if numbers.ndim < 2 or group.type == "list" else [array, transposed(array)]


def _labelled_by_first_column(array: Array) -> Array | None:
    """A table with one column of names, as `reset_index` makes it, without that column."""
    if array.texts is None or array.numbers.ndim != 2:
        return None
    is_text = np.not_equal(array.texts, None)  # type: ignore[call-overload]
    names = is_text.all(axis=0)
    if names.sum() != 1 or is_text[:, ~names].any():
        return None
    columns = array.columns and tuple(label for label, drop in zip(array.columns, names, strict=True) if not drop)
    return squeezed(Array(array.numbers[:, ~names], None, tuple(array.texts[:, names].ravel()), columns, array.type))
