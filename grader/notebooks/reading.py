"""Read a notebook file as whichever editor saved it, and write a clean one."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from .names import bound_names, is_stub

MAX_BYTES = 100 * 2**20
MAX_CELLS = 10_000
MAX_CODE = 1_000_000  # characters; its syntax tree, which the grader builds, takes up to 300 times the room
MAX_DEPTH = 100

_TOO_DEEP = f"The notebook's JSON is nested more than {MAX_DEPTH} levels deep; clear its outputs and save it again."
_DAMAGED = "The notebook's cells are damaged; open it in Jupyter and save it again."
_UNENCODABLE = re.compile("[\x00\ud800-\udfff]")
_OTHER_KERNELS = {"r": "R", "ir": "R", "julia": "Julia", "octave": "Octave", "matlab": "MATLAB", "stata": "Stata"}
_OTHER_FILES = (
    (rb"\A\s*\Z", "The file is empty; save the notebook and hand it in again."),
    (rb"\A%PDF", "The file is a PDF, not a notebook; hand in the .ipynb file itself."),
    (rb"\APK\x03\x04", "The file is a zip archive or an Office document, not a notebook; hand in the .ipynb file."),
    (rb"\Aversion https://git-lfs", "The file is a Git LFS pointer; commit the notebook itself."),
    (rb"(?m)^(<{7}|>{7})( |\r?$)", "The notebook holds git merge-conflict markers; resolve the conflict and save it."),
    (rb"\A\s*<", "The file is an HTML page, not a notebook; hand in the .ipynb file itself."),
)


class Unreadable(Exception):
    """There is nothing that can be graded. The message is one sentence that names the cause."""


@dataclass(frozen=True)
class Cell:
    """One cell. `outputs` are the saved ones, as nbformat 4 lays them out; their values are the student's own."""

    kind: Literal["code", "markdown", "raw"]
    source: str
    outputs: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True)
class Notebook:
    """Cells in their order on the page, without ids, tags or metadata."""

    cells: tuple[Cell, ...]

    @cached_property
    def code(self) -> tuple[str, ...]:
        """What is run and judged. A stub left below its answer is emptied, as it would only undo that answer."""
        code: list[str] = []
        bound: set[str] = set()
        for source in (cell.source for cell in self.cells if cell.kind == "code"):
            if not is_stub(source):
                bound |= bound_names(source)
            code.append("" if is_stub(source) and bound_names(source) <= bound else source)
        return tuple(code)


def read_notebook(data: bytes) -> Notebook:
    """The cells of an nbformat 3 or 4 file. NULs and lone surrogates become U+FFFD, so all its text can be stored."""
    document = _parse(data)
    if not isinstance(document, dict) or not ("cells" in document or "worksheets" in document):
        raise Unreadable("The file is JSON but has no cells, so it is not a notebook; hand in the .ipynb file itself.")
    if language := _other_language(document.get("metadata")):
        raise Unreadable(f"The notebook is written in {language}; this course needs a Python notebook.")
    if "cells" in document:
        cells = _records(document["cells"])
    else:
        cells = [cell for sheet in _records(document["worksheets"]) for cell in _records(sheet.get("cells"))]
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"The notebook is too large: it has more than {MAX_CELLS:,} cells; remove the spare ones.")
    read = tuple(_cell(cell) for cell in cells)
    if sum(len(cell.source) for cell in read if cell.kind == "code") > MAX_CODE:
        raise Unreadable(f"The notebook's code is over {MAX_CODE:,} characters long; remove pasted data or output.")
    return Notebook(read)


def write_notebook(notebook: Notebook) -> bytes:
    """An nbformat 4.5 file. The same cells always give the same bytes."""
    cells = []
    for number, cell in enumerate(notebook.cells, 1):
        source = cell.source.splitlines(keepends=True)
        record: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{number}", "metadata": {}, "source": source}
        if cell.kind == "code":
            record |= {"execution_count": None, "outputs": list(cell.outputs)}
        cells.append(record)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def _parse(data: bytes) -> Any:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"The notebook is too large (over {MAX_BYTES >> 20} MiB); clear its outputs and save it.")
    try:
        return json.loads(data, strict=False)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(_why_not_json(data.removeprefix(b"\xef\xbb\xbf"), error)) from None


def _why_not_json(data: bytes, error: ValueError) -> str:
    for pattern, sentence in _OTHER_FILES:
        if re.search(pattern, data):
            return sentence
    if not data.lstrip().startswith(b"{"):
        if b'"cell_type"' in data:
            return "The file has other text before the notebook's opening brace; remove it, and any after the last."
        return "The file is a script or some other file, not a notebook; hand in the .ipynb file that Jupyter saves."
    if isinstance(error, UnicodeDecodeError) and error.end < len(error.object):
        return "The notebook is not saved as UTF-8; save it again from Jupyter, not from a text editor."
    if isinstance(error, json.JSONDecodeError) and not error.msg.startswith("Unterminated string"):
        rest = error.doc[error.pos :].strip()
        if "\n" in rest or rest.endswith("}"):
            return f"The notebook's JSON is broken at line {error.lineno}; hand in a copy that Jupyter can open."
    return "The notebook is cut off before its end; save it and hand it in again."


def _other_language(metadata: Any) -> str:
    def entry(section: str, key: str) -> str:
        part = metadata.get(section) if isinstance(metadata, dict) else None
        value = part.get(key) if isinstance(part, dict) else None
        return value if isinstance(value, str) else ""

    # Editors leave stale or placeholder names such as "plaintext" here, so only a known language is refused.
    stated = (entry("kernelspec", "language"), entry("language_info", "name"), entry("kernelspec", "name"))
    for name in stated:
        if "python" in name.lower():
            break
        if language := _OTHER_KERNELS.get(name.lower().partition("-")[0]):
            return language
    return ""


def _records(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Unreadable(_DAMAGED)
    return value


def _cell(record: dict[str, Any]) -> Cell:
    source = record.get("source", record.get("input")) or ""
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str) or "cell_type" not in record:
        raise Unreadable(_DAMAGED)
    source = _clean(source).replace("\r\n", "\n").replace("\r", "\n")
    match record["cell_type"]:
        case "code":
            outputs = record.get("outputs")
            saved = outputs if isinstance(outputs, list) else []
            return Cell("code", source, tuple(_output(_clean(item)) for item in saved if isinstance(item, dict)))
        case "markdown":
            return Cell("markdown", source)
        case "heading":
            level = record.get("level")
            return Cell("markdown", "#" * (level if isinstance(level, int) and 1 <= level <= 6 else 1) + " " + source)
        case "raw" | "html" | "plaintext":  # the last two are from before nbformat 4
            return Cell("raw", source)
    raise Unreadable("A cell's `cell_type` is not code, markdown or raw; hand in a copy that Jupyter saved.")


def _output(saved: dict[str, Any]) -> dict[str, Any]:
    """Rename what nbformat 3 named differently. nbformat's own converter would validate the whole file first."""
    kind = saved.get("output_type")
    if kind == "pyerr":
        return saved | {"output_type": "error"}
    if kind == "stream" and "name" not in saved:
        return {"output_type": "stream", "name": saved.get("stream", "stdout"), "text": saved.get("text", "")}
    if kind in ("pyout", "display_data") and "data" not in saved:
        types = {"text": "text/plain", "html": "text/html", "png": "image/png", "jpeg": "image/jpeg"}
        data = {mime: saved[key] for key, mime in types.items() if key in saved}
        return {"output_type": "display_data", "data": data, "metadata": {}}
    return saved


def _clean(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else _UNENCODABLE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_clean(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {_clean(key): _clean(item, depth + 1) for key, item in value.items()}
    return value
