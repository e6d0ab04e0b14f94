"""Install nbgrader and otter-grader, and give them and bare nbclient the same class in their own forms."""

import csv
import json
import os
import pickle
import re
import shutil
import time
import venv
import zipfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from grader.answers.inputs import decode
from grader.course import Course
from grader.notebooks import Cell, Notebook, write_notebook

from .classes import ESSENTIALS, Class, planted, require_scores
from .peer_side import equivalent_tests, pools
from .timing import SECRET, Bench, Timed, compile_bytecode, run

PEERS = ("nbgrader==0.9.6", "otter-grader==7.0.0")
SAME_VERSION = "numpy scipy pandas patsy statsmodels matplotlib seaborn ipython ipykernel jupyter_client nbclient"

_CHECK_CELL = re.compile(r'check\("(\w+)"\)')
_OTTER_TEST = """from equivalent_tests import check_answer
from otter.test_files import test_case

OK_FORMAT = False
name = "{name}"

@test_case(points={points})
def test_cases({name}):
    check_answer("{name}", {name})
"""


@dataclass(frozen=True)
class Peers:
    """Each method sets a class up, times only its grading, and fails unless the planted scores come out."""

    bench: Bench
    course: Course
    env: Mapping[str, str]

    @property
    def points(self) -> dict[str, float]:
        return {name: each.points for name, each in self.course.solutions(ESSENTIALS).exercises.items()}

    def nbclient(self, group: Class) -> Timed:
        total = " + ".join(f"{points} * passes({name!r}, {name})" for name, points in self.points.items())
        tests = Cell("code", f"from equivalent_tests import passes\n{total}")
        return self._pool("nbclient", group, self.bench.fresh("nbclient"), tests)

    def otter(self, group: Class) -> Timed:
        folder = self.bench.fresh("otter")
        with zipfile.ZipFile(folder / "autograder.zip", "w") as autograder:
            autograder.writestr("otter_config.json", json.dumps({"print_summary": False}))
            for name, points in self.points.items():
                autograder.writestr(f"tests/{name}.py", _OTTER_TEST.format(name=name, points=points))
        return self._pool("otter", group, folder)

    def nbgrader(self, group: Class) -> Timed:
        """It has no workers of its own, so one `autograde` for each core takes a share of the class."""
        folder, shares = self.bench.fresh("nbgrader"), min(self.bench.cores, len(group.students))
        notebooks = {"source": self.course.solutions(ESSENTIALS).notebook}
        notebooks |= {f"submitted/{at % shares}_{one.student}": one.notebook for at, one in enumerate(group.students)}
        for place, notebook in notebooks.items():
            (folder / place / ESSENTIALS).mkdir(parents=True)
            (folder / place / ESSENTIALS / f"{ESSENTIALS}.ipynb").write_text(self._with_test_cells(notebook))

        def command(*words: str) -> Timed:
            return run(self.bench.peers_env / "bin/nbgrader", *words, cwd=folder, env=self.env)

        command("generate_assignment", ESSENTIALS)
        began = time.perf_counter()
        with ThreadPoolExecutor(shares) as pool:
            list(pool.map(lambda share: command("autograde", ESSENTIALS, f"--student={share}_*"), range(shares)))
        seconds = time.perf_counter() - began
        command("export")
        rows = csv.DictReader((folder / "grades.csv").read_text().splitlines())
        scores = {row["student_id"].partition("_")[2]: float(row["score"]) for row in rows}
        require_scores("nbgrader", scores, planted(group, self.course, part_marks=False))
        return Timed(seconds)

    def _pool(self, tool: str, group: Class, folder: Path, *tests: Cell) -> Timed:
        for each in group.students:
            cells = [cell for cell in _without_checker(each.notebook) if not _CHECK_CELL.fullmatch(cell.source)]
            (folder / f"{each.student}.ipynb").write_bytes(write_notebook(Notebook((*cells, *tests))))
        python = self.bench.peers_env / "bin/python"
        timed = run(python, "-P", pools.__file__, tool, folder, self.bench.cores, cwd=folder, env=self.env)
        require_scores(tool, json.loads((folder / "scores.json").read_text()), planted(group, self.course, False))
        return timed

    def _with_test_cells(self, notebook: Notebook) -> str:
        document = json.loads(write_notebook(Notebook(_without_checker(notebook))))
        for cell in document["cells"]:
            if checked := _CHECK_CELL.fullmatch("".join(cell["source"])):
                name = checked[1]
                cell["source"] = f"from equivalent_tests import check_answer\ncheck_answer({name!r}, {name})"
                kind = {"schema_version": 3, "grade": True, "locked": True, "solution": False, "task": False}
                cell["metadata"]["nbgrader"] = kind | {"grade_id": name, "points": self.points[name]}
        return json.dumps(document)


def set_up(bench: Bench, course: Course) -> Peers:
    """The peers get the cases of `course`, and our kernels' settings: one thread, and no figure rendered."""
    _install(bench.peers_env)
    tests = bench.fresh("tests")
    shutil.copy(equivalent_tests.__file__, tests)
    (tests / equivalent_tests.CASES.name).write_bytes(pickle.dumps(_cases(course)))
    compile_bytecode(bench.peers_env / "bin/python", tests)
    env = {
        "PATH": f"{bench.peers_env / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(tests),
        "JUPYTER_PREFER_ENV_PATH": "1",
        "MPLBACKEND": "agg",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    return Peers(bench, course, env)


def _install(folder: Path) -> None:
    wanted = [*PEERS, *(f"{name}=={version(name)}" for name in SAME_VERSION.split())]
    stamp = folder / "installed.txt"
    if not stamp.exists() or stamp.read_text().split() != wanted:
        print(f"  Installing the peers into {folder}.", flush=True)
        if not (folder / "bin/pip").exists():
            venv.create(folder, with_pip=True, symlinks=True)
        run(folder / "bin/python", "-m", "pip", "install", "--quiet", *wanted)
        stamp.write_text("\n".join(wanted))
    print(f"  {' '.join(wanted)}", flush=True)


def _cases(course: Course) -> dict[str, list[tuple[object, object]]]:
    import matplotlib.pyplot as plt

    cases: dict[str, list[tuple[object, object]]] = {}
    for key in course.key(ESSENTIALS, SECRET).exercises:
        reference = course.solutions(ESSENTIALS).exercises[key.name].reference
        for inputs in filter(None, (case.inputs for case in key.cases)):
            expected = equivalent_tests.reduced(key.name, reference(*decode(inputs).values()))
            cases.setdefault(key.name, []).append((list(decode(inputs).values()), expected))
            plt.close("all")
    return cases


def _without_checker(notebook: Notebook) -> tuple[Cell, ...]:
    line = f"from {ESSENTIALS}_checker import check"
    return tuple(replace(cell, source=cell.source.replace(line, "")) for cell in notebook.cells)
