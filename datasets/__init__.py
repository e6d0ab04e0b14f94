"""The course's data: each function takes a random generator and gives a table. README.md gives the sources."""

from .book import advertising, advertising_is_simulated, auto, complete_auto, credit, simulated_advertising
from .simulated import (
    collinear,
    curvature,
    curve,
    factor_by_number,
    good_fit,
    integer_factor,
    line,
    no_signal,
    number_by_number,
    simple_sets,
    skewed_errors,
    text_factor,
    unequal_variance,
)

__all__ = [
    "advertising",
    "advertising_is_simulated",
    "auto",
    "collinear",
    "complete_auto",
    "credit",
    "curvature",
    "curve",
    "factor_by_number",
    "good_fit",
    "integer_factor",
    "line",
    "no_signal",
    "number_by_number",
    "simple_sets",
    "simulated_advertising",
    "skewed_errors",
    "text_factor",
    "unequal_variance",
]
