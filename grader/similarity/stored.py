"""Read a class's work from the gradebook."""

from collections.abc import Iterator

from grader.gradebook import Register, contents, counting
from grader.gradebook.judged import read_verdicts
from grader.gradebook.students import students
from grader.notebooks import Unreadable, read_notebook
from grader.similarity.work import Work, work_of


def stored_works(register: Register) -> Iterator[Work]:
    """The attempt that counts for each student who has a readable one, with its verdicts before any marking."""
    for student in students(register):
        if attempt := counting(register, student.id):
            try:
                notebook = read_notebook(contents(register, attempt).notebook)
            except Unreadable:
                continue
            yield work_of(student, notebook.code, read_verdicts(register, student.id))
