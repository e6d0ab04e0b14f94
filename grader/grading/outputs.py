"""Write an assignment's reports from the gradebook, each file whole or not at all."""

from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from grader.errors import UserError
from grader.exports import write_grades
from grader.gradebook import Register, is_simulated, read_key, skipped_files, standing
from grader.gradebook.derived import UNFINISHED, Terms, read_terms
from grader.gradebook.history import Change, last_score, note_change
from grader.gradebook.stored import digest
from grader.gradebook.students import students
from grader.judging.key import Key
from grader.judging.verdict import Verdict
from grader.reports import ClassTally, feedback_page, page_name, tally_json, tally_report
from grader.reports.names import folded
from grader.results import Standing
from grader.sheets import save

from .running import source_digest


@dataclass(frozen=True)
class Published:
    """The class as it was written out. To keep memory flat, its verdicts hold little but scores and messages."""

    key: Key
    folder: Path
    standings: tuple[Standing, ...]
    changes: tuple[Change, ...]

    @property
    def report(self) -> Path:
        return self.folder / "report.html"


def publish(register: Register, why: str) -> Published:
    """Bring the outputs up to date, and note in the history, as due to `why`, each score that moved."""
    return Outputs(register, read_key(register)).write_all(why)


def folder_of(register: Register) -> Path:
    folder = register.book.out / register.assignment
    try:
        (folder / "feedback").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {folder} ({error.strerror}); name another --out.") from None
    return folder


def page_names(register: Register) -> dict[str, str]:
    names: dict[str, str] = {}
    taken: set[str] = set()
    for student in students(register):
        names[student.id] = page_name(student.id, taken)
        taken.add(folded(names[student.id]))
    return names


class Outputs:
    """Renders a feedback page only when what it shows has changed, or the file has."""

    def __init__(self, register: Register, key: Key) -> None:
        self._register, self._key = register, key
        self._folder = folder_of(register)
        self._lock = FileLock(self._folder / ".writing.lock")
        self._simulated = is_simulated(register)
        self._names = page_names(register)
        self._layout = source_digest("feedback", "reports")
        self._written: dict[str, str] = {}

    def write_page(self, found: Standing, terms: Terms) -> None:
        """One page ahead of the rest, while kernels are still at work."""
        with self._lock:
            self._page(found, terms, self._names[found.student.id])

    def write_all(self, why: str) -> Published:
        register, tally, brief = self._register, ClassTally(self._key), []
        with self._lock:
            terms = read_terms(register)
            self._drop_orphaned_pages()
            for student in students(register):
                found = standing(register, student.id, terms)
                self._page(found, terms, tally.add(found))
                brief.append(replace(found, verdicts=tuple(map(_brief, found.verdicts))))
            skipped = skipped_files(register)
            save(self._folder / "results.json", tally_json(tally, skipped).encode())
            write_grades(self._folder / "grades.csv", brief, [exercise.name for exercise in self._key.exercises])
            save(self._folder / "report.html", tally_report(tally, skipped, self._simulated).encode())
            with register.transaction():
                for name, stamp in self._written.items():
                    register.put("pages", name=name, stamp=stamp)
                changes = [self._note(found, why) for found in brief if found.message != UNFINISHED]
        return Published(self._key, self._folder, tuple(brief), tuple(filter(None, changes)))

    def _note(self, found: Standing, why: str) -> Change | None:
        # A mark may have been saved since this standing was read, so the history is told only of a fresh one.
        if last_score(self._register, found.student.id) == found.score:
            return None
        return note_change(self._register, standing(self._register, found.student.id), why)

    def _page(self, found: Standing, terms: Terms, name: str) -> None:
        register, student, path = self._register, found.student.id, self._folder / "feedback" / name
        judged = register.one("results", "judged_at", student=student)
        shown = digest(found, terms.stamp, judged and judged[0], self._simulated, self._layout)
        last = self._written.get(name) or (register.one("pages", "stamp", name=name) or [""])[0]
        if path.is_file() and last == _stamp(shown, path):
            return
        page = feedback_page(self._key, standing(register, student, terms, examples=True), self._simulated)
        save(path, page.encode())
        self._written[name] = _stamp(shown, path)

    def _drop_orphaned_pages(self) -> None:
        """The page of a student who was renamed or forgotten would keep an old grade."""
        names = set(page_names(self._register).values())
        for (name,) in self._register.select("pages", "name"):
            if name not in names:
                (self._folder / "feedback" / Path(name).name).unlink(missing_ok=True)
                self._register.delete("pages", name=name)


def _stamp(shown: str, path: Path) -> str:
    status = path.stat()
    return digest(shown, status.st_size, status.st_mtime_ns)


def _brief(full: Verdict) -> Verdict:
    return Verdict(full.name, full.kind, full.status, full.score, full.max_score, full.message, full.mistake)
