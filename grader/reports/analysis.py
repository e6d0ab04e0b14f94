"""What a class's results say about the exercises, and about what to teach again."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.judging.key import ExerciseKey, Key
from grader.judging.verdict import Status
from grader.reports.tally import Entry, Result
from grader.results import SubmissionStatus

MIN_FOR_DISCRIMINATION = 10  # students; a correlation among fewer is noise
TEACH_AGAIN_BELOW = 0.75  # of the exercise's points, on average

_MAX_BINS = 13


@dataclass(frozen=True)
class Mistake:
    exercise: str
    name: str
    hint: str
    students: int


@dataclass(frozen=True)
class ExerciseFigures:
    """Rates are over the answers that have a score, and are None where there is none."""

    exercise: ExerciseKey
    statuses: Counter[Status]
    scored: int
    passed: int  # with full marks
    difficulty: float | None  # the share of its points that the class lost
    discrimination: float | None
    mistakes: tuple[Mistake, ...]  # the commonest first

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.scored if self.scored else None


@dataclass(frozen=True)
class Bin:
    """Scores from `low` up to, but not including, the next bin's."""

    low: float
    students: int


def exercise_figures(key: Key, entries: Sequence[Entry]) -> list[ExerciseFigures]:
    graded = [entry for entry in entries if entry.standing.status == SubmissionStatus.GRADED]
    # While marking is under way, a total with those marks would rank students by who has been marked.
    pending = {result.name for entry in graded for result in entry.results if result.score is None}
    answers: defaultdict[str, list[tuple[Result, float]]] = defaultdict(list)
    for entry in graded:
        settled = {result.name: result.score or 0 for result in entry.results if result.name not in pending}
        total = sum(settled.values())
        for result in entry.results:
            answers[result.name].append((result, round(total - settled.get(result.name, 0), 6)))
    return [_figures(exercise, answers[exercise.name]) for exercise in key.exercises]


def teach_again(figures: Sequence[ExerciseFigures]) -> list[ExerciseFigures]:
    """Up to three exercises on which the class lost the largest share of the points."""
    hard = [each for each in figures if (each.difficulty or 0) > 1 - TEACH_AGAIN_BELOW]
    return sorted(hard, key=lambda each: -(each.difficulty or 0))[:3]


def distribution(scores: Sequence[float], max_score: float) -> list[Bin]:
    """Bins of a round width from zero. The last holds the highest possible score."""
    top = max([max_score, *scores])
    widths = (factor * 10**power for power in range(309) for factor in (1, 2, 5))
    width = next(width for width in widths if top / width < _MAX_BINS)
    counts = Counter(max(0, math.floor(score / width)) for score in scores)
    return [Bin(index * width, counts[index]) for index in range(math.floor(top / width) + 1)]


def _figures(exercise: ExerciseKey, answers: Sequence[tuple[Result, float]]) -> ExerciseFigures:
    scored = [(result, result.score, rest) for result, rest in answers if result.score is not None]
    scores, rests = [score for _, score, _ in scored], [rest for _, _, rest in scored]
    available = sum(result.max_score for result, _, _ in scored)
    telling = len(scored) >= MIN_FOR_DISCRIMINATION and len(set(scores)) > 1 and len(set(rests)) > 1
    return ExerciseFigures(
        exercise,
        Counter(result.status for result, _ in answers),
        len(scored),
        sum(_passed(result) for result, _, _ in scored),
        max(0, 1 - sum(scores) / available) if available else None,
        statistics.correlation(scores, rests) if telling else None,
        _mistakes(exercise, [result for result, _ in answers]),
    )


def _passed(result: Result) -> bool:
    if not result.max_score:
        return result.status in (Status.CORRECT, Status.MARKED)
    return (result.score or 0) >= result.max_score - 1e-9


def _mistakes(exercise: ExerciseKey, results: Sequence[Result]) -> tuple[Mistake, ...]:
    made = [(result.mistake, result.message) for result in results if result.mistake]
    hints = dict(made) | {mistake.name: mistake.hint for mistake in exercise.mistakes}
    counts = Counter(name for name, _ in made)
    return tuple(Mistake(exercise.name, name, hints[name], count) for name, count in counts.most_common())
