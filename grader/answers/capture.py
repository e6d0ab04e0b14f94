"""Turn whatever a student or a reference returns into plain data. Its own `__eq__` and `repr` are never used."""

import dataclasses
import io
import itertools
import types
from collections.abc import Iterator, Mapping, MappingView, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from .arrays import MAX_NUMBERS, MAX_TEXT, TooLarge, is_number, labels, plain_array
from .figures import capture_plot
from .inputs import decode
from .models import capture_formula, capture_model
from .plan import Plain

__all__ = ["TooLarge", "capture"]

MAX_DEPTH = 4
MAX_PARTS = 20_000


def capture(value: object, formula_data: Plain | None = None, namespace: Mapping[str, Any] | None = None) -> Plain:
    """With `formula_data`, text is taken as a formula and built on that table, among the names of `namespace`."""
    if formula_data is not None and isinstance(value, str):
        return capture_formula(value, decode(formula_data), namespace or {})
    return _capture(value, 0, itertools.count())


def _capture(value: Any, depth: int, parts: Iterator[int]) -> Plain:
    if next(parts) > MAX_PARTS:
        raise TooLarge(f"the answer has more than {MAX_PARTS:,} parts")
    name = type(value).__name__
    if value is None:
        return {"kind": "nothing"}
    if value is ... or value is NotImplemented:
        return {"kind": "placeholder"}
    if is_number(value) or isinstance(value, complex):
        return plain_array(value, "bool" if isinstance(value, bool | np.bool_) else "number")
    if isinstance(value, str):
        return plain_array(np.array(value, dtype=object), "text")
    if (special := capture_plot(value, depth) or capture_model(value)) is not None:
        return special
    if (table := _table(value, name)) is not None:
        return table
    if depth < MAX_DEPTH and (contents := _contents(value)) is not None:
        items, names = contents
        if all(is_number(item) or isinstance(item, str) for item in items):
            return plain_array(np.array(items, dtype=object), name, names)
        captured = [_capture(item, depth + 1, parts) for item in items]
        return {"kind": "group", "type": name, "items": captured, "labels": labels(names)}
    return {"kind": "other", "type": "function" if callable(value) and not isinstance(value, type) else name}


def _table(value: Any, name: str) -> Plain | None:
    if isinstance(value, pd.DataFrame):
        numeric = all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in value.dtypes)
        return plain_array(value.to_numpy(float if numeric else object), name, value.index, value.columns)
    if isinstance(value, pd.Series):
        own_name = value.name[:MAX_TEXT] if isinstance(value.name, str) else ""
        return plain_array(value.to_numpy(), name, value.index) | {"name": own_name}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return plain_array(value.to_numpy(), name)
    if isinstance(value, np.ma.MaskedArray):
        return plain_array(np.ma.filled(value.astype(float), np.nan), "array")
    if isinstance(value, np.ndarray):
        design = getattr(value, "design_info", None)
        return plain_array(value, "array", columns=design.column_names if design else None)
    if value.__class__.__module__.startswith("scipy.sparse"):  # `type` would see formulaic's wrapper
        return plain_array(value.toarray(), "sparse matrix")
    if type(value).__module__.startswith("pandas.io.formats.style"):
        return _table(value.data, "DataFrame")
    if isinstance(value, pd.Interval):
        return plain_array([value.left, value.right], name, ["lower", "upper"])
    return None


def _contents(value: Any) -> tuple[list[Any], list[Any] | None] | None:
    """The items of a container, and their names where it has any."""
    if isinstance(value, types.SimpleNamespace):
        value = vars(value)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return list(value.values()), list(value)
    if isinstance(value, Set) and not isinstance(value, MappingView):
        return sorted(value, key=float if all(map(is_number, value)) else str), None
    if isinstance(value, Sequence | MappingView | Iterator) and not isinstance(value, bytes | io.IOBase):
        items = list(itertools.islice(value, MAX_NUMBERS + 1))  # type: ignore[arg-type]
        names = getattr(value, "_fields", None)
        return items, list(names) if names and len(names) == len(items) else None
    return None
