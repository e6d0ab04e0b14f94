from pathlib import Path

import numpy as np
import pytest

import datasets

OUTSIDE = Path(__file__).parents[3] / "shared" / "data"


@pytest.fixture
def outside_file():
    def find(name):
        if not (OUTSIDE / name).exists():
            pytest.skip(f"../shared/data/{name} is absent")
        return OUTSIDE / name

    return find


@pytest.fixture
def data():
    """Numbers x1, x2 and x3, a factor g and a response y, under an index that is not 0, 1, 2…"""
    table = datasets.collinear(np.random.default_rng(5), 60).assign(g=list("abc") * 20)
    return table.set_axis(range(200, 140, -1))
