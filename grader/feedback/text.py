"""Verdicts as plain text, for terminals, test reports and notebooks that show no HTML."""

import re
from collections.abc import Iterable, Sequence

from ..judging.verdict import Example, Preview, Status, Verdict
from .wording import counted, look, out_of, points

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def verdict_text(verdict: Verdict) -> str:
    shown = look(verdict.status)
    lines = [verdict.message] if verdict.message else []
    lines += [f"Note: {note}" for note in verdict.notes]
    if verdict.comment:
        lines.append(f"Marker's comment: {verdict.comment}")
    for word, passed in (("Passed", True), ("Failed", False)):
        names = [case.name + ("" if case.public else " (hidden)") for case in verdict.cases if case.passed == passed]
        if names:
            lines.append(f"{word}: {', '.join(names)}")
    if verdict.example and verdict.status != Status.CORRECT:
        lines += _example(verdict.example)
    if verdict.error:
        lines.append(f"Error: {verdict.error}")
    # With a margin on every line, nothing that a student wrote can pass for a line of the grader's own.
    body = [f"  | {line}".rstrip() for text in lines for line in text.splitlines()]
    return _CONTROLS.sub("\ufffd", "\n".join([f"{verdict.name}: {shown.label} ({out_of(verdict)})", *body]))


def score_table_text(verdicts: Iterable[Verdict]) -> str:
    """One row per exercise and a total. Points that have no score yet are left out of the total, and it says so."""
    verdicts = tuple(verdicts)
    earned = sum(verdict.score or 0 for verdict in verdicts)
    judged = sum(verdict.max_score for verdict in verdicts if verdict.score is not None)
    pending = sum(verdict.max_score for verdict in verdicts if verdict.score is None)
    rows = [
        ("Exercise", "Points", "Verdict"),
        *((verdict.name, out_of(verdict), look(verdict.status).label) for verdict in verdicts),
        (
            "Total",
            f"{points(earned)} / {points(judged)}",
            f"and {counted(pending, 'point')} to come" if pending else "",
        ),
    ]
    header, *body, total = _aligned(rows, "<><")
    rule = "-" * max(len(line) for line in (header, *body, total))
    return "\n".join([header, rule, *body, rule, total])


def _example(example: Example) -> list[str]:
    values = [*example.inputs, ("Expected", example.expected), ("Yours", example.actual)]
    lines = [line for label, value in values if value and value.text for line in _preview(label, value)]
    heading = f"Case {example.case}:" if example.case else "Your answer:"
    return [heading, *(f"  {line}" for line in lines)] if lines else []


def _preview(label: str, preview: Preview) -> list[str]:
    lines = [f"{label}: {preview.text}"]
    if table := preview.table:
        rows = [row for row in (table.columns, *table.rows) if row]
        lines += [f"  {line}" for line in _aligned(rows, ">" * max(map(len, rows), default=0))]
    return lines


def _aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(sides))]
    return [
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=False)).rstrip()
        for row in rows
    ]
