"""List the files of a folder or zip, and read them on request. Nothing is ever unpacked to disk."""

import io
import os
import re
import stat
import threading
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from grader.errors import UserError
from grader.notebooks import Unreadable
from grader.submissions.submission import Sizes

NOTEBOOK_SUFFIX = re.compile(r"(?i)\.ipynb(\.txt|\.json|\.ipynb)?$")  # browsers and mail add a second suffix
_TOOL_FOLDERS = {"__pycache__", "node_modules", "site-packages", "venv"}
_SYSTEM_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini"}
_LINK = "is a link or a special file, which is never followed"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)
_zip_lock = threading.Lock()  # ZipFile counts its open members without a lock of its own


@dataclass(frozen=True)
class Member:
    """A place in a zip. A class's zip stays open; a student's own is opened again when needed."""

    archive: "zipfile.ZipFile | File"
    info: zipfile.ZipInfo


@dataclass(frozen=True, eq=False)
class File:
    """`path` is where the file sits in the layout being read; `source` is where a person would look for it."""

    path: PurePosixPath
    source: str
    size: int
    place: Path | Member
    problem: str = ""  # why it cannot be read, worded to follow its name

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK_SUFFIX.search(self.path.name))

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip" and not self.path.name.endswith("_checker.zip")

    @property
    def is_work(self) -> bool:
        return self.is_notebook or self.is_zip

    @property
    def stem(self) -> str:
        return NOTEBOOK_SUFFIX.sub("", self.path.name) if self.is_notebook else self.path.stem

    def at(self, *parts: str) -> "File":
        return replace(self, path=PurePosixPath(*parts))


class Reader:
    """Reads one student's files, opening each of their own zips once."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self._opened: dict[str, zipfile.ZipFile] = {}

    def read(self, file: File, limit: int) -> bytes:
        name = file.path.name
        if file.problem:
            raise Unreadable(f"{name} {file.problem}; hand in the file itself.")
        if file.size > limit:
            raise Unreadable(f"{name} is too large ({file.size:,} bytes, over {limit:,}); hand in a smaller file.")
        if isinstance(file.place, Path):
            try:
                with file.place.open("rb") as stream:
                    data = stream.read(file.size + 1)
            except OSError as error:
                raise Unreadable(f"{name} cannot be opened ({error.strerror}); mend that and grade again.") from None
            if len(data) != file.size:
                raise Unreadable(f"{name} changed while the class was being graded; grade it again.")
            return data
        archive = file.place.archive
        opened = self._open(archive) if isinstance(archive, File) else archive
        try:
            with _zip_lock, opened.open(file.place.info) as member:
                return member.read(file.size + 1)
        except _ZIP_ERRORS:
            raise Unreadable(f"{name} is damaged inside its zip; download or hand it in again.") from None

    def unpack(self, file: File) -> list[File]:
        """The files of a student's own zip, placed as if it were unpacked where it lies."""
        members = self._open(file).infolist()
        if len(members) > self.sizes.entries:
            raise Unreadable(f"{file.path.name} holds over {self.sizes.entries:,} files; hand in only the work.")
        return [inner.at(*file.path.parent.parts, *inner.path.parts) for inner in _members(file, members, file.source)]

    def _open(self, file: File) -> zipfile.ZipFile:
        if file.source not in self._opened:
            try:
                self._opened[file.source] = zipfile.ZipFile(io.BytesIO(self.read(file, self.sizes.archive)))
            except _ZIP_ERRORS:
                raise Unreadable(f"{file.path.name} is cut off or is not a zip; hand it in again.") from None
        return self._opened[file.source]


def is_clutter(path: PurePosixPath) -> bool:
    """Whether an editor, an operating system or an installer left it there."""
    return any(part.startswith((".", "~$")) or part in _SYSTEM_NAMES or part in _TOOL_FOLDERS for part in path.parts)


def plain_name(name: str) -> str:
    """One spelling for accents, and no bytes or control characters that later stages could not store."""
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff]", "\ufffd", unicodedata.normalize("NFC", name))


def named_file(path: Path) -> File:
    """A file that the instructor named, so a link to it is followed."""
    problem = "" if path.is_file() else _LINK
    return File(PurePosixPath(plain_name(path.name)), plain_name(str(path)), path.stat().st_size, path, problem)


def list_folder(root: Path, exclude: Collection[Path], sizes: Sizes) -> list[File]:
    left_out, real_root = {path.resolve() for path in exclude}, root.resolve()
    files: list[File] = []
    pending = [PurePosixPath()]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(root / folder) as listing:
                entries = [(entry.name, entry.stat(follow_symlinks=False)) for entry in listing]
        except OSError as error:
            raise UserError(f"Cannot list {root / folder} ({error.strerror}); mend that or move it away.") from None
        for name, status in entries:
            path = folder / name
            if left_out and real_root / path in left_out:
                continue
            problem = "" if stat.S_ISREG(status.st_mode) else _LINK
            if stat.S_ISDIR(status.st_mode) and name not in _TOOL_FOLDERS and name not in (".git", ".venv"):
                pending.append(path)
                continue
            place = root / path
            files.append(
                File(PurePosixPath(plain_name(str(path))), plain_name(str(place)), status.st_size, place, problem)
            )
        if len(files) + len(pending) > sizes.entries:
            raise UserError(f"{root} holds over {sizes.entries:,} files; name the folder of submissions itself.")
    return sorted(files, key=lambda file: file.source)


def list_zip(path: Path, sizes: Sizes) -> list[File]:
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_ERRORS:
        raise UserError(f"{path} is cut off or is not a zip; download it again.") from None
    if len(archive.infolist()) > sizes.entries:
        raise UserError(f"{path} holds over {sizes.entries:,} files; download the class in parts.")
    return sorted(_members(archive, archive.infolist(), plain_name(str(path))), key=lambda file: file.source)


def _members(archive: zipfile.ZipFile | File, members: list[zipfile.ZipInfo], source: str) -> Iterator[File]:
    for info in members:
        name = plain_name(_member_name(info).replace("\\", "/"))
        if not name.endswith("/"):
            path = PurePosixPath(name.lstrip("/") or "unnamed")
            yield File(path, f"{source}/{name}", info.file_size, Member(archive, info), _member_problem(info))


def _member_name(info: zipfile.ZipInfo) -> str:
    # macOS and Info-ZIP write UTF-8 names without setting the flag that says so.
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _member_problem(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & 1:
        return "is protected by a password"
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is not packed as an ordinary zip"  # zipfile expands the other methods without a bound
    return ""
