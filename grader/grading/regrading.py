"""Bring every student's result up to date, running only what must be run."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from grader.answers.plan import Plan
from grader.answers.run import Run
from grader.gradebook import Attempt, Register, contents, counting, standing
from grader.gradebook.derived import read_terms
from grader.gradebook.history import Change, note_change, points
from grader.gradebook.judged import Basis, Result, last_judged, read_run, save_result, save_run
from grader.gradebook.stored import digest
from grader.judging.key import Key
from grader.notebooks import Notebook, Unreadable, read_notebook
from grader.results import Standing, SubmissionStatus

from .outputs import Outputs
from .running import Options, Runner, conditions, plan_within
from .single import result_of, result_of_error

if TYPE_CHECKING:
    from grader.judging.judge import FollowThrough

BATCH = 25  # results that needed no kernel share a commit, which would otherwise cost more than judging them


@dataclass(frozen=True)
class Job:
    """One student whose result is out of date."""

    attempt: Attempt
    plan: Plan
    basis: Basis
    last: Basis | None
    afresh: bool  # a stored run will not do


def jobs_due(register: Register, key: Key, stamp: str, named: set[str], options: Options) -> list[Job]:
    """Students who are not `named` keep their own limits, and their run if the plan is the same."""
    plans: dict[str, tuple[Plan, str]] = {}
    present, jobs = conditions(options), []
    for student, limits in register.select("students", "student, limits"):
        if (attempt := counting(register, student)) is None:
            continue
        if limits not in plans:
            plan = plan_within(key, json.loads(limits))
            plans[limits] = plan, _digest(plan)
        plan, plan_digest = plans[limits]
        last, status = last_judged(register, student)
        afresh = status == SubmissionStatus.GRADER_FAULT or (options.rerun and student in named)
        basis = Basis(attempt.digest, stamp, plan_digest, present)
        if last and not afresh and student not in named and (last.digest, last.plan) == (basis.digest, basis.plan):
            basis = replace(basis, conditions=last.conditions)
        if afresh or basis != last:
            jobs.append(Job(attempt, plan, basis, last, afresh))
    return jobs


def _digest(plan: Plan) -> str:
    """The same whether a limit is written 30 or 30.0."""
    return digest(vars(plan) | {"limits": [float(value) for value in vars(plan.limits).values()]})


class Regrade:
    """Threads only wait for kernels. The calling thread judges and writes, so Ctrl-C never records a killed run."""

    def __init__(self, register: Register, key: Key, follow: "FollowThrough", outputs: Outputs) -> None:
        self._register, self._key, self._follow, self._outputs = register, key, follow, outputs
        self._terms = read_terms(register)
        self._unsaved: list[tuple[Job, Result, Run | None]] = []
        self.ran = 0
        self.changes: list[Change] = []

    def work(self, jobs: list[Job], runner: Callable[[], Runner], workers: int) -> Iterator[None]:
        """Yields once for each job that is safely in the gradebook."""
        running: dict[Future[Run], tuple[Job, Notebook]] = {}
        pool = ThreadPoolExecutor(workers, thread_name_prefix="grading")
        try:
            for job in jobs:
                if ready := self._prepare(job):
                    notebook, files = ready
                    running[pool.submit(runner().run, job.plan, notebook.code, files)] = job, notebook
                # A short queue keeps the kernels busy, and the rest of the class on disk.
                while len(running) > 2 * workers:
                    yield from self._collect(running)
                if len(self._unsaved) >= BATCH:
                    yield from self._save()
            while running:
                yield from self._collect(running)
            yield from self._save()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _prepare(self, job: Job) -> tuple[Notebook, dict[str, bytes]] | None:
        """What to run; or None, having settled a job that needs no kernel."""
        if job.attempt.fault:
            self._settle(job, Result(SubmissionStatus.GRADER_FAULT, message=job.attempt.problem))
            return None
        try:
            handed = contents(self._register, job.attempt)
            notebook = read_notebook(handed.notebook)
        except Unreadable as error:
            self._settle(job, Result(SubmissionStatus.UNREADABLE, message=str(error)))
            return None
        if not job.afresh and (stored := read_run(self._register, job.attempt.student, job.basis)):
            self._settle(job, self._judge(notebook, stored))
            return None
        return notebook, dict(handed.files)

    def _collect(self, running: dict[Future[Run], tuple[Job, Notebook]]) -> Iterator[None]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, notebook = running.pop(future)
            self.ran += 1
            try:
                run = future.result()
            except Exception as error:
                self._settle(job, result_of_error(error))
            else:
                self._settle(job, self._judge(notebook, run), run)
            yield from self._save()

    def _judge(self, notebook: Notebook, run: Run) -> Result:
        try:
            return result_of(self._key, notebook, run, self._follow)
        except Exception as error:
            return result_of_error(error)

    def _settle(self, job: Job, result: Result, run: Run | None = None) -> None:
        self._unsaved.append((job, result, run))

    def _save(self) -> Iterator[None]:
        unsaved, self._unsaved = self._unsaved, []
        with self._register.transaction():
            saved = [self._record(*each) for each in unsaved]
        for found in saved:
            self._outputs.write_page(found, self._terms)
            yield

    def _record(self, job: Job, result: Result, run: Run | None) -> Standing:
        register, student = self._register, job.attempt.student
        before = dict(register.select("verdicts", "exercise, score", student=student))
        if run:
            save_run(register, student, job.basis, run)
        save_result(register, student, job.basis, result)
        found = standing(register, student, self._terms)
        is_new = job.last is None or job.last.digest != job.basis.digest
        change = note_change(register, found, _why(job, result, before), always=is_new)
        if change and job.last and change.before != change.after:
            self.changes.append(change)
        return found


def _why(job: Job, result: Result, before: dict[str, float | None]) -> str:
    if job.last is None:
        return f"graded {job.attempt.source}"
    if job.last.digest != job.basis.digest:
        cause = f"new attempt {job.attempt.source}"
    elif job.last.plan != job.basis.plan:
        cause = "run again with other cases, data or limits"
    elif job.afresh or job.last.conditions != job.basis.conditions:
        cause = "run again"
    else:
        cause = "judged again with a changed key"
    if result.status != SubmissionStatus.GRADED:
        return f"{cause}: {result.status.replace('_', ' ')}"
    after = {verdict.name: verdict.score for verdict in result.verdicts}
    moved = [
        f"{name} {points(before.get(name))} to {points(after.get(name))}" if name in after else f"{name} removed"
        for name in (after | before if before else ())
        if before.get(name) != after.get(name) or name not in after
    ]
    more = f" and {len(moved) - 4} more" if len(moved) > 4 else ""
    return f"{cause}: {', '.join(moved[:4])}{more}" if moved else cause
