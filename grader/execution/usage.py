"""Measure and end a kernel together with every process that it started."""

import contextlib
import os
import signal
import sys
from dataclasses import dataclass

import psutil

MAX_FILES = 10_000
MAX_DEPTH = 50
UNMEASURABLE = sys.maxsize

_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


@dataclass(frozen=True)
class Usage:
    alive: bool
    cpu: float
    busy: bool  # running, or waiting for a processor or a disk; known on Linux only
    tasks: int
    memory: int


def family(pid: int) -> list[psutil.Process]:
    members = []
    if sys.platform == "win32":
        with contextlib.suppress(psutil.Error):
            members = [kernel := psutil.Process(pid), *kernel.children(recursive=True)]
        return members
    for each in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getpgid(each) == pid:
                members.append(psutil.Process(each))
    return members


def measure(pid: int, members: list[psutil.Process]) -> Usage:
    alive, cpu, busy, tasks, memory = False, 0.0, False, 0, 0
    for member in members:
        with contextlib.suppress(psutil.Error), member.oneshot():
            status, threads = member.status(), member.num_threads()
            alive |= member.pid == pid and status != psutil.STATUS_ZOMBIE
            cpu += sum(member.cpu_times()[:4])
            tasks += threads
            memory += member.memory_info().rss
            if sys.platform == "linux" and not busy:
                busy = status in _BUSY or (threads > 1 and any(_is_busy(each.id) for each in member.threads()))
    return Usage(alive, cpu, busy, tasks, memory)


def shared_memory(members: list[psutil.Process]) -> int:
    """Memory with each shared page counted once, which is slow to find."""
    total = 0
    for member in members:
        with contextlib.suppress(psutil.Error):
            try:
                full = member.memory_full_info()
                total += getattr(full, "pss", full.uss)
            except psutil.AccessDenied:
                total += member.memory_info().rss
    return total


def disk(folder: str) -> int:
    total = count = 0
    pending = [(folder, 0)]
    while pending:
        path, depth = pending.pop()
        try:
            with os.scandir(path) as entries:
                for entry in entries:
                    count += 1
                    if count > MAX_FILES or depth > MAX_DEPTH:
                        return UNMEASURABLE
                    if entry.is_dir(follow_symlinks=False):
                        pending.append((entry.path, depth + 1))
                    else:
                        with contextlib.suppress(FileNotFoundError):
                            total += entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return UNMEASURABLE
    return total


def unnamed_files(members: list[psutil.Process]) -> int:
    """The size of files that are deleted but still open, as `TemporaryFile` makes them."""
    sizes = {}
    for member in members if sys.platform == "linux" else ():
        with contextlib.suppress(OSError), os.scandir(f"/proc/{member.pid}/fd") as descriptors:
            for descriptor in descriptors:
                with contextlib.suppress(OSError):
                    if (status := descriptor.stat()).st_nlink == 0:
                        sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def kill(pid: int) -> None:
    if sys.platform == "win32":
        for member in family(pid):
            with contextlib.suppress(psutil.Error):
                member.kill()
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _is_busy(thread: int) -> bool:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(thread).status() in _BUSY
    return False
