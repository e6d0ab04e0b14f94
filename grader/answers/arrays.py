"""Numbers, vectors and tables as plain data: float64 bytes, with any text cells and labels beside them."""

import base64
import decimal
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .plan import Plain

MAX_NUMBERS = 2_000_000
MAX_TEXT = 500


class TooLarge(Exception):
    """An answer with more elements than any exercise asks for."""


def plain_array(
    values: Any, type_name: str = "", rows: Iterable[object] | None = None, columns: Iterable[object] | None = None
) -> Plain:
    array = np.asarray(values)
    if array.size > MAX_NUMBERS:
        raise TooLarge(f"the answer has {array.size:,} elements")
    flat = array.ravel()
    texts = None
    if flat.dtype.kind == "c" and not flat.imag.any():
        flat = flat.real
    if flat.dtype.kind not in "biuf":
        cells = [_cell(each) for each in flat]
        flat = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
        if any(isinstance(cell, str) for cell in cells):
            texts = [cell if isinstance(cell, str) else None for cell in cells]
    return {
        "kind": "array",
        "type": type_name,
        "shape": list(array.shape),
        "numbers": base64.b64encode(flat.astype("<f8").tobytes()).decode(),
        "texts": texts,
        "rows": labels(rows),
        "columns": labels(columns),
    }


def labels(names: Iterable[object] | None) -> list[str] | None:
    """None for labels that only count from zero."""
    if names is None or (isinstance(names, pd.RangeIndex) and names.start == 0 and names.step == 1):
        return None
    texts = [_label(name) for name in names]
    return None if texts == [str(position) for position in range(len(texts))] else texts


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | decimal.Decimal | np.bool_)


def _label(name: object) -> str:
    if isinstance(name, tuple):
        return ", ".join(_label(part) for part in name)
    if isinstance(name, float) and name.is_integer():
        return str(int(name))
    return str(name)[:MAX_TEXT]


def _cell(value: Any) -> float | str:
    if is_number(value):
        return float(value)
    if value is None or value is pd.NA:
        return np.nan
    if isinstance(value, np.ndarray) and value.size == 1:
        return _cell(value.item())
    if isinstance(value, str | complex | np.datetime64 | pd.Timestamp):
        return str(value)[:MAX_TEXT]
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        return ", ".join(value)[:MAX_TEXT]
    return f"<{type(value).__name__}>"
