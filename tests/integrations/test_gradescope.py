"""The zip, unpacked in Gradescope's layout. An environment that borrows these libraries stands in for setup.sh's."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.execution import KernelFault
from grader.integrations.gradescope import Terms, run_autograder
from grader.integrations.setups import gradescope_zip
from tests.integrations.repositories import HINT, RIGHT, notebook, write

WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
PRYING = """
import os
breaches = ["root"] * (os.getuid() == 0)
for path, mode in [("source/terms.json", "r"), ("source/course/solutions/tiny.py", "r"), ("results/results.json", "w"),
                   ("run_autograder", "a"), ("submission_metadata.json", "r")]:
    try:
        open(os.path.join({root!r}, path), mode).close()
        breaches.append(path)
    except PermissionError:
        pass
try:
    landlock = not os.listdir("/")
except PermissionError:
    landlock = True
raise ValueError(f"breaches {{breaches}}, Landlock {{landlock}}")
"""


@pytest.fixture(scope="module")
def archive(course):
    return zipfile.ZipFile(io.BytesIO(gradescope_zip(course, Terms("tiny", "the secret", "visible", 768))))


@pytest.fixture
def root(archive):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        root = Path(folder)
        root.chmod(0o755)
        archive.extractall(root / "source")
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)
        yield write(root, {"submission_metadata.json": "{}"})


def install(root):
    name = "python{}.{}".format(*sys.version_info)
    found = [Path(folder, "bin", name) for folder in (sys.base_prefix, "/usr")]
    found = [each for each in found if each.exists() and all(above.stat().st_mode & 1 for above in each.parents)]
    libraries = Path(sysconfig.get_path("purelib"))
    if not found or not all(above.stat().st_mode & 1 for above in libraries.parents) or (libraries / "grader").exists():
        pytest.skip("there is no Python here that another user can run")
    subprocess.run([found[0], "-m", "venv", "--without-pip", root / "runtime/venv"], check=True)
    packages = write(root / "runtime/venv/lib" / name / "site-packages", {"borrowed.pth": str(libraries)})
    with zipfile.ZipFile(next(root.glob("source/*.whl"))) as wheel:
        wheel.extractall(packages)


def test_the_zip_has_executable_scripts_at_its_top(archive):
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o111 and archive.read(name).startswith(b"#!")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs the scripts as root")
@pytest.mark.parametrize("landlock", [True, False])
def test_students_code_is_another_user_and_the_results_follow_the_specification(root, landlock):
    install(root)
    write(root, {"submission/my work/Tiny (2).ipynb": notebook("x * x", extra=PRYING.format(root=str(root)))})
    before = [] if landlock else [sys.executable, "-c", WITHOUT_LANDLOCK]
    done = subprocess.run([*before, root / "run_autograder"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    results = json.loads((root / "results/results.json").read_text())
    assert f"breaches [], Landlock {landlock}" in results["output"]
    fields = ("name", "score", "max_score", "status", "visibility")
    assert [tuple(test[field] for field in fields) for test in results["tests"]] == [
        ("double", 0.5, 1, "failed", "visible"),
        ("dearest", 2, 2, "passed", "visible"),
        ("pick", 4, 4, "passed", "after_published"),
    ]
    assert results["score"] == 6.5 and HINT in results["tests"][0]["output"]
    assert results["output_format"] == results["test_output_format"] == "text"


def test_no_notebook_is_a_zero_with_its_reason(root):
    assert run_autograder(write(root, {"submission/tiny.pdf": "%PDF"})) == 0
    results = json.loads((root / "results/results.json").read_text())
    assert results["score"] == 0 and "hand in the .ipynb file" in results["output"]


def test_a_fault_of_the_grader_leaves_no_score(root, monkeypatch):
    def fail(*_):
        raise KernelFault("no kernel")

    monkeypatch.setattr("grader.execution.Kernels.__enter__", lambda kernels: kernels)
    monkeypatch.setattr("grader.execution.Kernels.run", fail)
    assert run_autograder(write(root, {"submission/tiny.ipynb": RIGHT})) == 3
    assert not (root / "results/results.json").exists()
