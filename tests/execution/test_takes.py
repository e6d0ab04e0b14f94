"""When answers are taken, and what may be learnt of hidden inputs."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from nbclient import NotebookClient

from grader.answers.plan import Request
from grader.execution import Settings

CHECKER = "from week_checker import check"
DOUBLE = "def f(x):\n    return 2 * x"


def test_nbclient_drives_every_cell(sit, monkeypatch):
    seen, process = [], NotebookClient.process_message

    def spy(self, message, cell, index):
        seen.append((cell.source, message["content"]))
        return process(self, message, cell, index)

    monkeypatch.setattr(NotebookClient, "process_message", spy)
    assert sit("a = 1", "", "answer = a + 1").gave("answer", 2)
    assert seen == [(source, {"execution_state": "idle"}) for source in ("a = 1", "answer = a + 1")]


def test_an_unchanged_answer_is_taken_once_at_its_last_check(sit):
    sat = sit(CHECKER, DOUBLE + "\nanswer = 1", "check('f')", "check()", "other = 3", take=("f", "answer", "g"))
    assert [[take.after_cell for take in takes] for takes in sat.takes.values()] == [[4], [4], [4]]
    assert sat.gave("f", 2, 4, 6) and sat.gave("answer", 1) and sat.gave("g")


def test_a_name_that_is_reused_is_taken_twice(sit):
    sat = sit(CHECKER, DOUBLE, "check('f')", "f = f(10)", take=("f",))
    assert sat.gave("f", 2, 4, 6, take=0) and sat.gave("f", 20)
    assert [take.callable for take in sat.takes["f"]] == [True, False]


def test_a_name_reused_in_its_own_check_cell_keeps_the_checked_answer(sit):
    assert sit(CHECKER, DOUBLE + "\ncheck('f')\nf = f(10)", take=("f",)).gave("f", 2, 4, 6, take=0)


@pytest.mark.parametrize("change", ["k = [5]", "k[0] = 5", "def times(x): return 5 * x"])
def test_hidden_calls_see_the_globals_of_the_check_cell(sit, change):
    define = "k = [2]\ndef times(x): return k[0] * x\ndef f(x): return times(x)"
    sat = sit(CHECKER, define, "check('f')", change, take=("f",))
    assert sat.gave("f", 2, 4, 6, take=0) and sat.gave("f", 5, 10, 15, take=1)


def test_a_helper_defined_after_the_check_counts_at_the_end(sit):
    sat = sit(CHECKER, "def f(x): return x if x == 1 else later(x)", "check('f')", "later = abs", take=("f",))
    assert sat.failed("f", take=0) == [None, "NameError", "NameError"]
    assert sat.gave("f", 1, 2, 3)


def test_a_choice_counts_only_as_last_bound(sit):
    sat = sit(CHECKER, "pick = 'a'\ncheck('pick')", "pick = 'b'", take=[Request("pick", last_only=True)])
    assert len(sat.takes["pick"]) == 1 and sat.gave("pick", "b")


def test_a_broken_check_still_marks_the_place(sit):
    sat = sit(DOUBLE, "check = None\ncheck('f')", "del f", take=("f",))
    assert sat.gave("f", 2, 4, 6, take=0)


def test_hidden_inputs_reach_nothing_that_is_shown(sit):
    hoard = (
        "import os\nos.seen = []\n"
        "def f(x):\n    os.seen.append(x)\n    open(f'/{x}/homes.csv')\n"
        "    raise type('Got' + 'I' * x, (Exception,), {})(x)"
    )
    tell = "def g(x): return str(os.seen)\nanswer = str(os.seen)\nraise ValueError(os.seen)"
    sat = sit(CHECKER, hoard, "check('f')", tell, "check('g')", take=("f", "g", "answer"))
    assert sat.failures[4].message == "[1]" and sat.gave("answer", "[1]") and sat.notes == ()
    assert sat.takes["g"][0].outcomes[0].value == sat.takes["answer"][0].outcomes[0].value
    failures = [(each.failure.type, each.failure.message) for each in sat.takes["f"][0].outcomes]
    assert failures == [("GotI", "1"), ("Exception", ""), ("Exception", "")]


RESTLESS = (
    "import numpy as np, random, os, tempfile",
    "answer = [np.random.rand(), np.random.default_rng().random(), random.random(), hash('a') % 1000]",
    "def f(x): return np.random.rand()",
    "raise ValueError(object(), os.getcwd(), tempfile.mkdtemp())",
    "open(os.getcwd() + '/data/homes.csv')",
)


def test_the_same_notebook_gives_the_same_run_in_any_thread(sit):
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: sit(*RESTLESS, take=("answer", "f")).run, range(3)))
    assert runs[0] == runs[1] == runs[2]
    assert runs[0].takes["answer"][0].outcomes[0].value and runs[0].notes


def test_a_cold_kernel_gives_the_same_run_as_a_warm_one(sit, kernels_with):
    model = "from sklearn.linear_model import LinearRegression\nfit = LinearRegression().fit([[1], [2]], [1, 3])"
    cold = kernels_with(Settings(confined=False, warm=False))
    warm = sit(*RESTLESS, model, take=("answer", "f", "fit")).run
    assert sit(*RESTLESS, model, take=("answer", "f", "fit"), on=cold).run == warm
    assert warm.takes["fit"][0].outcomes[0].value["kind"] == "model"


def test_no_kernel_is_used_twice(sit):
    sit("import numpy, pathlib\nnumpy.mine = 1\npathlib.Path('mine').touch()")
    assert sit("import numpy, os\nanswer = hasattr(numpy, 'mine') or os.path.exists('mine')").gave("answer", False)
