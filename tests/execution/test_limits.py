"""Limits and recovery. Every misdeed here ends by itself, should its guard fail."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grader.answers.plan import Limits, Plan
from grader.execution import KernelFault, Kernels, Settings, sitting, usage
from grader.execution.watch import TICK, Watch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="some limits are enforced on Linux only")

SET_UP = "import os, tempfile, threading, time, numpy as np\nfrom week_checker import check"
SPIN = "while time.process_time() < 20: pass"
FORK = "for _ in range({}):\n    if os.fork() == 0:\n        {}; time.sleep(20); os._exit(0)\n"


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def living(processes):
    return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    ("misdeed", "limit"),
    [
        (SPIN, "time"),
        ("time.sleep(20)", "time"),
        ("os._exit(1)", "crash"),
        ("import ctypes; ctypes.string_at(0)", "crash"),
        ("os.closerange(3, 200)", "crash"),
        ("for fd in range(3, 20):\n    try: os.write(fd, b'[' * 50_000 + b'\\n')\n    except OSError: pass", "crash"),
        ("big = np.ones(200 * 2**20 // 8)", "memory"),
        (FORK.format(4, "big = np.ones(80 * 2**20 // 8)") + "time.sleep(20)", "memory"),
        ("open('big', 'wb').write(bytes(3 * 2**20))", "disk"),
        ("for n in range(5): open(f'big{n}', 'wb').write(bytes(2**20))", "disk"),
        ("kept = [tempfile.TemporaryFile() for _ in range(5)]\n[f.write(bytes(2**20)) for f in kept]\n" + SPIN, "disk"),
        ("os.makedirs('a/' * 60)", "disk"),
        (FORK.format(9, "pass"), "processes"),
        ("for _ in range(9): threading.Thread(target=time.sleep, args=[20]).start()", "processes"),
    ],
)
def test_a_cell_that_reaches_a_limit_costs_only_itself(sit, misdeed, limit):
    code = SET_UP, "def f(x): return x\nk = 1", "check('f')", f"k = 2\n{misdeed}", "answer = k"
    sat = sit(*code, take=("f", "answer"), cell_timeout=0.3 if limit == "time" else 10, memory=100, disk=2, processes=8)
    assert {cell: (each.type, each.limit) for cell, each in sat.failures.items()} == {4: (limit, True)}
    assert sat.gave("f", 1, 2, 3) and sat.gave("answer", 1)


@pytest.mark.parametrize(
    ("misdeed", "limit"), [(SPIN, "time"), ("os._exit(1)", "crash"), ("bytearray(200 * 2**20)", "memory")]
)
def test_a_call_that_reaches_a_limit_costs_only_its_exercise(sit, misdeed, limit):
    define = f"def f(x):\n    if x == 2:\n        {misdeed}\n    return x\ndef g(x): return -x"
    sat = sit(SET_UP, define, "check()", take="fg", call_timeout=0.3, memory=100)
    assert sat.failed("f") == [None, limit, limit]  # the third case would pass, were the limit risked again
    assert sat.gave("g", -1, -2, -3) and not sat.failures


def test_a_function_mended_after_its_check_is_taken_again(sit):
    sat = sit(SET_UP, "def f(x): os._exit(1)", "check('f')", "def f(x): return x", take="f")
    assert sat.failed("f", take=0) == ["crash"] * 3 and sat.gave("f", 1, 2, 3)


@pytest.mark.parametrize("size", [300_000, 3_000_000])
def test_a_huge_answer_is_refused(sit, size):
    sat = sit(SET_UP, f"answer = np.random.rand({size})\nother = 1", take=("answer", "other"), answer=1)
    assert sat.failed("answer") == ["answer"] and sat.gave("other", 1)


def test_after_too_many_restarts_functions_are_still_taken(sit, monkeypatch):
    monkeypatch.setattr(sitting, "MAX_RESTARTS", 2)
    sat = sit("answer = 1", *["raise MemoryError"] * 4, "def f(x): return x", take=("answer", "f"))
    assert [each.message.split()[0] for each in sat.failures.values()] == ["used", "used", "came", "came"]
    assert sat.gave("answer", 1) and sat.gave("f", 1, 2, 3)


def test_a_notebook_out_of_time_keeps_what_it_has(sit):
    slow = ["time.sleep(0.3)"] * 8
    sat = sit(SET_UP, "answer = 1", *slow, "def f(x): return x", take=("answer", "f"), notebook_timeout=0.5)
    assert "the notebook had run for more than 0.5 s" in sat.failures[10].message
    assert sat.gave("answer", 1) and sat.gave("f", 1, 2, 3)


def test_waiting_for_a_processor_is_not_charged(tmp_path):
    """A process at the lowest priority, sharing one core with a busy one, is runnable but hardly runs."""
    core = min(os.sched_getaffinity(0))
    spin = f"import os, time\nos.sched_setaffinity(0, [{core}]); os.nice({{}}); print(flush=True)\n"
    spin += "end = time.time() + 5\nwhile time.time() < end: pass"
    pair = [
        subprocess.Popen([sys.executable, "-Sc", spin.format(nice)], stdout=subprocess.PIPE, process_group=0)
        for nice in (19, 0)
    ]
    try:
        for each in pair:
            each.stdout.readline()
        watch = Watch(pair[0].pid, str(tmp_path), Limits())
        watch.allow(0.3)
        for _ in range(8):
            time.sleep(TICK)
            watch.tick()
        assert watch.breach is None
    finally:
        for each in pair:
            each.kill()
            each.communicate()


def test_nothing_outlives_a_run(sit):
    sat = sit(SET_UP, FORK.format(2, "pass"), "raise ValueError(os.getpid(), os.getcwd()[::-1])")
    pid, folder = sat.failures[3].message.strip("()'").split(", '")
    assert soon(lambda: not living(usage.family(int(pid))))
    assert not os.path.exists(folder[::-1])


def test_leaving_the_block_ends_every_run():
    with ThreadPoolExecutor(2) as pool:
        with Kernels(Settings(confined=False)) as kernels:
            runs = [pool.submit(kernels.run, Plan("week", ()), ["import time; time.sleep(25)"]) for _ in range(2)]
            assert soon(lambda: len(kernels._watches) == 2)
        assert all(isinstance(run.exception(10), KernelFault) for run in runs)


@pytest.mark.parametrize("warm", [True, False])
def test_a_killed_grader_leaves_nothing_behind(tmp_path, warm):
    cell = "import os, time\nos.fork()\nopen('running', 'w')\ntime.sleep(25)"
    script = (
        "from grader.execution import *\nfrom grader.answers.plan import Plan\n"
        f"with Kernels(Settings(confined=False, warm={warm})) as kernels: kernels.run(Plan('week', ()), [{cell!r}])"
    )
    with subprocess.Popen([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        assert soon(lambda: any(tmp_path.glob("*/*/work/running")))
        started = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(signal.SIGKILL)
    assert len(started) >= 2
    assert soon(lambda: not living(started) and not any(tmp_path.iterdir()))


def test_a_template_that_cannot_start_is_our_fault(monkeypatch, tmp_path):
    (tmp_path / "numpy.py").write_text("raise ImportError('a broken install')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Kernels(Settings(confined=False)) as kernels, pytest.raises(KernelFault, match="a broken install"):
        kernels.run(Plan("week", ()), ["1"])


def test_a_watchdog_that_fails_is_our_fault(sit, monkeypatch):
    monkeypatch.setattr(usage, "measure", None)
    with pytest.raises(KernelFault, match="could not be measured"):
        sit("import time; time.sleep(20)")
