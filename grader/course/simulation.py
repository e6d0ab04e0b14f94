"""A simulated class, made from an assignment's accepted answers and known mistakes."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.authoring.exercises import Exercise
from grader.judging.verdict import Kind
from grader.notebooks import Notebook

from .solutions import Solutions
from .worked import answer_code, filled_in, model_answers


@dataclass(frozen=True)
class Simulated:
    """`planted` says what each answer is: "correct", "blank", "slip", or the name of a mistake."""

    student: str
    notebook: Notebook
    planted: Mapping[str, str]


def simulate_class(solutions: Solutions, students: int, seed: int = 0) -> Iterator[Simulated]:
    """Abler students make fewer mistakes, and later exercises are harder."""
    rng = random.Random(seed)
    model = model_answers(solutions)
    for number in range(1, students + 1):
        ability = rng.betavariate(5, 1.6)
        planted, answers = {}, {}
        for position, (name, exercise) in enumerate(solutions.exercises.items()):
            right = rng.random() < ability ** (0.5 + 1.5 * position / len(solutions.exercises))
            planted[name], answers[name] = _answer(exercise, right, model[name], rng)
        written = {name: code for name, code in answers.items() if planted[name] != "blank"}
        student = f"simulated-{number:0{len(str(students))}}"
        yield Simulated(student, filled_in(solutions.notebook, written), planted)


def _answer(exercise: Exercise, right: bool, model: str, rng: random.Random) -> tuple[str, str]:
    if right:
        # Later values are written against the model answer's type, so only functions vary.
        is_function = exercise.kind == Kind.FUNCTION
        return "correct", answer_code(exercise, rng.choice(exercise.answers)) if is_function else model
    luck = rng.random()
    if luck < 0.12 or not exercise.mistakes:
        return "blank", ""
    if luck < 0.2 and exercise.kind == Kind.FUNCTION:
        return "slip", rng.choice([model.replace("    return ", "    result = "), f"{model}.valeu"])
    mistake = rng.choices(exercise.mistakes, [1 / rank for rank in range(1, len(exercise.mistakes) + 1)])[0]
    return mistake.name, answer_code(exercise, mistake.function)
