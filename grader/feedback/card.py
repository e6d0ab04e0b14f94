"""A verdict as an HTML card: the same in a notebook and on the feedback page."""

from collections.abc import Callable
from functools import cache

from markupsafe import Markup

from ..judging.verdict import Kind, Status, Verdict
from .markup import asset, templates
from .plot import draw

_PACKAGE = __name__.rpartition(".")[0]


def verdict_html(verdict: Verdict) -> str:
    """A card with its own styles, which takes its colours from the notebook around it."""
    return f"<style>{card_style()}</style>{card(verdict)}"


@cache
def card_style() -> str:
    return asset(_PACKAGE, "card.css")


def card(verdict: Verdict, markdown: Callable[[str], str] | None = None) -> Markup:
    """A card for a page that holds `card_style`. `markdown` turns a written answer into safe HTML."""
    written = verdict.kind == Kind.WRITTEN
    html = (
        templates(_PACKAGE)
        .get_template("card.html")
        .render(
            verdict=verdict,
            correct=verdict.status == Status.CORRECT,
            folded=verdict.status in (Status.CORRECT, Status.NOT_ATTEMPTED),
            written=written,
            essay=Markup(markdown(verdict.code)) if written and markdown else None,
            draw=draw,
        )
    )
    return Markup(html)
