"""Decide which of a student's other files go with their notebook, from names and sizes alone."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from grader.submissions.files import NOTEBOOK_SUFFIX, is_clutter
from grader.submissions.submission import DEFAULT_SIZES, Sizes, Skipped

CLUTTER = "hidden, outside its folder, or left by an editor or the system"
_DOCUMENTS = {".pdf", ".html", ".htm", ".doc", ".docx", ".pptx"}


def pick_accompanying(
    listing: Mapping[str, int], notebook: str, assignment: str, sizes: Sizes = DEFAULT_SIZES
) -> tuple[dict[str, str], list[Skipped]]:
    """Choose from one student's regular files, given as POSIX path to size. `notebook` is a path of the same kind.

    Returns the chosen ones, as path relative to the notebook to path in `listing`, and the rest with reasons.
    """
    home = PurePosixPath(notebook).parent
    chosen: dict[str, str] = {}
    skipped = []
    room = sizes.files
    # Modules first, then small files: a large data set must not crowd out the code that the notebook imports.
    for name in sorted(listing.keys() - {notebook}, key=lambda name: (not name.endswith(".py"), listing[name], name)):
        path = PurePosixPath(name)
        reason = _unwanted(path, home, assignment)
        if not reason and any(str(folder) in listing for folder in path.parents):
            reason = "its folder has the name of a file"
        if not reason and (listing[name] > room or len(chosen) >= sizes.file_count):
            reason = f"over the limit of {sizes.file_count:,} accompanying files or {sizes.files:,} bytes"
        if reason:
            skipped.append(Skipped(name, reason))
        else:
            chosen[str(path.relative_to(home))] = name
            room -= listing[name]
    return chosen, skipped


def is_document(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _DOCUMENTS


def _unwanted(path: PurePosixPath, home: PurePosixPath, assignment: str) -> str:
    if path.is_absolute() or not path.is_relative_to(home):
        return "outside the notebook's folder"
    relative = path.relative_to(home)
    if is_clutter(relative):
        return CLUTTER
    if NOTEBOOK_SUFFIX.search(path.name):
        return "another notebook was graded"
    checker = f"{assignment}_checker".replace("-", "_").lower()
    if any(part.replace("-", "_").lower() in (checker, f"{checker}.py", f"{checker}.zip") for part in relative.parts):
        return "the handout's checker"
    if is_document(path):
        return "a document, which the notebook does not need"
    if len(str(relative).encode(errors="replace")) > 255:
        return "its path is too long"
    return ""
