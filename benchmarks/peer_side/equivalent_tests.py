"""The peers' tests: our cases and expected values, with comparisons that accept the same right answers."""

import copy
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

CASES = Path(__file__).with_name("cases.pickle")


def reduced(name: str, answer: Any) -> Any:
    """The numbers by which an answer is judged."""
    if name == "design_matrix":
        design = np.asarray(answer, dtype=float)
        return np.append(design @ np.linalg.pinv(design), design.shape[1])
    if name == "fit_interaction":
        return np.append(answer.fittedvalues, answer.df_resid)
    if name == "residual_plot":
        axes = answer.axes[0] if isinstance(answer.axes, list) else answer.axes
        points = np.asarray(axes.collections[0].get_offsets() if axes.collections else axes.lines[0].get_xydata())
        return points[np.lexsort(points.round(6).T)].ravel()
    if name == "regression_line" and isinstance(answer, dict):
        answer = answer["intercept"], answer["slope"]
    return np.ravel(np.asarray(answer, dtype=float))


def check_answer(name: str, function: Callable[..., Any]) -> None:
    for arguments, expected in _cases[name]:
        try:
            found = reduced(name, function(*copy.deepcopy(arguments)))
        finally:
            plt.close("all")
        assert found.shape == expected.shape and np.allclose(found, expected, rtol=1e-6, atol=1e-9)


def passes(name: str, function: Callable[..., Any]) -> bool:
    try:
        check_answer(name, function)
    except Exception:
        return False
    return True


_cases = pickle.loads(CASES.read_bytes()) if CASES.exists() else {}
