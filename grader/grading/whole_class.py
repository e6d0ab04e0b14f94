"""Grade a download into an output folder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from grader.errors import UserError
from grader.gradebook import Register, open_gradebook, read_key
from grader.gradebook.judged import key_stamp, save_key
from grader.gradebook.policy import unmatched_extensions
from grader.gradebook.stored import digest
from grader.gradebook.students import Directory, students
from grader.judging.key import Key
from grader.results import SubmissionStatus
from grader.submissions import Intake, Skipped, Student, find_submissions

from .additions import require_answerable
from .outputs import Outputs, Published, folder_of
from .receiving import receive
from .regrading import Regrade, jobs_due
from .running import Options, open_runner, require_confinement

if TYPE_CHECKING:
    from grader.course import Course


class Progress:
    """Hears how a run is going. This one does nothing about it."""

    def waiting(self) -> None:
        """Another run has the assignment."""

    def advance(self, done: int, total: int) -> None:
        """So many of the results that were out of date are in the gradebook."""


@dataclass(frozen=True)
class Graded(Published):
    """What a run did. `standings` is the whole class, and `changes` leaves out first grades."""

    ran: int = 0
    rejudged: int = 0
    skipped: tuple[Skipped, ...] = ()
    not_on_roster: tuple[Student, ...] = ()
    unmatched_extensions: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        return 3 if any(each.status == SubmissionStatus.GRADER_FAULT for each in self.standings) else 0


def grade_paths(
    course: "Course",
    assignment: str,
    paths: Sequence[Path],
    out: Path,
    options: Options | None = None,
    progress: Progress | None = None,
    roster: Path | None = None,
) -> Graded:
    """Grade notebooks, folders and LMS zips. With no paths, regrade what the gradebook holds."""
    course.require(assignment)
    if missing := next((path for path in paths if not path.exists()), None):
        raise UserError(f"There is no file or folder {missing}; check the path.")
    if roster and not paths:
        raise UserError("A roster is matched against submissions; name their folder or zip too.")
    if not paths:
        with open_gradebook(out) as book:
            book.graded(assignment)

    how = options or Options()
    how = replace(how, hidden=(*how.hidden, *paths))

    def find(key: Key) -> Intake:
        names = tuple(exercise.name for exercise in key.exercises)
        own = (out, course.root / "solutions")
        intake = find_submissions(paths, assignment, answer_names=names, roster=roster, sizes=how.sizes, exclude=own)
        if not intake.submissions:
            seen = f" ({intake.skipped[0].source!r}: {intake.skipped[0].reason})" if intake.skipped else ""
            raise UserError(f"No submission was found in {paths[0]}{seen}; name notebooks, their folder or a zip.")
        return intake

    return _grade(course, assignment, find if paths else lambda _: Intake(()), out, how, progress or Progress())


def grade_intake(
    course: "Course",
    assignment: str,
    intake: Intake,
    out: Path,
    options: Options | None = None,
    progress: Progress | None = None,
) -> Graded:
    """Grade submissions that are already found. Whoever else the gradebook holds stays in the outputs."""
    course.require(assignment)
    return _grade(course, assignment, lambda _: intake, out, options or Options(), progress or Progress())


def _grade(
    course: "Course", assignment: str, find: Callable[[Key], Intake], out: Path, options: Options, progress: Progress
) -> Graded:
    require_confinement(options)
    with open_gradebook(out, create=True) as book, turn(book.register(assignment), progress) as register:
        with ExitStack() as stack:
            runner = cache(lambda: stack.enter_context(open_runner(course, options, out)))
            if register.one("runs", "1") is None:
                runner()  # it warms up while the key is built
            secret = book.secret()
            stamp = digest(course.digest(assignment), secret)
            is_new = stamp != key_stamp(register)
            key = course.key(assignment, secret) if is_new else read_key(register)
            intake = find(key)
            with register.transaction():
                old = read_key(register) if is_new and key_stamp(register) else None
                if is_new:
                    save_key(register, key, stamp)
                    key = read_key(register)  # as every later run will have it, down to 30.0 for 30
                named, skipped = receive(register, intake, options)
                if old:
                    require_answerable(register, old, key)
            jobs = jobs_due(register, key, stamp, named, options)
            outputs = Outputs(register, key)
            regrade = Regrade(register, key, course.follow_through(assignment, secret), outputs)
            progress.advance(0, len(jobs))
            for done, _ in enumerate(regrade.work(jobs, runner, options.workers), 1):
                progress.advance(done, len(jobs))
        published = outputs.write_all("the submission's time or late flag changed")
        changes = sorted((*regrade.changes, *published.changes), key=lambda change: change.student)
        strangers = unmatched_extensions(register, Directory(students(register)))
        return Graded(
            key,
            published.folder,
            published.standings,
            tuple(changes),
            regrade.ran,
            len(jobs) - regrade.ran,
            skipped,
            intake.unmatched,
            tuple(strangers),
        )


@contextmanager
def turn(register: Register, progress: Progress) -> Iterator[Register]:
    """Runs on one assignment take turns, so the second finds the first one's work done."""
    lock = FileLock(folder_of(register) / ".grading.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        progress.waiting()
        held = lock.acquire()
    with held:
        yield register
