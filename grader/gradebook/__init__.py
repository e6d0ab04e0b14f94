"""The gradebook: one SQLite file that holds every attempt, verdict, mark and rule."""

from .attempts import Attempt, contents, counting
from .book import FILE_NAME, Gradebook, Register, open_gradebook
from .derived import standing, standings
from .judged import is_simulated, read_key, skipped_files

__all__ = [
    "FILE_NAME",
    "Attempt",
    "Gradebook",
    "Register",
    "contents",
    "counting",
    "is_simulated",
    "open_gradebook",
    "read_key",
    "skipped_files",
    "standing",
    "standings",
]
