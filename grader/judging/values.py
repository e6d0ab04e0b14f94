"""Read plain data into values that can be compared. It comes from a student's process, so nothing is assumed."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..answers.plan import Plain

Numbers = NDArray[np.float64]
Labels = tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Array:
    """A number, text, vector or table. A text cell is NaN in `numbers`, and a number is None in `texts`."""

    numbers: Numbers
    texts: NDArray[np.object_] | None = None
    rows: Labels = None
    columns: Labels = None
    type: str = ""
    name: str = ""  # a Series' own


@dataclass(frozen=True, eq=False)
class Group:
    """A container of things that are not all single numbers."""

    items: tuple["Value", ...]
    labels: Labels = None
    type: str = ""


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model, or a formula, which has no fitted values."""

    library: str
    design: Array
    response: Numbers | None
    fitted: Numbers | None
    formula: str = ""
    pipeline: bool = False  # it is the last of two or more steps
    inputs: Labels = None  # the names of the columns that a pipeline was fitted on, where that is known


@dataclass(frozen=True, eq=False)
class Drawing:
    """What one Axes holds: pairs of a mark and its rows, as `answers.figures` lists them."""

    layers: tuple[tuple[str, Numbers], ...]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    ticks: tuple[tuple[int, float, str], ...] = ()  # those that name something: axis (0 is x), place and text

    def marks(self, *kinds: str) -> list[Numbers]:
        return [rows for mark, rows in self.layers if mark in kinds]


@dataclass(frozen=True, eq=False)
class Plot:
    panels: tuple[Drawing, ...]  # empty ones are left out


@dataclass(frozen=True)
class Other:
    """Something that no exercise asks for."""

    type: str


Value = Array | Group | Model | Plot | Other
NOTHING = Other("None")
PLACEHOLDER = Other("...")


def read(plain: Plain) -> Value:
    try:
        return _read(plain)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        return Other("value that cannot be read")


def _read(plain: Plain) -> Value:
    match plain["kind"]:
        case "nothing":
            return NOTHING
        case "placeholder":
            return PLACEHOLDER
        case "array":
            return _array(plain)
        case "group":
            items = tuple(_read(item) for item in plain["items"])
            return Group(items, _labels(plain["labels"], len(items)), _text(plain["type"]))
        case "model":
            design = _array(plain["design"])
            rows, _ = design.numbers.shape
            response, fitted = (plain[part] and _array(plain[part]).numbers for part in ("response", "fitted"))
            response, fitted = (each if np.shape(each) == (rows,) else None for each in (response, fitted))
            inputs = None if plain.get("inputs") is None else tuple(map(_text, plain["inputs"]))
            library, formula = _text(plain["library"]), _text(plain.get("formula", ""))
            return Model(library, design, response, fitted, formula, bool(plain.get("pipeline")), inputs)
        case "plot":
            return Plot(tuple(drawing for panel in plain["panels"] if (drawing := _drawing(panel)).layers))
    return Other(_text(plain["type"]))


def _array(plain: Plain) -> Array:
    numbers = np.frombuffer(base64.b64decode(plain["numbers"]), "<f8").reshape(plain["shape"])
    texts = None
    if plain["texts"] is not None:
        texts = np.array([each and _text(each) for each in plain["texts"]], dtype=object).reshape(numbers.shape)
    rows, columns = (*numbers.shape, -1, -1)[:2]
    labels = _labels(plain["rows"], rows), _labels(plain["columns"], columns)
    return Array(numbers, texts, *labels, _text(plain["type"]), _text(plain.get("name", "")))


def _drawing(panel: Plain) -> Drawing:
    layers = []
    for layer in panel["layers"]:
        rows = _array(layer["data"]).numbers.reshape(-1, 4 if layer["mark"] == "bars" else 2)
        if len(rows := rows[np.isfinite(rows).all(axis=1)]):
            layers.append((_text(layer["mark"]), rows))
    ticks = tuple(
        (axis, float(place), _text(text)) for axis, named in enumerate(panel.get("ticks", ())) for place, text in named
    )
    return Drawing(tuple(layers), _text(panel["x_label"]), _text(panel["y_label"]), _text(panel["title"]), ticks)


def _labels(names: Any, count: int) -> Labels:
    return tuple(map(_text, names)) if names is not None and len(names) == count else None


def _text(value: object) -> str:
    return str(value)[:500].encode(errors="replace").decode()
