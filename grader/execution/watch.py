"""Hold one kernel to its limits. Time is charged so that a busy machine never fails honest work."""

import contextlib
import threading
import time
from dataclasses import dataclass

import psutil

from ..answers.plan import Limits
from . import usage

MIB = 2**20
TICK = 0.1
PATIENCE = 50  # a step that neither computes nor sleeps is stopped at this multiple of its limit


@dataclass
class _Step:
    allowed: float
    cpu: float = 0.0
    asleep: float = 0.0
    wall: float = 0.0
    seen: bool = False

    @property
    def charged(self) -> float:
        return max(self.cpu, self.asleep, self.wall / PATIENCE)


class Watch:
    """The watchdog's thread calls `tick`; the thread that drives the kernel calls the rest."""

    def __init__(self, pid: int, folder: str, limits: Limits) -> None:
        self.breach: str | None = None
        self.charged = 0.0
        self._pid, self._folder, self._limits = pid, folder, limits
        self._lock = threading.RLock()
        self._step: _Step | None = None
        self._ended = False
        self._cpu, self._then = 0.0, time.monotonic()
        self._own_memory = self._own_disk = 0

    def start(self) -> None:
        """What the kernel holds before any of the student's code has run is not theirs."""
        with contextlib.suppress(psutil.Error):
            self._own_memory = psutil.Process(self._pid).memory_info().rss
        self._own_disk = usage.disk(self._folder) % usage.UNMEASURABLE

    def allow(self, seconds: float) -> None:
        self._step = _Step(seconds)

    def rest(self) -> None:
        """The step is over: a kernel that waits for the grader is not charged, and is not killed late."""
        with self._lock:
            self._step = None

    def end(self, breach: str | None = None) -> None:
        with self._lock:
            if not self._ended:
                self._ended, self.breach = True, breach
                usage.kill(self._pid)

    def check(self, spawned: bool) -> None:
        """Look straight after a step, so that the next is never blamed for what this one left behind."""
        if spawned:
            members = usage.family(self._pid)
            self._check_sizes(members, usage.measure(self._pid, members))
        else:
            self._check_disk([])

    def tick(self) -> None:
        if (step := self._step) is None or self._ended:
            return
        members = usage.family(self._pid)
        now, used = time.monotonic(), usage.measure(self._pid, members)
        if step.seen:
            before, elapsed = step.charged, min(now - self._then, 2 * TICK)  # the whole machine may have paused
            step.cpu += max(used.cpu - self._cpu, 0)
            step.asleep += 0 if used.busy else elapsed
            step.wall += elapsed
            self.charged += step.charged - before
        elif self._cpu:
            self.charged += max(used.cpu - self._cpu, 0)  # many short steps add up
        step.seen, self._cpu, self._then = True, used.cpu, now
        if not used.alive:
            self.end("crash")
        elif step.charged > step.allowed:
            with self._lock:
                if step is self._step:
                    self.end("time")
        else:
            self._check_sizes(members, used)

    def _check_sizes(self, members: list[psutil.Process], used: usage.Usage) -> None:
        most = self._own_memory + self._limits.memory * MIB
        if used.tasks > self._limits.processes:
            self.end("processes")
        elif used.memory > most and usage.shared_memory(members) > most:
            self.end("memory")
        else:
            self._check_disk(members)

    def _check_disk(self, members: list[psutil.Process]) -> None:
        if usage.disk(self._folder) + usage.unnamed_files(members) > self._own_disk + self._limits.disk * MIB:
            self.end("disk")
