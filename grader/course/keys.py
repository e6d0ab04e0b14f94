"""Work out answer keys: the instructor's and the handout's."""

from dataclasses import replace
from itertools import pairwise

from grader.answers.plan import Plain
from grader.authoring.exercises import Exercise, Function, parameters
from grader.errors import UserError
from grader.judging.closeness import Match
from grader.judging.compare import compare
from grader.judging.key import CaseKey, Criterion, ExerciseKey, Key, MistakeKey, Option
from grader.judging.previews import describe
from grader.judging.values import Other, read
from grader.judging.verdict import Kind
from grader.notebooks.written import marked_name

from .draws import Draw, hidden_draw, maker, public_draw
from .solutions import Solutions, blamed_on


def hidden_key(solutions: Solutions, secret: str) -> Key:
    return key_on(hidden_draw(solutions, secret), public_draw(solutions))


def key_on(draw: Draw, handout: Draw) -> Key:
    """The instructor's key. A choice is keyed on the handout's data, which is what the student looked at."""
    case = "fresh data" if draw.solutions.settings.fresh else "the course's data"
    exercises = []
    for exercise in draw.solutions.exercises.values():
        key = exercise_key(handout if exercise.kind == Kind.CHOICE else draw, exercise, case)
        if exercise.kind == Kind.VALUE:
            key = _with_handout_value(key, _expected(handout, exercise), key.cases[0].expected)
        exercises.append(key)
    return _key(draw, exercises)


def public_key(solutions: Solutions, second_draw: bool) -> Key:
    draw, other = public_draw(solutions, second_draw), public_draw(solutions, not second_draw)
    exercises = []
    for exercise in solutions.exercises.values():
        shown = replace(exercise, cases=tuple(case for case in exercise.cases if case.public))
        key = exercise_key(draw, shown, "a second draw of the data" if second_draw else "the handout's data")
        key = replace(key, options=tuple(Option(each.label, False) for each in key.options), rubric=(), model_answer="")
        key = replace(
            key, cases=tuple(replace(case, public=True) for case in key.cases), mistakes=distinct_mistakes(key)
        )
        if exercise.kind == Kind.VALUE and not solutions.settings.fresh:
            form = "" if key.rule.form == "names" else describe(read(key.cases[0].expected))
            case = CaseKey("the form", True, {"kind": "other", "type": form})
            key = replace(key, cases=(case,), mistakes=(), form_only=True)
        elif exercise.kind == Kind.VALUE:
            here, there = key.cases[0].expected, _expected(other, exercise)
            key = _with_handout_value(key, *((there, here) if second_draw else (here, there)))
        exercises.append(key)
    return replace(_key(draw, exercises), public=True)


def exercise_key(draw: Draw, exercise: Exercise, data_case: str = "data") -> ExerciseKey:
    solutions = draw.solutions
    key = ExerciseKey(exercise.name, exercise.kind, exercise.points, exercise.title, exercise.rule)
    with blamed_on(solutions.root, solutions.place(exercise.reference)):
        if exercise.kind == Kind.CHOICE:
            right = right_options(draw, exercise)
            options = tuple(Option(label, label in right, why) for label, why in exercise.options.items())
            return replace(key, options=options)
        if exercise.kind == Kind.WRITTEN:
            rubric = tuple(Criterion(text, points) for text, points in exercise.rubric.items())
            return replace(key, rubric=rubric, model_answer=exercise.reference(), prompt=_prompt(solutions, exercise))
        slots = [(case.name, case.public, draw.inputs(exercise, case)) for case in exercise.cases]
        cases = tuple(
            CaseKey(name, public, _expected(draw, exercise, inputs), inputs)
            for name, public, inputs in (slots if exercise.kind == Kind.FUNCTION else [(data_case, False, None)])
        )
        mistakes = tuple(
            MistakeKey(each.name, each.hint, each.credit, tuple(tried(draw, exercise, each.function, c) for c in cases))
            for each in exercise.mistakes
        )
        depends = _depends(solutions, exercise.reference) if exercise.kind == Kind.VALUE else ()
        key = replace(key, cases=cases, mistakes=mistakes, forbid=exercise.forbid, depends=depends)
        return replace(key, formula_data=draw.formula_data(exercise))


def right_options(draw: Draw, exercise: Exercise) -> set[str]:
    place = draw.solutions.place(exercise.reference)
    with blamed_on(draw.solutions.root, place):
        answer = draw.bound(exercise.name)
        labels = {answer} if isinstance(answer, str) else set(answer)
    if not labels or not labels <= set(exercise.options):
        raise UserError(f"{place}: `{exercise.name}` returns {answer!r}; return one or more of its options' labels.")
    return labels


def _key(draw: Draw, exercises: list[ExerciseKey]) -> Key:
    solutions, settings = draw.solutions, draw.solutions.settings
    return Key(
        solutions.name,
        solutions.title,
        tuple(exercises),
        draw.files,
        settings.limits,
        tuple(settings.packages),
        stub_code=solutions.notebook.code,
        stub_text=tuple(cell.source for cell in solutions.notebook.cells if cell.kind == "markdown"),
    )


def _expected(draw: Draw, exercise: Exercise, inputs: Plain | None = None) -> Plain:
    place = draw.solutions.place(exercise.reference)
    with blamed_on(draw.solutions.root, place):
        result = draw.result(exercise, exercise.reference, inputs)
    if isinstance(value := read(result), Other):
        raise UserError(
            f"{place}: `{exercise.name}` gives {describe(value)}; give numbers, a table, a model or a plot."
        )
    return result


def tried(draw: Draw, exercise: Exercise, mistake: Function, case: CaseKey) -> Plain | None:
    try:
        return draw.result(exercise, mistake, case.inputs)
    except Exception:  # `verify` reports it; in grading it only means that this hint is never given
        return None


def _with_handout_value(key: ExerciseKey, on_handout: Plain, elsewhere: Plain) -> ExerciseKey:
    """Only an answer that changes from draw to draw can be wrong for being typed."""
    varies = compare(read(on_handout), read(elsewhere), key.rule) != Match.EXACT
    return replace(key, handout_value=on_handout) if varies and on_handout["kind"] in ("array", "group") else key


def distinct_mistakes(key: ExerciseKey) -> tuple[MistakeKey, ...]:
    """The mistakes that this key's cases tell from the right answer and from each other."""
    rows = [[case.expected for case in key.cases], *(mistake.results for mistake in key.mistakes)]
    values = [[read(result or {}) for result in row] for row in rows]
    return tuple(
        mistake
        for mistake, own in zip(key.mistakes, values[1:], strict=True)
        if not any(
            other is not own and all(compare(a, b, key.rule) for a, b in zip(other, own, strict=True))
            for other in values
        )
    )


def _depends(solutions: Solutions, function: Function) -> tuple[str, ...]:
    names: list[str] = []
    for name in parameters(function):
        exercise = solutions.exercises.get(name)
        if name in solutions.givens or (exercise and exercise.kind == Kind.VALUE):
            names += [*_depends(solutions, maker(solutions, name)), *([name] if exercise else [])]
    return tuple(dict.fromkeys(names))


def _prompt(solutions: Solutions, exercise: Exercise) -> str:
    cells = solutions.notebook.cells
    before = (cell for cell, then in pairwise(cells) if marked_name(then) == exercise.name)
    return next((cell.source for cell in before if cell.kind == "markdown" and not marked_name(cell)), "")
