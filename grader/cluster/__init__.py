"""Run notebooks on the workers of a Dask cluster. Keys, judging and the gradebook stay with the grader."""

from contextlib import AbstractContextManager
from importlib.util import find_spec

from grader.errors import UserError
from grader.grading import Options

__all__ = ["on_cluster"]


def on_cluster(address: str, options: Options) -> AbstractContextManager[Options]:
    """These options with the scheduler's workers as their runner, for as long as the block lasts."""
    if find_spec("distributed") is None:
        raise UserError("--scheduler needs Dask; install regression-grader with its extra `[cluster]`.")
    from .client import connected

    return connected(address, options)
