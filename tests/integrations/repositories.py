"""A tiny course, its notebooks, and real git repositories to hand them in to."""

import os
import subprocess
from contextlib import nullcontext

import pytest

from grader.grading import Options, can_confine
from grader.notebooks import Cell, Notebook, write_notebook
from grader.notebooks.written import answer_cell
from tests.grading.classroom import shared_kernels

confined = pytest.mark.skipif(not can_confine(), reason="this system cannot confine kernels")

SOLUTIONS = '''
import pandas as pd

from grader.authoring import Assignment, choice, exercise, value, written

assignment = Assignment(data={"homes.csv": lambda rng: pd.DataFrame({"price": rng.uniform(100, 900, 30)})})

@exercise(points=1, cases=lambda rng: rng.uniform(3, 9))
def double(x):
    """Twice the number"""
    return 2 * x

@double.accepts
def by_adding(x):
    return x + x

@double.mistake("That is the square.", credit=0.5)
def squared(x):
    return x * x

@value(points=2)
def dearest(homes):
    """The highest price"""
    return homes["price"].max()

@choice(points=4, options={"a": "NOT THE SLOPE", "b": "THE VERY SLOPE"})
def pick():
    return "b"

@written(rubric={"Names the slope": 8})
def explain():
    return "THE MODEL ESSAY"
'''
HINT = "That is the square."


def notebook(body="x + x", dearest="homes['price'].max()", pick="'b'", extra="pass"):
    code = (
        "import pandas as pd\nhomes = pd.read_csv('homes.csv')",
        extra,
        f"def double(x):\n    return {body}",
        f"dearest = {dearest}",
        f"pick = {pick}",
    )
    cells = (Cell("markdown", "# Tiny"), *(Cell("code", each) for each in code), Cell("markdown", "Why?"))
    return write_notebook(Notebook((*cells, Cell("markdown", answer_cell("explain")))))


RIGHT, SQUARED = notebook(), notebook("x * x")
COURSE = {"solutions/tiny.py": SOLUTIONS, "exercises/tiny.ipynb": notebook("...", "...", "...")}
RIGGED = {"solutions/tiny.py": SOLUTIONS.replace("2 * x", "x * x")}
ADAS = "submissions/ada/tiny.ipynb"


def on_shared_kernels(told=None):
    def runner(settings):
        if told is not None:
            told.append(settings)
        return nullcontext(shared_kernels())

    return Options(runner=runner)


def write(folder, files):
    """None deletes a file, and a path makes a link to it."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, os.PathLike):
            path.symlink_to(content)
        elif content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def git(folder, *arguments, **options):
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull} | options.pop("env", {})
    command = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True, **options
    ).stdout.strip()


class Repo:
    def __init__(self, folder, files):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "-qb", "main")
        self.commit(files)

    def commit(self, files, **options):
        write(self.folder, files)
        git(self.folder, "add", "--all", "--force")
        git(self.folder, "commit", "-qm", "Work", "--allow-empty", **options)
        return git(self.folder, "rev-parse", "HEAD")

    def branch(self, files, name="work", start="main", **options):
        """Leaves the head checked out, as a careless job would."""
        git(self.folder, "checkout", "-qB", name, start)
        return self.commit(files, **options)
