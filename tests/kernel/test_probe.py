"""The probe by itself, as the handout's checker uses it."""

import random

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from grader.answers.capture import capture
from grader.answers.inputs import encode
from grader.answers.plan import Request
from grader.kernel.probe import take


def notebook(source):
    namespace = {"__name__": "__main__", "np": np, "plt": plt, "random": random}
    exec(source, namespace)
    return namespace


def test_arguments_go_by_position_and_each_call_has_its_own():
    namespace = notebook("def f(b, a):\n    b += 1\n    return b - a")
    call = encode({"a": np.array([5.0]), "b": 1})
    assert [each.value for each in take(namespace, Request("f", (call, call))).outcomes] == [
        capture(np.array([5.0]))
    ] * 2


def test_printing_is_noted_and_not_shown(capsys):
    (outcome,) = take(notebook("def f(): print(1)"), Request("f", (encode({}),))).outcomes
    assert outcome.printed and outcome.value == capture(None) and capsys.readouterr().out == ""


def test_the_notebook_is_left_as_it_was():
    plt.switch_backend("agg")
    namespace = notebook(
        "seen, n = [], 0\n"
        "def f():\n    global n, new\n    n = new = 1\n    seen.append(np.random.rand() + random.random())\n"
        "    return plt.plot([1, 2])[0].axes"
    )
    axes, states = plt.figure().gca(), (random.getstate(), np.random.get_state()[1].tolist())
    assert take(namespace, Request("f", (encode({}),))).outcomes[0].value["kind"] == "plot"
    assert (namespace["seen"], namespace["n"], "new" in namespace) == ([], 0, False)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states
    assert plt.gca() is axes and not axes.lines
    plt.close(axes.figure)


def test_a_bad_formula_is_the_students_failure():
    request = Request("formula", formula_data=encode(pd.DataFrame({"y": [1.0, 2.0]})))
    assert take({"formula": "y ~ absent"}, request).outcomes[0].failure.type == "PatsyError"


@pytest.mark.parametrize(
    ("source", "uses"),
    [
        ("def f(): return np.linalg.lstsq", True),
        ("from numpy.linalg import lstsq as solve\ndef f(): return solve", True),
        ("from numpy.linalg import lstsq as f", True),
        ("def f():\n    from numpy.linalg import lstsq as solve", True),
        ("def inner(): return [np.linalg.lstsq for _ in ()]\ndef f(): return inner()", True),
        ("def f(solve=np.linalg.lstsq): pass", True),
        ("f = (lambda solve: lambda: solve)(np.linalg.lstsq)", True),
        ("import functools\nf = functools.partial(np.linalg.lstsq)", True),
        ("import functools\n@functools.cache\ndef f(): return np.linalg.lstsq", True),
        ("class Fit:\n    def go(self): return np.linalg.lstsq\ndef f(): return Fit().go()", True),
        ("def lstsq(): pass\ndef f(): return lstsq()", False),
        ("def f():\n    'Without lstsq.'\n    lstsq = np.linalg.solve\n    return lstsq, f", False),
        ("compared = np.linalg.lstsq\ndef f(): return np.linalg.inv", False),
    ],
)
def test_a_shortcut_is_found_under_any_alias(source, uses):
    assert take(notebook(source), Request("f", (), ("lstsq",))).forbidden == (("lstsq",) if uses else ())
