"""The official grade: fetch the class's open pull requests, grade them into the gradebook, and post the results."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from github.PullRequest import PullRequest
from pydantic import TypeAdapter, ValidationError

from grader.course import Course
from grader.errors import UserError
from grader.gradebook import Register, contents, counting, open_gradebook, standing
from grader.gradebook.attempts import attempts
from grader.gradebook.students import enrol, rename, students
from grader.grading import Graded, Options, Progress, grade_intake
from grader.notebooks import Unreadable
from grader.sheets import save
from grader.submissions import Intake, Student, Submission, read_roster
from grader.submissions.matching import LOGIN

from .changes import Flag, read_changes
from .git import GitError, empty_repository
from .github import FAILURES, Host, Status, cause
from .markdown import COMMENT_BYTES, outcome_markdown
from .pull_request import Outcome
from .shown import show

MAX_REPOSITORY = 2**20  # in KiB, as GitHub reports it


@dataclass(frozen=True)
class Seen:
    """What a pull request held at one commit. It is kept, so that only a new commit is fetched."""

    commit: str
    path: str  # empty if it hands in no notebook of this assignment
    flags: tuple[Flag, ...]


_SEEN = TypeAdapter(dict[str, Seen])


@dataclass(frozen=True)
class Round:
    """One run. Whatever is in `failures` is tried again by the next."""

    graded: Graded
    remarks: tuple[str, ...]
    failures: tuple[str, ...]

    @property
    def exit_code(self) -> int:
        return 3 if self.failures else self.graded.exit_code


def grade_pulls(
    course: Course,
    assignment: str,
    host: Host,
    patterns: Sequence[str],
    out: Path,
    *,
    pass_mark: float,
    post: bool = True,
    roster: Path | None = None,
    options: Options | None = None,
    progress: Progress | None = None,
) -> Round:
    course.require(assignment)
    options = options or Options()
    people = read_roster(roster) if roster else []
    logins = _logins(people, roster) if roster else {}
    failures: list[str] = []
    pulls = list(_open_pulls(host, patterns, failures))
    record = out / assignment / "pulls.json"
    before, seen, arrived = _read_seen(record), {}, []
    with tempfile.TemporaryDirectory(prefix="pulls-") as scratch:
        with open_gradebook(out, create=True) as book:
            register = book.register(assignment)
            _enrol(register, people, logins, pulls)
            known = _accounts(register)
            for number, pull in enumerate(pulls):
                name, student = _name(pull), known.get(_account(pull), "")
                last, commits = before.get(name), {each.commit for each in attempts(register, student)}
                if last and last.commit == pull.head.sha and (not last.path or last.commit in commits):
                    seen[name] = last
                    continue
                try:
                    seen[name], submission = _fetch(host, pull, course, register, student, Path(scratch, str(number)))
                except (*FAILURES, GitError) as error:
                    failures.append(f"{name} was not fetched: {cause(error)}.")
                    continue
                arrived += [submission] if submission else []
        options = replace(options, hidden=(*options.hidden, Path(scratch)))
        graded = grade_intake(course, assignment, _intake(arrived), out, options, progress)
    save(record, _SEEN.dump_json(before | seen, indent=1))

    remarks = [f"{name}: {flag.path} {flag.reason}." for name, each in seen.items() for flag in each.flags]
    if roster:
        listed = {each.id for each in people}
        strangers = [each.student.id for each in graded.standings if each.student.id not in listed]
        remarks += [f"{each} is not on the roster; add their login to it." for each in strangers]
    with open_gradebook(out) as book:
        register = book.register(assignment)
        known = _accounts(register)
        for pull in pulls:
            if (held := seen.get(name := _name(pull))) is None:
                continue
            outcome = Outcome(held.commit, (), held.flags)
            if held.path:
                found = standing(register, known[_account(pull)], examples=True)
                if found.commit != held.commit:
                    remarks.append(f"{name}: a later attempt counts ({found.source}).")
                    continue
                outcome = replace(outcome, results=(show(held.path, graded.key, found, pass_mark),))
            elif not any(assignment.casefold() in flag.path.casefold() for flag in held.flags):
                continue
            try:
                if post:
                    _post(host, pull, assignment, outcome)
            except FAILURES as error:
                failures.append(f"{name} is graded, but the result was not posted: {cause(error)}.")
    return Round(graded, tuple(remarks), tuple(failures))


def _logins(people: Sequence[Student], roster: Path) -> dict[str, Student]:
    """By login, which a form may have collected as @ada or as the profile's address."""
    logins: dict[str, Student] = {}
    for person in people:
        login = person.aliases.get(LOGIN, "").rstrip("/").rpartition("/")[2].lstrip("@").lower()
        if login and logins.setdefault(login, person) != person:
            raise UserError(f"{roster} gives the login {login} to {logins[login].id} and {person.id}; correct one.")
    if not logins:
        raise UserError(f"{roster} has no GitHub logins; put them in a column headed github.")
    return logins


def _enrol(
    register: Register, people: Sequence[Student], logins: dict[str, Student], pulls: Sequence[PullRequest]
) -> None:
    """Tie each person to the first account seen with their login, and take over what was graded under that login."""
    with register.transaction():
        known = _accounts(register)
        accounts = {student.lower(): account for account, student in known.items()}
        accounts |= {pull.user.login.lower(): _account(pull) for pull in pulls}
        for login, person in logins.items():
            if (account := accounts.get(login)) and person.id not in known.values():
                rename(register, known.get(account, person.id), person.id)
                enrol(register, Student(person.id, aliases={"github": account}))
                known[account] = person.id
        for person in people:
            enrol(register, person)


def _open_pulls(host: Host, patterns: Sequence[str], failures: list[str]) -> Iterator[PullRequest]:
    for repository in host.repositories(patterns):
        try:
            yield from (pull for pull in repository.get_pulls(state="open") if pull.user and pull.user.type != "Bot")
        except FAILURES as error:
            failures.append(f"The pull requests of {repository.full_name} were not listed: {cause(error)}.")


def _fetch(
    host: Host, pull: PullRequest, course: Course, register: Register, known_as: str, folder: Path
) -> tuple[Seen, Submission | None]:
    if pull.base.repo.size > MAX_REPOSITORY:
        raise GitError(f"the repository is over {MAX_REPOSITORY >> 20} GiB")
    repository, commit, login = empty_repository(folder), pull.head.sha, pull.user.login
    refspecs = f"refs/pull/{pull.number}/head:refs/pull/head", f"refs/heads/{pull.base.ref}:refs/pull/base"
    repository.fetch(pull.base.repo.clone_url, host.token, *refspecs)
    changes = read_changes(repository, "refs/pull/base", repository.commit(commit))
    flags = tuple(changes.flags(course.assignments, login))
    own = [each for each in changes.notebooks([register.assignment]) if each.student.lower() in ("", login.lower())]
    if not own:
        return Seen(commit, "", flags), None
    notebook = max(own, key=lambda each: each.student)
    taken = login in _accounts(register).values()
    student = Student(known_as or (f"{login} (unmatched)" if taken else login), aliases={"github": _account(pull)})
    submission = Submission(student, _name(pull), partial(changes.contents, notebook), commit=commit)
    moment = _time_on_record(register, known_as, submission) or host.handed_in_at(pull)
    return Seen(commit, notebook.path, flags), replace(submission, submitted_at=moment)


def _time_on_record(register: Register, student: str, submission: Submission) -> datetime | None:
    """A commit that leaves the work as it was does not make it late."""
    current = counting(register, student)
    try:
        return current.submitted_at if current and contents(register, current) == submission.load() else None
    except Unreadable:
        return None


def _intake(arrived: list[Submission]) -> Intake:
    ordered = sorted(arrived, key=lambda each: (each.submitted_at, each.source))
    latest = {each.student.id: each for each in ordered}
    return Intake(tuple(latest.values()), tuple(each for each in ordered if latest[each.student.id] is not each))


def _post(host: Host, pull: PullRequest, assignment: str, outcome: Outcome) -> None:
    host.post_comment(pull, f"<!-- regression-grader: {assignment} -->", outcome_markdown(outcome, COMMENT_BYTES))
    for result in outcome.results:
        state = "error" if result.is_fault else "success" if result.passed else "failure"
        host.post_status(pull, Status(f"grade/{assignment}", state, result.headline))


def _name(pull: PullRequest) -> str:
    return f"{pull.base.repo.full_name}#{pull.number}"


def _account(pull: PullRequest) -> str:
    """The number outlasts a change of login. The prefix keeps it from matching a student number on a roster."""
    return f"account-{pull.user.id}"


def _accounts(register: Register) -> dict[str, str]:
    return {each.aliases["github"]: each.id for each in students(register) if "github" in each.aliases}


def _read_seen(record: Path) -> dict[str, Seen]:
    try:
        return _SEEN.validate_json(record.read_bytes())
    except (FileNotFoundError, ValidationError):
        return {}
