"""The grader's side of a cluster: check it, send each notebook, and wait for its run."""

import pickle
import uuid
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import dask.config
from dask.utils import parse_timedelta
from distributed import Client, Future, KilledWorker
from distributed.client import ClosedClientError
from distributed.versions import VersionMismatchWarning

from grader.answers.plan import Plan
from grader.answers.run import Run
from grader.errors import UserError
from grader.execution import KernelFault, Settings
from grader.gradebook.stored import load
from grader.grading import Options, Runner

from .worker import end_lease, installation, refusal, run_notebook

_CARRY_ON = "what was graded is kept, so run the same command when it is back"


@dataclass(frozen=True)
class _Cluster:
    client: Client
    address: str
    settings: Settings
    lease: str

    def run(self, plan: Plan, code: tuple[str, ...], files: Mapping[str, bytes], /) -> Run:
        # As bytes, because Dask would search any container for tasks and keys.
        parcel = pickle.dumps((self.settings, plan, code, dict(files)))
        try:
            future = self.client.submit(run_notebook, self.lease, installation(), parcel, pure=False)
            while True:
                try:
                    return load(Run, future.result(_patience()))
                except TimeoutError:
                    if not _has_workers(self.client):
                        raise UserError(f"The cluster at {self.address} has no worker left; {_CARRY_ON}.") from None
        except KilledWorker as error:
            raise KernelFault("each worker that took it was lost") from error
        except (CancelledError, ClosedClientError, OSError):
            raise UserError(f"The scheduler at {self.address} was lost; {_CARRY_ON}.") from None


@contextmanager
def connected(address: str, options: Options) -> Iterator[Options]:
    # A student's files travel with their task, however large Dask finds that.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}), _client(address) as client:
        if not _has_workers(client):
            raise UserError(f"The scheduler at {address} has no workers; start some with `dask worker {address}`.")
        _require_fit(client, address, options.confined)
        # Twice the threads, so that a worker has its next notebook at hand.
        jobs = options.jobs or 2 * sum(client.nthreads().values())
        yield replace(options, jobs=jobs, runner=partial(_leased, client, address))


@contextmanager
def _leased(client: Client, address: str, settings: Settings) -> Iterator[Runner]:
    lease = uuid.uuid4().hex
    try:
        yield _Cluster(client, address, settings, lease)
    finally:
        if client.status == "running":
            with suppress(OSError):
                client.cancel([Future(key, client) for key in tuple(client.futures)])  # or a worker would start them
                client.run(end_lease, lease, on_error="ignore", callback_timeout=_patience())


def _client(address: str) -> Client:
    try:
        if not address.strip():  # Dask would look for a scheduler in its own configuration
            raise ValueError
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, set_as_default=False)
    except OSError:
        raise UserError(f"No scheduler answers at {address}; check the address and that it is running.") from None
    except ValueError:
        raise UserError(f"{address!r} is not a scheduler's address; write it as tcp://HOST:PORT.") from None
    except (ImportError, RuntimeError, TypeError) as error:
        said = str(error).strip().partition("\n")[0].rstrip(".")
        raise UserError(f"Dask cannot connect to {address} ({said}); check its settings and versions.") from None


def _require_fit(client: Client, address: str, confined: bool) -> None:
    """The scheduler unpickles each task, so it needs the package too, but it runs no notebook."""
    answers: dict[str, object] = {}
    try:
        answers[f"scheduler {address}"] = client.run_on_scheduler(refusal, installation(), Settings(confined=False))
    except Exception as error:
        answers[f"scheduler {address}"] = error
    of_workers = client.run(refusal, installation(), Settings(confined=confined), on_error="return")
    answers |= {f"worker {worker}": answer for worker, answer in of_workers.items()}
    for who, answer in answers.items():
        if isinstance(answer, str):
            raise UserError(f"The {who} {answer}.")
        if answer is not None and not isinstance(answer, OSError):  # one that has just been lost gets no work
            raise UserError(f"The {who} cannot load the grader ({answer!r}); install the same version there.")


def _has_workers(client: Client) -> bool:
    try:
        client.wait_for_workers(1, _patience())
    except TimeoutError:
        return False
    return True


def _patience() -> float:
    return float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))
