"""Simulated classes with planted scores, and their grading by the real command."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.course import Course, bundled_root
from grader.course.scaffold import start_course
from grader.course.simulation import Simulated, simulate_class
from grader.notebooks import Cell, Notebook, write_notebook

from .timing import GRADER, Bench, Timed, require, run

ESSENTIALS = "essentials"
BUNDLED = Course(bundled_root())

_KEEP_TWO_CASES = """

from dataclasses import replace

from grader.authoring.exercises import Exercise

r_squared = replace(r_squared, cases=r_squared.cases[::2])  # only its third case catches `never_negative`
globals().update({k: replace(v, cases=v.cases[:2]) for k, v in globals().items() if isinstance(v, Exercise)})
"""


@dataclass(frozen=True)
class Class:
    assignment: str
    folder: Path
    students: tuple[Simulated, ...]


def two_case_course(bench: Bench) -> Course:
    """The bundled course, with the public case and one hidden case of each exercise in `essentials`."""
    course = start_course(bench.fresh("course"))
    with course.solutions_path(ESSENTIALS).open("a", encoding="utf-8") as solutions:
        solutions.write(_KEEP_TWO_CASES)
    return course


def make_class(bench: Bench, size: int, assignment: str = ESSENTIALS) -> Class:
    """Each student signs their notebook, so no two have the same code."""
    folder, students = bench.fresh("class"), []
    for each in simulate_class(BUNDLED.solutions(assignment), size):
        signed = Notebook((*each.notebook.cells, Cell("code", f"author = {each.student!r}")))
        (folder / f"{each.student}.ipynb").write_bytes(write_notebook(signed))
        students.append(replace(each, notebook=signed))
    return Class(assignment, folder, tuple(students))


def grade(
    bench: Bench, group: Class, *flags: object, course: Course = BUNDLED, out: Path | None = None, memory: bool = False
) -> Timed:
    """Into a new folder unless one is given. Fails unless the class reaches its planted scores."""
    out = out or bench.fresh("graded")
    timed = grade_folder(bench, group.assignment, group.folder, out, *flags, course=course, memory=memory)
    scores = {student: result["score"] for student, result in results(out, group.assignment).items()}
    require_scores("grader", scores, planted(group, course, part_marks=True))
    return timed


def regrade(bench: Bench, group: Class, out: Path, course: Course = BUNDLED) -> Timed:
    timed = grade(bench, group, course=course, out=out)
    require("(0 notebooks run" in timed.printed, f"unchanged notebooks were run again:\n{timed.printed}")
    return timed


def grade_folder(
    bench: Bench, name: str, folder: Path, out: Path, *flags: object, course: Course = BUNDLED, memory: bool = False
) -> Timed:
    places = "--course", course.root, "--out", out
    timed = run(GRADER, "grade", name, folder, *places, "--jobs", bench.cores, *flags, memory=memory)
    written = ["grades.csv", "report.html", *(f"feedback/{path.stem}.html" for path in folder.iterdir())]
    require(all((out / name / each).is_file() for each in written), f"an output is missing from {out}")
    return timed


def results(out: Path, assignment: str = ESSENTIALS) -> dict[str, Any]:
    document = json.loads((out / assignment / "results.json").read_bytes())
    return {each["student"]: each for each in document["submissions"]}


def verdicts(out: Path) -> dict[str, Any]:
    return {student: (each["status"], each["score"], each["exercises"]) for student, each in results(out).items()}


def planted(group: Class, course: Course, part_marks: bool) -> dict[str, float]:
    """The peers have no known mistakes, so they give no part marks."""
    exercises = course.solutions(group.assignment).exercises

    def points(name: str, answer: str) -> float:
        credit = {each.name: each.credit for each in exercises[name].mistakes if part_marks} | {"correct": 1}
        return exercises[name].points * credit.get(answer, 0)

    return {each.student: sum(points(*pair) for pair in each.planted.items()) for each in group.students}


def require_scores(who: str, found: Mapping[str, float | None], wanted: Mapping[str, float]) -> None:
    wrong = [
        f"{student} has {score}, not {points:g}"
        for student, points in wanted.items()
        if (score := found.get(student)) is None or abs(score - points) > 1e-6
    ]
    require(not wrong, f"{who} missed {len(wrong)} of the planted scores: {'; '.join(wrong[:5])}")
