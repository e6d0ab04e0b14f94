import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from grader.errors import UserError
from grader.grading import can_confine
from tests.grading.classroom import RIGHT, SQUARED, Classroom

FLAGS = () if can_confine() else ("--unconfined",)


def results_so_far(room):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{room.out}/gradebook.sqlite?mode=ro", uri=True)) as db:
        return db.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C to a process group")
def test_ctrl_c_ends_the_kernels_and_the_next_run_carries_on(tmp_path, capsys):
    room = Classroom(tmp_path)
    room.hand_in("ada", RIGHT)
    room.hand_in("bob", SQUARED, extra="import time; time.sleep(25)")
    places = [room.inbox, "--course", room.course, "--out", room.out]
    command = [sys.executable, "-m", "grader", "grade", "tiny", *places, "--jobs", "1", *FLAGS]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        deadline = time.monotonic() + 60
        while not results_so_far(room) and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        kernels = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=20)[1]
    assert (process.returncode, said) == (130, "Stopped. What was graded is kept; run the same command to carry on.\n")
    assert kernels and not psutil.wait_procs(kernels, timeout=10)[1]
    assert results_so_far(room) == 1 and not list(room.out.rglob("*.part"))

    room.hand_in("bob", SQUARED)
    (room.inbox / "read\x1bme.txt").write_text("hello")
    code, said = room.command(capsys, "grade", room.inbox, *FLAGS)
    assert code == 0 and room.scores() == {"ada": 2, "bob": 1}
    assert "2 graded (1 notebook run)" in said and "me.txt" in said and "\x1b" not in said
    assert said.endswith(f"Report: {room.out / 'tiny/report.html'}\n")


def test_a_missing_path_or_gradebook_is_one_sentence_and_makes_no_folder(tmp_path, capsys):
    room = Classroom(tmp_path)
    for arguments, expected in [(["nowhere"], "no file or folder nowhere"), ([], "no gradebook")]:
        code, said = room.command(capsys, "grade", *arguments)
        assert code == 2 and expected in said and said.count("\n") == 1
    assert not room.out.exists()


def test_a_folder_without_submissions_is_an_error(tmp_path):
    with pytest.raises(UserError, match="No submission was found"):
        Classroom(tmp_path).grade()


def test_help_imports_nothing_heavy():
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import grader.cli as c; c.main(['-h'])"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "grade" in loaded
    assert not {"numpy", "pandas", "pydantic", "rich", "flask", "jinja2", "sqlite3", "grader.api"} & set(loaded)
