"""The author's commands: `list`, `init`, `new` and `verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import options

if TYPE_CHECKING:
    from grader.verification.verify import Proof

AnyAssignment = Annotated[str | None, typer.Argument(metavar="[ASSIGNMENT]", help="Default: all of them.")]
Data = Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV or xlsx table to start on.")]
Secrets = Annotated[int, typer.Option(metavar="N", min=1, help="How many secrets to try each answer under.")]


def list_assignments(assignment: AnyAssignment = None, course: options.CourseDir = None) -> None:
    """List the course's assignments, or one assignment's exercises."""
    from grader.course import find_course
    from grader.feedback.wording import counted

    found = find_course(course)
    if assignment:
        exercises = found.solutions(assignment).exercises.values()
        rows = [(each.name, each.kind.value, counted(each.points, "point"), each.title) for each in exercises]
    else:
        rows = []
        for solutions in map(found.solutions, found.assignments):
            points = sum(each.points for each in solutions.exercises.values())
            rows.append(
                (solutions.name, f"{len(solutions.exercises)} exercises", f"{points:g} points", solutions.title)
            )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, count, points_text, title in rows:
        print(f"{name:<{widths[0]}}  {count:>{widths[1]}}  {points_text:>{widths[2]}}  {title}")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a course of your own, starting from the bundled one."""
    from grader.course.scaffold import start_course

    course = start_course(folder)
    print(f"Made a course of {len(course.assignments)} assignments in {folder}. Keep it private: it has the solutions.")
    print("In that folder, `grader list` shows them and `grader new NAME` adds one.")


def new(
    name: Annotated[str, typer.Argument(metavar="NAME")], course: options.CourseDir = None, data: Data = None
) -> None:
    """Add an assignment with two example exercises to edit."""
    from grader.course import find_course
    from grader.course.scaffold import add_assignment

    found = find_course(course)
    for path in add_assignment(found, name, data):
        print(f"Made {path.relative_to(found.root).as_posix()}")
    print(f"Edit the solutions and the notebook, then run `grader verify {name}`.")


def verify(assignment: AnyAssignment = None, course: options.CourseDir = None, secrets: Secrets = 20) -> None:
    """Prove that right answers pass and known mistakes are named. Exits 1 on a flaw."""
    from grader.course import find_course
    from grader.verification.verify import verify

    found = find_course(course)
    flawed = False
    for proof in verify(found, [assignment] if assignment else found.assignments, secrets):
        show_proof(proof)
        flawed |= bool(proof.flaws)
    raise typer.Exit(int(flawed))


def show_proof(proof: "Proof") -> None:
    counts = f"{proof.exercises} exercises, {proof.accepted} accepted answers, {proof.mistakes} mistakes"
    outcome = f"{len(proof.flaws)} flaw{'s' * (len(proof.flaws) > 1)}" if proof.flaws else "verified"
    print(f"{proof.assignment}: {outcome} ({counts})", flush=True)
    for finding in proof.findings:
        print(f"  {finding.place}: {'' if finding.flaw else 'advice: '}{finding.message}", flush=True)
