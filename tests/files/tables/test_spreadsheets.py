import datetime
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from openpyxl.chart import BarChart

from matcompat import FileFormatError, MatcompatWarning, importdata, readmatrix, readtable, xlsread
from matcompat._files.tables.reader import read_table
from tests.files.tables.books import write_book
from tests.support import assert_same

N = np.nan
_ = None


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
    table = read_table("f", write_book(tmp_path / "a.xlsx", data=rows), (), {})
    assert_same(table.matrix, [[N, N], [1, N]])
    assert table.text_cells[0] == (1, "#DIV/0!", 2)


@pytest.mark.parametrize(
    "cells", [["XFD1048576"], ["A1", "XFD1048576"], ["A1", "Z1048576"], ["A1", "C9", "XFD6000"]]
)
def test_a_stray_cell_far_away(tmp_path, cells):
    book = openpyxl.Workbook()
    for cell in cells:
        book.active[cell] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(FileFormatError, match=f"{cells[-1]}.*stray cells"):
        readmatrix(tmp_path / "a.xlsx")


def test_a_stray_cell_outside_the_stated_size(tmp_path):
    with (
        zipfile.ZipFile(write_book(tmp_path / "a.xlsx", data=[[1, 2], [3, 4]])) as source,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as target,
    ):
        for name in source.namelist():
            xml = source.read(name).replace(b'r="B2"', b'r="XFD6000"')
            target.writestr(
                name, xml.replace(b"<sheetViews", b'<dimension ref="A1:B2"/><sheetViews')
            )
    with pytest.raises(FileFormatError, match="XFD6000"):
        readmatrix(tmp_path / "b.xlsx")


def test_an_empty_cell_with_a_format_is_not_stray(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    book.active["XFD1048576"].number_format = "0.0"
    book.save(tmp_path / "a.xlsx")
    assert_same(readmatrix(tmp_path / "a.xlsx"), [[1.0]])


def test_dates_are_labels(tmp_path):
    day = datetime.date(2024, 1, 31)
    path = write_book(tmp_path / "a.XLSX", data=[["day", "x"], [day, "ERR"], [day, 2], [day, 3]])
    table = read_table("f", path, (), {})
    assert_same(table.matrix, [[N, N], [N, 2], [N, 3]])
    assert (table.is_numeric, table.cells([0])) == ([False, True], [[day] * 3])


def test_text_that_may_be_two_numbers_is_refused(path):
    with pytest.raises(FileFormatError, match=r"row 2.*'ThousandsSeparator"):
        readmatrix(write_book(path, data=[[1, 2], [3, "1,065"], [5, 6]]))


@pytest.mark.parametrize("cell", ["12%", "14.9 kg", datetime.date(2024, 5, 1)])
def test_a_cell_that_may_be_a_number_gives_a_warning(tmp_path, cell):
    path = write_book(tmp_path / "a.xlsx", data=[[1, 2], [3, cell], [5, 6]])
    with pytest.warns(MatcompatWarning, match=f"'{cell}' in row 2.*'TrimNonNumeric"):
        assert_same(readmatrix(path), [[1, 2], [3, N], [5, 6]])


def test_labels_with_digits(path):
    rows = [[label, 1] for label in ("2-Butanol", "600001.SH", "12B", "0.6-25")]
    assert_same(readmatrix(write_book(path, data=[["name", "x"], *rows])), [[N, 1]] * 4)


def test_newer_errors_and_a_chart_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in ([1, "#SPILL!"], ["#CALC!", 4], [5, 6]):
        book.active.append(row)
    book.active["B1"].data_type = book.active["A2"].data_type = "e"
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    book.save(tmp_path / "a.xlsx")
    for read in (readmatrix, xlsread):
        assert_same(read(tmp_path / "a.xlsx"), [[1, N], [N, 4], [5, 6]])


@pytest.mark.parametrize("read", [readmatrix, xlsread, readtable, importdata])
def test_formulas_without_stored_values(tmp_path, read):
    path = write_book(tmp_path / "a.xlsx", data=[[1, 2, "=A1+B1"], [3, 4, "=A2+B2"]])
    with pytest.raises(FileFormatError, match="formula in C1 has no stored value"):
        read(path)
    assert_same(readmatrix(path, "Range", "A:B"), [[1.0, 2.0], [3.0, 4.0]])


@pytest.mark.parametrize(
    "code", ["0.0 kg", "G/通用格式", "#,##0.00 m", "0 s", '0.0 "kg"', "0.00E+00"]
)
def test_number_formats_that_look_like_dates(tmp_path, code):
    values, day = [14.9, -3.5, 0.123456789012], datetime.datetime(2024, 1, 31, 9, 30)
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("data")
    for column, (value, format) in enumerate(
        [*((v, code) for v in values), (day, "d/m/yy h:mm:ss.00")]
    ):
        new.active.cell(1, column + 1, value).number_format = format
        sheet.write(0, column, value, xlwt.easyxf(num_format_str=format))
    for book, name in ((new, "a.xlsx"), (old, "a.xls")):
        book.save(tmp_path / name)
        assert_same(readmatrix(tmp_path / name), [[*values, N]])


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
