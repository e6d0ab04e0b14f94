"""The template: an interpreter with the libraries loaded, which forks one kernel for each request. Linux only."""

import contextlib
import gc
import json
import os
import signal
import socket
from typing import Any, NoReturn

from ..answers.plan import Limits
from . import libraries, scratch, serving
from .confinement import Confinement
from .resources import limit_resources
from .shell import Shell
from .warming import warm_up


def main(control: int, root: str, warm: bool, confinement: dict[str, Any] | None) -> None:
    kernels: set[int] = set()
    try:
        shell = serving.prepare(warm_up if warm else None)
        confining = Confinement(root, **confinement) if confinement else None
        with socket.socket(fileno=control) as grader, contextlib.suppress(ConnectionError):
            _fork_on_request(grader, shell, confining, kernels)
    finally:  # the grader has ended, perhaps killed
        for pid in kernels:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
        scratch.remove(root)


def _fork_on_request(grader: socket.socket, shell: Shell, confining: Confinement | None, kernels: set[int]) -> None:
    loaded: set[str] = set()
    ended: set[int] = set()
    while (received := socket.recv_fds(grader, 2**16, 2))[0]:
        request, pipes = json.loads(received[0]), received[1]
        if "ended" in request:  # a kernel is not reaped before this, so that its number stays its own
            kernels.remove(request["ended"])
            ended.add(request["ended"])
            continue
        if modules := set(request["modules"]) - loaded:
            libraries.load(sorted(modules))
            loaded |= modules
        ended = {pid for pid in ended if os.waitpid(pid, os.WNOHANG)[0] == 0}
        gc.freeze()
        if (pid := os.fork()) == 0:
            _become_kernel(grader, shell, pipes, confining)
        kernels.add(pid)
        os.setpgid(pid, pid)
        for pipe in pipes:
            os.close(pipe)
        grader.send(str(pid).encode())


def _become_kernel(grader: socket.socket, shell: Shell, pipes: list[int], confining: Confinement | None) -> NoReturn:
    def restrict(folder: str, limits: Limits) -> None:
        limit_resources(folder, limits)
        if confining:
            confining.apply(folder, limits)

    try:
        grader.close()
        os.dup2(1, 2)
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        gc.enable()
        serving.serve(shell, pipes[0], pipes[1], restrict)
    finally:
        os._exit(1)
