"""Values made small enough to show, and named in plain words."""

from typing import Literal

import numpy as np

from .designs import LIBRARIES
from .plots import bar_corners, bar_series
from .shapes import readings, squeezed
from .values import NOTHING, Array, Drawing, Group, Model, Numbers, Other, Plot, Value
from .verdict import Layer, Panel, Preview, Table

ROWS, COLUMNS, MARKS, LAYERS, PANELS = 6, 8, 300, 100, 9


def describe(value: Value) -> str:
    """Such as "6 numbers"."""
    match value:
        case Array():
            array = squeezed(value)
            shape, is_text = array.numbers.shape, array.texts is not None
            if not shape:
                return "text" if is_text else "True or False" if value.type == "bool" else "a single number"
            if len(shape) == 1:
                return f"{shape[0]} {'names' if is_text else 'numbers'}"
            return f"a table of shape {' × '.join(map(str, shape))}"
        case Group():
            arrays = readings(value)
            return describe(arrays[0]) if arrays else f"a collection of {len(value.items)} parts"
        case Model():
            return "a formula" if value.library == "formula" else "a fitted model"
        case Plot():
            return "a plot"
    return (
        "nothing (`None`)"
        if value == NOTHING
        else f"{'an' if value.type[:1] in 'aeiouAEIOU' else 'a'} {value.type[:40]}"
    )


def preview(value: Value) -> Preview:
    match value:
        case Array():
            return _array(squeezed(value))
        case Group():
            if arrays := readings(value):
                return _array(arrays[0])
            return Preview(f"({', '.join(preview(item).text or describe(item) for item in value.items[:COLUMNS])})")
        case Model():
            return _model(value)
        case Plot():
            panels = tuple(_panel(each) for each in value.panels[:PANELS])
            return Preview("" if panels else "an empty plot", panels=panels)
        case Other():
            return Preview("None" if value == NOTHING else describe(value))


def against(expected: Numbers, actual: Numbers) -> Panel:
    """A long vector against the expected one: a right answer would lie on the line."""
    pairs = np.column_stack([expected, actual])
    ends = np.array([[expected.min()] * 2, [expected.max()] * 2])
    return Panel((_layer("line", ends), _layer("points", pairs)), "expected", "yours")


def _cell(array: Array, at: tuple[int, ...]) -> str:
    if array.texts is not None and (text := array.texts[at]) is not None:
        return repr(text[:60]) if len(at) < 2 else str(text[:30])
    return str(bool(array.numbers[at])) if array.type == "bool" else f"{array.numbers[at]:.7g}"


def _array(array: Array) -> Preview:
    shape = array.numbers.shape
    if not shape:
        return Preview(_cell(array, ()))
    if len(shape) == 1:
        shown = range(min(shape[0], COLUMNS))
        names = array.rows if array.rows and not array.rows[0].isdigit() else None
        cells = [(f"{names[at][:30]}: " if names else "") + _cell(array, (at,)) for at in shown]
        return Preview(f"[{', '.join(cells)}" + (f", …] ({shape[0]} in all)" if shape[0] > COLUMNS else "]"))
    if len(shape) > 2:
        return Preview(describe(array))
    columns = range(min(shape[1], COLUMNS))
    heads = ("", *(array.columns[at][:30] if array.columns else str(at) for at in columns))
    rows = tuple(
        (array.rows[row][:30] if array.rows else str(row), *(_cell(array, (row, at)) for at in columns))
        for row in range(min(shape[0], ROWS))
    )
    return Preview(describe(array), Table(heads, rows))


def _model(model: Model) -> Preview:
    design = model.design.numbers
    names = model.design.columns or tuple(f"column {at}" for at in range(design.shape[1]))
    if model.fitted is None or not (np.isfinite(design).all() and np.isfinite(model.fitted).all()):
        listed = ", ".join(name[:30] for name in names[:12])
        return Preview(f"{model.formula or 'a design'} with the columns {listed}")
    estimates = np.linalg.lstsq(design, model.fitted)[0]
    rows = tuple((name[:40], f"{estimate:.6g}") for name, estimate in zip(names[:12], estimates, strict=False))
    caption = f"a {LIBRARIES.get(model.library, 'fitted')} model on {len(design)} rows"
    return Preview(caption, Table(("term", "coefficient"), rows))


def _panel(drawing: Drawing) -> Panel:
    layers = []
    for mark, rows in drawing.layers[:LAYERS]:
        if mark == "bars" and np.ptp(rows[:, 0]) == 0 < np.ptp(rows[:, 1]):  # sideways, so shown by their outlines
            layers.append(_layer("line", bar_corners(rows).reshape(-1, 2)))
        elif mark == "bars":
            layers += _bars(rows)
        else:
            layers.append(_layer("points" if mark in ("points", "rug") else "line", rows))
    ticks = tuple((axis, place, text[:30]) for axis, place, text in drawing.ticks[:MARKS] if np.isfinite(place))
    return Panel(tuple(layers[:LAYERS]), drawing.x_label[:60], drawing.y_label[:60], drawing.title[:80], ticks)


def _bars(rows: Numbers) -> list[Layer]:
    rows = rows[rows[:, 2] != 0]  # seaborn adds empty ones for its legend
    if len(rows) <= LAYERS and rows[:, 1].all():  # they float, as boxes do
        return [_layer("line", corners[[0, 1, 2, 3, 0]]) for corners in bar_corners(rows)]
    series = bar_series(rows)
    if len(series) > LAYERS or min(map(len, series)) < 2:  # out of order, and not one sample after another
        series = [rows]
    return [
        _layer("bars", np.column_stack([x + width / 2, y + height]))
        for x, y, width, height in map(np.transpose, series)
    ]


def _layer(mark: Literal["points", "line", "bars"], rows: Numbers) -> Layer:
    rows = rows[(np.abs(rows) < 1e300).all(axis=1)]
    if len(rows) > MARKS:
        rows = rows[np.linspace(0, len(rows) - 1, MARKS).astype(int)]
    x, y = (tuple(float(f"{number:.6g}") for number in column) for column in rows.T.tolist())
    return Layer(mark, x, y)
