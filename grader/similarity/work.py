"""One student's work, as far as it can be compared with another's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from grader.judging.verdict import Kind, Status, Verdict
from grader.similarity.traits import Piece, cell_pieces, text_piece
from grader.submissions.submission import Student

MAX_PIECES = 1_000  # of code, in one notebook


@dataclass(frozen=True)
class Work:
    student: Student
    pieces: tuple[Piece, ...]
    wrong: Mapping[str, str]  # the fingerprint of each wrong answer, by exercise


def work_of(student: Student, code: Iterable[str], verdicts: Iterable[Verdict] = ()) -> Work:
    """`code` is every code cell, since copied work may sit in a cell of its own, away from any answer."""
    found = islice((piece for cell in code for piece in cell_pieces(cell)), MAX_PIECES)
    pieces = list({frozenset(piece.traits): piece for piece in found}.values())  # a repeated cell counts once
    wrong = {}
    for verdict in verdicts:
        if verdict.kind == Kind.WRITTEN:
            pieces.append(text_piece(verdict.name, verdict.code))
        elif verdict.fingerprint and _is_wrong(verdict):
            wrong[verdict.name] = verdict.fingerprint
    return Work(student, tuple(pieces), wrong)


def _is_wrong(verdict: Verdict) -> bool:
    # A choice has so few wrong answers that sharing one says nothing.
    return verdict.kind != Kind.CHOICE and verdict.status in (Status.MISTAKE, Status.WRONG)
