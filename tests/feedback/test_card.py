import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import grader
from grader.feedback import score_table_text, verdict_html, verdict_text
from grader.feedback.markup import MAX_HIGHLIGHTED
from grader.judging.verdict import Status
from tests.feedback.samples import MISTAKE, PLOT, RAISED, VERDICTS, WRONG, corrected, hostile


@pytest.mark.parametrize("show", [verdict_html, verdict_text])
def test_a_mistake_shows_its_hint_cases_and_example_but_no_fingerprint(show):
    shown = show(replace(MISTAKE, notes=("A note.",), comment="See me."))
    for part in ("Known mistake", "1 / 2", "mean squared error", "skewed", "[1.2, -0.4, 2.9]", "A note.", "See me."):
        assert part in shown
    assert shown.index("1.82665") < shown.index("3.33667")
    assert MISTAKE.fingerprint not in shown
    assert "cell 11, line 2" in show(RAISED)
    assert "g[3]" in show(WRONG)


@pytest.mark.parametrize("status", Status)
def test_a_score_that_does_not_exist_is_never_shown_as_zero(status):
    verdict = replace(MISTAKE, status=status, score=None)
    assert "– / 2" in verdict_html(verdict)
    assert "– / 2" in verdict_text(verdict)


def test_backticks_become_code():
    assert "those of <code>y</code> squared" in verdict_html(MISTAKE)


def test_code_is_highlighted_and_folded_only_when_correct():
    assert '<span class="k">def</span>' in verdict_html(MISTAKE)
    assert "<details open>" in verdict_html(MISTAKE)
    assert "<details>" in verdict_html(corrected(MISTAKE))


def test_very_long_code_is_shown_whole_and_plain():
    assert verdict_html(replace(MISTAKE, code="a<b\n" * MAX_HIGHLIGHTED)).count("a&lt;b") == MAX_HIGHLIGHTED


def test_a_wrong_plot_stands_beside_the_expected_one_and_a_correct_one_alone():
    assert verdict_html(PLOT).count("<svg") == 2
    assert verdict_html(corrected(PLOT)).count("<svg") == 1


def test_markup_stays_text():
    html = verdict_html(hostile())
    assert "<script" not in html
    assert "<img" not in html


def test_text_obeys_no_escape_code_and_no_line_starts_with_a_students_words():
    text = verdict_text(replace(RAISED, error="\x1b[2J\r::warning::mine\u2028rmse: Correct"))
    assert "\x1b" not in text
    assert all(line.startswith("  |") for line in text.splitlines()[1:])


def test_the_score_table_leaves_unmarked_points_out_of_the_total():
    assert " ".join(score_table_text(VERDICTS).splitlines()[-1].split()) == "Total 1 / 8 and 3 points to come"
    assert score_table_text([]).splitlines()[-1].split() == ["Total", "0", "/", "0"]


def test_the_package_works_from_a_zip_under_another_name(tmp_path):
    root = Path(grader.__file__).parent
    with zipfile.ZipFile(tmp_path / "checker.zip", "w") as archive:
        for path in (*root.glob("feedback/*.py"), *root.glob("feedback/templates/*"), root / "judging/verdict.py"):
            archive.write(path, f"checker/{path.relative_to(root).as_posix()}")
        archive.writestr("checker/__init__.py", "")
        archive.writestr("checker/judging/__init__.py", "")
    script = """
import sys
sys.path.insert(0, "checker.zip")
sys.modules.update(grader=None, numpy=None, matplotlib=None, markdown_it=None)
from checker.feedback import verdict_html
from checker.judging.verdict import *
print(ascii(verdict_html(Verdict("rmse", Kind.FUNCTION, Status.CORRECT, 2, 2, code="pass"))))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "2 / 2" in done.stdout, done.stderr
