"""Describe an exception in plain data that is the same on every run."""

import errno
import os
import re
import tempfile
import traceback

from ..answers.run import Failure

MAX_MESSAGE = 1000

_CELL = re.compile(r"<cell (\d+)>")
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{8,}")
_SCRATCH = re.compile(r"[^\s'\"(]*[/\\]kernels-\w+[/\\]\w+[/\\]?(?:work\b[/\\]?)?")
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def cell_filename(cell: int) -> str:
    return f"<cell {cell}>"


def describe(error: BaseException) -> Failure:
    cell, line = _place(error)
    kind = next(each.__name__ for each in type(error).__mro__ if not each.__name__.startswith("_"))
    if isinstance(error, MemoryError):
        kind = "MemoryError"
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        kind = "FileTooLarge"
    message = _message(error)
    return Failure(kind, message, cell, line, name=_missing_name(error, message))


def _place(error: BaseException) -> tuple[int | None, int | None]:
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.lineno:
        places.append((str(error.filename), error.lineno))
    for filename, line in reversed(places):
        if match := _CELL.fullmatch(filename):
            return int(match[1]), line
    return None, None


def _message(error: BaseException) -> str:
    try:
        return repeatable(str(error.msg if isinstance(error, SyntaxError) else error))
    except BaseException:  # its __str__ is the student's too
        return ""


def repeatable(text: str) -> str:
    """Shortened, and without the addresses, scratch paths and process id that differ from run to run."""
    text = text[: 2 * MAX_MESSAGE]
    if "kernels-" in text:
        text = re.sub(rf"\b{tempfile.template}\w{{8}}\b", "tmp", _SCRATCH.sub("", text))
    return re.sub(rf"\b(pid[= ]){os.getpid()}\b", r"\1...", _ADDRESS.sub("0x...", text))[:MAX_MESSAGE]


def _missing_name(error: BaseException, message: str) -> str:
    if isinstance(error, NameError | ImportError) and isinstance(error.name, str):
        return error.name
    match = _UNDEFINED.match(message) if isinstance(error, NameError) else None
    return match[1] if match else ""
