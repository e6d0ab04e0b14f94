from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.feedback.card import card
from grader.reports import ClassTally, feedback_page, page_name
from grader.results import Override, SubmissionStatus
from tests.feedback.samples import KEY, MISTAKE, WRITTEN, standing


def test_the_page_holds_the_same_card_as_the_checker_and_nothing_meant_for_the_instructor():
    page = feedback_page(KEY, standing(flags=("Looks odd.",), notes=("Cell 3 failed.",)))
    assert card(MISTAKE) in page
    assert "Cell 3 failed." in page
    assert "Looks odd." not in page
    assert "fingerprint-of" not in page


def test_a_late_penalty_is_spelled_out():
    page = feedback_page(KEY, standing(late=True, penalty=0.25))
    assert "<b>0.75</b> / 11" in page
    assert "Late penalty of 25%" in page


def test_an_override_replaces_the_penalty_and_gives_its_reason():
    page = feedback_page(KEY, standing(late=True, penalty=0.25, override=Override(9, "Oral exam.")))
    assert "<b>9</b> / 11" in page
    assert "Oral exam." in page
    assert "Late penalty" not in page


def test_a_written_answer_is_rendered_and_its_points_are_said_to_wait():
    page = feedback_page(KEY, standing(verdicts=[WRITTEN]))
    assert "3 points still to be marked" in page
    assert "<strong>extra year</strong>" in page


@pytest.mark.parametrize(
    ("status", "said", "score"),
    [
        (SubmissionStatus.UNREADABLE, "It is a PDF.", "<b>0</b> / 11"),
        (SubmissionStatus.MISSING, "No submission was found", "No score"),
        (SubmissionStatus.GRADER_FAULT, "costs you no points", "No score yet"),
    ],
)
def test_a_submission_without_verdicts_gets_a_page_that_says_why(status, said, score):
    page = feedback_page(KEY, standing(verdicts=(), status=status, message="It is a PDF."))
    assert said in page
    assert score in page


def test_an_assignment_with_no_points_and_an_undecodable_id_still_get_a_page():
    assert b"<b>0</b> / 0" in feedback_page(KEY, replace(standing("caf\udce9", ()), max_score=0)).encode()


@pytest.mark.parametrize("student", ["ada", "Ada Lovelace", "00417", "josé", "李雷", "o'neil@example.edu", "conrad"])
def test_an_ordinary_id_names_its_page(student):
    assert page_name(student) == f"{student}.html"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.sets(st.text("aAé/\\.~ :\0\n\udce9", max_size=3) | st.sampled_from(["nul", "𝒳" * 300, "../a"]), max_size=8))
def test_pages_get_safe_names_that_differ_even_on_a_case_blind_disk(students):
    tally = ClassTally(KEY)
    names = [tally.add(standing(student, ())) for student in sorted(students | {"a", "A"})]
    assert len({name.casefold() for name in names}) == len(names)
    for name in names:
        assert name.isprintable() and len(name.encode()) < 255
        assert not set(name) & set("/\\:") and not name.startswith((".", "nul."))
