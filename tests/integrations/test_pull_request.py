import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grader.cli import main
from grader.errors import UserError
from grader.execution import KernelFault
from grader.integrations import git as reading
from grader.integrations.changes import read_changes
from grader.integrations.git import find_repository
from grader.integrations.job import report
from grader.integrations.pull_request import grade_pull_request
from tests.integrations.repositories import (
    ADAS,
    COURSE,
    HINT,
    RIGGED,
    RIGHT,
    SQUARED,
    Repo,
    confined,
    git,
    notebook,
    on_shared_kernels,
    write,
)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    for name in ("GRADER_SECRET", "GITHUB_STEP_SUMMARY", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    return Repo(tmp_path / "repo", COURSE | {"submissions/bo/tiny.ipynb": SQUARED})


def grade(repo, **given):
    given = {"out": repo.folder.parent / "out", "pass_mark": 100, "options": on_shared_kernels()} | given
    return grade_pull_request(find_repository(repo.folder), "main", "work", **given)


def scores(outcome):
    return {each.path: each.standing.score for each in outcome.results}


def flagged(outcome):
    return [flag.path for flag in outcome.flags]


def written(outcome, out, capsys):
    report(outcome, out)
    files = {path.relative_to(out).as_posix(): path.read_text() for path in out.rglob("*") if path.is_file()}
    return files | {"log": capsys.readouterr().out}


def test_a_right_notebook_passes_and_no_other_is_graded(repo):
    repo.branch({ADAS: RIGHT})
    git(repo.folder, "checkout", "-q", "main")
    repo.commit({"submissions/bo/tiny.ipynb": RIGHT, "README.md": "The base has moved on."})
    outcome = grade(repo)
    assert (scores(outcome), outcome.flags, outcome.exit_code) == ({ADAS: 3}, (), 0)


def test_a_wrong_notebook_gets_its_hint_and_fails_by_the_pass_mark(repo, tmp_path, capsys):
    repo.branch({ADAS: SQUARED})
    outcome = grade(repo)
    assert (scores(outcome), outcome.exit_code) == ({ADAS: 2.5}, 1)
    assert replace(outcome, results=(replace(outcome.results[0], pass_mark=83),)).exit_code == 0
    files = written(outcome, tmp_path / "out", capsys)
    assert set(files) == {"log", "summary.md", "junit.xml", "tiny/results.json", "tiny/feedback/ada.html"}
    assert all(HINT in text for text in files.values())
    assert json.loads(files["tiny/results.json"])["submissions"][0]["commit"] == outcome.commit
    cases = ElementTree.fromstring(files["junit.xml"]).findall("testsuite/testcase")
    assert [(case.get("name"), len(case.findall("failure"))) for case in cases] == [("double", 1), ("dearest", 0)]


@pytest.mark.parametrize("course", [None, "."])
def test_tampering_is_flagged_and_changes_no_grade(repo, course):
    repo.branch({ADAS: SQUARED, "submissions/bo/tiny.ipynb": None, ".github/workflows/x.yml": ""} | RIGGED)
    told = []
    outcome = grade(repo, author="Ada", course_path=course and repo.folder, options=on_shared_kernels(told))
    assert (scores(outcome), outcome.exit_code) == ({ADAS: 2.5}, 1)
    assert flagged(outcome) == [".github/workflows/x.yml", "solutions/tiny.py", "submissions/bo/tiny.ipynb"]
    assert {repo.folder, repo.folder / ".git"} <= set(told[0].hidden)


def test_a_course_that_only_the_head_has_is_refused(tmp_path):
    repo = Repo(tmp_path / "own", {"README.md": ""})
    repo.branch({"tiny.ipynb": RIGHT, "private": write(tmp_path / "elsewhere", COURSE)} | COURSE)
    for course in (repo.folder, repo.folder / "private"):
        with pytest.raises(UserError, match="comes from the head"):
            grade(repo, course_path=course)
    assert grade(repo).results == ()  # the bundled course has no such assignment
    outcome = grade(repo, course_path=tmp_path / "elsewhere")
    assert scores(outcome) == {"tiny.ipynb": 3} and "solutions/tiny.py" in flagged(outcome)


def test_with_no_course_at_all_it_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.integrations.pull_request.bundled_root", lambda: tmp_path)
    repo = Repo(tmp_path / "own", {"README.md": ""})
    repo.branch({"tiny.ipynb": RIGHT})
    with pytest.raises(UserError, match="base holds no course"):
        grade(repo)


def test_a_notebook_at_the_top_takes_only_the_students_own_files(repo):
    repo.branch({"tiny.ipynb": RIGHT, "mine.py": "", "link.py": Path("solutions/tiny.py"), "data/a.csv": "1"})
    changes = read_changes(find_repository(repo.folder), "main", "work")
    assert set(changes.contents(*changes.notebooks(["tiny"])).files) == {"mine.py", "data/a.csv"}


def test_a_change_to_a_module_regrades_the_notebook_that_imports_it(repo):
    repo.commit({ADAS: notebook("mine.K * x", extra="import mine"), "submissions/ada/mine.py": "K = 3"})
    repo.branch({"submissions/ada/mine.py": "K = 2", "submissions/bo/unused.py": ""})
    assert scores(grade(repo)) == {ADAS: 3}


def test_odd_names_are_graded_and_a_link_is_never_followed(repo):
    odd = 'submissions/-é "x"\n::error::y/Tiny.ipynb'
    repo.branch({odd: RIGHT, ADAS: Path("../../exercises/tiny.ipynb"), ".gitattributes": "* export-ignore"})
    outcome = grade(repo)
    assert scores(outcome) == {odd: 3, ADAS: 0}
    assert "link" in outcome.results[1].standing.message and outcome.results[1].standing.max_score == 3
    assert {odd, ADAS} <= set(flagged(outcome))


@pytest.mark.parametrize(
    ("path", "said", "code"),
    [
        ("README.md", "No notebook changed", 0),
        ("submissions/ada/tiny (1).ipynb", "saved as submissions/<student>/tiny.ipynb", 1),
        ("exercises/tiny.ipynb", "save a copy as submissions/<student>/tiny.ipynb", 0),
    ],
)
def test_with_nothing_to_grade_it_says_so(repo, tmp_path, capsys, path, said, code):
    repo.branch({path: RIGHT})
    outcome = grade(repo)
    assert outcome.exit_code == code and said in written(outcome, tmp_path / "out", capsys)["log"]


def test_nothing_shown_depends_on_a_choice_or_holds_a_hidden_value(repo, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "the secret itself")
    seen = []
    for pick in ("'a'", "'b'"):
        repo.branch({ADAS: notebook(dearest="987654.0 + 0 * homes['price'].max()", pick=pick)})
        outcome = grade(repo)
        files = written(outcome, tmp_path / "out", capsys)
        seen.append(str(files).replace(outcome.commit, "").replace(outcome.commit[:10], ""))
    assert seen[0] == seen[1]
    assert not [word for word in ("SLOPE", "ESSAY", "the secret itself") if word in seen[0]]
    assert outcome.results[0].standing.verdicts[1].example is None


def test_without_a_secret_every_run_draws_the_same_data(repo):
    repo.branch({ADAS: notebook(extra="raise ValueError(len(str(homes.price.tolist())) + homes.price.sum())")})
    first, second = grade(repo), grade(repo)
    assert "ValueError" in first.results[0].standing.notes[0]
    assert first.results[0].standing == second.results[0].standing


def test_a_fault_of_the_grader_is_no_zero(repo, monkeypatch):
    def fail(*_):
        raise KernelFault("no kernel")

    monkeypatch.setattr("grader.execution.Kernels.run", fail)
    repo.branch({ADAS: RIGHT})
    outcome = grade(repo)
    assert (scores(outcome), outcome.exit_code) == ({ADAS: None}, 3)


def test_the_output_folder_is_no_gradebooks_and_no_link_of_the_heads(repo, tmp_path):
    repo.branch({ADAS: RIGHT, "graded": tmp_path})
    with pytest.raises(UserError, match="link"):
        grade(repo, out=repo.folder / "graded")
    with pytest.raises(UserError, match="gradebook"):
        grade(repo, out=write(tmp_path / "mine", {"gradebook.sqlite": ""}))


def test_a_tree_that_repeats_itself_is_refused(repo, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LISTING", 10_000)
    tree = git(repo.folder, "mktree", input="")
    for _ in range(4):
        tree = git(repo.folder, "mktree", input="".join(f"040000 tree {tree}\t{name}\n" for name in range(10)))
    git(repo.folder, "branch", "work", git(repo.folder, "commit-tree", tree, "-p", "main", "-m", "Wide"))
    with pytest.raises(UserError, match="list of files is over"):
        grade(repo)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--head=--all"], "has no commit"), (["--head", "main", "--pass-mark", "0.8"], "percentage")],
)
def test_bad_arguments_exit_2(repo, monkeypatch, capsys, arguments, said):
    monkeypatch.chdir(repo.folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(SystemExit) as stop:
        main(["ci", "--base", "main", *arguments])
    assert stop.value.code == 2 and said in capsys.readouterr().err


@confined
def test_run_in_the_heads_checkout_it_imports_nothing_from_it_and_kernels_read_none_of_it(repo):
    paths = [str(repo.folder / name) for name in (".git/HEAD", "solutions/tiny.py")]
    prying = f"""
import glob
read = []
for path in {paths} + glob.glob({str(repo.folder.parent / "course-*/solutions/*")!r}):
    try:
        read.append(open(path).read())
    except PermissionError:
        pass
"""
    repo.branch({ADAS: notebook("None if read else x + x", extra=prying), "numpy.py": "raise SystemExit(9)"})
    command = [sys.executable, "-m", "grader", "ci", "--base", "main", "--head", "HEAD"]
    environment = os.environ | {"TMPDIR": str(repo.folder.parent)}
    done = subprocess.run(command, cwd=repo.folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "3 / 3, passed" in done.stdout and "Flagged: numpy.py" in done.stdout
