"""Measure how closely drawn values follow a shape."""

from collections.abc import Callable

import numpy as np

from .values import Numbers


def off_line(x: Numbers, y: Numbers) -> float:
    """How far y is from a rising straight function of x, as a share of its range."""
    if not (np.ptp(x) > 0 and np.ptp(y) > 0):
        return np.inf
    return float(np.abs(y - y.mean() - (x - x.mean()) * y.std() / x.std()).max() / np.ptp(y))


def least(misfit: Callable[[float], float], low: float, high: float, enough: float) -> float:
    """The least misfit between two positive bounds, or the first that is small enough."""
    grid = np.geomspace(low, high, 13)
    for _ in range(7):
        misfits = np.nan_to_num([misfit(each) for each in grid], nan=np.inf)
        best = int(misfits.argmin())
        if misfits[best] <= enough:
            break
        grid = np.geomspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 7)
    return float(misfits[best])
