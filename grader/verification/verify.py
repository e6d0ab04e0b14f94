"""Run every proof on some assignments, on all cores."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from grader.course import Course
from grader.execution import Kernels, Settings, confinement_problem

from .findings import Finding
from .luck import luck_findings
from .notebooks import kernel_findings
from .stubs import stub_findings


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
        pool = ProcessPoolExecutor(min(len(names), os.cpu_count() or 1) or 1, multiprocessing.get_context("spawn"))
        try:
            # A worker loads the libraries again, which pays only if there are several assignments.
            pending = {name: pool.submit(_in_process, course.root, name, secrets) for name in names if len(names) > 1}
            for name in names:
                solutions = course.solutions(name)
                findings = [*stub_findings(solutions)]
                in_kernels = [*kernel_findings(solutions, course.key(name, "verify"), kernels)]
                findings += pending[name].result() if pending else luck_findings(solutions, secrets)
                reported = {finding.place for finding in findings if finding.flaw}
                findings += [finding for finding in in_kernels if finding.place not in reported]
                exercises = solutions.exercises.values()
                accepted, mistakes = (
                    sum(len(getattr(e, part)) for e in exercises) for part in ("accepted", "mistakes")
                )
                yield Proof(name, len(exercises), accepted, mistakes, tuple(findings))
        finally:
            pool.shutdown(cancel_futures=True)


def _in_process(root: Path, name: str, secrets: int) -> list[Finding]:
    return luck_findings(Course(root).solutions(name), secrets)
