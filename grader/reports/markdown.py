"""Render a student's Markdown as HTML that can run nothing and fetch nothing."""

import html
import re
from collections.abc import Callable
from functools import cache
from typing import Any
from xml.etree.ElementTree import tostring

# Beyond these, text is shown whole, as it was typed. The first is some 8,000 words.
MAX_MARKDOWN = 50_000
MAX_FORMULA = 2_000

# A few macros that use each other can expand without bound.
_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)")
_TAGS = """
    a b blockquote br code del div em h1 h2 h3 h4 h5 h6 hr i li ol p pre s span strong sub sup
    table tbody td th thead tr ul
"""
_MATH_TAGS = """
    math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup
    mtable mtd mtext mtr munder munderover
"""
_MATH_ATTRIBUTES = "accent columnalign display displaystyle fence form linethickness mathvariant movablelimits stretchy"


def render_markdown(text: str) -> str:
    """HTML for an element of class `essay`. Formulas become MathML; HTML that the student typed stays text."""
    if len(text) > MAX_MARKDOWN:
        return f"<pre>{html.escape(text)}</pre>"
    return _renderer()(text)


@cache
def _renderer() -> Callable[[str], str]:
    import nh3
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=_formula)
    parser.use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    parser.add_render_rule("image", _image)
    tags = {*_TAGS.split(), *_MATH_TAGS.split()}
    attributes = {tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()} | {"a": {"href"}, "ol": {"start"}}
    attributes["mspace"] = {"width"}
    return lambda text: nh3.clean(
        parser.render(text), tags=tags, attributes=attributes, url_schemes={"http", "https"}, url_relative="deny"
    )


def _formula(latex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert_to_element

    typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _MACRO.search(latex):
        return typed
    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        # The library's own serialiser unescapes everything, which makes a tag of the "<" in \text{p<a}.
        for element in math.iter():
            element.text = element.text and html.unescape(element.text)
        return tostring(math, encoding="unicode", short_empty_elements=False)
    except Exception:  # latex2mathml's errors share no base class, and a slip in a formula must not cost the page
        return typed


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """The marker learns that there was an image, and nobody learns when the page was opened."""
    return f"<em>[image: {html.escape(tokens[index].content or 'no description')}]</em>"
