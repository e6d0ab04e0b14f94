"""Run every proof on some assignments, on all cores."""

import multiprocessing
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from grader.course import Course
from grader.course.draws import Draw
from grader.course.solutions import Solutions
from grader.execution import Kernels, Settings, confinement_problem

from .findings import Finding
from .luck import luck_findings, trial_draws
from .notebooks import kernel_findings
from .stubs import stub_findings

WORTH_A_WORKER = 8  # exercises; a worker has to load the libraries again


@dataclass(frozen=True)
class Proof:
    assignment: str
    exercises: int
    accepted: int
    mistakes: int
    findings: tuple[Finding, ...]

    @property
    def flaws(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.flaw)


def verify(course: Course, names: Sequence[str], secrets: int) -> Iterator[Proof]:
    """Yields each assignment's proof as it ends. Kernels are confined where they can be, as in grading."""
    for name in names:
        course.require(name)
    settings = Settings(confined=confinement_problem() is None, hidden=(course.root,))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores already
    with Kernels(settings) as kernels:
        work = [(name, exercise) for name in names for exercise in course.solutions(name).exercises]
        # With several assignments, this process often waits for kernels and leaves its core free.
        workers = min((os.cpu_count() or 1) - (len(names) == 1), len(work) // WORTH_A_WORKER)
        pool = ProcessPoolExecutor(workers or 1, multiprocessing.get_context("spawn"))
        try:
            pending = {each: pool.submit(_in_worker, course.root, *each, secrets) for each in work if workers}
            for name in names:
                solutions = course.solutions(name)
                findings = [*stub_findings(solutions)]
                in_kernels = [*kernel_findings(solutions, course.key(name, "verify"), kernels)]
                findings += _shared_out(solutions, secrets, pending)
                reported = {finding.place for finding in findings if finding.flaw}
                findings += [finding for finding in in_kernels if finding.place not in reported]
                exercises = solutions.exercises.values()
                accepted, mistakes = (
                    sum(len(getattr(e, part)) for e in exercises) for part in ("accepted", "mistakes")
                )
                yield Proof(name, len(exercises), accepted, mistakes, tuple(findings))
        finally:
            pool.shutdown(cancel_futures=True)


def _shared_out(
    solutions: Solutions, secrets: int, pending: Mapping[tuple[str, str], Future[list[Finding]]]
) -> list[Finding]:
    """The workers start from the first exercise and this process from the last, until they meet."""
    draws, own = cache(lambda: trial_draws(solutions, secrets)), {}
    for name, exercise in reversed(list(solutions.exercises.items())):
        if (future := pending.get((solutions.name, name))) is None or future.cancel():
            own[name] = list(luck_findings(exercise, draws()))
    parts = (own[name] if name in own else pending[solutions.name, name].result() for name in solutions.exercises)
    return [finding for part in parts for finding in part]


def _in_worker(root: Path, assignment: str, exercise: str, secrets: int) -> list[Finding]:
    draws = _workers_draws(root, assignment, secrets)
    return list(luck_findings(draws[0].solutions.exercises[exercise], draws))


@lru_cache(maxsize=1)
def _workers_draws(root: Path, assignment: str, secrets: int) -> list[Draw]:
    return trial_draws(Course(root).solutions(assignment), secrets)
