"""What a Dask worker does: refuse if it is unfit, and run notebooks on kernels of its own."""

import pickle
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec

from distributed import get_worker

from grader.errors import UserError
from grader.execution import KernelFault, Kernels, Settings, confinement_problem
from grader.gradebook.stored import dump
from grader.grading.running import source_digest

_MUST_MATCH = "distributed ipython matplotlib numpy pandas patsy scikit-learn scipy seaborn statsmodels"
_ABANDONED_AFTER = 60  # seconds idle, since a grader that is killed cannot say that it has finished


@dataclass
class _Lease:
    """One run of the grader's kernels on this worker."""

    kernels: Kernels
    stack: ExitStack
    busy: int = 0
    last_used: float = field(default_factory=time.monotonic)


_leases: dict[str, _Lease] = {}
_lock = threading.Lock()


@cache
def installation() -> dict[str, str]:
    """The versions on which a grade could depend."""
    code = source_digest("answers", "cluster", "execution", "kernel", "notebooks")
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "regression-grader": f"{version('regression-grader')} (code {code[:8]})",
    } | {name: version(name) for name in _MUST_MATCH.split()}


def refusal(wanted: Mapping[str, str], settings: Settings, packages: Sequence[str] = ()) -> str | None:
    """Why this process must not take part, as the rest of a sentence about it."""
    for name, theirs in wanted.items():
        if (ours := installation().get(name)) != theirs:
            return f"has {name} {ours} where this machine has {theirs}; install the same on both, and restart it"
    if missing := [name for name in packages if find_spec(name.partition(".")[0]) is None]:
        return f"lacks {missing[0]}, which the assignment needs; install it there"
    if settings.confined and (problem := confinement_problem(settings)):
        return f"cannot confine students' code ({problem}); mend it, or take it out of the cluster"
    return None


def run_notebook(lease: str, wanted: Mapping[str, str], parcel: bytes) -> str:
    """The run, as JSON. A worker may have joined at any time, so each notebook checks it again."""
    worker = get_worker()
    settings, plan, code, files = pickle.loads(parcel)  # from the grader, whose code Dask runs here in any case
    if reason := refusal(wanted, settings, plan.packages):
        raise UserError(f"The worker {worker.address} {reason}.")
    try:
        with _kernels(lease, replace(settings, hidden=(*settings.hidden, worker.local_directory))) as kernels:
            return dump(kernels.run(plan, code, files))
    except Exception as error:
        raise KernelFault(f"on the worker {worker.address}, {error or type(error).__name__}") from error


def end_lease(name: str) -> None:
    """End a run's template, and any kernel that is still at work."""
    if lease := _leases.pop(name, None):
        lease.stack.close()


@contextmanager
def _kernels(name: str, settings: Settings) -> Iterator[Kernels]:
    with _lock:
        for other, lease in tuple(_leases.items()):
            if other != name and not lease.busy and time.monotonic() - lease.last_used > _ABANDONED_AFTER:
                end_lease(other)
        if (held := _leases.get(name)) is None:
            stack = ExitStack()
            held = _leases[name] = _Lease(stack.enter_context(Kernels(settings)), stack)
        held.busy += 1
    try:
        yield held.kernels
    finally:
        with _lock:
            held.busy, held.last_used = held.busy - 1, time.monotonic()
