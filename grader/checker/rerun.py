"""Rerun a notebook as the grader does, on a cold kernel, and look for what ties it to this computer."""

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath

from ..answers.run import Run
from ..execution import Kernels, Settings
from ..judging.judge import notes
from ..judging.key import Key
from ..notebooks import Notebook
from ..notebooks.names import parse
from .rehearsal import Rehearsal
from .verdicts import CELL_NUMBER, falls_short, public_verdicts, reworded

# What every grader has: the course's libraries, the ones of theirs that notebooks import, and the stand-in for Colab.
_ALWAYS_THERE = (
    "IPython PIL cycler dateutil google jinja2 joblib matplotlib mpl_toolkits numpy pandas patsy pylab requests scipy "
    "seaborn sklearn statsmodels"
)


def rehearse(key: Key, notebook: Notebook, home: Path) -> Rehearsal:
    """`home` is the folder of the student's own files."""
    code = notebook.code
    files = _own_files(key, code, home)
    with Kernels(Settings(confined=False, warm=False)) as kernels:
        run = kernels.run(key.plan, code, files)

    def located(text: str) -> str:
        return _located(text, code)

    verdicts = tuple(reworded(verdict, located) for verdict in public_verdicts(key, notebook, run))
    said = "\n".join(verdict.message for verdict in verdicts).casefold()
    remarks = (
        *(note for note in map(located, notes(notebook, run)) if note.casefold() not in said),
        *(f"The notebook uses `{name}`; hand that in too." for name in files),
    )
    problems = tuple(map(located, (*_local_paths(key, code), *_local_packages(key, code, files, run))))
    return Rehearsal(
        key.assignment,
        not problems and not any(map(falls_short, verdicts)),
        sum(verdict.score or 0 for verdict in verdicts),
        key.max_score,
        sum(verdict.max_score for verdict in verdicts if verdict.score is None),
        verdicts,
        remarks,
        problems,
    )


def _located(text: str, code: Sequence[str]) -> str:
    """The judge counts code cells from the top, but the numbers on the student's screen count runs."""

    def with_opening(match: re.Match[str]) -> str:
        cell = int(match[2])
        if not 0 < cell <= len(code):
            return match[0]
        opening = code[cell - 1].strip().partition("\n")[0].strip().replace("`", "'")
        opening = opening if len(opening) <= 40 else opening[:39] + "…"
        return f"{'Code' if match[1] == 'Cell' else 'code'} cell {cell} from the top (`{opening}`)"

    return CELL_NUMBER.sub(with_opening, text)


def _own_files(key: Key, code: Sequence[str], home: Path) -> dict[str, bytes]:
    """The modules and files in the notebook's folder that it names, directly or through those modules."""
    files: dict[str, bytes] = {}
    provided = {name.casefold() for name in (*key.files, f"{key.assignment}_checker.py")}
    pending = list(code)
    while pending:
        source = pending.pop()
        for name in (*_imported_files(source), *_texts(source)):
            path = Path(name)
            wanted = path.as_posix() not in files and path.name.casefold() not in provided and path.suffix != ".ipynb"
            if wanted and not _leaves_folder(name) and os.path.isfile(home / path):
                files[path.as_posix()] = content = (home / path).read_bytes()
                pending += [content.decode(errors="replace")] if path.suffix == ".py" else []
    return dict(sorted(files.items()))


def _local_paths(key: Key, code: Sequence[str]) -> Iterator[str]:
    """This kernel is not confined, so it finds files that the grader's will not. Data files are served by name."""
    served = {name.casefold() for name in key.files}
    for cell, source in enumerate(code, 1):
        for text in dict.fromkeys(_texts(source)):
            if os.path.isabs(text) and os.path.isfile(text) and Path(text).name.casefold() not in served:
                yield f"Cell {cell} names `{text}`, which is only on this computer. Keep the file beside the notebook."


def _local_packages(key: Key, code: Sequence[str], files: Iterable[str], run: Run) -> Iterator[str]:
    """Imports that worked only because of what this computer has installed. One inside a `try` is left alone."""
    known = {*sys.stdlib_module_names, *_ALWAYS_THERE.split(), f"{key.assignment}_checker"}
    known |= {re.split(r"[./]", name)[0] for name in (*key.packages, *files)}
    known |= {failure.name for failure in run.failures.values()}  # those have been reported
    for cell, source in enumerate(code, 1):
        tried = {inner for node in _nodes(source) if isinstance(node, ast.Try) for inner in ast.walk(node)}
        names = (name.partition(".")[0] for node in _nodes(source) if node not in tried for name in _imported(node))
        for name in sorted(set(names) - known):
            yield f"Cell {cell} imports `{name}`, which is not one of this course's packages. Do without it."


def _leaves_folder(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both kinds of slash
    return bool(path.anchor) or ".." in path.parts


def _texts(source: str) -> list[str]:
    return [node.value for node in _nodes(source) if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _imported_files(source: str) -> Iterator[str]:
    for parts in (name.split(".") for node in _nodes(source) for name in _imported(node)):
        for depth in range(1, len(parts) + 1):
            yield from ("/".join(parts[:depth]) + ending for ending in (".py", "/__init__.py"))


def _imported(node: ast.AST) -> list[str]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    package = [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
    return [".".join([*package, alias.name]) for alias in node.names]


def _nodes(source: str) -> Iterator[ast.AST]:
    return ast.walk(tree) if (tree := parse(source)) else iter(())
