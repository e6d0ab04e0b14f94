"""Time whole commands from outside, and print figures beside their targets."""

import contextlib
import operator
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
GRADER = Path(sys.executable).with_name("grader")
SECRET = "benchmark"
FULL_CLASS = 100
SHORT_ROUNDS = 5  # the fewest for a command that takes seconds

_RELATIONS = {"at least": operator.ge, "at most": operator.le, "over": operator.gt, "under": operator.lt}


class Failed(Exception):
    """A command failed or gave wrong grades, so its time means nothing."""


@dataclass(frozen=True)
class Bench:
    """What one part is given. `folder` is its own, and empty."""

    folder: Path
    students: int
    repeats: int
    cores: int
    rows: int
    peers_env: Path

    @property
    def full_size(self) -> bool:
        return self.students == FULL_CLASS

    def fresh(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.folder))


@dataclass(frozen=True)
class Timed:
    seconds: float
    printed: str = ""
    mebibytes: float = 0  # the peak of the whole process tree, where it was asked for


def run(*command: object, cwd: Path = ROOT, env: Mapping[str, str] | None = None, memory: bool = False) -> Timed:
    environment = {**os.environ, "GRADER_SECRET": SECRET, **(env or {})}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words, samples, ended = list(map(str, command)), [0], threading.Event()
    began = time.perf_counter()
    with subprocess.Popen(
        words, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        if memory:
            threading.Thread(target=_sample, args=(psutil.Process(process.pid), samples, ended), daemon=True).start()
        printed = process.communicate()[0]
    seconds = time.perf_counter() - began
    ended.set()
    require(process.returncode == 0, f"`{' '.join(words)}` exited with {process.returncode}:\n{printed[-3000:]}")
    return Timed(seconds, printed, max(samples) / 2**20)


def _sample(root: psutil.Process, samples: list[int], ended: threading.Event) -> None:
    """Proportional set sizes, so that a page shared by forked kernels counts once."""
    while not ended.wait(0.2):
        total = 0
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in (root, *root.children(recursive=True)):
                with contextlib.suppress(psutil.Error):  # it has just ended
                    total += process.memory_full_info().pss
        samples.append(total)


def compile_bytecode(python: Path, *more: Path) -> None:
    """Some packages ship files that do not compile, so the exit status says nothing."""
    libraries = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").printed.strip()
    subprocess.run([python, "-W", "ignore", "-m", "compileall", "-qq", libraries, *more], check=False)


def race(rounds: int, contenders: Mapping[str, Callable[[], Timed]]) -> Sequence[Timed]:
    """Each one's medians. They take turns, so that a slow spell of the machine falls on all."""
    runs: dict[str, list[Timed]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            runs[name].append(contender())
    medians = []
    for name, timed in runs.items():
        seconds, peak = [each.seconds for each in timed], statistics.median(each.mebibytes for each in timed)
        medians.append(Timed(statistics.median(seconds), mebibytes=peak))
        spread = f"{min(seconds):.2f} to {max(seconds):.2f} in {rounds} rounds" if rounds > 1 else ""
        show(name, medians[-1].seconds, "s", f"{spread}  peak {peak:.0f} MiB".strip() if peak else spread)
    return medians


def show(what: str, figure: float, unit: str, remark: str = "") -> None:
    print(f"  {what:<58}{figure:9.2f} {unit:<2} {remark}".rstrip(), flush=True)


def against(what: str, figure: float, unit: str, relation: str, target: float, applies: bool = True) -> None:
    outcome = "met" if _RELATIONS[relation](figure, target) else "MISSED"
    remark = f": {outcome}" if applies else f" with --students {FULL_CLASS}"
    show(what, figure, unit, f"target {relation} {target:g} {unit}{remark}")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)
