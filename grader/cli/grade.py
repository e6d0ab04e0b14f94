"""`grader grade`: run a class's notebooks and write grades, feedback and a report."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from . import options

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH...", help="Notebooks, folders or LMS zips. With none, regrade the gradebook."),
]
Roster = Annotated[Path | None, typer.Option(metavar="FILE", help="The class list, so that absentees show as missing.")]
Rerun = Annotated[bool, typer.Option("--rerun", help="Run these notebooks again even if nothing has changed.")]
Replace = Annotated[bool, typer.Option("--replace", help="Count these attempts even where later ones are on record.")]
NotebookSize = Annotated[int | None, typer.Option(metavar="MIB", min=1, max=100, help="Limit on a notebook's file.")]
FilesSize = Annotated[int | None, typer.Option(metavar="MIB", min=1, help="Limit on a student's other files together.")]
ArchiveSize = Annotated[int | None, typer.Option(metavar="MIB", min=1, help="Limit on a student's own zip.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the notebooks on this Dask cluster.")]


def grade(
    assignment: options.Assignment,
    paths: Paths = None,
    course: options.CourseDir = None,
    out: options.Out = options.DEFAULT_OUT,
    roster: Roster = None,
    jobs: options.Jobs = None,
    rerun: Rerun = False,
    replace: Replace = False,
    cell_timeout: options.CellTimeout = None,
    call_timeout: options.CallTimeout = None,
    notebook_timeout: options.NotebookTimeout = None,
    memory: options.Memory = None,
    processes: options.Processes = None,
    disk: options.Disk = None,
    output: options.Output = None,
    answer_size: options.AnswerSize = None,
    notebook_size: NotebookSize = None,
    files_size: FilesSize = None,
    archive_size: ArchiveSize = None,
    unconfined: options.Unconfined = False,
    cold: options.Cold = False,
    scheduler: Scheduler = None,
) -> None:
    """Grade notebooks, folders or LMS zips.

    Exits 0 when every submission has a result, 2 for a usage or set-up error, and 3 if the grader failed on any.
    """
    from grader.cluster import on_cluster
    from grader.course import find_course
    from grader.grading import Options, grade_paths
    from grader.submissions import Sizes

    from .summary import summarise, watching

    limits = options.given(
        cell_timeout=cell_timeout,
        call_timeout=call_timeout,
        notebook_timeout=notebook_timeout,
        memory=memory,
        processes=processes,
        disk=disk,
        output=output,
        answer=answer_size,
    )
    given = options.given(notebook=notebook_size, files=files_size, archive=archive_size)
    sizes = Sizes(**{name: mebibytes << 20 for name, mebibytes in given.items()})
    how = Options(jobs, limits, sizes, confined=not unconfined, warm=not cold, rerun=rerun, replace=replace)
    with watching() as progress, nullcontext(how) if scheduler is None else on_cluster(scheduler, how) as how:
        graded = grade_paths(find_course(course), assignment, paths or (), out, how, progress, roster)
    summarise(graded)
    raise typer.Exit(graded.exit_code)
