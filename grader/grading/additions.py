"""Refuse an exercise that was added or renamed after the class handed in, since nobody could earn its points."""

import re

from grader.errors import UserError
from grader.gradebook import Register, contents, counting
from grader.gradebook.students import students
from grader.judging.key import Key
from grader.notebooks import Notebook, Unreadable, read_notebook
from grader.notebooks.written import marked_name


def require_answerable(register: Register, old: Key, new: Key) -> None:
    before = {each.name for each in old.exercises}
    unseen = [each.name for each in new.exercises if each.name not in before]
    any_read = False
    for student in students(register):
        if not unseen:
            return
        try:
            if attempt := counting(register, student.id):
                notebook, any_read = read_notebook(contents(register, attempt).notebook), True
                unseen = [name for name in unseen if not _holds(notebook, name)]
        except Unreadable:
            continue
    if unseen and any_read:
        raise UserError(
            f"`{unseen[0]}` is new in solutions/{new.assignment}.py and no submission has it, so everyone would lose "
            "its points; give it its old name, remove it, or grade notebooks that have it."
        )


def _holds(notebook: Notebook, name: str) -> bool:
    word = re.compile(rf"\b{re.escape(name)}\b")
    return any(map(word.search, notebook.code)) or name in map(marked_name, notebook.cells)
