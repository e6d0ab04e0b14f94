"""What the terminal shows of a run: its progress, and a few lines when it is over."""

import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from statistics import mean
from typing import Any

import typer

from grader.feedback.wording import counted
from grader.gradebook.history import Change, points
from grader.grading import Graded, Progress
from grader.results import Standing, SubmissionStatus
from grader.submissions import Skipped

MOST_LINES = 20


def say(text: str = "") -> None:
    """File names and ids come from students, so their control characters are shown, not obeyed."""
    typer.echo("".join(each if each.isprintable() else ascii(each)[1:-1] for each in text))


class _Bar(Progress):
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._bar: Any = None

    def waiting(self) -> None:
        typer.echo("Waiting for another run on this assignment to finish.", err=True)

    def advance(self, done: int, total: int) -> None:
        if self._bar is None and total and sys.stderr.isatty():
            from rich import console, progress

            columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
            bar = progress.Progress(
                "Grading", *columns, console=console.Console(stderr=True), transient=True, refresh_per_second=4
            )
            self._bar = self._stack.enter_context(bar)
            bar.add_task("")
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)


@contextmanager
def watching() -> Iterator[Progress]:
    """A progress bar on a terminal. Ctrl-C and `kill` both end the run tidily, with exit code 130."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with ExitStack() as stack:
            yield _Bar(stack)
    except KeyboardInterrupt:
        typer.echo("Stopped. What was graded is kept; run the same command to carry on.", err=True)
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, previous)


def summarise(graded: Graded) -> None:
    everyone, assignment = graded.standings, graded.key.assignment
    statuses = Counter(each.status for each in everyone)
    counts = [f"{statuses[each]:,} {each.replace('_', ' ')}" for each in SubmissionStatus if statuses[each]]
    work = f"{counted(graded.ran, 'notebook')} run" + (
        f", {graded.rejudged:,} judged without a run" if graded.rejudged else ""
    )
    say(f"{assignment}: {', '.join(counts) or 'no submissions'} ({work}).")
    if scores := [each.score for each in everyone if each.score is not None]:
        say(f"Mean score {mean(scores):.1f} of {graded.key.max_score:g}, from {min(scores):g} to {max(scores):g}.")
    if waiting := sum(bool(each.unmarked) for each in everyone):
        say(f"Written answers wait for marking in {counted(waiting, 'submission')}: run `grader review {assignment}`.")
    for status, title in ((SubmissionStatus.UNREADABLE, "Unreadable"), (SubmissionStatus.GRADER_FAULT, "Not graded")):
        _list(title, [f"{each.student.id}: {each.message}" for each in everyone if each.status == status])
    _list("Skipped", _skipped(graded.skipped))
    _list("Not on the roster", [f"{each.id} {each.name}".strip() for each in graded.not_on_roster], "grades.csv")
    list_flags(everyone)
    _list("Extensions that match nobody, or several students", graded.unmatched_extensions, "`grader policy`")
    list_changes(graded.changes)
    say(f"Report: {graded.report}")


def _skipped(files: Sequence[Skipped]) -> list[str]:
    """A line for each reason, so that a hundred receipts cannot hide one stray notebook."""
    sources = defaultdict(list)
    for each in files:
        sources[each.reason].append(each.source)
    return [
        f"{', '.join(found[:3])}{f' and {len(found) - 3:,} more' if len(found) > 3 else ''}: {reason}"
        for reason, found in sources.items()
    ]


def list_flags(everyone: Sequence[Standing]) -> None:
    _list("To look at", [f"{each.student.id}: {flag}" for each in everyone for flag in each.flags])


def list_changes(changes: Sequence[Change]) -> None:
    lines = [f"{each.student}: {points(each.before)} to {points(each.after)} ({each.why})" for each in changes]
    _list("Scores changed", lines, "`grader history`")


def _list(title: str, lines: Sequence[str], rest: str = "the report") -> None:
    if lines:
        say(f"{title}:")
    for line in lines[:MOST_LINES]:
        say(f"  {line}")
    if len(lines) > MOST_LINES:
        say(f"  and {len(lines) - MOST_LINES:,} more; see {rest}")
