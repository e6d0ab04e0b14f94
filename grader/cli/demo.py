"""`grader demo`: simulate a class, and really grade it."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from grader.errors import UserError

from . import options

Students = Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="The size of the class.")]
Which = Annotated[str | None, typer.Option(metavar="NAME", help="Default: essentials, or the course's first.")]
_MARKER = "SIMULATED.txt"


def demo(
    out: options.Out = Path("demo"),
    students: Students = 30,
    assignment: Which = None,
    course: options.CourseDir = None,
    jobs: options.Jobs = None,
) -> None:
    """Make a simulated class, grade it, and say where the report is."""
    from grader.course import find_course
    from grader.course.simulation import simulate_class
    from grader.grading import Options, can_confine, grade_paths
    from grader.notebooks import write_notebook

    from .summary import summarise, watching

    found = find_course(course)
    name = assignment or ("essentials" if "essentials" in found.assignments else next(iter(found.assignments), ""))
    solutions = found.solutions(name)
    notebooks = out / "simulated"
    _clear(out, notebooks, name)
    for each in simulate_class(solutions, students):
        (notebooks / f"{each.student}.ipynb").write_bytes(write_notebook(each.notebook))
    print(f"Made {students} simulated students' notebooks in {notebooks}.")
    with watching() as progress:
        how = Options(jobs, confined=can_confine(), simulated=True)
        graded = grade_paths(found, name, sorted(notebooks.iterdir()), out, how, progress)
    summarise(graded)
    raise typer.Exit(graded.exit_code)


def _clear(out: Path, notebooks: Path, assignment: str) -> None:
    """An earlier demo is replaced, but real grades are never mixed with simulated ones."""
    from grader.gradebook import open_gradebook
    from grader.gradebook.students import students

    gradebook = out / "gradebook.sqlite"
    if gradebook.exists():
        with open_gradebook(out) as book:
            everyone = [student for name in book.assignments for student in students(book.register(name))]
        if not (out / _MARKER).exists() or any(not student.id.startswith("simulated-") for student in everyone):
            raise UserError(f"{out} holds real grades; give the demo another folder with --out.")
        gradebook.unlink()
        shutil.rmtree(out / assignment, ignore_errors=True)
    try:
        notebooks.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {notebooks} ({error.strerror}); name another with --out.") from None
    for old in notebooks.glob("simulated-*.ipynb"):
        old.unlink()
    (out / _MARKER).write_text("`grader demo` made this folder. Its students are simulated.\n")
