"""Write a handout or the worked solutions into a folder, and never over anyone's work."""

import re
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import packages_distributions
from importlib.resources import files
from pathlib import Path
from string import Template

from grader.course import Course
from grader.course.scaffold import FOLDERS
from grader.errors import UserError
from grader.judging.key import Key
from grader.notebooks import Notebook, write_notebook

from .archive import checker_contents, digest, released_with, zipped

REQUIREMENTS = "requirements.txt"
SOLUTIONS = "_SOLUTIONS.ipynb"
ARCHIVE = "_checker.zip"


def write_handout(course: Course, name: str, out: Path) -> list[Path]:
    """Returns the files written. Nothing is verified here: `grader release` does that first."""
    require_place(course, out, solutions=False)
    key = course.public_key(name)
    cells = tuple(replace(cell, outputs=()) for cell in course.solutions(name).notebook.cells)
    listed = ", ".join(f"`{file}`" for file in (*key.files, f"{name}_checker.py", name + ARCHIVE))
    readme = Template(_template("readme.txt")).substitute(name=name, title=key.title, files=listed)
    own = {f"{name}.ipynb": write_notebook(Notebook(cells)), f"{name}_README.md": readme.encode()}
    return _write(out, key, own | _data_and_loader(key), checker_contents(course, key))


def write_solutions(course: Course, name: str, out: Path) -> list[Path]:
    """The worked notebook with its outputs, and what it takes to run it again."""
    from .executed import executed_solutions

    require_place(course, out, solutions=True)
    key = course.public_key(name)
    beside, checker = _data_and_loader(key), checker_contents(course, key)
    notebook = executed_solutions(course.solutions(name), beside | {name + ARCHIVE: zipped(checker, {})})
    return _write(out, key, {name + SOLUTIONS: write_notebook(notebook)} | beside, checker)


def require_place(course: Course, out: Path, solutions: bool) -> None:
    """A folder is handed out whole, so handouts and solutions never share one, nor lie one inside the other."""
    place = out.resolve()
    if place == course.root.resolve() or any(place.is_relative_to((course.root / each).resolve()) for each in FOLDERS):
        raise UserError(f"{out} holds the course's own files; release into a folder of its own, such as handouts.")
    if place.exists() and not place.is_dir():
        raise UserError(f"{out} is a file; name a folder.")
    if solutions:
        for folder in (place, place.parent):
            if any(path.name.replace(ARCHIVE, ".ipynb") in released_with(path) for path in folder.glob(f"*{ARCHIVE}")):
                raise UserError(f"{folder} holds a handout; write the solutions to a folder outside it.")
    elif found := [*place.glob(f"*{SOLUTIONS}"), *place.glob(f"*/*{SOLUTIONS}")]:
        raise UserError(f"{out} holds worked solutions ({found[0].relative_to(place)}); release into another folder.")


def _data_and_loader(key: Key) -> dict[str, bytes]:
    texts = {**key.files, f"{key.assignment}_checker.py": _template("loader.py")}
    return {name: text.encode() for name, text in texts.items()}


def _write(out: Path, key: Key, beside: Mapping[str, bytes], checker: Mapping[str, bytes]) -> list[Path]:
    archive = out / (key.assignment + ARCHIVE)
    contents = {**beside, archive.name: zipped(checker, beside)}
    try:
        _require_nothing_lost(archive, contents)
        contents[REQUIREMENTS] = _requirements(out / REQUIREMENTS, key)
        out.mkdir(parents=True, exist_ok=True)
        for name, data in contents.items():
            (out / name).write_bytes(data)
    except OSError as error:
        raise UserError(f"{error.filename or out} cannot be written ({error.strerror}); name another folder.") from None
    return [out / name for name in contents]


def _require_nothing_lost(archive: Path, contents: Mapping[str, bytes]) -> None:
    out, earlier = archive.parent, released_with(archive)
    others = {path: released_with(path) for path in sorted(out.glob(f"*{ARCHIVE}")) if path != archive}
    for name, data in contents.items():
        for other, theirs in others.items():
            if any(file.casefold() == name.casefold() and theirs[file] != digest(data) for file in theirs):
                raise UserError(
                    f"The assignment {other.name.removesuffix(ARCHIVE)} in {out} has another {name}; "
                    "release this one into a folder of its own, or rename its data file."
                )
        path = out / name
        if path.exists() and digest(path.read_bytes()) not in (digest(data), earlier.get(name)):
            raise UserError(f"{path} is not as a release left it, and may hold work; move it, or name another folder.")


def _requirements(path: Path, key: Key) -> bytes:
    """All of a folder's assignments share the file, so it keeps its lines and gains those that it lacks."""
    providers = packages_distributions() if key.packages else {}
    modules = [module.partition(".")[0] for module in key.packages]
    wanted = [*_template(REQUIREMENTS).splitlines(), *(min(providers.get(each, [each])) for each in modules)]
    lines = path.read_bytes().splitlines() if path.exists() else []
    for line in map(str.encode, wanted):
        if _project(line) not in map(_project, lines):
            lines.append(line)
    return b"\n".join([*lines, b""])


def _project(requirement: bytes) -> bytes:
    return re.split(rb"[^\w.-]", requirement.strip().lower())[0].replace(b"_", b"-")


def _template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")
