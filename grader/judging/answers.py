"""Judge what a function returned on each case, or what a name was bound to."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..answers.capture import capture
from ..answers.inputs import decode
from ..answers.run import Outcome
from .closeness import Match
from .compare import compare
from .diagnosis import Trial, aligned, diagnose
from .fingerprints import fingerprint
from .key import CaseKey, ExerciseKey, MistakeKey
from .previews import against, describe, preview
from .values import Plot, Value, read
from .verdict import CaseResult, Example, Preview, Status, Verdict

ROUNDED = "Your answer is rounded. That is accepted here; as a habit, round only what you print."
TOO_ROUNDED = "Rounded like this, the right answer cannot be told from a common mistake. Leave it unrounded."


def trials_of(exercise: ExerciseKey, outcomes: Sequence[Outcome]) -> list[Trial]:
    """One trial for each case on which a value came back."""
    trials = []
    for case, outcome in zip(exercise.cases, outcomes, strict=False):
        if outcome.value is not None:
            expected, actual = read(case.expected), read(outcome.value)
            trials.append(Trial(case, expected, actual, compare(expected, actual, exercise.rule), outcome.printed))
    return trials


def with_evidence(exercise: ExerciseKey, trials: Sequence[Trial], blank: Verdict) -> Verdict:
    """Adds each case's result, the public example and the fingerprint."""
    passed = {trial.case.name for trial in trials if trial.match}
    cases = tuple(CaseResult(case.name, case.public, case.name in passed) for case in exercise.cases)
    digest = fingerprint(trial.actual for trial in trials)
    return replace(blank, cases=cases, example=_example(exercise, trials), fingerprint=digest)


def judge_trials(exercise: ExerciseKey, trials: Sequence[Trial], blank: Verdict) -> Verdict:
    """`trials` holds every case."""
    match = min(trial.match for trial in trials)
    if match == Match.EXACT:
        return replace(blank, status=Status.CORRECT, score=exercise.points)
    fits = [(_fit(mistake, trials, exercise), mistake) for mistake in exercise.mistakes]
    fit, mistake = max(fits, key=lambda pair: pair[0], default=(Match.NO, None))
    if match and not fit:
        return replace(blank, status=Status.CORRECT, score=exercise.points, notes=(ROUNDED,))
    if match and fit == Match.ROUNDED:
        return replace(blank, status=Status.WRONG, message=TOO_ROUNDED)
    if fit and mistake:
        score = round(exercise.points * mistake.credit, 4)
        return replace(blank, status=Status.MISTAKE, mistake=mistake.name, score=score, message=mistake.hint)
    return replace(blank, status=Status.WRONG, message=diagnose(exercise.name, trials, exercise.rule))


def judge_form(exercise: ExerciseKey, actual: Value, blank: Verdict) -> Verdict:
    """For a handout whose data is the graded data, and which so cannot hold the answer."""
    got, wanted = describe(actual), read(exercise.cases[0].expected)
    if exercise.rule.form != "names" and got != getattr(wanted, "type", ""):
        message = f"`{exercise.name}` is {got}, where the answer is {getattr(wanted, 'type', '')}."
        return replace(blank, status=Status.WRONG, message=message)
    message = "The form is right. The value is judged when you submit."
    return replace(blank, status=Status.NEEDS_MARKING, score=None, message=message)


def _fit(mistake: MistakeKey, trials: Sequence[Trial], exercise: ExerciseKey) -> Match:
    worst = Match.EXACT
    for result, trial in zip(mistake.results, trials, strict=True):
        if result is None or not (worst := min(worst, compare(read(result), trial.actual, exercise.rule))):
            return Match.NO
    return worst


def _example(exercise: ExerciseKey, trials: Sequence[Trial]) -> Example | None:
    by_case = {trial.case.name: trial for trial in trials}
    public = [case for case in exercise.cases if case.public]
    failed = [case for case in public if case.name not in by_case or not by_case[case.name].match]
    if public:
        case = (failed or public)[0]
        return _public_example(case, by_case.get(case.name))
    if trials and isinstance(trials[0].actual, Plot):
        return Example(trials[0].case.name, actual=preview(trials[0].actual))
    return None


def _public_example(case: CaseKey, trial: Trial | None) -> Example:
    inputs, expected = _shown(json.dumps([case.inputs, case.expected]))
    return Example(case.name, inputs, expected, _actual(trial) if trial else None)


@lru_cache(maxsize=64)
def _shown(case: str) -> tuple[tuple[tuple[str, Preview], ...], Preview]:
    """A case's inputs and expected value, which look the same on every student's page."""
    inputs, expected = json.loads(case)
    arguments = decode(inputs) if inputs else {}
    return tuple((name, preview(read(capture(value)))) for name, value in arguments.items()), preview(read(expected))


def _actual(trial: Trial) -> Preview:
    shown = preview(trial.actual)
    if not trial.match and (pair := aligned(trial)) and pair[1].ndim == 1 and len(pair[1]) >= 12:
        wanted, given = pair[0].numbers, pair[1]
        if np.isfinite(wanted).all() and np.isfinite(given).all():
            return replace(shown, panels=(against(wanted, given),))
    return shown
