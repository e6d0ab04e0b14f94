"""What a solutions file is written with. See docs/authoring.md."""

from grader.answers.plan import Limits

from .assignment import Assignment
from .decorators import choice, exercise, given, value, written
from .exercises import Case

__all__ = ["Assignment", "Case", "Limits", "choice", "exercise", "given", "value", "written"]
