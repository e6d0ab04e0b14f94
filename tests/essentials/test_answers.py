"""The model-written answers of answers.txt, twelve to a notebook, on real kernels."""

import pytest

from tests.essentials.handing_in import ANSWERS, grade, notebook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """For each function, triples of whether an answer is right, its cell and its verdict."""
    files = {
        f"s{at}.ipynb": notebook(**{name: each[at][1] if at < len(each) else "" for name, each in ANSWERS.items()})
        for at in range(max(map(len, ANSWERS.values())))
    }
    results, _ = grade(tmp_path_factory.mktemp("answers"), files)
    return {
        name: [(right, cell, results[f"s{at}"]["by_name"][name]) for at, (right, cell) in enumerate(answers)]
        for name, answers in ANSWERS.items()
    }


@pytest.mark.parametrize("name", ANSWERS)
def test_every_right_answer_gets_full_marks(graded, name):
    assert [(cell, each["message"]) for right, cell, each in graded[name] if right and each["score"] != 2] == []


@pytest.mark.parametrize("name", ANSWERS)
def test_every_wrong_answer_is_found_wrong_and_not_merely_broken(graded, name):
    wrong = [(cell, verdict) for right, cell, verdict in graded[name] if not right]
    assert wrong
    assert [cell for cell, each in wrong if each["status"] not in ("wrong", "mistake") or each["score"] == 2] == []


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("mae", "np.nan", "The result holds NaN"),
        ("mae", "np.unique", "“zeros and ties”: look for something that it assumes."),
        ("r_squared", "max(-1", "not the expected value"),
        ("design_matrix", 'data.sort_values("g")', "rows are not in the order"),
        ("vif", ".abs()", "not the expected value"),
        ("nested_f_test", "F, 0.0", "“adding an interaction”."),
    ],
)
def test_a_message_claims_no_more_than_the_cases_show(graded, name, code, said):
    (message,) = (verdict["message"] for right, cell, verdict in graded[name] if not right and code in cell)
    assert said in message
