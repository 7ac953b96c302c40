import datetime

import numpy as np
import pytest

from matcompat import FileFormatError, MatcompatWarning, xlsread
from tests.files.tables.books import write_book
from tests.support import assert_same

N = np.nan
_ = None
ROWS = [
    [],
    [_, "Title"],
    [_, "name", "x", "y", "note"],
    [_, "Ann", 1, 2.5],
    [],
    [_, "name", "x", "y"],
    [_, "Bob", True, 4, "late"],
]


@pytest.fixture(params=[".xlsx", ".xls", ".ods", ".csv"])
def path(request, tmp_path):
    path = tmp_path / f"book{request.param}"
    if request.param != ".csv":
        return write_book(path, Data=ROWS, data2=[[7]])
    lines = [",".join("" if cell is None else str(cell) for cell in row) for row in ROWS]
    path.write_text("\n".join(lines))
    return path


def shown(cells):
    """A cell array as lists, with None for NaN."""
    assert cells.dtype == object
    return [[None if cell != cell else cell for cell in row] for row in cells.tolist()]


def test_the_three_outputs_are_cut_separately(path):
    num, txt, raw = xlsread(path, nargout=3)
    assert_same(num, [[1, 2.5], [N, N], [N, N], [1, 4]])
    assert shown(txt) == [
        ["Title", "", "", ""],
        ["name", "x", "y", "note"],
        ["Ann", "", "", ""],
        ["", "", "", ""],
        ["name", "x", "y", ""],
        ["Bob", "", "", "late"],
    ]
    assert shown(raw) == [(row[1:] + [_] * 4)[:4] for row in ROWS[1:]]
    assert [type(cell) for cell in raw[-1]] == [str, np.bool_, np.float64, str]
    assert_same(xlsread(path), num)


@pytest.mark.parametrize(
    ("arguments", "num", "txt", "raw"),
    [
        (["C3:D5"], [[1, 2.5]], [["x", "y"]], [["x", "y"], [1, 2.5], [_, _]]),
        (
            ["", "D:D"],
            [[2.5], [N], [N], [4]],
            [["y"], [""], [""], ["y"]],
            [["y"], [2.5], [_], ["y"], [4]],
        ),
        ([1, "4:4"], [[1, 2.5]], [["Ann"]], [["Ann", 1, 2.5]]),
        ([[], "D7"], [[4]], [], [[4]]),
        ([1.0, "D7:F8"], [[4]], [["late"]], [[4, "late", _], [_, _, _]]),
        (["A1:B2"], [], [["Title"]], [[_, _], [_, "Title"]]),
        (["H9:H10"], [], [], [[_], [_]]),
    ],
)
def test_ranges(path, arguments, num, txt, raw):
    outputs = xlsread(path, *arguments, nargout=3)
    assert_same(outputs[0], np.array(num, float) if num else np.empty((0, 0)))
    assert [shown(cells) for cells in outputs[1:]] == [txt, raw]
    assert txt or outputs[1].shape == (0, 0)


def test_sheets_and_file_names(tmp_path):
    path = write_book(tmp_path / "v1.2.xlsx", Notes=[["See C7"]], C7=[[1]], Other=[[2]])
    for sheet, value in [("C7", 1.0), ("other", 2.0), (3, 2.0)]:
        assert_same(xlsread(tmp_path / "v1.2", sheet), [[value]])
    with pytest.warns(MatcompatWarning, match="first sheet holds no numbers.*'Notes', 'C7'"):
        assert xlsread(path).shape == (0, 0)
    with pytest.raises(FileFormatError, match=r"xlsread: .*no 'Sheet' 4"):
        xlsread(path, 4)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_numbers_stored_as_text_stay_text(tmp_path, name):
    path = write_book(tmp_path / name, data=[["007", 1, "2.5"], ["008", 3, 4]])
    num, txt = xlsread(path, nargout=2)
    assert_same(num, [[1, N], [3, 4]])
    assert shown(txt) == [["007", "", "2.5"], ["008", "", ""]]
    with pytest.warns(MatcompatWarning, match="'007' is text"):
        assert_same(xlsread(path), num)


def test_dates_and_times(tmp_path):
    row = [
        datetime.date(2024, 1, 31),
        datetime.datetime(2024, 1, 31, 18),
        datetime.time(6),
        datetime.timedelta(hours=36),
        "#DIV/0!",
        5,
    ]
    path = write_book(tmp_path / "a.xlsx", data=[row])
    num, txt, raw = xlsread(path, nargout=3)
    assert_same(num, [[0.25, 1.5, N, 5]])
    assert shown(txt) == [["2024-01-31", "2024-01-31 18:00:00"]]
    assert shown(raw)[0][4] is None
    assert_same(xlsread(path, "", "", "basic"), [[45322, 45322.75, 0.25, 1.5, N, 5]])


def test_text_files(file_of):
    assert_same(xlsread(file_of("a;b\n1,5;1.065\n", "a.csv")), [[1.5, 1065]])
    gbk = file_of("特征1,特征2\n1,2\n".encode("gbk"), "a.csv")
    assert_same(xlsread(gbk), [[1.0, 2.0]])
    with pytest.raises(FileFormatError, match="'Encoding'"):
        xlsread(gbk, nargout=2)
    with pytest.warns(MatcompatWarning, match="totals"):
        assert len(xlsread(file_of("a,1\nb,2\nc,4\nall,7\n", "a.csv"))) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((-1,), "window"), ((0,), "from 1"), ((1, "B2:A1"), "'Range'"), ((1, "", print), "'basic'")],
)
def test_bad_arguments(file_of, arguments, message):
    with pytest.raises(ValueError, match=f"xlsread: .*{message}"):
        xlsread(file_of("1\n", "a.csv"), *arguments)


def test_unpacking_needs_nargout(file_of):
    with pytest.raises(TypeError, match="nargout=2"):
        _num, _txt = xlsread(file_of("1\n2\n", "a.csv"))
