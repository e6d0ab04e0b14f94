import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader.review import serving
from tests.grading.classroom import RIGHT, SQUARED, WRONG, Classroom

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
SVG = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='top.ran = 1'/>"
OUTPUTS = [
    {"output_type": "stream", "text": SCRIPT},
    {"output_type": "display_data", "data": {"text/html": f"<table id='points'><tr><td>0.731{SCRIPT}</table>"}},
    {"output_type": "display_data", "data": {"image/svg+xml": SVG}},
    {"output_type": "display_data", "data": {"image/png": '" onerror="window.ran = 1'}},
]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or driver.chromium.executable_path
        if not Path(path).exists():
            pytest.skip("no Chromium on PATH, and none from `playwright install chromium`")
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("class"))
    essay = f"The slope is $\\frac{{a}}{{b}}$ {SCRIPT} [link](javascript:window.ran=1)"
    room.hand_in("ada", WRONG, essay=essay, outputs=OUTPUTS)
    room.hand_in("bob", f"100 + x  # {SCRIPT}", essay=essay, outputs=OUTPUTS)
    room.hand_in("cy", SQUARED)
    room.hand_in("dee", RIGHT)
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    room = Classroom(tmp_path)
    shutil.copytree(graded.out, room.out)
    return room


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def visit(page, address):
    page.goto(address)
    expect(page.locator("#who")).to_have_text("Answer 1 of 4")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_students_content_is_shown_and_never_run(room, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    with serving(room.out, "tiny") as address:
        visit(page, address)
        expect(page.locator("#answer math mfrac")).to_be_visible()
        expect(page.locator("#answer")).to_contain_text("<script>window.ran = 1</script>")
        expect(page.locator("#beside td")).to_have_text("0.731")
        expect(page.locator("#beside img")).to_have_count(2)
        assert page.locator("#desk script, #desk [onerror], #desk a, #beside [id]").count() == 0
        press(page, "]")
        expect(page.locator("#beside")).to_contain_text("<script>")
        assert page.evaluate("window.ran") is None
    assert address.startswith("http://127.0.0.1:") and all(url.startswith((address, "data:")) for url in requests)


def test_a_question_is_marked_by_keyboard_and_the_outputs_follow(room, page):
    with serving(room.out, "tiny") as address:
        visit(page, address)
        press(page, "1", "2", "Enter", "1")
        expect(page.locator("#count")).to_have_text("2 of 2 marked")
        expect(page.locator("#score")).to_have_text("2")
        press(page, "c")
        page.keyboard.type("Units? 1 <b>")
        press(page, "Escape", "a")
        page.keyboard.type("Vague")
        press(page, "Tab", "-", "1", "Enter")
        expect(page.locator("#score")).to_have_text("1")
        page.locator("#rubric .worth").first.fill("1.5")
        press(page, "Enter")
        expect(page.locator("#score")).to_have_text("0.5")
        press(page, "n")
        expect(page.locator("#who")).to_contain_text(" · ")
        second = page.locator("#who").inner_text().rpartition(" ")[2]
        page.reload()
        expect(page.locator("#score")).to_have_text("2.5")
    first = {"ada": "bob", "bob": "ada"}[second]
    assert room.scores() == {first: 2.5, second: 0.5, "cy": 1, "dee": 2}
    assert "Units? 1 &lt;b&gt;" in room.page(second) and "Vague (-1)" in room.page(second)
    assert f"{first},,graded,2.5" in (room.out / "tiny/grades.csv").read_text("utf-8-sig")


def test_one_mark_serves_a_group_and_the_command_ends_with_the_outputs_written(room, page):
    command = [sys.executable, "-m", "grader", "review", "tiny", "--out", room.out]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            visit(page, process.stdout.readline().split()[1])
            press(page, "]")
            expect(page.locator("#who")).to_have_text("Group 1 of 2 · 2 students")
            press(page, "p", "9", "Backspace", "1", ".", "5", "Enter")
            expect(page.locator("#score")).to_have_text("1.5")
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 0
    assert room.scores() == {"ada": 1.5, "bob": 1.5, "cy": 1, "dee": 2}
    press(page, "0")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#problem")).to_contain_text("does not answer")


def test_a_decimal_comma_is_read_and_refused_points_leave_the_mark_as_it_was(room, page):
    with serving(room.out, "tiny") as address:
        visit(page, address)
        press(page, "a", "x", "Tab", "0", ",", "5", "Enter")
        expect(page.locator("#score")).to_have_text("0.5")
        press(page, "p", "1", "5", "Enter")
        expect(page.locator("#problem")).to_contain_text("“15” was not saved")
        expect(page.locator("#score")).to_have_text("0.5")
        press(page, "p", "1", ",", "5", "Enter")
        expect(page.locator("#score")).to_have_text("1.5")
        expect(page.locator("#saved")).to_have_text("Saved")
    assert sorted(room.scores()[name] for name in ("ada", "bob")) == [0, 1.5]
