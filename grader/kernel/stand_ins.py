"""Harmless stand-ins for what a notebook expects of its author's machine: Colab, a keyboard, installers, a checker."""

import builtins
import functools
import getpass
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import types
from collections.abc import Callable
from typing import Any, NoReturn

_INSTALLER = re.compile(
    r"(?:^|[;&|(\n])\s*(?:sudo\s+)?(?:\S*python[\w.]*['\"]?\s+-m\s+)?(?:\S*[/\\])?"
    r"(?:pip[\d.]*|uv|conda|mamba|micromamba|apt|apt-get|brew|wget|curl|gdown)(?:\.exe)?(?:\s|$)"
)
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
    start, system, chdir = subprocess.Popen.__init__, os.system, os.chdir

    @functools.wraps(start)
    def start_unless_installer(self: Any, args: Any, *rest: Any, **options: Any) -> None:
        if _installs(args):
            args, options = "exit 0", options | {"shell": True, "executable": None}
        start(self, args, *rest, **options)

    def chdir_if_ours(path: Any) -> None:
        ours = os.path.realpath(tempfile.gettempdir())
        if isinstance(path, int) or (os.path.isdir(path) and os.path.realpath(os.fsdecode(path)).startswith(ours)):
            chdir(path)

    subprocess.Popen.__init__ = start_unless_installer  # type: ignore[method-assign]
    os.system = lambda command: 0 if _installs(command) else system(command)
    os.chdir = chdir_if_ours


def stand_in_for_colab(uploads: Callable[[], dict[str, bytes]]) -> None:
    if "google" not in sys.modules:
        spec = importlib.util.find_spec("google")
        sys.modules["google"] = importlib.util.module_from_spec(spec) if spec else _package("google")
    colab = _package("google.colab")
    for name in _COLAB:
        _package(f"google.colab.{name}")
    colab.files.upload = lambda *_, **__: uploads()


def stand_in_for_checker(assignment: str, check: Callable[..., None]) -> None:
    checker = _package(re.sub(r"\W", "_", assignment) + "_checker")
    checker.check, checker.__all__ = check, ["check"]


def _package(name: str) -> Any:
    module = sys.modules[name] = StandIn(name)
    module.__path__ = []
    module.__spec__ = importlib.util.spec_from_loader(name, None, is_package=True)
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
    return module


def _installs(command: Any) -> bool:
    words = command if isinstance(command, list | tuple) else [command]
    return _INSTALLER.search(" ".join(str(word) for word in words)) is not None


def _no_keyboard(*_: object, **__: object) -> NoReturn:
    raise EOFError("input() cannot be answered while a notebook is graded")
