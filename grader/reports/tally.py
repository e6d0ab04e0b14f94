"""Gather what the class's reports need from each standing, so that the standing itself can be let go."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from grader.judging.key import Key
from grader.judging.verdict import Status, Verdict
from grader.reports.names import folded, page_name
from grader.results import Standing

_SAMPLE_LENGTH = 1_500


@dataclass(frozen=True, slots=True)
class Result:
    """A verdict without its code, cases and example."""

    name: str
    status: Status
    mistake: str | None
    score: float | None
    max_score: float
    message: str


@dataclass(frozen=True)
class Entry:
    """One student. `standing` has lost its verdicts, so the figures derived from them are kept beside it."""

    standing: Standing
    page: str
    earned: float
    score: float | None
    total: float | None
    unmarked: float
    results: tuple[Result, ...]


@dataclass
class Cluster:
    """Students whose answers to one exercise go wrong alike, in a way that no known mistake explains."""

    members: list[Entry] = field(default_factory=list)
    sample: Verdict | None = None


class ClassTally:
    """The class so far, in a few kilobytes a student."""

    def __init__(self, key: Key, standings: Iterable[Standing] = ()) -> None:
        self.key = key
        self.clusters: defaultdict[tuple[str, str], Cluster] = defaultdict(Cluster)
        self._entries: list[Entry] = []
        self._pages: set[str] = set()
        for standing in standings:
            self.add(standing)

    @property
    def entries(self) -> list[Entry]:
        return sorted(self._entries, key=lambda entry: entry.standing.student.id)

    def add(self, standing: Standing) -> str:
        """Count one student, and return the name under feedback/ by which the class report links to their page."""
        page = page_name(standing.student.id, self._pages)
        self._pages.add(folded(page))
        entry = Entry(
            replace(standing, verdicts=()),
            page,
            standing.earned,
            standing.score,
            standing.total,
            standing.unmarked,
            tuple(_result(verdict) for verdict in standing.verdicts),
        )
        self._entries.append(entry)
        for verdict in standing.verdicts:
            if verdict.fingerprint and verdict.status in (Status.WRONG, Status.RAISED):
                cluster = self.clusters[verdict.name, verdict.fingerprint]
                cluster.members.append(entry)
                if len(cluster.members) == 2:  # most wrong answers stay alone, and their code is never shown
                    cluster.sample = replace(verdict, code=_cut(verdict.code), example=None, cases=())
        return page


def _result(verdict: Verdict) -> Result:
    # Names and hints recur throughout a class; interned, each is held once.
    name, message = sys.intern(verdict.name), sys.intern(verdict.message)
    return Result(name, verdict.status, verdict.mistake, verdict.score, verdict.max_score, message)


def _cut(code: str) -> str:
    return code if len(code) <= _SAMPLE_LENGTH else code[:_SAMPLE_LENGTH] + "\n…"
