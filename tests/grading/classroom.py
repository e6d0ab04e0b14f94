"""A tiny course and its class, graded on real kernels that share one template."""

import atexit
import json
from contextlib import ExitStack, nullcontext
from functools import cache

from grader.course import find_course
from grader.execution import Kernels, Settings
from grader.grading import Options, can_confine, grade_paths
from grader.notebooks import Cell, Notebook, write_notebook
from grader.notebooks.written import answer_cell

SOLUTIONS = '''
from grader.authoring import exercise, written

@exercise(points=2, cases=lambda rng: rng.uniform(3, 9))
def double(x):
    """Twice the number"""
    return 2 * x

@double.accepts
def by_adding(x):
    return x + x

@double.mistake("That is the square.", credit=0.5)
def squared(x):
    return x * x

@written(rubric={"Names the slope": 2, "Gives the units": 1})
def explain():
    return "The slope $b_1$ is in metres a second."
'''
RIGHT, SQUARED, WRONG = "x + x", "x * x", "x + 100"


def notebook(body=RIGHT, essay=None, extra="", outputs=()):
    answer = answer_cell("explain") if essay is None else f"**Answer (explain):** {essay}"
    cells = (
        Cell("markdown", "# Tiny"),
        Cell("code", f"def double(x):\n    return {body}"),
        Cell("code", f"double(2)\n{extra}".strip(), tuple(outputs)),
        Cell("markdown", "What does the slope mean?"),
        Cell("markdown", answer),
    )
    return write_notebook(Notebook(cells))


@cache
def shared_kernels():
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(Kernels(Settings(confined=can_confine())))


class Classroom:
    """`runs` holds the code of each notebook that was run."""

    def __init__(self, root):
        self.course, self.inbox, self.out = root / "course", root / "inbox", root / "out"
        for folder in (self.course / "solutions", self.course / "exercises", self.inbox):
            folder.mkdir(parents=True)
        (self.course / "solutions/tiny.py").write_text(SOLUTIONS)
        (self.course / "exercises/tiny.ipynb").write_bytes(notebook("..."))
        self.runs = []
        self.before_run = lambda code: None

    def hand_in(self, name, *args, **kwargs):
        path = self.inbox / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook(*args, **kwargs))
        return path

    def edit_solutions(self, old, new):
        path = self.course / "solutions/tiny.py"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def run(self, plan, code, files):
        self.before_run(code)
        self.runs.append(code)
        return shared_kernels().run(plan, code, files)

    def options(self, **options):
        return Options(**{"jobs": 2, "runner": lambda settings: nullcontext(self)} | options)

    def grade(self, *paths, roster=None, progress=None, **options):
        self.runs.clear()
        course, how = find_course(self.course), self.options(**options)
        return grade_paths(course, "tiny", paths or [self.inbox], self.out, how, progress, roster)

    def results(self):
        text = (self.out / "tiny/results.json").read_text()
        return {each["student"]: each for each in json.loads(text)["submissions"]}

    def scores(self):
        return {student: each["score"] for student, each in self.results().items()}

    def page(self, student):
        return (self.out / f"tiny/feedback/{student}.html").read_text()

    def command(self, capsys, name, *args):
        """The exit code and all that was printed."""
        from grader.cli import main

        try:
            main([name, "tiny", *map(str, args), "--course", str(self.course), "--out", str(self.out)])
        except SystemExit as stop:
            return stop.code, "".join(capsys.readouterr())
        raise AssertionError("the command did not exit")
