"""Start a course, or add an assignment to one."""

import io
import keyword
import re
import shutil
from importlib.resources import files
from pathlib import Path
from string import Template

from grader.errors import UserError
from grader.notebooks import Cell, Notebook, write_notebook

from .folder import PACKAGE, Course, bundled_root

FOLDERS = ("exercises", "solutions", "datasets")
_CODE_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def start_course(folder: Path) -> Course:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file; name a new or empty folder.")
    if taken := [name for name in FOLDERS if (folder / name).exists()]:
        raise UserError(f"{folder} already has {taken[0]}; name a new or empty folder.")
    for name in FOLDERS:
        leave_out = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        shutil.copytree(bundled_root() / name, folder / name, ignore=leave_out, copy_function=shutil.copyfile)
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write(("\n" if ignored.tell() else "") + _template("gitignore.txt").template)
    if not (folder / "README.md").exists():
        (folder / "README.md").write_text(_template("readme.txt").template, encoding="utf-8")
    return Course(folder.resolve())


def add_assignment(course: Course, name: str, data: Path | None = None) -> list[Path]:
    """Returns the files made. With `data`, the assignment starts on that table."""
    if course.root.is_relative_to(PACKAGE) or (course.root == bundled_root() != Path.cwd()):
        raise UserError("This folder is not a course; go to yours, pass --course, or make one with `grader init DIR`.")
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) or keyword.iskeyword(name):
        raise UserError(f"{name!r} cannot name an assignment; use letters, digits and underscores, as in week_1.")
    made = [course.solutions_path(name), course.notebook_path(name)]
    if name.casefold() in map(str.casefold, course.assignments) or made[1].exists():
        raise UserError(f"The course already has an assignment named {name}; choose another name.")
    fields = {"name": name, "title": name.replace("_", " ").capitalize()}
    fields |= _own_data(course, data, made) if data else {"source": "simulated", "file": "data.csv", "column": "y"}
    fields |= {"table": re.sub(r"\W", "_", Path(fields["file"]).stem), "quoted": repr(fields["column"])}
    fields["generator"] = "" if data else _template("generator.txt").template
    made[0].write_text(_template("solutions.txt").substitute(fields), encoding="utf-8")
    parts = _CODE_BLOCK.split(_template("notebook.txt").substitute(fields))
    cells = [Cell("code" if at % 2 else "markdown", part.strip()) for at, part in enumerate(parts) if part.strip()]
    made[1].write_bytes(write_notebook(Notebook(tuple(cells))))
    return made


def _own_data(course: Course, data: Path, made: list[Path]) -> dict[str, str]:
    import pandas as pd

    from .own_data import read_own_data

    numbers = pd.read_csv(io.StringIO(read_own_data(data).to_csv(index=False))).select_dtypes("number")
    varied = [name for name, column in numbers.items() if column.nunique() > 5]
    usable = [name for name in varied if numbers[name].notna().all()] or varied
    if not usable:
        raise UserError(f"{data} has no column of varied numbers to ask about; write the assignment by hand.")
    copy = course.root / "datasets" / data.name
    if copy.exists() and copy.read_bytes() != data.read_bytes():
        raise UserError(f"The course already has another datasets/{data.name}; rename your file.")
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(data, copy)
        made.append(copy)
    stem = re.sub(r"\W+", "_", data.stem.lower(), flags=re.ASCII).strip("_")
    stem = stem if stem.isidentifier() and not keyword.iskeyword(stem) else f"data_{stem}".rstrip("_")
    return {"source": repr(data.name), "file": f"{stem}.csv", "column": usable[-1]}


def _template(name: str) -> Template:
    return Template((files(__package__) / "templates" / name).read_text(encoding="utf-8"))
