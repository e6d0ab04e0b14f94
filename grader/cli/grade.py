"""`grader grade`: run a class's notebooks and write grades, feedback and a report."""

from . import options


def grade(assignment: options.Assignment) -> None:
    """Grade notebooks, folders or LMS zips."""
    raise NotImplementedError
