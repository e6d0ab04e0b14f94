"""Grade the notebooks that changed between two refs, with a course that the head cannot touch."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from grader.answers.run import Run
from grader.course import Course, bundled_root, find_course
from grader.course.scaffold import FOLDERS
from grader.errors import UserError
from grader.gradebook import FILE_NAME
from grader.gradebook.judged import Result
from grader.grading import Options
from grader.grading.running import open_runner, plan_within, require_confinement
from grader.grading.single import result_of, result_of_error
from grader.judging.key import Key
from grader.notebooks import Notebook, read_notebook
from grader.results import Standing
from grader.submissions import Student

from .changes import Changes, Flag, HandedIn, differing, read_changes
from .git import Repository, Tree
from .shown import Shown, show

MAX_NOTEBOOKS = 50


@dataclass(frozen=True)
class Outcome:
    commit: str
    results: tuple[Shown, ...]
    flags: tuple[Flag, ...]

    @property
    def exit_code(self) -> int:
        if any(each.is_fault for each in self.results):
            return 3
        if not self.results:  # a green check on work that was never graded would mislead
            return int(any(flag.misnamed for flag in self.flags))
        return int(not all(each.passed for each in self.results))


def grade_pull_request(
    repository: Repository,
    base: str,
    head: str,
    *,
    out: Path,
    pass_mark: float,
    course_path: Path | None = None,
    author: str = "",
    options: Options | None = None,
) -> Outcome:
    """Nothing is written to `out`, which is only checked and kept from the kernels."""
    base, head = repository.commit(base), repository.commit(head)
    changes, trusted = read_changes(repository, base, head), repository.tree(base)
    _check_out_folder(out, changes)
    with tempfile.TemporaryDirectory(prefix="course-") as scratch:
        course, folder = _trusted_course(course_path, trusted, changes, Path(scratch))
        changes = replace(changes, course_folder=folder)
        notebooks = changes.notebooks(course.assignments)
        if len(notebooks) > MAX_NOTEBOOKS:
            raise UserError(f"The pull request changes over {MAX_NOTEBOOKS} notebooks; use `grader grade` for a class.")
        options = options or Options()
        options = replace(options, hidden=(*options.hidden, *repository.places(), Path(scratch), out))
        results = []
        for each, key, result in _graded(course, changes, notebooks, options):
            who = Student(each.student or author or "student")
            standing = Standing(who, result.status, key.max_score, result.verdicts, result.message, result.notes)
            results.append(show(each.path, key, replace(standing, source=each.path, commit=head), pass_mark))
        return Outcome(head, tuple(results), tuple(changes.flags(course.assignments, author)))


def _graded(
    course: Course, changes: Changes, notebooks: list[HandedIn], options: Options
) -> Iterator[tuple[HandedIn, Key, Result]]:
    """Threads only wait for kernels; this one judges."""
    if not notebooks:
        return
    require_confinement(options)
    secrets = {each.assignment: _secret(course, each.assignment) for each in notebooks}
    with ThreadPoolExecutor(options.workers) as pool, open_runner(course, options) as runner:
        keys = {name: course.key(name, secret) for name, secret in secrets.items()}
        follow = {name: course.follow_through(name, secret) for name, secret in secrets.items()}

        def sit(each: HandedIn) -> tuple[Notebook, Run]:
            contents = changes.contents(each)
            notebook, plan = read_notebook(contents.notebook), plan_within(keys[each.assignment], options.limits)
            return notebook, runner.run(plan, notebook.code, contents.files)

        try:
            for each, sitting in [(each, pool.submit(sit, each)) for each in notebooks]:
                try:
                    result = result_of(keys[each.assignment], *sitting.result(), follow[each.assignment])
                except Exception as error:
                    result = result_of_error(error)
                yield each, keys[each.assignment], result
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _secret(course: Course, assignment: str) -> str:
    """With no gradebook to keep one in, the solutions serve: the same on every run, and as secret as they are."""
    return os.environ.get("GRADER_SECRET") or hashlib.sha256(course.solutions_path(assignment).read_bytes()).hexdigest()


def _trusted_course(path: Path | None, base: Tree, changes: Changes, scratch: Path) -> tuple[Course, str]:
    """The course, and its folder in the repository. One that the repository tracks is always read from the base."""
    repository = changes.repository
    if path is None:
        path = repository.folder if _holds_course(base, "") else bundled_root()
        if path != repository.folder and not (path / "solutions").is_dir():  # a set-up's wheel has no bundled course
            raise UserError("The base holds no course; commit its exercises and solutions, or name one with --course.")
    for folder in _spellings(path, repository):
        if _holds_course(base, folder):
            _extract(repository, base, folder, scratch)
            return Course(scratch), folder
        parts = [PurePosixPath(folder, name) for name in FOLDERS]
        if any(_overlap(PurePosixPath(each), part) for each in differing(base, changes.head) for part in parts):
            raise UserError(f"The course {path} comes from the head, not the base; name one outside with --course.")
    return find_course(path), ""


def _spellings(path: Path, repository: Repository) -> list[str]:
    """The path from the top of the repository, both as typed and with links followed; none if it lies outside."""
    inside = [each for each in (Path(os.path.abspath(path)), path.resolve()) if each.is_relative_to(repository.folder)]
    return ["/".join(each.relative_to(repository.folder).parts) for each in dict.fromkeys(inside)]


def _overlap(one: PurePosixPath, other: PurePosixPath) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def _holds_course(tree: Tree, folder: str) -> bool:
    """A student's own repository may have folders of these names too."""
    solutions = PurePosixPath(folder, "solutions")
    sources = (PurePosixPath(path) for path in tree if path.startswith(f"{solutions}/") and path.endswith(".py"))
    return any(str(PurePosixPath(folder, "exercises", f"{source.stem}.ipynb")) in tree for source in sources)


def _extract(repository: Repository, tree: Tree, folder: str, scratch: Path) -> None:
    prefixes = tuple(f"{PurePosixPath(folder, name)}/" for name in FOLDERS)
    for path, entry in tree.items():
        if path.startswith(prefixes) and entry.is_file and ".." not in path.split("/"):
            target = scratch / PurePosixPath(path).relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(repository.read(entry))


def _check_out_folder(out: Path, changes: Changes) -> None:
    if (out / FILE_NAME).exists():
        raise UserError(f"{out} holds a gradebook, and what `grader ci` writes is for students; name another --out.")
    links = [PurePosixPath(path) for path, entry in changes.head.items() if not entry.is_file]
    for folder in _spellings(out, changes.repository):
        if any(_overlap(link, PurePosixPath(folder)) for link in links):
            raise UserError(f"The head has a link on the way to {out}; name an --out outside the repository.")
