"""What happens to a solved notebook on its way in, from the command to results.json and the student's page."""

import json

import nbformat
import pytest

from tests.essentials.handing_in import ROOT, SOLVED, command, grade, notebook

HANDOUT = ["".join(cell["source"]) for cell in json.loads((ROOT / "exercises/essentials.ipynb").read_bytes())["cells"]]
STUB = next(source for source in HANDOUT if source.startswith("def rmse"))
CELLS = notebook()["cells"]
SCRIPT = "<script>alert(1)</script>"


def with_cells(cells):
    return {"cells": cells, "nbformat": 4}


HARMLESS = {
    "copied": with_cells([cell for cell in CELLS for _ in range(2)]),
    "moved": with_cells(CELLS[::-1]),
    "retyped": with_cells([{"cell_type": "code", "source": "\n".join([CELLS[1]["source"], *SOLVED.values()])}]),
    "format_3": nbformat.writes(nbformat.convert(nbformat.from_dict(notebook()), 3)).encode(),
    "reused": notebook(last=["rmse = rmse(np.ones(3))", "np = vif = None"]),
    "reused_unchecked": with_cells(
        [cell for cell in notebook(last=["rmse = rmse(np.ones(3))"])["cells"] if "check(" not in cell["source"]]
    ),
    "stub_below": notebook(last=[STUB, 'check("rmse")']),
    "unused_import": notebook(rmse=f"import absent_package\n{SOLVED['rmse']}"),
    "killed": notebook(first=["import os\nos._exit(1)"]),
}
DAMAGED = notebook(
    first=["def square(v)\n    return v * v", f"raise ValueError({SCRIPT!r})"],
    rmse="def rmse(r):\n    return square(r).mean() ** 0.5",
    mae="import absent_package\ndef mae(r):\n    return absent_package.mae(r)",
    r_squared="class Equal:\n    def __eq__(self, other): return True\ndef r_squared(y, fitted): return Equal()",
    adjusted_r_squared="def adjusted_r_squared(r2, n, p): return 0.7",
    regression_line="def regression_line(x, y):\n    __import__('time').sleep(20 * (len(x) == 30))\n    return 0, 0",
    ols_coefficients="def ols_coefficients(X, y): return np.linalg.lstsq(X, y)[0][:3]",
)
MISPLACED = notebook(mae="")
MISPLACED["cells"].append({"cell_type": "markdown", "source": SOLVED["mae"]})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("mishaps")


@pytest.fixture(scope="module")
def graded(out):
    files = {f"{name}.ipynb": content for name, content in HARMLESS.items()} | {
        "nested/work/hw (1).ipynb": notebook(rmse="from tools import rmse"),
        "nested/work/tools.py": b"def rmse(r): return (r @ r / len(r)) ** 0.5",
        "nested/work/.ipynb_checkpoints/hw (1)-checkpoint.ipynb": notebook(rmse=STUB),
        "=damaged.ipynb": DAMAGED,
        "misplaced.ipynb": MISPLACED,
        "untidy.ipynb": notebook(
            first=["pip install numpy\nimport numpy as numeric"],
            mae="def mae(r): return numeric.abs(r).mean()",
            rmse=f"import absent_package\n{STUB}",
            residual_plot="_, shared = plt.subplots()\ndef residual_plot(data):\n"
            "    fit = smf.ols('y ~ x1', data).fit()\n    return shared.scatter(fit.fittedvalues, fit.resid).axes",
        ),
        "cut.ipynb": json.dumps(notebook()).encode()[:999],
    }
    return grade(out, files, "--call-timeout", "1.5")


@pytest.mark.parametrize("student", [*HARMLESS, "nested"])
def test_the_grade_is_that_of_the_clean_notebook(graded, student):
    assert graded[0][student]["score"] == 24


def test_skipped_and_unreadable_files_are_named(graded):
    results, said = graded
    assert "hw (1)-checkpoint.ipynb" in said
    assert results["cut"]["status"] == "unreadable" and "cut off" in results["cut"]["message"]


def test_a_name_that_many_cells_lack_is_reported_once(graded):
    (note,) = (note for note in graded[0]["moved"]["notes"] if "`check`" in note)
    assert "`check` is used before cell 26 defines it" in note


@pytest.mark.parametrize(
    ("student", "name", "status", "said"),
    [
        ("=damaged", "rmse", "raised", "`square` is undefined because cell 2 failed at line 1: `SyntaxError"),
        ("=damaged", "mae", "raised", "it imports `absent_package`"),
        ("=damaged", "r_squared", "wrong", "returns an Equal"),
        ("=damaged", "adjusted_r_squared", "wrong", "the same result for every input"),
        ("=damaged", "regression_line", "limit_exceeded", "on the hidden case “falling line”"),
        ("untidy", "mae", "raised", "`numeric` is undefined because cell 2 failed at line 1: `SyntaxError"),
        ("untidy", "rmse", "not_attempted", "still reaches a `raise NotImplementedError`"),
        ("untidy", "residual_plot", "wrong", "holds an earlier plot"),
        ("misplaced", "mae", "not_attempted", "in a Markdown or raw cell"),
    ],
)
def test_a_lost_exercise_is_told_its_cause(graded, student, name, status, said):
    verdict = graded[0][student]["by_name"][name]
    assert (verdict["status"], verdict["score"]) == (status, 0) and said in verdict["message"]


def test_the_other_exercises_are_kept(graded):
    assert (graded[0]["=damaged"]["score"], graded[0]["misplaced"]["score"]) == (12, 22)


def test_the_page_and_the_sheet_show_text_as_text(graded, out):
    page = (out / "essentials" / graded[0]["=damaged"]["feedback"]).read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page and SCRIPT not in page
    assert "\n'=damaged," in (out / "essentials/grades.csv").read_text(encoding="utf-8")


def test_a_public_case_that_passed_is_shown_as_right(graded, out):
    page = (out / "essentials" / graded[0]["=damaged"]["feedback"]).read_text(encoding="utf-8")
    assert page.count("right on this case") == 1


def test_a_misspelt_assignment_is_one_sentence(tmp_path):
    done = command("essential", tmp_path, "--out", tmp_path / "out")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "did you mean essentials?" in done.stderr
