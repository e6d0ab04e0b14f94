"""The parts that race the grader against nbgrader, otter-grader and bare nbclient."""

from collections.abc import Callable
from functools import partial

from .classes import Class, grade, make_class, two_case_course
from .peer_setup import set_up
from .timing import SHORT_ROUNDS, Bench, Timed, against, race


def whole_class(bench: Bench) -> None:
    """A class of `essentials`. Everyone must reach the planted scores."""
    course = two_case_course(bench)
    peers = set_up(bench, course)
    contenders: dict[str, Callable[[Class], Timed]] = {
        "grader, two cases": partial(grade, bench, course=course),
        "grader, all shipped cases": partial(grade, bench),
        "nbgrader": peers.nbgrader,
        "otter-grader": peers.otter,
        "bare nbclient": peers.nbclient,
    }
    two, shipped, nbgrader, otter, bare = _race(bench, bench.students, bench.repeats, contenders)
    faster = min(nbgrader, otter)
    against("faster peer / grader, two cases", faster / two, "x", "at least", 10, bench.full_size)
    against("faster peer / grader, all shipped cases", faster / shipped, "x", "at least", 7, bench.full_size)
    against("bare nbclient / grader, all shipped cases", bare / shipped, "x", "at least", 5, bench.full_size)


def one_notebook(bench: Bench) -> None:
    """One notebook from a cold start."""
    peers = set_up(bench, two_case_course(bench))
    contenders: dict[str, Callable[[Class], Timed]] = {
        "grader, all shipped cases": partial(grade, bench),
        "bare nbclient, two cases": peers.nbclient,
    }
    ours, bare = _race(bench, 1, max(bench.repeats, SHORT_ROUNDS), contenders)
    against("bare nbclient / grader", bare / ours, "x", "over", 1)


def _race(bench: Bench, size: int, rounds: int, contenders: dict[str, Callable[[Class], Timed]]) -> list[float]:
    """Each first grades one notebook untimed, which fills the font and file caches."""
    first, group = make_class(bench, 1), make_class(bench, size)
    for contender in contenders.values():
        contender(first)
    return [each.seconds for each in race(rounds, {name: partial(one, group) for name, one in contenders.items()})]
