"""What a pull request hands in, and what else it changes that it should not."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader.course.scaffold import FOLDERS
from grader.notebooks import Unreadable
from grader.submissions import Contents, pick_accompanying
from grader.submissions.files import NOTEBOOK_SUFFIX, is_clutter
from grader.submissions.submission import DEFAULT_SIZES

from .git import Repository, Tree

SUBMISSIONS = "submissions"
_OF_THE_COURSE = (*FOLDERS, "grader", ".grader", ".github", ".gitlab-ci.yml", "action.yml")
_CHECKER = re.compile(r"\w+_checker(\.py|\.zip)?")


@dataclass(frozen=True)
class HandedIn:
    """`student` is the folder's name, and empty for a notebook at the top of a student's own repository."""

    path: str
    assignment: str
    student: str


@dataclass(frozen=True)
class Flag:
    path: str
    reason: str
    misnamed: bool = False  # it looks like work, and was not graded


@dataclass(frozen=True)
class Changes:
    """The head's files, and the paths at which they differ from the commit that the branch started from."""

    repository: Repository
    head: Tree
    paths: tuple[str, ...]
    course_folder: str = ""  # where the course lies, if in a folder of this repository

    def notebooks(self, assignments: Collection[str]) -> list[HandedIn]:
        """Those that changed, or that import from a folder in which a module changed."""
        changed = set(self.paths)
        homes = {_owner(path) for path in changed if path.endswith(".py") and not self._is_course(path)}
        names = {f"{name}.ipynb".casefold(): name for name in assignments}
        found: dict[tuple[str, str], HandedIn] = {}
        for path in self.head:
            folder, _, name = path.rpartition("/")
            student, assignment = _owner(path), names.get(name.casefold())
            if not assignment or folder != (student and f"{SUBMISSIONS}/{student}") or student in (".", ".."):
                continue
            each = HandedIn(path, assignment, student)
            is_due = path in changed or (student in homes and self._imports_own_code(each))
            if is_due and ((student, assignment) not in found or name == f"{assignment}.ipynb"):
                found[student, assignment] = each
        return sorted(found.values(), key=lambda each: each.path)

    def contents(self, notebook: HandedIn) -> Contents:
        """Raises `Unreadable` for what is no file, or is too large."""
        entry = self.head[notebook.path]
        if not entry.is_file:
            raise Unreadable("The notebook is a link or a submodule, which is never followed; commit the file itself.")
        if entry.size > DEFAULT_SIZES.notebook:
            raise Unreadable(f"The notebook is over {DEFAULT_SIZES.notebook >> 20} MiB; clear its outputs and save it.")
        files = {name: self.repository.read(self.head[path]) for name, path in self._accompanying(notebook).items()}
        return Contents(self.repository.read(entry), files)

    def flags(self, assignments: Collection[str], author: str = "") -> list[Flag]:
        """With no author, a student's folder is in doubt only if the pull request changes several."""
        notebooks = self.notebooks(assignments)
        graded, students = {each.path for each in notebooks}, {each.student for each in notebooks}
        owners = set(filter(None, map(_owner, self.paths)))
        is_shared = bool(students) and "" not in students
        flags = []
        for path in self.paths:
            owner = _owner(path)
            if owner and author and owner.casefold() != author.casefold():
                flags.append(Flag(path, "is in another student's folder; yours is named after your account"))
            elif owner and not author and len(owners) > 1:
                flags.append(Flag(path, "is in one of several students' folders that this pull request changes"))
            elif not owner and (self._is_course(path) or (is_shared and not _is_notebook(path))):
                advice = "the change plays no part in the grade"
                if not notebooks and (name := _named_in(path, assignments)) and _is_notebook(path):
                    advice = f"to hand it in, save a copy as {SUBMISSIONS}/<student>/{name}.ipynb"
                flags.append(Flag(path, f"belongs to the course; {advice}"))
            elif path in self.head and path not in graded and _is_notebook(path):
                place = f"{SUBMISSIONS}/<student>/" * path.startswith(f"{SUBMISSIONS}/")
                name = _named_in(path, assignments)
                reason = f"was not graded; a notebook to grade is saved as {place}{name or '<assignment>'}.ipynb"
                flags.append(Flag(path, reason, misnamed=bool(place or name)))
        return flags

    def _is_course(self, path: str) -> bool:
        top = path.partition("/")[0]
        inside = bool(self.course_folder) and path.startswith(f"{self.course_folder}/")
        return inside or top in _OF_THE_COURSE or bool(_CHECKER.fullmatch(top))

    def _accompanying(self, notebook: HandedIn) -> dict[str, str]:
        # A notebook at the top must not take along the solutions, or other students' work.
        own = {
            path: entry.size
            for path, entry in self.head.items()
            if entry.is_file and _owner(path) == notebook.student and not self._is_course(path)
        }
        return pick_accompanying(own, notebook.path, notebook.assignment)[0]

    def _imports_own_code(self, notebook: HandedIn) -> bool:
        entry, prefix = self.head[notebook.path], notebook.path.rpartition("/")[0]
        if not entry.is_file or entry.size > DEFAULT_SIZES.notebook:
            return False
        own = (path for path in (*self.head, *self.paths) if path.endswith(".py") and _owner(path) == notebook.student)
        modules = {path.removeprefix(prefix).lstrip("/").partition("/")[0].removesuffix(".py") for path in own}
        lines = re.findall(r"(?:import|from|%run) ([\w., ]+)", self.repository.read(entry).decode(errors="replace"))
        return not modules.isdisjoint(word for line in lines for word in re.findall(r"\w+", line))


def read_changes(repository: Repository, base: str, head: str, course_folder: str = "") -> Changes:
    before, after = repository.tree(repository.merge_base(base, head)), repository.tree(head)
    return Changes(repository, after, differing(before, after), course_folder)


def differing(one: Tree, other: Tree) -> tuple[str, ...]:
    return tuple(sorted(path for path in {*one, *other} if one.get(path) != other.get(path)))


def _owner(path: str) -> str:
    parts = path.split("/", 2)
    return parts[1] if len(parts) == 3 and parts[0] == SUBMISSIONS else ""


def _named_in(path: str, assignments: Collection[str]) -> str:
    return max((name for name in assignments if name.casefold() in path.casefold()), key=len, default="")


def _is_notebook(path: str) -> bool:
    return bool(NOTEBOOK_SUFFIX.search(path)) and not is_clutter(PurePosixPath(path))
