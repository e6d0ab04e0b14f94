"""Seeded generators, each named for what it teaches. The response is always `y`."""

import numpy as np
import pandas as pd
from numpy.random import Generator


def line(rng: Generator, n: int = 100) -> pd.DataFrame:
    """y = 3 + 2x + 0.3z."""
    x = rng.uniform(size=n)
    return pd.DataFrame({"x": x, "y": 3 + 2 * x + 0.3 * rng.normal(size=n)})


def curve(rng: Generator, n: int = 100) -> pd.DataFrame:
    """y = x(1 − x) + 0.01z: a strong relation that a line misses."""
    x = rng.uniform(size=n)
    return pd.DataFrame({"x": x, "y": x * (1 - x) + 0.01 * rng.normal(size=n)})


def no_signal(rng: Generator, n: int = 100) -> pd.DataFrame:
    """y = 2z, whatever x is."""
    return pd.DataFrame({"x": rng.uniform(size=n), "y": 2 * rng.normal(size=n)})


def simple_sets(rng: Generator, n: int = 100) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """`line`, `curve` and `no_signal` on one x. `default_rng(2022)` gives the sets of the lecture notes."""
    first = line(rng, n)
    x = first["x"]
    return first, first.assign(y=x * (1 - x) + 0.01 * rng.normal(size=n)), first.assign(y=2 * rng.normal(size=n))


def good_fit(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 2x1 + 3x2 + 1.5z: every assumption holds."""
    inputs = pd.DataFrame({"x1": rng.normal(size=n), "x2": rng.normal(size=n)})
    return inputs.assign(y=_plane(inputs) + 1.5 * rng.normal(size=n))


def curvature(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 2x1 + 3x2 − 0.5x2² + 2z."""
    inputs = _uniform(rng, n, x1=(-10, 10), x2=(-10, 10))
    return inputs.assign(y=_plane(inputs) - 0.5 * inputs["x2"] ** 2 + 2 * rng.normal(size=n))


def unequal_variance(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 2x1 + 3x2 + 4·x1·z."""
    inputs = _uniform(rng, n, x1=(0, 5), x2=(-5, 5))
    return inputs.assign(y=_plane(inputs) + 4 * inputs["x1"] * rng.normal(size=n))


def skewed_errors(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 2x1 + 3x2 + Gamma(shape 1.5, scale 8). The errors' mean of 12 goes into the intercept."""
    inputs = _uniform(rng, n, x1=(0, 5), x2=(-5, 5))
    return inputs.assign(y=_plane(inputs) + rng.gamma(1.5, 8, size=n))


def collinear(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 4x1 + 3x2 − x3 + z′, where x3 = 2x1 + x2 + z."""
    inputs = _uniform(rng, n, x1=(0, 5), x2=(-5, 5))
    x1, x2 = inputs["x1"], inputs["x2"]
    x3 = 2 * x1 + x2 + rng.normal(size=n)
    return inputs.assign(x3=x3, y=10 + 4 * x1 + 3 * x2 - x3 + rng.normal(size=n))


def text_factor(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 11 + 4x1 − 3[B] + 3z, where x2 is A or B."""
    x1, x2 = rng.uniform(0, 5, n), _levels(rng, n, "A", "B")
    return pd.DataFrame({"x1": x1, "x2": x2, "y": 11 + 4 * x1 - 3 * (x2 == "B") + 3 * rng.normal(size=n)})


def integer_factor(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 4x1 + 3x2 + 3z, where x2 is 1, 2, 3 or 4."""
    x1, x2 = rng.uniform(0, 5, n), _levels(rng, n, 1, 2, 3, 4)
    return pd.DataFrame({"x1": x1, "x2": x2, "y": 10 + 4 * x1 + 3 * x2 + 3 * rng.normal(size=n)})


def factor_by_number(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = −3 + x1 + 5[B] − 3·x1·[B] + z, where x2 is A or B."""
    x1, x2 = rng.uniform(0, 5, n), _levels(rng, n, "A", "B")
    return pd.DataFrame({"x1": x1, "x2": x2, "y": -3 + x1 + (5 - 3 * x1) * (x2 == "B") + rng.normal(size=n)})


def number_by_number(rng: Generator, n: int = 1000) -> pd.DataFrame:
    """y = 10 + 2x1 + 3x2 + 5·x1·x2 + 1.5z."""
    inputs = _uniform(rng, n, x1=(0, 5), x2=(0, 5))
    return inputs.assign(y=_plane(inputs) + 5 * inputs["x1"] * inputs["x2"] + 1.5 * rng.normal(size=n))


def _uniform(rng: Generator, n: int, **ranges: tuple[float, float]) -> pd.DataFrame:
    return pd.DataFrame({name: rng.uniform(low, high, n) for name, (low, high) in ranges.items()})


def _plane(inputs: pd.DataFrame) -> pd.Series:
    return 10 + 2 * inputs["x1"] + 3 * inputs["x2"]


def _levels(rng: Generator, n: int, *levels: str | int) -> pd.Series:
    """Equally likely levels. Each comes at least twice where n allows, so that a small draw keeps its full design."""
    certain = np.tile(levels, 2)[:n]
    return pd.Series(rng.permutation(np.concatenate([certain, rng.choice(levels, n - len(certain))])))
