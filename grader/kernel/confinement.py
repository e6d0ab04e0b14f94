"""Confine a kernel with Landlock, seccomp and, under root, a user of its own."""

import contextlib
import os
import resource
import sys
from pathlib import Path

import landlockpy
import psutil
from landlockpy import AccessFS, Ruleset

from ..answers.plan import Limits
from . import privileges, readable
from .resources import set_limit
from .syscalls import Syscalls

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_MAKE = AccessFS.MAKE_DIR | AccessFS.MAKE_REG | AccessFS.REMOVE_DIR | AccessFS.REMOVE_FILE | AccessFS.REFER
_WRITE = _WRITE_FILE | _MAKE | AccessFS.READ_DIR
_OF_PROC = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
_SPARE_TASKS = 16  # so that the watchdog, not a failed fork, reports too many processes
_SPARE_SHARED_TASKS = 1024  # where Linux counts the instructor's own processes too


class Confinement:
    """Prepared once in the template; `apply` then costs each kernel little.

    Landlock allows what all its layers allow. The first, shared, has the many rules that carve out hidden paths. The
    second narrows scratch space and /proc to the kernel's own.
    """

    def __init__(self, root: str, hidden: list[str], abi: int, own_user: bool) -> None:
        self._abi, self._own_user = abi, own_user
        self._roots = readable.roots()
        self._hidden = {Path(path) for path in hidden} | readable.installed_graders(self._roots)
        sys.path[:] = [entry for entry in sys.path if any(map(Path(entry).resolve().is_relative_to, self._roots))]
        self._tasks = _tasks_of(os.getuid())
        self._syscalls = None
        with contextlib.nullcontext() if abi else contextlib.suppress(ImportError, RuntimeError):
            self._syscalls = Syscalls(abi)
        if abi:
            self._handled = landlockpy.fs_for_abi(abi), landlockpy.net_for_abi(abi), landlockpy.scope_for_abi(abi)
            self._shared = self._ruleset(root, "/proc")
            hidden_paths = self._hidden | {Path(root).parent}  # other runs keep their scratch space there too
            for each in self._roots:
                for path, whole in readable.carve(each, hidden_paths):
                    _allow(self._shared, path, whole)
            self._rights = [(str(path), _READ if path.is_dir() else _READ_FILE) for path in self._roots]

    def apply(self, folder: str, limits: Limits) -> None:
        user = privileges.spare_user() if self._own_user else None
        if self._abi:
            own = self._ruleset(folder, *_OF_PROC)
            for path, rights in self._rights:
                own.allow_path(path, rights)
        if user is not None:
            privileges.become(user, folder)
        privileges.drop_capabilities(keep_reading=bool(self._abi) and user is not None)
        spare = _SPARE_TASKS if user is not None else self._tasks + _SPARE_SHARED_TASKS
        set_limit(resource.RLIMIT_NPROC, limits.processes + spare)
        if self._abi:
            with self._shared, own:
                self._shared.restrict()
                own.restrict()
        else:
            self._rely_on_file_modes(user)
        if self._syscalls:
            self._syscalls.load_the_rest(signal_only_self=self._abi < 6 and user is None)

    def _ruleset(self, writable: str, *of_proc: str) -> Ruleset:
        files, network, scopes = self._handled
        ruleset = Ruleset(handled_fs=files, handled_net=network, scoped=scopes)
        ruleset.allow_path(writable, _WRITE)
        ruleset.allow_path(os.devnull, _WRITE_FILE)
        for path in of_proc:
            _allow(ruleset, Path(path))
        return ruleset

    def _rely_on_file_modes(self, user: int | None) -> None:
        if user is None:
            raise RuntimeError("without Landlock a kernel must run as another user, and there is none to take")
        for path in sorted(self._roots):
            if path.is_relative_to(sys.base_prefix) and not os.access(path, os.R_OK):
                raise RuntimeError(f"without Landlock other users must be able to read {path}")
        pending = sorted(self._hidden)
        while pending:
            if (path := pending.pop()) in self._roots:
                continue
            if any(root.is_relative_to(path) for root in self._roots):  # it must stay open, but not the rest of it
                pending += [] if str(path) == sys.prefix else path.iterdir()
            elif os.access(path, os.X_OK if os.path.isdir(path) else os.R_OK):
                raise RuntimeError(f"without Landlock, {path} must be closed to other users: run chmod go= on it")


def _allow(ruleset: Ruleset, path: Path, whole: bool = True) -> None:
    with contextlib.suppress(FileNotFoundError):
        ruleset.allow_path(path, AccessFS.READ_DIR if not whole else _READ if path.is_dir() else _READ_FILE)


def _tasks_of(user: int) -> int:
    processes = [each.info for each in psutil.process_iter(["uids", "num_threads"])]
    return sum(each["num_threads"] or 1 for each in processes if each["uids"] and each["uids"].real == user)
