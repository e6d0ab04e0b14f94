"""A zip of feedback pages, named so that Moodle can hand each to its student."""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from grader.reports.names import folded, page_name
from grader.sheets import save
from grader.submissions import Student


def write_feedback_zip(path: Path, pages: Iterable[tuple[Student, str]]) -> int:
    """Write each student's page, and return how many there were."""
    data = io.BytesIO()
    taken: set[str] = set()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, page in pages:
            name = _moodle_name(student) or page_name(student.id, taken)
            taken.add(folded(name))
            archive.writestr(name, page)
    save(path, data.getvalue())
    return len(taken)


def _moodle_name(student: Student) -> str:
    number = student.aliases.get("moodle", "")
    if not number.isdecimal():
        return ""
    # Moodle splits the name at underscores, and ignores one that starts with a dot or a tilde.
    name = re.sub(r'[_<>:"/\\|?*\x00-\x1f]', " ", student.name).lstrip(".~ ")[:60] or "Participant"
    return f"{name}_{number}_assignsubmission_file_feedback.html"
