"""The kernel's loop: answer the grader's requests, which are Jupyter messages as lines of JSON."""

import builtins
import contextlib
import json
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

from ..answers.plan import Limits, Request
from ..answers.run import Failure, Outcome
from . import libraries, pools, probe, stand_ins
from .data_files import DataFiles
from .failures import describe, repeatable
from .output import Output
from .patches import Patches
from .shell import Shell

Content = dict[str, Any]
Restrict = Callable[[str, Limits], None]

_exit, _getpid = os._exit, os.getpid


def prepare(warm_up: Callable[[Shell], None] | None = None) -> Shell:
    """Everything that is the same for all students. A template does this once."""
    libraries.load(libraries.ALWAYS)
    libraries.draw_off_screen()
    shell = Shell.build()
    if warm_up:
        warm_up(shell)
    stand_ins.stand_in_for_machine()
    pools.run_in_turn()
    shell.patches = Patches(libraries.guarded())
    return shell


def serve(shell: Shell, reading: int, writing: int, restrict: Restrict | None = None) -> NoReturn:
    """Serve one notebook, and end the process."""
    try:
        with open(reading, "rb") as requests, open(writing, "wb") as replies:
            if hasattr(os, "register_at_fork"):
                os.register_at_fork(after_in_child=lambda: _hang_up(reading, writing))
            kernel = _Kernel(shell, restrict)
            for line in requests:
                request = json.loads(line)
                kind = request["msg_type"].removesuffix("_request")
                for content in getattr(kernel, kind)(**request["content"]):
                    if _getpid() != kernel.pid:
                        _exit(0)  # a copy that the student's code forked
                    replies.write(kernel.reply(request["msg_id"], kind, content))
                    replies.flush()
    finally:
        _exit(0)


def _hang_up(*descriptors: int) -> None:
    with contextlib.suppress(OSError), open(os.devnull, "r+b") as nowhere:
        for descriptor in descriptors:
            os.dup2(nowhere.fileno(), descriptor, inheritable=False)


class _Kernel:
    """Each public method answers the request of its name, and yields the content of each reply."""

    def __init__(self, shell: Shell, restrict: Restrict | None) -> None:
        self.pid = _getpid()
        self._shell, self._restrict = shell, restrict
        self._output = Output()
        self._held: dict[str, probe.Held] = {}
        self._checked: dict[object, dict[str, Any]] = {}
        self._data = DataFiles((), "", "")
        self._longest = 2**20
        self._threads = threading.active_count()

    def reply(self, parent: str, kind: str, content: Content) -> bytes:
        line = _message(parent, "shell", f"{kind}_reply", content | {"spawned": _has_spawned(self._threads)})
        if len(line) > self._longest:
            return self.reply(parent, kind, _plain(Outcome(failure=Failure("TooLarge", ""))))
        return line + _message(parent, "iopub", "status", {"execution_state": "idle"}) if kind == "execute" else line

    def start(self, folder: str, assignment: str, data: list[str], limits: dict[str, int]) -> Iterator[Content]:
        try:
            self._move_in(folder, assignment, data)
            self._longest = limits["answer"] * 2**20
            if self._restrict:
                self._restrict(folder, Limits(**limits))
        except Exception as error:
            yield {"problem": f"{type(error).__name__}: {error}"}
        else:
            yield {}

    def execute(self, code: str, cell: int) -> Iterator[Content]:
        self._checked.clear()
        self._data.served.clear()
        error = self._shell.run(code, cell)
        probe.close_figures()
        libraries.notice_scikit_learn()
        yield {
            "status": "ok" if error is None else "error",
            "failure": None if error is None else vars(describe(error)),
            "printed": self._output.size,
            "served": [repeatable(path) for path in self._data.served[:10]],
        }

    def take(self, slot: str, request: Content, calls: list[Content] | None, at_check: bool) -> Iterator[Content]:
        """Read a value, or hold a function and make the calls. The first reply says which."""
        wanted, namespace = Request(**request), self._shell.user_ns
        bindings = self._checked.get(wanted.name, self._checked.get(None, namespace)) if at_check else namespace
        if wanted.name not in bindings:
            yield {"found": "nothing"}
        elif calls is None or not callable(bindings[wanted.name]):
            yield {"found": "value"} | _plain(probe.read(bindings, wanted))
        else:
            held = self._held[slot] = probe.hold(namespace, bindings, wanted, self._shell.patches.copy())
            yield {"found": "function", "forbidden": held.forbidden}
            yield from self.call(slot, calls)

    def call(self, slot: str, calls: list[Content]) -> Iterator[Content]:
        if calls:
            yield from map(_plain, self._held[slot].call(calls))

    def changed(self) -> Iterator[Content]:
        yield {"slots": [slot for slot, held in self._held.items() if held.changed()]}

    def _move_in(self, folder: str, assignment: str, data: Iterable[str]) -> None:
        work = os.path.join(folder, "work")
        os.environ.update(HOME=work, USERPROFILE=work, TMPDIR=folder, TEMP=folder, TMP=folder)
        tempfile.tempdir = folder
        os.chdir(work)
        self._data = DataFiles(data, os.path.join(folder, "data"), work)
        self._data.install()
        stand_ins.stand_in_for_colab(self._data.contents)
        stand_ins.stand_in_for_checker(assignment, self._check)
        sys.path.append(work)  # last, so that no submitted file stands in for a library
        sys.stdout = sys.stderr = self._output
        self._shell.patches.adopt(builtins)
        warnings.simplefilter("ignore")
        libraries.seed_generators()
        probe.seed_randomness()

    def _check(self, *names: object, **_: object) -> None:
        """Note how things stand, as the rest of the cell may reuse an answer's name."""
        bindings = self._shell.user_ns.copy()
        for name in names or (None,):
            if name is None or name.__class__ is "".__class__:
                self._checked[name] = bindings


def _plain(outcome: Outcome) -> Content:
    return vars(outcome) | {"failure": outcome.failure and vars(outcome.failure)}


def _message(parent: str, channel: str, kind: str, content: Content) -> bytes:
    headers = {"header": {"msg_type": kind}, "parent_header": {"msg_id": parent}}
    return json.dumps({"channel": channel, "msg_type": kind, "content": content} | headers).encode() + b"\n"


def _has_spawned(own_threads: int) -> bool:
    """Whether there are threads or children, which the grader then counts at once."""
    if threading.active_count() > own_threads:
        return True
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except (AttributeError, OSError):
        return False
    return True
