import datetime
import sys

import numpy as np
import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

from matcompat import FileFormatError, readmatrix
from matcompat._files.readmatrix import read_table
from tests.support import assert_same

N = np.nan
_ = None


def ods_cell(value):
    if value is None:
        return TableCell()
    if isinstance(value, str):
        return TableCell(valuetype="string", stringvalue=value)
    if isinstance(value, bool):
        return TableCell(valuetype="boolean", booleanvalue=value)
    return TableCell(valuetype="float", value=value)


def write_book(path, **sheets):
    if path.suffix == ".ods":
        book = OpenDocumentSpreadsheet()
        for name, rows in sheets.items():
            sheet = Table(name=name)
            book.spreadsheet.addElement(sheet)
            for cells in rows:
                sheet.addElement(row := TableRow())
                for cell in cells or [None]:
                    row.addElement(ods_cell(cell))
        book.save(str(path))
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if cell is not None:
                        sheet.write(row, column, cell)
        book.save(path)
    else:
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for cells in rows:
                sheet.append(cells)
        book.save(path)
    return path


@pytest.fixture(params=[".xlsx", ".xls", ".ods"])
def path(request, tmp_path):
    return tmp_path / f"book{request.param}"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, 0.1], [3, 1 / 3]], [[1, 0.1], [3, 1 / 3]]),
        ([["Title"], [], [_, "a", "b"], [_, 1, 2], [], [_, 3, 4], [_, "Note"]], [[1, 2], [3, 4]]),
        ([["a", "b", "c"], [1, _, "x"], [True, 5, 6]], [[1, N, N], [1, 5, 6]]),
        ([["name", "x"], ["Ann", 1], ["Bob", _]], [[N, 1], [N, N]]),
        ([["1.5", "\u22122"], ["1,065.5", 4]], [[1.5, -2], [1065.5, 4]]),
        ([["1,5", 2.5], ["1.065", 4]], [[1.5, 2.5], [1065, 4]]),
        ([["x"], [1], [], [3]], [[1], [N], [3]]),
    ],
)
def test_layouts(path, rows, expected):
    assert_same(readmatrix(write_book(path, data=rows)), np.array(expected, float))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [[1, 2], [3, N]]),
        ({"range": "B3:C5"}, [[1, 2], [N, N], [3, N]]),
        ({"range": "A5:C5"}, [[N, 3, N]]),
        ({"range": "C:C"}, [[2], [N]]),
        ({"range": "B5"}, [[3]]),
        ({"num_header_lines": 4}, [[3]]),
        ({"treat_as_missing": "1"}, [[N, 2], [3, N]]),
    ],
)
def test_ranges_count_from_a1(path, options, expected):
    write_book(path, data=[[], [_, "a", "b"], [_, 1, 2], [], [_, 3]])
    assert_same(readmatrix(path, **options), np.array(expected, float))


def test_sheets(path):
    write_book(path, Notes=[["See the next sheet"]], Data=[[1, 2]])
    for sheet in ("Data", "data", 2, 2.0):
        assert_same(readmatrix(path, "Sheet", sheet), [[1.0, 2.0]])
    for sheet in (None, "Other", 3):
        with pytest.raises(FileFormatError, match=r"'Sheet'.*'Notes', 'Data'"):
            readmatrix(path, sheet=sheet)
    with pytest.raises(ValueError, match="number from 1"):
        readmatrix(path, sheet=0)


def test_error_cells_are_missing_values(tmp_path):
    rows = [["a", "b"], ["#DIV/0!", "#N/A"], [1, "#REF!"]]
    table = read_table(write_book(tmp_path / "a.xlsx", data=rows))
    assert_same(table.matrix, [[N, N], [1, N]])
    assert table.text_cells[0] == (1, "#DIV/0!", 2, 1)


@pytest.mark.parametrize("cells", [["XFD1048576"], ["A1", "XFD1048576"]])
def test_a_stray_cell_far_away(tmp_path, cells):
    book = openpyxl.Workbook()
    for cell in cells:
        book.active[cell] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(FileFormatError, match="stray cells"):
        readmatrix(tmp_path / "a.xlsx")


def test_dates_are_text(tmp_path):
    day = datetime.date(2024, 1, 31)
    table = read_table(write_book(tmp_path / "a.XLSX", data=[["day", "x"], [day, 1], [day, 2]]))
    assert_same(table.matrix, [[N, 1], [N, 2]])
    assert table.text_cells == {0: (2, "2024-01-31", 2, 0)}


@pytest.mark.parametrize(
    ("cell", "option"),
    [("1,065", "ThousandsSeparator"), ("12%", "Trim"), (datetime.date(2024, 5, 1), "Trim")],
)
def test_a_cell_that_may_be_a_number_is_refused(tmp_path, cell, option):
    with pytest.raises(FileFormatError, match=f"row 2.*'{option}"):
        readmatrix(write_book(tmp_path / "a.xlsx", data=[[1, 2], [3, cell], [5, 6]]))


def test_a_cut_file(path):
    content = write_book(path, data=[[1, 2]] * 200).read_bytes()
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(FileFormatError, match=r"book.*damaged"):
        readmatrix(path)


@pytest.mark.parametrize(
    ("content", "cause"), [("", "empty"), ("<html><table>", "HTML"), ("1,2\n", "'FileType'")]
)
def test_other_files_under_a_spreadsheet_name(file_of, content, cause):
    with pytest.raises(FileFormatError, match=cause):
        readmatrix(file_of(content, "a.xls"))


def test_file_type_overrules_the_extension(file_of, path):
    assert_same(readmatrix(file_of("1,2\n", "a.xls"), "FileType", "text"), [[1.0, 2.0]])
    renamed = file_of(write_book(path, data=[[3]]).read_bytes(), "a.csv")
    with pytest.raises(FileFormatError, match="'FileType'"):
        readmatrix(renamed)
    assert_same(readmatrix(renamed, "FileType", "spreadsheet"), [[3.0]])


def test_missing_extra(path, monkeypatch):
    write_book(path, data=[[1]])
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match=r"python-calamine.*'excel'"):
        readmatrix(path)
