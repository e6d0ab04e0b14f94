"""The class report, for the instructor."""

import statistics
from collections.abc import Iterable

from grader.judging.key import Key
from grader.judging.verdict import Status
from grader.reports import analysis
from grader.reports.page import render_page
from grader.reports.tally import ClassTally, Entry
from grader.results import Standing, SubmissionStatus
from grader.submissions.submission import Skipped


def class_report(
    key: Key, standings: Iterable[Standing], skipped: Iterable[Skipped] = (), simulated: bool = False
) -> str:
    """A page that links to each student's under feedback/."""
    return tally_report(ClassTally(key, standings), skipped, simulated)


def tally_report(tally: ClassTally, skipped: Iterable[Skipped] = (), simulated: bool = False) -> str:
    key, entries = tally.key, tally.entries
    scores = [entry.score for entry in entries if entry.score is not None]
    figures = analysis.exercise_figures(key, entries)
    mistakes = [mistake for each in figures for mistake in each.mistakes]
    clusters = [cluster for cluster in tally.clusters.values() if cluster.sample]
    return render_page(
        "report.html",
        title=key.title or key.assignment,
        key=key,
        simulated=simulated,
        entries=entries,
        scores=scores,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        bins=analysis.distribution(scores, key.max_score),
        figures=figures,
        teach_again=analysis.teach_again(figures),
        mistakes=sorted(mistakes, key=lambda mistake: -mistake.students),
        clusters=sorted(clusters, key=lambda cluster: -len(cluster.members)),
        attention=[(entry, concerns) for entry in entries if (concerns := _concerns(entry))],
        missing=[entry for entry in entries if entry.standing.status == SubmissionStatus.MISSING],
        unmarked=[each for each in figures if each.statuses[Status.NEEDS_MARKING]],
        skipped=list(skipped),
        Status=Status,
        analysis=analysis,
    )


def _concerns(entry: Entry) -> list[tuple[str, str]]:
    """Why a person should look at this submission, each as a heading and a sentence."""
    standing = entry.standing
    headings = {SubmissionStatus.UNREADABLE: "Unreadable", SubmissionStatus.GRADER_FAULT: "Grader fault"}
    concerns = [(headings[standing.status], standing.message)] if standing.status in headings else []
    for status, heading in ((Status.GRADER_FAULT, "Not graded"), (Status.LIMIT_EXCEEDED, "Over a limit")):
        if results := [result for result in entry.results if result.status == status]:
            names = ", ".join(f"`{result.name}`" for result in results)
            concerns.append((heading, f"{names}: {results[0].message}".removesuffix(": ")))
    return concerns + [("Flagged", flag) for flag in standing.flags if flag != standing.message or not concerns]
