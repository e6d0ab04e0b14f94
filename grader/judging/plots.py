"""Compare plots by their data. Colour, order, labels and extra guide lines are free.

Each function returns what is wrong, in words for the student, or an empty string.
"""

import numpy as np

from .values import Drawing, Numbers, Plot

_NEAR = 1e-4  # of the plotted range
_ON_CURVE = 4e-3  # a curve drawn on another grid is only that close to the expected one's chords


def plot_flaw(expected: Plot, actual: Plot) -> str:
    if not actual.panels:
        return "The plot is empty. Draw on the Axes that you hand in."
    if len(actual.panels) != len(expected.panels):
        return f"The figure should have {len(expected.panels)} panel(s) with data, and has {len(actual.panels)}."
    unused = list(actual.panels)
    for wanted in expected.panels:
        flaws = [_panel_flaw(wanted, given) for given in unused]
        if all(flaws):
            return flaws[0]
        del unused[flaws.index("")]
    return ""


def _panel_flaw(wanted: Drawing, given: Drawing) -> str:
    if points := wanted.marks("points"):
        drawn = given.marks("points") or given.marks("line")[:1]
        if not drawn:
            return "The plot has no points."
        if flaw := _points_flaw(np.vstack(points), np.vstack(drawn)):
            return flaw
    if bars := wanted.marks("bars"):
        drawn = given.marks("bars")
        if not drawn or not _same_bars(np.vstack(bars), np.vstack(drawn)):
            return "The bars do not have the expected heights."
    curves = _curves(given) + ([] if points else given.marks("points"))
    for curve in _curves(wanted, guides=False):
        if not any(_follows(curve, other) for other in curves):
            return (
                "The points are right, but a" if points else "A"
            ) + " line or band is missing or in the wrong place."
    return ""


def same_points(wanted: Numbers, given: Numbers) -> bool:
    """Whether each point of either set is in the other, in any order; a point may be drawn twice."""
    span = np.ptp(wanted, axis=0)
    span = np.where(span > 0, span, 1)
    wanted, given = wanted / span, np.clip(given / span, -1e100, 1e100)
    if wanted.shape == given.shape and np.abs(wanted - given).max() <= _NEAR:
        return True
    from scipy.spatial import KDTree

    wanted, given = np.unique(wanted, axis=0), np.unique(given, axis=0)
    return all(
        KDTree(one).query(other, p=np.inf)[0].max() <= _NEAR for one, other in ((wanted, given), (given, wanted))
    )


def _points_flaw(wanted: Numbers, given: Numbers) -> str:
    if same_points(wanted, given):
        return ""
    if same_points(wanted, given[:, ::-1]):
        return "The axes are swapped."
    if same_points(wanted, given * [1, -1]):
        return "The plot is upside down: the vertical values have the wrong sign."
    right = [same_points(wanted[:, [axis]], given[:, [axis]]) for axis in (0, 1)]
    if all(right):
        return "Both axes hold the right values, but they are paired wrongly. Was only one of them sorted?"
    if any(right):
        good, bad = ("horizontal", "vertical") if right[0] else ("vertical", "horizontal")
        return f"The {good} values are right, but the {bad} ones are not."
    if len(given) != len(wanted):
        return f"The plot has {'more' if len(given) > len(wanted) else 'fewer'} points than expected."
    return "The plotted points are not the expected ones."


def _same_bars(wanted: Numbers, given: Numbers) -> bool:
    """Upright or sideways, in any order."""
    heights = np.sort(wanted[wanted[:, 2] != 0, 3])
    for length, breadth in ((3, 2), (2, 3)):
        drawn = np.sort(given[given[:, breadth] != 0, length])
        if drawn.shape == heights.shape and np.allclose(drawn, heights, rtol=_NEAR, atol=0):
            return True
    return False


def _curves(drawing: Drawing, guides: bool = True) -> list[Numbers]:
    """Its lines, and the lower and upper edge of each filled band."""
    curves = drawing.marks("line", "guide") if guides else drawing.marks("line")
    for outline in drawing.marks("area"):
        outline = outline[np.lexsort(outline.T[::-1])]
        starts = np.flatnonzero(np.diff(outline[:, 0], prepend=-np.inf))
        curves += [outline[starts], outline[np.append(starts[1:], len(outline)) - 1]]
    return [curve for curve in curves if len(curve) > 1]


def _follows(wanted: Numbers, given: Numbers) -> bool:
    """Whether `given` lies on `wanted` over at least half of its width, on whatever grid it was drawn."""
    (x, y), (given_x, given_y) = (curve[np.argsort(curve[:, 0], kind="stable")].T for curve in (wanted, given))
    if x[0] == x[-1]:
        return bool(np.allclose(given_x, x[0]))
    low, high = max(x[0], given_x[0]), min(x[-1], given_x[-1])
    if high - low < (x[-1] - x[0]) / 2:
        return False
    straight = np.allclose(y, np.interp(x, x[[0, -1]], y[[0, -1]]))
    at = given_x[(given_x >= low) & (given_x <= high)]
    if straight or len(at) < 5:
        at = np.append(at, np.linspace(low, high, 9))
    gap = np.abs(np.interp(at, x, y) - np.interp(at, given_x, given_y)).max()
    return bool(gap <= (_NEAR if straight else _ON_CURVE) * (np.ptp(y) or np.abs(y).max() or 1))
