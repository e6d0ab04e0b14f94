"""An unconfined kernel in an interpreter of its own, which works on every operating system."""

import contextlib
import gc
import os
import shutil
import signal
import sys
import threading
import time

import psutil

from . import libraries, serving

if sys.platform == "linux":
    from .resources import limit_resources
else:
    limit_resources = None


def main(modules: list[str], root: str, grader: int) -> None:
    reading, writing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    threading.Thread(target=_end_with, args=(psutil.Process(grader), root), daemon=True).start()
    shell = serving.prepare()
    libraries.load(modules)
    os.dup2(nowhere, 2)
    gc.freeze()
    gc.enable()
    serving.serve(shell, reading, writing, limit_resources)


def _end_with(grader: psutil.Process, root: str) -> None:
    with contextlib.suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    shutil.rmtree(root, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
