"""results.json: the class's results for other programs."""

import json
from collections.abc import Iterable

from grader.judging.key import Key
from grader.reports.tally import ClassTally, Entry
from grader.results import Standing
from grader.submissions.submission import Skipped

FORMAT = 1


def results_json(key: Key, standings: Iterable[Standing], skipped: Iterable[Skipped] = ()) -> str:
    """The file's text. Students are in order of id, one a line, so that a regrade gives a readable diff."""
    return tally_json(ClassTally(key, standings), skipped)


def tally_json(tally: ClassTally, skipped: Iterable[Skipped] = ()) -> str:
    head = {
        "format": FORMAT,
        "assignment": tally.key.assignment,
        "title": tally.key.title,
        "max_score": _number(tally.key.max_score),
        "skipped": [{"source": source, "reason": why} for source, why in sorted((s.source, s.reason) for s in skipped)],
    }
    # Student by student, since the whole class as dictionaries takes several times the memory of its text.
    lines = ",\n".join(json.dumps(_submission(entry), allow_nan=False) for entry in tally.entries)
    return f'{json.dumps(head).removesuffix("}")}, "submissions": [\n{lines}\n]}}\n'


def _submission(entry: Entry) -> dict[str, object]:
    standing, override = entry.standing, entry.standing.override
    return {
        "student": standing.student.id,
        "name": standing.student.name,
        "status": standing.status,
        "message": standing.message,
        "score": _number(entry.score),
        "max_score": _number(standing.max_score),
        "total": _number(entry.total),
        "unmarked": _number(entry.unmarked),
        "late": standing.late,
        "penalty": _number(standing.penalty),
        "override": override and {"score": _number(override.score), "reason": override.reason},
        "submitted_at": standing.submitted_at and standing.submitted_at.isoformat(),
        "source": standing.source,
        "commit": standing.commit,
        "notes": standing.notes,
        "flags": standing.flags,
        "feedback": f"feedback/{entry.page}",
        "exercises": [
            {
                "name": result.name,
                "status": result.status,
                "mistake": result.mistake,
                "score": _number(result.score),
                "max_score": _number(result.max_score),
                "message": result.message,
            }
            for result in entry.results
        ],
    }


def _number(value: float | None) -> float | None:
    if value is None:
        return None
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded
