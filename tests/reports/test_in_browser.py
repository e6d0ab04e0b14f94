import shutil
from dataclasses import replace

import pytest

from grader.feedback import verdict_html
from grader.reports import ClassTally, feedback_page, tally_report
from grader.submissions.submission import Skipped, Student
from tests.feedback.samples import KEY, MARKUP, MISTAKE, VERDICTS, WRITTEN, hostile, simulated_class, standing


@pytest.fixture(scope="module")
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 360, "height": 700})


def test_the_report_leads_to_a_page_and_both_are_styled_fit_a_phone_and_keep_markup_as_text(page, tmp_path):
    verdicts = [*VERDICTS, hostile(), replace(WRITTEN, code=MARKUP)]
    odd = standing(Student("a #1 50%", MARKUP), verdicts, notes=(MARKUP,), flags=(MARKUP,), message=MARKUP)
    tally = ClassTally(KEY, [*simulated_class(12), replace(odd, student=Student("twin"))])
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback" / tally.add(odd)).write_text(feedback_page(KEY, odd), encoding="utf-8")
    (tmp_path / "report.html").write_text(tally_report(tally, [Skipped(MARKUP, MARKUP)]), encoding="utf-8")
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))

    def check(kind):
        assert kind in page.title()
        assert page.evaluate("getComputedStyle(document.querySelector('main')).maxWidth") == "920px"
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator("script, img").count() == 0
        assert MARKUP in page.inner_text("main")

    page.goto((tmp_path / "report.html").as_uri())
    check("class report")
    page.locator("#students a").first.click()
    check("feedback for")
    assert not complaints


def test_a_card_takes_a_dark_notebooks_colours_and_leaves_the_notebook_alone(page):
    page.goto("about:blank")
    page.set_content(f'<body style="background: #111; color: #eee"><pre>outside</pre>{verdict_html(MISTAKE)}')
    styles = page.eval_on_selector_all("pre", "all => all.map(getComputedStyle).map(s => [s.color, s.paddingLeft])")
    assert styles == [["rgb(238, 238, 238)", "0px"], ["rgb(238, 238, 238)", "12px"]]
