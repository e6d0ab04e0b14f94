"""Notebook exercises on linear regression, and their autograder."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.api import Grades, grade, read_grades
    from grader.errors import UserError

__all__ = ["Grades", "UserError", "grade", "read_grades"]


def __getattr__(name: str) -> Any:
    # Every command and every pytest run imports this package, so the API loads only when it is asked for.
    if name not in __all__:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("grader.errors" if name == "UserError" else "grader.api"), name)
