"""Compare QQ plots, histograms and box plots by the sample that they show, however each was drawn.

Each `_flaw` function returns what is wrong, in words for the student, or an empty string.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Final

import numpy as np

from .plots import NEAR, PanelFlaw, edges, paired, panel_flaw, panels_flaw, scatters, tick_name
from .values import Drawing, Numbers, Plot

FEWEST_BINS = 3
_COVERED = 0.9  # of the sample; a histogram's range may leave out the far tails
_ON_NORMAL = 3e-3  # of the range of the quantiles; what is left between one plotting position and another
_ON_DENSITY = 3e-4  # of the peak; densities by FFT are no more exact
_MOST_CURVES, _MOST_BOXES = 8, 200
_PERCENTILES: Final = ("linear", "hazen", "weibull")
_KERNELS: tuple[Callable[[Numbers], Numbers], ...] = (
    lambda u: np.exp(-np.minimum(u * u, 200) / 2),
    lambda u: np.maximum(1 - u * u / 5, 0),  # Epanechnikov's, with a variance of 1
)

_NO_QQ = "This is not a normal QQ plot: neither axis holds the quantiles of a normal distribution."
_NO_HISTOGRAM = f"The plot has no histogram of {FEWEST_BINS} or more bins, and no density curve."
_NO_BOXES = "The plot has no boxes."


def distribution_flaw(expected: Plot, actual: Plot, form: str) -> str:
    flaw_of = FORMS[form]
    if len(expected.panels) != 1 or len(actual.panels) < 2:
        return panels_flaw(expected, actual, flaw_of)
    if form == "boxes":  # a panel for each level is as good as one for all
        return _levels_flaw(_boxes(expected.panels[0]), [box for panel in actual.panels for box in _boxes(panel)])
    # A curve on a histogram's twin axes is decoration, as it is on the same axes.
    barred = [panel for panel in actual.panels if form == "histogram" and panel.marks("bars")]
    # Panels of another kind are free, but a right and a wrong drawing side by side are no answer.
    flaws = [flaw_of(expected.panels[0], panel) for panel in barred or actual.panels]
    return max([flaw for flaw in flaws if flaw not in (_NO_QQ, _NO_HISTOGRAM)] or flaws)


def _qq_flaw(wanted: Drawing, given: Drawing) -> str:
    """The sample may be on either axis, and in any units: `qqplot(fit=True)` standardises it."""
    if (reading := next(_quantile_pairs(wanted), None)) is None:  # a known mistake that is no QQ plot
        return panel_flaw(wanted, given)
    sample, flaw = reading[1], _NO_QQ
    for quantiles, values in _quantile_pairs(given):
        if _shows_in_order(sample, quantiles, values):
            return ""
        if (np.diff(values) < 0).any():
            flaw = "The values are not in order. A QQ plot pairs the smallest value with the smallest quantile."
        elif _shows_in_order(-sample[::-1], quantiles, values):
            flaw = "The plotted values have the wrong sign."
        else:
            flaw = "This is a normal QQ plot, but of other values than those asked for."
    return flaw


def _quantile_pairs(drawing: Drawing) -> Iterator[tuple[Numbers, Numbers]]:
    """Normal quantiles in rising order, with the value drawn against each."""
    for rows in list(scatters(drawing)) or drawing.marks("line")[:_MOST_CURVES]:
        for turned in (rows, rows[:, ::-1]):
            quantiles, values = np.unique(turned, axis=0).T
            if _are_normal_quantiles(quantiles):
                yield quantiles, values


def _are_normal_quantiles(quantiles: Numbers) -> bool:
    """Plotting positions are evenly spaced, and differ only in where they start."""
    from scipy.special import ndtri

    if (count := len(quantiles)) < 4:
        return False

    def misfit(first: float) -> float:
        return _off_line(ndtri(np.linspace(first, 1 - first, count)), quantiles)

    return _least(misfit, 0.01 / count, max(0.05, 1.2 / count), enough=_ON_NORMAL) <= _ON_NORMAL


def _shows_in_order(sample: Numbers, quantiles: Numbers, values: Numbers) -> bool:
    from scipy.special import ndtr

    readings = [sample, sample[1:], sample[:-1], sample[1:-1]]  # the quantiles of 0 and 1 are infinite, and not drawn
    if (count := len(values)) >= 9:  # percentiles in place of every value
        firsts = (1 / (count + 1), 0.5 / count, 0.01, 0.05)
        grids = [ndtr(quantiles), *(np.linspace(first, 1 - first, count) for first in firsts)]
        readings += [each for method in _PERCENTILES for each in np.quantile(sample, grids, method=method)]
    return any(len(each) == count and _off_line(each, values) <= NEAR for each in readings)


def _off_line(x: Numbers, y: Numbers) -> float:
    """How far y is from a rising straight function of x, as a share of its range."""
    if not (np.ptp(x) > 0 and np.ptp(y) > 0):
        return np.inf
    return float(np.abs(y - y.mean() - (x - x.mean()) * y.std() / x.std()).max() / np.ptp(y))


def rug_sample(drawing: Drawing) -> Numbers | None:
    """A histogram does not hold its sample, so a reference or a known mistake shows it as a rug along the x axis."""
    rugs = [rows for rows in drawing.marks("rug", "points") if np.ptp(rows[:, 1]) == 0 < np.ptp(rows[:, 0])]
    return np.sort(np.vstack(rugs)[:, 0]) if rugs else None


def _histogram_flaw(wanted: Drawing, given: Drawing) -> str:
    if (sample := rug_sample(wanted)) is None:
        return "There is no sample to compare with: the solutions draw this histogram without a rug."
    # Bars are the histogram where there are any; a curve over them is decoration.
    bars = given.marks("bars")
    binnings = list(_bar_bins(np.vstack(bars)) if bars else _outline_bins(given))
    binnings = [bins for bins in binnings if np.count_nonzero(bins[:, 2]) >= FEWEST_BINS]
    curves = [] if bars else [curve for curve in _profiles(given) if _is_hill(curve)]
    if not binnings and not curves:
        return _NO_HISTOGRAM
    crowded = (
        "The plot also shows the distribution of other values." if any(_is_rival(sample, c) for c in curves) else ""
    )
    for values, flaw in ((sample, crowded), (-sample[::-1], "The plotted values have the wrong sign.")):
        if any(_counts(values, bins) for bins in binnings) or any(_smooths(values, curve) for curve in curves):
            return flaw
    return "This is not the distribution asked for. Draw all of those values, in their own units, and no others."


def _bar_bins(bars: Numbers) -> Iterator[Numbers]:
    """Each fair reading of the bars as rows of (left, right, height). Bars in one place, as by `hue`, add up."""
    for start, _, width, height in (bars.T, bars[:, [1, 0, 3, 2]].T):
        shown = width > 0
        middles, first, place = np.unique((start + width / 2)[shown], return_index=True, return_inverse=True)
        halves, heights = width[shown][first] / 2, np.bincount(place, height[shown]).astype(float)
        yield np.column_stack([middles - halves, middles + halves, heights])
        yield from _spaced_bins(middles, heights)


def _outline_bins(drawing: Drawing) -> Iterator[Numbers]:
    for outline in drawing.marks("area", "line")[:_MOST_CURVES]:
        for x, y in (outline.T, outline.T[::-1]):
            level = (np.diff(y) == 0) & (np.diff(x) != 0) & (y[1:] > 0)
            if level.sum() >= len(x) / 8:  # the treads of a staircase
                ends = np.sort(np.column_stack([x[:-1], x[1:]])[level])
                yield np.unique(np.column_stack([ends, y[1:][level]]), axis=0)
    for x, y in (curve.T for curve in _profiles(drawing) if _is_hill(curve, fewest=FEWEST_BINS)):
        yield from _spaced_bins(x, y)
        yield from (np.column_stack([x[:-1], x[1:], heights]) for heights in (y[:-1], y[1:]))


def _spaced_bins(places: Numbers, heights: Numbers) -> Iterator[Numbers]:
    """Bins of one width, each drawn at its middle or at an edge."""
    if len(places) > 1:
        width = np.diff(places).min()
        for lefts in (places - width / 2, places, places - width):
            yield np.column_stack([lefts, lefts + width, heights])


def _counts(sample: Numbers, bins: Numbers) -> bool:
    """Whether the heights or the areas are in proportion to the sample's counts."""
    left, right, heights = bins.T
    # A value on an edge, or rounded across it, may be counted on either side.
    slack = NEAR * np.ptp(sample) * np.array([[-1], [1]])
    starts, stops = np.searchsorted(sample, left + slack), np.searchsorted(sample, right + slack)
    for drawn, first, last in product((heights, heights * (right - left)), set(starts[:, 0]), set(stops[:, -1])):
        counts = drawn / drawn.sum() * (last - first)
        if last - first >= _COVERED * len(sample) and np.abs(counts - counts.round()).max() < 0.01:
            ends = first + np.cumsum(counts.round())
            fitting = ((starts, ends - counts.round()), (stops, ends))
            if all(((low <= rank) & (rank <= high)).all() for (low, high), rank in fitting):
                return True
    return False


def _profiles(drawing: Drawing) -> Iterator[Numbers]:
    """Each line and the top of each filled shape, upright and sideways."""
    for rows in drawing.marks("area", "line")[:_MOST_CURVES]:
        yield from (edges(turned)[1] for turned in (rows, rows[:, ::-1]))


def _is_hill(curve: Numbers, fewest: int = 20) -> bool:
    heights = curve[:, 1]
    if len(curve) < fewest or heights.max() <= 0 or heights.min() < -NEAR * heights.max():
        return False
    return _off_line(curve[:, 0], heights) > NEAR


def _is_rival(sample: Numbers, curve: Numbers) -> bool:
    """A whole density that lies elsewhere. One drawn for comparison, such as a normal curve, lies over the sample."""
    x, y = curve.T
    is_whole = max(y[0], y[-1]) < 0.01 * y.max() and np.ptp(np.diff(x)) < NEAR * np.ptp(x)
    return bool(is_whole and abs(x @ y / y.sum() - sample.mean()) > sample.std())


def _smooths(sample: Numbers, curve: Numbers) -> bool:
    """Whether the curve is in proportion to a kernel density of the sample, at some bandwidth."""
    inside = np.flatnonzero((curve[:, 0] >= sample[0]) & (curve[:, 0] <= sample[-1]))
    if len(inside) < 10 or np.ptp(np.searchsorted(sample, curve[[0, -1], 0])) < _COVERED * len(sample):
        return False
    x, y = curve[inside[np.unique(np.linspace(0, len(inside) - 1, 40).astype(int))]].T
    distances, spread = x[:, None] - sample, float(sample.std())

    def fits(kernel: Callable[[Numbers], Numbers]) -> bool:
        def misfit(bandwidth: float) -> float:
            density = kernel(distances / bandwidth).sum(axis=1)
            return float(np.abs(density * y.sum() / (density.sum() or 1) - y).max() / y.max())

        # Smoothed much further than its own spread, any sample looks like any other.
        return _least(misfit, spread / 100, 1.2 * spread, enough=_ON_DENSITY) <= _ON_DENSITY

    return bool(y.max() > 0) and any(map(fits, _KERNELS))


def _least(misfit: Callable[[float], float], low: float, high: float, enough: float) -> float:
    """The least misfit between two positive bounds, or the first that is small enough."""
    grid = np.geomspace(low, high, 13)
    for _ in range(7):
        misfits = np.nan_to_num([misfit(each) for each in grid], nan=np.inf)
        best = int(misfits.argmin())
        if misfits[best] <= enough:
            break
        grid = np.geomspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 7)
    return float(misfits[best])


@dataclass(frozen=True)
class _Box:
    name: str | None
    quartiles: tuple[float, float, float]


def _boxes_flaw(wanted: Drawing, given: Drawing) -> str:
    return _levels_flaw(boxes, _boxes(given)) if (boxes := _boxes(wanted)) else panel_flaw(wanted, given)


def _levels_flaw(wanted: list[_Box], given: list[_Box]) -> str:
    """Whiskers and outliers are free, since the rules for them vary."""
    if not given:
        return _NO_BOXES
    if len(given) != len(wanted):
        return f"The plot should have {len(wanted)} box(es), and has {len(given)}."
    expected, drawn = (np.array([box.quartiles for box in boxes]) for boxes in (wanted, given))

    def same(quartiles: Numbers) -> bool:
        close = np.abs(expected[:, None] - quartiles).max(axis=2) <= NEAR * np.ptp(expected)
        return bool(close.any(axis=0).all() and close.any(axis=1).all())

    if not same(drawn):
        if same(-drawn[:, ::-1]):
            return "The plotted values have the wrong sign."
        return "The boxes do not have the expected medians and quartiles: check the values, and how they are grouped."
    order = paired([box.name for box in wanted], [box.name for box in given])
    if order and np.abs(drawn[order] - expected).max() > NEAR * np.ptp(expected):
        return "The boxes are right, but they do not stand at the labels of their own levels."
    return ""


def _boxes(drawing: Drawing) -> list[_Box]:
    """A box is a closed outline with a stroke across its middle, the median."""
    strokes = np.array([rows for rows in drawing.marks("line") if len(rows) == 2]).reshape(-1, 2, 2)
    middles, lengths = strokes.mean(axis=1), np.abs(strokes[:, 1] - strokes[:, 0])
    outlines = [rows for rows in drawing.marks("line", "area") if 4 < len(rows) < 14 and (rows[0] == rows[-1]).all()]
    boxes = {}  # by outline, since a cell that is run again may draw each box over itself
    for outline in outlines[:_MOST_BOXES]:
        low, high = outline.min(axis=0), outline.max(axis=0)
        within = ((middles >= low) & (middles <= high)).all(axis=1)
        for across, along in ((0, 1), (1, 0)):
            place, width = (low[across] + high[across]) / 2, high[across] - low[across]
            crossing = within & (lengths[:, along] == 0) & (np.abs(middles[:, across] - place) < 1e-6 * width)
            if (reach := np.round(lengths[:, across] / (width or 1), 6) * crossing).any():
                # A whisker's cap is shorter than the median, and a line at the mean is drawn after it.
                median = middles[reach.argmax(), along]
                boxes[outline.tobytes()] = _Box(tick_name(drawing, across, place), (low[along], median, high[along]))
                break
    return list(boxes.values())


FORMS: dict[str, PanelFlaw] = {"qq": _qq_flaw, "histogram": _histogram_flaw, "boxes": _boxes_flaw}
