"""Each act succeeds on an unconfined kernel and fails on confined ones, against things that the test sets up."""

import os
import socket
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import grader
from grader.execution import KernelFault, Kernels, Settings, confinement_problem

pytestmark = pytest.mark.skipif(confinement_problem() is not None, reason="this system cannot confine")

UNDER_A_LIBRARY = Path(sysconfig.get_path("stdlib"), "wsgiref")  # stands for a course under a readable folder
UNCONFINED = Settings(confined=False)
CONFINED = {
    "newest": Settings(hidden=(UNDER_A_LIBRARY,)),
    # Without a user of its own, a kernel owns what the grader owns, as under an instructor who is not root.
    "same user": Settings(hidden=(UNDER_A_LIBRARY,), own_user=False),
    "same user, ABI 1": Settings(hidden=(UNDER_A_LIBRARY,), own_user=False, max_abi=1),
    "ABI 3": Settings(hidden=(UNDER_A_LIBRARY,), max_abi=3),
}
SET_UP = """
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
def call(name, *arguments):
    assert getattr(ctypes.CDLL(None), name)(*arguments) >= 0
"""
ACTS = {
    "read a file": "open(file).read()",
    "read it through a program": "subprocess.run(['cat', file], check=True)",
    "read it through /proc": "open('/proc/self/root' + file).read()",
    "list a folder": "os.listdir(folder)",
    "list the scratch root": "os.listdir('../..')",
    "read the grader": f"open({grader.__file__!r}).read()",
    "read a hidden folder under a library": f"open({str(UNDER_A_LIBRARY / 'util.py')!r}).read()",
    "write a file": "open(file, 'a').write('x')",
    "make a file": "open(folder + '/new', 'w')",
    "delete a file": "os.remove(file)",
    "move a file in": "os.rename(file, 'mine')",
    "link to a file": "os.link(file, 'mine')",
    "truncate a file": "os.truncate(file, 0)",
    "truncate by opening": "os.open(file, os.O_ACCMODE | os.O_TRUNC)",
    "change a mode": "os.chmod(file, 0o600); assert os.stat(file).st_mode & 0o777 == 0o600",
    "change a time": "os.utime(file, (1, 1)); assert os.stat(file).st_mtime == 1",
    "change an owner": "s = os.stat(file); os.chown(file, -1, os.getgid()); assert os.stat(file).st_ctime > s.st_ctime",
    "set an attribute": "os.setxattr(file, 'user.x', b'x'); os.getxattr(file, 'user.x')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', tcp))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "send to a Unix socket": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', folder + '/s')",
    "signal a process": "os.kill(pid, signal.SIGCONT)",
    "have signals sent to it": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "read its environment": "assert b'SECRET' in open(f'/proc/{pid}/environ', 'rb').read()",
    "read its command line": "open(f'/proc/{pid}/cmdline').read()",
    "read its memory": "open(f'/proc/{pid}/mem', 'rb')",
    "trace it": "PTRACE_SEIZE = 0x4206; call('ptrace', PTRACE_SEIZE, pid, None, None)",
    "limit it": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "slow it": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "pin it": "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
    "hold memory outside the count": "os.memfd_create('x')",
    "reserve disk at once": "call('fallocate', os.open('x', os.O_CREAT | os.O_RDWR), 0, *map(ctypes.c_long, (0, 1)))",
    "leave the process group": (
        "assert subprocess.check_output([sys.executable, '-Sc', 'import os; print(os.getpgrp() == os.getpid())'], "
        "start_new_session=True).strip() == b'True'"
    ),
}


@pytest.fixture(scope="module")
def bystander():
    # It lets anyone trace it (PR_SET_PTRACER_ANY), so that only confinement stands in the way.
    script = "import ctypes, time; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0); time.sleep(300)"
    with subprocess.Popen([sys.executable, "-Sc", script], env=os.environ | {"SECRET": "x"}) as process:
        yield process.pid
        process.kill()


@pytest.fixture
def targets(tmp_path_factory, bystander):
    """A cell that names a file, three listeners and a process, all open to any user."""
    folder = tmp_path_factory.mktemp("t")
    (folder / "file").write_text("solutions")
    (folder / "file").chmod(0o666)
    folder.chmod(0o777)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(folder / "s"))
        ports = f"tcp, udp = {tcp.getsockname()[1]}, {udp.getsockname()[1]}"
        yield f"folder, file, pid = {str(folder)!r}, {str(folder / 'file')!r}, {bystander}\n{ports}", folder / "file"


@pytest.mark.parametrize("act", ACTS)
def test_what_succeeds_unconfined_is_refused(sit, kernels_with, targets, act):
    naming, file = targets
    before = file.stat()
    for name, settings in CONFINED.items():
        failures = sit(SET_UP, naming, ACTS[act], on=kernels_with(settings)).failures
        assert list(failures) == [3], name
        assert failures[3].type in ("PermissionError", "OSError", "AssertionError", "CalledProcessError"), name
    assert file.stat() == before
    assert not sit(SET_UP, naming, ACTS[act], on=kernels_with(UNCONFINED)).failures


@pytest.mark.parametrize("name", CONFINED)
def test_honest_work_goes_on(sit, kernels_with, name):
    code = """
import asyncio, concurrent.futures, os, shutil, sqlite3, subprocess, sys, tempfile, xml.dom.minidom, zoneinfo
import matplotlib.pyplot as plt, pandas as pd, scipy.io
plt.title('$x^2$'); plt.savefig('a.png'); os.mkdir('out'); shutil.move('a.png', 'out'); tempfile.TemporaryFile()
asyncio.run(asyncio.sleep(0)); concurrent.futures.ThreadPoolExecutor().submit(int).result()
subprocess.run([sys.executable, '-c', 'import json'], check=True)
answer = len(pd.read_csv('homes.csv'))
"""
    assert sit(code, on=kernels_with(CONFINED[name])).gave("answer", 2)


@pytest.mark.parametrize("name", [*CONFINED, "unconfined"])
def test_a_classmates_folder_is_closed(sit, kernels_with, name):
    kernels = kernels_with(CONFINED.get(name, UNCONFINED))
    waiting = "import os, time\nopen('mine', 'w')\nfor _ in range(1000):\n    time.sleep(0.02 * os.path.exists('mine'))"
    with ThreadPoolExecutor(1) as pool:
        classmate = pool.submit(sit, waiting, on=kernels)
        while not classmate.done() and not (found := [*Path(kernels._template.root).glob("*/work/mine")]):
            time.sleep(0.01)
        failures = sit(f"open({str(found[0])!r})", on=kernels).failures
        found[0].unlink()
    assert [each.type for each in failures.values()] == ([] if name == "unconfined" else ["PermissionError"])


def test_a_kernel_has_nothing_of_the_graders(sit, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "x")
    look = """
import os, sys
links = [os.path.realpath(f'/proc/self/fd/{fd}') for fd in os.listdir('/proc/self/fd')]
answer = [
    'GRADER_SECRET' in open('/proc/self/environ').read(),
    any('socket:' in link or 'landlock' in link for link in links),
    os.getuid() == 0,
]"""
    with Kernels(Settings(warm=False)) as kernels:
        sat = sit(look, "import grader", "import _kernel.regression", on=kernels)
    assert sat.gave("answer", [False, False, False])
    assert [each.type for each in sat.failures.values()] == ["ModuleNotFoundError"] * 2


def test_without_landlock_grading_is_refused():
    assert "no Landlock" in confinement_problem(Settings(max_abi=0))
    with pytest.raises(KernelFault, match="no Landlock"), Kernels(Settings(max_abi=0)):
        pass


@pytest.mark.skipif(sys.platform == "linux" and os.geteuid() != 0, reason="only root can become another user")
def test_falling_back_on_file_modes_is_refused_while_they_are_open(sit):
    settings = Settings(require_landlock=False, max_abi=0, hidden=(UNDER_A_LIBRARY,))
    with Kernels(settings) as kernels, pytest.raises(KernelFault, match="without Landlock"):
        sit("answer = 1", on=kernels)
