"""Lay out a Panel for drawing as a small SVG: scales, round ticks and one path per layer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..judging.verdict import Layer, Panel

WIDTH, HEIGHT = 340, 230

_DIGIT_WIDTH = 6.2
_LONGEST_LABEL = 44
_MOST_NAMES = 10
_LARGEST = 1e300  # so that a span and its margins cannot overflow


@dataclass(frozen=True)
class Scale:
    """Maps data from `low` to `high` onto the picture from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + min(max(share, 0), 1) * (self.end - self.start), 1)


@dataclass(frozen=True)
class Drawing:
    x: Scale
    y: Scale
    x_ticks: tuple[tuple[float, str], ...]  # place in the picture, and label
    y_ticks: tuple[tuple[float, str], ...]
    paths: tuple[tuple[str, str], ...]  # kind of mark, and SVG path
    x_label: str
    y_label: str
    title: str
    width: int = WIDTH
    height: int = HEIGHT


def draw(panel: Panel) -> Drawing:
    xs = [value for layer in panel.layers for value in layer.x]
    ys = [value for layer in panel.layers for value in layer.y]
    for layer in panel.layers:
        if layer.mark == "bars" and layer.x:
            half = _bar_width(layer) / 2
            xs += [min(layer.x) - half, max(layer.x) + half]
            ys.append(0)
    x_range, y_range = _extent(xs), _extent(ys)
    x_ticks = ticks(*x_range)
    if len(x_ticks) > 2 and max(len(label) for _, label in x_ticks) > 6:
        x_ticks = x_ticks[::2]
    x_ticks, y_ticks = _names(panel, 0, *x_range) or x_ticks, _names(panel, 1, *y_range) or ticks(*y_range)
    left = 10 + _DIGIT_WIDTH * max(len(label) for _, label in y_ticks) + (18 if panel.y_label else 0)
    x = Scale(*x_range, round(left), WIDTH - 12)
    y = Scale(*y_range, HEIGHT - (38 if panel.x_label else 22), 24 if panel.title else 8)
    return Drawing(
        x,
        y,
        tuple((x(value), label) for value, label in x_ticks),
        tuple((y(value), label) for value, label in y_ticks),
        tuple((layer.mark, _path(layer, x, y)) for layer in panel.layers if layer.x),
        _shortened(panel.x_label),
        _shortened(panel.y_label),
        _shortened(panel.title),
    )


def ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Two to seven round values between `low` and `high`, labelled with just the digits that tell them apart."""
    rough = (high - low) / 6
    power = math.floor(math.log10(rough))
    step = next(factor * 10.0**power for factor in (1, 2, 5, 10) if factor * 10.0**power >= rough)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    last_digit = math.floor(math.log10(step) + 1e-9)
    first_digit = math.floor(math.log10(max(abs(low), abs(high))))
    plain = -4 <= first_digit < 6
    form = f",.{max(0, -last_digit)}f" if plain else f".{max(0, first_digit - last_digit)}e"
    labels = (format(value, form) if value else "0" for value in values)
    tidied = (label.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−") for label in labels)
    return list(zip(values, tidied, strict=True))


def _names(panel: Panel, axis: int, low: float, high: float) -> list[tuple[float, str]]:
    """The figure's own ticks, such as a factor's levels, thinned and cut to fit."""
    named = [(place, text) for on, place, text in panel.ticks if on == axis and text and low <= place <= high]
    most = _MOST_NAMES
    if not axis and all(text[0] in "([" for _, text in named):  # cut short, an interval says nothing
        most = 3
    named = named[:: len(named) // (most + 1) + 1]
    room = 16 if axis else (_LONGEST_LABEL + 4) // max(len(named), 2)
    return [(place, _shortened(text, room)) for place, text in named]


def _extent(values: Sequence[float]) -> tuple[float, float]:
    low, high = (min(max(end, -_LARGEST), _LARGEST) for end in (min(values, default=0), max(values, default=1)))
    size = max(abs(low), abs(high))
    if size < 1 / _LARGEST:
        return -1, 1
    # Values that differ by rounding error alone are drawn as the constant that they are.
    margin = (high - low) * 0.05 if high - low > size * 1e-9 else size * 0.1
    return low - margin, high + margin


def _bar_width(layer: Layer) -> float:
    return min((right - left for left, right in pairwise(sorted(set(layer.x)))), default=1) * 0.9


def _path(layer: Layer, x: Scale, y: Scale) -> str:
    pairs = zip(layer.x, layer.y, strict=False)
    if layer.mark == "bars":
        half, floor = _bar_width(layer) / 2, y(0)
        return "".join(f"M{x(at - half)} {floor}V{y(top)}H{x(at + half)}V{floor}z" for at, top in pairs)
    places = [f"{x(across)} {y(up)}" for across, up in pairs]
    # A stroke of no length with round ends is a dot, at a third of the size of a <circle>.
    return "M" + "L".join(places) if layer.mark == "line" else "".join(f"M{place}h0" for place in places)


def _shortened(label: str, room: int = _LONGEST_LABEL) -> str:
    return label if len(label) <= room else label[: room - 1] + "…"
