"""Draw an assignment's data files from a seed."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from grader.authoring.assignment import DataSource
from grader.errors import UserError

from .own_data import read_own_data
from .solutions import Solutions, blamed_on

DROPPED_SHARE = 0.03


def generator(*parts: str) -> np.random.Generator:
    """Each case and file has its own stream, so adding one leaves the others as they were."""
    return np.random.default_rng(int.from_bytes(hashlib.sha256("\0".join(parts).encode()).digest()))


def draw_files(solutions: Solutions, seed: str) -> dict[str, str]:
    files = {}
    for file, source in solutions.settings.data.items():
        if Path(file).name != file:
            raise UserError(f"solutions/{solutions.name}.py: name the data file {file!r} without a folder.")
        with blamed_on(solutions.root, f"solutions/{solutions.name}.py"):
            table = _table(solutions, source, generator(seed, solutions.name, file))
            files[file] = table.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    return files


def _table(solutions: Solutions, source: DataSource, rng: np.random.Generator) -> pd.DataFrame:
    if callable(source):
        return source(rng)
    path = solutions.root / "datasets" / source
    if not path.is_file():
        raise UserError(f"solutions/{solutions.name}.py names datasets/{source}, which is missing.")
    table = read_own_data(path)
    if not solutions.settings.fresh:
        return table
    dropped = min(max(3, round(DROPPED_SHARE * len(table))), len(table) // 4)
    return table.drop(rng.choice(table.index, dropped, replace=False))
