"""What xlswrite and writematrix put in a workbook, as openpyxl and python-calamine read it."""

import datetime as dt
import re
import sys
import zipfile
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.worksheet.table import Table
from python_calamine import CalamineWorkbook

from matcompat import MatcompatWarning, writematrix, writetable, xlswrite
from tests.support import assert_same

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
FIRST_SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def cells(path, sheet=0):
    for name, content in parts(path).items():
        if name.endswith((".xml", ".rels")):
            ElementTree.fromstring(content)
    book = openpyxl.load_workbook(path, data_only=True)
    return [list(row) for row in book.worksheets[sheet].values]


def calamine_cells(path):
    with CalamineWorkbook.from_path(path) as book:
        sheet = book.get_sheet_by_name(book.sheet_names[0], load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False)


def book_of(path, rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(path)


def book_of_xml(path, rows, strings=(), prefix=""):
    """A workbook as Excel saves it: with shared strings, stored results and a list of formulas."""
    book_of(path, [])
    content = {name: data.decode() for name, data in parts(path).items()}
    content[FIRST_SHEET] = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
    items = "".join(f"<si><t>{text}</t></si>" for text in strings)
    for name, xml in [
        ("sharedStrings", f'<sst xmlns="{MAIN}">{items}</sst>'),
        ("calcChain", f'<calcChain xmlns="{MAIN}"><c r="B1" i="1"/></calcChain>'),
    ]:
        content[f"xl/{name}.xml"] = xml
        kind = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{name}+xml"
        link = f'<Relationship Id="{name}" Type="{LINKS}/{name}" Target="{name}.xml"/>'
        for listing, entry in [
            ("[Content_Types].xml", f'<Override PartName="/xl/{name}.xml" ContentType="{kind}"/>'),
            ("xl/_rels/workbook.xml.rels", link),
        ]:
            content[listing] = re.sub(r"(?=</\w+>$)", entry, content[listing])
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in content.items():
            if prefix and f'xmlns="{MAIN}"' in xml:
                xml = re.sub(r"<(/?)(?=\w)", rf"<\1{prefix}:", xml)
                xml = xml.replace("xmlns=", f"xmlns:{prefix}=")
            archive.writestr(name, xml)


@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, max_side=30),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    )
)
def test_doubles_keep_every_bit(path, matrix):
    writematrix(matrix, path, "WriteMode", "replacefile")
    assert_same(np.array(calamine_cells(path), float), matrix)


@given(st.text(min_size=1) | st.text("_x0A\r\n <&", min_size=1) | st.just("_x0041_"))
def test_any_text_reads_back(path, text):
    xlswrite(path, text)
    assert calamine_cells(path) == [[text]]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "@SUM(A1)", "#N/A", "007", "1e5", "TRUE", "%s#"])
def test_text_stays_text(path, text):
    xlswrite(path, [text])
    cell = openpyxl.load_workbook(path).active["A1"]
    assert (cell.value, cell.data_type) == (text, "s")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (7, [[7]]),
        (np.array([1.5, np.nan, np.inf, -np.inf]), [[1.5, None, "Inf", "-Inf"]]),
        (np.array([[True], [False]]), [[True], [False]]),
        (np.int64([2**53, 2**53 + 1]), [[2**53, "9007199254740993"]]),
        (np.array([1 + 2j]), [["1+2i"]]),
        (np.ma.masked_equal([1, 2], 1), [[None, 2]]),
        ([["a", 1], [True, None]], [["a", 1], [True, None]]),
        ([np.array([[2.0]]), [], np.str_("b"), np.float32(0.5)], [[2, None, "b", 0.5]]),
        (np.array([["ab"], ["c"]]), [["ab"], ["c"]]),
        (np.array(["2021-01-31T09:30"], "M8[ns]"), [[dt.datetime(2021, 1, 31, 9, 30)]]),
        ([dt.time(6), dt.timedelta(2)], [[dt.time(6), dt.timedelta(2)]]),
    ],
)
def test_values(path, value, expected):
    xlswrite(path, value)
    assert repr(cells(path)) == repr(expected)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((1, "B2"), [[None] * 3, [None, 1, 2], [None, 3, 4]]),
        (("B1:C2",), [[None, 1, 2], [None, 3, 4]]),
        (("", "A1:A2"), [[1], [3]]),
        (([], "A1:C3"), [[1, 2, "#N/A"], [3, 4, "#N/A"], ["#N/A"] * 3]),
        (("B:B",), [[None, 1], [None, 3]]),
    ],
)
def test_xlswrite_ranges(path, arguments, expected):
    xlswrite(path, np.array([[1, 2], [3, 4]]), *arguments)
    assert cells(path) == expected


@pytest.mark.parametrize("area", ["A1:A3", "A:A"])
def test_a_1d_array_runs_down_a_range_of_one_column(path, area):
    xlswrite(path, ["a", 2, 3], 1, area)
    assert cells(path) == [["a"], [2], [3]]
    writematrix(np.array([4, 5, 6]), path, "Range", area)
    assert cells(path) == [[4], [5], [6]]
    writematrix([[7, 8, 9]], path, "Range", area)
    assert cells(path) == [[7], [5], [6]]


def test_options_for_excel_and_empty_defaults_stop_no_ported_line(path):
    looks = ("UseExcel", True, "AutoFitWidth", False, "PreserveFormat", 1)
    writematrix([1, 2], path, "Sheet", "", "Range", "", *looks)
    writetable(pd.DataFrame({"a": [3], "b": [4]}), path, "Range", "", *looks, write_mode="append")
    assert cells(path) == [[1, 2], [3, 4]]
    with pytest.raises(TypeError, match="'UseExcel' must be True or False"):
        writematrix(1, path, "UseExcel", "Sheet")


def test_new_cells_take_the_format_of_their_row_or_column(path):
    def format_ahead(book):
        book.active.column_dimensions["B"].number_format = "0.0%"
        book.active.column_dimensions["C"].number_format = "yyyy-mm-dd"
        book.active.row_dimensions[2].number_format = "0.000"
        book.active["B3"].number_format = "0.0"

    book_of(path, [], format_ahead)
    xlswrite(path, np.ones((3, 3)))
    formats = [[it.number_format for it in row] for row in openpyxl.load_workbook(path).active]
    assert formats == [["General", "0.0%", "General"], ["0.000"] * 3, ["General", "0.0", "General"]]


def test_sheets_are_found_or_added_last(path):
    xlswrite(path, 1, "sheet")
    xlswrite(path, 2, "C7")
    xlswrite(path, 3, 4)
    xlswrite(path, 4, "R&D <1>")
    xlswrite(path, 5, "SHEET", "B1")
    assert openpyxl.load_workbook(path).sheetnames == ["sheet", "C7", "Sheet3", "Sheet4", "R&D <1>"]
    assert [cells(path, sheet) for sheet in range(5)] == [[[1, 5]], [[2]], [], [[3]], [[4]]]


@pytest.mark.parametrize(
    ("options", "expected", "sheets"),
    [
        ((), [[0, None], [3, 4]], 2),
        (("Range", "B2:D9"), [[1, 2, None], [3, 0, None]], 2),
        (("WriteMode", "append"), [[1, 2], [3, 4], [0, None]], 2),
        (("WriteMode", "overwritesheet"), [[0, None]], 2),
        (("WriteMode", "replacefile"), [[0, None]], 1),
    ],
)
def test_write_modes(path, options, expected, sheets):
    book_of(path, [[1, 2], [3, 4]], lambda book: book.create_sheet("other"))
    writematrix([0, np.nan], path, *options)
    assert cells(path) == expected
    assert len(openpyxl.load_workbook(path).sheetnames) == sheets


def test_appending_goes_below_the_values_and_not_below_the_formats(path):
    book_of(path, [[], [None, 1]], lambda book: setattr(book.active["A9"], "font", Font(b=True)))
    for value in (np.nan, 2):
        writematrix(value, path, write_mode="append")
    assert [row[1] for row in cells(path)[:5]] == [None, 1, None, 2, None]


@given(st.lists(st.tuples(*[st.integers(1, 5)] * 4), min_size=2, max_size=4))
def test_blocks_land_as_they_do_in_an_array(path, blocks):
    path.unlink(missing_ok=True)
    expected = np.zeros((9, 9))
    for number, (top, left, height, width) in enumerate(blocks, 1):
        block = 100 * number + np.arange(height * width).reshape(height, width)
        expected[top - 1 : top - 1 + height, left - 1 : left - 1 + width] = block
        writematrix(block, path, "Range", [top, left])
    found = np.array([[cell or 0 for cell in row] for row in calamine_cells(path)], float)
    assert_same(np.pad(found, [(0, 9 - size) for size in found.shape]), expected)
    rows = ElementTree.fromstring(parts(path)[FIRST_SHEET]).iter(f"{{{MAIN}}}c")
    addresses = [cell.get("r")[::-1] for cell in rows]
    assert addresses == sorted(set(addresses))


def test_charts_and_other_sheets_stay_as_they_are(path):
    def decorate(book):
        for sheet in (book.active, book.create_chartsheet("Plot", 0)):
            chart = BarChart()
            chart.add_data(Reference(book["Sheet"], 1, 1, 1, 2))
            sheet.add_chart(chart)
        book.create_sheet("other").append(["text", dt.date(2021, 1, 31)])
        book["Sheet"].merge_cells("C1:D1")

    book_of(path, [[1], [2]], decorate)
    before = parts(path)
    xlswrite(path, 5)
    after = parts(path)
    changed = {name for name in before if after[name] != before[name]}
    assert changed <= {FIRST_SHEET, "xl/workbook.xml"}
    assert (
        after[FIRST_SHEET].split(b"</sheetData>")[1]
        == before[FIRST_SHEET].split(b"</sheetData>")[1]
    )
    assert [row[0] for row in cells(path)] == [5, 2]
    with pytest.raises(ValueError, match="'plot' is a chart"):
        xlswrite(path, 5, "plot")


def test_merged_cells_never_hide_a_new_value(path):
    book_of(path, [], lambda book: [book.active.merge_cells(it) for it in ("A1:B1", "A2:B2")])
    xlswrite(path, "title")
    xlswrite(path, [1, 2], 1, "A2")
    assert cells(path) == [["title", None], [1, 2]]
    assert str(openpyxl.load_workbook(path).active.merged_cells) == "A1:B1"
    xlswrite(path, [3, 4])
    assert cells(path) == [[3, 4], [1, 2]]
    assert b"mergeCells" not in parts(path)[FIRST_SHEET]


@pytest.mark.parametrize("shape", [(0, 3), (3, 0)])
def test_an_empty_matrix_changes_no_cell(path, shape):
    writematrix(np.zeros(shape), path)
    assert cells(path) == []
    xlswrite(path, 1)
    writematrix(np.zeros(shape), path)
    assert cells(path) == [[1]]


def test_a_cell_keeps_its_format_unless_that_changes_what_it_is(path):
    def embolden(book):
        book.epoch = MAC_EPOCH
        for cell in book.active[1]:
            cell.font = Font(b=True)

    day = dt.datetime(2021, 1, 31)
    book_of(path, [[1, day, 1, day]], embolden)
    xlswrite(path, [2, day, day, 2])
    assert cells(path) == [[2, day, day, 2]]
    bold = [bool(cell.font.b) for cell in openpyxl.load_workbook(path).active[1]]
    assert bold == [True, True, False, False]


@pytest.mark.parametrize("prefix", ["", "x"])
def test_other_cells_keep_their_digits_and_results(path, prefix):
    formula = "<c><f>C1*1</f><v>0.30000000000000004</v></c>"
    row = f'<row><c><v>1</v></c>{formula}<c t="s"><v>0</v></c></row>'
    book_of_xml(path, row * 2, ["kept"], prefix)
    xlswrite(path, 9)
    xlswrite(path, dt.date(2021, 1, 31), "new")
    assert cells(path) == [[9, 0.1 + 0.2, "kept"], [1, 0.1 + 0.2, "kept"]]
    assert cells(path, 1) == [[dt.datetime(2021, 1, 31)]]
    assert openpyxl.load_workbook(path).active["B1"].value == "=C1*1"
    assert b"calcChain" not in b"".join(parts(path).values())


def test_replaced_text_is_gone_from_the_file(path):
    row = "".join(f'<c t="s"><v>{index}</v></c>' for index in (0, 1, 1))
    book_of_xml(path, f"<row>{row}</row>", ["secret", "shared"])
    xlswrite(path, [1, 2])
    assert cells(path) == [[1, 2, "shared"]]
    assert b"secret" not in b"".join(parts(path).values())


@pytest.mark.parametrize(
    ("formula", "cell", "is_stale"),
    [
        ("<f>SUM(A1:A3)", "A2", True),
        ("<f>SUM(A1:A3)", "A4", False),
        ("<f>'Sheet'!$A:$A", "A9", True),
        ("<f>Other!A2", "A2", False),
        ("<f>rate*2", "A2", True),
        ('<f>LOG10(5)&amp;"A2"', "A2", False),
        ('<f t="shared" ref="B1:B3" si="0">A1', "A3", True),
        ("<f>B1", "B1", False),
    ],
)
def test_a_warning_names_a_formula_whose_result_is_stale(path, recwarn, formula, cell, is_stale):
    book_of_xml(path, f'<row r="1"><c r="B1">{formula}</f><v>2</v></c></row>')
    xlswrite(path, 5, 1, cell)
    assert [each.category for each in recwarn] == [MatcompatWarning] * is_stale
    assert b'fullCalcOnLoad="1"' in parts(path)["xl/workbook.xml"]


@pytest.mark.parametrize(("kind", "cell"), [("shared", "A1"), ("array", "A1"), ("array", "A2")])
def test_a_formula_of_several_cells_is_replaced_whole_or_not_at_all(path, kind, cell):
    book_of_xml(path, f'<row><c><f t="{kind}" ref="A1:A2" si="0">1</f><v>1</v></c></row>')
    with pytest.raises(ValueError, match="One formula fills A1:A2"):
        xlswrite(path, 5, 1, cell)
    xlswrite(path, [[5], [6]])
    assert cells(path) == [[5], [6]]


def test_the_headings_of_an_excel_table_cannot_change(path):
    book_of(path, [["a", "b"], [1, 2]], lambda it: it.active.add_table(Table(1, "T", "A1:B2")))
    writetable(pd.DataFrame({"a": [3], "b": [4]}), path)
    xlswrite(path, 5, 1, "A2")
    with pytest.raises(ValueError, match="cell B1 holds 'b', a heading"):
        xlswrite(path, ["a", "c"])
    with pytest.raises(ValueError, match="cell A1 holds 'a', a heading"):
        writematrix(1, path, "Range", "D4", "WriteMode", "overwritesheet")
    assert cells(path) == [["a", "b"], [5, 4]]


def test_file_names(tmp_path):
    xlswrite(tmp_path / "a", 1)
    writematrix(2, tmp_path / "b", "FileType", "spreadsheet")
    (tmp_path / "c.XLSX").touch()
    xlswrite(tmp_path / "c.XLSX", 3)
    assert [cells(path) for path in sorted(tmp_path.iterdir())] == [[[1]], [[2]], [[3]]]
    (tmp_path / "d.xls").touch()
    for name in ("d", "e.xls", "e.csv"):
        with pytest.raises(ValueError, match=r"xlswrite: .* is \.xlsx"):
            xlswrite(tmp_path / name, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([],), "at least one value"),
        ((np.ones((2, 2, 2)),), "2×2×2"),
        (([[1], [2, 3]],), "each row the same length"),
        (({"a": 1},), "holds a dict"),
        ((pd.DataFrame({"a": [1]}),), "writetable"),
        ((["x" * 40_000],), "32,767 characters"),
        ((np.ones(20_000),), "column 20,000"),
        (([[1], [2]], 1, "A1048576"), "row 1,048,577"),
        ((1, "A1:XFD1048576"), "at most 30,000,000 cells"),
        ((1, 0), "'Sheet'"),
        ((1, 10**6), "'Sheet'"),
        ((1, "a/b"), "'Sheet'"),
        ((1, "x" * 32), "'Sheet'"),
        ((1, 1, "B2:A1"), "'Range'"),
    ],
)
def test_refusals_keep_the_old_file(path, arguments, cause):
    book_of(path, [[1]])
    before = path.read_bytes()
    with pytest.raises((TypeError, ValueError), match=f"xlswrite: .*{cause}"):
        xlswrite(path, *arguments)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_damaged_workbook_is_refused_or_written_soundly(path, place, flip):
    book_of(path, [[1, 2]])
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] ^= flip
    path.write_bytes(content)
    try:
        xlswrite(path, 5)
    except ValueError:
        assert path.read_bytes() == content
    else:
        assert calamine_cells(path) == [[5, 2]]


def test_without_openpyxl_the_error_names_the_extra(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ImportError, match=r"xlswrite: .*'excel' extra"):
        xlswrite(path, 1)
