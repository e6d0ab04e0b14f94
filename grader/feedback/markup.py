"""Turn plain text and code into safe HTML, and load a package's templates."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from . import wording

# Longer code is shown whole but plain, so that one huge cell cannot hold up a class's pages.
MAX_HIGHLIGHTED = 20_000

_BACKTICKS = re.compile(r"`([^`\n]+)`")


def prose(text: str) -> Markup:
    """Escaped text, with its `backticks` as code."""
    return Markup(_BACKTICKS.sub(r"<code>\1</code>", str(escape(text))))


def highlighted(code: str) -> Markup:
    return escape(code) if len(code) > MAX_HIGHLIGHTED else _highlight(code)


@lru_cache(maxsize=256)
def _highlight(code: str) -> Markup:
    from pygments import highlight

    return Markup(highlight(code, *_highlighter()).rstrip("\n"))


@cache
def _highlighter() -> "tuple[PythonLexer, HtmlFormatter[str]]":
    return PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def asset(package: str, name: str) -> str:
    """A file in the package's `templates` folder, whether the package is a folder or in a zip."""
    return (files(package) / "templates" / name).read_text(encoding="utf-8")


@cache
def templates(package: str) -> Environment:
    environment = Environment(
        loader=FunctionLoader(lambda name: asset(package, name)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        prose=prose,
        highlighted=highlighted,
        look=wording.look,
        points=wording.points,
        out_of=wording.out_of,
        counted=wording.counted,
    )
    return environment
