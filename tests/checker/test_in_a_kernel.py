"""One real Jupyter kernel, in which `grader` cannot be imported, works through a handout."""

import os
from dataclasses import dataclass

import pytest
from jupyter_client.manager import start_new_kernel

from grader.course.worked import filled_in, model_answers
from grader.handout import write_handout
from grader.notebooks import write_notebook
from tests.course.courses import SET_UP, SOLUTIONS, small_course

PLOT = """

@exercise(cases=lambda rng: rng.normal(size=9))
def dots(values):
    import matplotlib.pyplot as plt

    return plt.scatter(range(9), values).axes
"""
SLOPE = "slope = line.x.cov(line.y) / line.x.var()"


@dataclass
class Shown:
    number: int
    text: str
    html: str
    figures: int


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"), SOLUTIONS + PLOT)


@pytest.fixture(scope="module")
def folder(course, tmp_path_factory):
    write_handout(course, "small", folder := tmp_path_factory.mktemp("Zoë's work"))
    return folder


@pytest.fixture(scope="module")
def kernel(folder):
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment |= {"IPYTHONDIR": str(folder / ".ipython"), "JPY_SESSION_NAME": "course/my copy.ipynb"}
    manager, client = start_new_kernel(cwd=folder, env=environment)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel):
    def run_one(source):
        messages = []
        reply = kernel.execute_interactive(source, output_hook=messages.append, stop_on_error=False, timeout=120)
        outputs = [message["content"] for message in messages]
        data = [each.get("data", {"text/plain": each.get("text", each.get("evalue"))}) for each in outputs]
        text, html = ("".join(filter(None, (each.get(kind) for each in data))) for kind in ("text/plain", "text/html"))
        return Shown(reply["content"]["execution_count"], text, html, sum("image/png" in each for each in data))

    assert run_one(f"%reset -f\nimport sys\nsys.modules['grader'] = None\n{SET_UP}").text == ""
    return lambda *sources: [run_one(source) for source in sources][-1]


def test_an_answer_that_has_not_been_run_says_so(run):
    assert "No cell that you have run defines `dots`" in run("check('dots')").text


def test_a_mistake_is_named_as_text_and_html_and_hidden_cases_remain(run):
    shown = run("def rmse(e):\n    return np.mean(e**2)", "check('rmse')")
    for form in (shown.text, shown.html):
        assert all(part in form for part in ("Known mistake", "No root.", "Expected", "Yours", "Hidden cases remain"))
    assert run("def rmse(e):\n    return np.mean(e**2) ** 0.5", "check(rmse)").text.startswith("rmse: Correct (2 / 2)")


def test_a_value_is_found_by_itself_and_a_fresh_draw_remains(run):
    text = run(SLOPE, "check(slope)").text
    assert text.startswith("slope: Correct") and "A fresh draw remains" in text
    assert run("slope = rss = ...", "check(rss)").text.startswith("rss: Not attempted")


def test_checking_everything_gives_a_table(run):
    text = run(SLOPE, "intercept = line.y.max()", "check()").text
    assert "intercept: Not correct" in text and "slope: Correct" not in text and "Total" in text


def test_an_unknown_name_gets_a_kind_message(run):
    assert run("check('RSME')").text == "No exercise is named 'RSME'. Did you mean check(\"rmse\")?\n"
    assert "They are rmse, slope" in run("check('question 1')").text
    assert "not one of your answers" in run("check(3.5)").text


def test_right_and_wrong_choices_look_alike(run):
    right, wrong = (run(f"direction = '{label}'", "check(direction)") for label in "ba")
    assert "You chose `b`" in right.text
    assert right.text.replace("`b`", "`a`") == wrong.text and right.html.replace(">b</code", ">a</code") == wrong.html


def test_typed_numbers_and_shortcuts_are_seen_in_the_history_until_they_are_mended(run):
    typed = run(SLOPE, "print(slope)").text
    assert "typed or copied" in run(f"slope = {typed}", "check('slope')").text
    assert "uses `polyfit`" in run("b = np.polyfit(line.x, line.y, 1)", "slope = b[0]", "check('slope')").text
    assert "Correct" in run(SLOPE, "check('slope')").text


def test_errors_are_placed_by_the_numbers_beside_the_cells(run):
    cell = run("\n\ndef rmse(e):\n    return e[99]").number
    assert f"Cell [{cell}], line 4\n  |     return e[99]" in run("check('rmse')").text
    cell = run("rss = ...", "x = 1\nmodel = line['z']").number
    assert f"because cell [{cell}] failed at line 2: `KeyError" in run("rss = model.ssr", "check('rss')").text


def test_a_definition_that_failed_is_not_passed_off_as_checked(run):
    cell = run(SLOPE, "slope = (1 +").number
    assert f"Cell [{cell}] ended in an error, so this may be an earlier version" in run("check('slope')").text


def test_a_follow_through_is_left_to_the_grader(run):
    wrong = "slope = line.x.cov(line.y) / np.var(line.x)"
    text = run(wrong, "intercept = line.y.mean() - slope * line.x.mean()", "check('intercept')").text
    assert "(– / 1)" in text and "builds on `slope`" in text


def test_a_scikit_learn_model_can_be_checked(run):
    fit = "from sklearn.linear_model import LinearRegression\nfit = LinearRegression().fit(line[['x']], line.y)"
    assert run(fit, "check('fit')").text.startswith("fit: Correct")


def test_a_check_leaves_no_figure_and_changes_no_state(run):
    run("import matplotlib.pyplot as plt\nseen = []")
    run("def dots(v):\n    seen.append(np.random.rand())\n    dots, = plt.plot(v, 'o'); plt.show(); return dots.axes")
    shown = run("np.random.seed(5)\ncheck('dots')")
    assert "Correct" in shown.text and "<svg" in shown.html and shown.figures == 0
    assert run("print(seen, np.random.rand() == np.random.RandomState(5).rand())").text == "[] True\n"
    assert run("plt.plot([1, 2])\ncheck('dots')").figures == 1


def test_changed_data_is_blamed_but_resaved_data_is_not(run, folder):
    original = (path := folder / "line.csv").read_bytes()
    try:
        path.write_bytes(b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n"))
        assert "Not correct" in run(SET_UP, "slope = line.x.mean()", "check('slope')").text
        path.write_bytes(b"".join(original.splitlines(keepends=True)[:-3]))
        text = run(SET_UP, SLOPE, "check('slope')").text
        assert "(– / 1)" in text and "Your `line.csv` is not the handout's" in text
    finally:
        path.write_bytes(original)


def test_before_submitting_reruns_this_notebooks_saved_file(run, course, folder):
    solutions = course.solutions("small")
    answers = model_answers(solutions) | {"rmse": "def rmse(e):\n    return np.mean(e**2)"}
    (folder / "my copy.ipynb").write_bytes(write_notebook(filled_in(solutions.notebook, answers)))
    shown = run("def rmse(e):\n    return 'not saved'", "%run small_checker.py")
    assert shown.text.startswith("Rerunning my copy.ipynb") and "No root." in shown.html
    assert "5 / 7  and 3 points to come" in shown.text
    assert "lacks the code that you last ran for rmse" in shown.text


def test_in_colab_the_notebook_comes_from_the_browser(run):
    colab = """from unittest import mock
browser = mock.Mock(**{"blocking_request.return_value": {"ipynb": {"cells": "damaged in the browser"}}})
with mock.patch.dict(sys.modules, {"google.colab": browser, "google.colab._message": browser}):
    check.before_submitting()"""
    assert "small.ipynb: The notebook's cells are damaged" in run(colab).text


def test_in_vs_code_the_editor_names_the_notebook(run, folder):
    (path := folder / "renamed.ipynb").write_bytes(b"%PDF-1.7")
    assert "Rerunning renamed.ipynb" in run(f"__vsc_ipynb_file__ = {str(path)!r}", "check.before_submitting()").text
