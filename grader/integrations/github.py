"""List pull requests on GitHub, and keep one status and one comment up to date on each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase

from github import Auth, Github, GithubException, GithubRetry, UnknownObjectException
from github.PullRequest import PullRequest
from github.Repository import Repository

from grader.errors import UserError

FAILURES = (GithubException, OSError)  # the errors of `requests` are of the second kind


class _Retry(GithubRetry):
    """A write that met a server error may have been made, and a second try would double the comment."""

    def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
        return not (method == "POST" and status_code >= 500) and super().is_retry(method, status_code, has_retry_after)


@dataclass(frozen=True)
class Status:
    context: str
    state: str
    description: str


class Host:
    """GitHub, as the owner of one token sees it. Rate limits are waited out, and writes are `pause` seconds apart."""

    def __init__(self, token: str, api: str, pause: float = 1) -> None:
        retry = _Retry(
            total=5,
            read=False,
            backoff_factor=pause,
            status_forcelist=[429, 500, 502, 503, 504],
            allowed_methods={"GET", "POST", "PATCH"},
        )
        self.token = token
        self._client = Github(
            auth=Auth.Token(token),
            base_url=api.rstrip("/"),
            per_page=100,
            retry=retry,
            seconds_between_requests=None,
            seconds_between_writes=pause,
        )
        try:
            self._me = self._client.get_user().id
        except GithubException as error:
            advice = "use a personal access token" if error.status in (401, 403) else "check the address of the API"
            raise UserError(f"{api} did not accept the token ({cause(error)}); {advice}.") from None
        except OSError as error:
            raise UserError(f"{api} does not answer ({cause(error)}); check the address, or try again later.") from None

    def repositories(self, patterns: Sequence[str]) -> list[Repository]:
        found: dict[str, Repository] = {}
        for pattern in patterns:
            try:
                matching = {each.full_name: each for each in self._matching(pattern)}
            except FAILURES as error:
                raise UserError(f"Cannot list {pattern} ({cause(error)}); check the name and the token.") from None
            if not matching:
                raise UserError(f"No repository matches {pattern}; check the name, and that the token may read it.")
            found |= matching
        return [found[name] for name in sorted(found)]

    def handed_in_at(self, pull: PullRequest) -> datetime:
        """By GitHub's clock, as a commit's own date is whatever its author says.

        Where the push is not on record, the pull request's last update stands in, which is never earlier.
        """
        pushes: list[dict[str, str]] = []
        if fork := pull.head.repo:
            try:
                query = {"ref": f"refs/heads/{pull.head.ref}", "per_page": 100}
                _, pushes = self._client.requester.requestJsonAndCheck("GET", f"{fork.url}/activity", query)
            except GithubException as error:
                if error.status not in (403, 404):
                    raise
        times = (datetime.fromisoformat(push["timestamp"]) for push in pushes if push["after"] == pull.head.sha)
        return max(pull.created_at, max(times, default=pull.updated_at or datetime.now(UTC)))

    def post_comment(self, pull: PullRequest, marker: str, text: str) -> None:
        """Anyone can type the marker, so a comment is ours only if our account wrote it."""
        body = f"{marker}\n{text}".strip()
        for comment in pull.get_issue_comments():
            if comment.user and comment.user.id == self._me and comment.body.startswith(marker):
                if comment.body != body:
                    comment.edit(body)
                return
        pull.create_issue_comment(body)

    def post_status(self, pull: PullRequest, status: Status) -> None:
        """Only if it differs from the latest, since a commit takes at most 1,000."""
        commit = pull.base.repo.get_commit(pull.head.sha)
        wanted = (self._me, status.state, status.description)
        latest = next((each for each in commit.get_statuses() if each.context == status.context), None)
        if latest is None or (latest.creator and latest.creator.id, latest.state, latest.description) != wanted:
            commit.create_status(status.state, description=status.description, context=status.context)

    def _matching(self, pattern: str) -> Iterator[Repository]:
        owner = pattern.partition("/")[0]
        if "*" not in pattern:
            yield self._client.get_repo(pattern)
            return
        try:
            listed = self._client.get_organization(owner).get_repos()
        except UnknownObjectException:
            listed = self._client.get_user().get_repos()
        yield from (each for each in listed if fnmatchcase(each.full_name.lower(), pattern.lower()))


def cause(error: Exception) -> str:
    if isinstance(error, GithubException):
        return f"{error.status} {error.data.get('message', '') if isinstance(error.data, dict) else ''}".strip()
    return str(error).rstrip(".") if isinstance(error, UserError) else type(error).__name__
