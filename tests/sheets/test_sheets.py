import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UserError
from grader.sheets import read_sheet, reading, write_filled, write_table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("mark", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_filling_changes_one_cell_and_no_other_byte(tmp_path, encoding, mark, newline):
    text = "Stats\n\nID,Name,Grade\n007,Zoë,{}\n,,\n008,=Bo,3\n".replace(",", mark).replace("\n", newline)
    (tmp_path / "in.csv").write_bytes(text.format("").encode(encoding))
    sheet = read_sheet(tmp_path / "in.csv", ["id"])
    assert [(sheet.cell(row, 0), sheet.cell(row, 1)) for row in sheet.body] == [("007", "Zoë"), ("008", "=Bo")]
    write_filled(sheet, {(3, 2): 10.0}, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == text.format(10).encode(encoding)


def test_a_workbook_is_read_as_shown_and_keeps_its_other_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    tab = book.create_sheet("Class")
    tab.append(["ID", "Grade", "Double"])
    tab.append([42, None, "=B2*2"])
    tab["A2"].number_format = "0000"
    book.save(tmp_path / "in.xlsx")
    sheet = read_sheet(tmp_path / "in.xlsx", ["id"])
    assert sheet.cell(1, 0) == "0042"
    write_filled(sheet, {(1, 1): 7.5}, tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx")["Class"].values)[1] == (42, 7.5, "=B2*2")


def test_text_never_becomes_a_formula(tmp_path):
    rows = [["=1+1", "@a", "007", -1.5, None]]
    write_table(tmp_path / "t.csv", rows)
    assert (tmp_path / "t.csv").read_text("utf-8-sig") == "'=1+1,'@a,007,-1.5,\n"
    write_table(tmp_path / "t.xlsx", rows)
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[1]
    assert [(cell.value, cell.data_type) for cell in cells[:3]] == [("=1+1", "s"), ("@a", "s"), ("007", "s")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'id,name\n1,"Ada\n2,Bob\n', "quotation"),
        (b"PK\x03\x04cut", "workbook"),
        (b"\xd0\xcf\x11\xe0", "old"),
        (b"id\n" + b"1\n" * 100, "cells"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(reading, "MAX_CELLS", 100)
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        read_sheet(tmp_path / "t.csv")


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.text('aé李,;"\n|0', max_size=5)] * 2), max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("any") / "t.csv"
    write_table(path, [("id", "name"), *rows])
    assert read_sheet(path, ["id", "name"]).rows == (("id", "name"), *rows)
