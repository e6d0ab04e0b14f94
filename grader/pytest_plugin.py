"""`pytest --assignment NAME NOTEBOOK`: one test item for each exercise.

Every pytest run loads this module, so the grader itself is imported only once an assignment is named.
"""

import os
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.errors import UserError

if TYPE_CHECKING:
    from grader.course import Course
    from grader.grading import Options
    from grader.judging.verdict import Verdict
    from grader.results import Standing

PRACTICE_SECRET = "practice"

Collectors = list[pytest.Collector]

_SET_UP: "pytest.StashKey[tuple[Course, str, Options]]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader", "grading notebooks")
    group.addoption("--assignment", metavar="NAME", help="Grade the notebooks as this assignment.")
    group.addoption("--course", metavar="DIR", type=Path, help="Default: this folder if it is one, else the bundled.")
    group.addoption("--gradebook", metavar="DIR", type=Path, help="Use the hidden cases of the gradebook in DIR.")
    group.addoption("--unconfined", action="store_true", help="Let notebooks do all that you can.")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py beside a notebook is the student's code, and pytest would run it unconfined.
    if early_config.known_args_namespace.assignment:
        early_config.known_args_namespace.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    if config.option.assignment:
        try:
            config.stash[_SET_UP] = _set_up(config)
        except UserError as error:
            raise pytest.UsageError(str(error)) from None


@pytest.hookimpl(tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As a package, the folder would have its __init__.py run.
    return pytest.Dir.from_parent(parent, path=path) if parent.config.option.assignment else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Collectors, Collectors]:
    usual = yield
    if not parent.config.option.assignment:
        return usual
    # Nor may a student's test modules and doctests run.
    return [NotebookFile.from_parent(parent, path=file_path)] if file_path.suffix.lower() == ".ipynb" else []


def _set_up(config: pytest.Config) -> "tuple[Course, str, Options]":
    from grader.course import find_course
    from grader.gradebook import open_gradebook
    from grader.grading.running import Options, require_confinement

    option = config.option
    course = find_course(option.course)
    course.solutions(option.assignment)
    if option.unconfined and "--unconfined" not in config.invocation_params.args:
        raise UserError("--unconfined comes from a settings file or a variable; only the command line may give it.")
    options = Options(confined=not option.unconfined, hidden=(option.gradebook,) if option.gradebook else ())
    require_confinement(options)
    if not option.gradebook:
        return course, os.environ.get("GRADER_SECRET") or PRACTICE_SECRET, options
    with open_gradebook(option.gradebook) as book:
        return course, book.secret(), options


class NotebookFile(pytest.File):
    """It runs once, when the first of its items needs a verdict."""

    def collect(self) -> Iterator["ExerciseItem"]:
        from grader.judging.verdict import Kind

        withheld = {Kind.CHOICE: "A choice gets its verdict with the grades.", Kind.WRITTEN: "A person marks this."}
        course = self.config.stash[_SET_UP][0]
        for name, exercise in course.solutions(self.config.option.assignment).exercises.items():
            item = ExerciseItem.from_parent(self, name=name, notebook=self)
            if exercise.kind in withheld:
                item.add_marker(pytest.mark.skip(reason=withheld[exercise.kind]))
            yield item

    @cached_property
    def standing(self) -> "Standing":
        from grader.grading import grade_contents
        from grader.submissions import Contents

        course, secret, options = self.config.stash[_SET_UP]
        contents = Contents(self.path.read_bytes())
        return grade_contents(course, self.config.option.assignment, contents, secret, options=options)[1]


class ExerciseItem(pytest.Item):
    """Passes on full marks. Grading happens in set-up, where pytest counts a fault as an error and not a failure."""

    def __init__(self, *, notebook: NotebookFile, **node: Any) -> None:
        super().__init__(**node)
        self._notebook = notebook
        self._verdict: Verdict | None = None

    def setup(self) -> None:
        from grader.judging.verdict import Status
        from grader.results import SubmissionStatus

        standing = self._notebook.standing
        self._verdict = verdict = next((each for each in standing.verdicts if each.name == self.name), None)
        if verdict.status == Status.GRADER_FAULT if verdict else standing.status == SubmissionStatus.GRADER_FAULT:
            pytest.fail(standing.message, pytrace=False)

    def runtest(self) -> None:
        from grader.feedback import verdict_text
        from grader.judging.verdict import Status

        if (verdict := self._verdict) is None:
            pytest.fail(self._notebook.standing.message, pytrace=False)
        self.user_properties += [("score", verdict.score), ("max_score", verdict.max_score)]
        if verdict.status != Status.CORRECT:
            pytest.fail(verdict_text(verdict), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
