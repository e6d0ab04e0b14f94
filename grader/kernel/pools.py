"""Run a notebook's process pools on one thread, since confinement refuses the shared memory that their locks need.

With one worker the jobs run in turn, so any random numbers that they draw are the same on every run.
"""

import concurrent.futures
import multiprocessing.pool
import multiprocessing.queues
import threading
from types import SimpleNamespace
from typing import Any


class _Pool(multiprocessing.pool.ThreadPool):
    def __init__(self, processes: object = None, initializer: Any = None, initargs: Any = (), *_: Any, **__: Any):
        context: Any = SimpleNamespace(Lock=threading.Lock)
        context.SimpleQueue = lambda: multiprocessing.queues.SimpleQueue(ctx=context)
        multiprocessing.pool.Pool.__init__(self, 1, initializer, initargs, context=context)


class _Executor(concurrent.futures.ThreadPoolExecutor):
    def __init__(
        self,
        max_workers: object = None,
        mp_context: object = None,
        initializer: Any = None,
        initargs: Any = (),
        **_: Any,
    ):
        super().__init__(1, initializer=initializer, initargs=initargs)


def run_in_turn() -> None:
    vars(multiprocessing).update(Pool=_Pool)
    multiprocessing.context.BaseContext.Pool = _Pool  # type: ignore[method-assign, assignment]
    vars(multiprocessing.pool).update(ThreadPool=_Pool)
    vars(concurrent.futures).update(ProcessPoolExecutor=_Executor)
