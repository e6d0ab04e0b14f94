"""The data plotted in a matplotlib or seaborn figure, as plain data."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from .arrays import plain_array
from .plan import Plain


def capture_plot(value: Any) -> Plain | None:
    """Takes an Axes, several, a Figure, a seaborn grid, pyplot itself, or something drawn on an Axes."""
    if "matplotlib.figure" not in sys.modules or not (axes := _axes_of(value)):
        return None
    return {"kind": "plot", "panels": [_panel(each) for each in dict.fromkeys(axes)]}


def _axes_of(value: Any, depth: int = 0) -> list[Any]:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

    if isinstance(value, Axes):
        return [value]
    if isinstance(value, FigureBase):
        return list(value.axes)
    if isinstance(value, Artist):
        return [value.axes] if value.axes else []
    if value is sys.modules.get("matplotlib.pyplot", ...):
        return list(value.gcf().axes)
    if type(value).__module__ == "seaborn.axisgrid":
        return [value.ax_joint] if hasattr(value, "ax_joint") else list(value.figure.axes)
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat[:200])
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth < 2:
        parts = [part for part in value[:200] if not isinstance(part, float | int | str)]
        # Of `fig, ax`, the Axes says which panel is meant.
        parts = [part for part in parts if not isinstance(part, FigureBase)] or parts
        return [axes for part in parts for axes in _axes_of(part, depth + 1)]
    return []


def _panel(axes: Any) -> Plain:
    layers = [{"mark": mark, "data": plain_array(np.ma.filled(data, np.nan))} for mark, data in _layers(axes)]
    return {"layers": layers, "x_label": axes.get_xlabel(), "y_label": axes.get_ylabel(), "title": axes.get_title()}


def _layers(axes: Any) -> Iterator[tuple[str, Any]]:
    """Rows of (x, y) for `points`, `line`, `guide` and `area`; of (left, bottom, width, height) for `bars`."""
    from matplotlib.collections import LineCollection, PathCollection, PolyCollection
    from matplotlib.patches import Rectangle

    for line in axes.lines:
        if line.get_visible():
            yield from _line(line, axes)
    for group in axes.collections:
        if not group.get_visible():
            continue
        if isinstance(group, PathCollection):
            yield "points", np.ma.asarray(group.get_offsets(), dtype=float)
        elif isinstance(group, LineCollection):
            yield from (("line", segment) for segment in group.get_segments() if len(segment))
        elif isinstance(group, PolyCollection):
            yield from (("area", path.vertices) for path in group.get_paths())
    shapes = [patch for patch in axes.patches if patch.get_visible() and patch.get_data_transform() is axes.transData]
    if bars := [(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in shapes if isinstance(bar, Rectangle)]:
        yield "bars", np.array(bars, dtype=float)
    yield from (("area", shape.get_path().vertices) for shape in shapes if not isinstance(shape, Rectangle))


def _line(line: Any, axes: Any) -> Iterator[tuple[str, Any]]:
    vertices = line.get_xydata()
    if not len(vertices):
        return
    if (transform := line.get_transform()) is not axes.transData:  # axhline, axvline and axline
        axes.get_xlim()  # settles the view limits, on which the transform depends
        yield "guide", (transform - axes.transData).transform(vertices)
        return
    if line.get_marker() not in ("None", "none", "", " ", None):
        yield "points", vertices
    if line.get_linestyle() != "None" and line.get_linewidth() > 0:
        yield "line", vertices
