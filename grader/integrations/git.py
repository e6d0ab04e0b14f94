"""Read commits from git as data. Nothing is checked out, so no filter, hook, link or submodule comes into play."""

import base64
import contextlib
import os
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError

MAX_LISTING = 32 * 2**20  # some 300,000 files
SECONDS = 300

_SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", "--no-replace-objects")
# Others could point git at another repository, or make it log the token.
_KEPT = ("GIT_SSL_", "GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_CEILING_")


class GitError(UserError):
    """git refused, or went past a limit."""


@dataclass(frozen=True)
class Entry:
    """A file, a link or a submodule in a commit."""

    mode: str
    object: str
    size: int

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


Tree = Mapping[str, Entry]


@dataclass(frozen=True)
class Repository:
    folder: Path  # the top of the working tree, or a bare repository

    def commit(self, ref: str) -> str:
        try:
            return self._line("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except GitError:
            raise GitError(f"{self.folder} has no commit {ref!r}; check the name, or fetch it first.") from None

    def merge_base(self, base: str, head: str) -> str:
        try:
            return self._line("merge-base", base, head)
        except GitError:
            raise GitError("The base and the head share no history; fetch all of it (fetch-depth: 0).") from None

    def tree(self, commit: str) -> Tree:
        # With -t even a tree of nothing but empty folders fills the listing, and so meets its limit.
        listing = self._git("ls-tree", "-r", "-t", "-l", "-z", "--full-tree", commit, most=MAX_LISTING)
        entries = {}
        for record in filter(None, listing.split(b"\0")):
            details, _, path = record.partition(b"\t")
            mode, kind, name, size = details.decode().split()
            if kind != "tree":
                entries[path.decode(errors="replace")] = Entry(mode, name, int(size) if size.isdecimal() else 0)
        return entries

    def read(self, entry: Entry) -> bytes:
        return self._git("cat-file", "blob", entry.object, most=entry.size)

    def places(self) -> tuple[Path, ...]:
        """Wherever the repository's contents lie on disk."""
        return self.folder, self.folder / self._line("rev-parse", "--git-common-dir")

    def fetch(self, url: str, token: str, *refspecs: str) -> None:
        """The token travels in git's environment, so that it is in no argument, URL or file."""
        login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings = {f"http.{url}.extraHeader": f"Authorization: Basic {login}", "credential.helper": ""}
        environment = {"GIT_ALLOW_PROTOCOL": "https:http", "GIT_CONFIG_COUNT": str(len(settings))}
        for number, (name, value) in enumerate(settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head")
        self._git("fetch", *options, "--", url, *refspecs, environment=environment)

    def _line(self, *arguments: str) -> str:
        return os.fsdecode(self._git(*arguments)).removesuffix("\n")

    def _git(self, *arguments: str, most: int = 2**16, environment: Mapping[str, str] | None = None) -> bytes:
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
        with tempfile.TemporaryFile() as errors:
            try:
                git = subprocess.Popen(
                    ["git", "-C", self.folder, *_SETTINGS, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env={**inherited, "GIT_TERMINAL_PROMPT": "0", **(environment or {})},
                )
            except FileNotFoundError:
                raise UserError("Pull requests are read with git, which is not installed; install it.") from None
            timer = threading.Timer(SECONDS, git.kill)
            timer.daemon = True
            timer.start()
            with git:
                assert git.stdout
                output = git.stdout.read(most + 1)
                if len(output) > most:
                    git.kill()
            timer.cancel()
            if len(output) > most:
                raise GitError(f"A commit's list of files is over {most >> 20} MiB; remove what is not the work.")
            if git.returncode:
                errors.seek(0)
                said = errors.read(2000).decode(errors="replace").strip().partition("\n")[0]
                raise GitError(f"git {arguments[0]} failed ({said or f'no answer in {SECONDS} seconds'}).")
            return output


def find_repository(start: Path) -> Repository:
    here = Repository(start.resolve())
    try:
        here._line("rev-parse", "--git-dir")
    except GitError as error:
        raise UserError(f"Run this inside the pull request's git repository: {error}") from None
    with contextlib.suppress(GitError):  # a bare repository has no top level
        return Repository(Path(here._line("rev-parse", "--show-toplevel")))
    return here


def empty_repository(folder: Path) -> Repository:
    folder.mkdir()
    repository = Repository(folder)
    repository._git("init", "--quiet", "--bare", "--template=")
    return repository
