"""Carry a case's inputs into a kernel as JSON, so that each call gets an exact copy of its own."""

import base64
from typing import Any

import numpy as np
import pandas as pd

from .plan import Plain


def encode(value: object) -> Plain:
    """Raises TypeError for anything but numbers, text, containers, arrays and tables."""
    match value:
        case np.generic():
            return encode(value.item())
        case float():
            return {"kind": "float", "value": repr(value)}  # JSON has no NaN
        case None | bool() | int() | str():
            return {"kind": "literal", "value": value}
        case list() | tuple():
            return {"kind": "list" if isinstance(value, list) else "tuple", "items": [encode(each) for each in value]}
        case dict():
            return {"kind": "dict", "items": [[encode(name), encode(each)] for name, each in value.items()]}
        case np.ndarray() if value.dtype.kind == "O":
            return {"kind": "objects", "shape": list(value.shape), "items": encode(value.ravel().tolist())}
        case np.ndarray():
            data = base64.b64encode(value.tobytes()).decode()
            return {"kind": "array", "dtype": value.dtype.str, "shape": list(value.shape), "data": data}
        case pd.Series():
            return {"kind": "series", "name": encode(value.name), "index": _index(value.index), "data": _column(value)}
        case pd.DataFrame():
            columns = [[encode(name), _column(column)] for name, column in value.items()]
            return {"kind": "table", "index": _index(value.index), "columns": columns}
    raise TypeError(f"a {type(value).__name__} cannot be sent to a notebook; use numbers, text, arrays or tables")


def decode(plain: Plain) -> Any:
    match plain["kind"]:
        case "float":
            return float(plain["value"])
        case "literal":
            return plain["value"]
        case "list":
            return [decode(each) for each in plain["items"]]
        case "tuple":
            return tuple(decode(each) for each in plain["items"])
        case "dict":
            return {decode(name): decode(each) for name, each in plain["items"]}
        case "objects":
            return np.array(decode(plain["items"]), dtype=object).reshape(plain["shape"])
        case "array":
            return np.frombuffer(base64.b64decode(plain["data"]), plain["dtype"]).reshape(plain["shape"]).copy()
        case "categorical":
            return pd.Categorical.from_codes(decode(plain["codes"]), decode(plain["levels"]), plain["ordered"])
        case "range":
            return pd.RangeIndex(plain["size"])
        case "index":
            return pd.Index(decode(plain["data"]), name=decode(plain["name"]))
        case "series":
            return pd.Series(decode(plain["data"]), decode(plain["index"]), name=decode(plain["name"]))
        case "table":
            return pd.DataFrame({decode(name): decode(data) for name, data in plain["columns"]}, decode(plain["index"]))
    raise ValueError(f"unknown kind of input {plain['kind']!r}")


def _column(column: pd.Series) -> Plain:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, levels = encode(column.cat.codes.to_numpy()), encode(column.cat.categories.to_numpy())
        return {"kind": "categorical", "codes": codes, "levels": levels, "ordered": bool(column.cat.ordered)}
    return encode(column.to_numpy())


def _index(index: pd.Index) -> Plain:
    if index.name is None and index.equals(pd.RangeIndex(len(index))):
        return {"kind": "range", "size": len(index)}
    return {"kind": "index", "name": encode(index.name), "data": encode(index.to_numpy())}
