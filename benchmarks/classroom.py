"""The parts that compare the grader with itself on a class of `essentials`."""

from grader.course import Course
from grader.course.scaffold import start_course

from .classes import ESSENTIALS, grade, make_class, regrade, verdicts
from .timing import SHORT_ROUNDS, Bench, Timed, against, race, require, show


def cold_kernels(bench: Bench) -> None:
    """Warm and cold kernels give the same grades."""
    group, outs = make_class(bench, bench.students), (bench.fresh("warm"), bench.fresh("cold"))
    warm, cold = race(
        bench.repeats,
        {
            "warm kernels": lambda: grade(bench, group, "--rerun", out=outs[0]),
            "cold kernels": lambda: grade(bench, group, "--rerun", "--cold", out=outs[1]),
        },
    )
    require(verdicts(outs[0]) == verdicts(outs[1]), "warm and cold kernels gave different verdicts")
    show("cold / warm", cold.seconds / warm.seconds, "x", "every verdict is the same")


def confinement(bench: Bench) -> None:
    """What confinement adds to a class's time."""
    group = make_class(bench, bench.students)
    on, off = race(
        max(bench.repeats, SHORT_ROUNDS),  # the difference is smaller than one round's noise
        {"confined": lambda: grade(bench, group), "unconfined": lambda: grade(bench, group, "--unconfined")},
    )
    against("added", 100 * (on.seconds / off.seconds - 1), "%", "under", 10, bench.full_size)


def rerun(bench: Bench) -> None:
    """The same class again, unchanged and after a change of points."""
    group, root, out = make_class(bench, bench.students), start_course(bench.fresh("course")).root, bench.fresh("out")
    solutions = Course(root).solutions_path(ESSENTIALS)
    original, points = solutions.read_text(encoding="utf-8"), iter(range(3, 10**6))
    require("points=2" in original, "`essentials` has no points=2 to change")
    grade(bench, group, course=Course(root), out=out)

    def again() -> Timed:
        return regrade(bench, group, out, Course(root))

    def with_new_points() -> Timed:
        solutions.write_text(original.replace("points=2", f"points={next(points)}", 1), encoding="utf-8")
        return again()

    same, changed = race(max(bench.repeats, SHORT_ROUNDS), {"unchanged": again, "new points": with_new_points})
    against("unchanged", same.seconds, "s", "at most", 2, bench.full_size)
    against("new points", changed.seconds, "s", "at most", 5, bench.full_size)


def scale(bench: Bench) -> None:
    """Ten times the class, in time and in the peak memory of the whole process tree."""
    few, many = make_class(bench, bench.students), make_class(bench, 10 * bench.students)
    small, large = race(
        bench.repeats,
        {
            f"a class of {len(few.students):,}": lambda: grade(bench, few, memory=True),
            f"a class of {len(many.students):,}": lambda: grade(bench, many, memory=True),
        },
    )
    against("time", large.seconds / small.seconds, "x", "at most", 11, bench.full_size)
    against("peak memory", large.mebibytes / small.mebibytes, "x", "at most", 1.5, bench.full_size)
