"""Compare QQ plots, histograms and box plots by the sample that they show, however each was drawn.

Each `_flaw` function returns what is wrong, in words for the student, or an empty string.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from .curves import least, off_line
from .histograms import MOST_CURVES, NO_HISTOGRAM, WRONG_SIGN, histogram_flaw
from .plots import NEAR, PanelFlaw, bar_corners, paired, panel_flaw, panels_flaw, scatters, tick_name
from .values import Drawing, Numbers, Plot

_ON_NORMAL = 3e-3  # of the range of the quantiles; what is left between one plotting position and another
_MOST_BOXES = 1000
_COUNT = re.compile(r"\s\(?n ?= ?\d+\)?$")  # as in the label "2 (n = 75)"
_PERCENTILES: Final = ("linear", "hazen", "weibull")

_NO_QQ = "This is not a normal QQ plot: neither axis holds the theoretical quantiles of a normal distribution."
_NO_BOXES = "The plot has no boxes. Each runs from the first quartile to the third, with a line at the median."


def distribution_flaw(expected: Plot, actual: Plot, form: str) -> str:
    flaw_of = FORMS[form]
    if len(expected.panels) != 1 or len(actual.panels) < 2:
        return panels_flaw(expected, actual, flaw_of)
    if form == "boxes":  # a panel for each level is as good as one for all
        return _levels_flaw(_boxes(expected.panels[0]), *actual.panels)
    # A curve on a histogram's twin axes is decoration, as it is on the same axes.
    barred = [panel for panel in actual.panels if form == "histogram" and panel.marks("bars")]
    # Panels of another kind are free, but a right and a wrong drawing side by side are no answer.
    flaws = [flaw_of(expected.panels[0], panel) for panel in barred or actual.panels]
    return max([flaw for flaw in flaws if flaw not in (_NO_QQ, NO_HISTOGRAM)] or flaws)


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
            flaw = WRONG_SIGN
        else:
            flaw = "This is a normal QQ plot, but of other values than those asked for."
    return flaw


def _quantile_pairs(drawing: Drawing) -> Iterator[tuple[Numbers, Numbers]]:
    """Normal quantiles in rising order, with the value drawn against each."""
    for rows in list(scatters(drawing)) or drawing.marks("line")[:MOST_CURVES]:
        for turned in (rows, rows[:, ::-1]):
            quantiles, values = np.unique(turned, axis=0).T
            if _are_normal_quantiles(quantiles):
                yield quantiles, values


def _are_normal_quantiles(quantiles: Numbers) -> bool:
    """Plotting positions are evenly spaced, and differ only in where they start."""
    from scipy.special import ndtri

    if (count := len(quantiles)) < 4 or np.ptp(quantiles + quantiles[::-1]) > 4 * _ON_NORMAL * np.ptp(quantiles):
        return False  # they are symmetric, which rules out most samples without a search

    def misfit(first: float) -> float:
        return off_line(ndtri(np.linspace(first, 1 - first, count)), quantiles)

    return least(misfit, 0.01 / count, max(0.05, 1.2 / count), enough=_ON_NORMAL) <= _ON_NORMAL


def _shows_in_order(sample: Numbers, quantiles: Numbers, values: Numbers) -> bool:
    from scipy.special import ndtr

    readings = [sample, sample[1:], sample[:-1], sample[1:-1]]  # the quantiles of 0 and 1 are infinite, and not drawn
    if (count := len(values)) >= 9:  # percentiles in place of every value
        firsts = (1 / (count + 1), 0.5 / count, 0.01, 0.05)
        grids = [ndtr(quantiles), *(np.linspace(first, 1 - first, count) for first in firsts)]
        readings += [each for method in _PERCENTILES for each in np.quantile(sample, grids, method=method)]
    return any(len(each) == count and off_line(each, values) <= NEAR for each in readings)


@dataclass(frozen=True)
class _Box:
    name: str | None
    quartiles: tuple[float, float, float]


def _boxes_flaw(wanted: Drawing, given: Drawing) -> str:
    return _levels_flaw(boxes, given) if (boxes := _boxes(wanted)) else panel_flaw(wanted, given)


def _levels_flaw(wanted: list[_Box], *panels: Drawing) -> str:
    """Whiskers and outliers are free, since the rules for them vary."""
    given = [box for panel in panels for box in _boxes(panel)]
    expected = np.array([box.quartiles for box in wanted]).reshape(-1, 3)
    drawn = np.array([box.quartiles for box in given]).reshape(-1, 3)
    if _lacks_medians(expected, drawn, [outline for panel in panels for outline in _outlines(panel)]):
        return "The boxes have the right quartiles, but each also needs a line at its median."
    if not given:
        return _NO_BOXES
    if len(given) != len(wanted):
        return f"The plot should have {len(wanted)} box(es), and has {len(given)}."
    close = _close(expected, drawn)
    if not (close.any(axis=0).all() and close.any(axis=1).all()):
        if _close(expected, -drawn[:, ::-1]).any(axis=1).all():
            return WRONG_SIGN
        return "The boxes do not have the expected medians and quartiles: check the values, and how they are grouped."
    levels, names = [box.name for box in wanted], [box.name for box in given]
    places = dict(enumerate(paired(levels, names) or ()))
    if not places and len(set(names)) == len(names):  # boxes at 0, 1, 2 put levels 2 and 3 under the names of 1 and 2
        places = {at: names.index(level) for at, level in enumerate(levels) if level and level in names}
    if not all(close[at, place] for at, place in places.items()):
        return "The boxes are right, but they do not stand at the labels of their own levels."
    return ""


def _close(expected: Numbers, drawn: Numbers) -> np.ndarray[Any, np.dtype[np.bool_]]:
    """Which expected rows equal which drawn ones."""
    return np.asarray(np.abs(expected[:, None] - drawn).max(axis=2) <= NEAR * np.ptp(expected))


def _lacks_medians(expected: Numbers, drawn: Numbers, outlines: list[Numbers]) -> bool:
    if not len(expected) or not outlines or _close(expected, drawn).any(axis=1).all():
        return False
    ends = np.array([[outline.min(axis=0), outline.max(axis=0)] for outline in outlines])
    return any(_close(expected[:, ::2], ends[:, :, along]).any(axis=1).all() for along in (0, 1))


def _outlines(drawing: Drawing) -> list[Numbers]:
    closed = [rows for rows in drawing.marks("line", "area") if 4 < len(rows) < 14 and (rows[0] == rows[-1]).all()]
    bars = [corners for rows in drawing.marks("bars") for corners in bar_corners(rows[:_MOST_BOXES])]
    return (closed + bars)[:_MOST_BOXES]


def _boxes(drawing: Drawing) -> list[_Box]:
    """A box is a closed outline with a stroke across it, the median. Of a boxen plot, that is the innermost one."""
    strokes = np.array([rows for rows in drawing.marks("line") if len(rows) == 2]).reshape(-1, 2, 2)
    middles, lengths = strokes.mean(axis=1), np.abs(strokes[:, 1] - strokes[:, 0])
    boxes = {}  # by outline, since a cell that is run again may draw each box over itself
    for outline in _outlines(drawing):
        low, high = outline.min(axis=0), outline.max(axis=0)
        within = ((middles >= low) & (middles <= high)).all(axis=1)
        for across, along in ((0, 1), (1, 0)):
            place, width = (low[across] + high[across]) / 2, high[across] - low[across]
            crossing = within & (lengths[:, along] == 0) & (np.abs(middles[:, across] - place) < 1e-6 * width)
            if (reach := np.round(lengths[:, across] / (width or 1), 6) * crossing).any():
                # A whisker's cap is shorter than the median, and a line at the mean is drawn after it.
                median = middles[reach.argmax(), along]
                name = tick_name(drawing, across, place)
                boxes[outline.tobytes()] = _Box(name and _COUNT.sub("", name), (low[along], median, high[along]))
                break
    return list(boxes.values())


FORMS: dict[str, PanelFlaw] = {"qq": _qq_flaw, "histogram": histogram_flaw, "boxes": _boxes_flaw}
