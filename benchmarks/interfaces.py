"""The other ways in, each on a small input and a large one."""

import shutil
import sys
from functools import partial
from pathlib import Path

from grader.course.worked import worked_notebook
from grader.integrations.pull_request import MAX_NOTEBOOKS
from grader.notebooks import Cell, Notebook, write_notebook

from .classes import BUNDLED, ESSENTIALS, Class, grade, grade_folder, make_class, regrade, results
from .timing import GRADER, SHORT_ROUNDS, Bench, Timed, against, race, require, run

_TIME_CHECK = "\nimport time\nbegan = time.perf_counter()\ncheck()\nprint(time.perf_counter() - began)"


def help_text(bench: Bench) -> None:
    """`grader --help`."""
    (timed,) = race(max(bench.repeats, 2 * SHORT_ROUNDS), {"grader --help": partial(run, GRADER, "--help")})
    against("grader --help", timed.seconds, "s", "at most", 0.2)


def assignments(bench: Bench) -> None:
    """Each other assignment: its worked notebook, which must be right throughout, and a class."""

    def worked(name: str) -> Timed:
        out = bench.fresh("out")
        timed = grade_folder(bench, name, _worked(bench.fresh("worked"), name).parent, out)
        statuses = {each["status"] for each in results(out, name)["worked"]["exercises"]}
        require(statuses <= {"correct", "needs_marking"}, f"the worked notebook of {name} is {sorted(statuses)}")
        return timed

    def whole(group: Class) -> Timed:
        return grade_folder(bench, group.assignment, group.folder, bench.fresh("out"))

    for name in (each for each in BUNDLED.assignments if each != ESSENTIALS):
        group = make_class(bench, bench.students, name)
        race(bench.repeats, {f"{name}, worked": partial(worked, name)})
        race(bench.repeats, {f"{name}, a class of {bench.students}": partial(whole, group)})


def authoring(bench: Bench) -> None:
    """`verify` and `release`."""
    race(
        bench.repeats,
        {
            f"verify {ESSENTIALS}": partial(run, GRADER, "verify", ESSENTIALS),
            f"verify all {len(BUNDLED.assignments)} assignments": partial(run, GRADER, "verify"),
            f"release {ESSENTIALS}": lambda: run(GRADER, "release", ESSENTIALS, "--out", bench.fresh("handout")),
        },
    )


def feedback(bench: Bench) -> None:
    """What a student waits for: `check`, the checker's rerun, the pytest plugin and `ci`."""
    handout = bench.fresh("handout")
    run(GRADER, "release", ESSENTIALS, "--out", handout, "--secrets", 1)
    race(bench.repeats, {"check() of every answer, in a running session": partial(_check, handout)})
    for extra in (0, 10 * bench.students):
        notebook = _worked(bench.fresh("worked"), ESSENTIALS, extra)
        commands: dict[str, tuple[object, ...]] = {
            "checker": (sys.executable, handout / f"{ESSENTIALS}_checker.py", notebook),
            "pytest": (sys.executable, "-m", "pytest", "--assignment", ESSENTIALS, notebook),
        }
        for name, command in commands.items():
            race(bench.repeats, {f"{name}, {extra:,} extra cells": partial(run, *command, cwd=notebook.parent)})
    for size in (1, min(bench.students, MAX_NOTEBOOKS)):
        repository = _pull_request(bench.fresh("repository"), make_class(bench, size))
        race(bench.repeats, {f"ci, a pull request of {size}": partial(_ci, bench, repository, size)})


def outputs(bench: Bench) -> None:
    """`export`, `similar` and the reports, from a gradebook."""
    for size in (2, max(3, 5 * bench.students)):
        group, out = make_class(bench, size), bench.fresh("out")
        grade(bench, group, out=out)
        sheet = out / "canvas.csv"
        rows = [f"{each.student},{each.student},,{each.student},A," for each in group.students]
        heading = f"Student,ID,SIS User ID,SIS Login ID,Section,{ESSENTIALS} (1)\nPoints Possible,,,,,24"
        sheet.write_text("\n".join([heading, *rows]))
        export = GRADER, "export", ESSENTIALS, "--out", out, "--format"
        works = {
            "export csv": partial(run, *export, "csv", "--to", out / "table.csv"),
            "export xlsx": partial(run, *export, "xlsx", "--to", out / "table.xlsx"),
            "export canvas": partial(run, *export, "canvas", "--template", sheet, "--to", out / "filled.csv"),
            "export feedback": partial(run, *export, "feedback", "--to", out / "pages.zip"),
            "similar": partial(run, GRADER, "similar", ESSENTIALS, "--out", out),
            "the report and every page": partial(_rewrite_pages, bench, group, out),
        }
        race(bench.repeats, {f"{name}, a class of {size}": work for name, work in works.items()})


def _worked(folder: Path, name: str, extra_cells: int = 0) -> Path:
    padding = [Cell("code", f"scratch_{n} = np.arange({n}).sum()") for n in range(extra_cells)]
    path = folder / "worked.ipynb"
    path.write_bytes(write_notebook(Notebook((*worked_notebook(BUNDLED.solutions(name)).cells, *padding))))
    return path


def _check(handout: Path) -> Timed:
    code = [cell for cell in worked_notebook(BUNDLED.solutions(ESSENTIALS)).code if not cell.startswith("check(")]
    (handout / "session.py").write_text("\n".join(code) + _TIME_CHECK, encoding="utf-8")
    printed = run(sys.executable, "session.py", cwd=handout, env={"MPLBACKEND": "agg"}).printed
    return Timed(float(printed.split()[-1]))


def _pull_request(folder: Path, group: Class) -> Path:
    settings = "-c", "user.name=Simulated", "-c", "user.email=simulated@example.invalid", "-c", "commit.gpgsign=false"
    git = partial(run, "git", *settings, cwd=folder)
    git("init")
    git("commit", "--allow-empty", "-m", "Start")
    for each in group.students:
        (folder / "submissions" / each.student).mkdir(parents=True)
        (folder / "submissions" / each.student / f"{ESSENTIALS}.ipynb").write_bytes(write_notebook(each.notebook))
    git("add", "submissions")
    git("commit", "-m", "Hand in")
    return folder


def _ci(bench: Bench, repository: Path, size: int) -> Timed:
    out = bench.fresh("out")
    timed = run(GRADER, "ci", "--base", "HEAD~", "--head", "HEAD", "--pass-mark", 0, "--out", out, cwd=repository)
    require(len(list(out.rglob("simulated-*.html"))) == size, "`ci` did not write a page for each notebook")
    return timed


def _rewrite_pages(bench: Bench, group: Class, out: Path) -> Timed:
    shutil.rmtree(out / ESSENTIALS)
    return regrade(bench, group, out)
