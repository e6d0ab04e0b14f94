"""Harmless stand-ins for what a notebook expects of its author's machine: Colab, a keyboard, installers, a checker."""

import builtins
import contextlib
import functools
import getpass
import http.client
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

_INSTALLER = re.compile(
    r"(?:^|[;&|(\n])\s*(?:sudo\s+)?(?:\S*python[\w.]*['\"]?\s+-m\s+)?(?:\S*[/\\])?"
    r"(?:pip[\d.]*|uv|conda|mamba|micromamba|apt|apt-get|brew|wget|curl|gdown)(?:\.exe)?(?:\s|$)"
)
_RUNS_CHECKER = re.compile(r"\bpy\S*\s.*\w_checker\.py\b")  # which would rerun the notebook, and so itself
_COLAB = ("auth", "data_table", "drive", "files", "output", "patches", "userdata")


class StandIn(types.ModuleType):
    """A module whose every function does nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("__"):
            raise AttributeError(name)
        return do_nothing


def do_nothing(*_: object, **__: object) -> None:
    pass


def stand_in_for_machine() -> None:
    builtins.input = getpass.getpass = _no_keyboard
    sys.breakpointhook = do_nothing
    # So that a download fails in the student's own rerun, which is not confined, as it will for the grader.
    http.client.HTTPConnection.putrequest = _no_network  # type: ignore[method-assign]
    start, system, chdir = subprocess.Popen.__init__, os.system, os.chdir

    @functools.wraps(start)
    def start_unless_skipped(self: Any, args: Any, *rest: Any, **options: Any) -> None:
        if _is_skipped(args):
            args, options = "exit 0", options | {"shell": True, "executable": None}
        start(self, args, *rest, **options)

    def chdir_if_ours(path: Any) -> None:
        if isinstance(path, int) or is_own_folder(os.fsdecode(path)):
            chdir(path)

    subprocess.Popen.__init__ = start_unless_skipped  # type: ignore[method-assign]
    os.system = lambda command: 0 if _is_skipped(command) else system(command)
    os.chdir = chdir_if_ours


def is_own_folder(path: str) -> bool:
    return os.path.isdir(path) and os.path.realpath(path).startswith(os.path.realpath(tempfile.gettempdir()))


def stand_in_for_colab(uploads: Callable[[], dict[str, bytes]]) -> None:
    if "google" not in sys.modules:
        spec = importlib.util.find_spec("google")
        sys.modules["google"] = importlib.util.module_from_spec(spec) if spec else _package("google")
    colab = _package("google.colab")
    for name in _COLAB:
        _package(f"google.colab.{name}")
    colab.files.upload = lambda *_, **__: uploads()


def stand_in_for_checker(assignment: str, check: Callable[..., None]) -> None:
    """The current folder gets a file of the checker's name too, for `%run` and `importlib.reload` to find."""
    name, stand_in = re.sub(r"\W", "_", assignment) + "_checker", functools.partial(check)
    vars(stand_in).update(before_submitting=do_nothing)
    vars(_package(name)).update(check=stand_in, __all__=["check"])
    with contextlib.suppress(OSError):  # the student has handed in a folder of that name
        Path(f"{name}.py").write_text(f"from {name} import check\n", encoding="utf-8")


def _package(name: str) -> Any:
    module = sys.modules[name] = StandIn(name)
    module.__path__ = []
    module.__spec__ = importlib.util.spec_from_loader(name, None, is_package=True)
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
    return module


def _is_skipped(command: Any) -> bool:
    line = " ".join(map(str, command if isinstance(command, list | tuple) else [command]))
    return bool(_INSTALLER.search(line) or _RUNS_CHECKER.search(line))


def _no_network(*_: object, **__: object) -> NoReturn:
    raise OSError("there is no network while a notebook is graded")


def _no_keyboard(*_: object, **__: object) -> NoReturn:
    raise EOFError("input() cannot be answered while a notebook is graded")
