"""Judge on a public key, and claim no more than a public key can show."""

import re
from collections.abc import Callable
from dataclasses import replace

from ..answers.run import Run
from ..judging.judge import UNTOUCHED, Deviations, judge
from ..judging.key import Key
from ..judging.verdict import Status, Verdict
from ..notebooks import Notebook

CELL_NUMBER = re.compile(r"\b([Cc]ell) (\d+)\b")


def public_verdicts(key: Key, notebook: Notebook, run: Run) -> tuple[Verdict, ...]:
    """The student's code is left out, as they have it before them, and so is the instructor's fingerprint."""
    builds_on: dict[str, list[str]] = {}

    def cannot_follow(name: str, deviations: Deviations) -> None:
        builds_on.setdefault(name, list(deviations))

    verdicts = []
    for verdict in judge(key, notebook, run, cannot_follow):
        if earlier := builds_on.get(verdict.name):
            listed = " and ".join(f"`{name}`" for name in earlier)
            verdict = undecided(
                verdict,
                f"This builds on {listed}, so it cannot be judged here until that is right and unrounded. "
                "The grader follows your own earlier value, and takes no points twice for one slip.",
            )
        message = "" if verdict.message == UNTOUCHED else verdict.message  # the status says as much
        verdicts.append(replace(verdict, message=message, code="", fingerprint=""))
    return tuple(verdicts)


def undecided(verdict: Verdict, why: str) -> Verdict:
    return Verdict(verdict.name, verdict.kind, Status.NEEDS_MARKING, None, verdict.max_score, why, title=verdict.title)


def falls_short(verdict: Verdict) -> bool:
    return verdict.status not in (Status.CORRECT, Status.NEEDS_MARKING)


def reworded(verdict: Verdict, reword: Callable[[str], str]) -> Verdict:
    notes = tuple(map(reword, verdict.notes))
    return replace(verdict, message=reword(verdict.message), error=reword(verdict.error), notes=notes)
