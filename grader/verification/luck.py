"""Judge every accepted answer and mistake in this process, over many secrets, so that no verdict rests on luck."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence

from grader.answers.run import Outcome
from grader.authoring.exercises import Exercise, Function, Mistake
from grader.course.draws import Draw, hidden_draw, public_draw
from grader.course.keys import exercise_key, right_options
from grader.course.solutions import Solutions
from grader.judging.answers import judge_trials, trials_of
from grader.judging.closeness import Match
from grader.judging.compare import compare
from grader.judging.key import ExerciseKey
from grader.judging.values import Value, read
from grader.judging.verdict import Kind, Status, Verdict

from .findings import Finding, misjudged
from .mutants import mutant_findings


def trial_draws(solutions: Solutions, secrets: int) -> list[Draw]:
    """The two public draws count too: a student who checks an answer sees verdicts on those."""
    public = [public_draw(solutions), public_draw(solutions, second=True)]
    return public + [hidden_draw(solutions, f"verify {number}") for number in range(secrets)]


def verdict_on(draw: Draw, exercise: Exercise, key: ExerciseKey, function: Function) -> Verdict:
    """What the grader would say of this function, had a student written it."""
    known = next((each.results for each in key.mistakes if _is_mistake(exercise, each.name, function)), None)
    try:
        results = known if known and all(known) else [draw.result(exercise, function, c.inputs) for c in key.cases]
    except Exception as error:
        return Verdict(key.name, key.kind, Status.RAISED, 0, key.points, f"it raises {type(error).__name__}: {error}")
    blank = Verdict(key.name, key.kind, Status.WRONG, 0, key.points)
    return judge_trials(key, trials_of(key, [Outcome(result) for result in results]), blank)


def variants(exercise: Exercise) -> list[tuple[Function, Mistake | None]]:
    return [*((each, None) for each in exercise.answers), *((each.function, each) for each in exercise.mistakes)]


def _is_mistake(exercise: Exercise, name: str, function: Function) -> bool:
    return any(each.name == name and each.function is function for each in exercise.mistakes)


def luck_findings(exercise: Exercise, draws: Sequence[Draw]) -> Iterator[Finding]:
    place = draws[0].solutions.place
    if exercise.kind == Kind.WRITTEN:
        return
    if exercise.kind == Kind.CHOICE:
        answers = Counter(", ".join(sorted(right_options(draw, exercise))) for draw in draws)
        if len(answers) > 1:
            seen = "; ".join(f"{labels} on {count}" for labels, count in answers.items())
            yield Finding(place(exercise.reference), f"The right option depends on the draw of the data: {seen}.")
        return
    problems: dict[Function, list[str]] = {}
    expected, last = [], deque[tuple[Draw, ExerciseKey]](maxlen=2)
    for draw in draws:
        key = exercise_key(draw, exercise)
        expected.append(read(key.cases[0].expected))
        last.append((draw, key))
        for function, mistake in variants(exercise):
            if problem := misjudged(verdict_on(draw, exercise, key, function), mistake):
                problems.setdefault(function, []).append(problem)
    for function, found in problems.items():
        often = "" if len(found) == len(draws) else f" (On {len(found)} of {len(draws)} draws.)"
        yield Finding(place(function), f"`{function.__name__}`, for `{exercise.name}`, {found[0]}{often}")
    if exercise.kind == Kind.VALUE and _sometimes_changes(exercise, expected):
        message = f"`{exercise.name}` is the same on some draws and not on others, so a typed answer passes by luck."
        yield Finding(place(exercise.reference), message)
    if not problems:
        yield from mutant_findings(exercise, last)


def _sometimes_changes(exercise: Exercise, expected: Sequence[Value]) -> bool:
    return len({compare(other, expected[0], exercise.rule) == Match.EXACT for other in expected[1:]}) > 1
