"""The data plotted in a matplotlib or seaborn figure, as plain data."""

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, cast

import numpy as np
import pandas as pd

from .arrays import MAX_TEXT, plain_array
from .plan import Plain

MAX_TICKS = 200
MAX_GUIDES = 4  # more strokes than this, pinned to the frame, are a rug


def capture_plot(value: Any, depth: int = 0) -> Plain | None:
    """Takes an Axes, several, a Figure, a seaborn grid, pyplot itself, or something drawn on an Axes.

    `depth` is how far inside the answer the value lies. Only the outer two levels of containers are searched.
    """
    if "matplotlib.figure" not in sys.modules or not (axes := _axes_of(value, depth)):
        return None
    return {"kind": "plot", "panels": [_panel(each) for each in dict.fromkeys(axes)]}


def _axes_of(value: Any, depth: int) -> list[Any]:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

    if isinstance(value, Axes):
        return [value]
    if isinstance(value, FigureBase):
        return list(cast(Any, value).axes)  # matplotlib's stubs give it the single Axes of other artists
    if isinstance(value, Artist):
        return [value.axes] if value.axes else []
    if isinstance(value, ModuleType) and value.__name__ == "matplotlib.pyplot":
        return list(value.gcf().axes)
    if type(value).__module__ == "seaborn.axisgrid":
        return [value.ax_joint] if hasattr(value, "ax_joint") else list(value.figure.axes)
    if isinstance(value, np.ndarray | pd.Series) and value.dtype == object:
        value = list(np.asarray(value).flat[:200])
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
    texts = {"x_label": axes.get_xlabel(), "y_label": axes.get_ylabel(), "title": axes.get_title()}
    return {"layers": layers, "ticks": [_named_ticks(axes.xaxis), _named_ticks(axes.yaxis)], **texts}


def _named_ticks(axis: Any) -> list[list[Any]]:
    """The place and text of each tick that names something, such as a factor's level; none on a numeric scale."""
    from matplotlib.category import StrCategoryLocator
    from matplotlib.ticker import FixedLocator

    if not isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
        return []
    places = [float(place) for place in axis.get_majorticklocs()[:MAX_TICKS]]
    texts = axis.get_major_formatter().format_ticks(places)
    return [[place, str(text)[:MAX_TEXT]] for place, text in zip(places, texts, strict=True) if np.isfinite(place)]


def _layers(axes: Any) -> Iterator[tuple[str, Any]]:
    """Rows of (x, y) for `points`, `line`, `guide`, `rug` and `area`; of (left, bottom, width, height) for `bars`."""
    from matplotlib.collections import LineCollection, PatchCollection, PathCollection, PolyCollection
    from matplotlib.container import ErrorbarContainer
    from matplotlib.patches import Rectangle

    # The caps of error bars are drawn as markers, but are no data.
    caps = {cap for each in axes.containers if isinstance(each, ErrorbarContainer) for cap in each.lines[1]}
    for line in axes.lines:
        if line.get_visible() and line not in caps:
            yield from _line(line, axes)
    for group in axes.collections:
        if not group.get_visible():
            continue
        if isinstance(group, PathCollection):
            yield "points", np.ma.asarray(group.get_offsets(), dtype=float)
        elif isinstance(group, LineCollection):
            yield from _strokes(group, axes)
        elif isinstance(group, PolyCollection | PatchCollection):
            yield from (("area", path.vertices) for path in group.get_paths())
    shapes = [patch for patch in axes.patches if patch.get_visible() and patch.get_data_transform() is axes.transData]
    if bars := [(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in shapes if isinstance(bar, Rectangle)]:
        yield "bars", np.array(bars, dtype=float)
    yield from (("area", _outline(shape)) for shape in shapes if not isinstance(shape, Rectangle))


def _line(line: Any, axes: Any) -> Iterator[tuple[str, Any]]:
    vertices = line.get_xydata()
    if not len(vertices):
        return
    is_joined = line.get_linestyle() != "None" and line.get_linewidth() > 0
    if line.get_transform() is not axes.transData:  # axhline, axvline and axline
        yield "guide" if is_joined else "rug", _as_data(vertices, line, axes)
        return
    if line.get_marker() not in ("None", "none", "", " ", None):
        yield "points", vertices
    if is_joined:
        breaks = np.flatnonzero(np.diff(np.isnan(vertices).any(axis=1))) + 1
        yield from (("line", part) for part in np.split(vertices, breaks))


def _strokes(group: Any, axes: Any) -> Iterator[tuple[str, Any]]:
    strokes = [path.vertices for path in group.get_paths() if len(path.vertices)]
    if group.get_transform() is axes.transData:
        yield from (("line", stroke) for stroke in strokes)
    elif len(strokes) > MAX_GUIDES:
        yield "rug", _as_data(np.array([stroke[0] for stroke in strokes]), group, axes)
    else:
        yield from (("guide", _as_data(stroke, group, axes)) for stroke in strokes)


def _as_data(vertices: Any, artist: Any, axes: Any) -> Any:
    axes.get_xlim()  # settles the view limits, on which the transform depends
    return (artist.get_transform() - axes.transData).transform(vertices)


def _outline(shape: Any) -> Any:
    path = shape.get_path()
    vertices = np.array(shape.get_patch_transform().transform(path.vertices))
    if path.codes is not None and len(vertices):
        vertices[path.codes == path.CLOSEPOLY] = vertices[0]  # matplotlib ignores what stands there
    return vertices
