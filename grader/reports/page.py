"""The frame that all pages share: one stylesheet, and a policy that lets nothing else load or run."""

import base64
import hashlib
from functools import cache

from markupsafe import Markup

from grader.feedback.card import card_style
from grader.feedback.markup import asset, templates

_PACKAGE = "grader.reports"


@cache
def stylesheet() -> str:
    """The styles of pages, cards and rendered Markdown. A page's <body> has the class `rg`."""
    return card_style() + asset(_PACKAGE, "page.css")


def render_page(template: str, **values: object) -> str:
    html = templates(_PACKAGE).get_template(template).render(style=Markup(stylesheet()), policy=_policy(), **values)
    # A file name that is not UTF-8 arrives with lone surrogates, which could not be written out.
    return html.encode(errors="replace").decode()


@cache
def _policy() -> str:
    digest = base64.b64encode(hashlib.sha256(stylesheet().encode()).digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
