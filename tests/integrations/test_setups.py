"""The generated files, run as their services run them. Only the steps that install from an index are left out."""

import base64
import csv
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from grader.cli import main
from grader.errors import UserError
from grader.handout import write_handout
from grader.integrations import setups
from grader.integrations.wheel import carried_grader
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
    write,
)
from tests.integrations.stand_in import TOKEN

ROOT = Path(__file__).parents[2]
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the jobs run on Linux")


def bash(script, folder, **variables):
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    environment = {"PATH": PATH, "HOME": os.environ["HOME"]} | variables
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def run_steps(steps, folder, context, **variables):
    """The last step's exit status, all that was printed, and the job summary."""
    temp = folder.with_name("temp")
    shutil.rmtree(temp, ignore_errors=True)
    write(temp, {"grader": Path(sys.prefix), "summary": ""})
    variables |= {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(temp / "summary"), "GITHUB_ACTIONS": "true"}
    status, log = 0, ""
    for step in steps:
        if "run" in step and not step["name"].startswith("Install"):
            assert status == 0, log
            own = {name: evaluated(value, context) for name, value in step.get("env", {}).items()}
            done = bash(step["run"], folder, **variables, **own)
            status, log = done.returncode, log + done.stdout
    return status, log, (temp / "summary").read_text()


def evaluated(text, context):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: context[match[1]], text)


def steps_of(files, workflow):
    (job,) = yaml.safe_load(files[f".github/workflows/{workflow}"])["jobs"].values()
    return job["steps"]


@pytest.fixture(scope="module")
def generated(course):
    return {
        "open": setups.open_course(course, 90),
        "official": setups.official(course, ["tiny"], ["class/hw-*"], 100),
        "template": setups.student_template(),
    }


@confined
@pytest.mark.parametrize(
    ("changes", "status", "said"),
    [
        ({ADAS: RIGHT}, 0, "3 / 3, passed (pass mark 90%)"),
        ({ADAS: SQUARED}, 1, HINT),
        ({ADAS: SQUARED, ".grader/action.yml": "runs: nothing"} | RIGGED, 1, "`solutions/tiny.py` belongs to"),
    ],
    ids=["right", "wrong", "tampering"],
)
def test_the_open_courses_workflow(generated, tmp_path, changes, status, said):
    origin, job = Repo(tmp_path / "origin", COURSE | generated["open"]), tmp_path / "job"
    git(tmp_path, "clone", "-q", "--no-local", origin.folder, job)
    event = {"head.sha": origin.branch(changes), "base.sha": git(job, "rev-parse", "HEAD"), "user.login": "ada"}
    context = {f"github.event.pull_request.{name}": value for name, value in event.items()} | {"github.token": "t"}
    checkout, step, _ = steps_of(generated["open"], "grade.yml")
    assert evaluated(checkout["with"]["ref"], context) == event["base.sha"]
    action = yaml.safe_load((job / step["uses"] / "action.yml").read_text())
    for name, given in action["inputs"].items():
        context[f"inputs.{name}"] = evaluated(step["with"].get(name, given["default"]), context)
    exited, log, summary = run_steps(action["runs"]["steps"], job, context)
    assert exited == status and said in summary, log
    assert (f"::error file={ADAS},title=double" in log) == bool(status)
    assert ("::warning file=solutions/tiny.py" in log) == (len(changes) > 1)
    assert git(job, "status", "--porcelain") == ""


def test_the_student_templates_workflow(generated, course, tmp_path):
    write_handout(course, "tiny", tmp_path / "job")
    repo, steps = Repo(tmp_path / "job", generated["template"]), steps_of(generated["template"], "feedback.yml")
    repo.branch({"README.md": "Hello"})
    assert run_steps(steps, repo.folder, {})[::2] == (0, "No notebook changed, so there is nothing to check.\n")
    repo.branch({"Tiny (1).ipynb": RIGHT})
    status, _, summary = run_steps(steps, repo.folder, {})
    assert status == 1 and "A copy is not checked" in summary
    repo.branch({"tiny.ipynb": notebook("x * x", extra="raise ValueError('##[error] <b>')")})
    status, log, summary = run_steps(steps, repo.folder, {})
    assert status == 1 and HINT in summary and "<b>" in summary, log
    assert all(line.startswith("    ") for line in summary.splitlines()[1:] if line)
    first, *_, last = log.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"


@confined
def test_the_official_workflow_keeps_its_gradebook_and_its_token(generated, github, tmp_path):
    origin, job = Repo(tmp_path / "origin", COURSE | generated["official"]), tmp_path / "job"
    git(tmp_path, "clone", "-q", origin.folder.as_uri(), job)
    prying = f"""
import contextlib, os
seen = str(os.environ)
for path in (f"/proc/{{pid}}/environ" for pid in ("self", os.getppid())):
    with contextlib.suppress(OSError):
        seen += open(path).read()
clean = {TOKEN[:8]!r} not in seen
"""
    sha = github.push("hw-ada", "ada", {"tiny.ipynb": notebook("clean * 2 * x", extra=prying)})
    guard, *steps = steps_of(generated["official"], "official.yml")
    for visibility in ("public", "private"):
        done = bash(f"gh() {{ echo {visibility}; }}\n{guard['run']}", job)
        assert (done.returncode == 0) == (visibility == "private")
    context = {"github.token": "t", "secrets.GRADER_GITHUB_TOKEN": TOKEN}
    status, log, _ = run_steps(steps, job, context, GITHUB_API_URL=github.url)
    assert (status, github.states(sha)) == (0, ["success"]) and TOKEN not in log, log
    assert bash("bash .grader/gradebook.sh fetch graded", job).returncode == 0
    assert (job / "graded/gradebook.sqlite").read_bytes() == (tmp_path / "temp/graded/gradebook.sqlite").read_bytes()
    assert bash("bash .grader/gradebook.sh fetch graded", job).returncode == 2


@confined
def test_the_gitlab_job_needs_no_checkout(course, tmp_path):
    files = setups.gitlab(course, 100)
    origin, job = Repo(tmp_path / "origin", COURSE | files), tmp_path / "job"
    head = origin.branch({ADAS: SQUARED, ".grader/requirements.txt": "rigged"} | RIGGED)
    git(tmp_path, "clone", "-q", "--no-checkout", origin.folder, job)
    described = yaml.safe_load(files[".gitlab-ci.yml"])["grade"]
    prepare, _, grade = described["script"]
    script = f'{prepare}\ngrep -q whl "$tools/requirements.txt"\nln -s {sys.prefix} "$tools/venv"\n{grade}'
    variables = {"CI_COMMIT_SHA": head, "CI_PROJECT_ID": "1", "CI_MERGE_REQUEST_PROJECT_ID": "1"}
    done = bash(script, job, CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main", TMPDIR=str(tmp_path), **variables)
    assert done.returncode == 1 and "Flagged: solutions/tiny.py" in done.stdout, done.stdout
    assert HINT in (job / described["artifacts"]["reports"]["junit"]).read_text()


def test_classroom_50_gets_whole_scores_from_a_bundle_that_holds_no_secret(course, tmp_path):
    files = setups.classroom50(course, "tiny")
    with zipfile.ZipFile(io.BytesIO(files["tiny_checker.zip"])) as checker:
        public = b"".join([*files.values(), *map(checker.read, checker.namelist())])
    assert not [word for word in (b"VERY SLOPE", b"MODEL ESSAY", b"by_adding") if word in public]
    write(tmp_path / "bundle", files | {"requirements.txt": ""})
    job = write(tmp_path / "job", {"tiny.ipynb": SQUARED, "tiny_checker.py": "rigged"})
    given = {"CLASSROOM": "stats", "ASSIGNMENT": "hw", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "c"}
    done = bash("python ../bundle/autograder.py", job, RELEASE_URL="r", PIP_NO_INDEX="1", **given)
    assert done.returncode == 0, done.stdout
    result = json.loads((job / "result.json").read_text())
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    tests = [(test["test-name"], test["passed"], test["score"], test["max-score"]) for test in result.pop("tests")]
    assert repr(tests) == "[('double', False, 5, 10), ('dearest', True, 20, 20)]"
    named = {"classroom": "stats", "assignment": "hw", "submission": "submit/1", "commit": "c", "release": "r"}
    assert result == named | {"schema": "classroom50/result/v1", "review": "c", "score": 25, "max-score": 30}


@pytest.mark.parametrize("linter", [["actionlint"], ["zizmor", "--offline", "--strict-collection"]], ids=str)
def test_every_workflow_passes_the_linters(generated, tmp_path, linter):
    if not shutil.which(linter[0], path=PATH):
        pytest.skip(f"{linter[0]} is not installed")
    everything = Repo(tmp_path, generated["open"] | generated["official"] | generated["template"])
    for folder, action in ((everything.folder, ".grader/action.yml"), (ROOT, "action.yml")):
        inputs = [str(path) for path in folder.glob(".github/workflows/*.yml")] + [action] * (linter[0] == "zizmor")
        done = subprocess.run([*linter, *inputs], cwd=folder, env={"PATH": PATH}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_this_repository_uses_the_set_up_that_it_generates():
    assert (ROOT / "action.yml").read_bytes() == setups.render("action.yml", install=".", python="3.11")
    workflow = setups.render("grade.yml", action="./", pass_mark="100")
    assert (ROOT / ".github/workflows/grade.yml").read_bytes() == workflow


def test_the_carried_wheel_is_whole_and_holds_no_solutions():
    (name, data), (_, requirements) = carried_grader(["yaml"]).items()
    assert requirements.lower().startswith(f"./{name}\n".encode()) and b"pyyaml==" in requirements.lower()
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        *rows, _ = csv.reader(wheel.read(wheel.namelist()[-1]).decode().splitlines())
        for path, digest, _ in rows:
            assert base64.urlsafe_b64decode(digest[7:] + "=") == hashlib.sha256(wheel.read(path)).digest()
        assert len(rows) == len(wheel.namelist()) - 1 and "grader/gradebook/schema.sql" in wheel.namelist()
        assert not [path for path in wheel.namelist() if "essentials" in path]
    with pytest.raises(UserError, match="not installed"):
        carried_grader(["no_such_module"])


def test_a_set_up_never_writes_over_the_instructors_own_file(tmp_path, capsys):
    write(tmp_path, COURSE | {".gitlab-ci.yml": "mine"})
    for more, status in (([], 2), (["--replace"], 0)):
        with pytest.raises(SystemExit) as stop:
            main(["setup", "gitlab", "--course", str(tmp_path), *more])
        assert stop.value.code == status
        assert ((tmp_path / ".gitlab-ci.yml").read_text() == "mine") == (not (tmp_path / ".grader").exists())
        assert (tmp_path / ".grader").exists() == bool(more)
