"""A real scheduler and two worker processes on loopback. The last tests take the cluster apart, so order matters."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

import psutil
import pytest

from grader.answers.plan import Plan, Request
from grader.cluster import on_cluster
from grader.errors import UserError
from grader.execution import Settings
from grader.gradebook import open_gradebook, read_key, standings
from grader.grading import Options, can_confine
from tests.grading.classroom import RIGHT, SQUARED, WRONG, Classroom

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(not can_confine(), reason="workers must confine")

PLAN = Plan("tiny", (Request("answer"),))
CONNECT = "distributed.comm.timeouts.connect"
WAITS = "open('waiting', 'w').close()\nimport time\ntime.sleep(2)"


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: dict  # each process by its folder for temporary files
    client: object

    def busy_worker(self):
        """The process of a worker on which a notebook has reached `WAITS`."""

        def find():
            with suppress(FileNotFoundError):
                return next((each for at, each in self.workers.items() if any(at.glob("kernels-*/*/*/waiting"))), None)

        return until(find)


def until(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:

        def start(role, *arguments):
            folder = tmp_path_factory.mktemp(role)
            loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *loopback, *arguments]
            log = stack.enter_context((folder / "log").open("w"))
            env = os.environ | {"TMPDIR": str(folder)}
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=env, stderr=log))
            stack.callback(process.kill)
            return folder, process

        folder, scheduler = start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        file = folder / "address.json"
        until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = dict(start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2))
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, 120)
        yield Cluster(address, scheduler, workers, client)


@pytest.fixture
def impatient():
    import dask.config

    with dask.config.set({CONNECT: "2s"}):
        yield


def refused(room, capsys, address):
    code, said = room.command(capsys, "grade", room.inbox, "--scheduler", address)
    assert code == 2 and said.count("\n") == 1 and not room.out.exists()
    return said


def test_a_missing_extra_or_scheduler_is_one_sentence(tmp_path, capsys, monkeypatch, impatient):
    room = Classroom(tmp_path)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert f"No scheduler answers at {address}" in refused(room, capsys, address)
    for typed in ("", "tcp://127.0.0.1:port", "nonsense://127.0.0.1"):
        assert "tcp://HOST:PORT" in refused(room, capsys, typed)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in refused(room, capsys, address)


def test_other_versions_are_refused(cluster, tmp_path, capsys):
    def set_numpy(to):
        from grader.cluster.worker import installation, version

        installation()["numpy"] = to or version("numpy")

    room, odd = Classroom(tmp_path), min(cluster.client.nthreads())
    with on_cluster(cluster.address, Options()) as options, options.runner(Settings()) as runner:
        try:
            cluster.client.run(set_numpy, "0.1", workers=[odd])
            assert f"The worker {odd} has numpy 0.1 where" in refused(room, capsys, cluster.address)
            cluster.client.run(set_numpy, "0.1")
            with pytest.raises(UserError, match=r"has numpy 0\.1"):  # as one that joins during a run
                runner.run(PLAN, ("answer = 1",), {})
        finally:
            cluster.client.run(set_numpy, None)


@pytest.mark.parametrize(
    ("settings", "packages", "reason"),
    [(Settings(max_abi=0), (), "cannot confine"), (Settings(), ("not_installed",), "lacks not_installed")],
)
def test_an_unfit_worker_refuses(cluster, settings, packages, reason):
    with on_cluster(cluster.address, Options()) as options, options.runner(settings) as runner:
        with pytest.raises(UserError, match=reason):
            runner.run(replace(PLAN, packages=packages), ("answer = 1",), {})
        assert not any(psutil.Process(each.pid).children() for each in cluster.workers.values())


def test_a_kernel_reaches_the_scheduler_only_if_unconfined(cluster):
    port = int(cluster.address.rpartition(":")[2])
    code = (f"import socket\nsocket.create_connection(('127.0.0.1', {port}), 5).close()",)
    failures = {}
    with on_cluster(cluster.address, Options()) as options:
        for confined in (True, False):
            with options.runner(Settings(confined=confined, warm=False)) as runner:
                failures[confined] = [each.type for each in runner.run(PLAN, code, {}).failures.values()]
    assert failures == {True: ["PermissionError"], False: []}


def test_grades_equal_a_local_runs_even_when_a_worker_is_killed(cluster, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "never-sent")
    room, sent, submit = Classroom(tmp_path), [], distributed.Client.submit
    for name, body in {"ada": RIGHT, "bob": SQUARED, "cy": WRONG, "di": "1 / 0"}.items():
        room.hand_in(name, body)
    room.hand_in("eve/tiny", "twice(x)\n\nfrom mine import twice")
    (room.inbox / "eve/mine.py").write_text("def twice(x):\n    return 2 * x")
    room.hand_in("flo", RIGHT, extra=WAITS)
    room.grade()
    local = room.results()
    assert room.scores() == {"ada": 2, "bob": 1, "cy": 0, "di": 0, "eve": 2, "flo": 2}

    def recording(client, function, *arguments, **options):
        sent.append(b"".join(each if isinstance(each, bytes) else repr(each).encode() for each in arguments))
        return submit(client, function, *arguments, **options)

    monkeypatch.setattr(distributed.Client, "submit", recording)
    room.out = tmp_path / "whole"
    assert room.command(capsys, "grade", room.inbox, "--scheduler", cluster.address)[0] == 0
    assert room.results() == local and len(sent) == 6
    assert not any(psutil.Process(each.pid).children() for each in cluster.workers.values())

    with open_gradebook(room.out) as book:
        (exercise, _), secret = read_key(book.graded("tiny")).exercises, book.secret()
    expected = [case.expected["numbers"] for case in exercise.cases]
    for kept in (secret, "That is the square", "by_adding", *expected):
        assert not any(kept.encode() in parcel for parcel in sent)
    assert any(b"def twice" in parcel for parcel in sent)

    def kill():
        worker = cluster.busy_worker()
        kernels = psutil.Process(worker.pid).children(recursive=True)
        worker.kill()
        return kernels

    room.out = tmp_path / "interrupted"
    with ThreadPoolExecutor() as pool:
        killed = pool.submit(kill)
        assert room.command(capsys, "grade", room.inbox, "--scheduler", cluster.address)[0] == 0
    assert room.results() == local and len(cluster.client.nthreads()) == 1
    assert killed.result() and not psutil.wait_procs(killed.result(), timeout=20)[1]


def test_losing_every_worker_or_the_scheduler_gives_nobody_a_zero(cluster, tmp_path, capsys, impatient):
    room = Classroom(tmp_path)
    room.hand_in("flo", RIGHT, extra=WAITS)
    with on_cluster(cluster.address, Options()) as options, ThreadPoolExecutor() as pool:
        pool.submit(lambda: cluster.busy_worker().kill())
        with pytest.raises(UserError, match="no worker left"):
            room.grade(runner=options.runner)
        with open_gradebook(room.out) as book:
            assert [each.score for each in standings(book.graded("tiny"))] == [None]

        room.out = tmp_path / "unused"
        assert "has no workers" in refused(room, capsys, cluster.address)
        with options.runner(Settings()) as runner:
            waiting = pool.submit(runner.run, PLAN, ("answer = 1",), {})
            cluster.scheduler.kill()
            with pytest.raises(UserError, match="was lost"):
                waiting.result(60)
