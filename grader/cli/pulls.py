"""`grader ci` and `grader pulls`: feedback on one pull request, and the official grade of a class's."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.errors import UserError

from . import options

TOKEN = "GRADER_GITHUB_TOKEN"


def _percentage(text: str) -> float:
    number = float(str(text).strip().removesuffix("%"))
    if not (number == 0 or 1 < number <= 100):  # 0.8 would pass nearly anything
        raise typer.BadParameter("give a percentage up to 100, such as 80")
    return number


def _repositories(patterns: list[str]) -> list[str]:
    if odd := [each for each in patterns if not re.fullmatch(r"[\w.-]+/[\w.*-]+", each, re.ASCII)]:
        raise typer.BadParameter(f"write {odd[0]!r} as OWNER/NAME, with * for any text in the name")
    return patterns


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/[\w./-]*)?", url, re.ASCII):
        raise typer.BadParameter("give the API's whole address, such as https://HOST/api/v3")
    return url


PassMark = Annotated[
    float, typer.Option(metavar="PERCENT", parser=_percentage, help="The share of the points shown that passes.")
]
Repositories = Annotated[
    list[str],
    typer.Option(
        "--repos", metavar="OWNER/NAME", callback=_repositories, help="May be repeated, and may hold *, in quotes."
    ),
]


def ci(
    base: Annotated[str, typer.Option(metavar="REF", help="The branch that the pull request is made to.")],
    head: Annotated[str, typer.Option(metavar="REF", help="The pull request's last commit.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the summary, JUnit XML and feedback.")] = (
        options.DEFAULT_OUT
    ),
    course: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The course. Default: the base's, else the bundled one.")
    ] = None,
    student: Annotated[str, typer.Option(metavar="NAME", help="The author. Other students' files are flagged.")] = "",
    pass_mark: PassMark = 100,
    cell_timeout: options.CellTimeout = None,
    memory: options.Memory = None,
    unconfined: options.Unconfined = False,
) -> None:
    """Grade the notebooks that a pull request changes.

    Exits 1 below the pass mark, 2 for a usage or set-up error, and 3 if the grader itself failed.
    """
    # `python -m` puts the current folder first on the path, where the head may have left a numpy.py.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd().resolve()]

    import traceback

    from grader.grading import Options
    from grader.integrations.git import find_repository
    from grader.integrations.job import harmless, report
    from grader.integrations.pull_request import grade_pull_request

    how = Options(limits=options.given(cell_timeout=cell_timeout, memory=memory), confined=not unconfined)
    try:
        repository = find_repository(Path.cwd())
        outcome = grade_pull_request(
            repository, base, head, out=out, pass_mark=pass_mark, course_path=course, author=student, options=how
        )
        report(outcome, out)
    except UserError as error:
        raise UserError(harmless(str(error))) from None
    except Exception:  # Python's own exit status would read as "below the pass mark"
        print(*map(harmless, traceback.format_exc().splitlines()), sep="\n", file=sys.stderr)
        raise typer.Exit(3) from None
    raise typer.Exit(outcome.exit_code)


def pulls(
    assignment: options.Assignment,
    repos: Repositories,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="The class list, with a github column.")] = None,
    pass_mark: PassMark = 100,
    post: Annotated[bool, typer.Option(help="Whether students get the status and the comment.")] = True,
    api: Annotated[
        str, typer.Option(metavar="URL", callback=_address, help="For GitHub Enterprise Server.")
    ] = "https://api.github.com",
    jobs: options.Jobs = None,
) -> None:
    """Grade a class's open pull requests on GitHub.

    Records each commit in the gradebook, and posts a status and a comment. The token is read from
    GRADER_GITHUB_TOKEN. Exits 3 if anything was not fetched, graded or posted; the next run tries again.
    """
    from grader.course import find_course
    from grader.execution import confinement_problem
    from grader.grading import Options
    from grader.integrations.github import Host
    from grader.integrations.job import harmless
    from grader.integrations.official import grade_pulls

    from .summary import watching

    found = find_course(course)
    found.require(assignment)
    if problem := confinement_problem():  # there is no --unconfined, as a notebook could then read the token
        raise UserError(f"Students' code cannot be confined here ({problem}); run this in WSL 2 or a Linux container.")
    token = os.environ.pop(TOKEN, "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(f"Set {TOKEN} to a personal access token for the students' repositories.")
    host, how = Host(token, api), Options(jobs)
    with watching() as progress:
        done = grade_pulls(
            found,
            assignment,
            host,
            repos,
            out,
            pass_mark=pass_mark,
            post=post,
            roster=roster,
            options=how,
            progress=progress,
        )
    graded = done.graded
    lines = [f"{assignment}: {len(graded.standings):,} in the gradebook, {graded.ran:,} run now."]
    lines += [f"{each.student.id}: {each.message}" for each in graded.standings if each.message]
    print(*map(harmless, [*lines, *done.remarks, *done.failures, f"Report: {graded.report}"]), sep="\n")
    raise typer.Exit(done.exit_code)
