"""Fill in the `essentials` notebook, and grade it with the real command."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

from grader.grading import can_confine

ROOT = Path(__file__).parents[2]


def read_answers():
    """For each function, pairs of whether an answer is right and its cell."""
    answers = {}
    for section in Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        signature, _, listed = section.partition("\n")
        cells = answers[signature.partition("(")[0]] = []
        for mark, text in re.findall(r"^(\+\+|\+|-) (.*\n(?:  .*\n)*)", listed, re.MULTILINE):
            code = dedent(f"  {text}")
            cells.append((mark != "-", code if mark == "++" else f"def {signature}:\n{indent(code, '    ')}"))
    return answers


ANSWERS = read_answers()
SOLVED = {name: answers[0][1] for name, answers in ANSWERS.items()}


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [], "source": source}


def notebook(first=(), last=(), **answers):
    """A solved notebook but for `answers`. The cells of `first` follow the set-up cell, so they count from 2."""
    document = json.loads((ROOT / "exercises/essentials.ipynb").read_bytes())
    for cell in document["cells"]:
        cell["source"] = "".join(cell["source"])
        if stub := re.match(r"def (\w+)", cell["source"]):
            cell["source"] = (SOLVED | answers)[stub[1]]
    document["cells"][1]["source"] += "\nimport math\nfrom scipy import stats"
    document["cells"][2:2] = map(code_cell, first)
    document["cells"] += map(code_cell, last)
    return document


def command(*arguments):
    flags = () if can_confine() else ("--unconfined",)
    environment = {"GRADER_SECRET": "essentials"} | os.environ
    line = [sys.executable, "-m", "grader", "grade", *map(str, arguments), *flags]
    return subprocess.run(line, capture_output=True, text=True, cwd=ROOT, env=environment, check=False)


def grade(folder, files, *options):
    """Each student's entry in results.json, with its exercises by name; and what the command printed."""
    for name, content in files.items():
        path = folder / "class" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())
    done = command("essentials", folder / "class", "--out", folder, *options)
    assert done.returncode == 0, done.stderr
    entries = json.loads((folder / "essentials/results.json").read_bytes())["submissions"]
    results = {each["student"]: each | {"by_name": {e["name"]: e for e in each["exercises"]}} for each in entries}
    return results, done.stdout + done.stderr
