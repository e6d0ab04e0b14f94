"""Turn a kernel's replies into failures and outcomes, keeping only what is well formed and safe to show."""

import builtins
from dataclasses import replace

from ..answers.plan import Limits
from ..answers.run import Failure, Outcome
from .connection import Content, Stopped

_LIMITS_BY_ERROR = {"MemoryError": "memory", "FileTooLarge": "disk"}
_KNOWN_ERRORS = {"LinAlgError", "PatsyError", "MissingDataError", "NotFittedError", "AxisError", "IndexingError"} | {
    name for name, value in vars(builtins).items() if isinstance(value, type) and issubclass(value, BaseException)
}


def limit_failure(limit: str, limits: Limits, seconds: float, reported: object = None) -> Failure:
    message = {
        "time": f"ran for more than {seconds:g} s",
        "memory": f"used more than {limits.memory:,} MiB of memory",
        "crash": "crashed the kernel",
        "disk": f"wrote more than {limits.disk:,} MiB or too many files",
        "processes": f"started more than {limits.processes:,} processes or threads",
        "answer": "gave an answer too large to grade",
    }[limit]
    place = _failure(reported) or Failure("", "")
    return Failure(limit, message, place.cell, place.line, limit=True)


def failure_in(content: Content) -> Failure | None:
    """Raises Stopped where the error means that a limit was reached."""
    failure = _failure(content.get("failure"))
    if failure and failure.type in _LIMITS_BY_ERROR:
        raise Stopped(_LIMITS_BY_ERROR[failure.type], content["failure"])
    return failure


def outcome_in(content: Content, limits: Limits, hidden: bool = False) -> Outcome:
    printed = content.get("printed") is True
    if failure := failure_in(content):
        if failure.type == "TooLarge":
            failure = limit_failure("answer", limits, 0)
        elif hidden:  # any text could spell out the inputs
            failure = replace(failure, type=failure.type if failure.type in _KNOWN_ERRORS else "Exception", message="")
        return Outcome(failure=failure, printed=printed)
    if isinstance(value := content.get("value"), dict):
        return Outcome(value, printed=printed)
    raise Stopped("crash")


def texts_in(content: Content, key: str) -> list[str]:
    texts = content.get(key)
    return [_text(each, 200) for each in texts if isinstance(each, str)] if isinstance(texts, list) else []


def _failure(plain: object) -> Failure | None:
    match plain:
        case {"type": str(kind), "message": str(message), "cell": cell, "line": line, "name": str(name)}:
            return Failure(_text(kind, 100), _text(message, 1000), _number(cell), _number(line), name=_text(name, 100))
    return None


def _number(value: object) -> int | None:
    return value if type(value) is int and 0 < value < 10**7 else None


def _text(text: str, longest: int) -> str:
    return text[:longest].encode(errors="replace").decode().replace("\0", "?")
