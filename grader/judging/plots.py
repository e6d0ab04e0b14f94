"""Compare plots by their data. Colour, order, labels and extra guide lines are free.

Each function returns what is wrong, in words for the student, or an empty string.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .labels import canonical
from .values import Drawing, Numbers, Plot

NEAR = 1e-4  # of the plotted range
_ON_CURVE = 4e-3  # the most that a curve drawn on another grid may stray from the expected one's chords
_LANDMARKS = 2  # single points that may be added, such as the point of means
_TURNS = 2  # the outline of a band goes out and back
_LONGEST_PREFIX = 30  # characters that all labels may share before the name

PanelFlaw = Callable[[Drawing, Drawing], str]


def plot_flaw(expected: Plot, actual: Plot) -> str:
    return panels_flaw(expected, actual, panel_flaw)


def panels_flaw(expected: Plot, actual: Plot, flaw_of: PanelFlaw) -> str:
    """Each expected panel needs one of its own, in any order."""
    if not actual.panels:
        return "The plot is empty. Draw on the Axes that you hand in, and take it before `plt.show()`."
    if len(actual.panels) != len(expected.panels):
        advice = " Draw on each Axes in turn, and hand in the whole Figure." if len(actual.panels) == 1 else ""
        return (
            f"The figure should have {len(expected.panels)} panel(s) with data, and has {len(actual.panels)}.{advice}"
        )
    flaws = np.array([[flaw_of(wanted, given) for given in actual.panels] for wanted in expected.panels], dtype=object)
    if not any(flaws.diagonal()):
        return ""
    if len(flaws) == 1:
        return str(flaws[0, 0])
    from scipy.optimize import linear_sum_assignment

    # Among equally good pairings, the one in the student's own order explains a flaw best.
    rows, columns = linear_sum_assignment((flaws != "") - np.eye(len(flaws)) / (len(flaws) + 1))
    pairs = sorted(zip(columns, flaws[rows, columns], strict=True))
    return next((f"Panel {column + 1}: {flaw}" for column, flaw in pairs if flaw), "")


def panel_flaw(wanted: Drawing, given: Drawing) -> str:
    points = wanted.marks("points")
    # A line that only joins the expected points is a matter of style.
    curves = [curve for curve in _curves(wanted, guides=False) if not any(np.array_equal(curve, p) for p in points)]
    if points and (flaw := _scatter_flaw(np.vstack(points), given, curves)):
        return flaw
    if wanted.marks("bars") and (flaw := _bars_flaw(wanted, given)):
        return flaw
    drawn = _traces(given)
    uprights = [guide[0, 0] for guide in given.marks("guide") if np.ptp(guide[:, 0]) == 0]  # these have no ends
    curves = [curve for curve in curves if not any(np.allclose(curve[:, 0], x, atol=1e-12) for x in uprights)]
    if all(any(_follows(curve, other) for other in drawn) for curve in curves):
        return _tangle_flaw(curves, given)
    return ("The points are right, but a" if points else "A") + " line or band is missing or in the wrong place."


def tick_name(drawing: Drawing, axis: int, place: float) -> str | None:
    """What the tick at this place says, if it names anything."""
    texts = (text for on, at, text in drawing.ticks if on == axis and abs(at - place) < 1e-6)
    return next((text.removesuffix(".0") for text in texts), None)


def paired(wanted: Sequence[str | None], given: Sequence[str | None]) -> list[int] | None:
    """Where each wanted name stands among the given ones, if both use the same names once each: `2` or `level 2`."""
    names = [canonical(name) for name in wanted if name]
    texts = [name for name in given if name]
    if not len(set(names)) == len(wanted) == len(texts) == len(given) > 0:
        return None
    for start in range(_LONGEST_PREFIX):
        if not all(text.startswith(texts[0][:start]) for text in texts):
            break
        places = {canonical(text[start:]): place for place, text in enumerate(texts)}
        if set(places) == set(names):
            return [places[name] for name in names]
    return None


def scatters(drawing: Drawing, curves: Sequence[Numbers] = ()) -> Iterator[Numbers]:
    """Each fair reading of which markers are the data: all, or all but landmarks and those that trace a line."""
    layers = drawing.marks("points")
    joined = {line.tobytes() for line in drawing.marks("line") if _runs_one_way(line)}
    unexpected = [rows for rows in layers if len(rows) < 2 or not any(_follows(curve, rows) for curve in curves)]
    loose = [rows for rows in unexpected if rows.tobytes() not in joined and not _is_straight(rows)]
    readings = [layers, unexpected, loose]
    if sum(len(rows) == 1 for rows in layers) <= _LANDMARKS:
        readings += [[rows for rows in reading if len(rows) > 1] for reading in readings]
    distinct = {tuple(map(id, reading)): reading for reading in readings if reading}
    yield from map(np.vstack, distinct.values())


def edges(outline: Numbers) -> list[Numbers]:
    """The lower and the upper edge of a filled band."""
    outline = outline[np.lexsort(outline.T[::-1])]
    starts = np.flatnonzero(np.diff(outline[:, 0], prepend=-np.inf))
    return [outline[starts], outline[np.append(starts[1:], len(outline)) - 1]]


def bar_corners(bars: Numbers) -> Numbers:
    """The four corners of each bar."""
    return np.stack([bars[:, :2] + bars[:, 2:] * corner for corner in ([0, 0], [1, 0], [1, 1], [0, 1])], axis=1)


def bar_series(bars: Numbers) -> list[Numbers]:
    """Upright bars, split where a second sample starts: further left, or apart and with bins of another width."""
    steps, widths = np.diff(bars[:, 0]), bars[:, 2]
    is_apart = ~np.isclose(steps, widths[:-1], atol=0) & ~np.isclose(widths[1:], widths[:-1], atol=0)
    return np.split(bars, np.flatnonzero((steps < 0) | is_apart) + 1)


def same_points(wanted: Numbers, given: Numbers) -> bool:
    """Whether each point of either set is in the other, in any order; a point may be drawn twice."""
    span = np.ptp(wanted, axis=0)
    span = np.where(span > 0, span, 1)
    wanted, given = wanted / span, np.clip(given / span, -1e100, 1e100)
    if wanted.shape == given.shape and np.abs(wanted - given).max() <= NEAR:
        return True
    if max(np.abs(end(wanted, axis=0) - end(given, axis=0)).max() for end in (np.min, np.max)) > NEAR:
        return False  # most sets that differ do so at their ends, which is far quicker to see
    from scipy.spatial import KDTree

    wanted, given = np.unique(wanted, axis=0), np.unique(given, axis=0)
    return all(KDTree(one).query(other, p=np.inf)[0].max() <= NEAR for one, other in ((wanted, given), (given, wanted)))


def _points_flaw(wanted: Numbers, given: Numbers) -> str:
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
    if len(given) > len(wanted):
        return "The plot has more points than expected. Is it drawn on an Axes that holds an earlier plot?"
    if len(given) < len(wanted):
        return "The plot has fewer points than expected."
    return "The plotted points are not the expected ones."


def _scatter_flaw(wanted: Numbers, given: Drawing, curves: Sequence[Numbers]) -> str:
    layers = given.marks("points")
    if not layers:
        # A series may be drawn as a line, but a line that darts back and forth shows nothing.
        series = [line for line in given.marks("line") if _runs_one_way(line)]
        if any(same_points(wanted, line) for line in [*series, *([np.vstack(series)] if series else [])]):
            return ""
        return "The plot has no points." + (" Draw them as markers, not as a line." if given.marks("line") else "")
    if any(same_points(wanted, rows) for rows in scatters(given, curves)):
        return ""
    return _points_flaw(wanted, np.vstack(layers))


def _runs_one_way(line: Numbers) -> bool:
    steps = np.diff(line[:, 0])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _tangle_flaw(curves: Sequence[Numbers], given: Drawing) -> str:
    """Joined in the order of unsorted rows, a straight line looks the same, but a curve becomes a scribble."""
    layers = tuple((mark, rows) for mark, rows in given.layers if mark == "points" or _turns(rows) <= _TURNS)
    if len(layers) == len(given.layers):
        return ""
    tidy = _traces(Drawing(layers))
    bent = [curve for curve in curves if _runs_one_way(curve) and not _follows(curve[[0, -1]], curve)]
    if all(any(_follows(curve, other) for other in tidy) for curve in bent):
        return ""
    return "The values are right, but a curve or band darts back and forth. Sort by the horizontal values first."


def _turns(rows: Numbers) -> int:
    steps = np.diff(rows[:, 0])
    return int(np.count_nonzero(np.diff(np.sign(steps[steps != 0]))))


def _is_straight(rows: Numbers) -> bool:
    x, y = rows[np.argsort(rows[:, 0])].T
    return len(x) > 2 and x[0] < x[-1] and np.abs(np.interp(x, x[[0, -1]], y[[0, -1]]) - y).max() <= 1e-9 * np.ptp(y)


def _bars_flaw(wanted: Drawing, given: Drawing) -> str:
    """Upright or sideways. Named bars may stand in any order, but each under its own name."""
    flaw = "The bars do not have the expected heights."
    if not given.marks("bars"):
        return "The plot has no bars."
    lefts, bottoms = np.vstack(wanted.marks("bars"))[:, :2].T
    names, heights = _bars(wanted, int(np.ptp(lefts) == 0 < np.ptp(bottoms)))
    for axis in (0, 1):
        given_names, drawn = _bars(given, axis)
        if drawn.shape != heights.shape or not np.allclose(np.sort(drawn), np.sort(heights), rtol=NEAR, atol=0):
            continue
        order = paired(names, given_names)
        if order is None and any(given_names) and any(names):  # named in the student's own words
            return ""
        if np.allclose(drawn if order is None else drawn[order], heights, rtol=NEAR, atol=0):
            return ""
        flaw = "The bars have the right heights, but in the wrong places or under the wrong labels."
    return flaw


def _bars(drawing: Drawing, axis: int) -> tuple[list[str | None], Numbers]:
    """The names and lengths of the bars that stand along this axis, in its order."""
    bars = np.vstack(drawing.marks("bars"))
    bars = bars[bars[:, 2 + axis] != 0]  # seaborn adds empty ones for its legend
    bars = bars[np.argsort(bars[:, axis], kind="stable")]
    middles = bars[:, axis] + bars[:, 2 + axis] / 2
    has_names = any(on == axis for on, _, _ in drawing.ticks)
    names = [tick_name(drawing, axis, at) if has_names else f"{round(at, 9):g}" for at in middles.tolist()]
    return names, bars[:, 3 - axis]


def _traces(drawing: Drawing) -> list[Numbers]:
    """Whatever may stand for a curve: a line, a band's edge or a row of dots."""
    return _curves(drawing) + [rows for rows in drawing.marks("points") if len(rows) > 2]


def _curves(drawing: Drawing, guides: bool = True) -> list[Numbers]:
    """Its lines, and the lower and upper edge of each filled band."""
    curves = drawing.marks("line", "guide") if guides else drawing.marks("line")
    curves += [edge for outline in drawing.marks("area") for edge in edges(outline)]
    return [curve for curve in curves if len(curve) > 1]


def _follows(wanted: Numbers, given: Numbers) -> bool:
    """Whether `given` lies on `wanted` over at least half of its width, on whatever grid it was drawn."""
    if np.ptp(wanted[:, 0]) == 0:
        return _same_stroke(wanted, given)
    if np.ptp(given[:, 0]) < np.ptp(wanted[:, 0]) / 2:
        return False
    (x, y), (given_x, given_y) = (curve[np.argsort(curve[:, 0], kind="stable")].T for curve in (wanted, given))
    low, high = max(x[0], given_x[0]), min(x[-1], given_x[-1])
    if high - low < (x[-1] - x[0]) / 2:
        return False
    scale = max(np.ptp(y), 1e-6 * np.abs(y).max()) or 1

    def meet(at: Numbers, slack: float) -> bool:
        gaps = np.abs(np.interp(at, x, y) - np.interp(at, given_x, given_y))
        return bool(gaps.max() <= min(NEAR * scale + slack, _ON_CURVE * scale))

    own, other = (grid[(grid >= low) & (grid <= high)] for grid in (x, given_x))
    if len(own) < 5 or len(other) < 5:
        return meet(np.concatenate([own, other, [low, high]]), _bend(x, y) if len(own) >= 5 else 0)
    if own.shape == other.shape and np.allclose(own, other, rtol=1e-9, atol=0):
        return meet(own, 0)
    # Vertices are exact and chords are not, so the coarser curve's vertices are held against the finer one's chords.
    bend, given_bend = _bend(x, y), _bend(given_x, given_y)
    return meet(other, bend) if bend <= given_bend else meet(own, given_bend)


def _bend(x: Numbers, y: Numbers) -> float:
    """How far a smooth curve through these vertices can be from their chords."""
    x, first = np.unique(x, return_index=True)
    y = y[first]
    steps = np.diff(x)
    curvature = np.abs(np.diff(np.diff(y) / steps)) / (steps[:-1] + steps[1:])
    return float((curvature * np.maximum(steps[:-1], steps[1:]) ** 2).max(initial=0))


def _same_stroke(wanted: Numbers, given: Numbers) -> bool:
    """An upright stroke, such as an error bar, has the same place and the same ends."""
    slack = NEAR * np.ptp(wanted[:, 1])
    ends = [np.array([stroke[:, 1].min(), stroke[:, 1].max()]) for stroke in (wanted, given)]
    return bool(np.abs(ends[0] - ends[1]).max() <= slack and np.allclose(given[:, 0], wanted[0, 0], atol=1e-12))
