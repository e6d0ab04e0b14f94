"""A pile as HTML: the answer, and beside it what the marker needs to weigh it."""

from markupsafe import Markup

from grader.feedback.card import card
from grader.feedback.markup import templates
from grader.gradebook import Register, contents, counting
from grader.gradebook.judged import read_verdict
from grader.judging.key import ExerciseKey
from grader.judging.verdict import Kind
from grader.notebooks import read_notebook
from grader.reports.markdown import render_markdown

from .piles import Pile
from .saved import saved_cells

MOST_COMPARED = 60
MOST_VERSIONS = 12


def show_pile(register: Register, exercise: ExerciseKey, pile: Pile, *, everything: bool) -> dict[str, str]:
    first, *others = pile.students
    verdict = read_verdict(register, first, exercise.name, example=True)
    beside = templates("grader.review").get_template("beside.html")
    written = exercise.kind == Kind.WRITTEN
    answer = card(verdict)
    if written and verdict.code:
        essay = Markup(render_markdown(verdict.code))
        note = verdict.message if f"({exercise.name})" in verdict.message else ""  # its cell is gone
        answer = Markup('<div class="essay">{}</div><p class="small">{}</p>').format(essay, note)
    if (written or everything) and (attempt := counting(register, first)):
        notebook = read_notebook(contents(register, attempt).notebook)
        cells = saved_cells(notebook, exercise.name, everything=everything)
        return {"answer": answer, "beside": beside.render(cells=cells, versions=None, everything=everything)}
    codes = dict.fromkeys(read_verdict(register, each, exercise.name).code for each in others[:MOST_COMPARED])
    versions = [code for code in codes if code != verdict.code][:MOST_VERSIONS]
    return {"answer": answer, "beside": beside.render(cells=None, versions=versions, size=len(pile.students))}
