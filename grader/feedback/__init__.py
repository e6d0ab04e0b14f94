"""Show a verdict to its student, as a card or as text. The students' checker carries a copy of this package."""

from .card import verdict_html
from .text import score_table_text, verdict_text

__all__ = ["score_table_text", "verdict_html", "verdict_text"]
