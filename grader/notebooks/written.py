"""Find a written answer in a notebook. The handout gives it a Markdown cell that starts `**Answer (name):**`."""

import re
from collections.abc import Collection

from .reading import Cell, Notebook

MARKER = re.compile(r"[*_#> ]*Answer\s*\(`?([\w\\]+)`?\)[*_]*:?[*_]{0,2}", re.IGNORECASE)
PLACEHOLDER = "*Write your answer here.*"
_PLACEHOLDER = re.compile(r"[*_]?Write your answer here\.?[*_]?")


def answer_cell(name: str) -> str:
    return f"**Answer ({name}):** {PLACEHOLDER}"


def marked_name(cell: Cell) -> str | None:
    match = MARKER.search(cell.source) if "nswer" in cell.source else None
    return match[1].replace("\\", "") if match else None


def written_answer(notebook: Notebook, name: str, prompt: str, handout_lines: Collection[str]) -> str | None:
    """What the student added from the question down to the handout's next cell; None if the place is gone.

    Students also type over the marker, into the question's cell, into a new cell, or as comments.
    """
    opening = next((line for line in prompt.splitlines() if line.strip()), None)
    added: list[str] = []
    inside = found = False
    for cell in notebook.cells:
        lines = cell.source.splitlines()
        marked = marked_name(cell)
        if marked == name or (opening in lines and cell.kind == "markdown"):
            inside = found = True
        elif marked or next((line.strip() for line in lines if len(line.strip()) > 3), "") in handout_lines:
            inside = False
        if not inside:
            continue
        if cell.kind == "code":
            lines = [line.lstrip("# ") for line in lines if line.startswith("#")]
        own = (line for line in lines if len(line.strip()) <= 3 or line.strip() not in handout_lines)
        if text := _PLACEHOLDER.sub("", MARKER.sub("", "\n".join(own), count=1)).strip():
            added.append(text)
    return "\n\n".join(dict.fromkeys(added)) if found else None
