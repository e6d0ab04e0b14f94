import json
import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from grader.judging.verdict import Status
from grader.reports import ClassTally, analysis, class_report, results_json
from grader.results import Override, SubmissionStatus
from grader.submissions.submission import Skipped, Student
from tests.feedback.samples import KEY, MISTAKE, WRITTEN, WRONG, corrected, simulated_class, standing


def figures(standings):
    return {each.exercise.name: each for each in analysis.exercise_figures(KEY, ClassTally(KEY, standings).entries)}


def section(page, heading):
    return re.search(f"<h2>{heading}</h2>(.*?)</section>", page, re.DOTALL)[1]


def test_results_follow_the_contract_with_whole_numbers_as_integers():
    document = json.loads(results_json(KEY, [standing(verdicts=[MISTAKE])]), parse_float=str)
    assert (document["format"], document["assignment"]) == (1, "essentials")
    exercise = {"name": "rmse", "status": "mistake", "mistake": "no_square_root", "score": 1, "max_score": 2}
    expected = {"student": "ada", "status": "graded", "message": "", "score": 1, "max_score": 11}
    expected["exercises"] = [exercise | {"message": MISTAKE.message}]
    assert {name: document["submissions"][0][name] for name in expected} == expected


def test_results_give_null_where_there_is_no_grade_yet():
    standings = [
        standing("a", status=SubmissionStatus.GRADER_FAULT),
        standing("b"),
        standing("c", override=Override(4.5, "")),
    ]
    submissions = json.loads(results_json(KEY, standings))["submissions"]
    assert [(each["score"], each["total"]) for each in submissions] == [(None, None), (1, None), (4.5, 4.5)]


def test_results_do_not_depend_on_order():
    standings, skipped = list(simulated_class(5)), [Skipped("b", "No."), Skipped("a", "No.")]
    assert results_json(KEY, standings, skipped) == results_json(KEY, standings[::-1], skipped[::-1])


def test_an_empty_class_has_a_report_and_results():
    assert json.loads(results_json(KEY, []))["submissions"] == []
    assert "Nothing needs attention" in class_report(KEY, [])


def test_rates_leave_out_absent_students_and_unmarked_answers():
    absent = standing("c", (), SubmissionStatus.MISSING)
    found = figures([standing("a", [MISTAKE, WRITTEN]), standing("b", [corrected(MISTAKE), WRITTEN]), absent])
    assert (found["rmse"].pass_rate, found["rmse"].difficulty, found["rmse"].discrimination) == (0.5, 0.25, None)
    assert found[WRITTEN.name].pass_rate is None


def test_discrimination_is_the_correlation_with_the_rest_and_ignores_half_done_marking():
    standings = list(simulated_class(40))
    scores = np.array([[verdict.score for verdict in each.verdicts[:-1]] for each in standings])
    marked = replace(WRITTEN, status=Status.MARKED, score=3)
    standings[:9] = [replace(each, verdicts=(*each.verdicts[:-1], marked)) for each in standings[:9]]
    expected = np.corrcoef(scores[:, 0], scores[:, 1:].sum(axis=1))[0, 1]
    assert figures(standings)["rmse"].discrimination == pytest.approx(expected)


@pytest.mark.parametrize(("scores", "top"), [([0, 23.5, 24], 24), ([0], 0), ([-1, 130], 100), ([0.5], 0.5)])
def test_every_score_falls_in_a_bin(scores, top):
    assert sum(each.students for each in analysis.distribution(scores, top)) == len(scores)


def test_the_report_names_what_to_teach_again_mistakes_and_groups_of_wrong_answers():
    alone = replace(WRONG, fingerprint="another", code="lonely")
    page = class_report(KEY, [standing("a", [MISTAKE, WRONG]), standing("b", [MISTAKE, WRONG]), standing("c", [alone])])
    assert re.findall(r'<h3 class="name">(\w+)', page) == ["design_matrix", "rmse"]
    assert re.search(r"<b>2</b> students.*mean squared error", section(page, "Commonest mistakes"), re.DOTALL)
    groups = section(page, "Unexplained wrong answers")
    assert re.findall(r'href="(.*?)"', groups) == ["feedback/a.html", "feedback/b.html"]
    assert "dmatrix" in groups
    assert "lonely" not in page


def test_everything_that_needs_a_person_is_listed():
    standings = [
        standing("a", flags=("Changed after marking.",)),
        standing("b", (), SubmissionStatus.UNREADABLE, message="It is a PDF."),
        standing("c", (), SubmissionStatus.GRADER_FAULT, message="No kernel."),
        standing("d", [replace(WRONG, status=Status.LIMIT_EXCEEDED, message="Too slow.")]),
        standing("absent", (), SubmissionStatus.MISSING),
    ]
    listed = section(class_report(KEY, standings, [Skipped("notes.txt", "Not a notebook.")]), "Needs attention")
    for part in ("Changed after", "It is a PDF.", "No kernel.", "Too slow.", "absent", "notes.txt", "1 answer to"):
        assert part in listed


def test_only_a_simulated_class_is_labelled_so():
    assert "Simulated class" in class_report(KEY, [standing()], simulated=True)
    assert "imulated" not in class_report(KEY, [standing()])


def test_the_tally_lets_each_students_code_go():
    bulky = (standing(f"s{n}", [replace(WRONG, code=f"{n:100000}", fingerprint=str(n // 2))]) for n in range(100))
    tracemalloc.start()
    try:
        ClassTally(KEY, bulky)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000  # a tenth of the code that went through
    finally:
        tracemalloc.stop()


def test_namesakes_who_need_attention_are_told_apart():
    twins = [standing(Student(number, "Alex Smith"), flags=("Changed.",)) for number in ("4023", "4024")]
    listed = section(class_report(KEY, twins), "Needs attention")
    assert ">4023<" in listed and ">4024<" in listed
