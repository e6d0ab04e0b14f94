"""Follow docs/authoring.md to the letter, with the real command."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from grader.course import Course
from grader.course.worked import filled_in, model_answers
from grader.notebooks import Cell, Notebook, write_notebook

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)\n```$', GUIDE, re.MULTILINE | re.DOTALL)


def run(script, folder):
    for line in script.splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            folder /= arguments[0]
            continue
        done = subprocess.run([sys.executable, "-m", program, *arguments], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


def test_the_guide_leads_from_a_csv_file_to_grades(tmp_path):
    rng = np.random.default_rng(1)
    area = rng.uniform(40, 200, 60).round(1)
    houses = {
        "area": area,
        "district": ["North", "South", "Old town"] * 20,
        "price": 50 + 2 * area + rng.normal(0, 30, 60),
    }
    pd.DataFrame(houses).to_csv(tmp_path / "houses.csv", index=False, sep=";", decimal=",")
    start, finish = (text for language, _, text in BLOCKS if language == "sh")
    course = Course(run(start, tmp_path))

    source = "\n\n\n".join(text for _, title, text in BLOCKS if title == "solutions/houses.py")
    course.solutions_path("houses").write_text(source, encoding="utf-8")
    cells = [
        Cell("code" if language == "python" else language, text) for language, title, text in BLOCKS if title == "cell"
    ]
    course.notebook_path("houses").write_bytes(write_notebook(Notebook(tuple(cells))))
    answers = model_answers(course.solutions("houses")) | {"fit": 'fit = smf.ols("price ~ 0 + area", houses).fit()'}
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/ada.ipynb").write_bytes(write_notebook(filled_in(Notebook(tuple(cells)), answers)))
    run(finish, course.root)

    assert (course.root / "handouts/houses.csv").read_text().startswith("area,district,price\n")
    (ada,) = json.loads((course.root / "graded/houses/results.json").read_text(encoding="utf-8"))["submissions"]
    scores = {each["name"]: each["score"] for each in ada["exercises"]}
    assert scores == {"mean_prices": 2, "fit": 1, "slope": 1, "rmse": 2, "direction": 1, "causation": None}
