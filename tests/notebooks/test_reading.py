import contextlib
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.notebooks import Cell, Notebook, Unreadable, read_notebook, reading, write_notebook

PRINTED = {"output_type": "stream", "name": "stdout", "text": "1\n"}
NOTEBOOK = Notebook((Cell("markdown", "# Régression"), Cell("code", "β = 1\nprint(β)", (PRINTED,)), Cell("raw", "")))
SAVED = write_notebook(NOTEBOOK)


def saved_with(**changes):
    return json.dumps(json.loads(SAVED) | changes).encode()


def test_a_written_notebook_is_valid_nbformat():
    document = nbformat.reads(SAVED.decode(), as_version=nbformat.NO_CONVERT)
    nbformat.validate(document)
    assert (document.nbformat, document.nbformat_minor, document.metadata.kernelspec.name) == (4, 5, "python3")


@pytest.mark.parametrize(
    "data",
    [
        SAVED,
        b"\xef\xbb\xbf" + SAVED,
        SAVED.replace(b"\n", b"\r\n").replace(b"= 1\\n", b"= 1\\r\\n"),
        SAVED.replace(b"cell-2", b"cell-1"),
        saved_with(metadata=None),
        saved_with(metadata={"kernelspec": {"name": "conda-env-stats-py"}, "language_info": {"name": "plaintext"}}),
        saved_with(metadata={"kernelspec": {"name": "r-and-stats", "language": "python"}}),
    ],
    ids=["clean", "bom", "crlf", "repeated ids", "no metadata", "foreign kernel", "kernel named like R"],
)
def test_the_editor_makes_no_difference(data):
    assert read_notebook(data) == NOTEBOOK


def test_nbformat_3_is_read_with_its_outputs():
    old = nbformat.convert(nbformat.reads(SAVED.decode(), 4), 3)
    notebook = read_notebook(nbformat.writes(old).encode())
    assert notebook.code == NOTEBOOK.code
    assert notebook.cells[0] == NOTEBOOK.cells[0]
    assert notebook.cells[1].outputs[0]["name"] == "stdout"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (SAVED.replace(b' "nbformat"', b'<<<<<<< HEAD\n=======\n>>>>>>> main\n "nbformat"'), "merge-conflict"),
        (b"<!DOCTYPE html><html></html>", "HTML"),
        (b"%PDF-1.7\n\xff\xfe", "PDF"),
        (b"import numpy as np\n", "script"),
        (b'{"a": 1}', "no cells"),
        (SAVED.replace(b'"cell-1",', b'"cell-1"'), "broken at line"),
        (SAVED.rstrip()[:-1] + b",}", "broken at line"),
        (b"```json\n" + SAVED + b"```", "text before"),
        (SAVED.replace(b'"code"', b'"Code"'), "cell_type"),
        (SAVED.decode().encode("cp1252", "replace"), "UTF-8"),
        (saved_with(metadata={"kernelspec": {"name": "ir"}}), "in R"),
        (saved_with(metadata={"kernelspec": {"name": "julia-1.10"}}), "in Julia"),
        (saved_with(cells=[{"cell_type": "code", "source": 3}]), "damaged"),
        (saved_with(cells=[{"cell_type": "raw"}] * 10_001), "too large"),
        (b"[" * 100_000, "nested"),
        (SAVED.replace(b'"1\\n"', b"[" * 200 + b"]" * 200), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_notebook(data)


def test_a_notebook_cut_anywhere_is_called_cut_off():
    for end in range(1, len(SAVED) - 1):
        with pytest.raises(Unreadable, match="cut off"):
            read_notebook(SAVED[:end])


def test_a_file_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 100)
    with pytest.raises(Unreadable, match="too large"):
        read_notebook(SAVED)


def test_surrogates_and_nuls_are_replaced():
    cell = {"cell_type": "code", "source": "# \ud83d\0", "outputs": [{"text": ["\udc00"]}]}
    assert read_notebook(saved_with(cells=[cell])).cells == (Cell("code", "# ��", ({"text": ["�"]},)),)


KEYS = st.sampled_from(["cell_type", "source", "input", "outputs", "output_type", "level", "kernelspec", "name"])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.sampled_from(["code", "heading", "pyout", "stream"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(cell=st.fixed_dictionaries({"cell_type": VALUES}, optional={"source": VALUES, "outputs": VALUES}), more=VALUES)
def test_any_json_is_read_or_refused(cell, more):
    with contextlib.suppress(Unreadable):
        notebook = read_notebook(saved_with(cells=[cell], metadata=more))
        assert read_notebook(write_notebook(notebook)) == notebook


def test_too_much_code_is_refused_but_as_much_prose_is_not():
    def read(kind):
        return read_notebook(json.dumps({"cells": [{"cell_type": kind, "source": "1," * 300_000}] * 2}).encode())

    assert len(read("markdown").cells) == 2
    with pytest.raises(Unreadable, match="over 1,000,000 characters"):
        read("code")
