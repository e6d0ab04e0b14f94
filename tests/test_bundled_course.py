"""The course that ships. `grader verify` alone runs the same proof over more secrets."""

import pytest

from grader.course import Course, bundled_root
from grader.judging.verdict import Kind
from grader.verification.verify import verify

COURSE = Course(bundled_root())


def test_every_assignment_verifies():
    proofs = list(verify(COURSE, COURSE.assignments, secrets=1))
    assert [flaw for proof in proofs for flaw in proof.flaws] == []
    assert len(proofs) == 8 and sum(proof.exercises for proof in proofs) >= 90


@pytest.mark.parametrize("name", COURSE.assignments)
def test_every_exercise_has_its_answers_mistakes_and_explanations(name):
    accepted, mistakes = (3, 4) if name == "essentials" else (2, 2)
    for exercise in COURSE.solutions(name).exercises.values():
        if exercise.kind == Kind.WRITTEN:
            assert exercise.rubric and exercise.reference(), exercise.name
        elif exercise.kind == Kind.CHOICE:
            assert all(exercise.options.values()), exercise.name
        else:
            assert len(exercise.accepted) >= accepted and len(exercise.mistakes) >= mistakes, exercise.name
