"""Import one solutions file, and pair it with its notebook."""

import contextlib
import importlib.machinery
import importlib.util
import linecache
import os
import re
import sys
import traceback
import types
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.answers.models import remember_training_data
from grader.authoring import Assignment
from grader.authoring.exercises import Exercise, Function, Given, parameters
from grader.errors import UserError
from grader.judging.verdict import Kind
from grader.notebooks import Notebook, Unreadable, read_notebook

_PACKAGES = ("datasets", "solutions")


@dataclass(frozen=True)
class Solutions:
    name: str
    root: Path
    settings: Assignment
    exercises: Mapping[str, Exercise]
    givens: Mapping[str, Given]
    notebook: Notebook

    @property
    def title(self) -> str:
        """The notebook's first heading."""
        text = "\n".join(cell.source for cell in self.notebook.cells if cell.kind == "markdown")
        return match[1].strip() if (match := re.search(r"^# (.+)", text, re.MULTILINE)) else self.name

    @property
    def tables(self) -> dict[str, str]:
        """Each data file by the name under which references take it."""
        return {re.sub(r"\W", "_", Path(file).stem.lower()): file for file in self.settings.data}

    def place(self, function: Function) -> str:
        path = Path(function.__code__.co_filename)
        return f"{path.parent.name}/{path.name}:{function.__code__.co_firstlineno}"


def load_solutions(path: Path, notebook_path: Path) -> Solutions:
    root = path.parents[1]
    notebook = _notebook(notebook_path)
    if not path.stem.isidentifier():
        raise UserError(f"solutions/{path.name}: name an assignment with letters, digits and underscores only.")
    os.environ.setdefault("MPLBACKEND", "Agg")
    module = types.ModuleType(f"solutions.{path.stem}")
    module.__file__, module.__package__ = str(path), "solutions"
    with blamed_on(root), _importable(root):
        # Compiled afresh: cached bytecode misses an edit of the same length within the same second.
        source = path.read_bytes()
        linecache.checkcache(str(path))
        sys.modules[module.__name__] = module
        exec(compile(source, path, "exec"), vars(module))
    if b"sklearn" in source or b"formula_pipeline" in source:
        remember_training_data()
    found = list(vars(module).values())
    exercises = sorted((each for each in found if isinstance(each, Exercise)), key=_line)
    if not exercises:
        raise UserError(f"solutions/{path.name} defines no exercise; see docs/authoring.md.")
    solutions = Solutions(
        path.stem,
        root,
        next((each for each in found if isinstance(each, Assignment)), Assignment()),
        {exercise.name: exercise for exercise in exercises},
        {each.function.__name__: each for each in found if isinstance(each, Given)},
        notebook,
    )
    _check_parameters(solutions)
    return solutions


@contextlib.contextmanager
def blamed_on(root: Path, place: str = "") -> Iterator[None]:
    """Turn an exception in the author's code into one sentence with its file and line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            frames.append((error.filename, error.lineno))
        own = [
            f"{Path(file).relative_to(root).as_posix()}:{line}"
            for file, line in frames
            if any(Path(file).is_relative_to(root / package) for package in _PACKAGES)
        ]
        place = own[-1] if own else place
        if isinstance(error, UserError):
            if own and not str(error).startswith(tuple(f"{package}/" for package in _PACKAGES)):
                error.args = (f"{place}: {error}",)
            raise
        said = str(error.msg if isinstance(error, SyntaxError) else error).strip().partition("\n")[0].rstrip(".")
        raise UserError(
            f"{place or root} is broken ({type(error).__name__}: {said}); mend it and run again."
        ) from error


def _line(exercise: Exercise) -> int:
    return exercise.reference.__code__.co_firstlineno


def _notebook(path: Path) -> Notebook:
    try:
        return read_notebook(path.read_bytes())
    except FileNotFoundError:
        raise UserError(f"exercises/{path.name} is missing; each solutions file needs its notebook.") from None
    except Unreadable as error:
        raise UserError(f"exercises/{path.name}: {error}") from None


@contextlib.contextmanager
def _importable(root: Path) -> Iterator[None]:
    """Let `datasets` and `solutions` mean this course's folders for a while, whatever else has those names."""

    def remove() -> dict[str, types.ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in _PACKAGES}

    others = remove()
    try:
        for package in _PACKAGES:
            spec = importlib.machinery.PathFinder.find_spec(package, [str(root)])
            if spec is not None:
                sys.modules[package] = module = importlib.util.module_from_spec(spec)
                if spec.loader is not None:
                    spec.loader.exec_module(module)
        yield
    finally:
        remove()
        sys.modules.update(others)


def _check_parameters(solutions: Solutions) -> None:
    """What a value is computed from must come before it, which also rules out circles."""
    lines = dict.fromkeys(solutions.tables, 0)
    lines |= {name: each.function.__code__.co_firstlineno for name, each in solutions.givens.items()}
    lines |= {
        name: _line(each) for name, each in solutions.exercises.items() if each.kind in (Kind.VALUE, Kind.FUNCTION)
    }
    users = [(each.function, each.function, "") for each in solutions.givens.values()]
    for exercise in solutions.exercises.values():
        functions = [exercise.reference, *exercise.accepted, *(each.function for each in exercise.mistakes)]
        if exercise.kind != Kind.FUNCTION:
            users += [(function, exercise.reference, exercise.formula_on) for function in functions]
    for function, owner, table in users:
        for name in filter(None, (*parameters(function), table)):
            if lines.get(name, sys.maxsize) >= owner.__code__.co_firstlineno:
                tables = ", ".join(solutions.tables) or "none"
                raise UserError(
                    f"{solutions.place(function)}: `{name}` is not a data file ({tables}), "
                    "an earlier answer or something `@given` above; rename or move it."
                )
