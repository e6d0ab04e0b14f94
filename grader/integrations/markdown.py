"""A pull request's result as Markdown, for a job summary or a comment. Students' text stands only in code."""

import re
import textwrap
from collections.abc import Iterator

from grader.feedback import verdict_text
from grader.feedback.wording import counted, look, out_of
from grader.judging.verdict import Status

from .pull_request import Outcome
from .shown import Shown

SUMMARY_BYTES = 1_000_000  # GitHub drops a step's summary over 1 MiB
COMMENT_BYTES = 60_000  # and refuses a comment over 65,536 characters
NOTHING_CHANGED = "No notebook changed, so there is nothing to grade."
NOTHING_GRADED = "No notebook was graded."
MOST_FLAGS = 20

_LONGEST_BLOCK = 6_000
_COLUMNS = 100  # what a comment shows without scrolling
_CUT = "There is more than fits here. Mend the above, and the rest will show."


def outcome_markdown(outcome: Outcome, most_bytes: int = SUMMARY_BYTES) -> str:
    """Whole blocks are left off the end, so a cut never opens a student's text to the renderer."""
    kept, room = [], most_bytes - len(_CUT) - 2
    for block in _blocks(outcome):
        room -= len(block.encode()) + 2
        if room < 0:
            kept.append(_CUT)
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def why_no_results(outcome: Outcome) -> str:
    return NOTHING_GRADED if any(flag.path.endswith(".ipynb") for flag in outcome.flags) else NOTHING_CHANGED


def printable(text: str) -> str:
    """One line, with no control character and nothing that XML or UTF-8 cannot hold."""
    return "".join(each if each.isprintable() else "\ufffd" for each in text)


def _blocks(outcome: Outcome) -> Iterator[str]:
    if not outcome.results:
        yield why_no_results(outcome)
    for result in outcome.results:
        yield f"## {_code(result.path)}: {result.headline}"
    if flags := outcome.flags:
        lines = [f"- {_code(flag.path)} {flag.reason.replace('<', '&lt;')}." for flag in flags[:MOST_FLAGS]]
        more = [f"- and {counted(len(flags) - MOST_FLAGS, 'more file')}."] if len(flags) > MOST_FLAGS else []
        yield "\n".join(["**Flagged changes**\n", *lines, *more])
    for result in outcome.results:
        if len(outcome.results) > 1:
            yield f"### {_code(result.path)}"
        yield from _details(result)
    yield f"Commit {outcome.commit}."


def _details(result: Shown) -> Iterator[str]:
    standing = result.standing
    if standing.message:
        yield _fenced(standing.message)
    if standing.verdicts:
        rows = [
            f"| {_code(each.name)} | {out_of(each)} | {look(each.status).sign} {look(each.status).label} |"
            for each in standing.verdicts
        ]
        yield "\n".join(["| Exercise | Points | Verdict |", "|---|--:|---|", *rows])
    if result.held_back:
        yield f"Choices and written answers ({counted(result.held_back, 'point')}) are left out of this score."
    for verdict in standing.verdicts:
        if verdict.status not in (Status.CORRECT, Status.NOT_ATTEMPTED) or verdict.notes:
            yield _fenced(verdict_text(verdict))
    if blank := [f"{each.name}: {each.message}" for each in standing.verdicts if each.status == Status.NOT_ATTEMPTED]:
        yield _fenced("\n".join(blank))
    if standing.notes:
        yield _fenced("\n".join(standing.notes))


def _code(text: str) -> str:
    return "`" + printable(text[:300]).replace("`", "'") + "`"


def _fenced(text: str) -> str:
    """Code is not wrapped on the page, so long hints are wrapped here."""
    lines = []
    for line in map(printable, text[:_LONGEST_BLOCK].splitlines()):
        lines += textwrap.wrap(line, _COLUMNS, subsequent_indent="  | " if line.startswith("  |") else "  ")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", "\n".join(lines)))])
    return "\n".join([f"{fence}text", *lines, fence])
