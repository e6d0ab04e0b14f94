"""What a CI job leaves behind: its log, annotations, JUnit XML and files, none of which obeys a student's text."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from grader.feedback import score_table_text, verdict_text
from grader.feedback.wording import out_of
from grader.judging.verdict import Status, Verdict
from grader.reports import ClassTally, feedback_page, tally_json
from grader.sheets import save

from .markdown import MOST_FLAGS, outcome_markdown, printable, why_no_results
from .pull_request import Outcome
from .shown import Shown

MOST_ANNOTATIONS = 10  # of each level; GitHub drops the rest
_LONGEST_MESSAGE = 4_000  # keeps JUnit XML far below GitLab's 30 MB


def report(outcome: Outcome, out: Path) -> None:
    summary_file = os.environ.get("GITHUB_STEP_SUMMARY")
    summary = outcome_markdown(outcome).encode()
    if summary_file:
        with open(summary_file, "ab") as stream:
            stream.write(summary)
    save(out / "summary.md", summary)
    save(out / "junit.xml", junit_xml(outcome))
    by_assignment: dict[str, list[Shown]] = defaultdict(list)
    for result in outcome.results:
        by_assignment[result.key.assignment].append(result)
    for assignment, results in by_assignment.items():
        tally = ClassTally(results[0].key)
        for result in results:
            page = out / assignment / "feedback" / tally.add(result.standing)
            save(page, feedback_page(result.key, result.standing).encode())
        save(out / assignment / "results.json", tally_json(tally).encode())
    print(*log_lines(outcome), sep="\n")
    if summary_file or os.environ.get("GITHUB_ACTIONS") == "true":
        print(*annotations(outcome), sep="\n")


def harmless(line: str) -> str:
    """A runner obeys `::` at the start of a line, and `##[` anywhere."""
    line = printable(line).replace("##[", "## [")
    return f"| {line}" if line.lstrip().startswith("::") else line


def log_lines(outcome: Outcome) -> Iterator[str]:
    lines = [] if outcome.results else [why_no_results(outcome)]
    for result in outcome.results:
        standing = result.standing
        lines += [f"{printable(result.path)}: {result.headline}", ""]
        texts = [standing.message, score_table_text(standing.verdicts) if standing.verdicts else ""]
        texts += [verdict_text(each) for each in standing.verdicts if each.status != Status.CORRECT or each.notes]
        texts += ["\n".join(f"Note: {line}" for line in note.splitlines()) for note in standing.notes]
        lines += [line for text in texts if text for line in (*text.splitlines(), "")]
    lines += [f"Flagged: {flag.path} {flag.reason}." for flag in outcome.flags[:MOST_FLAGS]]
    if len(outcome.flags) > MOST_FLAGS:
        lines.append(f"Flagged: {len(outcome.flags) - MOST_FLAGS:,} more.")
    return map(harmless, lines)


def annotations(outcome: Outcome) -> Iterator[str]:
    errors = []
    for result in outcome.results:
        if result.standing.message:
            errors.append((result.path, result.key.assignment, result.standing.message))
        faulted = [each for each in result.standing.verdicts if each.status != Status.CORRECT]
        faulted.sort(key=lambda each: each.status == Status.NOT_ATTEMPTED)  # hints first, as there is room for few
        errors += [(result.path, f"{each.name} ({out_of(each)})", each.message) for each in faulted]
    warnings = [(flag.path, "Flagged change", f"This file {flag.reason}.") for flag in outcome.flags]
    for level, found in (("error" if outcome.exit_code else "notice", errors), ("warning", warnings)):
        for path, title, message in found[:MOST_ANNOTATIONS]:
            yield f"::{level} file={_property(path)},title={_property(title)}::{_data(message)}"


def junit_xml(outcome: Outcome) -> bytes:
    suites = ElementTree.Element("testsuites")
    for result in outcome.results:
        path, standing = printable(result.path), result.standing
        suite = ElementTree.SubElement(suites, "testsuite", name=path)
        cases = [(each.name, _problem(each), each.message, verdict_text(each)) for each in standing.verdicts]
        if not cases and standing.message:
            cases = [("notebook", "error" if result.is_fault else "failure", standing.message, standing.message)]
        for name, problem, message, text in cases:
            case = ElementTree.SubElement(suite, "testcase", classname=path, name=name, file=path)
            if problem:
                detail = ElementTree.SubElement(case, problem, message=printable(message[:_LONGEST_MESSAGE]))
                detail.text = _lines(text)
        problems = [case[1] for case in cases]
        counts = {"tests": len(cases), "failures": problems.count("failure"), "errors": problems.count("error")}
        suite.attrib.update({name: str(count) for name, count in counts.items()})
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))


def _problem(verdict: Verdict) -> str:
    return {Status.CORRECT: "", Status.GRADER_FAULT: "error"}.get(verdict.status, "failure")


def _lines(text: str) -> str:
    return "\n".join(map(harmless, text[:_LONGEST_MESSAGE].splitlines()))


def _data(text: str) -> str:
    return _lines(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")
