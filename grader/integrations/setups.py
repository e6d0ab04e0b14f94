"""The files of each ready set-up, by their paths."""

import json
import shlex
import sys
import tempfile
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from grader.course import Course
from grader.course.scaffold import FOLDERS
from grader.course.worked import worked_notebook
from grader.errors import UserError
from grader.handout import write_handout
from grader.notebooks import write_notebook
from grader.sheets import save

from .gradescope import TERMS, Terms
from .shown import HELD_BACK
from .wheel import carried_grader, files_in, zipped

Files = dict[str, bytes]


class _Template(Template):
    delimiter = "@@"  # shell and workflows have their own use for $


def open_course(course: Course, pass_mark: float) -> Files:
    return _for_github("grade.yml", action="./.grader", pass_mark=f"{pass_mark:g}") | _in_grader_folder(
        course, {"action.yml": render("action.yml", install="-r requirements.txt")}
    )


def gitlab(course: Course, pass_mark: float) -> Files:
    return {".gitlab-ci.yml": render("gitlab-ci.yml", pass_mark=f"{pass_mark:g}")} | _in_grader_folder(course, {})


def official(course: Course, assignments: Sequence[str], repositories: Sequence[str], pass_mark: float) -> Files:
    for name in assignments:
        course.require(name)
    fields = {
        "assignments": shlex.join(assignments),
        "repositories": shlex.join(word for pattern in repositories for word in ("--repos", pattern)),
        "pass_mark": f"{pass_mark:g}",
    }
    return _for_github("official.yml", **fields) | _in_grader_folder(course, {"gradebook.sh": render("gradebook.sh")})


def student_template() -> Files:
    """What goes beside a handout."""
    return _for_github("feedback.yml")


def classroom50(course: Course, assignment: str) -> Files:
    """The bundle is public, so it holds only what the handout does."""
    with tempfile.TemporaryDirectory() as folder:
        handout = {path.name: path.read_bytes() for path in write_handout(course, assignment, Path(folder))}
    exercises = course.public_key(assignment).exercises
    scored = [each for each in exercises if each.kind not in HELD_BACK and each.cases and not each.form_only]
    # Scores there are whole numbers, so half points are counted in tenths.
    scores = [each.points * share for each in scored for share in (1, *(known.credit for known in each.mistakes))]
    scale = next((times for times in (1, 10) if all(round(score * times, 6) % 1 == 0 for score in scores)), 100)
    terms = {"assignment": assignment, "scale": scale, "points": {each.name: each.points for each in scored}}
    needed = handout["requirements.txt"].splitlines(keepends=True)
    return {name: data for name, data in handout.items() if name.startswith(f"{assignment}_checker.")} | {
        "autograder.py": render("autograder.py"),
        "requirements.txt": b"".join(line for line in needed if not line.startswith((b"jupyterlab", b"ipykernel"))),
        "terms.json": json.dumps(terms, indent=1).encode(),
    }


def gradescope_zip(course: Course, terms: Terms) -> bytes:
    solutions = course.solutions(terms.assignment)
    parts = {f"course/{part}/{name}": data for part in FOLDERS for name, data in files_in(course.root / part).items()}
    own = {name: render(name) for name in ("setup.sh", "run_autograder")}
    own |= {"terms.json": TERMS.dump_json(terms, indent=1), "worked.ipynb": write_notebook(worked_notebook(solutions))}
    return zipped(own | carried_grader(solutions.settings.packages) | parts)


def write_files(folder: Path, contents: Mapping[str, bytes], replace: bool = False) -> list[Path]:
    """Writes nothing if that would lose a file of the instructor's."""
    wanted = {folder / name: data for name, data in contents.items()}
    for path, data in wanted.items():
        if not replace and path.is_file() and path.read_bytes() != data:
            raise UserError(f"{path} is there already, and differs; move it away, or pass --replace.")
    for path, data in wanted.items():
        save(path, data)
    return list(wanted)


def render(name: str, **fields: str) -> bytes:
    """The Python is the one that runs here, which the pinned libraries are known to suit."""
    template = _Template((files(__package__) / "templates" / name).read_text(encoding="utf-8"))
    return template.substitute({"python": "{}.{}".format(*sys.version_info)} | fields).encode()


def _for_github(workflow: str, **fields: str) -> Files:
    return {f".github/workflows/{workflow}": render(workflow, **fields), ".github/zizmor.yml": render("zizmor.yml")}


def _in_grader_folder(course: Course, others: Files) -> Files:
    modules = [module for name in course.assignments for module in course.solutions(name).settings.packages]
    return {f".grader/{name}": data for name, data in (carried_grader(modules) | others).items()}
