import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.judging.verdict import Kind, Status, Verdict
from grader.similarity import rank, ranking, similar_json, similar_page, work_of
from grader.submissions.submission import Student
from tests.feedback.samples import MARKUP
from tests.similarity import classes
from tests.similarity.classes import KEY
from tests.similarity.recall import found

CODE = "def spread(values):\n    centre = np.median(values)\n    return np.sqrt(np.mean((values - centre) ** 2)) + 7"


def work(student, *code, verdicts=()):
    return work_of(Student(student), code, verdicts)


def crowd(size=30):
    return [work(f"other{number}") for number in range(size)]


def ids(works, key=KEY):
    return [tuple(student.id for student in pair.students) for pair in rank(key, works).pairs]


@pytest.mark.parametrize("further", [(), (classes.padded, classes.restructured)])
def test_nine_of_ten_disguised_copies_are_among_the_top_fifteen_pairs_of_two_hundred(further):
    assert found(7, (*further, *classes.USUAL)) >= 9


@pytest.mark.parametrize(
    "disguised",
    [
        "def f(v):\n  '''Mine.'''\n  m=numpy.median( v )  # mine\n  return (np.sqrt(np.mean(\n(v-m)**2,))+7)",
        "%matplotlib inline\ndef f(v: list):\n  print(v)\n  m = np.median(v)\n  return 7 + np.sqrt(np.mean((v-m)**2))",
    ],
)
def test_names_comments_layout_and_magics_make_no_difference(disguised):
    (pair,) = rank(KEY, [work("a", CODE), work("b", disguised), *crowd()]).pairs
    assert [passage.overlap for passage in pair.passages] == [pytest.approx(1)]


def test_the_handout_is_no_evidence():
    works = [work("a", CODE), work("b", CODE), *crowd()]
    assert ids(works) == [("a", "b")]
    assert ids(works, replace(KEY, stub_code=(CODE,))) == []


def test_what_most_of_the_class_wrote_is_no_evidence():
    assert ids([work(f"s{number}", CODE) for number in range(6)] + crowd(4)) == []


def test_a_rare_wrong_answer_adds_to_the_score_and_a_common_one_does_not():
    wrong = [Verdict("spread", Kind.FUNCTION, Status.WRONG, 0, 2, fingerprint="odd")]
    two = [work("a", CODE, verdicts=wrong), work("b", CODE, verdicts=wrong)]
    (rare,) = rank(KEY, two + crowd()).pairs
    (common,) = rank(KEY, two + [work(f"c{number}", verdicts=wrong) for number in range(30)]).pairs
    assert [error.exercise for error in rare.errors] == ["spread"]
    assert not common.errors
    assert rare.score > common.score


def test_shared_written_text_is_found_but_a_quoted_question_is_not():
    text = "The slope is the average change in rent for one more square metre of floor."
    works = [
        work(student, verdicts=[Verdict("slope", Kind.WRITTEN, Status.NEEDS_MARKING, None, 2, code=typed)])
        for student, typed in (("a", text), ("b", f"I think **{text.upper()}**"))
    ]
    assert ids(works + crowd()) == [("a", "b")]
    assert ids(works + crowd(), replace(KEY, stub_text=(text,))) == []


@pytest.mark.parametrize("broken", ["def f(:\n return one plus two", "x = " + "1 + " * 4000 + "1", "(a b c d" * 900])
def test_code_that_cannot_be_parsed_is_compared_as_text(broken):
    assert ids([work("a", broken), work("b", broken), *crowd()]) == [("a", "b")]


def test_the_order_of_the_class_makes_no_difference():
    works = [author.work() for author in classes.simulated_class(1, 40, 3)[0]]
    shuffled = random.Random(0).sample(works, len(works))
    assert similar_json(KEY, rank(KEY, works)) == similar_json(KEY, rank(KEY, shuffled))


def test_each_student_is_compared_in_full_with_only_a_few(monkeypatch):
    compared, compare = [], ranking._compare
    monkeypatch.setattr(ranking, "_compare", lambda *given: compared.append(given) or compare(*given))
    rank(KEY, [author.work() for author in classes.simulated_class(1, 60)[0]], top=1)
    assert 60 <= len(compared) <= 60 * ranking.NEIGHBOURS + 1


def test_an_empty_class_has_no_pairs():
    assert json.loads(similar_json(KEY, rank(KEY, [])))["pairs"] == []
    assert "No two submissions" in similar_page(KEY, rank(KEY, []))


def test_students_text_stays_text_on_the_page():
    written = [Verdict(MARKUP, Kind.WRITTEN, Status.NEEDS_MARKING, None, 2, code=MARKUP)]
    works = [work(MARKUP + end, f"{CODE}  # {MARKUP}", verdicts=written) for end in "ab"]
    page = similar_page(KEY, rank(KEY, works))
    assert "<mark>" in page
    assert "<script" not in page
    assert "<img" not in page


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*CODE.split(" "), *"\n\n\n ()[],:=#%!'\\\f\0", "lambda ", "f'{x!r:>{w}}'"])).map("".join)
)
def test_any_cell_can_be_compared_and_shown(cell):
    assert rank(KEY, [work("a", cell, CODE), work("b", cell, CODE)]).pairs[0].score > 0
    assert "Pair 1" in similar_page(KEY, rank(KEY, [work("a", cell, CODE), work("b", cell, CODE)]))
