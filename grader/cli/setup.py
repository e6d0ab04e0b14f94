"""`grader setup`: write what a service needs in order to grade."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.errors import UserError

from . import options
from .course import Secrets, show_proof
from .pulls import TOKEN, PassMark, Repositories

if TYPE_CHECKING:
    from grader.course import Course

app = typer.Typer(
    help="Set up grading on GitHub, GitLab, Classroom 50 or Gradescope.", rich_markup_mode=None, no_args_is_help=True
)

Folder = Annotated[Path, typer.Option("--to", metavar="DIR", help="The folder to write.")]
Replace = Annotated[bool, typer.Option("--replace", help="Write over files that differ, as after an upgrade.")]


class Visibility(StrEnum):
    VISIBLE = "visible"
    AFTER_DUE_DATE = "after_due_date"
    AFTER_PUBLISHED = "after_published"
    HIDDEN = "hidden"


@app.command()
def open_course(course: options.CourseDir = None, pass_mark: PassMark = 100, replace: Replace = False) -> None:
    """Grade pull requests in the course's own repository."""
    from grader.integrations import setups

    found = _own_course(course)
    _write(found.root, setups.open_course(found, pass_mark), replace)
    print("Commit these. Students open pull requests that add submissions/<account>/<assignment>.ipynb.")


@app.command()
def student_template(
    assignment: options.Assignment,
    to: Folder,
    course: options.CourseDir = None,
    secrets: Secrets = 20,
    replace: Replace = False,
) -> None:
    """The handout, with public-case feedback on pull requests."""
    from grader.handout import write_handout
    from grader.integrations import setups

    found = _verified(course, assignment, secrets)
    for path in write_handout(found, assignment, to):
        print(f"Wrote {path}")
    _write(to, setups.student_template(), replace)
    print(f"Push {to} to a repository of its own, and make that a template.")


@app.command()
def official(
    assignments: Annotated[list[str], typer.Argument(metavar="ASSIGNMENT...")],
    repos: Repositories,
    course: options.CourseDir = None,
    pass_mark: PassMark = 100,
    replace: Replace = False,
) -> None:
    """Run `grader pulls` on a schedule, in a private repository."""
    from grader.integrations import setups

    found = _own_course(course)
    _write(found.root, setups.official(found, assignments, repos, pass_mark), replace)
    print(f"Commit these to a private repository, and give it the Actions secret {TOKEN}.")


@app.command()
def gitlab(course: options.CourseDir = None, pass_mark: PassMark = 100, replace: Replace = False) -> None:
    """Grade merge requests in the course's own repository."""
    from grader.integrations import setups

    found = _own_course(course)
    _write(found.root, setups.gitlab(found, pass_mark), replace)
    print("Commit these. Students open merge requests that add submissions/<student>/<assignment>.ipynb.")


@app.command()
def classroom50(
    assignment: options.Assignment,
    to: Folder,
    course: options.CourseDir = None,
    secrets: Secrets = 20,
    replace: Replace = False,
) -> None:
    """A Classroom 50 autograder, with the public cases only."""
    from grader.integrations import setups

    _write(to, setups.classroom50(_verified(course, assignment, secrets), assignment), replace)
    print("Commit these to CLASSROOM/autograders/ASSIGNMENT/ in your classroom50 repository.")


@app.command()
def gradescope(
    assignment: options.Assignment,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: gradescope.zip with the reports.")] = None,
    visibility: Annotated[Visibility, typer.Option(help="When students see their verdicts.")] = Visibility.VISIBLE,
    container: Annotated[int, typer.Option(metavar="MIB", min=768, help="The memory chosen on Gradescope.")] = 768,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
    secrets: Secrets = 20,
) -> None:
    """An autograder zip, with the secret of your gradebook."""
    from grader.gradebook import open_gradebook
    from grader.integrations import setups
    from grader.integrations.gradescope import Terms

    to = to or out / assignment / "gradescope.zip"
    if to.suffix.lower() != ".zip":
        raise UserError(f"{to} is no name for a zip; end it in .zip.")
    found = _verified(course, assignment, secrets)
    with open_gradebook(out, create=True) as book:
        terms = Terms(assignment, book.secret(), visibility.value, container)
    _write(to.parent, {to.name: setups.gradescope_zip(found, terms)}, replace=True)
    to.chmod(0o600)
    print("Upload it under Configure Autograder. It holds the solutions and the secret; keep it from students.")


def _own_course(path: Path | None) -> "Course":
    from grader.course import find_course

    return find_course(path or Path.cwd())


def _verified(path: Path | None, assignment: str, secrets: int) -> "Course":
    from grader.course import find_course
    from grader.verification.verify import verify

    found = find_course(path)
    for proof in verify(found, [assignment], secrets):
        show_proof(proof)
        if proof.flaws:
            raise typer.Exit(1)
    return found


def _write(folder: Path, contents: Mapping[str, bytes], replace: bool) -> None:
    from grader.integrations.setups import write_files

    for path in write_files(folder, contents, replace):
        print(f"Wrote {path}")
