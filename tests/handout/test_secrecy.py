import ast
import json
import tomllib
import zipfile

import pytest

from grader.course import Course, bundled_root
from grader.course.draws import hidden_draw
from grader.course.folder import PACKAGE
from grader.course.worked import answer_code
from grader.handout import write_handout
from grader.handout.archive import PORTABLE
from grader.judging.verdict import Kind
from tests.course.courses import SOLUTIONS, small_course

SECRET = "5ec2e7-of-this-course"
BUNDLED = Course(bundled_root())


def handed_out(folder):
    """Every file's text, with the zip opened and JSON strings unescaped; and the keys in the zip.

    Left out are exact copies of the portable modules, which are the same for every course.
    """
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".zip"}
    with zipfile.ZipFile(next(folder.glob("*.zip"))) as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    portable = {path.read_bytes() for part in PORTABLE for path in (PACKAGE / part).rglob("*.py")}
    texts = [data.decode() for data in files.values() if data not in portable]
    documents = {name: json.loads(data) for name, data in files.items() if name.endswith((".json", ".ipynb"))}
    texts += [text for document in documents.values() for text in strings(document)]
    return "\n".join(texts), [document for name, document in documents.items() if name.endswith("key.json")]


def strings(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)
    elif isinstance(value, str):
        yield value


def private_parts(course, name):
    """What no student may have, each with a label."""
    solutions = course.solutions(name)
    draw, taught = hidden_draw(solutions, SECRET), "\n".join(cell.source for cell in solutions.notebook.cells)
    yield from (("the secret", SECRET), ("the core", "grader.regression"), ("the solutions", "grader.authoring"))
    if solutions.settings.fresh:
        yield from (("the graded data", text) for text in draw.files.values())
    for exercise in solutions.exercises.values():
        yield from (("an explanation", text) for text in exercise.options.values() if len(text) > 8)
        yield from (("a rubric", text) for text in exercise.rubric)
        if exercise.kind == Kind.WRITTEN:
            yield "a model answer", exercise.reference()
        for case in exercise.cases:
            if not case.public:
                yield "a hidden case", json.dumps(draw.inputs(exercise, case))
        for function in exercise.answers if exercise.kind in (Kind.FUNCTION, Kind.VALUE) else ():
            code = answer_code(exercise, function)
            yield "a solution", code
            for node in ast.walk(ast.parse(code)):
                if isinstance(node, ast.Constant) and " ~ " in str(node.value) and node.value not in taught:
                    yield "a formula", node.value


def leaks(course, name, folder):
    text, keys = handed_out(folder)
    assert len(keys) == 2
    found = [(label, part[:80]) for label, part in private_parts(course, name) if part in text]
    for exercise in (exercise for key in keys for exercise in key["exercises"]):
        found += [("a choice", exercise["name"]) for option in exercise["options"] if option["correct"]]
        if exercise["kind"] in ("choice", "written") and (exercise["cases"] or exercise["handout_value"]):
            found.append(("an answer", exercise["name"]))
        public = [case for case in course.solutions(name).exercises[exercise["name"]].cases if case.public]
        if exercise["kind"] == "function" and len(exercise["cases"]) != len(public):
            found.append(("a hidden case", exercise["name"]))
    return found


@pytest.mark.parametrize("name", BUNDLED.assignments)
def test_no_bundled_handout_holds_anything_private(name, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    write_handout(BUNDLED, name, tmp_path)
    assert leaks(BUNDLED, name, tmp_path) == []


def test_the_search_finds_what_a_careless_release_would_leak(tmp_path, monkeypatch):
    course = small_course(tmp_path, SOLUTIONS.replace("Because.", "Because of the slope."))
    write_handout(course, "small", tmp_path / "careful")
    assert leaks(course, "small", tmp_path / "careful") == []
    monkeypatch.setattr(Course, "public_key", lambda self, name, second_draw=False: self.key(name, SECRET))
    write_handout(course, "small", tmp_path / "careless")
    (tmp_path / "careless" / "notes.txt").write_text(SECRET + SOLUTIONS.replace("return line", "slope = line"))
    assert {label for label, _ in leaks(course, "small", tmp_path / "careless")} == {
        *("the secret", "the solutions", "the graded data", "a hidden case", "a solution", "a formula"),
        *("a choice", "an explanation", "a rubric", "a model answer"),
    }


def test_the_checkers_own_code_fits_no_model(tmp_path):
    write_handout(small_course(tmp_path), "small", tmp_path / "out")
    with zipfile.ZipFile(next((tmp_path / "out").glob("*.zip"))) as archive:
        assert [name for name in archive.namelist() if b".ols(" in archive.read(name)] == []


def test_a_handout_on_the_graded_data_holds_no_values(tmp_path):
    course = small_course(tmp_path, SOLUTIONS.replace("line})", "line}, fresh=False)"))
    write_handout(course, "small", tmp_path / "out")
    text, _ = handed_out(tmp_path / "out")
    slope = course.key("small", SECRET).exercises[1].cases[0].expected["numbers"]
    assert slope not in text
    write_handout(small_course(tmp_path), "small", tmp_path / "fresh")
    assert slope in handed_out(tmp_path / "fresh")[0]


def test_the_portable_modules_are_those_that_can_import_nothing_of_a_course():
    layers = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
    layers = layers["contracts"][0]["layers"]
    assert sorted(" | ".join(layers[layers.index("checker") :]).split(" | ")) == sorted(PORTABLE)
