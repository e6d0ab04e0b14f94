"""Name each student's feedback page."""

import hashlib
import re
import unicodedata
from collections.abc import Container

_MAX_BYTES = 200
# "~" is kept for the names made here, so that none of them can be another student's ordinary name.
_ODD = re.compile(r'[<>:"/\\|?*~]|^[. ]|^$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.IGNORECASE)


def page_name(student_id: str, taken: Container[str] = ()) -> str:
    """`<student>.html`, or a name with a digest of the id where that would be unsafe on some disk.

    `taken` holds the `folded` names already given out, which keeps "Ada" and "ada" apart on a case-blind disk.
    """
    name, encoded = f"{student_id}.html", student_id.encode(errors="surrogatepass")
    ordinary = student_id.isprintable() and not _ODD.search(student_id) and len(encoded) <= _MAX_BYTES
    if ordinary and folded(name) not in taken:
        return name
    readable = re.sub(r"\W+", "-", student_id).strip("-")[:40] or "student"
    return f"{readable}~{hashlib.sha256(encoded).hexdigest()[:16]}.html"


def folded(name: str) -> str:
    """Equal for names that macOS or Windows takes for the same file."""
    return unicodedata.normalize("NFKD", name).upper().casefold()
