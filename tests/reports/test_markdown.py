import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports.markdown import MAX_FORMULA, MAX_MARKDOWN, render_markdown
from tests.feedback.samples import MARKUP


def words(html):
    return re.sub("<[^>]*>", "", html)


@pytest.mark.parametrize(
    "text", [r"$\frac{a}{b}$", r"$$\frac{a}{b}$$", "\\begin{align}\ny &= \\frac{a}{b}\n\\end{align}"]
)
def test_formulas_become_mathml(text):
    assert "<mfrac>" in render_markdown(text)


def test_symbols_arrive_as_characters():
    assert words(render_markdown(r"$\beta \le \sigma^2$")).strip() == "β≤σ2"


def test_prices_and_comparisons_are_kept_as_typed():
    assert render_markdown("From $5 to $10, as a <b and c> d") == "<p>From $5 to $10, as a &lt;b and c&gt; d</p>\n"


@pytest.mark.parametrize("text", ["$p<a$", r"$\text{p<a}$", r"$\text{<b>p<a</b>}$"])
def test_a_less_than_sign_in_a_formula_loses_nothing(text):
    assert "p&lt;a" in words(render_markdown(text))


@pytest.mark.parametrize("formula", ["x^", "x" * (MAX_FORMULA + 1), r"\newcommand{\a}{xx}\a", r"\left( x"])
def test_a_formula_that_cannot_be_converted_is_shown_as_typed(formula):
    assert f"<code>{formula}</code>" in render_markdown(f"${formula}$")


def test_an_image_is_named_and_not_fetched():
    assert render_markdown("![my plot](plot.png)") == "<p><em>[image: my plot]</em></p>\n"


def test_a_very_long_answer_is_shown_whole():
    assert render_markdown("<" * (MAX_MARKDOWN + 1)).count("&lt;") == MAX_MARKDOWN + 1


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from([MARKUP, "[a](javascript:f())", r"\text{", r"\href{javascript:f()}{x}", *"$$}`\n|"])))
def test_nothing_that_a_student_types_can_run(parts):
    tags = " ".join(re.findall("<[^>]*>", render_markdown("".join(parts))))
    assert not re.search("script|img|svg|style=|class=", tags)
