"""Whether a histogram or a smooth density shows the expected sample, whatever its bins or bandwidth."""

import re
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from .curves import least, off_line
from .plots import NEAR, bar_series, edges
from .values import Drawing, Numbers

FEWEST_BINS = 3
MOST_CURVES = 8
WRONG_SIGN = "The plotted values have the wrong sign."
NO_HISTOGRAM = f"The plot has no histogram of {FEWEST_BINS} or more bins, and no density curve."

_COVERED = 0.9  # of the sample; a histogram's range may leave out the far tails
_ON_DENSITY = 3e-4  # of the peak; densities by FFT are no more exact
_MOST_TURNS = 50  # dots that rise and fall more often than this are a scatter plot
_NUMBER = re.compile(r"(?<![\d.])-?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf\b)")
_KERNELS: tuple[Callable[[Numbers], Numbers], ...] = (
    lambda u: np.exp(-np.minimum(u * u, 200) / 2),
    lambda u: np.maximum(1 - u * u / 5, 0),  # Epanechnikov's, with a variance of 1
)
_CROWDED = "The plot also shows the distribution of other values."


def rug_sample(drawing: Drawing) -> Numbers | None:
    """A histogram does not hold its sample, so a reference or a known mistake shows it as a rug along the x axis."""
    rugs = [rows for rows in drawing.marks("rug", "points") if np.ptp(rows[:, 1]) == 0 < np.ptp(rows[:, 0])]
    return np.sort(np.vstack(rugs)[:, 0]) if rugs else None


def histogram_flaw(wanted: Drawing, given: Drawing) -> str:
    """What is wrong, in words for the student, or an empty string."""
    if (sample := rug_sample(wanted)) is None:
        return "There is no sample to compare with: the solutions draw this histogram without a rug."
    bars = np.vstack([np.empty((0, 4)), *given.marks("bars")])
    # For bars that stand at labels, as those of `pd.cut` do, the labels alone say what was counted.
    labelled = [(bins, flaw) for axis in (0, 1) for bins, flaw in _labelled_bins(sample, given, bars, axis)]
    if flaws := [flaw for bins, flaw in labelled if _counts(sample, bins)]:
        return min(flaws)
    binnings = [bins for upright in (bars, bars[:, [1, 0, 3, 2]]) for bins in _bar_bins(upright)]
    if any(_counts(sample, bins) for bins in binnings):
        return ""
    crowded = _has_rival_bars(sample, bars)
    others = [*_overlaid_bins(bars), *_outline_bins(given)]
    curves = [curve for curve in _profiles(given) if _is_hill(curve)]
    if any(_counts(sample, bins) for bins in others) or any(_smooths(sample, curve) for curve in curves):
        return _CROWDED if crowded or any(_is_rival(sample, curve) for curve in curves) else ""
    binnings = [bins for bins in binnings + others if np.count_nonzero(bins[:, 2]) >= FEWEST_BINS]
    if not binnings and not curves:
        return NO_HISTOGRAM
    return _cause(sample, binnings + [bins for bins, _ in labelled], curves)


def _cause(sample: Numbers, binnings: list[Numbers], curves: list[Numbers]) -> str:
    mirrored = -sample[::-1]
    if any(_counts(mirrored, bins) for bins in binnings) or any(_smooths(mirrored, curve) for curve in curves):
        return WRONG_SIGN
    if any(_counts(sample, _across(sample, bins[:, 2])) for bins in binnings):
        return "The shape is right, but the axis does not show the values in their own units."
    if any(_counts(sample, np.column_stack([bins[:, :2], np.diff(bins[:, 2], prepend=0)])) for bins in binnings):
        return "The counts are cumulative. Each bin should count only the values that fall in it."
    if any(_counts(sample, bins, covered=0.25) for bins in binnings):
        return "The bins leave out too many of the values. Widen their range."
    return "This is not the distribution asked for. Draw all of those values, in their own units."


def _across(sample: Numbers, heights: Numbers) -> Numbers:
    """Bins of one width from the least value to the greatest, which is what a number of bins gives."""
    ends = np.linspace(sample[0], sample[-1], len(heights) + 1)
    return np.column_stack([ends[:-1], ends[1:], heights])


def _labelled_bins(sample: Numbers, drawing: Drawing, bars: Numbers, axis: int) -> Iterator[tuple[Numbers, str]]:
    """Readings of bars labelled by an interval or a value, each with what is wrong even if its counts are right."""
    ticks = sorted((at, _NUMBER.findall(text.replace("−", "-"))) for on, at, text in drawing.ticks if on == axis)
    if len(ticks) < FEWEST_BINS or {len(numbers) for _, numbers in ticks} not in ({1}, {2}):
        return
    middles = bars[:, axis] + bars[:, 2 + axis] / 2
    heights = np.array([bars[np.abs(middles - at) < 1e-6, 3 - axis].sum() for at, _ in ticks])
    labels = np.array([numbers for _, numbers in ticks], dtype=float)
    order = np.argsort(labels[:, 0])
    labels, heights = labels[order], heights[order]
    is_interval, widths = labels.shape[1] == 2, np.diff(labels[np.isfinite(labels).all(axis=1)])
    labels[np.isinf(labels)] = np.clip(labels[np.isinf(labels)], sample[0], sample[-1])
    flaw = ""
    if (np.abs(np.diff(order)) != 1).any():
        flaw = "The counts are right, but the bars are not in the order of their bins. Sort them by bin, not by count."
    elif widths.size and widths.max() > 2 * widths.min():
        flaw = "The bins differ in width but the bars do not, which distorts the shape. Use bins of one width."
    as_labelled = [np.column_stack([labels, heights])] if is_interval else _spaced_bins(labels[:, 0], heights)
    yield from ((bins, flaw) for bins in as_labelled)
    # Labels are rounded, and the bins behind them are not.
    even = _across(sample, heights)
    anchors = [even[:, :2]] if is_interval else [even[:, :1], even[:, 1:2], even[:, :2].mean(axis=1)[:, None]]
    if any(np.abs(labels - anchor).max() <= np.ptp(sample) / len(even) / 2 for anchor in anchors):
        yield even, flaw


def _bar_bins(bars: Numbers) -> Iterator[Numbers]:
    """Each fair reading of upright bars as rows of (left, right, height). Bars in one place, as by `hue`, add up."""
    start, _, width, height = bars[bars[:, 2] > 0].T
    middles, first, place = np.unique(start + width / 2, return_index=True, return_inverse=True)
    halves, heights = width[first] / 2, np.bincount(place, height).astype(float)
    yield np.column_stack([middles - halves, middles + halves, heights])
    yield from _spaced_bins(middles, heights)


def _samples(bars: Numbers) -> Iterator[list[Numbers]]:
    """The bars of each of a few samples, if read as upright and if read as sideways."""
    for upright in (bars, bars[:, [1, 0, 3, 2]]):
        series = [each for each in bar_series(upright[upright[:, 2] > 0]) if len(each) >= FEWEST_BINS]
        if 0 < len(series) <= MOST_CURVES and np.ptp(series[0][:, 1]) == 0:
            yield series


def _overlaid_bins(bars: Numbers) -> Iterator[Numbers]:
    """One sample's bars, drawn over another's or side by side with them in each bin."""
    for series in _samples(bars):
        standing = [each for each in series if np.ptp(each[:, 1]) == 0]  # stacked bars show no shape of their own
        yield from (bins for each in standing for bins in _bar_bins(each))
        if len(series) > 1 and len({len(each) for each in series}) == 1:
            middles = np.mean([each[:, 0] + each[:, 2] / 2 for each in series], axis=0)
            heights = [each[:, 3] for each in standing]
            yield from (bins for each in (*heights, np.sum(heights, axis=0)) for bins in _spaced_bins(middles, each))


def _has_rival_bars(sample: Numbers, bars: Numbers) -> bool:
    every = (each for series in _samples(bars) for each in series)
    return any(_lies_elsewhere(sample, each[:, 0] + each[:, 2] / 2, each[:, 3]) for each in every)


def _lies_elsewhere(sample: Numbers, places: Numbers, heights: Numbers) -> bool:
    """What is drawn for comparison, such as a normal curve or sample, lies over the sample."""
    return bool(abs((places - sample.mean()) @ heights) > sample.std() * heights.sum())


def _outline_bins(drawing: Drawing) -> Iterator[Numbers]:
    for outline in drawing.marks("area", "line")[:MOST_CURVES]:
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


def _counts(sample: Numbers, bins: Numbers, covered: float = _COVERED) -> bool:
    """Whether the heights or the areas are in proportion to the sample's counts."""
    left, right, heights = bins.T
    if np.count_nonzero(heights) < FEWEST_BINS:
        return False
    # A value on an edge, or rounded across it, may be counted on either side.
    slack = NEAR * np.ptp(sample) * np.array([[-1], [1]])
    starts, stops = np.searchsorted(sample, left + slack), np.searchsorted(sample, right + slack)
    for drawn, first, last in product((heights, heights * (right - left)), set(starts[:, 0]), set(stops[:, -1])):
        if drawn.sum() <= 0 or last - first < covered * len(sample):
            continue
        counts = drawn / drawn.sum() * (last - first)
        if np.abs(counts - counts.round()).max() < 0.01:
            ends = first + np.cumsum(counts.round())
            fitting = ((starts, ends - counts.round()), (stops, ends))
            if all(((low <= rank) & (rank <= high)).all() for (low, high), rank in fitting):
                return True
    return False


def _profiles(drawing: Drawing) -> Iterator[Numbers]:
    """Each line, each row of dots and the top of each filled shape, upright and sideways."""
    for rows in drawing.marks("area", "line")[:MOST_CURVES]:
        yield from (edges(turned)[1] for turned in (rows, rows[:, ::-1]))
    for rows in drawing.marks("points")[:MOST_CURVES]:
        for dots in (edges(turned)[1] for turned in (rows, rows[:, ::-1])):
            if np.count_nonzero(np.diff(np.diff(dots[:, 1]) > 0)) < _MOST_TURNS:
                yield dots


def _is_hill(curve: Numbers, fewest: int = 20) -> bool:
    heights = curve[:, 1]
    if len(curve) < fewest or heights.max() <= 0 or heights.min() < -NEAR * heights.max():
        return False
    return off_line(curve[:, 0], heights) > NEAR


def _is_rival(sample: Numbers, curve: Numbers) -> bool:
    """A whole density that lies elsewhere."""
    x, y = curve.T
    is_whole = max(y[0], y[-1]) < 0.01 * y.max() and np.ptp(np.diff(x)) < NEAR * np.ptp(x)
    return bool(is_whole) and _lies_elsewhere(sample, x, y)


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
        return least(misfit, spread / 100, 1.2 * spread, enough=_ON_DENSITY) <= _ON_DENSITY

    return bool(y.max() > 0) and any(map(fits, _KERNELS))
