"""One student's feedback page."""

from grader.feedback.card import card
from grader.judging.key import Key
from grader.reports.markdown import render_markdown
from grader.reports.page import render_page
from grader.results import Standing


def feedback_page(key: Key, standing: Standing, simulated: bool = False) -> str:
    """A page that needs no other file. It shows nothing that is for the instructor alone."""
    return render_page(
        "feedback.html",
        title=key.title or key.assignment,
        standing=standing,
        cards=[card(verdict, render_markdown) for verdict in standing.verdicts],
        simulated=simulated,
    )
