import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from grader.cli import main
from grader.course import Course
from grader.course.folder import PACKAGE
from grader.errors import UserError
from grader.handout import write_handout, write_solutions
from grader.notebooks import Cell, Notebook, write_notebook
from tests.course.courses import SOLUTIONS, STUBS, small_course, small_notebook

TINY = """
from grader.authoring import Assignment, value
import pandas as pd

assignment = Assignment(data={"FILE": lambda rng: pd.DataFrame({"x": rng.normal(size=9)})}, packages=["yaml"])

@value()
def total(TABLE):
    return TABLE["x"].sum()
"""


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course").mkdir()
    return small_course(tmp_path / "course")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "hand out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def with_tiny(course, table, extra=""):
    course.solutions_path("tiny").write_text(TINY.replace("FILE", f"{table}.csv").replace("TABLE", table) + extra)
    set_up = f"import pandas as pd\nfrom tiny_checker import check\n{table} = pd.read_csv('{table}.csv')"
    cells = (set_up, "total = ...", "check('total')", f"{table}.plot();")
    course.notebook_path("tiny").write_bytes(write_notebook(Notebook(tuple(Cell("code", each) for each in cells))))
    return Course(course.root)


def test_a_handout_is_flat_clean_and_made_of_the_graders_own_modules(course, out):
    document = json.loads(course.notebook_path("small").read_bytes())
    document["metadata"]["author"] = document["cells"][1]["metadata"]["note"] = "private"
    document["cells"][1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "private"}]
    course.notebook_path("small").write_text(json.dumps(document))
    written = write_handout(course, "small", out)
    names = {"small.ipynb", "line.csv", "small_checker.py", "small_checker.zip", "small_README.md", "requirements.txt"}
    assert {path.name for path in written} == set(contents(out)) == names
    assert b"private" not in contents(out)["small.ipynb"]
    nbformat.validate(nbformat.read(out / "small.ipynb", 4))
    with zipfile.ZipFile(out / "small_checker.zip") as archive:
        for module in ("judging/compare.py", "kernel/probe.py"):
            assert archive.read(f"_small_checker/{module}") == (PACKAGE / module).read_bytes()


def test_another_process_releases_the_same_bytes(course, out, tmp_path):
    write_handout(with_tiny(course, "other"), "tiny", out)
    script = "import sys, pathlib, grader.course as c, grader.handout as h; here = pathlib.Path()\n"
    script += "h.write_handout(c.find_course(here / 'course'), 'tiny', here / 'again')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    assert contents(tmp_path / "again") == contents(out)


def test_a_new_release_replaces_an_untouched_one(course, out):
    write_handout(course, "small", out)
    (out / "line.csv").write_bytes((out / "line.csv").read_bytes().replace(b"\n", b"\r\n"))
    changed = small_course(course.root, SOLUTIONS.replace("40", "30"), small_notebook([*STUBS, "# new"]))
    write_handout(changed, "small", out)
    assert b"# new" in contents(out)["small.ipynb"]
    assert contents(out)["line.csv"].count(b"\n") == 31


@pytest.mark.parametrize("name", ["small.ipynb", "line.csv", "small_README.md"])
def test_a_file_that_someone_has_worked_in_is_never_replaced(course, out, name):
    write_handout(course, "small", out)
    (out / name).write_text("my work")
    before = contents(out)
    with pytest.raises(UserError, match=f"{name} is not as a release left it"):
        write_handout(small_course(course.root, SOLUTIONS.replace("40", "30")), "small", out)
    assert contents(out) == before


@pytest.mark.parametrize("place", [".", "exercises", "solutions/new", "datasets", "exercises/small.ipynb"])
def test_the_courses_own_folders_are_refused(course, place):
    with pytest.raises(UserError, match="the course's own files"):
        write_handout(course, "small", course.root / place)


def test_assignments_share_a_folder_and_its_requirements(course, out):
    out.mkdir()
    (out / "requirements.txt").write_text("# ours\nNumPy==2.1.0")
    write_handout(course, "small", out)
    write_handout(with_tiny(course, "other"), "tiny", out)
    lines = (out / "requirements.txt").read_text().splitlines()
    assert lines[:2] == ["# ours", "NumPy==2.1.0"] and lines[-1] == "PyYAML"
    assert len(set(lines)) == len(lines) and not any(line.startswith("numpy") for line in lines)
    assert {"small.ipynb", "tiny.ipynb", "line.csv", "other.csv"} <= set(contents(out))


def test_one_assignment_never_replaces_anothers_data(course, out):
    write_handout(course, "small", out)
    with pytest.raises(UserError, match=r"small in .* has another line\.csv"):
        write_handout(with_tiny(course, "line"), "tiny", out)


def test_solutions_are_executed_labelled_and_kept_apart_from_handouts(course, out, tmp_path):
    course, worked = with_tiny(course, "other"), tmp_path / "elsewhere" / "worked"
    write_solutions(course, "tiny", worked)
    assert "tiny.ipynb" not in contents(worked)
    nbformat.validate(notebook := nbformat.read(worked / "tiny_SOLUTIONS.ipynb", 4))
    assert notebook.cells[0].source.startswith("# WORKED SOLUTIONS")
    assert notebook.cells[3].outputs[0].data["text/plain"].startswith("total: Correct")
    assert "image/png" in notebook.cells[4].outputs[0].data
    for place in (worked, worked.parent):
        with pytest.raises(UserError, match="holds worked solutions"):
            write_handout(course, "small", place)
    write_handout(course, "small", out)
    for place in (out, out / "answers"):
        with pytest.raises(UserError, match="holds a handout"):
            write_solutions(course, "tiny", place)


def test_an_assignment_that_does_not_verify_is_not_released(course, out, capsys):
    with_tiny(course, "other", "\n@total.mistake('Oops.')\ndef harmless(other):\n    return sum(other['x'])\n")
    with pytest.raises(SystemExit) as stopped:
        main(["release", "tiny", "--out", str(out), "--course", str(course.root), "--secrets", "1"])
    assert stopped.value.code == 1 and not out.exists()
    assert "solutions/tiny.py:11: `harmless`" in capsys.readouterr().out
