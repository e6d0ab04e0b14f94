"""Reach a verdict on every exercise of one notebook."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..answers.run import Failure, Run, Take
from ..notebooks import Notebook
from ..notebooks.names import defining_cells
from ..notebooks.written import written_answer
from . import causes
from .answers import judge_form, judge_trials, trials_of, with_evidence
from .choices import judge_choice
from .closeness import Match
from .compare import compare
from .diagnosis import Trial
from .fingerprints import fingerprint
from .key import CaseKey, ExerciseKey, Key
from .provenance import is_typed, shortcuts
from .values import PLACEHOLDER, Array, Group, Value, read
from .verdict import Kind, Status, Verdict

Deviations = Mapping[str, str | Value]
"""A student's wrong earlier values, each as the name of a known mistake or as the value itself."""

FollowThrough = Callable[[str, Deviations], ExerciseKey | None]
"""An exercise's key as it would be if those earlier values were right, with a case for each right method's result;
None if it cannot be worked out."""

MAX_CODE = 20_000
UNROUNDED = 1e-10  # a right value that is further off than this can spoil what is computed from it
UNTOUCHED = "Not attempted yet."
TYPED = (
    "This number is typed or copied in. The notebook is graded on a fresh draw of the data, "
    "so compute the answer from the data."
)
STALE = (
    "This is the answer for the handout's data, but the notebook is graded on a fresh draw. "
    "Compute it from the data file, with no typed or copied numbers on the way."
)


@dataclass(frozen=True)
class _Sitting:
    """One notebook under judgement, with what its earlier exercises have shown."""

    key: Key
    notebook: Notebook
    code: Sequence[str]
    run: Run
    follow: FollowThrough | None
    deviations: dict[str, str | Value] = field(default_factory=dict)
    numbers: dict[str, Value] = field(default_factory=dict)  # each earlier numeric value, right or wrong


def judge(key: Key, notebook: Notebook, run: Run, follow: FollowThrough | None = None) -> tuple[Verdict, ...]:
    sitting = _Sitting(key, notebook, notebook.code, run, follow)
    verdicts = []
    for exercise in key.exercises:
        blank = Verdict(exercise.name, exercise.kind, Status.NOT_ATTEMPTED, 0, exercise.points, title=exercise.title)
        try:
            with np.errstate(all="ignore"):
                verdicts.append(_exercise(sitting, exercise, blank))
        except Exception:
            logging.getLogger(__name__).exception("Judging %s failed", exercise.name)
            message = "The grader failed on this exercise. That is no fault of yours, and it has no score yet."
            verdicts.append(replace(blank, status=Status.GRADER_FAULT, score=None, message=message))
    return tuple(verdicts)


def notes(notebook: Notebook, run: Run) -> tuple[str, ...]:
    """What the student should know about the run as a whole: each root cause once, and the kernel's remarks."""
    code = notebook.code
    roots = [cell for cell in causes.root_causes(code, run) if not _is_stub(run.failures[cell])]
    said = [f"Cell {cell} {causes.what_happened(code, run, cell)}" for cell in roots[:10]]
    if len(roots) > 10:
        said.append(f"{len(roots) - 10} more cells failed.")
    return (*said, *run.notes)


def _exercise(sitting: _Sitting, exercise: ExerciseKey, blank: Verdict) -> Verdict:
    if exercise.kind == Kind.WRITTEN:
        return _written(sitting, exercise, blank)
    takes = sitting.run.takes.get(exercise.name) or (Take(len(sitting.code)),)
    judged = [(_take(sitting, exercise, take, blank), take) for take in takes]
    verdict, take = max(judged, key=lambda pair: (pair[0].score or 0, pair[0].status != Status.NOT_ATTEMPTED))
    if exercise.kind == Kind.VALUE and verdict.status in (Status.CORRECT, Status.MISTAKE, Status.WRONG):
        _remember(sitting, exercise, verdict, read(take.outcomes[0].value or {}))
    return verdict


def _remember(sitting: _Sitting, exercise: ExerciseKey, verdict: Verdict, value: Value) -> None:
    if verdict.status != Status.CORRECT:
        sitting.deviations[exercise.name] = verdict.mistake or value
    if isinstance(value, Array | Group):
        sitting.numbers[exercise.name] = value


def _is_inexact(key: Key, name: str, value: Value) -> bool:
    exercise = next(each for each in key.exercises if each.name == name)
    return compare(read(exercise.cases[0].expected), value, replace(exercise.rule, tolerance=UNROUNDED)) != Match.EXACT


def _written(sitting: _Sitting, exercise: ExerciseKey, blank: Verdict) -> Verdict:
    handout = {line.strip() for cell in (*sitting.key.stub_text, *sitting.key.stub_code) for line in cell.splitlines()}
    text = written_answer(sitting.notebook, exercise.name, exercise.prompt, handout - {""})
    if text == "":
        return replace(blank, message="No answer is written.")
    message = "A person will mark this answer."
    if text is None:  # it may be anywhere, so the marker gets all that the student wrote
        lines = [line for cell in sitting.notebook.cells if cell.kind != "code" for line in cell.source.splitlines()]
        text = "\n".join(line for line in lines if line.strip() not in handout - {""}).strip()
        if not text:
            return replace(blank, message="The question's cells are gone, and no answer is written.")
        message = f"The cell that starts “Answer ({exercise.name})” is gone, so a person will read all of your text."
    digest = fingerprint([" ".join(text.split())])
    return replace(blank, status=Status.NEEDS_MARKING, score=None, message=message, code=text, fingerprint=digest)


def _take(sitting: _Sitting, exercise: ExerciseKey, take: Take, blank: Verdict) -> Verdict:
    name, code = exercise.name, sitting.code
    cells = defining_cells(code, name)
    cell = max((each for each in cells if each <= take.after_cell), default=cells[-1] if cells else None)
    blank = replace(blank, code=code[cell - 1][:MAX_CODE] if cell else "")
    if take.callable and not exercise.cases:
        message = "This exercise has no public case, so it is judged when you submit."
        return replace(blank, status=Status.NEEDS_MARKING, score=None, message=message)
    if not take.outcomes or all(
        _is_stub(each.failure) or read(each.value or {}) == PLACEHOLDER for each in take.outcomes
    ):
        return _unanswered(sitting, name, take, blank)
    first = take.outcomes[0]
    if exercise.kind == Kind.FUNCTION and not take.callable and first.failure is None:
        message = f"`{name}` should be a function, but it is bound to something else. Was the name reused?"
        return replace(blank, status=Status.WRONG, message=message)
    if first.value is not None and exercise.kind == Kind.CHOICE:
        return judge_choice(exercise, read(first.value), blank)
    if first.value is not None and exercise.form_only:
        return judge_form(exercise, read(first.value), blank)
    trials = trials_of(exercise, take.outcomes)
    blank = with_evidence(exercise, trials, blank)
    for position, outcome in enumerate(take.outcomes):
        if outcome.failure:
            case = exercise.cases[position] if exercise.kind == Kind.FUNCTION else None
            return _failed(sitting, name, case, outcome.failure, take, blank)
    if len(trials) != len(exercise.cases):
        return replace(blank, status=Status.WRONG, message=f"`{name}` gave no result on some cases.")
    answers = [each.name for each in sitting.key.exercises]
    is_value = exercise.kind == Kind.VALUE
    if used := shortcuts(code[:cell], name, exercise.forbid, answers) if is_value else take.forbidden:
        listed = ", ".join(f"`{each}`" for each in used)
        message = f"This uses {listed}. The exercise rules that out, because its point is to compute it directly."
        return replace(blank, status=Status.WRONG, message=message, fingerprint=fingerprint(used))
    if is_value:
        return _value(sitting, exercise, trials[0], is_typed(code[: take.after_cell], name), blank)
    return judge_trials(exercise, trials, blank)


def _value(sitting: _Sitting, exercise: ExerciseKey, trial: Trial, typed: bool, blank: Verdict) -> Verdict:
    on_handout = bool(exercise.handout_value and compare(read(exercise.handout_value), trial.actual, exercise.rule))
    if typed and exercise.handout_value and (trial.match != Match.EXACT or on_handout):
        cases = tuple(replace(case, passed=False) for case in blank.cases)
        return replace(blank, status=Status.WRONG, message=TYPED, cases=cases)
    verdict = judge_trials(exercise, [trial], blank)
    if verdict.status == Status.CORRECT:
        return verdict
    if on_handout and not trial.match:
        return replace(blank, status=Status.WRONG, message=STALE)
    return verdict if typed else _followed(sitting, exercise, trial, verdict, blank)


def _followed(sitting: _Sitting, exercise: ExerciseKey, trial: Trial, verdict: Verdict, blank: Verdict) -> Verdict:
    """Judge a wrong value again, given the student's own earlier ones."""
    slips = {name: sitting.deviations[name] for name in exercise.depends if name in sitting.deviations}
    own = {name: sitting.numbers[name] for name in exercise.depends if name in sitting.numbers}
    rounded = {
        name: own[name] for name in own if verdict.status == Status.WRONG and _is_inexact(sitting.key, name, own[name])
    }
    listed = " and ".join(f"`{name}`" for name in slips or rounded)
    if sitting.follow is None:
        note = f"This builds on {listed}. Mend that first: the grader takes no points twice for one slip."
        return replace(verdict, notes=(*verdict.notes, note)) if slips else verdict
    # The values in between may carry a slip forward, or have been rounded or reached by a route that avoids it.
    readings = [slips, slips | own] if slips else [rounded, rounded and own]
    for earlier in readings[:1] if readings[0] == readings[-1] else readings:
        if not earlier or (followed := sitting.follow(exercise.name, earlier)) is None:
            continue
        results = (read(case.expected) for case in followed.cases)
        retrials = (replace(trial, expected=each, match=compare(each, trial.actual, exercise.rule)) for each in results)
        again = judge_trials(followed, [max(retrials, key=lambda each: each.match)], blank)
        if again.status == Status.CORRECT:
            ending = ", so it loses no points for that a second time." if slips else ", which is best left unrounded."
            cases = tuple(replace(case, passed=True) for case in blank.cases)
            return replace(again, notes=(f"This is right given your own {listed}{ending}", *again.notes), cases=cases)
        if again.status == Status.MISTAKE and verdict.status == Status.WRONG:
            verdict = again
    return verdict


def _is_stub(failure: Failure | None) -> bool:
    return failure is not None and failure.type == "NotImplementedError"


def _unanswered(sitting: _Sitting, name: str, take: Take, blank: Verdict) -> Verdict:
    code, run = sitting.code, sitting.run
    cell = causes.failed_definition(code, run, name, take.after_cell)
    if take.callable and (stub := take.outcomes[0].failure) and stub.cell == cell:
        cell = None  # it failed on another line, and defined the function all the same
    if cell is None and _is_in_prose(sitting, name):
        message = f"`{name}` is written in a Markdown or raw cell, which is never run. Make it a code cell."
        return replace(blank, message=message)
    if cell is None or _is_stub(run.failures[cell]) or code[cell - 1] in sitting.key.stub_code:
        if not take.outcomes and cell is None:
            return replace(blank, message=causes.why_undefined(code, run, name, take.after_cell))
        if take.callable and blank.code not in sitting.key.stub_code and take.outcomes[0].failure:
            return replace(blank, message=f"`{name}` still reaches a `raise NotImplementedError`.")
        return replace(blank, message=UNTOUCHED)
    failure = run.failures[causes.root_cell(code, run, cell)]
    return replace(
        blank,
        status=Status.LIMIT_EXCEEDED if failure.limit else Status.RAISED,
        message=causes.why_undefined(code, run, name, take.after_cell),
        error="" if failure.limit else causes.traceback(code, failure),
        fingerprint=fingerprint([failure.type, failure.name]),
    )


def _is_in_prose(sitting: _Sitting, name: str) -> bool:
    key, prose = sitting.key, [cell.source for cell in sitting.notebook.cells if cell.kind != "code"]
    if any(sitting.code[cell - 1] not in key.stub_code for cell in defining_cells(sitting.code, name)):
        return False
    return any(f"def {name}(" in text and text not in key.stub_text for text in prose)


def _failed(
    sitting: _Sitting, name: str, case: CaseKey | None, failure: Failure, take: Take, blank: Verdict
) -> Verdict:
    code = sitting.code
    public = case is None or case.public
    where = f" on the {'' if public else 'hidden '}case “{case.name}”" if case else ""
    blank = replace(blank, fingerprint=fingerprint([blank.fingerprint, failure.type, failure.name]))
    if failure.limit:
        return replace(blank, status=Status.LIMIT_EXCEEDED, message=f"`{name}` {failure.message}{where}.")
    # What an exception says on a hidden case could be that case's inputs.
    spelled_out = public or any(failure.name in source for source in code)
    if not public and not failure.type.isalpha():
        failure = replace(failure, type="Exception")
    if failure.type == "NameError" and failure.name and spelled_out:
        message = causes.why_undefined(code, sitting.run, failure.name, take.after_cell)
    else:
        message = f"`{name}` failed{where}: {causes.summary(failure) if public else f'`{failure.type}`.'}"
    return replace(blank, status=Status.RAISED, message=message, error=causes.traceback(code, failure, public))
