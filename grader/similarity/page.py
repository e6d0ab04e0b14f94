"""Show a ranking: as a page with each pair's work side by side, and as JSON."""

import json
from collections.abc import Set

from markupsafe import Markup, escape

from grader.feedback.markup import highlighted
from grader.feedback.wording import counted
from grader.judging.key import Key
from grader.reports.page import render_page
from grader.similarity.ranking import Pair, Ranking
from grader.similarity.traits import Piece


def similar_page(key: Key, ranking: Ranking, simulated: bool = False) -> str:
    title = key.title or key.assignment
    return render_page("similar.html", title=title, ranking=ranking, simulated=simulated, lines=_lines, summary=summary)


def similar_json(key: Key, ranking: Ranking) -> str:
    pairs = [
        {
            "students": [student.id for student in pair.students],
            "score": round(pair.score, 2),
            "passages": [
                {
                    "kind": passage.pieces[0].kind,
                    "names": [piece.name for piece in passage.pieces],
                    "overlap": round(passage.overlap, 2),
                    "others": passage.others,
                }
                for passage in pair.passages
            ],
            "wrong_answers": [{"exercise": error.exercise, "others": error.others} for error in pair.errors],
        }
        for pair in ranking.pairs
    ]
    head = {"format": 1, "assignment": key.assignment, "compared": ranking.compared}
    return json.dumps(head | {"typical": round(ranking.typical, 2), "pairs": pairs}, indent=1) + "\n"


def summary(pair: Pair) -> str:
    """Such as "9 code passages, 1 rare wrong answer"."""
    kinds = [passage.pieces[0].kind for passage in pair.passages]
    counts = {
        "code passage": kinds.count("code"),
        "comment": kinds.count("comments"),
        "written answer": kinds.count("text"),
        "rare wrong answer": len(pair.errors),
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


def _lines(piece: Piece, shared: Set[int]) -> list[tuple[Markup, bool]]:
    """Each line of the piece, and whether a shared part starts or ends on it."""
    marked = {line for trait in shared for line in piece.traits[trait]}
    html = escape(piece.source) if piece.kind == "text" else highlighted(piece.source)
    lines = [(line, number in marked) for number, line in enumerate(html.split("\n"), 1)]
    if piece.kind != "code":
        return lines
    spans = piece.traits.values()
    return lines[min(first for first, _ in spans) - 1 : max(last for _, last in spans)]
