"""Start a kernel's process: forked from a template, or in an interpreter of its own."""

import contextlib
import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any

from ..kernel import scratch
from .settings import PACKAGE, KernelFault, Settings, confinement_options

_INHERITED = (
    "PATH HOME XDG_CACHE_HOME MPLCONFIGDIR PYTHONHOME PYTHONPATH PYTHONNOUSERSITE PYTHONDONTWRITEBYTECODE "
    "LD_LIBRARY_PATH DYLD_LIBRARY_PATH SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA CONDA_PREFIX"
)
_ONE_THREAD = (
    "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS NUMEXPR_NUM_THREADS LOKY_MAX_CPU_COUNT"
)
_FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
    "MPLBACKEND": "agg",
    "MATPLOTLIBRC": os.devnull,
    "JOBLIB_MULTIPROCESSING": "0",
    "PIP_NO_INDEX": "1",
}


@dataclass(frozen=True)
class Process:
    """A kernel that has yet to be told anything. Where there are process groups, it leads its own."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]

    def close(self) -> None:
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()


class Launcher:
    """A fresh interpreter with a scratch root of its own."""

    def __init__(self) -> None:
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="kernels-"))
        os.chmod(self.root, 0o711)  # kernels of other users pass through it
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._interpreter: subprocess.Popen[bytes] | None = None

    def launch(self, modules: Sequence[str]) -> Process:
        raise NotImplementedError

    def release(self, pid: int) -> None:
        """The kernel has been killed, and its number is no longer needed."""

    @property
    def ended(self) -> bool:
        return self._interpreter is not None and self._interpreter.poll() is not None

    def fault(self) -> KernelFault:
        log = ""
        with contextlib.suppress(ValueError, subprocess.TimeoutExpired):  # closed by another thread, or still alive
            if self._interpreter:
                self._interpreter.wait(1)
            self._log.seek(0)
            log = self._log.read().decode(errors="replace").strip()
        fault = KernelFault(f"a kernel could not be started: {log.splitlines()[-1] if log else 'it was stopped'}")
        fault.add_note(log)
        return fault

    def close(self) -> None:
        if self._interpreter:
            self._interpreter.kill()
            self._interpreter.wait()
        self._log.close()
        scratch.remove(self.root)

    def _start(self, options: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
        environment |= dict.fromkeys(_ONE_THREAD.split(), "1") | _FIXED
        environment |= {"PYTHONUSERBASE": site.getuserbase(), "IPYTHONDIR": self.root}
        script = PACKAGE / "kernel" / "start.py"
        self._interpreter = subprocess.Popen(
            [sys.executable, "-P", script, json.dumps(options | {"root": self.root})],
            env=environment,
            cwd=self.root,
            stderr=self._log,
            start_new_session=True,
            **streams,
        )
        return self._interpreter


class Cold(Launcher):
    """One unconfined kernel, on any operating system."""

    def launch(self, modules: Sequence[str]) -> Process:
        options = {"role": "cold", "modules": modules, "grader": os.getpid()}
        interpreter = self._start(options, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert interpreter.stdin and interpreter.stdout
        return Process(interpreter.pid, interpreter.stdin, interpreter.stdout)


class Template(Launcher):
    """Forks kernels on Linux, and ends them all if the grader is killed."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        confinement = confinement_options(settings) if settings.confined else None
        options = {
            "role": "template",
            "control": theirs.fileno(),
            "warm": settings.warm,
            "confinement": confinement,
        }
        with theirs:
            self._start(options, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, pass_fds=[theirs.fileno()])

    def launch(self, modules: Sequence[str]) -> Process:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            with self._lock:
                message = json.dumps({"modules": modules}).encode()
                socket.send_fds(self._control, [message], [their_requests, their_replies])
                pid = int(self._control.recv(32))
        except (OSError, ValueError) as error:
            os.close(requests)
            os.close(replies)
            raise self.fault() from error
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return Process(pid, open(requests, "wb"), open(replies, "rb"))

    def release(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            self._control.send(json.dumps({"ended": pid}).encode())

    def close(self) -> None:
        super().close()
        self._control.close()
