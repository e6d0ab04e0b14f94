"""Pack the checker: the grader's own portable modules under another name, with the public keys."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from grader.checker.packed import FIRST_KEY, SECOND_KEY
from grader.course import Course
from grader.course.folder import PACKAGE
from grader.judging.key import Key

PORTABLE = ("answers", "checker", "execution", "feedback", "judging", "kernel", "notebooks")

_SOURCES = (".py", ".html", ".css")
_FOR_CLASSES_ONLY = ("kernel/template.py", "kernel/warming.py")
_RELEASED = "released.json"


def checker_contents(course: Course, key: Key) -> dict[str, bytes]:
    name = key.assignment
    paths = [path for part in PORTABLE for path in (PACKAGE / part).rglob("*.*") if path.suffix in _SOURCES]
    contents = {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in paths}
    for path in _FOR_CLASSES_ONLY:
        del contents[path]
    keys = {FIRST_KEY: key, SECOND_KEY: course.public_key(name, second_draw=True)}
    contents |= {f"checker/{file}": json.dumps(asdict(each)).encode() for file, each in keys.items()}
    return {f"_{name}_checker/{path}": data for path, data in (contents | {"__init__.py": b""}).items()}


def zipped(contents: Mapping[str, bytes], beside: Mapping[str, bytes]) -> bytes:
    """The zip also notes the files released beside it, so that a later release can tell which have been changed."""
    released = json.dumps({name: digest(data) for name, data in beside.items()}, sort_keys=True).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted({**contents, _RELEASED: released}.items()):
            entry = zipfile.ZipInfo(name)  # with a fixed date
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def released_with(archive: Path) -> dict[str, str]:
    """The digest of each file as it was released, the zip's own included. Empty unless a release wrote the zip."""
    try:
        with zipfile.ZipFile(archive) as opened:
            return {**json.loads(opened.read(_RELEASED)), archive.name: digest(archive.read_bytes())}
    except (OSError, KeyError, ValueError, zipfile.BadZipFile):
        return {}


def digest(data: bytes) -> str:
    # Git may have changed the line endings, which is nobody's work.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
