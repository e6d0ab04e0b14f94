"""The outputs that a student saved in their notebook, made safe to show. They are evidence for a person only."""

import base64
import re
from dataclasses import dataclass
from typing import Any, Literal

import nh3

from grader.notebooks import Cell, Notebook
from grader.notebooks.written import marked_name

NEARBY_CELLS = 4
MOST_CELLS = 200
MOST_OUTPUTS = 20
MOST_TEXT = 20_000
MOST_TABLE = 200_000
MOST_TABLE_TAGS = 10_000
MOST_IMAGE = 5 * 2**20

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CHECK = re.compile(r"\s*(check\([^\n]*\)\s*)+")
_TABLE_TAGS = {"table", "caption", "thead", "tbody", "tr", "th", "td", "br", "p"}


@dataclass(frozen=True)
class Output:
    kind: Literal["text", "table", "image"]
    content: str  # plain text, cleaned HTML or a data URL


@dataclass(frozen=True)
class Shown:
    number: int
    code: str
    outputs: tuple[Output, ...]


def saved_cells(notebook: Notebook, exercise: str, *, everything: bool = False) -> list[Shown]:
    """The code cells with outputs that directly follow the answer, then those before it, the nearest first."""
    code = [(position, cell) for position, cell in enumerate(notebook.cells) if cell.kind == "code"]
    numbers = {position: number for number, (position, _) in enumerate(code, 1)}
    place = next((position for position, cell in enumerate(notebook.cells) if marked_name(cell) == exercise), None)
    if not everything:
        code = [(position, cell) for position, cell in code if cell.outputs and not _CHECK.fullmatch(cell.source)]
    if not everything and place is not None:
        end = next((p for p in range(place + 1, len(notebook.cells)) if p not in numbers), len(notebook.cells))
        before = [pair for pair in code if pair[0] < place][: -NEARBY_CELLS - 1 : -1]
        code = [pair for pair in code if place < pair[0] < end][:NEARBY_CELLS] + before
    return [Shown(numbers[position], _cut(cell.source), _outputs(cell)) for position, cell in code[:MOST_CELLS]]


def _outputs(cell: Cell) -> tuple[Output, ...]:
    shown = [_output(saved) for saved in cell.outputs[:MOST_OUTPUTS]]
    if (rest := len(cell.outputs) - MOST_OUTPUTS) > 0:
        shown.append(Output("text", f"[{rest:,} more outputs]"))
    return tuple(shown)


def _output(saved: dict[str, Any]) -> Output:
    data = saved["data"] if isinstance(saved.get("data"), dict) else {}
    for mime in ("image/png", "image/jpeg", "image/svg+xml"):
        if 0 < len(image := _text(data.get(mime))) <= MOST_IMAGE:
            # As an <img>, an SVG runs no script and fetches nothing.
            encoded = base64.b64encode(image.encode()).decode() if "svg" in mime else "".join(image.split())
            return Output("image", f"data:{mime};base64,{encoded}")
    page = _text(data.get("text/html"))
    if "<table" in page and len(page) <= MOST_TABLE and page.count("<") <= MOST_TABLE_TAGS:
        spans = {"colspan", "rowspan"}
        return Output("table", nh3.clean(page, tags=_TABLE_TAGS, attributes={"*": set(), "td": spans, "th": spans}))
    error = f"{_text(saved.get('ename'))}: {_text(saved.get('evalue'))}" if "ename" in saved else ""
    text = _text(saved.get("text")) or _text(data.get("text/plain")) or error or "[an output that cannot be shown]"
    return Output("text", _COLOURS.sub("", _cut(text)))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "".join(line for line in value if isinstance(line, str))
    return value if isinstance(value, str) else ""


def _cut(text: str) -> str:
    return text if len(text) <= MOST_TEXT else f"{text[:MOST_TEXT]}\n[{len(text) - MOST_TEXT:,} more characters]"
